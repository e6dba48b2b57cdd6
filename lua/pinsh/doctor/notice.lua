-- What the model is told when another tool's call has failed: the confirmed cause, or the checks that may find it.
local async = require("pinsh.async")
local errors = require("pinsh.errors")
local report = require("pinsh.doctor.report")
local runner = require("pinsh.doctor.check.runner")
local summary = require("pinsh.doctor.report.summary")
local symptoms = require("pinsh.doctor.check.symptoms")

local LONGEST_WAIT_MS = 5000 -- that a failed call is held up for the catalog to load
local MOST_NAMED = 3
local SUGGESTION = 'The cause may be this machine\'s setup. dsh_env_doctor {"checks":"%s"} tests it; \z
  its explain mode, given this output, can confirm it.'

---The symptoms of the checks that apply to this system, loaded once.
---@class pinsh.Notices
---@field private checks pinsh.Description[]
---@field private loaded pinsh.Event
---@field cancel pinsh.Event fires when it is closed
local Notices = {}
Notices.__index = Notices

---@param checks pinsh.Description[]
---@param platform string
---@return pinsh.Description[]
local function applicable(checks, platform)
  local kept = {}
  for _, check in ipairs(checks) do
    if platform == "windows" or not check.windowsOnly then
      table.insert(kept, check)
    end
  end
  return kept
end

---Starts to load them. A catalog that cannot be read has none; running the doctor says why.
---@param run pinsh.DoctorContext
---@return pinsh.Notices
function Notices.load(run)
  local self = { checks = {}, loaded = async.event(), cancel = run.cancel }
  async.spawn(function()
    local ok, checks = errors.try(runner.describe, run)
    if ok then
      self.checks = applicable(checks, run.platform)
    end
    self.loaded:fire()
  end)
  return setmetatable(self, Notices)
end

---Runs the quick checks among the matches: offline, without the write probes, and for a moment only.
---@async
---@param run pinsh.DoctorContext
---@param output string
---@param matches pinsh.Match[]
---@return table<string, pinsh.CheckResult> judged by id, those that reached a verdict
---@return table<string, pinsh.CheckNotes> notes
local function run_quick(run, output, matches)
  local ids, judged = {}, {}
  for _, match in ipairs(matches) do
    if match.quick then
      table.insert(ids, match.id)
    end
  end
  if #ids == 0 then
    return {}, {}
  end
  run.failure, run.quick = symptoms.excerpt(output, matches), true
  run.limits = setmetatable({ run_ms = run.limits.quick_ms }, { __index = run.limits })
  local ok, results, notes = errors.try(runner.run, run, ids)
  if not ok then
    return {}, {}
  end
  for _, result in ipairs(results) do
    if result.verdict ~= "undiagnosed" then
      judged[result.id] = result
    end
  end
  return judged, notes
end

---@async
---@param output string
---@param place fun(): pinsh.DoctorContext? the context of the failed call, if its folder is known
---@return string? notice
function Notices:about(output, place)
  self.loaded:wait(LONGEST_WAIT_MS)
  output = symptoms.plain(output)
  local matches = symptoms.match(self.checks, output)
  local run, judged, notes = matches[1] and place(), {}, {}
  if run then
    judged, notes = run_quick(run, output, matches)
  end
  local untried = {}
  for _, match in ipairs(matches) do
    if run and judged[match.id] and notes[match.id].confirms then
      return summary.notice(judged[match.id], run.platform, run.lang)
    elseif not (judged[match.id] or match.weak) and #untried < MOST_NAMED then
      table.insert(untried, match)
    end
  end
  return untried[1] and SUGGESTION:format(table.concat(report.ids(untried), ","))
end

---Ends any loading or check that is still going on.
---@async
function Notices:close()
  self.cancel:fire()
  self.loaded:wait()
end

return Notices
