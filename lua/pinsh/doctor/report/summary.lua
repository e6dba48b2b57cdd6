-- The text that a model reads: at most 14 lines for a run, whatever the results hold.
local report = require("pinsh.doctor.report")
local text = require("pinsh.doctor.text")

local summary = {}

local MOST_SHOWN = 5 -- two lines each, beside the counts, the rest, the undiagnosed and the path

---@param result pinsh.CheckResult
---@return pinsh.Text
local function headline(result)
  local verdict, level = report.verdict_names[result.verdict], report.level_names[result.level]
  return {
    en = result.verdict == "ok" and "[{1}, {2}] {3} {4}: {5}" or "[{1}, {2}] {3} {4}. Found: {5}",
    zh = result.verdict == "ok" and "[{1}，{2}] {3} {4}：{5}" or "[{1}，{2}] {3} {4}。结果：{5}",
    verdict,
    level,
    result.id,
    report.heading(result),
    result.detail,
  }
end

---@param result pinsh.CheckResult
---@return pinsh.Text[]
local function headline_alone(result)
  return { headline(result) }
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
    or fix.risk ~= "low" and { en = "Command (ask the user first)", zh = "命令（请先征得用户同意）" }
    or { en = "Command", zh = "命令" }
  return { en = "  {1}: {2}", zh = "  {1}：{2}", label, fix.command }
end

---@param run pinsh.Report
---@param lang pinsh.Lang
---@return string
local function undiagnosed_line(run, lang)
  local applicable, windows_only = report.without(run.results, "windows_only")
  local loaded, broken = report.without(applicable, "broken")
  local finished, timed_out = report.without(loaded, "timed_out")
  local ids, parts = {}, {}
  for _, result in ipairs(finished) do
    if result.verdict == "undiagnosed" then
      table.insert(ids, result.id)
    end
  end
  local function add(part)
    table.insert(parts, text.render(part, lang))
  end
  if ids[1] then
    local listed = table.concat(ids, ", ")
    add({ en = "Undiagnosed (explain says why): {1}", zh = "未诊断（用 explain 查看原因）：{1}", listed })
  end
  if timed_out then
    add({ en = "Timed out, so try them again: {1}", zh = "已超时，请重试：{1}", timed_out })
  end
  if broken then
    add({ en = "Broken checks, which judged nothing: {1}", zh = "有误而未能判断的检查：{1}", broken })
  end
  if windows_only then
    add(report.windows_only_line(windows_only))
  end
  return table.concat(parts, lang == "zh" and "。" or ". ")
end

---Adds the lines of the first `shown` problems, and the ids of the rest.
---@param lines pinsh.Text[]
---@param problems pinsh.CheckResult[]
---@param shown integer
---@param lines_of_one fun(problem: pinsh.CheckResult): pinsh.Text[]
local function add_problems(lines, problems, shown, lines_of_one)
  local rest = {}
  for index, problem in ipairs(problems) do
    if index > shown then
      table.insert(rest, problem.id)
    else
      local more = lines_of_one(problem)
      table.move(more, 1, #more, #lines + 1, lines)
    end
  end
  if #rest > 0 then
    table.insert(lines, { en = "And {1} more: {2}", zh = "另有 {1} 项：{2}", #rest, table.concat(rest, ", ") })
  end
end

---@param run pinsh.Report
---@param lang pinsh.Lang
---@param shown integer
---@return pinsh.Text[]
local function overview(run, lang, shown)
  ---@type pinsh.Text[]
  local lines = {
    {
      en = "Environment: {1} ({2}; sandbox {3})",
      zh = "环境：{1}（{2}；沙箱 {3}）",
      report.verdict_names[run.verdict],
      report.count_line(run, lang),
      run.sandboxMode,
    },
  }
  local problems = {}
  for _, result in ipairs(report.worst_first(run.results)) do
    if report.is_fault(result) then
      table.insert(problems, result)
    end
  end
  add_problems(lines, problems, shown, function(problem)
    return { headline(problem), command(problem) }
  end)
  if #run.undiagnosed > 0 then
    table.insert(lines, undiagnosed_line(run, lang))
  end
  return lines
end

---@param result pinsh.CheckResult
---@param about? string what the check tests
---@return pinsh.Text[]
local function in_full(result, about)
  local lines = { headline(result) }
  if about then
    table.insert(lines, { en = "  What it tests: {1}", zh = "  检查内容：{1}", about })
  end
  if result.evidence then
    table.insert(lines, { en = "  Evidence: {1}", zh = "  证据：{1}", result.evidence })
  end
  if result.fix then
    table.insert(lines, command(result))
  end
  if result.fix and result.fix.note then
    table.insert(lines, "  " .. result.fix.note)
  end
  return lines
end

---@param run pinsh.Report
---@param found pinsh.Findings
---@param lang pinsh.Lang
---@param shown integer
---@return pinsh.Text[]
local function lines_of(run, found, lang, shown)
  if found.alone then
    local lines = in_full(run.results[1], found.about)
    for _, line in ipairs(found.printed or {}) do
      table.insert(lines, "  print: " .. line)
    end
    return lines
  elseif not found.failure then
    return overview(run, lang, shown)
  end
  local lines = { found.failure.conclusion }
  if found.failure.causes[1] then
    add_problems(lines, found.failure.causes, shown, in_full)
  else
    add_problems(lines, found.failure.others, shown, headline_alone)
  end
  if found.failure.unrelated[1] then
    table.insert(lines, report.ALSO_FOUND)
    add_problems(lines, found.failure.unrelated, shown, headline_alone)
  end
  return lines
end

---A client cuts a longer text than `max_bytes` in the middle, and half a command is worse than none. So fewer results
---are shown until it fits. The first, and a fix's plan, are always whole.
---@param run pinsh.Report
---@param found pinsh.Findings
---@param lang pinsh.Lang
---@param unwritten? pinsh.Text why the report that was asked for was not written
---@param max_bytes? integer
---@return string
function summary.findings(run, found, lang, unwritten, max_bytes)
  local ending = ""
  if unwritten or run.reportPath ~= "" then
    ending = "\n" .. text.lines({ unwritten or { en = "Report: {1}", zh = "报告：{1}", run.reportPath } }, lang)
  end
  if found.plan then
    ending = ending .. "\n\n" .. found.plan
  end
  local whole
  for shown = MOST_SHOWN, 1, -1 do
    whole = (found.account or text.lines(lines_of(run, found, lang, shown), lang)) .. ending
    if #whole <= (max_bytes or math.huge) then
      break
    end
  end
  return whole
end

---One line for another tool's result, about the confirmed cause of its failure.
---@param cause pinsh.CheckResult
---@param platform string
---@param lang pinsh.Lang
---@return string
function summary.notice(cause, platform, lang)
  local lead = { en = "Cause confirmed by dsh_env_doctor {1}:", zh = "dsh_env_doctor {1} 已确认原因：", cause.id }
  -- The reader is in bash.
  local shell = platform == "windows"
    and { en = "The command is for PowerShell.", zh = "以下命令用于 PowerShell。" }
  local remedy = text.render(command(cause), lang):gsub("^%s+", "")
  return text.lines({ { lead, cause.detail, cause.fix.note or "", shell or "", remedy } }, lang)
end

return summary
