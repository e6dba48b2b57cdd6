-- The rules of one engine: guards before a call, and hints after it. docs/rules.md is their manual.
local cases = require("pinsh.shell.rules.case")
local catalog = require("pinsh.shell.rules.catalog")
local errors = require("pinsh.errors")
local guard = require("pinsh.shell.rules.guard")
local review = require("pinsh.shell.rules.review")

local rules = {}

---@alias pinsh.Review async fun(notices: string[], ending: pinsh.Ending) for when a command has ended

---@class pinsh.Rules
---@field private catalog pinsh.Catalog
local Rules = {}
Rules.__index = Rules

---It reads no file yet.
---@param engine pinsh.EngineOptions
---@return pinsh.Rules
function rules.new(engine)
  return setmetatable({ catalog = catalog.new(engine) }, Rules)
end

---Reads the rules ahead of the first call. A failure is ignored here, as that call raises it again. With a deployer's
---rules it does nothing, because loading those may have to wait for the sandbox.
function Rules:preload()
  if not self.catalog.engine.config.shell.rules then
    errors.try(self.catalog.load, self.catalog)
  end
end

---Lets a command pass the guards, or raises COMMAND_DENIED.
---@async
---@param call pinsh.Call
---@param context pinsh.RuleContext
---@return pinsh.Case
function Rules:admit(call, context)
  local case = cases.new(self.catalog:load(), context)
  guard.enforce(case, call, { command = context.request.command, cwd = context.cwd, stdin = context.request.stdin })
  if call.arguments.terminal then
    context.state:checkpoint() -- what is typed to it later is judged by this state, which will be gone by then
  end
  return case
end

---Lets what is typed to a terminal pass the guards, or raises COMMAND_DENIED.
---@async
---@param case? pinsh.Case of the job's command, unless that has ended
---@param call pinsh.Call
---@param action pinsh.Action
function rules.admit_typing(case, call, action)
  if not case then
    return guard.enforce(nil, call, action)
  end
  require("pinsh.shell.rules.typing").admit(case, call, action)
end

---Call it just before the command runs.
---@param case pinsh.Case
---@return pinsh.Review
function rules.prepare_review(case)
  local remove_nul = catalog.PLATFORM == "windows"
    and require("pinsh.shell.rules.nul").watch(case.request.script.commands, case.cwd)
  return function(notices, ending)
    review.advise(case, notices, ending)
    table.insert(notices, remove_nul and remove_nul(ending.cwd) or nil)
  end
end

---The advice of the rules that know an error by its text alone.
---@async
---@param output string
---@param cwd string
---@return pinsh.Hint[]
function Rules:explain(output, cwd)
  return require("pinsh.shell.rules.trial").explain(self.catalog, output, cwd)
end

---The rules that shape long output. It never waits.
---@return pinsh.Rule[]
function Rules:vocabulary()
  local found = {}
  for _, entry in ipairs(self.catalog:vocabulary()) do
    table.insert(found, entry.rule or self.catalog:log(entry, entry.problem))
  end
  return found
end

---@async
function Rules:close()
  self.catalog:close()
end

return rules
