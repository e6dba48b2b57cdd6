-- Tries pinsh's promises on this machine, with the real payload, in a temp folder.
local async = require("pinsh.async")
local config = require("pinsh.config")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local path = require("pinsh.path")
local rig = require("pinsh.selftest.rig")
local system = require("pinsh.core.system")
local tools = require("pinsh.tools")
local uv = require("luv")

local selftest = {}

---@class pinsh.Trial
---@field title string
---@field windows_only? boolean
---@field essential? boolean if it fails, the trials after it can tell nothing
---@field run async fun(rig: pinsh.Rig): string? raises to fail; may return a remark

---@class pinsh.TrialResult
---@field title string
---@field verdict "pass"|"fail"|"not run"
---@field ms integer
---@field detail? string

---@return pinsh.Trial[]
local function trials()
  local chosen = {}
  for _, group in ipairs({ "payload", "shell", "results", "safety", "stopping", "jobs", "windows" }) do
    for _, trial in ipairs(require("pinsh.selftest." .. group)) do
      if system.platform == "win32" or not (trial.windows_only or group == "windows") then
        table.insert(chosen, trial)
      end
    end
  end
  return chosen
end

---@async
---@param trial pinsh.Trial
---@param on pinsh.Rig
---@return pinsh.TrialResult
local function try(trial, on)
  local started = uv.hrtime()
  local ok, outcome = errors.try(trial.run, on)
  on:clear()
  local result =
    { title = trial.title, verdict = "pass", ms = math.floor((uv.hrtime() - started) / 1e6), detail = outcome }
  if not ok then
    result.verdict = outcome.code == rig.NOT_RUN and "not run" or "fail"
    result.detail = (outcome.code == rig.NOT_RUN or outcome.code == rig.FAILED) and outcome.message or tostring(outcome)
  end
  return result
end

---@async
---@param options pinsh.EngineOptions
---@param limit_ms integer
---@param interrupt pinsh.Event
---@param report fun(result: pinsh.TrialResult)
function selftest.run(options, limit_ms, interrupt, report)
  local work, problem = fs.make_temp_folder(("%s/pinsh-%d-"):format(uv.os_tmpdir(), uv.os_getpid()))
  work = path.resolve(work or errors.raise("TEMP_UNAVAILABLE", "Cannot write in the temp folder (%s).", problem))
  -- The promises are those of the default config. Warnings are shown once, in the payload's row.
  local engine = tools.new({ config = config.check(), root = options.root, payload = options.payload, has_jobs = true })
  local on, obstacle = rig.new(engine, work, async.event()), nil
  local function stop(reason)
    obstacle = obstacle or reason
    on.stop:fire()
  end
  local _ <close> = async.after(limit_ms, function()
    stop(rig.TOO_SLOW)
  end)
  local _ <close> = interrupt:on(function()
    stop("interrupted")
  end)
  for _, trial in ipairs(trials()) do
    local result = obstacle and { title = trial.title, ms = 0 } or try(trial, on)
    if obstacle then -- a trial that was cut short has shown nothing either
      result.verdict, result.detail = "not run", obstacle
    elseif trial.essential and result.verdict == "fail" then
      obstacle = "needs: " .. trial.title
    end
    report(result)
  end
  engine:close()
  fs.remove(work)
end

return selftest
