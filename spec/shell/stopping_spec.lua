local async = require("pinsh.async")
local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local serve = require("spec.support.serve")
local shell = require("spec.support.shell")
local system = require("pinsh.core.system")
local uv = require("luv")

-- It answers each file `ask` on its output and with a file `answer`, until there is a file `quit`.
local SERVER =
  "until [[ -e quit ]]; do if [[ -e ask ]]; then rm ask; echo served; echo >answer; fi; sleep .05; done & disown"

local function ask(bash)
  assert(fs.write(bash.work .. "/ask", ""))
  bash:await("answer")
  fs.remove(bash.work .. "/answer")
end

describe("a stop", function()
  local STOPS = {
    ["a timeout"] = function(bash)
      return bash:run("sleep 99", { timeoutMs = 200 })
    end,
    ["a cancellation"] = function(bash)
      return bash:interrupt(":")
    end,
    exit = function(bash)
      return bash:run("exit 3")
    end,
    ["a failure under set -e"] = function(bash)
      return bash:run("set -e; false")
    end,
    ["a crash"] = function(bash)
      return bash:run("kill -9 $$")
    end,
  }
  for name, stop in pairs(STOPS) do
    it("by " .. name .. " leaves the processes of earlier calls, and drains their output", function()
      local bash = shell.open()
      bash:run(SERVER)
      expect.contains(stop(bash).text, "Background processes of earlier calls still run")
      stop(bash)
      ask(bash)
      expect.contains(bash:run(":").text, "Late stdout, written between calls by an earlier command:\nserved")
    end)
  end

  -- MSYS takes the shell's signal only after its command has ended.
  it("adds no word of bash's own to the output #linux", function()
    local bash = shell.open()
    for _ = 1, 10 do
      assert.equal("", bash:run("sleep 99", { timeoutMs = 50 }).stderr)
    end
  end)

  it("lets go of what it held open once the last survivor has ended, and keeps its last words", function()
    local bash = shell.open()
    bash:run("(until [[ -e quit ]]; do sleep .05; done; echo last words) &")
    bash:run("exit")
    local tool = bash.engine.mounted.win_bash
    assert.is_true(tool:is_busy("spec"))
    assert(fs.write(bash.work .. "/quit", ""))
    program.eventually(function()
      return not tool:is_busy("spec")
    end)
    expect.contains(bash:run(":").text, "last words")
  end)

  -- These read /proc; the Windows lane counts processes its own way.
  describe("on Linux #linux", function()
    local ESCAPES = [=[
      sh -c 'echo $$ >plain; exec sleep 99' &
      timeout 99 sh -c 'echo $$ >group; exec sleep 99' &
      setsid -f env -i sh -c 'trap "" TERM; echo $$ >session; exec sleep 99'
      until [[ -s plain && -s group && -s session ]]; do sleep .02; done]=]

    local function alive(folder)
      local count = 0
      for _, name in ipairs({ "plain", "group", "session" }) do
        count = count + (shell.is_running(tonumber((fs.read(folder .. "/" .. name)))) and 1 or 0)
      end
      return count
    end

    it("ends what its own call started, in whatever group or session", function()
      local bash = shell.open()
      bash:interrupt(ESCAPES)
      assert.equal(0, alive(bash.work))
    end)

    it("spares what an earlier call's process starts meanwhile, even an orphan", function()
      local bash = shell.open()
      bash:run("(until [[ -e go ]]; do sleep .02; done; setsid -f sh -c 'echo $$ >pid; exec sleep 99') &")
      bash:interrupt("touch go; until [[ -s pid ]]; do sleep .02; done")
      assert.is_true(shell.is_running(tonumber(bash:await("pid"))))
    end)

    for name, ending in pairs({
      reset = function(bash)
        bash:run(":", { reset = true })
      end,
      ["the session's end"] = function(bash)
        bash:close()
      end,
    }) do
      it("leaves the survivors to " .. name, function()
        local bash = shell.open()
        bash:run((ESCAPES:gsub('trap "" TERM; ', "")))
        bash:run("exit")
        assert.equal(3, alive(bash.work))
        ending(bash)
        assert.equal(0, alive(bash.work))
      end)
    end

    it("ends everything when restoreState is false", function()
      local bash = shell.open({ restoreState = false })
      bash:run((ESCAPES:gsub('trap "" TERM; ', "")))
      bash:run("exit")
      assert.equal(0, alive(bash.work))
    end)

    it("of the engine itself, by SIGKILL, leaves nothing", function()
      local world, host = scratch.world(), serve()
      host:bash(ESCAPES, { cwd = world.work })
      host:bash("exit")
      uv.kill(host.child:pid(), "sigkill")
      assert.is_true(program.eventually(function()
        return alive(world.work) == 0
      end))
    end)

    -- In these two, a trap holds open the moment that a signal would otherwise have to hit.
    it("asks again a process that it met between a fork and its exec", function()
      local bash = shell.open()
      bash:interrupt([=[bash -c 'trap : TERM; (trap "exec sleep 99" TERM; echo >ready; while :; do :; done)
        echo $? >status' & until [[ -e ready ]]; do sleep .02; done]=])
      assert.equal("143", bash:await("status"))
    end)

    it("asks a process that was started just as its parent was asked", function()
      local bash = shell.open()
      assert(fs.write(bash.work .. "/late", "trap 'echo >asked; exit' TERM; echo >started; while :; do :; done"))
      bash:interrupt([=[(trap 'bash late & until [[ -e started ]]; do :; done; exit' TERM; echo >ready
        while :; do :; done) & until [[ -e ready ]]; do sleep .02; done]=])
      assert.equal("file", fs.type(bash.work .. "/asked"))
    end)

    for _, setup in ipairs({ "alias if=x then=x else=x fi=x '[['=x", "set -o posix" }) do
      it("runs the shell's trap once, and nothing after it, after " .. setup, function()
        local bash, cancel = shell.open(), async.event()
        local command = setup .. "\ntrap 'echo >>term' TERM; echo >ready; sleep 99; echo >rest"
        local finish = bash:start(command, nil, { cancel = cancel })
        bash:await("ready")
        cancel:fire()
        expect.lacks(finish().stderr, "syntax error")
        assert.same({ { "ready", "term" }, "\n" }, { fs.list(bash.work), fs.read(bash.work .. "/term") })
      end)
    end

    it("lets git remove its lock", function()
      local bash = shell.open()
      bash:stdout([[git init -q . && git config user.name n && git config user.email n@example.com
        echo 1 >f; git add f; git commit -qm one; echo 2 >f
        printf '#!/bin/sh\necho >hook-runs; sleep 99' >.git/hooks/pre-commit; chmod +x .git/hooks/pre-commit]])
      local cancel = async.event()
      local finish = bash:start("git commit -am x", nil, { cancel = cancel })
      bash:await("hook-runs")
      cancel:fire()
      finish()
      assert.equal(0, bash:run("git add f").exitCode)
    end)
  end)

  for _, row in ipairs({
    { "%s; echo >rest", {} },
    { "(%s; echo >rest); echo >rest", {} },
    { "echo $(%s) >rest", {} },
    { "bash -c '%s; echo >rest' | cat", {} },
    { "trap 'echo >exit' EXIT; %s; echo >rest", { "exit" } },
    { "trap 'echo >term' TERM; %s; echo >rest", { "term" } },
    { "trap 'echo >term' TERM; { %s; } & wait; echo >rest", { "term" } },
    { [[bash -c 'trap "sleep .2; echo >term; exit" TERM; %s'; echo >rest]], { "term" } },
  }) do
    it("asks first, and runs nothing more of " .. row[1]:format("a"), function()
      local bash, cancel = shell.open(), async.event()
      local command = row[1]:format("sleep 99 | { sleep .1; echo >ready; cat; }")
      local finish = bash:start(command, nil, { cancel = cancel })
      bash:await("ready")
      fs.remove(bash.work .. "/ready")
      cancel:fire()
      assert.equal(130, finish().exitCode)
      assert.same(row[2], fs.list(bash.work))

      assert.equal("", bash:stdout("rm -f exit term"))
      local job = { job_id = bash:run(command, { run_in_background = true }).jobId }
      bash:await("ready")
      fs.remove(bash.work .. "/ready")
      expect.fields({ status = "killed", exitCode = 137 }, bash:call("job_kill", job))
      assert.same(row[2], fs.list(bash.work))
    end)
  end

  it("kills a command that ignores it, and shows what a handler said", function()
    local bash = shell.open()
    local result = bash:run("trap 'echo asked' TERM; (trap '' TERM; sleep 99) & wait; echo rest", { timeoutMs = 1500 })
    expect.fields({ stdout = "asked\n", exitCode = 124, timedOut = true }, result)
  end)

  it("leaves a child script whose trap does not exit to go on, but only until the kill", function()
    local bash = shell.open()
    bash:interrupt([=[bash -c 'trap "echo >cleaned" TERM; echo >ready; until [[ -e cleaned ]]; do :; done
      while :; do echo >beat; sleep .05; done' & until [[ -e ready ]]; do sleep .02; done]=])
    assert.equal("cleaned\nready\n", bash:stdout("rm beat; sleep .3; ls"))
  end)

  it("keeps what Python has printed", function()
    local bash, python = shell.open(), system.platform == "win32" and "python" or "python3"
    local code = [[ -c 'import time; print("line", end=""); open("ready", "w").write("\n"); time.sleep(99)']]
    local job = { job_id = bash:run(python .. code, { run_in_background = true }).jobId }
    bash:await("ready")
    bash:call("job_kill", job)
    assert.equal("line", bash:call("job_output", job).stdout)
  end)
end)

describe("late output", function()
  local function write_late(bash, lines)
    local writer = "(until [[ -e go ]]; do sleep .05; done; printf '%%s\\n' {1..%d}; echo >said) &"
    bash:run("rm -f go said; " .. writer:format(lines))
    return function()
      assert(fs.write(bash.work .. "/go", ""))
      bash:await("said")
    end
  end

  for _, lines in ipairs({ 1000, 100000 }) do
    it(("of %d lines is shown by its end, with a file that has all of it"):format(lines), function()
      local bash, all = shell.open(), {}
      for number = 1, lines do
        all[number] = number .. "\n"
      end
      for _, between in ipairs({ ":", "exit" }) do
        local release = write_late(bash, lines)
        bash:run(between)
        release()
        local result = bash:run("echo own")
        local notice = assert(result.text:match("Late stdout.*"))
        assert.is_true(#notice < 2500 and result.stdout == "own\n")
        expect.contains(notice, "\n" .. lines .. "]")
        assert.is_true(table.concat(all) == fs.read(notice:match("%(all in (.-)%):")))
      end
    end)
  end

  it("of two shells has a file for each that is cut", function()
    local bash = shell.open()
    for name = 1, 2 do
      bash:run(("(until [[ -e go ]]; do sleep .05; done; echo {1..1000}; echo >said%d; sleep 99) &"):format(name))
      bash:run("exit")
    end
    assert(fs.write(bash.work .. "/go", ""))
    bash:await("said1")
    bash:await("said2")
    local notice = assert(bash:run(":").text:match("Late stdout.*"))
    assert.matches("%(all in [^;]+; all in [^;]+%):", notice)
    assert.is_true(#notice < 2700)
  end)
end)

describe("a cancelled call", function()
  it("does not repeat what an earlier one that was cancelled has said", function()
    local bash = shell.open()
    for value = 1, 3 do
      bash:interrupt("A=" .. value)
    end
    local notices = bash:run(":").notices
    assert.equal(4, #notices)
    expect.contains(notices[4], "Lost: this call's changes to the variable A")
  end)

  it("is told of by the next one that runs, with its last lines and a file that has all", function()
    local bash = shell.open()
    bash:interrupt("seq 1000; echo oops >&2; A=1")
    expect.refusal(bash:run(":", { workdir = "absent" }), "WORKDIR_NOT_FOUND")
    local notices = bash:run(":").notices
    assert.matches("^An earlier call was cancelled: `seq 1000; echo oops >&2; A=1`.*\n999\n1000\n.*\noops$", notices[1])
    assert.matches("^1\n2\n.*\n1000\n$", fs.read(notices[1]:match("stdout %(all in (.-)%):")))
    expect.contains(notices[2], "the variable A")
    assert.same({}, bash:run(":").notices)
  end)
end)

describe("a call's time limit", function()
  it("does not count the checkpoint of the call before", function()
    local bash = shell.open()
    -- It stands for a large state: the checkpoint's `umask` takes longer than the next call may.
    bash:run([=[builtin() { [[ $1 != umask ]] || { sleep 2; echo >slept; }; command builtin "$@"; }]=])
    expect.fields({ exitCode = 0, timedOut = false }, bash:run("unset -f builtin; test -e slept", { timeoutMs = 1500 }))
  end)
end)
