-- What the user reads before a fix or an undo. The engine writes it, so that no model words it for them.
local redact = require("pinsh.doctor.probe.redact")
local text = require("pinsh.doctor.text")

local question = {}

question.ASK_FIX = { en = "Apply this fix? (yes / no)", zh = "要执行这项修复吗？（做 / 不做）" }
question.ASK_UNDO = { en = "Undo it? (yes / no)", zh = "要撤销吗？（做 / 不做）" }

---@param plan pinsh.Plan
---@param lang pinsh.Lang
---@return string
function question.describe(plan, lang)
  ---@type pinsh.Text[]
  local lines = {
    { en = "{1} {2}", plan.id, plan.title },
    { en = "Now: {1}", zh = "现状：{1}", redact.text(text.render(plan.state, lang)) },
    { en = "Old value:", zh = "原值：" },
  }
  for _, line in ipairs(plan.before) do
    lines[#lines + 1] = "  " .. line
  end
  lines[#lines + 1] = {
    en = #plan.steps == 1 and "{1} command, on {2}{3}:" or "{1} commands, on {2}{3}:",
    zh = "共 {1} 条命令，作用于{2}{3}：",
    #plan.steps,
    plan.scope,
    plan.steps[1].store
        and { en = " (pinsh makes the same write itself)", zh = "（由 pinsh 直接完成相同的写入）" }
      or "",
  }
  for index, command in ipairs(plan.commands) do
    lines[#lines + 1] = ("  %d. %s"):format(index, command)
  end
  lines[#lines + 1] = {
    en = "Touches {1} and nothing else, after saving the old value in pinsh's private journal.",
    zh = "先把原值存入 pinsh 的私有日志，然后只改动 {1}，不动其他任何内容。",
    table.concat(plan.touches, ", "),
  }
  lines[#lines + 1] = { en = "Undo: {1}", zh = "撤销：{1}", plan.undo }
  lines[#lines + 1] = {
    en = "If a command fails, pinsh stops, shows the error and tries nothing else. If you cancel, nothing changes.",
    zh = "如果某条命令失败，pinsh 会停下并显示错误，不再尝试其他办法。如果取消，则不做任何改动。",
  }
  return text.lines(lines, lang)
end

---@param undo pinsh.Undo
---@param lang pinsh.Lang
---@return string
function question.describe_undo(undo, lang)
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
    lines[#lines + 1] = "  " .. command
  end
  return text.lines(lines, lang)
end

---The question, with what a model must do with it.
---@param plan pinsh.Plan
---@param lang pinsh.Lang
---@return string
function question.for_model(plan, lang)
  local instruction = {
    en = "Show the user the question below unchanged, and call `fix` only after a clear yes.",
    zh = "请把下面的问题原样展示给用户，得到明确同意后才能调用 `fix`。",
  }
  return table.concat(
    { text.render(instruction, lang), "", question.describe(plan, lang), text.render(question.ASK_FIX, lang) },
    "\n"
  )
end

return question
