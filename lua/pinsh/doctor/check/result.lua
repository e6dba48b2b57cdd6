-- Turns what a check concluded, or how it ended, into a result of the report. The rules that bind every check are here.
local context = require("pinsh.doctor.context")
local decode = require("pinsh.core.text").decode
local fixable = require("pinsh.doctor.fixable")
local redact = require("pinsh.doctor.probe.redact")
local report = require("pinsh.doctor.report")
local symptoms = require("pinsh.doctor.check.symptoms")
local text = require("pinsh.doctor.text")

local result = {}

local LONGEST = { title = 120, detail = 600, evidence = 400, note = 400, command = 8000 }

---Valid, harmless text within the limit of `field`; nil if nothing is left.
---@param field string
---@param value? string
---@return string?
function result.fit(field, value)
  local tidy = field == "evidence" and text.printable_lines or text.printable_line
  value = value and tidy((decode(value))):match("%S.*")
  return value and text.cut(value:match("^.*%S"), LONGEST[field])
end

local fit = result.fit

---@param command string
---@param note? string
function result.advice(command, note)
  return { command = command, risk = "low", needsAdmin = false, autoApplicable = false, note = note }
end

---@param entry pinsh.CatalogEntry
---@param outcome pinsh.CheckOutcome
---@return pinsh.Text
local function why_undiagnosed(entry, outcome)
  local code, message = outcome.error.code, outcome.error.message
  local place = entry.file .. ((outcome.line or 0) > 0 and ":" .. outcome.line or "")
  local broken, timed_out = report.reasons.broken, report.reasons.timed_out
  local reasons = {
    E_WINDOWS_ONLY = report.reasons.windows_only,
    E_OFFLINE = {
      en = "It needs a connection, and the doctor is offline.",
      zh = "此检查需要联网，而当前是离线模式。",
    },
    CANCELLED = {
      en = "{1}the run reached its time limit first.",
      zh = "{1}尚未完成，整次运行就到了时限。",
      timed_out,
    },
    E_TIMED_OUT = { en = "{1}{2}: {3}", zh = "{1}{2}：{3}", timed_out, place, message },
    E_BAD_CHECK = { en = "{1}{2}: {3}", zh = "{1}{2}：{3}", broken, place, message },
    E_BAD_OPTIONS = {
      en = "{1}its doctor.options do not fit: {2}",
      zh = "{1}doctor.options 中给它的选项不符：{2}",
      broken,
      message,
    },
    E_READONLY_VIOLATION = { en = "{1}{2}: {3}: {4}", zh = "{1}{2}：{3}：{4}", broken, code, place, message },
  }
  return reasons[code]
    or { en = "It could not be observed: {1} ({2})", zh = "无法观测：{1}（{2}）", message, place }
end

---@param run pinsh.DoctorContext
---@param entry pinsh.CatalogEntry
---@param outcome pinsh.CheckOutcome
---@return table finding
local function unfinished(run, entry, outcome)
  local finding =
    { verdict = "undiagnosed", detail = redact.value(text.render(why_undiagnosed(entry, outcome), run.lang)) }
  local code = outcome.error.code
  if (code == "E_PROBE_FAILED" or code == "E_TIMED_OUT") and context.is_confined(run.sandboxMode) then
    local note = {
      en = "The sandbox may be the cause; try it in a new terminal.",
      zh = "可能是沙箱所致，请在新终端中重试。",
    }
    finding.fix = result.advice(context.command(run, entry.id), text.render(note, run.lang))
  end
  return finding
end

---@param run pinsh.DoctorContext
---@param entry pinsh.CatalogEntry
---@param outcome pinsh.CheckOutcome
---@return pinsh.CheckResult
function result.new(run, entry, outcome)
  local declaration = outcome.declaration or { title = entry.file, level = "info" }
  local finding = outcome.finding or unfinished(run, entry, outcome)
  local verdict, detail, fix = finding.verdict, finding.detail, finding.fix
  local is_problem = report.is_problem(verdict)

  -- Half a command, or one with a character replaced, could do something else than was meant.
  local unusable = fix and fit("command", fix.command) ~= fix.command
  if unusable or is_problem and not fix then
    local note =
      { en = "The check's own command is not one plain line.", zh = "检查给出的命令不是单行纯文本。" }
    fix = result.advice(context.command(run, "explain " .. entry.id), unusable and text.render(note, run.lang) or nil)
  end
  if fix then
    fix.note = fit("note", fix.note)
    fix.autoApplicable = fix.autoApplicable and is_problem and fixable.find(entry.id) ~= nil
    if fix.autoApplicable and run.sandboxMode == "read-only" then
      verdict, fix.autoApplicable = "undiagnosed", false
      detail = text.render({ report.reasons.read_only, detail }, run.lang)
    end
  end
  return {
    id = fit("title", entry.id) or "",
    group = entry.group,
    title = fit("title", declaration.title) or "",
    verdict = verdict,
    level = finding.level or declaration.level,
    detail = fit("detail", detail) or "",
    evidence = fit("evidence", finding.evidence),
    fix = fix,
  }
end

---What a run knows of a check, besides its result. The report's schema has no place for it.
---@class pinsh.CheckNotes
---@field confirms? boolean its fault is the cause of the run's failure
---@field printed? string[]

---A fault is the cause when its `explains` is a part of the failure. For a check that gives none and never calls
---`probe.failure()`, it is enough that one of its symptoms is.
---@param run pinsh.DoctorContext
---@param outcome pinsh.CheckOutcome
---@return boolean
local function confirms(run, outcome)
  local finding, failure = outcome.finding, run.failure
  if not (failure and finding and report.is_problem(finding.verdict)) then
    return false
  elseif finding.explains or outcome.read_failure then
    return symptoms.contains(failure, finding.explains or "")
  end
  local match = symptoms.match({ outcome.declaration }, failure)[1]
  return match ~= nil and not match.weak
end

---@param run pinsh.DoctorContext
---@param outcome pinsh.CheckOutcome
---@return pinsh.CheckNotes
function result.notes(run, outcome)
  local printed = {}
  for index, line in ipairs(outcome.printed or {}) do
    printed[index] = fit("note", redact.value((decode(line)))) or ""
  end
  return { confirms = confirms(run, outcome), printed = printed[1] and printed }
end

return result
