-- Approval over MCP: a form that the client shows its user. Each form has a field to set, so that a client that
-- accepts empty forms by itself cannot approve for the user.
local json = require("pinsh.json")

local elicitation = {}

local CANNOT_ASK = "This MCP client does not offer elicitation."
local ONCE, FOR_SESSION, DENY = "Allow once", "Allow for this session", "Deny"

---@type table<string, pinsh.Schema|{ title: string }>
local FIELDS = {
  fix = { type = "boolean", title = "Apply this fix / 执行这项修复" },
  command = { type = "boolean", title = "Run this command" },
  sandbox = { type = "string", title = "Outside the sandbox", enum = { ONCE, FOR_SESSION, DENY } },
}

---@param capabilities table the client's
---@return boolean
function elicitation.is_offered(capabilities)
  local modes = capabilities.elicitation
  return json.type(modes) == "object" and (modes.form ~= nil or modes.url == nil)
end

---@param reply any the client's
---@return pinsh.Approval
---@return boolean? for_session
local function read_answer(reply)
  local action = type(reply) == "table" and reply.action
  if action ~= "accept" then
    return action == "decline" and "rejected" or action == "cancel" and "cancelled" or "unavailable"
  end
  local chosen = type(reply.content) == "table" and reply.content.approve
  if chosen == true or chosen == ONCE or chosen == FOR_SESSION then
    return "allowed-once", chosen == FOR_SESSION
  end
  return "rejected"
end

---Asks the user.
---@async
---@param inputs pinsh.Inputs
---@param context pinsh.McpContext
---@param subject "fix"|"command"|"sandbox" only leaving the sandbox can be allowed for the session
---@param request { reason: string, digest: string }
---@return pinsh.Approval
---@return string? why_not why nobody could be asked
---@return boolean? for_session
function elicitation.ask(inputs, context, subject, request)
  if not elicitation.is_offered(context.capabilities) then
    return "unavailable", CANNOT_ASK
  end
  local reply = inputs:ask({
    key = "approval",
    method = "elicitation/create",
    digest = subject .. request.digest,
    params = {
      mode = context.stateless and "form" or nil,
      message = request.reason,
      requestedSchema = { type = "object", required = { "approve" }, properties = { approve = FIELDS[subject] } },
    },
  }, context)
  if context.request.cancel.fired then
    return "cancelled"
  end
  local approval, for_session = read_answer(reply)
  return approval, nil, for_session
end

return elicitation
