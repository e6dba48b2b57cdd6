local fs = require("pinsh.fs")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local serve = require("spec.support.serve")

local BROKEN = "[credential]\n\thelper = no-such-helper\n"
local FIX = { mode = "fix", fix = { id = "C.4", confirm = true } }

-- Its fix needs git, which Wine lacks.
describe("the doctor over pinsh serve #linux", function()
  local world, host

  local function send(arguments, mode)
    local params = { tool = "dsh_env_doctor", arguments = arguments, cwd = world.work, sandboxMode = mode }
    return host:send("call", params)
  end

  local function begin(offers)
    host = serve()
    assert(host:request("initialize", { protocol = 1, offers = offers, config = { doctor = { offline = true } } }))
  end

  --- Shows the plan and asks for the fix, and gives the request's id.
  local function start_fix(offers)
    begin(offers)
    assert(host:answer(send({ mode = "explain", input = "C.4" })))
    return send(FIX)
  end

  local function question()
    return program.eventually(function()
      return table.remove(host.asked)
    end)
  end

  local function unchanged()
    return fs.read(world.home .. "/.gitconfig") == BROKEN
  end

  before_each(function()
    world = scratch.world()
    scratch.env({ GIT_CONFIG_NOSYSTEM = "1", GIT_CONFIG_GLOBAL = false })
    assert(fs.write(world.home .. "/.gitconfig", BROKEN))
  end)

  it("asks the host about the call, and fixes when it allows", function()
    local call = start_fix({ "approve" })
    local asked = question()
    assert.same({ "approve", call }, { asked.method, asked.params.call })
    assert.matches("no%-such%-helper", asked.params.reason)
    assert.is_true(unchanged())
    host:post({ id = asked.id, result = { outcome = "allowed-once" } })
    assert.equal("ok", host:answer(call).value.results[1].applied.outcome)
    assert.is_false(unchanged())
  end)

  it("takes an error, nonsense or a host that offers no approval for no", function()
    for _, reply in ipairs({ { error = "no" }, { result = true }, { result = { outcome = true } }, { result = {} } }) do
      local call = start_fix({ "approve" })
      reply.id = question().id
      host:post(reply)
      assert.equal("E_FIX_UNAVAILABLE", select(2, host:answer(call)).data.code)
    end
    local call = start_fix()
    assert.equal("E_FIX_UNAVAILABLE", select(2, host:answer(call)).data.code)
    assert.same({}, host.asked)
    assert.is_true(unchanged())
  end)

  it("ignores an approval that comes after the call was cancelled", function()
    local call = start_fix({ "approve" })
    local asked = question()
    host:post({ method = "cancel", params = { id = call } })
    host:post({ id = asked.id, result = { outcome = "allowed-once" } })
    assert.equal("cancelled", host:answer(call).value.results[1].applied.outcome)
    assert.is_true(unchanged())
  end)

  it("ends, with nothing changed, when the host goes while it is being asked", function()
    start_fix({ "approve" })
    question()
    host.child:end_input()
    assert.equal(0, host:exit_code())
    assert.is_true(unchanged())
  end)

  it("does not check unconfined when the host fails to confine", function()
    begin({ "confine" })
    for cause, reply in pairs({
      ["no runner"] = { error = { code = -32000, message = "no runner" } },
      ["absolute path"] = { result = { argv = { "env" } } },
    }) do
      host.replies.confine = function()
        return reply
      end
      local result = host:answer(send({ checks = "A.2" }, "read-only")).value.results[1]
      assert.equal("undiagnosed", result.verdict)
      assert.matches(cause, result.detail)
    end
  end)

  it("tells a host which calls to deny", function()
    begin()
    local function denial(arguments)
      return host:request("guard", { tool = "dsh_env_doctor", arguments = arguments }).deny
    end
    assert.is_true(host:request("mount", { tool = "dsh_env_doctor" }).guarded)
    assert.matches("^E_FIX_NOT_ALLOWED", denial({ mode = "fix", fix = { id = "A.1", confirm = true } }))
    assert.is_nil(denial(FIX))
    assert.is_nil(denial("not an object"))
  end)
end)
