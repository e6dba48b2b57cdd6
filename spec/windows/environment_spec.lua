local environment = require("pinsh.shell.bash.environment")
local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local shell = require("spec.support.shell")
local user = require("spec.support.windows_user")
local uv = require("luv")

local function backslashed(name)
  return (name:gsub("/", "\\"))
end

--- A second MSYS installation, laid out like Git for Windows.
local function other_git()
  local git = scratch.folder({ ["My Git/cmd/git.exe"] = "", ["My Git/usr/bin/x"] = "", ["My Git/etc/x"] = "" })
    .. "/My Git"
  local payload = program.root .. "/share/pinsh/payload/win32-x64"
  for from, to in pairs({ ["usr/bin/cygpath.exe"] = "usr/bin/theirs.exe", "usr/bin/msys-2.0.dll", "etc/fstab" }) do
    assert(fs.copy(payload .. "/" .. (type(from) == "string" and from or to), git .. "/" .. to))
  end
  return git
end

describe("the environment on Windows #windows", function()
  local bash
  before_each(function()
    bash = shell.open()
  end)

  it("is made whole when a host passes only a dozen variables", function()
    local passed = "APPDATA HOMEDRIVE HOMEPATH LOCALAPPDATA PATH PROCESSOR_ARCHITECTURE SYSTEMDRIVE SYSTEMROOT TEMP "
      .. "USERNAME USERPROFILE PROGRAMFILES PINSH_HOME"
    local variables = {}
    for name in passed:gmatch("%S+") do
      variables[name] = uv.os_getenv(name, 32768)
    end
    variables.APPDATA = "C:\\chosen"
    local command = [[node -p 'e = process.env; [e.ProgramData, e.COMSPEC, e.COMPUTERNAME, e.APPDATA, e.TMP] + ""']]
    local expected = [[C:\ProgramData,C:\windows\system32\cmd.exe,%s,C:\chosen,%s]]
    assert.equal(
      expected:format(uv.os_getenv("COMPUTERNAME"), backslashed(bash.temp_as_given)) .. "\n",
      program.run({ "pinsh", "exec", "-c", command }, { env = variables }).stdout
    )
  end)

  it("mends what a host has damaged", function()
    scratch.env({ windir = false, PATHEXT = ".CPL", ProgramData = "${ProgramData}", PATH = "%SystemRoot%" })
    assert.matches(
      "^C:\\windows %.com;%.exe.* C:\\ProgramData\n.*65001",
      bash:stdout("echo $WINDIR $PATHEXT $ProgramData; chcp.com")
    )
  end)

  it("brings back saved paths, but no secret and nothing that shell.env removes", function()
    user.set("Environment", "JAVA_HOME", user.EXPAND_SZ, "%SystemDrive%\\jdk")
    user.set("Environment", "GOPATH", user.SZ, "C:\\go")
    user.set("Environment", "SERVICE_TOKEN", user.SZ, "secret")
    local variables = environment.build("bash", {}, { changes = { ["GO*"] = require("pinsh.json").null } })
    assert.same({ "C:\\jdk" }, { variables.JAVA_HOME, variables.GOPATH, variables.SERVICE_TOKEN })
  end)

  it("has a folder that was added to the saved PATH, after a reset", function()
    bash:run(":")
    user.set_path(user.SZ, backslashed(scratch.folder({ fresh = "#!/bin/sh\necho hi" })))
    assert.equal("hi\n", bash:stdout("fresh", { reset = true }))
  end)

  it("has the HOME that Git would take", function()
    local function home_with(share)
      scratch.env({ HOME = false, HOMEDRIVE = "C:", HOMEPATH = backslashed(share:sub(3)), USERPROFILE = bash.home })
      return bash:run("cd", { reset = true }).cwd
    end
    assert.equal(bash.work, home_with(bash.work))
    assert.equal(bash.home, home_with(bash.work .. "/disconnected"))
    assert.equal(bash.home, home_with("C:/Windows/System32"))
  end)

  it("gives the user's own Git a /tmp that outlives the session", function()
    local their_tmp =
      bash:stdout(("cmd //c call '%s' -m /tmp"):format(backslashed(other_git() .. "/usr/bin/theirs.exe")))
    assert.is_true(fs.same_place(bash.temp, their_tmp:sub(1, -2)), their_tmp)
  end)

  it("has temp folders in a form that Windows programs can read inside a script", function()
    local read = [[node -p "fs.readFileSync('$TMPDIR/a') + fs.readFileSync('$TEMP/b') + fs.readFileSync('$TMP/b')"]]
    assert.equal("测22\n", bash:stdout('printf 测 >"$TMPDIR/a"; printf 2 >/tmp/b; ' .. read))
  end)

  it("puts Git's launcher before a git that would not find its own tools", function()
    local git = other_git()
    for _, given in ipairs({ "@/ucrt64/bin", "@/MINGW64/bin/;@/cmd", "@/cmd;@/ucrt64/bin" }) do
      scratch.env({ PATH = backslashed((given:gsub("@", git))) })
      assert.equal(backslashed(git .. "/cmd"), environment.build("bash", {}).PATH:match("^[^;]*;([^;]*)"))
    end
  end)

  it("keeps SHELL from other programs, unless shell.env sets it", function()
    local command = "[[ $SHELL -ef $BASH ]]; echo $?; node -p process.env.SHELL; exit"
    assert.equal("0\nundefined\n", bash:stdout(command))
    assert.equal("0\nundefined\n", bash:stdout(command))
    assert.equal("1\nmine\n", shell.open({ env = { SHELL = "mine" } }):stdout(command))
  end)

  it("lets Python print Chinese, and find its temp folder", function()
    local script = "import os, tempfile; print(os.path.realpath(tempfile.gettempdir()))"
    assert.matches("测试 user.*tmp\r?\n$", bash:stdout(("python -c '%s'"):format(script)))
  end)

  it("keeps another MSYS off PATH, and says how to run its programs with their own root", function()
    local git = other_git()
    scratch.env({ PATH = backslashed(("%s/mingw64/bin;%s/usr/bin/;C:/windows/system32"):format(git, git)) })
    local folders = backslashed(("%s/cmd;%s/mingw64/bin;C:/windows/system32;"):format(git, git))
    expect.contains(environment.build("bash", {}).PATH, ";" .. folders)
    for _, command in ipairs({ "theirs -m /", ("'%s/usr/bin/theirs' -m /"):format(git) }) do
      local advice = bash:run(command).text
      advice = assert(advice:match("Run it as: (.*)%.%.%."), advice)
      expect.fields({ stdout = "/etc\n", notices = {} }, bash:run(("%s -u '%s/etc'"):format(advice, git)))
    end
  end)
end)
