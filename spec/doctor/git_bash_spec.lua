local async = require("pinsh.async")
local doctor = require("spec.support.doctor")
local fs = require("pinsh.fs")
local machine = require("pinsh.doctor.probe.machine")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local user = require("spec.support.windows_user")
local uv = require("luv")

describe("Git Bash #windows", function()
  local world

  before_each(function()
    world = user.world()
    scratch.env({ ProgramFiles = world.folder("Programs"), LOCALAPPDATA = world.folder("Local") })
  end)

  local function observe(fact, ...)
    return async.run(machine.new(doctor.context({ workspace = world.work }))[fact], ...)
  end

  it("is found by git on PATH, then the registry, then the usual folder", function()
    scratch.env({ PATH = world.folder("System32", "bash.exe") .. ";" .. world.folder("payload/usr/bin", "bash.exe") })
    assert.is_nil(observe("git_bash"))
    assert.equal(world.folder("Programs/Git/bin", "bash.exe"), observe("git_bash").folder)
    user.set([[Software\GitForWindows]], "InstallPath", user.SZ, world.folder("Registered"))
    assert.equal(world.folder("Registered/bin", "bash.exe"), observe("git_bash").folder)
    scratch.env({ PATH = world.folder("Portable/mingw64/bin", "git.exe") })
    assert.equal(world.folder("Portable/bin", "bash.exe"), observe("git_bash").folder)
  end)

  it("passes B.1 as real MSYS2 bash, without reading BASH_ENV, and fails it when damaged", function()
    local bin, payload = world.folder("Programs/Git/bin"), program.root .. "/share/pinsh/payload/win32-x64/usr/bin/"
    for _, name in ipairs(fs.list(payload)) do
      if name == "bash.exe" or name:find("%.dll$") then
        assert(uv.fs_copyfile(payload .. name, bin .. "/" .. name))
      end
    end
    scratch.env({ BASH_ENV = scratch.folder({ rc = "exit 9" }) .. "/rc" })
    local result = world:check("B.1")
    assert.equal("ok", result.verdict, result.evidence)
    assert(fs.write(bin .. "/bash.exe", "MZ"))
    assert.equal("fail", world:check("B.1").verdict)
  end)

  it("knows mandatory ASLR from the kernel's setting", function()
    local key = [[HKLM\System\CurrentControlSet\Control\Session Manager\kernel]]
    assert.is_false(observe("mandatory_aslr"))
    for options, on in pairs({ ["0001010000000000"] = true, ["1102010000000000"] = false }) do
      user.add(key, "MitigationOptions", options, "REG_BINARY")
      assert.equal(on, observe("mandatory_aslr"))
    end
  end)

  it("and every command are looked up as PowerShell does, on absolute entries only", function()
    local first, second = world.folder("a", "x", "x.cmd", "x.exe", "x.ps1"), world.folder("b", "X.BAT")
    scratch.env({
      PATH = ('.;relative;\\rooted;"%s\\";%s;%s'):format(first, second, first:upper()),
      PATHEXT = ".EXE;.BAT;.CMD",
    })
    local found = {}
    for index, install in ipairs(observe("lookup", "x")) do
      found[index] = install.folder .. install.extension
    end
    assert.same({ first .. ".ps1", first .. ".exe", first .. ".cmd", second .. ".bat" }, found)
  end)
end)
