-- The requests that go back to the host. Only those that it has offered are sent, and no answer is taken on trust.
local async = require("pinsh.async")
local errors = require("pinsh.errors")
local json = require("pinsh.json")
local path = require("pinsh.path")
local schema = require("pinsh.schema")

local host = {}

local TEXTS = { type = "array", items = { type = "string" } }
local OUTCOMES = { ["allowed-once"] = true, rejected = true, cancelled = true }
local DIAGNOSE_WAIT_MS = 6000 -- a hint is not worth holding up a result any longer
local NOBODY_ASKED = "This session's approval policy is `never`, as in DSH's stock full access and in subagents, "
  .. "so the host would reject the request without asking the user."

---@class pinsh.Host
---@field offers table<string, true>
---@field private peer pinsh.Peer
local Host = {}
Host.__index = Host

---@param peer pinsh.Peer
---@param offers string[] the methods that the host answers
---@return pinsh.Host
function host.new(peer, offers)
  local self = setmetatable({ peer = peer, offers = {} }, Host)
  for _, method in ipairs(offers) do
    self.offers[method] = true
  end
  return self
end

---Sends a request, and gives one field of its result.
---@private
---@async
---@param method string
---@param params table
---@param field string
---@param rules pinsh.Schema
---@param cancel? pinsh.Event
---@return any value
---@return string? problem
function Host:ask(method, params, field, rules, cancel)
  local result, failure = self.peer:request(method, params, cancel)
  if json.type(result) == "object" then
    return schema.check(rules, result[field], ("%s in the host's answer"):format(field))
  end
  local said = type(failure) == "table" and failure.message
  return nil, type(said) == "string" and said or "the host gave no answer"
end

---@return pinsh.Roster?
function Host:roster()
  return self.offers.presets and function()
    return (self:ask("presets", {}, "ids", TEXTS))
  end
end

---The way to a doctor that the host keeps in another engine.
---@return (async fun(output: string, cwd: string): string?)?
function Host:doctor()
  ---@async
  local function diagnose(output, cwd)
    local overdue = async.event()
    local _ <close> = async.after(DIAGNOSE_WAIT_MS, function()
      overdue:fire()
    end)
    return (self:ask("diagnose", { output = output, cwd = cwd }, "notice", { type = "string" }, overdue))
  end
  return self.offers.diagnose and diagnose
end

---@async
---@param request pinsh.Request
---@param reason string
---@return pinsh.Approval, string?
function Host:approve(request, reason)
  local outcome = self:ask("approve", { call = request.id, reason = reason }, "outcome", {}, request.cancel)
  if request.cancel.fired then
    return "cancelled"
  elseif outcome == "disabled" then
    return "unavailable", NOBODY_ASKED
  end
  return OUTCOMES[outcome] and outcome or "unavailable"
end

---@async
---@param request pinsh.Request
---@param argv string[]
---@return string[]
function Host:confine(request, argv)
  local confined, problem = self:ask("confine", { call = request.id, argv = argv }, "argv", TEXTS, request.cancel)
  if not (confined and path.is_absolute(confined[1] or "")) then
    problem = problem or "its argv does not start with an absolute path"
    errors.raise("SANDBOX_UNAVAILABLE", "The host cannot confine a process: %s", problem)
  end
  return confined
end

---@async
---@param request pinsh.Request
---@param session string
---@param label string
---@return string? id, string? problem
function Host:open_job(request, session, label)
  local params = { call = request.id, session = session, label = label }
  return self:ask("job/open", params, "job", { type = "string" }, request.cancel)
end

return host
