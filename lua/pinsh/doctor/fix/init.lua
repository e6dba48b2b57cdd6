-- A fix from its plan to its result, for every front. Each brings its own way to show the plan and to ask.
local apply = require("pinsh.doctor.fix.apply")
local async = require("pinsh.async")
local catalog = require("pinsh.doctor.check.catalog")
local context = require("pinsh.doctor.context")
local errors = require("pinsh.errors")
local fixable = require("pinsh.doctor.fixable")
local machine = require("pinsh.doctor.probe.machine")
local plan = require("pinsh.doctor.fix.plan")
local redact = require("pinsh.doctor.probe.redact")
local report = require("pinsh.doctor.report")
local results = require("pinsh.doctor.check.result")
local runner = require("pinsh.doctor.check.runner")
local text = require("pinsh.doctor.text")
local wording = require("pinsh.doctor.fix.wording")

local fix = {}

local JUSTIFICATION = {
  en = "This lies outside the workspace, so approving grants danger-full-access to this one call.",
  zh = "改动位于工作区之外，批准即表示仅为这一次调用授予 danger-full-access。",
}

---@param run pinsh.DoctorContext
---@param words string of the terminal command, such as "fix C.4"
---@param why pinsh.Text
---@return string
local function left_to_user(run, words, why)
  local way_on = {
    en = "The user can run this in a terminal: {1}",
    zh = "用户可以在终端中运行：{1}",
    context.command(run, words),
  }
  return text.render({ why, way_on }, run.lang)
end

---@param run pinsh.DoctorContext
---@param words string
---@return string? refusal why the session's mode rules a fix out, if it does
function fix.ruled_out(run, words)
  if run.sandboxMode ~= "workspace-write" and run.sandboxMode ~= "danger-full-access" then
    local why = {
      en = "Nothing can be changed while the sandbox mode is {1}.",
      zh = "沙箱模式为 {1} 时不能做任何改动。",
      run.sandboxMode,
    }
    return left_to_user(run, words, why)
  end
end

---@param run pinsh.DoctorContext
---@param words string
function fix.require_mode(run, words)
  local refusal = fix.ruled_out(run, words)
  if refusal then
    errors.raise("E_FIX_UNAVAILABLE", refusal)
  end
end

---A plan from fresh observations. Raises E_FIX_PRECONDITION when there is none.
---@async
---@param run pinsh.DoctorContext
---@param id string one of the four
---@return pinsh.Plan
function fix.plan(run, id)
  if catalog.is_disabled(run, id) then
    errors.raise("E_FIX_NOT_ALLOWED", "%s is turned off by doctor.disable, and so is its fix.", id)
  end
  local observed, made, why_not = errors.try(plan.make, id, machine.new(run))
  if not observed and made.code ~= "E_PROBE_FAILED" and made.code ~= "E_IO" then
    error(made)
  elseif not (observed and made) then
    local why = observed and why_not or redact.value(made.message)
    errors.raise(
      "E_FIX_PRECONDITION",
      text.lines({ { en = "{1} has no plan. {2}", zh = "{1} 没有可执行的方案。{2}", id, why } }, run.lang)
    )
  end
  return made
end

---@async
---@param run pinsh.DoctorContext
---@param id string any check's
---@return pinsh.Plan?
function fix.plan_if_any(run, id)
  if not fixable.find(id) then
    return nil
  end
  local planned, made = errors.try(fix.plan, run, id)
  if not planned and made.code ~= "E_FIX_PRECONDITION" then
    error(made)
  end
  return planned and made or nil
end

---The answer of `probe.repair`: the plan's commands as one line, or the gated fix where they cannot be pasted.
---@async
---@param here pinsh.Machine
---@param id string any check's
---@return string? command nil if there is no plan
function fix.command(here, id)
  if not fixable.find(id) then
    return nil
  end
  local read, made = errors.try(plan.make, id:upper(), here)
  if not read and made.code ~= "E_IO" then
    error(made)
  elseif not (read and made) then
    return nil
  end
  local line = table.concat(made.commands, "; ")
  if made.pasteable and results.fit("command", line) == line then
    return line
  end
  return context.command(here.context, "fix " .. made.id)
end

---A copy of `run` that is outside the session's sandbox and cannot be cancelled.
---@param run pinsh.DoctorContext
---@return pinsh.DoctorContext
local function detached(run)
  local copy = {}
  for field, value in pairs(run) do
    copy[field] = value
  end
  copy.confine, copy.cancel = nil, async.event()
  return copy
end

---Runs the fix's check again. If the catalog no longer loads, the result is `undiagnosed` and nothing is raised, so
---that the user still hears what was changed.
---@async
---@param run pinsh.DoctorContext
---@param made pinsh.Plan
---@return pinsh.CheckResult
local function check_again(run, made)
  local checked, found = errors.try(runner.run, run, { made.id })
  if checked then
    return found[1]
  end
  return {
    id = made.id,
    group = made.id:sub(1, 1),
    title = text.render(made.title, run.lang),
    verdict = "undiagnosed",
    level = "info",
    detail = found.message,
  }
end

---Adds the attempt to the check's own result, which is from after it.
---@param result pinsh.CheckResult
---@param made pinsh.Plan
---@param attempt pinsh.Attempt
---@param lang pinsh.Lang
local function annotate(result, made, attempt, lang)
  local ran = table.move(made.commands, 1, attempt.failed_step or #made.commands, 1, {})
  result.applied = {
    at = os.date("!%Y-%m-%dT%H:%M:%SZ") --[[@as string]],
    id = made.id,
    command = table.concat(ran, "; "),
    before = table.concat(made.before, "\n"),
    outcome = attempt.outcome,
  }
  result.detail = results.fit("detail", text.render(wording.detail(result, made, attempt), lang)) or ""
  if attempt.outcome == "failed" then
    result.verdict = "fail"
    result.evidence = results.fit("evidence", attempt.stderr) or result.evidence
    local takes_back = text.render({ en = "This takes the change back.", zh = "这条命令会撤销改动。" }, lang)
    result.fix = attempt.changed[1] and results.advice(made.undo, takes_back) or results.advice(ran[#ran])
  end
end

---Asks the user for approval, and applies the plan if the answer is `allowed-once`.
---@async
---@param run pinsh.DoctorContext
---@param shown pinsh.Plan
---@param approve? async fun(request: table): pinsh.Approval, string?
---@return pinsh.Findings? found nil if the state changed while the user was being asked
function fix.carry_out(run, shown, approve)
  local reason = wording.plan(shown, run.lang)
  if run.sandboxMode == "workspace-write" then
    reason = reason .. "\n" .. text.render(JUSTIFICATION, run.lang)
  end
  local answer, explanation
  if approve then
    answer, explanation = approve({ reason = reason, digest = shown.digest })
  end

  local engine, attempt = detached(run), nil
  if answer == "allowed-once" then
    attempt = apply(shown, engine, run.cancel)
  elseif answer == "rejected" or answer == "cancelled" then
    attempt = { outcome = answer, changed = {} }
  else
    local why = {
      en = "Nothing was changed, because no one could be asked for approval.",
      zh = "无法向任何人请求审批，因此没有做任何改动。",
    }
    errors.raise("E_FIX_UNAVAILABLE", left_to_user(run, "fix " .. shown.id, { why, explanation }))
  end
  if not attempt then
    return nil
  end

  local result = check_again(engine, shown)
  local state =
    { en = "Now ({1}): {2}", zh = "现状（{1}）：{2}", report.verdict_names[result.verdict], result.detail }
  annotate(result, shown, attempt, run.lang)
  local account = wording.account(state, shown, attempt, run.lang)
  return { results = { result }, account = account, undo = attempt.changed[1] and shown.undo }
end

return fix
