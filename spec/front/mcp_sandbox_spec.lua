-- win_bash over MCP in a client whose own shell is sandboxed.
local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local mcp = require("spec.support.mcp")
local scratch = require("spec.support.scratch")

local ASK = "elicitation/create"

local function in_mode(mode, thread)
  return { ["x-codex-turn-metadata"] = { sandbox_mode = mode }, threadId = thread }
end

local function chooses(choice)
  return { action = "accept", content = { approve = choice } }
end

local WRITE, FULL = in_mode("workspace-write"), in_mode("danger-full-access")
local ONCE, FOR_SESSION = chooses("Allow once"), chooses("Allow for this session")

for _, revision in ipairs({ "2025-06-18", "2025-11-25", "2026-07-28" }) do
  describe("leaving the sandbox under " .. revision, function()
    local world, client, answer, files_when_asked

    before_each(function()
      world = scratch.world()
      scratch.env({ CODEX_HOME = world.home .. "/.codex" })
      local config = world.temp .. "/config.json"
      assert(fs.write(config, json.encode({ shell = { startup = ": >started" } })))
      client = mcp.connect({
        cwd = world.work,
        name = "codex-mcp-client",
        args = { "--config", config },
        revision = revision,
        capabilities = { elicitation = {} },
        replies = {
          [ASK] = function()
            files_when_asked = fs.list(world.work)
            return { result = answer }
          end,
        },
      })
    end)

    it("asks once for each command, shows all of it, and runs nothing before the answer", function()
      answer = ONCE
      local command = "cat >ran # " .. ("long "):rep(100) .. "\necho done"
      assert.equal("done\n", client:text({ command = command, stdin = "its input" }, WRITE))
      assert.same({ {}, "its input" }, { files_when_asked, fs.read(world.work .. "/ran") })
      assert.same({
        "Run this command? It will run outside the sandbox, with all your rights.",
        "Folder: " .. world.work,
        "Command (2 lines):",
        "  cat >ran # " .. ("long "):rep(100),
        "  echo done",
        "Input: its input",
      }, { client:asked(ASK)[1].message:match(("([^\n]*)\n"):rep(5) .. "(.*)") })

      client:call("cd ..", WRITE)
      client:call({ command = ":", run_in_background = true }, WRITE)
      client:call({ command = ":", workdir = "work" }, WRITE)
      local asked = client:asked(ASK)
      assert.equal(4, #asked)
      expect.contains(asked[3].message, "Folder: " .. world.work:match("(.*)/") .. "\n")
      expect.contains(asked[4].message, "Folder: " .. world.work .. "\n")
    end)

    it("runs nothing, not even a reset, after any other answer", function()
      client:call("kept=yes", FULL)
      for _, other in ipairs({
        chooses("Deny"),
        chooses(),
        chooses(false),
        { action = "decline" },
        { action = "cancel" },
      }) do
        answer = other
        local text, result = client:call({ command = ": >ran", reset = true }, WRITE)
        assert.matches("^SANDBOX_UNSUPPORTED: .*workspace%-write.*approval", text)
        assert.is_true(result.isError)
      end
      assert.same({ "yes\n", { "started" } }, { client:text("echo $kept", FULL), fs.list(world.work) })
    end)

    it("asks no more in a thread that was allowed for the session, but still refuses under read-only", function()
      answer = FOR_SESSION
      client:call(":", WRITE)
      assert.same({ "again\n", 1 }, { client:text("echo again", WRITE), #client:asked(ASK) })
      assert.matches("^SANDBOX_UNSUPPORTED", client:text(":", in_mode("read-only")))
      client:call(":", in_mode("workspace-write", "another"))
      assert.equal(2, #client:asked(ASK))
    end)

    it("makes one question of the sandbox and a rule, whose part is never allowed for the session", function()
      local rules = world.home .. "/.codex/rules"
      assert(fs.make_folders(rules))
      assert(fs.write(rules .. "/mine.rules", 'prefix_rule(pattern = ["echo", "risky"], decision = "prompt")'))
      answer = FOR_SESSION
      assert.equal("risky\n", client:text("echo risky", WRITE))
      assert.same({}, files_when_asked)
      answer = chooses(false)
      assert.matches("^COMMAND_DENIED", client:text("echo risky", WRITE))
      answer = chooses(true)
      assert.equal("risky\n", client:text("echo risky", WRITE))
      local asked = client:asked(ASK)
      assert.equal(3, #asked)
      assert.matches("outside the sandbox.*Reason.*mine.rules", asked[1].message)
      expect.lacks(asked[2].message, "outside the sandbox")
    end)

    it("still names a rule that it cannot read, though the first call ends with a question or a refusal", function()
      assert(fs.make_folders(world.home .. "/.codex/rules"))
      assert(fs.write(world.home .. "/.codex/rules/broken.rules", "prefix_rule(("))
      answer = chooses("Deny")
      client:call(":", WRITE)
      answer = ONCE
      expect.contains(client:call(":", WRITE), "broken.rules")
      assert.equal("(no output)", (client:call(":", WRITE)))
    end)

    it("asks before it types to a job #linux", function()
      client:call({ command = "read -rp 'Name? ' name; echo hello $name", terminal = true, ["until"] = "Name?" }, FULL)
      local typing = { job_id = "job-1", text = "Eve", keys = { "enter" } }
      assert.matches("^SANDBOX_UNSUPPORTED", client:text(typing, in_mode("read-only"), "job_input"))
      answer = chooses("Deny")
      assert.matches("^SANDBOX_UNSUPPORTED", client:text(typing, WRITE, "job_input"))
      answer, typing.text, typing["until"] = ONCE, "Ada", "hello"
      expect.contains(client:text(typing, WRITE, "job_input"), "hello Ada")
      expect.contains(client:asked(ASK)[2].message, "\nInput: Ada\nKeys: enter")
    end)
  end)
end

describe("leaving the sandbox", function()
  local world
  before_each(function()
    world = scratch.world()
  end)

  local function connect(revision)
    local function allow()
      return { result = ONCE }
    end
    return mcp.connect({
      cwd = world.work,
      revision = revision,
      capabilities = { elicitation = {} },
      replies = { [ASK] = allow },
    })
  end

  it("is refused where nobody can be asked, whatever the client's name", function()
    local text = mcp.connect({ cwd = world.work, name = "a fork" }):text(": >ran", WRITE)
    assert.matches("^SANDBOX_UNSUPPORTED: .* is workspace%-write", text)
    assert.same({}, fs.list(world.work))
  end)

  it("shows the characters that could hide a part of the command", function()
    local client = connect()
    client:call(": \27[2K\r\u{202E}\u{200B}\u{9B} 测\nFolder: /safe", WRITE)
    local shown = "Command (2 lines):\n  : <U+001B>[2K<U+000D><U+202E><U+200B><U+009B> 测\n  Folder: /safe"
    expect.contains(client:asked(ASK)[1].message, shown)
  end)

  it("marks the end of a question that may not fit the client's window", function()
    local client = connect()
    client:call((":\n"):rep(70) .. "# last", WRITE)
    assert.matches("^[^\n]*\nThis is long. If you do not see %[end%].*# last\n%[end%]$", client:asked(ASK)[1].message)
  end)

  it("refuses a call that is too long to show", function()
    local client = connect()
    expect.contains(client:text({ command = "cat", stdin = ("x"):rep(70000) }, WRITE), "64 KiB")
    assert.same({}, client:asked(ASK))
  end)

  it("takes no answer about one command for another", function()
    local client = connect("2026-07-28")
    local params = { name = "win_bash", arguments = { command = ":" }, _meta = in_mode("workspace-write") }
    client.peer.replies[ASK] = function()
      params.arguments.command = ": >ran"
      return { result = #client:asked(ASK) == 1 and FOR_SESSION or chooses("Deny") }
    end
    assert.is_true(client:request("tools/call", params).isError)
    assert.same({ 2, {} }, { #client:asked(ASK), fs.list(world.work) })
  end)
end)
