-- The report of schema 1.0, and the order in which people should read its results.
local embedded = require("pinsh.core.embedded")
local json = require("pinsh.json")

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

---@class pinsh.Report
---@field schemaVersion string
---@field generatedAt string
---@field mode "check"|"explain"|"fix"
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
report.verdicts = { "fail", "warn", "undiagnosed", "ok" }

local rank = { fail = 1, warn = 2, undiagnosed = 3, ok = 4, high = 1, medium = 2, low = 3, info = 4 }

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
    elseif a.level ~= b.level and (a.verdict == "fail" or a.verdict == "warn") then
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
---@param mode "check"|"explain"|"fix"
---@param results pinsh.CheckResult[]
---@return pinsh.Report
function report.new(context, mode, results)
  local counts, undiagnosed = { ok = 0, warn = 0, fail = 0, undiagnosed = 0 }, json.array({})
  for _, result in ipairs(results) do
    counts[result.verdict] = counts[result.verdict] + 1
    undiagnosed[#undiagnosed + 1] = result.verdict == "undiagnosed" and result.id or nil
  end
  return {
    schemaVersion = "1.0",
    generatedAt = os.date("!%Y-%m-%dT%H:%M:%SZ") --[[@as string]],
    mode = mode,
    sandboxMode = context.sandboxMode,
    workspaceRoot = context.workspace,
    reportPath = "",
    verdict = overall(counts),
    counts = counts,
    results = json.array(results),
    undiagnosed = undiagnosed,
  }
end

return report
