-- What pinsh mcp does for each kind of client. The clients lane shows the same in the real ones.
local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local mcp = require("spec.support.mcp")
local peer = require("spec.support.peer")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local system = require("pinsh.core.system")

describe("pinsh mcp", function()
  local world
  before_each(function()
    world = scratch.world()
  end)

  local function connect(name, ...)
    return mcp.connect({ cwd = world.work, name = name, args = { ... } })
  end

  local function call(client, ...)
    local text, result = client:call(...)
    return mcp.without_greeting(text), result
  end

  for name, structured in pairs({
    ["codex-mcp-client"] = false,
    ["qwen-cli-mcp-client-pinsh"] = false,
    ["claude-code"] = false,
    ["copilot-cli"] = false,
    ["Visual Studio Code - Insiders"] = false,
    ["cursor-vscode"] = false,
    ["@cline/core"] = false,
    ["kimi-code"] = false,
    ["Zed"] = false,
    ["claude-ai"] = false,
    ["gemini-cli-mcp-client"] = true,
    ["one that it has never met"] = true,
  }) do
    it(("gives %s %s"):format(name, structured and "the value too" or "only text"), function()
      local server = connect(name)
      local text, result = call(server, "echo hi")
      assert.equal("hi\n", text)
      assert.equal(structured, result.structuredContent ~= nil)
      assert.equal(structured, server:request("tools/list").tools[1].outputSchema ~= nil)
    end)
  end

  it("knows a stateless client by the name in each request, and keeps under its cut", function()
    local server = mcp.connect({ cwd = world.work, name = "codex-mcp-client", revision = "2026-07-28" })
    local text, result = server:call("seq 100001 103000; echo E >&2; (exit 7)")
    assert.is_nil(result.structuredContent)
    assert.is_true(#text <= 11500, #text)
    expect.contains(text, "exit code: 7")
  end)

  it("holds structuredContent to the text's budget, unless the config sets a stream's size", function()
    local flood = "seq 100001 120000; echo E >&2"
    local text, result = call(connect("any"), flood)
    local value = result.structuredContent
    assert.is_true(#value.stdout <= #text, #value.stdout)
    expect.fields({ stdoutTruncated = true, stderr = "E\n", stderrTruncated = false }, value)
    assert.matches("120000\n$", value.stdout)
    assert.equal(140000, fs.stat(value.stdoutSpillPath).size)

    assert(fs.write(world.work .. "/config.json", json.encode({ shell = { maxStdoutBytes = 200000 } })))
    value = select(2, call(connect("any", "--config", "config.json"), flood)).structuredContent
    assert.same({ 140000, false }, { #value.stdout, value.stdoutTruncated })
  end)

  it("has no secret anywhere in an answer, be the output short, long or a job's", function()
    local secret = "abcdefghij0123456789"
    scratch.env({ MY_TOKEN = secret })
    local server = connect("any")
    local echo = "echo $MY_TOKEN; echo $MY_TOKEN >&2"
    for _, arguments in ipairs({
      { command = echo },
      { command = "seq 100001 120000; " .. echo },
      { command = echo .. "; echo done; sleep 99", ["until"] = "done" },
    }) do
      local _, result = call(server, arguments)
      expect.contains(result.structuredContent.stdout, "MY_TOKEN")
      expect.lacks(json.encode(result), secret)
    end
  end)

  it("takes arguments that have only one reading", function()
    local server = connect("claude-code")
    local text = call(server, { Command = "echo up; sleep 99", run_in_background = "true", yield_ms = "0" })
    expect.contains(text, "job-1")
    text = call(server, { jobId = "job-1", timeoutMs = "1", wait = "true" }, nil, "job_output")
    expect.contains(text, "job-1: running")
  end)

  it("has Claude Code list its tools from the start", function()
    for _, tool in ipairs(connect("claude-code"):request("tools/list").tools) do
      assert.same({ ["anthropic/alwaysLoad"] = true }, tool._meta)
    end
  end)

  it("sends instructions, and marks as read-only just the tools that are", function()
    local server = connect("any")
    expect.contains(server.handshake.instructions, "win_bash")
    assert.equal(server.handshake.instructions, server:request("server/discover").instructions)
    for _, tool in ipairs(server:request("tools/list").tools) do
      assert.equal(tool.name == "job_output" or tool.name == "job_list", tool.annotations.readOnlyHint, tool.name)
    end
  end)

  it("ignores a client's own arguments and empty optional ones, but no other", function()
    local server = connect("gemini-cli-mcp-client")
    local padded =
      { command = "echo hi", wait_for_previous = true, description = "Greets", workdir = "", encoding = "" }
    padded.timeoutMs, padded.reset = "", ""
    assert.equal("hi\n", (call(server, padded)))
    assert.equal("(no jobs)", (call(server, { wait_for_previous = false }, nil, "job_list")))
    assert.matches('^INVALID_ARGS: "cwd" is not a known field', (call(server, { command = ":", cwd = "/" })))
    assert.is_false(select(2, call(server, "")).isError)
  end)

  it("obeys the narrower of its own mode and the one that Codex names", function()
    local function in_mode(server, mode)
      return (call(server, "echo ran", { ["x-codex-turn-metadata"] = { sandbox_mode = mode } }))
    end
    local server = connect("codex-mcp-client")
    assert.equal("ran\n", in_mode(server, "danger-full-access"))
    assert.matches("^SANDBOX_UNSUPPORTED: .* is workspace%-write", in_mode(server, "workspace-write"))
    assert.matches("^SANDBOX_UNSUPPORTED: .* is unknown", in_mode(server, "a new mode"))
    local confined = connect("codex-mcp-client", "--sandbox-mode", "read-only")
    assert.matches("^SANDBOX_UNSUPPORTED: .* is read%-only", in_mode(confined, "danger-full-access"))
  end)

  it("starts its shell ahead of the first call, unless the mode is confined or yet to be named", function()
    assert(fs.write(world.work .. "/config.json", json.encode({ shell = { startup = "echo $$ >>started" } })))
    local waiting = { connect("codex-mcp-client", "--config", "config.json") }
    waiting[2] = connect("any", "--config", "config.json", "--sandbox-mode", "read-only")
    local server = connect("any", "--config", "config.json")
    program.eventually(function()
      return fs.type(world.work .. "/started")
    end)
    local pid = call(server, "echo $$")
    for _, other in ipairs(waiting) do
      other:request("tools/list")
      other.peer.child:end_input()
      other.peer:exit_code()
    end
    assert.equal(pid, fs.read(world.work .. "/started"))
  end)

  it("takes a batch under the one revision that has them", function()
    local server = peer({ program.pinsh, "mcp" }, world.work)
    local batch = json.encode({
      { id = "a", method = "tools/call", params = { name = "win_bash", arguments = { command = "echo hi" } } },
      { method = "notifications/initialized" },
      { id = "b", method = "ping" },
      5,
    })
    server:request("initialize", { protocolVersion = "2025-03-26" })
    server.child:write(batch .. "\n")
    local by_id = {}
    for _, answer in ipairs(server:answer("batch")) do
      by_id[answer.id or "none"] = answer
    end
    assert.same(
      { "hi\n", {}, -32600 },
      { by_id.a.result.structuredContent.stdout, by_id.b.result, by_id.none.error.code }
    )

    server:request("initialize", { protocolVersion = "2025-06-18" })
    server.child:write(batch .. "\n")
    assert.equal(-32600, select(2, server:answer("no id")).code)
  end)

  describe("with threads", function()
    local server
    before_each(function()
      server = connect("codex-mcp-client")
    end)

    local function in_thread(name, arguments)
      return (call(server, arguments, { threadId = name }))
    end

    it("gives each a shell and jobs of its own", function()
      in_thread("parent", "who=parent")
      in_thread("parent", { command = "sleep 99", run_in_background = true })
      assert.equal("[]\n", in_thread("child", 'echo "[$who]"; who=child; cd /'))
      assert.equal("(no jobs)", (call(server, {}, { threadId = "child" }, "job_list")))
      assert.equal("parent work\n", in_thread("parent", "echo $who ${PWD##*/}"))
    end)

    -- Under Wine so many shells take long.
    it("closes the one that has been idle longest, never the first or a busy one, and tells it #linux", function()
      in_thread("first", "who=first")
      in_thread("with a job", { command = "sleep 99", run_in_background = true })
      in_thread("with a server", "sleep 99 & who=server")
      for index = 3, 16 do
        in_thread("thread " .. index, "who=" .. index)
      end
      assert.equal("first\n", in_thread("first", "echo $who"))
      expect.contains(call(server, {}, { threadId = "with a job" }, "job_list"), "running")
      assert.equal("server\n", in_thread("with a server", "echo $who"))
      assert.equal("4\n", in_thread("thread 4", "echo $who"))
      assert.matches("^SHELL_CLOSED: Nothing was run", in_thread("thread 3", "touch ran"))
      assert.equal("[]\n", in_thread("thread 3", 'ls; echo "[$who]"'))
    end)

    it("never closes the one without a name, though a subagent called first #linux", function()
      in_thread("subagent", ":")
      in_thread(nil, "who=parent")
      for index = 3, 17 do
        in_thread("thread " .. index, ":")
      end
      assert.equal("parent\n", in_thread(nil, "echo $who"))
    end)

    it("refuses a new one while all are busy #linux", function()
      for index = 1, 16 do
        in_thread("thread " .. index, { command = "sleep 99", run_in_background = true })
      end
      assert.matches("^TOO_MANY_THREADS: Nothing was run", in_thread("one more", ":"))
    end)
  end)

  it("describes its tools in under 6 KB, and on Linux without PowerShell", function()
    local size = 0
    for _, tool in ipairs(connect("any"):request("tools/list").tools) do
      local definition = tool.name .. tool.description .. json.encode(tool.inputSchema)
      size = size + #definition
      if system.platform == "linux" then
        assert.is_nil(definition:lower():find("powershell") or definition:find("pwsh"), definition)
      end
    end
    assert.is_true(size < 6000, size)
  end)
end)
