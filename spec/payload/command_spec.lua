local expect = require("spec.support.expect")
local fixture = require("spec.payload.fixture")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local uv = require("luv")

describe("pinsh payload", function()
  local world
  before_each(function()
    world = fixture.open()
  end)

  local function pinsh(...)
    return program.run({ "pinsh", ... })
  end

  local function expect_failure(result, code, part)
    expect.fields({ code = code, stdout = "" }, result)
    expect.contains(result.stderr, part)
  end

  it("shows the status as text and as JSON", function()
    local status = world:prepare()
    assert.same(status, json.decode(pinsh("payload", "status", "--json", "--payload", world.source).stdout))
    expect.contains(pinsh("payload", "status", "--payload", world.source).stdout, "bash     " .. status.bash .. "\n")
  end)

  it("verifies without writing, and names a changed file", function()
    local verified = pinsh("payload", "verify", "--payload", world.source)
    expect.fields({ code = 0, stdout = ("Verified 3 files in %s\n"):format(world.source) }, verified)
    assert.is_nil(fs.type(world.state))
    world:write(fixture.BASH, "bask")
    expect_failure(pinsh("payload", "verify", "--payload", world.source), 1, "checksum-mismatch: " .. fixture.BASH)
    expect_failure(pinsh("exec", "-c", "true", "--payload", world.source), 1, "checksum-mismatch: " .. fixture.BASH)
  end)

  it("does not stop the doctor when it is missing", function()
    expect.contains(pinsh("doctor", "list", "--payload", world.work).stdout, "A.1")
  end)

  it("refuses wrong usage", function()
    expect_failure(pinsh("payload", "pin", "--json"), 2, "pin [FROM]")
    expect_failure(pinsh("payload", "verify", "extra"), 2, "pin [FROM]")
    expect_failure(pinsh("payload", "mend"), 2, "status")
  end)

  describe("pin #linux", function()
    it("makes a payload that sha256sum accepts and that runs, and mends a damaged one", function()
      local folder = world.work .. "/" .. fixture.TARGET
      for _ = 1, 2 do
        assert.equal(0, pinsh("payload", "pin", "/bin/bash", "--payload", world.work).code)
        assert.equal(0, program.run({ "sha256sum", "--check", "checksums.sha256" }, { cwd = folder }).code)
        expect.contains(pinsh("exec", "-c", "type -P bash sh", "--payload", world.work).stdout, world.cache)
        assert(fs.write(folder .. "/usr/bin/sh", "damaged"))
      end
    end)

    it("uses the home when the install root cannot be written", function()
      local installed = fixture.install(scratch.folder({ ["share/pinsh/payload"] = "a file in the way" }))
      expect.contains(program.run({ installed, "payload", "pin", "/bin/bash" }).stdout, world.state)
      assert.equal("hi\n", program.run({ installed, "exec", "-c", "echo hi" }).stdout)
    end)

    it("takes the system's bash by default, and keeps it out of a folder that npm replaces", function()
      local installed = world.work .. "/node_modules/dsh-pinsh/engine/bin"
      assert(fs.make_folders(installed) and uv.fs_copyfile(program.pinsh, installed .. "/pinsh"))
      local said = ("Pinned 2 files in %s/win-bash/payload/%s, from /bin/bash\n"):format(world.state, fixture.TARGET)
      assert.equal(said, program.run({ installed .. "/pinsh", "payload", "pin" }).stdout)
    end)

    it("refuses what is not bash", function()
      local script = world.temp .. "/bash"
      assert(fs.write(script, '#!/bin/sh\nexec /bin/bash "$@"\n', { mode = fs.PRIVATE_FOLDER }))
      for name, why in pairs({ ["/bin/true"] = "not bash", ["/no/bash"] = "no such file", [script] = "a script" }) do
        expect_failure(pinsh("payload", "pin", name, "--payload", world.work), 1, why)
      end
      assert.same({}, fs.list(world.work))
    end)

    it("refuses a bash that is older than 5.0, and names the upgrade", function()
      local old = world.temp .. "/bash"
      local image = fs.read("/bin/bash"):gsub("(@%(#%)Bash version )%d%.%d", "%14.4")
      assert(fs.write(old, image, { mode = fs.PRIVATE_FOLDER }))
      local result = pinsh("payload", "pin", old, "--payload", world.work)
      expect_failure(result, 1, "and pinsh needs 5.0 or later. Upgrade bash")
      assert.same({}, fs.list(world.work))
    end)

    it("replaces nothing that it did not pin", function()
      local system = scratch.folder({ ["usr/bin/bash"] = "mine" })
      expect_failure(pinsh("payload", "pin", "/bin/bash", "--payload", system), 1, "left alone")
      assert.equal("mine", fs.read(system .. "/usr/bin/bash"))
      expect_failure(pinsh("payload", "pin", "/bin/bash", "--payload", world.source), 1, "library.dll")
      assert.is_true(fixture.is_whole(world.source))
    end)
  end)
end)
