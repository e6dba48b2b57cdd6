-- Decides before a call whether it may run, by the rules and by the client's own.
local errors = require("pinsh.errors")

local guard = {}

local TOO_DEEP = "This command is nested too deeply, or expands to too much, for the rules to check it. Simplify it."
local BROKEN = "The rule %s did not load, so every command is refused until the user mends %s: %s."
local FAILED = "The rule %s failed, so it refuses this command: %s."

---@class pinsh.Decision
---@field decision "allow"|"ask"|"deny"
---@field rule? string the id of the rule, or a client's rule as it is written
---@field reason? string in whole sentences
---@field approved? boolean the user said yes

---@param text string
---@return string
local function sentence(text)
  text = text:match("^%s*(.*%S)") or text
  return text:find("[%w)'\"`]$") and text .. "." or text
end

---@async
---@param case pinsh.Case
---@param entry pinsh.RuleEntry
---@param matches (pinsh.RuleCommand|false)[]
---@return pinsh.Decision?
local function by_rule(case, entry, matches)
  for _, action in ipairs({ "deny", "ask" }) do
    local ok, text = errors.try(case.consult, case, entry, action, matches)
    if not ok then
      case.catalog:log(entry, text.message)
      return { decision = "deny", rule = entry.id, reason = FAILED:format(entry.id, text.message) }
    elseif text then
      return { decision = action, rule = entry.id, reason = ("%s (rule %s)"):format(sentence(text), entry.id) }
    end
  end
end

---The verdicts of the client's rules and then of the catalog's, up to the first denial.
---@async
---@param case pinsh.Case
---@param permissions? pinsh.ClientJudge
---@return pinsh.Decision[]
local function verdicts(case, permissions)
  local found = {}
  if permissions then
    for _, command in ipairs(case:commands()) do
      found[#found + 1] = permissions(table.move(command.words, 1, #command.words, 2, { command.file }))
      if found[1] and found[#found].decision == "deny" then
        return found
      end
    end
  end
  for _, entry in ipairs(case.catalog.guards) do
    local matches = case:matches(entry)
    found[#found + 1] = matches and by_rule(case, entry, matches)
    if found[1] and found[#found].decision == "deny" then
      break
    end
  end
  return found
end

---The strictest verdict. A question gives the reasons of all rules that ask.
---@async
---@param case pinsh.Case
---@param permissions? pinsh.ClientJudge
---@return pinsh.Decision
function guard.judge(case, permissions)
  local broken = case.catalog.broken
  if broken then
    return { decision = "deny", rule = broken.id, reason = BROKEN:format(broken.id, broken.path, broken.problem) }
  elseif (permissions or case.catalog.guards[1]) and case:trace().too_deep then
    return { decision = "deny", reason = TOO_DEEP }
  end
  local found = verdicts(case, permissions)
  if not found[1] or found[#found].decision == "deny" then
    return found[#found] or { decision = "allow" }
  end
  local reasons, is_given = {}, {}
  for _, verdict in ipairs(found) do
    table.insert(reasons, not is_given[verdict.reason] and verdict.reason or nil)
    is_given[verdict.reason] = true
  end
  return { decision = "ask", rule = found[1].rule, reason = table.concat(reasons, " ") }
end

---Returns if the call may run, and raises otherwise. The call gets its `verdict` either way.
---@async
---@param case? pinsh.Case nil if there is no command to judge
---@param call pinsh.Call
---@param action pinsh.Action what the user is shown
function guard.enforce(case, call, action)
  local verdict = case and guard.judge(case, call.permissions) or { decision = "allow" }
  call.verdict = verdict
  if verdict.decision == "deny" then
    error(errors.new("COMMAND_DENIED", verdict.reason .. " Nothing was run.", { rule = verdict.rule }))
  elseif verdict.reason or call.leave_sandbox then
    require("pinsh.shell.approval").require(call, action, verdict.reason)
    verdict.approved = verdict.reason and true
  end
end

return guard
