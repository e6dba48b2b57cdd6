-- What came of a fix, as a result of the report and as text.
local results = require("pinsh.doctor.check.result")
local text = require("pinsh.doctor.text")
local words = require("pinsh.doctor.report.words")

local outcome = {}

local HEADLINES = {
  ok = { en = "fixed and re-checked.", zh = "已修复并复查通过。" },
  failed = { en = "tried and failed.", zh = "已尝试，但失败了。" },
  rejected = {
    en = "approval was rejected, so nothing was changed.",
    zh = "审批被拒绝，没有做任何改动。",
  },
  cancelled = {
    en = "cancelled before it began, so nothing was changed.",
    zh = "在开始之前已取消，没有做任何改动。",
  },
}

---@param plan pinsh.Plan
---@param attempt pinsh.Attempt
---@return pinsh.Text
local function cause(plan, attempt)
  local step = attempt.failed_step
  if not step then
    return {
      en = "Every command ran, but the re-check did not pass.",
      zh = "所有命令都已运行，但复查没有通过。",
    }
  end
  return {
    en = "Command {1} of {2} failed and was not retried: {3}",
    zh = "{2} 条命令中的第 {1} 条失败，没有重试：{3}",
    step,
    #plan.steps,
    plan.commands[step],
  }
end

---@param attempt pinsh.Attempt
---@return pinsh.Text
local function changes(attempt)
  return attempt.changed[1] and { en = "Changed: {1}", zh = "已改动：{1}", table.concat(attempt.changed, ", ") }
    or { en = "Nothing was changed.", zh = "没有做任何改动。" }
end

---Stands in for the check's own result when the catalog gives none.
---@param plan pinsh.Plan
---@param problem string
---@param lang pinsh.Lang
---@return pinsh.CheckResult
function outcome.unchecked(plan, problem, lang)
  local title = text.render(plan.title, lang)
  return {
    id = plan.id,
    group = plan.id:sub(1, 1),
    title = title,
    verdict = "undiagnosed",
    level = "info",
    detail = problem,
  }
end

---Adds the attempt to the check's own result, which is from after it.
---@param result pinsh.CheckResult
---@param plan pinsh.Plan
---@param attempt pinsh.Attempt
---@param lang pinsh.Lang
function outcome.annotate(result, plan, attempt, lang)
  local ran = table.move(plan.commands, 1, attempt.failed_step or #plan.commands, 1, {})
  result.applied = {
    at = os.date("!%Y-%m-%dT%H:%M:%SZ") --[[@as string]],
    id = plan.id,
    command = table.concat(ran, "; "),
    before = table.concat(plan.before, "\n"),
    outcome = attempt.outcome,
  }
  local detail = { plan.id, HEADLINES[attempt.outcome], result.detail }
  if attempt.outcome == "failed" then
    detail = { plan.id, HEADLINES.failed, cause(plan, attempt), changes(attempt) }
    result.verdict = "fail"
    result.evidence = results.fit("evidence", attempt.stderr) or result.evidence
    local takes_back = text.render({ en = "This takes the change back.", zh = "这条命令会撤销改动。" }, lang)
    result.fix = attempt.changed[1] and results.advice(plan.undo, takes_back) or results.advice(ran[#ran])
  end
  result.detail = results.fit("detail", text.render(detail, lang)) or ""
end

---@param result pinsh.CheckResult the check's own
---@param plan pinsh.Plan
---@param attempt pinsh.Attempt
---@param lang pinsh.Lang
---@return string
function outcome.describe(result, plan, attempt, lang)
  ---@type pinsh.Text[]
  local lines = { { en = "{1} {2}: {3}", zh = "{1} {2}：{3}", plan.id, plan.title, HEADLINES[attempt.outcome] } }
  if attempt.outcome == "failed" then
    lines[#lines + 1] = cause(plan, attempt)
    for line in (attempt.stderr or ""):gmatch("[^\r\n]+") do
      lines[#lines + 1] = "  " .. line
    end
    lines[#lines + 1] = not attempt.changed[1] and changes(attempt) or nil
  end
  if not attempt.failed_step then
    lines[#lines + 1] =
      { en = "Now ({1}): {2}", zh = "现状（{1}）：{2}", words.verdicts[result.verdict], result.detail }
  end
  if attempt.changed[1] then
    lines[#lines + 1] = changes(attempt)
    lines[#lines + 1] = { en = "Undo: {1}", zh = "撤销：{1}", plan.undo }
  end
  return text.lines(lines, lang)
end

return outcome
