-- The report of schema 1.0: its value, the order of its results, and the words that its renderings share.
local embedded = require("pinsh.core.embedded")
local json = require("pinsh.json")
local text = require("pinsh.doctor.text")

local report = {}

---@class pinsh.CheckResult
---@field id string
---@field group string
---@field title string
---@field verdict pinsh.Verdict
---@field level pinsh.Level
---@field detail string
---@field evidence? string
---@field fix? { command: string, risk: string, needsAdmin: boolean, autoApplicable: boolean, note: string? }
---@field applied? { at: string, id: string, command: string, before: string, outcome: string }

---@alias pinsh.Mode "check"|"explain"|"fix"

---What a mode found: the results, and what a rendering needs besides.
---@class pinsh.Findings
---@field results pinsh.CheckResult[]
---@field by_name? boolean the user chose these checks
---@field alone? boolean the one result is shown in full
---@field about? string what its check tests
---@field plan? string the plan of its fix
---@field printed? string[] what its check printed
---@field failure? pinsh.Explanation
---@field account? string what came of a fix
---@field undo? string the command that takes that fix back

---What `explain` made of a failed command's output.
---@class pinsh.Explanation
---@field conclusion pinsh.Text
---@field causes pinsh.CheckResult[] the faults that are tied to the output
---@field unrelated pinsh.CheckResult[] the faults that are not
---@field others pinsh.CheckResult[] of the checks that found no fault

---@class pinsh.Report
---@field schemaVersion string
---@field generatedAt string
---@field mode pinsh.Mode
---@field sandboxMode string
---@field workspaceRoot string
---@field reportPath string
---@field verdict pinsh.Verdict
---@field counts table<pinsh.Verdict, integer>
---@field results pinsh.CheckResult[]
---@field undiagnosed string[]

---@type pinsh.Schema
report.schema = json.decode(embedded.read("pinsh/doctor/report.schema.json"))

---@type pinsh.Verdict[] the worst first
local VERDICTS = { "fail", "warn", "undiagnosed", "ok" }

local rank = { fail = 1, warn = 2, undiagnosed = 3, ok = 4, high = 1, medium = 2, low = 3, info = 4 }

---@param verdict pinsh.Verdict
---@return boolean
function report.is_problem(verdict)
  return verdict == "fail" or verdict == "warn"
end

---Whether id `a` comes before `b`: by group, then by number, so that E.10 follows E.9.
---@param a string
---@param b string
---@return boolean
function report.id_before(a, b)
  local number_a, number_b = tonumber(a:match("^%u%.(%d+)$")), tonumber(b:match("^%u%.(%d+)$"))
  if (number_a == nil) ~= (number_b == nil) then
    return number_a ~= nil
  elseif number_a ~= number_b and a:byte() == b:byte() then
    return number_a < number_b
  end
  return a < b
end

---@param items { id: string }[]
---@return string[]
function report.ids(items)
  local ids = {}
  for index, item in ipairs(items) do
    ids[index] = item.id
  end
  return ids
end

---A copy sorted by verdict, then level, then id.
---@param results pinsh.CheckResult[]
---@return pinsh.CheckResult[]
function report.worst_first(results)
  local sorted = table.move(results, 1, #results, 1, {})
  table.sort(sorted, function(a, b)
    if a.verdict ~= b.verdict then
      return rank[a.verdict] < rank[b.verdict]
    elseif a.level ~= b.level and report.is_problem(a.verdict) then
      return rank[a.level] < rank[b.level]
    end
    return report.id_before(a.id, b.id)
  end)
  return sorted
end

---@param counts table<pinsh.Verdict, integer>
---@return pinsh.Verdict
local function overall(counts)
  if counts.fail > 0 then
    return "fail"
  elseif counts.warn > 0 then
    return "warn"
  end
  return counts.ok == 0 and "undiagnosed" or "ok"
end

---@param context pinsh.DoctorContext
---@param mode pinsh.Mode
---@param results pinsh.CheckResult[]
---@param failure? { causes: pinsh.CheckResult[] } a failure whose cause is not found is never `ok`
---@return pinsh.Report
function report.new(context, mode, results, failure)
  local counts, undiagnosed = { ok = 0, warn = 0, fail = 0, undiagnosed = 0 }, json.array({})
  for _, result in ipairs(results) do
    counts[result.verdict] = counts[result.verdict] + 1
    if result.verdict == "undiagnosed" then
      table.insert(undiagnosed, result.id)
    end
  end
  return {
    schemaVersion = "1.0",
    generatedAt = os.date("!%Y-%m-%dT%H:%M:%SZ") --[[@as string]],
    mode = mode,
    sandboxMode = context.sandboxMode,
    workspaceRoot = context.workspace,
    reportPath = "",
    verdict = failure and not failure.causes[1] and "undiagnosed" or overall(counts),
    counts = counts,
    results = json.array(results),
    undiagnosed = undiagnosed,
  }
end

report.verdict_names = {
  fail = { en = "fail", zh = "失败" },
  warn = { en = "warn", zh = "警告" },
  undiagnosed = { en = "undiagnosed", zh = "未诊断" },
  ok = { en = "ok", zh = "正常" },
}

report.level_names = {
  high = { en = "high", zh = "高" },
  medium = { en = "medium", zh = "中" },
  low = { en = "low", zh = "低" },
  info = { en = "info", zh = "提示" },
}

report.group_names = {
  A = { en = "Sandbox", zh = "沙箱" },
  B = { en = "Git Bash and PATH", zh = "Git Bash 与 PATH" },
  C = { en = "Network and config", zh = "网络与配置" },
  D = { en = "PowerShell", zh = "PowerShell" },
  E = { en = "Tools and the project", zh = "工具与项目" },
  F = { en = "System", zh = "系统" },
}

---"1 fail, 2 warn, 3 undiagnosed (2 timed out), 14 ok"
---@param run pinsh.Report
---@param lang pinsh.Lang
---@return string
function report.count_line(run, lang)
  local parts, timed_out = {}, #run.results - #report.without(run.results, "timed_out")
  for index, verdict in ipairs(VERDICTS) do
    local count = { en = "{1} {2}", zh = "{2} {1}", run.counts[verdict], report.verdict_names[verdict] }
    local aside = verdict == "undiagnosed"
      and timed_out > 0
      and { en = "({1} timed out)", zh = "（{1} 项超时）", timed_out }
    parts[index] = text.render({ count, aside or nil }, lang)
  end
  return table.concat(parts, lang == "zh" and "，" or ", ")
end

---A title states the healthy condition, so beside another verdict than `ok` it must not read as a fact.
---@param result { verdict: pinsh.Verdict, title: string }
---@return pinsh.Text
function report.heading(result)
  return result.verdict == "ok" and result.title or { en = "Expected: {1}", zh = "预期：{1}", result.title }
end

---What there is to say about a result's command, besides the command.
---@param result pinsh.CheckResult
---@return pinsh.Text[]
function report.remarks(result)
  local fix, remarks = result.fix or {}, {}
  if fix.needsAdmin then
    table.insert(remarks, { en = "Needs an administrator.", zh = "需要管理员权限。" })
  end
  if fix.note then
    table.insert(remarks, fix.note)
  end
  local gated = "pinsh doctor fix " .. result.id
  if fix.autoApplicable and fix.command ~= gated then
    table.insert(remarks, { en = "Or run: {1}", zh = "也可以运行：{1}", gated })
  end
  return remarks
end

-- The schema has no field for why a result is undiagnosed, so these words at the start of its detail stand for one.
report.reasons = {
  windows_only = { en = "This check applies only to Windows.", zh = "此检查只适用于 Windows。" },
  broken = { en = "The check is broken: ", zh = "检查文件有误：" },
  timed_out = { en = "Timed out: ", zh = "已超时：" },
  read_only = { en = "A read-only session cannot fix this.", zh = "只读会话无法修复此项。" },
}

---@param result { verdict: pinsh.Verdict, detail: string }
---@return "windows_only"|"broken"|"timed_out"|"read_only"|nil
local function reason_of(result)
  if result.verdict ~= "undiagnosed" then
    return nil
  end
  for reason, words in pairs(report.reasons) do
    if result.detail:sub(1, #words.en) == words.en or result.detail:sub(1, #words.zh) == words.zh then
      return reason
    end
  end
end

---Whether the check found something wrong, which a read-only session may have had to call `undiagnosed`.
---@param result pinsh.CheckResult
---@return boolean
function report.is_fault(result)
  return report.is_problem(result.verdict) or reason_of(result) == "read_only"
end

report.ALSO_FOUND = {
  en = "Also found, but not tied to this output (explain its id for the remedy):",
  zh = "另有发现，但与这段输出没有关联（用 explain 加编号查看处理办法）：",
}

---Takes the results that have this reason out of the others.
---@param results pinsh.CheckResult[]
---@param reason "windows_only"|"broken"|"timed_out"
---@return pinsh.CheckResult[] others
---@return string? ids of those taken out, as a list to print
function report.without(results, reason)
  local others, ids = {}, {}
  for _, result in ipairs(results) do
    if reason_of(result) == reason then
      table.insert(ids, result.id)
    else
      table.insert(others, result)
    end
  end
  return others, ids[1] and table.concat(ids, ", ")
end

---@param ids string
---@return pinsh.Text
function report.windows_only_line(ids)
  return { en = "Only for Windows, so not run: {1}", zh = "只适用于 Windows，未运行：{1}", ids }
end

return report
