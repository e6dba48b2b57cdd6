-- What the user reads before and after a fix or an undo. The engine writes it, so that no model words it for them.
local redact = require("pinsh.doctor.probe.redact")
local text = require("pinsh.doctor.text")

local wording = {}

wording.ASK_FIX = { en = "Apply this fix? (yes / no)", zh = "要执行这项修复吗？（做 / 不做）" }
wording.ASK_UNDO = { en = "Undo it? (yes / no)", zh = "要撤销吗？（做 / 不做）" }

---@param first pinsh.Step
---@return pinsh.Text
local function own_write(first)
  if first.by_hand then
    return { en = " (pinsh deletes the line itself)", zh = "（该行由 pinsh 直接删除）" }
  elseif first.store then
    return { en = " (pinsh makes the same write itself)", zh = "（由 pinsh 直接完成相同的写入）" }
  end
  return ""
end

---@param plan pinsh.Plan
---@param lang pinsh.Lang
---@return string
function wording.plan(plan, lang)
  ---@type pinsh.Text[]
  local lines = {
    { en = "{1} {2}", plan.id, plan.title },
    { en = "Now: {1}", zh = "现状：{1}", redact.value(text.render(plan.state, lang)) },
    { en = "Old value:", zh = "原值：" },
  }
  for _, line in ipairs(plan.before) do
    table.insert(lines, "  " .. line)
  end
  lines[#lines + 1] = {
    en = #plan.steps == 1 and "{1} command, on {2}{3}:" or "{1} commands, on {2}{3}:",
    zh = "共 {1} 条命令，作用于{2}{3}：",
    #plan.steps,
    plan.scope,
    own_write(plan.steps[1]),
  }
  for index, command in ipairs(plan.commands) do
    table.insert(lines, ("  %d. %s"):format(index, command))
  end
  lines[#lines + 1] = {
    en = "Touches {1} and nothing else, after saving the old value in pinsh's private journal.",
    zh = "先把原值存入 pinsh 的私有日志，然后只改动 {1}，不动其他任何内容。",
    table.concat(plan.touches, ", "),
  }
  table.insert(lines, { en = "Undo: {1}", zh = "撤销：{1}", plan.undo })
  lines[#lines + 1] = {
    en = "If a command fails, pinsh stops, shows the error and tries nothing else. If you cancel, nothing changes.",
    zh = "如果某条命令失败，pinsh 会停下并显示错误，不再尝试其他办法。如果取消，则不做任何改动。",
  }
  return text.lines(lines, lang)
end

---@param undo pinsh.Undo
---@param lang pinsh.Lang
---@return string
function wording.undo(undo, lang)
  ---@type pinsh.Text[]
  local lines = {
    {
      en = "Undoing the {1} fix of {2} puts {3} back byte for byte, as this would:",
      zh = "撤销 {2} 执行的 {1} 修复，会把 {3} 逐字节恢复，效果等同于：",
      undo.id,
      undo.record.at,
      table.concat(undo.touches, ", "),
    },
  }
  for _, command in ipairs(undo.commands) do
    table.insert(lines, "  " .. command)
  end
  return text.lines(lines, lang)
end

---The question, with what a model must do with it.
---@param plan pinsh.Plan
---@param lang pinsh.Lang
---@return string
function wording.question(plan, lang)
  local instruction = {
    en = "Show the user the question below unchanged, and call `fix` only after a clear yes.",
    zh = "请把下面的问题原样展示给用户，得到明确同意后才能调用 `fix`。",
  }
  return table.concat(
    { text.render(instruction, lang), "", wording.plan(plan, lang), text.render(wording.ASK_FIX, lang) },
    "\n"
  )
end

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

---The detail of a fix's result in the report.
---@param result pinsh.CheckResult the check's own, from after the attempt
---@param plan pinsh.Plan
---@param attempt pinsh.Attempt
---@return pinsh.Text
function wording.detail(result, plan, attempt)
  if attempt.outcome == "failed" then
    return { plan.id, HEADLINES.failed, cause(plan, attempt), changes(attempt) }
  end
  return { plan.id, HEADLINES[attempt.outcome], result.detail }
end

---What came of a fix, and how to take it back.
---@param state pinsh.Text what the check says now
---@param plan pinsh.Plan
---@param attempt pinsh.Attempt
---@param lang pinsh.Lang
---@return string
function wording.account(state, plan, attempt, lang)
  ---@type pinsh.Text[]
  local lines = { { en = "{1} {2}: {3}", zh = "{1} {2}：{3}", plan.id, plan.title, HEADLINES[attempt.outcome] } }
  if attempt.outcome == "failed" then
    table.insert(lines, cause(plan, attempt))
    for line in (attempt.stderr or ""):gmatch("[^\r\n]+") do
      table.insert(lines, "  " .. line)
    end
    if not attempt.changed[1] then
      table.insert(lines, changes(attempt))
    end
  end
  if not attempt.failed_step then
    table.insert(lines, state)
  end
  if attempt.changed[1] then
    table.insert(lines, changes(attempt))
    table.insert(lines, { en = "Undo: {1}", zh = "撤销：{1}", plan.undo })
  end
  return text.lines(lines, lang)
end

local UNDO_ENDINGS = {
  ok = { en = "Undone: {1} is as it was before the fix.", zh = "已撤销：{1} 已恢复到修复之前的样子。" },
  rejected = { en = "Rejected, so {1} was left as it is.", zh = "已拒绝，{1} 保持不变。" },
  cancelled = { en = "Cancelled, so {1} was left as it is.", zh = "已取消，{1} 保持不变。" },
}

---@param undo pinsh.Undo
---@param outcome "ok"|"rejected"|"cancelled"
---@param lang pinsh.Lang
---@return string
function wording.undo_account(undo, outcome, lang)
  local ending = UNDO_ENDINGS[outcome]
  return text.lines({ { en = ending.en, zh = ending.zh, table.concat(undo.touches, ", ") } }, lang)
end

return wording
