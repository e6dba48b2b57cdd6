-- The words that every rendering of a report shares.
local report = require("pinsh.doctor.report")
local text = require("pinsh.doctor.text")

local words = {}

words.verdicts = {
  fail = { en = "fail", zh = "失败" },
  warn = { en = "warn", zh = "警告" },
  undiagnosed = { en = "undiagnosed", zh = "未诊断" },
  ok = { en = "ok", zh = "正常" },
}

words.levels = {
  high = { en = "high", zh = "高" },
  medium = { en = "medium", zh = "中" },
  low = { en = "low", zh = "低" },
  info = { en = "info", zh = "提示" },
}

words.groups = {
  A = { en = "Sandbox", zh = "沙箱" },
  B = { en = "Git Bash", zh = "Git Bash" },
  C = { en = "Network", zh = "网络" },
  D = { en = "PowerShell", zh = "PowerShell" },
  E = { en = "Tools", zh = "工具" },
  F = { en = "System", zh = "系统" },
}

---"1 fail, 2 warn, 0 undiagnosed, 14 ok"
---@param counts table<pinsh.Verdict, integer>
---@param lang pinsh.Lang
---@return string
function words.counts(counts, lang)
  local parts = {}
  for index, verdict in ipairs(report.verdicts) do
    parts[index] = text.render({ en = "{1} {2}", zh = "{2} {1}", counts[verdict], words.verdicts[verdict] }, lang)
  end
  return table.concat(parts, lang == "zh" and "，" or ", ")
end

---What there is to say about a result's command, besides the command.
---@param result pinsh.CheckResult
---@return pinsh.Text[]
function words.remarks(result)
  local fix, remarks = result.fix or {}, {}
  remarks[#remarks + 1] = fix.needsAdmin and { en = "Needs an administrator.", zh = "需要管理员权限。" } or nil
  remarks[#remarks + 1] = fix.note
  local offer = { en = "Or run: pinsh doctor fix {1}", zh = "也可以运行：pinsh doctor fix {1}", result.id }
  remarks[#remarks + 1] = fix.autoApplicable and fix.command ~= "pinsh doctor fix " .. result.id and offer or nil
  return remarks
end

return words
