local fs = require("pinsh.fs")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local serve = require("spec.support.serve")

describe("jobs over pinsh serve", function()
  local world, host

  local function start(command)
    return host:answer(host:start({ command = command, run_in_background = true }, { cwd = world.work }))
  end

  local function read_to_end(job, from)
    local read = { cursor = from }
    repeat
      read = assert(host:request("job/read", { job = job, from = from, waitPast = read.cursor }))
    until read.status ~= "running"
    return read
  end

  before_each(function()
    world = scratch.world()
    host = serve()
  end)

  it("are read from a cursor, and a read consumes nothing", function()
    local job = start("echo one; until [ -e go ]; do sleep 0.02; done; echo two; exit 3").value.jobId
    local first = host:request("job/read", { job = job, waitPast = "0:0" })
    assert.same({ "running", "one" }, { first.status, first.text:match("%a+") })
    assert.same(first, host:request("job/read", { job = job }))

    assert(fs.write(world.work .. "/go", ""))
    local rest = read_to_end(job, first.cursor)
    assert.same({ "completed", 3, "two" }, { rest.status, rest.exitCode, rest.text:match("%a+") })
    assert.equal("", host:request("job/read", { job = job, from = rest.cursor }).text)
    assert.matches("one\ntwo", read_to_end(job).text)
  end)

  it("are killed by their own session alone, and a waiting read can be cancelled", function()
    local job = start("sleep 600").value.jobId
    local waiting = host:send("job/read", { job = job, waitPast = "0:0" })
    host:post({ method = "cancel", params = { id = waiting } })
    assert.equal("running", host:answer(waiting).status)

    assert.equal("UNKNOWN_JOB", select(2, host:request("job/kill", { job = job, session = "other" })).data.code)
    assert.equal("INVALID_PARAMS", select(2, host:request("job/read", { job = job, from = "here" })).data.code)
    host:request("job/kill", { job = job })
    assert.equal("killed", read_to_end(job).status)
  end)

  it("have the four job tools through call, whose cursor job/read shares", function()
    local function tool(name, arguments, from)
      return assert(host:request("call", { tool = name, arguments = arguments, from = from }))
    end
    local first = tool("win_bash", { command = "echo one; read; echo two; sleep 99", terminal = true, yieldMs = 60000 })
    local job = first.value.jobId
    assert.equal("", host:request("job/read", { job = job, from = first.cursor }).text)
    assert.matches("^%s*two\n", tool("job_input", { job_id = job, keys = { "enter" }, ["until"] = "two" }).text)
    assert.matches("^one\n", tool("job_output", { job_id = job }, "0:0").text)
    assert.equal("running", tool("job_list", {}).value.jobs[1].status)
    assert.equal("killed", tool("job_kill", { job_id = job }).value.status)
  end)

  it("take the host's name, can be read before their call is answered, and keep to its text limit", function()
    host:request("initialize", { protocol = 1, offers = { "job/open" }, maxTextBytes = 4096 })
    local call = host:start({ command = "seq 10000", run_in_background = true })
    local question = program.eventually(function()
      return host.asked[1]
    end)
    assert.same({ call = call, session = "default", label = "seq 10000" }, question.params)
    host:post({ id = question.id, result = { job = "mine-7" } })
    local text = read_to_end("mine-7").text
    assert.is_true(#text <= 4096)
    assert.matches("\n10000\n.*truncated", text)
    assert.equal("mine-7", host:answer(call).value.jobId)
  end)

  it("do not start when the host refuses, gives nonsense, or has none", function()
    host:request("initialize", { protocol = 1, offers = { "job/open" } })
    for reason, reply in pairs({
      ["too many"] = { error = { code = -32000, message = "too many" } },
      ["must be a string"] = { result = { job = 7 } },
      ["no answer"] = { result = "yes" },
    }) do
      host.replies["job/open"] = function()
        return reply
      end
      local _, problem = start("touch ran")
      assert.equal("BACKGROUND_UNAVAILABLE", problem.data.code)
      assert.matches(reason, problem.message)
    end
    host = serve()
    host:request("initialize", { protocol = 1, jobs = false })
    assert.is_nil(host:request("mount", { tool = "win_bash" }).inputSchema.properties.run_in_background)
    assert.equal("BACKGROUND_UNAVAILABLE", select(2, start("touch ran")).data.code)
    assert.same({}, fs.list(world.work))
  end)
end)
