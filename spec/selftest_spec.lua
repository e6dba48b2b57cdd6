local async = require("pinsh.async")
local errors = require("pinsh.errors")
local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local program = require("spec.support.program")
local rig = require("pinsh.selftest.rig")
local scratch = require("spec.support.scratch")
local selftest = require("pinsh.selftest")
local shell = require("spec.support.shell")

describe("pinsh selftest", function()
  it("passes here, and leaves nothing behind", function()
    local world = scratch.world()
    local result = program.run({ "pinsh", "selftest", "--seconds", "600" }, { cwd = world.work, timeout_ms = 660000 })
    assert.equal(0, result.code, result.stdout .. result.stderr)
    assert.matches("| pass +| The median time of a call[^\n]*| [%d.]+ ms\n", result.stdout)
    local expected = {
      ["Wine keeps no labels"] = true,
      ["Wine drops the event"] = true,
      ["Wine makes no junctions"] = true,
      ["no git on PATH"] = true,
      ["no Git for Windows"] = true,
    }
    for reason in result.stdout:gmatch("| not run [^\n]*| ([^\n]*)") do
      assert.is_true(expected[reason], reason)
    end
    assert.same({ {}, {} }, { fs.list(world.temp), fs.list(world.work) })
  end)

  it("fails without a payload, says why, and claims nothing of the shell", function()
    scratch.world()
    local result = program.run({ "pinsh", "selftest", "--payload", scratch.folder() })
    assert.equal(1, result.code)
    assert.matches("| FAIL +| The payload matches its digests[^\n]*missing%-binary", result.stdout)
    assert.matches("| not run | Bash starts", result.stdout)
  end)

  it("with --strict fails when a row was not run #linux", function()
    scratch.world()
    local folder = scratch.folder()
    assert(fs.write(folder .. "/cat", "#!/bin/sh\nexec sleep 99", { mode = tonumber("755", 8) }))
    scratch.env({ PATH = folder .. ":" .. os.getenv("PATH") })
    assert.equal(0, program.run({ "pinsh", "selftest", "--seconds", "1" }).code)
    local result = program.run({ "pinsh", "selftest", "--seconds", "1", "--strict" })
    assert.matches(" 0 failed, [1-9]%d* not run", result.stdout)
    assert.equal(1, result.code)
  end)

  -- It shadows cat through PATH, which the Windows payload's own cat comes before.
  it("shows what a trial expected and what it got #linux", function()
    scratch.world()
    local folder = scratch.folder()
    assert(fs.write(folder .. "/cat", "#!/bin/sh\nprintf '\\033[31mx|y'", { mode = tonumber("755", 8) }))
    scratch.env({ PATH = folder .. ":" .. os.getenv("PATH") })
    local result = program.run({ "pinsh", "selftest" })
    assert.equal(1, result.code)
    assert.matches("| FAIL +| Bash forks[^\n]*| expected a b , got: x\\|y b", result.stdout)
  end)

  describe("when a wait runs out", function()
    local function set(module, name, value)
      local old = module[name]
      scratch.defer(function()
        module[name] = old
      end)
      module[name] = value
    end

    --- The row of `title`, after which the run is interrupted.
    local function row(title, limit_ms)
      local interrupt, found = async.event(), nil
      async.run(selftest.run, { root = program.root }, limit_ms, interrupt, function(result)
        if result.title == title then
          found = result
          interrupt:fire()
        end
      end)
      return found
    end

    it("at its time limit says that the machine is too slow", function()
      scratch.world()
      expect.fields({ verdict = "not run", detail = "too slow" }, row("The median time of a call", 1))
    end)

    it("in a trial says the same, if every program is slow #linux", function()
      scratch.world()
      local folder = scratch.folder()
      assert(fs.write(folder .. "/cat", "#!/bin/sh\nexec sleep 99", { mode = tonumber("755", 8) }))
      scratch.env({ PATH = folder .. ":" .. os.getenv("PATH") })
      set(rig, "PATIENCE_MS", 300)
      expect.fields({ verdict = "not run", detail = "too slow" }, row("Bash forks, and pipes work", 600000))
    end)

    it("fails the trial, if the machine is quick #linux", function()
      local on = rig.new(shell.open().engine, scratch.folder(), async.event())
      set(rig, "PATIENCE_MS", 600000)
      local _, problem = async.run(errors.try, on.give_up, on, "a sign")
      expect.refusal(problem, rig.FAILED, "waited in vain for a sign")
    end)
  end)
end)
