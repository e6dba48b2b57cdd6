local fs = require("pinsh.fs")
local json = require("pinsh.json")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local serve = require("spec.support.serve")
local system = require("pinsh.core.system")
local uv = require("luv")

describe("pinsh serve", function()
  local world, host

  local function failure(method, params)
    local _, problem = host:request(method, params)
    return problem.data.code .. ": " .. problem.message
  end

  --- Starts a command that never ends, and gives the request's id and the command's pid.
  local function start_sleeper(session)
    local file = ("%s/%s.pid"):format(world.work, session)
    local id = host:start(
      ("echo begun; sleep 600 & (cat /proc/$!/winpid || echo $!) >'%s' 2>&-; wait"):format(file),
      { session = session }
    )
    return id, program.eventually(function()
      return tonumber(fs.read(file) or "")
    end)
  end

  local function assert_ends(pid)
    program.eventually(function()
      return not system.process_exists(pid) or (fs.read(("/proc/%d/stat"):format(pid)) or ""):find(") Z ", 1, true)
    end, "a process to end")
  end

  before_each(function()
    world = scratch.world()
    host = serve()
  end)

  it("answers a call that comes with no other message", function()
    local result = host:request("call", { tool = "win_bash", arguments = { command = "echo hi" } })
    assert.equal("hi\n", result.value.stdout)
    assert.matches("^hi", result.text)
    assert.same({}, host.asked)
  end)

  it("agrees on the lower protocol version, once, and takes the config", function()
    local bad = { protocol = 1, config = { shell = { timeoutMs = 1 } } }
    assert.matches("^INVALID_CONFIG: shell.timeoutMs", failure("initialize", bad))
    local result = host:request("initialize", { protocol = 99, config = { shell = { description = "Ours." } } })
    assert.same({ 1, system.version }, { result.protocol, result.version })
    assert.equal(300000, result.configSchema.properties.shell.properties.timeoutMs.default)
    assert.equal("Ours.", host:request("mount", { tool = "win_bash" }).description)
    assert.matches("^INVALID_REQUEST: initialize must come first", failure("initialize", { protocol = 1 }))
  end)

  it("lists the tools that mount, and why the others do not", function()
    local listed = host:request("list")
    assert.same({ "win_bash", { "command" } }, { listed.tools[1].name, listed.tools[1].inputSchema.required })
    assert.same({}, listed.refused)
    local refused = serve("--payload", world.work):request("list").refused
    assert.same({ "win_bash", "missing-binary" }, { refused[1].name, refused[1].code })
  end)

  it("keeps many sessions apart while they all run at once", function()
    local count, ids = 30, {}
    for index = 1, count do
      local folder = ("%s/%d"):format(world.work, index)
      assert(fs.make_folders(folder))
      local params = { session = "s" .. index, cwd = folder }
      host:start(("mine=%d; touch here; until [ -e ../go ]; do sleep 0.2; done"):format(index), params)
      ids[index] = host:start("echo $mine ${PWD##*/}", params)
    end
    for index = 1, count do
      program.eventually(function()
        return fs.type(("%s/%d/here"):format(world.work, index))
      end)
    end
    host:bash("touch go", { session = "last", cwd = world.work })
    for index, id in ipairs(ids) do
      assert.equal(("%d %d\n"):format(index, index), host:answer(id).value.stdout)
    end
  end)

  it("takes each call's sandbox mode, and none for granted from a host that has a sandbox", function()
    local call = { tool = "win_bash", arguments = { command = "true" }, sandboxMode = "read-only" }
    assert.matches("^SANDBOX_UNSUPPORTED", failure("call", call))
    call.sandboxMode = nil
    host = serve("--sandbox-mode", "workspace-write")
    assert.matches("^SANDBOX_UNSUPPORTED", failure("call", call))
    host = serve()
    host:request("initialize", { protocol = 1, offers = { "confine" } })
    assert.matches("^SANDBOX_UNSUPPORTED", failure("call", call))
    assert.equal(0, host:bash("true", { sandboxMode = "danger-full-access" }).exitCode)
  end)

  it("answers a cancelled call with its output so far", function()
    local id, pid = start_sleeper("default")
    host:post({ method = "cancel", params = { id = id } })
    assert.equal("begun\n", host:answer(id).value.stdout)
    assert_ends(pid)
  end)

  it("ends only the session that is disposed, whose name then starts afresh", function()
    host:bash("kept=1", { session = "other" })
    local folder = host:bash("kept=1; printf %s $TMPDIR", { session = "gone" }).stdout
    local id, pid = start_sleeper("gone")
    assert.same({}, host:request("dispose", { session = "gone" }))
    assert.is_nil(fs.type(folder))
    assert.truthy(host:answer(id))
    assert_ends(pid)
    assert.equal("\n", host:bash("echo $kept", { session = "gone" }).stdout)
    assert.equal("1\n", host:bash("echo $kept", { session = "other" }).stdout)
  end)

  it("names the fault in each bad message, and its sessions go on", function()
    host:bash("kept=yes")
    for line, expected in pairs({
      ['{"id": 1, "meth'] = "cannot be read as JSON",
      ["\xff"] = "not UTF%-8",
      ["[1]"] = "one JSON object",
      [("["):rep(65) .. ("]"):rep(65)] = "nested over 64",
      ['"' .. ("x"):rep(32 << 20) .. '"'] = "over the limit of 32 MiB",
    }) do
      host.child:write(line .. "\n")
      assert.matches(expected, select(2, host:answer(json.null)).message)
    end
    assert.matches("^UNKNOWN_METHOD", failure("run"))
    assert.matches("^UNKNOWN_TOOL", failure("call", { tool = "job_lists" }))
    assert.matches("^INVALID_PARAMS: tool is required", failure("call", {}))
    assert.matches("^INVALID_PARAMS: session must be a string", failure("call", { tool = "win_bash", session = 1 }))
    assert.matches('^INVALID_PARAMS: "mode" is not a known', failure("call", { tool = "win_bash", mode = "read-only" }))
    assert.matches("^INVALID_PARAMS: sandboxMode must be", failure("call", { tool = "win_bash", sandboxMode = "open" }))
    assert.matches("^INVALID_ARGS: command is required", failure("call", { tool = "win_bash" }))
    host:post({ method = "cancel", params = { id = "no such request" } })
    host:post({ id = 999, result = {} })
    assert.equal("yes\n", host:bash("echo $kept").stdout)
  end)

  for _, ending in ipairs({ "the end of stdin", "sigterm", "sighup" }) do
    -- Sends signals and reads /proc.
    it(("answers its calls and leaves no process or folder after %s #linux"):format(ending), function()
      local job = host:bash({ command = "echo $$; exec sleep 600", run_in_background = true }).jobId
      local job_pid = tonumber(host:request("job/read", { job = job, waitPast = "0:0" }).text:match("%d+"))
      local id, pid = start_sleeper("busy")
      if ending:find("^sig") then
        uv.kill(host.child:pid(), ending)
      else
        host.child:end_input()
      end
      assert.equal(0, host:exit_code())
      assert.equal("begun\n", host:answer(id).value.stdout)
      assert_ends(pid)
      assert_ends(job_pid)
      assert.same({}, fs.list(world.temp))
    end)
  end
end)
