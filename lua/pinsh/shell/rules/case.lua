-- One call as the rules see it: which of its commands a rule matches, and what the rule then says.
local commands = require("pinsh.shell.rules.commands")
local form = require("pinsh.shell.rules.form")

local case = {}

---What the rules know of a command before it runs.
---@class pinsh.RuleContext
---@field request pinsh.ShellRequest
---@field cwd string where it starts
---@field workspace string
---@field state pinsh.StateView
---@field program string the pinned bash
---@field startup? string what a clean shell runs first
---@field jobs? pinsh.Jobs absent where the host offers none
---@field diagnose? async fun(failure: pinsh.Failure): string? a notice on why a command failed
---@field typed? pinsh.TraceOptions for a line that is typed to a shell on a terminal
---@field shell? pinsh.RuleShell for specs: answers to use in place of the machine's

---@class pinsh.Case: pinsh.RuleContext
---@field catalog pinsh.Catalog
---@field places? table<string, string?> the workspace, home and profile, once a function has needed them
---@field typing? pinsh.TypedLines what has been typed to it, if it runs on a terminal
---@field private traced? pinsh.Trace
local Case = {}
Case.__index = Case

---@param catalog pinsh.Catalog
---@param context pinsh.RuleContext
---@return pinsh.Case
function case.new(catalog, context)
  local self = setmetatable(context, Case) --[[@as pinsh.Case]]
  self.catalog = catalog
  return self
end

---@return string[] texts that the shell will have run before the command, and that its state does not show
function Case:earlier()
  return { self.startup and not self.state:checkpoint() and self.startup or nil }
end

---@return pinsh.Trace
function Case:trace()
  if not self.traced then
    local options = self.typed or { stdin = self.request.stdin, earlier = self.startup and self:earlier() }
    self.traced = commands.trace(self.request.script, self.cwd, self.state, options)
  end
  return self.traced
end

---@return pinsh.RuleCommand[] commands each simple command that the call will run
function Case:commands()
  return self:trace().commands
end

---@param entry pinsh.RuleEntry
---@return (pinsh.RuleCommand|false)[]? matches `false` alone if the rule is about no command; nil if it does not match
function Case:matches(entry)
  local when, programs = entry.when, entry.programs
  if not form.matches_text(when, self.request.command) then
    return nil
  elseif not (programs or when.words) then
    return { false }
  end
  local found
  for _, command in ipairs(self:commands()) do
    if (not programs or programs[command.program]) and form.matches_words(when, command) then
      found = found or {}
      table.insert(found, command)
    end
  end
  return found
end

---The rule's text for the first match that gets one. Raises if its function fails.
---@async
---@param entry pinsh.RuleEntry
---@param action "deny"|"ask"|"hint"
---@param matches (pinsh.RuleCommand|false)[]
---@param result? pinsh.RuleResult
---@return string? text
function Case:consult(entry, action, matches, result)
  for _, command in ipairs(matches) do
    local text = self.catalog:text(entry, action, function()
      return require("pinsh.shell.rules.questions").arguments(self, command or nil, result)
    end)
    if text then
      return text
    end
  end
end

return case
