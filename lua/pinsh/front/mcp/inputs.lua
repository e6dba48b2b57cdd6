-- Asks the client for something in the middle of a call. Before 2026-07-28 the server sends a request and waits. From
-- then on it ends the call with `input_required`, and the client repeats the call with the answer.
local sha256 = require("pinsh.core.sha256")
local uv = require("luv")

local MOST_OPEN = 64

---@class pinsh.Question
---@field key string names its answer among those of a repeated call
---@field method string
---@field params table
---@field digest string of what it is about. An answer counts only for the same.

---@class pinsh.Inputs
---@field private peer pinsh.Peer
---@field private open { state: string, digest: string }[] questions that a client has yet to come back with
local Inputs = {}
Inputs.__index = Inputs

---@param peer pinsh.Peer
---@return pinsh.Inputs
function Inputs.new(peer)
  return setmetatable({ peer = peer, open = {} }, Inputs)
end

---Whether a repeated call answers a question that we asked. Each serves once.
---@private
---@param state any
---@param digest string
---@return boolean
function Inputs:redeem(state, digest)
  for index, asked in ipairs(self.open) do
    if asked.state == state then
      return table.remove(self.open, index).digest == digest
    end
  end
  return false
end

---@private
---@param question pinsh.Question
---@return table result
function Inputs:input_required(question)
  local state = sha256.text(assert(uv.random(32)))
  table.insert(self.open, 1, { state = state, digest = question.digest })
  self.open[MOST_OPEN + 1] = nil
  return {
    resultType = "input_required",
    requestState = state,
    inputRequests = { [question.key] = { method = question.method, params = question.params } },
  }
end

---Gives the client's answer, or nil if there is none. It may set `context.instead`: the call must then end with nothing
---done, and that result is sent in place of its own.
---@async
---@param question pinsh.Question
---@param context pinsh.McpContext
---@return any answer
function Inputs:ask(question, context)
  local params = context.params
  if not context.stateless then
    return (self.peer:request(question.method, question.params, context.request.cancel))
  elseif self:redeem(params.requestState, question.digest) then
    return type(params.inputResponses) == "table" and params.inputResponses[question.key] or nil
  end
  context.instead = self:input_required(question)
end

return Inputs
