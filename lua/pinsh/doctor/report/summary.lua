-- The text that a model reads: at most 14 lines for a run, whatever the results hold.
local report = require("pinsh.doctor.report")
local text = require("pinsh.doctor.text")
local words = require("pinsh.doctor.report.words")

local summary = {}

local SHOWN = 5 -- two lines each, beside the counts, the rest, the undiagnosed and the path

---@param result pinsh.CheckResult
---@return pinsh.Text
local function headline(result)
  local verdict, level = words.verdicts[result.verdict], words.levels[result.level]
  return {
    en = "[{1}, {2}] {3} {4}: {5}",
    zh = "[{1}，{2}] {3} {4}：{5}",
    verdict,
    level,
    result.id,
    result.title,
    result.detail,
  }
end

---@param result pinsh.CheckResult
---@return pinsh.Text
local function command(result)
  local fix = result.fix or {}
  local label = fix.autoApplicable
      and {
        en = "Command (fixable: explain {1} first)",
        zh = "命令（可自动修复：先 explain {1}）",
        result.id,
      }
    or fix.needsAdmin and { en = "Command (administrator)", zh = "命令（需要管理员）" }
    or { en = "Command", zh = "命令" }
  return { en = "  {1}: {2}", zh = "  {1}：{2}", label, fix.command }
end

---@param run pinsh.Report
---@return pinsh.Text?
local function where_written(run)
  return run.reportPath ~= "" and { en = "Report: {1}", zh = "报告：{1}", run.reportPath } or nil
end

---@param run pinsh.Report
---@param lang pinsh.Lang
---@param unwritten? pinsh.Text why the report that was asked for was not written
---@return string
function summary.run(run, lang, unwritten)
  ---@type pinsh.Text[]
  local lines = {
    {
      en = "Environment: {1} ({2}; sandbox {3})",
      zh = "环境：{1}（{2}；沙箱 {3}）",
      words.verdicts[run.verdict],
      words.counts(run.counts, lang),
      run.sandboxMode,
    },
  }
  local rest = {}
  for index, result in ipairs(report.worst_first(run.results)) do
    if index > run.counts.fail + run.counts.warn then
      break
    elseif index > SHOWN then
      rest[#rest + 1] = result.id
    else
      lines[#lines + 1] = headline(result)
      lines[#lines + 1] = command(result)
    end
  end
  if #rest > 0 then
    lines[#lines + 1] = { en = "And {1} more: {2}", zh = "另有 {1} 项：{2}", #rest, table.concat(rest, ", ") }
  end
  if #run.undiagnosed > 0 then
    local ids = table.concat(run.undiagnosed, ", ")
    lines[#lines + 1] =
      { en = "Undiagnosed (explain says why): {1}", zh = "未诊断（用 explain 查看原因）：{1}", ids }
  end
  lines[#lines + 1] = unwritten or where_written(run)
  return text.lines(lines, lang)
end

---The first result of `run` in full.
---@param run pinsh.Report
---@param lang pinsh.Lang
---@param about? string what the check tests
---@param unwritten? pinsh.Text
---@return string
function summary.one(run, lang, about, unwritten)
  local result = run.results[1]
  local lines = { headline(result) }
  lines[#lines + 1] = about and { en = "  What it tests: {1}", zh = "  检查内容：{1}", about }
  lines[#lines + 1] = result.evidence and { en = "  Evidence: {1}", zh = "  证据：{1}", result.evidence }
  lines[#lines + 1] = result.fix and command(result)
  lines[#lines + 1] = result.fix and result.fix.note and "  " .. result.fix.note
  lines[#lines + 1] = unwritten or where_written(run)
  return text.lines(lines, lang)
end

---What came of a fix, and where the report went.
---@param run pinsh.Report
---@param lang pinsh.Lang
---@param account string
---@param unwritten? pinsh.Text
---@return string
function summary.account(run, lang, account, unwritten)
  local last = unwritten or where_written(run)
  return last and account .. "\n" .. text.lines({ last }, lang) or account
end

return summary
