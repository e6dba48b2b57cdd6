local async = require("pinsh.async")
local config = require("pinsh.config")
local expect = require("spec.support.expect")
local fixing = require("spec.support.fixing")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local mcp = require("pinsh.front.mcp")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")

local YES = { action = "accept", content = { approve = true } }

-- The fix in these specs needs git, which Wine lacks.
for _, kind in ipairs({ "v1", "v2-legacy", "v2-auto" }) do
  describe("a fix through the official MCP client " .. kind .. " #linux", function()
    local function converse(capabilities, answers)
      local world, script = fixing.world(fixing.BROKEN), program.checkout .. "/spec/clients/approval.mjs"
      local argv =
        { fixing.programs.node, script, kind, program.pinsh, json.encode(capabilities), json.encode(answers) }
      local run = program.run(argv, { cwd = world.work })
      return assert(json.decode(run.stdout), run.stderr)
    end

    it("is applied after an explicit yes to the plan, and after no other answer", function()
      local unticked = { action = "accept", content = { approve = false } }
      local seen = converse({ elicitation = {} }, { { action = "decline" }, { action = "cancel" }, unticked, YES })
      assert.equal(kind == "v2-auto", seen.revision == "2026-07-28")
      for index, outcome in ipairs({ "rejected", "cancelled", "rejected", "ok" }) do
        local round = seen.rounds[index]
        assert.equal(outcome, round.result.structuredContent.results[1].applied.outcome)
        assert.equal(outcome ~= "ok", round.config == fixing.BROKEN)
        assert.equal(1, #round.asked)
        expect.contains(round.asked[1], "--unset-all credential.https://example.test.helper")
      end
    end)

    it("is refused, naming the terminal command, when the client shows no forms", function()
      for _, capabilities in ipairs({ {}, { elicitation = { url = {} } } }) do
        local round = converse(capabilities, { YES }).rounds[1]
        assert.is_true(round.result.isError)
        assert.matches("^E_FIX_UNAVAILABLE.*elicitation.*pinsh doctor fix C.4$", round.result.content[1].text)
        assert.equal(fixing.BROKEN, round.config)
      end
    end)
  end)
end

describe("approval over MCP #linux", function()
  local EXPLAIN, FIX = { mode = "explain", input = "C.4" }, { mode = "fix", fix = { id = "C.4", confirm = true } }
  local world, server, inbox

  local function post(message)
    server.peer:receive(json.encode(message))
  end

  local function next_message()
    return program.eventually(function()
      return table.remove(inbox, 1)
    end)
  end

  local function stateless(arguments, state, answer)
    local meta = {
      ["io.modelcontextprotocol/protocolVersion"] = "2026-07-28",
      ["io.modelcontextprotocol/clientCapabilities"] = { elicitation = { form = {} } },
    }
    local params = { name = "dsh_env_doctor", arguments = arguments, _meta = meta, requestState = state }
    params.inputResponses = answer and { approval = answer }
    post({ id = 1, method = "tools/call", params = params })
    return next_message().result
  end

  before_each(function()
    world, inbox = fixing.world(fixing.BROKEN), {}
    local start = { sandbox_mode = "danger-full-access", workspace = world.work }
    server = mcp.new({ config = config.check(), root = program.root }, start, function(line)
      table.insert(inbox, (json.decode(line)))
    end)
    scratch.defer(function()
      async.run(server.close, server)
    end)
    stateless(EXPLAIN)
  end)

  it("takes no answer to a question that it did not ask, or that was answered", function()
    assert.equal("input_required", stateless(FIX, nil, YES).resultType)
    local state = stateless(FIX, "made up", YES).requestState
    assert.equal("complete", stateless(FIX, state, { action = "decline" }).resultType)
    assert.equal("input_required", stateless(FIX, state, YES).resultType)
    assert.is_true(stateless(FIX, stateless(FIX).requestState, "yes").isError)
    assert.equal(fixing.BROKEN, fs.read(world.gitconfig))
  end)

  it("takes no answer about one plan for another", function()
    local state = stateless(FIX).requestState
    world:write(".gitconfig", fixing.BROKEN .. "\n")
    expect.contains(stateless(FIX, state, YES).content[1].text, "E_FIX_PRECONDITION")
    assert.equal("input_required", stateless(FIX, state, YES).resultType)
    assert.equal(fixing.BROKEN .. "\n", fs.read(world.gitconfig))
  end)

  it("changes nothing when the client answers with an error, or cancels the call and says yes late", function()
    post({ id = 1, method = "initialize", params = { capabilities = { elicitation = {} } } })
    next_message()
    local call = { id = 2, method = "tools/call", params = { name = "dsh_env_doctor", arguments = FIX } }
    post(call)
    post({ id = next_message().id, error = { code = -32601, message = "no" } })
    expect.contains(next_message().result.content[1].text, "E_FIX_UNAVAILABLE")

    post(call)
    local question = next_message()
    post({ method = "notifications/cancelled", params = { requestId = 2 } })
    post({ id = question.id, result = YES })
    async.run(server.close, server)
    assert.same({ fixing.BROKEN, {} }, { fs.read(world.gitconfig), inbox })
  end)
end)
