local core = require("pinsh.core.process")
local doctor = require("spec.support.doctor")
local env = require("pinsh.env")
local expect = require("spec.support.expect")
local fixing = require("spec.support.fixing")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local program = require("spec.support.program")

describe("pinsh doctor fix", function()
  local world

  before_each(function()
    world = fixing.world(fixing.BROKEN)
  end)

  -- Runs the verb on a real pseudo-terminal, and types each of `keys` at the next question.
  local function on_terminal(verb, ...)
    local run = { screen = "" }
    local function show(block)
      run.screen = run.screen .. block
    end
    local child <close> = assert(core.start({
      argv = { fixing.programs.script, "-qec", 'exec "$PINSH" doctor --offline ' .. verb .. " C.4", "/dev/null" },
      env = env.lines(env.with({ PINSH = program.pinsh, SHELL = "/bin/sh" })),
      cwd = world.work,
      stdout = show,
      stderr = show,
      on_exit = function(code)
        run.code = code
      end,
    }))
    for index, keys in ipairs({ ... }) do
      program.eventually(function()
        return select(2, run.screen:gsub("%(yes / no%)", "")) == index
      end, "the question")
      child:write(keys)
    end
    program.eventually(function()
      return run.code
    end, "the end")
    return run
  end

  it("previews without writing, the same each time", function()
    local before, shown = world:snapshot(), world:preview("fix", "c.4")
    assert.same(shown, world:preview("fix", "C.4"))
    assert.same({ 64, 2 }, { #shown.digest, #shown.commands })
    expect.contains(shown.before, "!/gone/gh")
    expect.contains(world:cli("fix", "C.4", "--preview").stdout, "--approve " .. shown.digest)
    expect.contains(world:cli("explain", "C.4").stdout, shown.undo)
    assert.same(before, world:snapshot())
  end)

  it("applies the plan whose digest it is given, and reports it", function()
    local run = world:approve("fix", "C.4", "--json", "--out", "report.md")
    assert.equal(0, run.code, run.stderr)
    assert.equal("ok", doctor.valid(json.decode(run.stdout)).results[1].applied.outcome)
    local page = fs.read(world.work .. "/report.md")
    fixing.paste(assert(page:match("gone/gh.*\nUndo:\n\n```\n(.-)\n```\n$")))
    assert.equal(fixing.BROKEN, fs.read(world.gitconfig))
  end)

  it("exits 1 when refused and 2 on wrong usage, and changes nothing", function()
    local digest = world:preview("fix", "C.4").digest
    world:write(".gitconfig", fixing.BROKEN .. "\n")
    local before, fresh = world:snapshot(), world:preview("fix", "C.4").digest
    for _, case in ipairs({
      { 1, "E_FIX_PRECONDITION", "fix", "C.4", "--approve", digest },
      { 1, "E_FIX_PRECONDITION", "fix", "C.4", "--approve", "" },
      { 1, "E_FIX_NOT_ALLOWED", "fix", "A.3", "--approve", fresh },
      { 1, "E_FIX_UNAVAILABLE", "fix", "C.4", "--approve", fresh, "--sandbox-mode", "read-only" },
      { 1, "E_FIX_UNAVAILABLE", "undo", "C.4", "--approve", fresh, "--sandbox-mode", "unknown" },
      { 2, "E_OUT_OUTSIDE_WORKSPACE", "fix", "C.4", "--approve", fresh, "--out", "../x.md" },
      { 2, "--replay", "fix", "C.4", "--approve", fresh, "--replay", "x.json" },
      { 2, "one id", "fix", "C.4", "B.2" },
      { 2, "one id", "undo" },
      { 2, "--preview", "fix", "C.4", "--preview", "--approve", fresh },
      { 2, "does not take --preview", "C.4", "--preview" },
    }) do
      local run = world:cli(table.unpack(case, 3))
      assert.equal(case[1], run.code, run.stderr)
      expect.contains(run.stderr, case[2])
    end
    assert.same(before, world:snapshot())
  end)

  it("does not take a yes from a pipe", function()
    local run = program.run({ "pinsh", "doctor", "--offline", "fix", "C.4" }, { cwd = world.work, stdin = "yes\n" })
    assert.equal(1, run.code)
    expect.contains(run.stderr, "E_FIX_UNAVAILABLE")
    assert.equal(fixing.BROKEN, fs.read(world.gitconfig))
  end)

  it("asks at a terminal, once more after a vague answer, and so does undo", function()
    local run = on_terminal("fix", "maybe\n", "做\n")
    assert.equal(0, run.code, run.screen)
    assert.matches("2 commands.*fixed and re%-checked", run.screen)
    assert.equal(1, on_terminal("undo", "no\n").code)
    assert.not_equal(fixing.BROKEN, fs.read(world.gitconfig))
    assert.equal(0, on_terminal("undo", " YES \n").code)
    assert.equal(fixing.BROKEN, fs.read(world.gitconfig))
  end)

  it("stops at a no, two vague answers, Ctrl-C or Ctrl-D", function()
    for _, case in ipairs({
      { "rejected", "不做\n" },
      { "rejected", "\n", "sure?\n" },
      { "cancelled", "\3" },
      { "cancelled", "\4" },
    }) do
      local run = on_terminal("fix", table.unpack(case, 2))
      assert.equal(1, run.code, run.screen)
      expect.contains(run.screen, case[1])
      assert.equal(fixing.BROKEN, fs.read(world.gitconfig))
    end
  end)
end)
