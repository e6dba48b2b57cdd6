local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local program = require("spec.support.program")
local shell = require("spec.support.shell")
local uv = require("luv")

local AWAIT_GO = "until [[ -e go ]]; do sleep .05; done"

describe("a call that is handed over", function()
  it("goes on as a job, whose output is read once, while the session goes on from before it", function()
    local bash = shell.open()
    bash:run("mkdir sub; cd sub; A=before")
    local first = bash:run("A=job; cd ..; echo one; " .. AWAIT_GO .. "; echo $A >&2; (exit 7)", { ["until"] = "one" })
    expect.fields({ stdout = "one\n", status = "running", jobId = "job-1", cwd = bash.work .. "/sub" }, first)
    expect.contains(first.text, '[job-1: running, "one" was seen]')
    expect.contains(first.text, "from its state before this call")
    expect.fields({ stdout = "before\n", notices = {} }, bash:run("echo $A"))
    assert(fs.write(bash.work .. "/go", ""))
    local rest = bash:call("job_output", { job_id = "job-1", wait = true })
    expect.fields({ stdout = "", stderr = "job\n", status = "completed", exitCode = 7 }, rest)
    bash:run("exit")
    assert.equal("before\n", bash:stdout("echo $A"))
  end)

  it("says once that it got a new shell, as any call does", function()
    local bash = shell.open()
    bash:run("exit")
    local result = bash:run("sleep 99", { yieldMs = 0 })
    expect.fields({ status = "running", shellRestarted = true }, result)
    expect.contains(result.text, "[job-1: running]\n[new shell]\n")
    assert.not_matches("new shell", bash:call("job_output", { job_id = "job-1" }).text)
  end)

  it("is an ordinary call if it ends sooner", function()
    local bash = shell.open()
    local result = bash:run("A=1; echo hi", { yieldMs = 60000 })
    assert.same({ "hi\n" }, { result.text, result.jobId, result.status })
    assert.same({ '"x" was not seen' }, bash:run("echo $A", { ["until"] = "x" }).notices)
  end)

  it("has no time limit, and is told so if it gave one", function()
    local bash = shell.open({ timeoutMs = 1000 })
    expect.contains(bash:run("sleep 1.2; echo late", { yieldMs = 0, timeoutMs = 500 }).text, "timeoutMs was ignored")
    local read
    repeat
      read = bash:call("job_output", { job_id = "job-1", wait = true })
    until read.stdout ~= "" or read.status ~= "running"
    assert.equal("late\n", read.stdout)
  end)

  it("times out instead if that comes first, and the notice names yieldMs", function()
    local result = shell.open():run("sleep 99", { yieldMs = 60000, timeoutMs = 100 })
    assert.is_true(result.timedOut)
    expect.contains(result.text, "yieldMs")
  end)

  it("stays under the time that its client waits", function()
    local result = shell.open():run("sleep 99", { yieldMs = 60000 }, { max_wait_ms = 100 })
    expect.fields({ status = "running", timedOut = false }, result)
    expect.contains(result.text, "yieldMs was lowered to 100")
  end)

  it("is not ended when its client's limit comes before its own", function()
    local bash = shell.open()
    for _, arguments in ipairs({ {}, { timeoutMs = 60000 } }) do
      local result = bash:run("sleep 99", arguments, { max_wait_ms = 200 })
      expect.fields({ status = "running", timedOut = false }, result)
      expect.contains(result.text, "This client waits no longer")
      expect.lacks(result.text, "lowered")
    end
    assert.is_true(bash:run("sleep 99", { timeoutMs = 100 }, { max_wait_ms = 200 }).timedOut)
    assert.is_true(shell.open({}, { has_jobs = false }):run("sleep 99", {}, { max_wait_ms = 200 }).timedOut)
  end)

  it("counts the time that it was queued against its client's limit", function()
    local call = { max_wait_ms = 600000, received_at = uv.now() - 600000 }
    assert.equal("running", shell.open({ timeoutMs = 3600000 }):run("sleep 99", {}, call).status)
  end)

  it("at its text may have a timeoutMs below the wait, which ends it only if the text does not come", function()
    local bash = shell.open()
    for _, arguments in ipairs({ { timeoutMs = 20000 }, { timeoutMs = 20000, yieldMs = 25000 } }) do
      arguments["until"] = "up"
      expect.fields({ status = "running", stdout = "up\n", timedOut = false }, bash:run("echo up; sleep 99", arguments))
    end
    local result = bash:run("sleep 99", { ["until"] = "up", timeoutMs = 200 })
    assert.is_true(result.timedOut)
    expect.contains(result.text, '"up" was not seen')
  end)

  it("stays a call if it ends just after its text", function()
    local bash = shell.open()
    bash:run("mkdir d")
    for _ = 1, 10 do
      local result = bash:run("cd d; echo DONE", { ["until"] = "DONE" })
      assert.same({ bash.work .. "/d" }, { result.cwd, result.jobId })
      bash:run("cd ..")
    end
    local crash = "echo listening; for ((i = 0; i < 3000; i++)); do :; done; exit 3"
    local result = bash:run(crash, { ["until"] = "listening" })
    assert.same({ 3 }, { result.exitCode, result.jobId })
    result = bash:run(crash, { ["until"] = "listening", run_in_background = true })
    expect.contains(result.text, '[job-1: failed, exit code 3, "listening" was seen]')
  end)

  it("does not see its text inside a word", function()
    local result = shell.open():run("echo address already in use", { ["until"] = "ready in" })
    assert.same({ '"ready in" was not seen' }, result.notices)
  end)

  it("names the directory in which the session goes on", function()
    local bash = shell.open()
    local result = bash:run("mkdir pkg; cd pkg && echo in && sleep 99", { ["until"] = "in" })
    expect.contains(result.text, ("from its state before this call, in %s.]"):format(bash.work))
  end)

  it("by the config's yieldMs is one that gave no timeoutMs", function()
    local bash = shell.open({ yieldMs = 100 })
    assert.equal("running", bash:run("sleep 99").status)
    assert.is_true(bash:run("sleep 99", { timeoutMs = 300 }).timedOut)
  end)

  it("finds its text across reads and colours, on either stream, and as no pattern", function()
    local bash = shell.open()
    local command = [[echo 'rxady'; printf 'r.\e[1' >&2; sleep .1; printf 'mady\e[0m' >&2; sleep 99]]
    expect.contains(
      bash:run(command, { ["until"] = "r.ady" }).text,
      '[stderr]\nr.ady\n[job-1: running, "r.ady" was seen]'
    )
    expect.contains(bash:run("sleep 99", { ["until"] = "x", yieldMs = 50 }).text, '"x" was not seen')
  end)

  it("takes no process of an earlier call with it, and a reset takes those alone", function()
    local bash = shell.open()
    bash:run("while :; do echo >beat; sleep .05; done &")
    bash:run("sleep 99", { yieldMs = 0 })
    expect.fields({ status = "killed", exitCode = 137 }, bash:call("job_kill", { job_id = "job-1" }))
    fs.remove(bash.work .. "/beat")
    bash:await("beat")

    bash:run("while :; do echo >beat; sleep .05; done &")
    bash:run(AWAIT_GO .. "; echo alive", { yieldMs = 0 })
    assert.equal("", bash:stdout("rm beat; sleep .3; ls; echo >go", { reset = true }))
    assert.equal("alive\n", bash:call("job_output", { job_id = "job-2", wait = true }).stdout)
  end)

  -- The specs' copy of Vite is for Linux.
  it("starts Vite's dev server, knows that it is ready, and fetches from it, in two calls #linux", function()
    local bash = shell.open()
    assert(fs.write(bash.work .. "/index.html", "<p>hello</p>"))
    local vite = program.checkout .. "/spec/clients/node_modules/.bin/vite"
    local started = bash:run(("FORCE_COLOR=1 '%s' --host 127.0.0.1"):format(vite), { ["until"] = "Local:" })
    local address = assert(started.text:match("http://127.0.0.1:%d+/"), started.text)
    expect.contains(bash:stdout("curl -sS --noproxy '*' " .. address), "<p>hello</p>")
  end)

  it("stays a call if the host does not take the job", function()
    local function open_job()
      return nil, "too many"
    end
    local result = shell.open():run("sleep .2; echo done", { yieldMs = 0 }, { open_job = open_job })
    expect.fields({ stdout = "done\n", exitCode = 0 }, result)
    expect.contains(result.text, "too many")
  end)
end)

describe("a wait for a job", function()
  it("ends at a text in the unread output, or at its time", function()
    local bash = shell.open()
    local command = "echo ready; " .. AWAIT_GO .. "; echo ready again; sleep 99"
    expect.fields({ stdout = "ready\n" }, bash:run(command, { run_in_background = true, ["until"] = "ready\n" }))
    expect.contains(
      bash:call("job_output", { job_id = "job-1", ["until"] = "ready", timeout_ms = 100 }).text,
      "not seen"
    )
    assert(fs.write(bash.work .. "/go", ""))
    expect.fields({ stdout = "ready again\n" }, bash:call("job_output", { job_id = "job-1", ["until"] = "again\n" }))
  end)

  it("ends with the job", function()
    local bash = shell.open()
    bash:run("sleep .2; exit 3", { run_in_background = true })
    expect.fields({ exitCode = 3 }, bash:call("job_output", { job_id = "job-1", ["until"] = "never" }))
  end)
end)
