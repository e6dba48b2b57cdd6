-- The pages of `pinsh doctor`.
local report = require("pinsh.doctor.report")

local terminal = {}

---All that lies behind a verdict.
---@param page pinsh.TerminalPage
---@param result pinsh.CheckResult
local function body(page, result)
  page:paragraph(result.detail)
  for line in (result.evidence or ""):gmatch("[^\n]+") do
    page:paragraph(line, "dim", "> ")
  end
  if result.fix then
    page:command(result.fix.command)
    local remarks = report.remarks(result)
    if #remarks > 0 then
      page:paragraph(remarks, "dim")
    end
  end
end

---@param page pinsh.TerminalPage
---@param result pinsh.CheckResult
---@param id string
local function headline(page, result, id)
  local is_problem = report.is_problem(result.verdict)
  local level = is_problem and page:say({ en = " ({1})", zh = "（{1}）", report.level_names[result.level] }, "dim")
    or ""
  page:row(
    "",
    id,
    page:verdict(result.verdict),
    page:say(report.heading(result), is_problem and "bold" or nil) .. level
  )
end

---The groups with the worst results come first, and so do those results within them.
---@param page pinsh.TerminalPage
---@param run pinsh.Report
---@param in_full? boolean also say what lies behind `ok`
function terminal.report(page, run, in_full)
  local results, windows_only = report.without(run.results, "windows_only")
  page:groups(report.worst_first(results), function(result, id)
    headline(page, result, id)
    if in_full or result.verdict ~= "ok" then
      body(page, result)
    end
  end)
  if windows_only then
    page:row(page:say(report.windows_only_line(windows_only), "dim"))
  end
  local sandbox = { en = "(sandbox: {1})", zh = "（沙箱：{1}）", run.sandboxMode }
  page:row(page:say(report.count_line(run, page.lang), run.verdict), page:say(sandbox, "dim"))
end

---@param page pinsh.TerminalPage
---@param failure pinsh.Explanation
local function explanation(page, failure)
  page:paragraph(failure.conclusion, "bold", "", "")
  for _, result in ipairs(failure.causes[1] and failure.causes or failure.others) do
    headline(page, result, page:say(result.id))
    body(page, result)
  end
  if failure.unrelated[1] then
    page:paragraph(report.ALSO_FOUND, nil, "", "")
  end
  for _, result in ipairs(failure.unrelated) do
    headline(page, result, page:say(result.id))
    page:paragraph(result.detail)
  end
end

---The page of a run of checks, an `explain` or a fix.
---@param page pinsh.TerminalPage
---@param run pinsh.Report
---@param found pinsh.Findings
function terminal.findings(page, run, found)
  if found.account then
    page:row(found.account)
  elseif found.failure then
    explanation(page, found.failure)
  elseif found.alone then
    headline(page, run.results[1], page:say(run.results[1].id))
    if found.about then
      page:paragraph(found.about, "dim")
    end
    body(page, run.results[1])
    for _, line in ipairs(found.printed or {}) do
      page:paragraph(line, "dim", "print: ")
    end
  else
    terminal.report(page, run, found.by_name)
  end
  if found.plan then
    page:row("\n" .. found.plan)
  end
  if run.reportPath ~= "" then
    page:row(page:say({ en = "Report: {1}", zh = "报告：{1}", run.reportPath }))
  end
end

---@param page pinsh.TerminalPage
---@param checks pinsh.Description[]
function terminal.list(page, checks)
  local level_width = page:widest(report.level_names)
  page:groups(checks, function(check, id)
    page:row("", id, page:say(report.level_names[check.level], "dim", level_width), page:say(check.title))
    if check.problem then
      page:paragraph(check.problem, "fail")
    end
  end)
end

---@param page pinsh.TerminalPage
---@param changes pinsh.Difference[]
function terminal.diff(page, changes)
  local function verdict(result)
    return result and page:verdict(result.verdict) or page:say("-", "dim", page:widest(report.verdict_names))
  end
  page:groups(changes, function(change, id)
    local old, new = change.old, change.new
    page:row("", id, verdict(old), "->", verdict(new), page:say(report.heading(new or old)))
    if old then
      page:paragraph(old.detail, "dim", "- ")
    end
    if new then
      page:paragraph(new.detail, nil, "+ ")
    end
  end)
  page:row(page:say({ en = "{1} changed", zh = "{1} 项有变化", #changes }))
end

---@param done integer
---@param total integer
---@param running string[]
---@return pinsh.Text
function terminal.progress(done, total, running)
  local filled = done * 20 // total
  local bar = ("#"):rep(filled) .. ("."):rep(20 - filled)
  return {
    en = "[{1}] {2}/{3}  checking {4}",
    zh = "[{1}] {2}/{3}  正在检查 {4}",
    bar,
    done,
    total,
    table.concat(running, " "),
  }
end

return terminal
