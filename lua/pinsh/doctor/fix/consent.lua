-- The first of two gates: a model can apply only the plan that its session was last given to show. The second is
-- the user's approval, in `fix.carry_out`.
local errors = require("pinsh.errors")
local fix = require("pinsh.doctor.fix")
local text = require("pinsh.doctor.text")
local wording = require("pinsh.doctor.fix.wording")

local consent = {}

local NOT_SHOWN = {
  en = "Nothing was changed, because no plan has been shown yet.",
  zh = "还没有展示过方案，因此没有做任何改动。",
}
local STALE = {
  en = "Nothing was changed, because the state is no longer the one in the plan that was shown.",
  zh = "当前状态与展示过的方案不再一致，因此没有做任何改动。",
}

---@class pinsh.Conversation
---@field private shown table<string, string> a digest for each id
local Conversation = {}
Conversation.__index = Conversation

---@return pinsh.Conversation
function consent.conversation()
  return setmetatable({ shown = {} }, Conversation)
end

---@private
---@param run pinsh.DoctorContext
---@param plan pinsh.Plan
---@return string
function Conversation:show(run, plan)
  self.shown[plan.id] = plan.digest
  return wording.question(plan, run.lang)
end

---What `explain` adds for a check that has a plan.
---@async
---@param run pinsh.DoctorContext
---@param id string
---@return string?
function Conversation:offer(run, id)
  local plan = fix.plan_if_any(run, id)
  local refusal = plan and fix.ruled_out(run, "fix " .. id)
  return plan and (refusal and wording.plan(plan, run.lang) .. "\n" .. refusal or self:show(run, plan))
end

---@async
---@param run pinsh.DoctorContext
---@param id string one of the four
---@param approve? async fun(request: table): pinsh.Approval, string?
---@return pinsh.Findings
function Conversation:fix(run, id, approve)
  fix.require_mode(run, "fix " .. id)
  local plan, why = fix.plan(run, id), self.shown[id] and STALE or NOT_SHOWN
  if self.shown[id] == plan.digest then
    local found = fix.carry_out(run, plan, approve)
    if found then
      if found.results[1].applied.outcome == "ok" then
        self.shown[id] = nil -- an undo brings the same digest back, but not the consent
      end
      return found
    end
    plan = fix.plan(run, id)
  end
  error(errors.new("E_FIX_PRECONDITION", text.render(why, run.lang) .. "\n" .. self:show(run, plan)))
end

return consent
