local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local peer = require("spec.support.peer")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")

-- Mounts a small disk, in namespaces of its own.
describe("with a temp disk that fills, win_bash #linux", function()
  local host, world

  local function run(command, timeout_ms)
    local arguments = { command = command, timeoutMs = timeout_ms }
    local result, problem = host:request("call", { tool = "win_bash", arguments = arguments })
    return result and result.value or { code = problem.data.code }
  end

  before_each(function()
    world = scratch.world()
    local script = 'mount -t tmpfs -o size=4m tmpfs "$TMPDIR" && exec "$0" serve'
    host = peer({ "/usr/bin/unshare", "--map-root-user", "--mount", "sh", "-c", script, program.pinsh }, world.work)
    run("A=kept")
  end)

  it("keeps its state through a timeout, and can run the command that makes room", function()
    assert.is_true(run('yes >"$TMPDIR/big"; sleep 99', 500).timedOut)
    expect.fields({ stdout = "kept\n" }, run("echo $A"))
    expect.fields({ exitCode = 0 }, run('rm "$TMPDIR/big"; B=new; exit'))
    expect.fields({ stdout = "kept new\n", notices = {} }, run("echo $A $B"))
  end)

  it("says when it cannot save, and saves again once it can", function()
    run('yes >"$TMPDIR/big"; B=$(seq 20000)')
    expect.contains(run(":").notices[1], "cannot be saved")
    run('rm "$TMPDIR/big"')
    run("kill -9 $$")
    expect.fields({ stdout = "kept 108893\n" }, run("echo $A ${#B}"))
  end)

  it("says that it could not look into pipelines, whether the disk filled before the call or during it", function()
    local fill, failing = 'yes >"$TMPDIR/big" 2>&-; ', "(exit 3) | cat; true"
    expect.contains(table.concat(run(fill .. failing).notices), "may have failed before a `|`")
    expect.contains(table.concat(run(failing).notices), "may have failed before a `|`")
    assert.same({ 3, 0 }, run("(exit 3) | cat").pipeStatus)
    run('rm "$TMPDIR/big"')
    assert.same({}, run("true | cat; true").notices)
    assert.same({ 3, 0 }, run(failing).pipeStatus)
  end)

  it("gives an error rather than a job with an older state", function()
    run('yes >"$TMPDIR/big"; B=$(seq 20000)')
    local job = { tool = "win_bash", arguments = { command = "echo ${#B}", run_in_background = true, yieldMs = 60000 } }
    local problem = select(2, host:request("call", job))
    assert.equal("TEMP_UNAVAILABLE", problem.data.code)
    expect.contains(problem.message, "a job needs the shell's state")
    run('rm "$TMPDIR/big"')
    assert.equal("108893\n", host:request("call", job).value.stdout)
  end)

  it("gives an error rather than a shell without its state, and leaves no process", function()
    run("B=$(seq 20000)")
    run("sleep 99", 300)
    local filler = ("/proc/%d/root%s/big"):format(host.child:pid(), world.temp)
    assert.equal("ENOSPC", select(3, fs.write(filler, ("x"):rep(8 << 20))))
    assert.equal("TEMP_UNAVAILABLE", run("echo $A").code)
    assert.equal("", fs.read(("/proc/%d/task/%d/children"):format(host.child:pid(), host.child:pid())))
    assert(fs.unlink(filler))
    expect.fields({ stdout = "kept 108893\n" }, run("echo $A ${#B}"))
  end)
end)
