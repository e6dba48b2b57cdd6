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

  it("that ends unobserved is mentioned once, on the next result", function()
    local bash = shell.open()
    local job = start(bash, "until [[ -e go ]]; do sleep .05; done; exit 4")
    assert(fs.write(bash.work .. "/go", ""))
    program.eventually(function()
      return bash.engine.mounted.win_bash:job("spec", job.job_id).ended.fired
    end)
    assert.matches("^job%-1 .* has ended: completed, exit code 4%.$", bash:run(":").notices[1])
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
    assert.same({ "bash-1", "tmp" }, fs.list(folder))
    assert.equal("killed", bash:call("job_kill", job).status)
    assert.same({ "tmp" }, fs.list(folder))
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
