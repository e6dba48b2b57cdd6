-- A report as a Markdown page. What came from the machine is escaped or fenced, so it stays text.
local report = require("pinsh.doctor.report")
local text = require("pinsh.doctor.text")

local markdown = {}

---The first line, by which a later run knows that it may replace the file.
markdown.MARK = "<!-- dsh_env_doctor report 1.0 -->"

---@param value string
---@return string
local function escape(value)
  local escaped = text.printable_line(value):gsub("^%s+", ""):gsub("[\\`*_%[%]<>|#~&!$]", "\\%0")
  return (escaped:gsub("^[-+=]", "\\%0"):gsub("^(%d+)([.)] )", "%1\\%2"))
end

---@param value string
---@return string
local function fenced(value)
  local fence = "```"
  for run in value:gmatch("```+") do
    fence = #run >= #fence and run .. "`" or fence
  end
  return ("%s\n%s\n%s"):format(fence, text.printable_lines(value), fence)
end

---@param result pinsh.CheckResult
---@param say fun(value: pinsh.Text): string
---@param undo? string
---@return string
local function section(result, say, undo)
  local blocks = {
    ("## %s %s"):format(say(result.id), say(report.heading(result))),
    ("**%s** %s"):format(say(report.verdict_names[result.verdict]), say(result.detail)),
  }
  local function quote(label, value)
    if value then
      table.insert(blocks, say(label) .. "\n\n" .. fenced(value))
    end
  end
  quote({ en = "Evidence:", zh = "证据：" }, result.evidence)
  quote({ en = "Command:", zh = "命令：" }, result.fix and result.fix.command)
  local remarks = report.remarks(result)
  if #remarks > 0 then
    table.insert(blocks, say(remarks))
  end
  local applied = result.applied
  if applied then
    quote(
      { en = "Fix at {1}, outcome {2}:", zh = "修复时间 {1}，结果 {2}：", applied.at, applied.outcome },
      applied.command
    )
    quote({ en = "The value before:", zh = "修复前的值：" }, applied.before)
    quote({ en = "Undo:", zh = "撤销：" }, undo)
  end
  return table.concat(blocks, "\n\n")
end

---@param run pinsh.Report
---@param lang pinsh.Lang
---@param undo? string the command that takes back the fix in `run`
---@return string
function markdown.render(run, lang, undo)
  local function say(value)
    return escape(text.render(value, lang))
  end
  local rows = {
    text.render({ en = "| Id | Verdict | Level | Expected |", zh = "| 编号 | 结论 | 级别 | 预期 |" }, lang),
    "|---|---|---|---|",
  }
  local sections = {}
  local results, windows_only = report.without(run.results, "windows_only")
  for index, result in ipairs(report.worst_first(results)) do
    local verdict, level = report.verdict_names[result.verdict], report.level_names[result.level]
    rows[#rows + 1] = ("| %s | %s | %s | %s |"):format(say(result.id), say(verdict), say(level), say(result.title))
    sections[index] = section(result, say, undo)
  end
  if windows_only then
    table.insert(sections, 1, say(report.windows_only_line(windows_only)))
  end
  return table.concat({
    markdown.MARK,
    "# " .. say({ en = "Environment report: {1}", zh = "环境报告：{1}", report.verdict_names[run.verdict] }),
    say({
      en = "{1}. Workspace {2}, sandbox {3}, at {4}.",
      zh = "{1}。工作区 {2}，沙箱 {3}，时间 {4}。",
      report.count_line(run, lang),
      run.workspaceRoot,
      run.sandboxMode,
      run.generatedAt,
    }),
    table.concat(rows, "\n"),
    table.concat(sections, "\n\n"),
  }, "\n\n") .. "\n"
end

return markdown
