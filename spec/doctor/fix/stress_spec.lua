local async = require("pinsh.async")
local expect = require("spec.support.expect")
local fixing = require("spec.support.fixing")
local fs = require("pinsh.fs")
local journal = require("pinsh.doctor.fix.journal")
local process = require("pinsh.process")
local program = require("spec.support.program")

local MOST_STEPS = 100

describe("an engine that is killed", function()
  local world, more

  before_each(function()
    world = fixing.world(fixing.BROKEN .. "[include]\npath = more\n")
    more = world:write("more", "[credential]\nhelper = gone\n")
    world:install("gh", fixing.GH)
  end)

  local function configs()
    return fs.read(world.gitconfig) .. fs.read(more)
  end

  it("at any step of a fix has changed nothing, or left a journal that undoes it", function()
    local original, states, lived = configs(), {}, false
    for step = 1, MOST_STEPS do
      fs.remove(world.state)
      lived = world:approve_and_die(step, "fix", "C.4")
      local state = configs()
      states[#states + 1] = state ~= states[#states] and state or nil
      assert.equal(state == original and 1 or 0, world:approve("undo", "C.4").code)
      assert.equal(original, configs())
      if lived then
        break
      end
    end
    assert.is_true(lived)
    assert.equal(4, #states) -- the original, and one after each of the three commands
  end)

  it("at any step of an undo can run it again", function()
    local before, step, lived = world:snapshot(world.home), 0, false
    while not lived and step < MOST_STEPS do
      step = step + 1
      world:fix("C.4")
      lived = world:approve_and_die(step, "undo", "C.4")
      world:approve("undo", "C.4")
      assert.same(before, world:snapshot(world.home))
    end
    assert.is_true(lived and step > 6)
  end)

  it("in the middle of gh can be undone, unless the user has edited the file since", function()
    local original = configs()
    world:install("gh", 'git config --global --add credential.https://other.test.helper ""; kill -9 $PPID')
    assert.equal(137, world:approve("fix", "C.4").code)
    local half = fs.read(world.gitconfig)
    world:write(".gitconfig", half .. "[core]\neol = lf\n")
    expect.contains(world:approve("undo", "C.4").stderr, "has been edited since")
    world:write(".gitconfig", half)
    assert.equal(0, world:approve("undo", "C.4").code)
    assert.equal(original, configs())
  end)
end)

describe("fixes at the same time", function()
  it("in several processes apply once, and the one journal undoes it", function()
    local world = fixing.world(fixing.BROKEN)
    world:install("gh", 'echo x >> "$HOME/calls"\n' .. fixing.GH)
    local argv = { program.pinsh, "doctor", "--offline", "fix", "C.4", "--approve", world:preview("fix", "C.4").digest }
    local codes = async.run(async.map, { 1, 2, 3, 4 }, function()
      local run = process.run({ argv = argv, cwd = world.work, timeout_ms = 120000 })
      return run.stderr:match("E_FIX_%u+") or tostring(run.code)
    end)
    table.sort(codes)
    assert.same({ "0", "E_FIX_PRECONDITION", "E_FIX_PRECONDITION", "E_FIX_PRECONDITION" }, codes)
    assert.equal("x\n", fs.read(world.home .. "/calls"))
    assert.equal(0, world:approve("undo", "C.4").code)
    assert.equal(fixing.BROKEN, fs.read(world.gitconfig))
  end)

  it("wait for the one that is running, and then see its change", function()
    local world, approved = fixing.world(fixing.BROKEN), async.event()
    world:explain("C.4")
    local release, refusal = async.run(journal.lock), nil
    async.spawn(function()
      refusal = world:try({ mode = "fix", fix = { id = "C.4", confirm = true } }, {
        answer = function()
          approved:fire()
          return "allowed-once"
        end,
      })
    end)
    assert.is_true(async.run(approved.wait, approved, 60000))
    world:check("C.4")
    assert.equal(fixing.BROKEN, fs.read(world.gitconfig))
    world:write(".gitconfig", fixing.BROKEN .. "# the other's change\n")
    release()
    program.eventually(function()
      return refusal
    end)
    expect.refusal(refusal, "E_FIX_PRECONDITION", "no longer")
    assert.equal(fixing.BROKEN .. "# the other's change\n", fs.read(world.gitconfig))
  end)
end)
