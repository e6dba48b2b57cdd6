local async = require("pinsh.async")
local env = require("pinsh.env")
local expect = require("spec.support.expect")
local fixture = require("spec.payload.fixture")
local fs = require("pinsh.fs")
local path = require("pinsh.path")
local payload = require("pinsh.payload")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")

describe("pinsh payload pin #windows", function()
  local SHIPPED = program.root .. "/share/pinsh/payload/win32-x64"
  local user, world, pinsh, pinned

  --- Real programs, laid out as Git for Windows lays them out. Without names, it has only what MinGit has of bash.
  local function install_git(top, ...)
    assert(fs.make_folders(top .. "/usr/bin") and fs.make_folders(top .. "/cmd"))
    assert(fs.write(top .. "/cmd/git.exe", ""))
    for _, name in ipairs({ "sh.exe", "msys-2.0.dll", ... }) do
      assert(fs.copy(SHIPPED .. "/usr/bin/" .. name, top .. "/usr/bin/" .. name))
    end
    return top
  end

  before_each(function()
    user = require("spec.support.windows_user")
    world = scratch.world(scratch.folder() .. "/测试 o'é")
    pinsh, pinned = world.work .. "/pinsh-1/bin/pinsh.exe", world.state .. "/win-bash/payload/win32-x64"
    assert(fs.make_folders(path.parent(pinsh)) and fs.copy(program.pinsh, pinsh))
    scratch.env({ ProgramFiles = world.home, LOCALAPPDATA = world.home, USERPROFILE = world.home, SCOOP = false })
    scratch.env({ SystemDrive = world.home, PATH = "C:\\windows\\system32" })
  end)

  local function pin(...)
    return program.run({ pinsh, "payload", "pin", ... })
  end

  local function expect_pinned_from(top, result)
    assert.equal(0, result.code, result.stderr)
    expect.contains(result.stdout, ("files in %s, from %s\n"):format(pinned, top))
  end

  it("makes a payload that runs, and that outlives both Git and an upgrade of pinsh", function()
    local top = install_git(world.home .. "/Programs/Git", "cat.exe", "ps.exe")
    assert(fs.copy(top .. "/usr/bin/ps.exe", top .. "/usr/bin/ssh.exe"))
    local result = pin()
    expect_pinned_from(top, result)
    expect.contains(result.stderr, "lacks these programs, so the shell does too: awk base64 ")
    assert.same({ "bash.exe", "cat.exe", "msys-2.0.dll", "ps.exe", "sh.exe" }, fs.list(pinned .. "/usr/bin"))

    assert(fs.remove(top) and fs.remove(world.work .. "/pinsh-1"))
    local upgraded = fixture.install(world.work .. "/pinsh-2")
    expect.fields({ stdout = "hi\n" }, program.run({ upgraded, "exec", "-c", "echo hi | cat" }))
  end)

  it("finds Git by the registry or by PATH, and prefers a whole one to MinGit", function()
    local small = install_git(world.work .. "/MinGit")
    scratch.env({ PATH = env.get("PATH") .. ';"' .. small:gsub("/", "\\") .. '\\cmd\\"' })
    expect_pinned_from(small, pin())
    local whole = install_git(world.work .. "/Tools/Git", "cat.exe")
    user.set("Software\\GitForWindows", "InstallPath", user.SZ, (whole:gsub("/", "\\")))
    expect_pinned_from(whole, pin())
  end)

  it("takes the folder, or any program in it, and mends a damaged payload", function()
    local top = install_git(world.home .. "/elsewhere")
    for _, given in ipairs({ top .. "\\", top .. "/usr/bin/sh.exe", top .. "\\cmd", "~/elsewhere" }) do
      expect_pinned_from(top, pin(given))
      assert(fs.write(pinned .. "/usr/bin/bash.exe", "damaged"))
    end
  end)

  it("is found by a host that sets a home of its own", function()
    scratch.env({ PINSH_HOME = false })
    assert.equal(0, pin(install_git(world.work .. "/Git")).code)
    scratch.env({ DSH_HOME = world.state })
    expect.contains(program.run({ pinsh, "payload", "verify" }).stdout, world.home .. "/pinsh/win-bash/payload")
  end)

  it("says how to get Git, and what is wrong with a folder", function()
    expect.contains(pin().stderr, "missing-binary: Git for Windows was not found")
    expect.contains(pin(world.work).stderr, "is not Git for Windows or MSYS2")
    local top = install_git(world.work .. "/Git", "awk.exe")
    assert.matches("awk.exe imports msys%-.*dll, which is not in", pin(top).stderr)
    assert(fs.write(top .. "/usr/bin/awk.exe", fs.read(top .. "/usr/bin/awk.exe"):sub(1, 2000)))
    expect.contains(pin(top).stderr, "awk.exe cannot be pinned: it is not a whole 64-bit program")
    assert.is_nil(fs.type(pinned))
  end)

  it("refuses a bash that is older than 5.0, and prefers a smaller Git with a newer one", function()
    local old = install_git(world.home .. "/Programs/Git", "cat.exe")
    local image = fs.read(old .. "/usr/bin/sh.exe"):gsub("(@%(#%)Bash version )%d%.%d%.%d%d", "%14.4.23")
    assert(fs.write(old .. "/usr/bin/sh.exe", image))
    assert.matches("it is bash 4%.4%.23, and pinsh needs 5%.0 or later.*winget upgrade Git%.Git", pin().stderr)
    assert.is_nil(fs.type(pinned))
    expect_pinned_from(install_git(world.home .. "/scoop/apps/git/current"), pin())
  end)

  it("takes file with what it knows, and xxd", function()
    local top = install_git(world.work .. "/Git")
    assert(fs.make_folders(top .. "/usr/share/misc") and fs.write(top .. "/usr/share/misc/magic.mgc", "magic"))
    for _, name in ipairs({ "file.exe", "xxd.exe" }) do
      assert(fs.copy(SHIPPED .. "/usr/bin/cat.exe", top .. "/usr/bin/" .. name))
    end
    expect_pinned_from(top, pin(top))
    assert.same({ "bash.exe", "file.exe", "msys-2.0.dll", "sh.exe", "xxd.exe" }, fs.list(pinned .. "/usr/bin"))
    assert.equal("magic", fs.read(pinned .. "/usr/share/misc/magic.mgc"))
  end)

  it("is what the selftest names before there is a payload", function()
    local row = program.run({ pinsh, "selftest" }).stdout:match("| FAIL [^\n]*")
    expect.contains(row, "pinsh payload pin")
    assert.not_matches("nstall pinsh again", row)
  end)

  it("replaces nothing that it did not pin", function()
    local top = install_git(world.work .. "/Git")
    local downloads = scratch.folder({ ["checksums.sha256"] = ("a"):rep(64) .. "  thesis.pdf", ["thesis.pdf"] = "" })
    expect.contains(pin(top, "--payload", downloads).stderr, "has thesis.pdf, which was not pinned there")
    assert.same({ "checksums.sha256", "thesis.pdf" }, fs.list(downloads))
    assert(fs.copy(top .. "/usr/bin/sh.exe", top .. "/usr/bin/bash.exe"))
    expect.contains(pin(top, "--payload", top).stderr, "left alone")
  end)

  it("is done for setup only when there is no payload", function()
    local top, options = install_git(world.home .. "/Programs/Git"), { root = world.work .. "/pinsh-1" }
    assert.equal(top, select(2, async.run(payload.ensure, options)))
    assert.is_nil(select(2, async.run(payload.ensure, options)))
  end)
end)
