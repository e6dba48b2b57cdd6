local async = require("pinsh.async")
local core = require("pinsh.core.process")
local env = require("pinsh.env")
local expect = require("spec.support.expect")
local peer = require("spec.support.peer")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local shell = require("spec.support.shell")
local uv = require("luv")

-- A pipeline, a new process group, an orphan, and a Windows program with a detached child of its own.
local TREE = [[
timeout 999 sleep 999 | cat &
(sleep 999 &)
node -e '
  const child = `fs.writeFileSync("ready", "\\n"); setInterval(() => {}, 1000)`;
  child_process.spawn(process.execPath, ["-e", child], { detached: true, stdio: "ignore" })' &
until [ -e ready ]; do sleep .1; done; echo >started]]

--- The name of each running program by its id, as Windows itself lists them.
local function listed()
  local names = {}
  for name, pid in program.run({ "tasklist", "/fo", "csv", "/nh" }).stdout:gmatch('"(%w+)%.exe","(%d+)"') do
    names[pid] = name
  end
  return names
end

-- A real machine may be running a bash or a node of its own.
local strangers

--- How many of each program in the tree are running.
local function running()
  local counts = {}
  for pid, name in pairs(listed()) do
    if strangers[pid] ~= name and (" bash timeout sleep cat node "):find(" " .. name .. " ", 1, true) then
      counts[name] = (counts[name] or 0) + 1
    end
  end
  return counts
end

describe("no process is left #windows", function()
  local bash
  before_each(function()
    bash, strangers = shell.open(), listed()
  end)

  local function await_tree()
    bash:await("started")
    program.eventually(function()
      local counts = running()
      return counts.node == 2 and counts.sleep and counts.sleep >= 2 and counts.cat and counts.timeout
    end, "the whole tree")
  end

  it("of a call that timed out, nor of earlier calls after a reset", function()
    bash:stdout(TREE)
    await_tree()
    local before = running()
    assert.is_true(bash:run("node -e 'setInterval(() => {}, 1000)' | cat", { timeoutMs = 1500 }).timedOut)
    expect.fields({ node = before.node, cat = before.cat, timeout = before.timeout }, running())
    bash:run("exit", { reset = true })
    assert.same({}, running())
  end)

  it("after job_kill", function()
    local id = bash:run(TREE .. "; wait", { run_in_background = true }).jobId
    await_tree()
    bash:call("job_kill", { job_id = id })
    assert.same({}, running())
  end)

  it("after the session ends", function()
    bash:stdout(TREE)
    await_tree()
    async.run(bash.engine.dispose, bash.engine, "spec")
    assert.same({ {}, {} }, { running(), bash:folders() })
  end)

  it("after the stdin of pinsh mcp closes", function()
    local server = peer({ program.pinsh, "mcp" }, bash.work)
    server:send("tools/call", { name = "win_bash", arguments = { command = TREE .. "; wait" } })
    await_tree()
    server.child:end_input()
    assert.equal(0, server:exit_code())
    assert.same({ {}, {} }, { running(), bash:folders() })
  end)

  it("after pinsh.exe itself is killed, and the next start sweeps its folder", function()
    local function ignore() end
    -- It stays open to the end, so that this spec's own job is not what ends the tree.
    local pinsh = assert(core.start({
      argv = { program.pinsh, "exec", "-c", TREE .. "; wait" },
      env = env.lines(env.with()),
      cwd = bash.work,
      stdout = ignore,
      stderr = ignore,
      on_exit = ignore,
    }))
    scratch.defer(function()
      pinsh:close()
    end)
    await_tree()
    assert(uv.kill(pinsh:pid(), "sigkill"))
    program.eventually(function()
      return not next(running())
    end, "the tree to end")
    assert.equal(1, #bash:folders())
    assert.equal(0, program.run({ "pinsh", "exec", "-c", ":" }).code)
    assert.same({}, bash:folders())
  end)
end)
