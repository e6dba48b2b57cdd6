local async = require("pinsh.async")
local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local program = require("spec.support.program")
local shell = require("spec.support.shell")

describe("a background job", function()
  local function start(bash, command, arguments)
    arguments = arguments or {}
    arguments.run_in_background = true
    return { job_id = assert(bash:run(command, arguments).jobId) }
  end

  local function finish(bash, job)
    return bash:call("job_output", { job_id = job.job_id, wait = true })
  end

  it("starts in the session's directory, and cannot disturb its shell", function()
    local bash = shell.open()
    bash:run("mkdir sub; cd sub; A=1")
    local result =
      finish(bash, start(bash, "echo ${PWD##*/} $TERM; cat; A=2; cd ..; echo e >&2; exit 4", { stdin = "in\n" }))
    expect.fields({ stdout = "sub dumb\nin\n", stderr = "e\n", status = "completed", exitCode = 4 }, result)
    expect.fields({ stdout = "1\n", cwd = bash.work .. "/sub", shellRestarted = false }, bash:run("echo $A"))
    assert.equal("home\n", finish(bash, start(bash, "echo ${PWD##*/}", { workdir = bash.home })).stdout)
  end)

  it("starts with the session's state and temp folder, and gives nothing back", function()
    local bash = shell.open()
    bash:run([[A=1; PATH=/venv/bin:$PATH; f() { echo f; }; alias l='echo l'; set -o pipefail; echo t >"$TMPDIR/t"]])
    local command = [[echo $A ${PATH%%:*}; f; l; false | true; echo $?; cat "$TMPDIR/t"; A=2; unset -f f]]
    assert.equal("1 /venv/bin\nf\nl\n1\nt\n", finish(bash, start(bash, command)).stdout)
    bash:run("A=3; exit")
    assert.equal("3\n", finish(bash, start(bash, "echo $A; A=4")).stdout)
    assert.equal("3\nf\n", bash:stdout("echo $A; f"))
  end)

  it("starts clean, with a temp folder of its own, when restoreState is false", function()
    local bash = shell.open({ restoreState = false })
    bash:run([[A=1; echo >"$TMPDIR/t"]])
    expect.fields({ stdout = "clean\n", exitCode = 0 }, finish(bash, start(bash, [[echo ${A-clean}; ls "$TMPDIR"]])))
  end)

  it("keeps its temp files through a reset, which gives the session new ones", function()
    local bash = shell.open()
    bash:run([[echo kept >"$TMPDIR/t"]])
    local job = start(bash, [=[until [[ -e go ]]; do sleep .05; done; cat "$TMPDIR/t"]=])
    assert.equal("", bash:stdout([[ls "$TMPDIR"; echo >go]], { reset = true }))
    assert.equal("kept\n", finish(bash, job).stdout)
  end)

  --- Runs a job to its end, with no tool looking.
  local function end_unobserved(bash, command, arguments)
    fs.remove(bash.work .. "/go")
    local job = start(bash, "until [[ -e go ]]; do sleep .05; done\n" .. command, arguments)
    assert(fs.write(bash.work .. "/go", ""))
    program.eventually(function()
      return bash.engine.mounted.win_bash:job("spec", job.job_id).ended.fired
    end)
    return job
  end

  it("that fails unobserved reads as a failure, with its last lines, and stays readable", function()
    local bash = shell.open()
    local job = end_unobserved(bash, "for i in {1..3000}; do echo $i; done; echo 'error: boom' >&2; exit 4")
    local notice = bash:run(":").notices[1]
    assert.matches("^job%-1 .* has failed with exit code 4%..*\n3000\n%[stderr%]\nerror: boom$", notice)
    assert.is_true(#notice < 2200)
    assert.same({}, bash:run(":").notices)
    assert.matches("^1\n2\n.*%[job%-1: failed, exit code 4%]", bash:call("job_output", job).text)

    end_unobserved(bash, "echo on a terminal; exit 5", { terminal = true })
    assert.matches("exit code 5%..*\non a terminal$", bash:run(":").notices[1])
    end_unobserved(bash, "exit 6")
    assert.matches("has failed with exit code 6%. It printed nothing%.$", bash:run(":").notices[1])
    end_unobserved(bash, "(echo 'error: boom'; seq 9; exit 3) | tail -1")
    assert.matches("has failed in a pipeline.*exit code 3.*error: boom", bash:run(":").text)
  end)

  it("shows what its filter hides whenever that has changed, and keeps it when it is killed", function()
    local bash = shell.open()
    local command = "(echo one; until [[ -e go ]]; do sleep .05; done; echo two; sleep 99) | tail"
    local job = start(bash, command, { ["until"] = "one" })
    assert.same({}, bash:call("job_output", job).notices)
    assert(fs.write(bash.work .. "/go", ""))
    program.eventually(function()
      return bash:call("job_output", job).text:find("one\ntwo")
    end)
    bash:call("job_kill", job)
    expect.contains(bash:call("job_output", job).text, "before `tail`:\none\ntwo")
  end)

  describe("that leaves a process running", function()
    local SERVER = "while :; do echo >%s; sleep .05; done &"

    local function beats(bash, name)
      fs.remove(bash.work .. "/" .. name)
      return bash:await(name)
    end

    local function is_silent(bash, name)
      return bash:stdout(("rm -f %s; sleep .3; [[ -e %s ]] || echo silent"):format(name, name)) == "silent\n"
    end

    for how, arguments in pairs({
      ["in a shell of its own"] = { run_in_background = true },
      ["after a hand-over"] = { yieldMs = 0 },
    }) do
      it(how .. " says so, and job_kill ends that process alone", function()
        local bash = shell.open()
        bash:run(SERVER:format("earlier"))
        local job = { job_id = bash:run("sleep .2; " .. SERVER:format("beat"), arguments).jobId }
        local result = finish(bash, job)
        expect.fields({ status = "completed", exitCode = 0 }, result)
        expect.contains(result.text, "job-1 has left processes running in the background. job_kill ends them.")
        expect.contains(bash:call("job_list", {}).text, "with background processes")
        beats(bash, "beat")

        expect.contains(bash:call("job_kill", job).text, "were ended")
        assert.is_true(is_silent(bash, "beat"))
        beats(bash, "earlier")
        assert.same({}, bash:call("job_output", job).notices)
      end)
    end

    it("leaves it to a reset, which asks first", function()
      local bash = shell.open()
      finish(bash, start(bash, "(trap 'echo >asked; exit' TERM; while :; do echo >beat; sleep .05; done) &"))
      beats(bash, "beat")
      bash:run(":", { reset = true })
      bash:await("asked")
      assert.is_true(is_silent(bash, "beat"))
    end)

    it("shows what that writes later", function()
      local bash = shell.open()
      local job = start(bash, "(until [[ -e go ]]; do sleep .05; done; echo later; echo >said; sleep 99) &")
      finish(bash, job)
      assert(fs.write(bash.work .. "/go", ""))
      bash:await("said")
      expect.contains(bash:call("job_output", job).text, ":\nlater]")
    end)

    it("tells a host that reads it, though there is no output", function()
      local bash = shell.open()
      local job, from = end_unobserved(bash, "sleep 99 &"), { stdout = 0, stderr = 0 }
      local read = async.run(bash.engine.read_job, bash.engine, "spec", job.job_id, { from = from })
      expect.contains(read.text, "has left processes running")
    end)
  end)

  it("that ends unobserved is mentioned once, on the next result", function()
    local bash = shell.open()
    end_unobserved(bash, "echo fine")
    assert.matches("^job%-1 .* has ended: completed, exit code 0%.$", bash:run(":").notices[1])
    assert.same({}, bash:run(":").notices)
    finish(bash, start(bash, "sleep .1"))
    assert.same({}, bash:run(":").notices)
  end)

  it("has no time limit, and gives only new output at each read", function()
    local bash = shell.open()
    local job = start(
      bash,
      [=[printf 'one\e[3'; echo >ready; until [[ -e go ]]; do sleep .05; done; printf '1mtwo']=],
      { timeoutMs = 1 }
    )
    bash:await("ready")
    local first = program.eventually(function()
      local read = bash:call("job_output", job)
      return read.stdout ~= "" and read
    end)
    assert.equal("one\n[job-1: running]", first.text)
    assert(fs.write(bash.work .. "/go", ""))
    assert.equal("two\n[job-1: completed, exit code 0]", finish(bash, job).text)
    assert.equal("", finish(bash, job).stdout)
  end)

  it("gets a long command exactly", function()
    local bash, body = shell.open(), ("a\\\\b \\n '测' \"\n"):rep(7000)
    assert.is_true(body == finish(bash, start(bash, "cat <<'END'\n" .. body .. "END")).stdout)
  end)

  it("is listed, killed and still readable, and its folder goes", function()
    local bash = shell.open()
    local job = start(bash, "echo last words\necho >ready; sleep 99")
    bash:await("ready")
    assert.equal("job-1 (running): echo last words", bash:call("job_list", {}).text)
    local folder = bash.temp .. "/" .. bash:folders()[1]
    assert.same({ "bash-1", "lock", "tmp" }, fs.list(folder))
    assert.equal("killed", bash:call("job_kill", job).status)
    assert.same({ "lock", "tmp" }, fs.list(folder))
    expect.fields({ stdout = "last words\n", status = "killed" }, bash:call("job_output", job))
    expect.refusal(bash:call("job_kill", job, { session = "other" }), "UNKNOWN_JOB", "job-1")
  end)

  -- Reads /proc; the Windows lane counts processes its own way.
  it("leaves no process when it is killed, or its session ends #linux", function()
    local bash = shell.open()
    local job = start(bash, "timeout 99 sh -c 'echo $$ >one; exec sleep 99'")
    start(bash, "sleep 99 & echo $! >two; wait")
    local one, two = tonumber(bash:await("one")), tonumber(bash:await("two"))
    bash:call("job_kill", job)
    assert.same({ false, true }, { shell.is_running(one), shell.is_running(two) })
    bash:close()
    assert.is_false(shell.is_running(two))
    assert.same({}, bash:folders())
  end)

  it("that floods stays bounded, and counts exactly what it drops", function()
    local bash = shell.open({ maxStdoutBytes = 1024, maxSpillBytes = 100000 })
    local job = start(bash, "exec yes")
    local running = bash.engine.mounted.win_bash:job("spec", job.job_id)
    program.eventually(function()
      return running:progress() > 3000000
    end)
    local first = bash:call("job_output", job)
    bash:call("job_kill", job)
    local counted = 0
    for _, read in ipairs({ first, bash:call("job_output", job) }) do
      counted = counted + (read.text:match("(%d+) bytes of output") or #read.stdout)
    end
    assert.equal(running:progress(), counted)
    expect.fields({ stdout = first.stdout:sub(1, 1024), frameOverflow = true }, first)
    assert.equal(("y\n"):rep(50000), fs.read(first.stdoutSpillPath))
  end)

  for why, bash_with in pairs({
    ["enableRunInBackground is false"] = { { enableRunInBackground = false } },
    ["this host keeps no jobs"] = { {}, { has_jobs = false } },
  }) do
    it("is neither offered nor run in the foreground when " .. why, function()
      local bash = shell.open(bash_with[1], bash_with[2])
      assert.is_nil(bash.engine:mount("win_bash").inputSchema.properties.run_in_background)
      expect.refusal(bash:run("echo >ran", { run_in_background = true }), "BACKGROUND_UNAVAILABLE", why, "pwsh")
      for name, value in pairs({ yieldMs = 5, ["until"] = "x", terminal = true }) do
        assert.is_nil(bash.engine:mount("win_bash").inputSchema.properties[name])
        expect.refusal(bash:run("echo >ran", { [name] = value }), "BACKGROUND_UNAVAILABLE", name, why)
      end
      assert.same({}, bash:folders())
      assert.equal("", bash:stdout("ls", { run_in_background = false, terminal = false }))
    end)
  end

  it("is not run when the host does not take it", function()
    local bash = shell.open()
    local function open_job()
      return nil, "too many"
    end
    expect.refusal(
      bash:run(":", { run_in_background = true }, { open_job = open_job }),
      "BACKGROUND_UNAVAILABLE",
      "too many"
    )
    assert.equal("(no jobs)", bash:call("job_list", {}).text)
  end)
end)
