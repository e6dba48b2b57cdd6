-- Approval over MCP. Before 2026-07-28 the server sends the client a request in mid-call. From then on it ends the
-- call with `input_required`, and the client repeats the call with the answer.
local json = require("pinsh.json")
local sha256 = require("pinsh.core.sha256")
local uv = require("luv")

local METHOD, INPUT = "elicitation/create", "approval"
local MOST_OPEN = 64
local CANNOT_ASK = "This MCP client does not offer elicitation."

-- With a field to set, a client that accepts empty forms by itself cannot approve for the user.
local FORM = {
  type = "object",
  required = { "approve" },
  properties = { approve = { type = "boolean", title = "Apply this fix / 执行这项修复" } },
}

---@class pinsh.Elicitation
---@field private open { state: string, digest: string }[] questions that a client has yet to come back with
local Elicitation = {}
Elicitation.__index = Elicitation

---@return pinsh.Elicitation
function Elicitation.new()
  return setmetatable({ open = {} }, Elicitation)
end

---@param capabilities table the client's
---@return boolean
local function shows_forms(capabilities)
  local modes = capabilities.elicitation
  return json.type(modes) == "object" and (modes.form ~= nil or modes.url == nil)
end

---@param reply any the client's
---@return pinsh.Approval
local function read_answer(reply)
  local action = type(reply) == "table" and reply.action
  if action == "accept" then
    return type(reply.content) == "table" and reply.content.approve == true and "allowed-once" or "rejected"
  end
  return action == "decline" and "rejected" or action == "cancel" and "cancelled" or "unavailable"
end

---Whether `state` is of a question that we asked about this plan. Each serves once.
---@private
---@param state any
---@param digest string
---@return boolean
function Elicitation:redeem(state, digest)
  for index, asked in ipairs(self.open) do
    if asked.state == state then
      return table.remove(self.open, index).digest == digest
    end
  end
  return false
end

---@private
---@param request { reason: string, digest: string }
---@return table result
function Elicitation:input_required(request)
  local state = sha256.text(assert(uv.random(32)))
  table.insert(self.open, 1, { state = state, digest = request.digest })
  self.open[MOST_OPEN + 1] = nil
  local params = { mode = "form", message = request.reason, requestedSchema = FORM }
  return {
    resultType = "input_required",
    requestState = state,
    inputRequests = { [INPUT] = { method = METHOD, params = params } },
  }
end

---The `approve` of one tools/call. It may set `context.instead`, the result to send in place of the tool's refusal.
---@param peer pinsh.Peer
---@param params table
---@param context pinsh.McpContext
---@return async fun(request: table): pinsh.Approval, string?
function Elicitation:approver(peer, params, context)
  ---@async
  return function(request)
    local cancel = context.request.cancel
    if not shows_forms(context.capabilities) then
      return "unavailable", CANNOT_ASK
    elseif not context.stateless then
      local reply = peer:request(METHOD, { message = request.reason, requestedSchema = FORM }, cancel)
      return cancel.fired and "cancelled" or read_answer(reply)
    elseif self:redeem(params.requestState, request.digest) then
      return read_answer(type(params.inputResponses) == "table" and params.inputResponses[INPUT])
    end
    context.instead = self:input_required(request)
    return "unavailable"
  end
end

return Elicitation
