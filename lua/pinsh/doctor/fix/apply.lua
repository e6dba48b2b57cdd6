-- Carries out an approved plan: journal first, then each step once, then the re-check.
local errors = require("pinsh.errors")
local journal = require("pinsh.doctor.fix.journal")
local machine = require("pinsh.doctor.probe.machine")
local path = require("pinsh.path")
local plan = require("pinsh.doctor.fix.plan")
local process = require("pinsh.process")
local programs = require("pinsh.doctor.facts.programs")
local redact = require("pinsh.doctor.probe.redact")
local stores = require("pinsh.doctor.fix.stores")
local text = require("pinsh.core.text")

local STEP_TIMEOUT_MS = 30000
local MAX_OUTPUT_BYTES = 32768

---@class pinsh.Attempt
---@field outcome "ok"|"failed"|"cancelled"|"rejected"
---@field failed_step? integer absent if it was the re-check that failed
---@field stderr? string redacted, and otherwise raw
---@field changed string[] the stores that now differ

---@async
---@param step pinsh.Step
---@param folder string
---@return string? failure
local function run_step(step, folder)
  if step.store then
    stores.write(step.store, step.content)
    return nil
  end
  local launch = programs.launch(step.program, step.argv)
  launch.cwd, launch.timeout_ms, launch.max_bytes = folder, STEP_TIMEOUT_MS, MAX_OUTPUT_BYTES
  launch.env.GH_NO_UPDATE_NOTIFIER = "1"
  local result, problem = process.run(launch)
  if not result then
    return problem
  elseif result.code ~= 0 or result.stopped then
    local ending = result.stopped and "stopped: " .. result.stopped or "exit code " .. result.code
    return (text.decode(result.stderr):gsub("([^\n])$", "%1\n")) .. "(" .. ending .. ")"
  end
end

---Runs a step so that each store from `index` on keeps its links and its owner.
---@async
---@param made pinsh.Plan
---@param step pinsh.Step
---@param index integer
---@return string? failure
local function run_in_place(made, step, index)
  if not made.stores[index] then
    return run_step(step, path.parent(journal.saved_file(made, 1)))
  end
  return stores.keeping_identity(made.stores[index], function()
    return run_in_place(made, step, index + 1)
  end)
end

---Notes what each store holds now, which is all that an undo may overwrite.
---@param record pinsh.Journal
---@return string[] changed
local function finish(record)
  local changed = {}
  for _, change in ipairs(record.changes) do
    local read, now = errors.try(stores.read, change.store)
    change.after = read and stores.fingerprint(now) or change.after
    if change.after ~= change.before then
      table.insert(changed, stores.name(change.store))
    end
  end
  -- If this write fails, the record from before the first step still serves.
  errors.try(changed[1] and journal.save or journal.discard, record)
  return changed
end

---@async
---@param approved pinsh.Plan
---@param context pinsh.DoctorContext one that cannot be cancelled, since half a fix is worse than a whole one
---@param cancel? pinsh.Event heeded until the first write
---@return pinsh.Attempt? attempt nil if the state is no longer the one that was approved
return function(approved, context, cancel)
  local held <close> = journal.lock(cancel)
  local current = held and plan.make(approved.id, machine.new(context))
  if cancel and cancel.fired then
    return { outcome = "cancelled", changed = {} }
  elseif not current or current.digest ~= approved.digest then
    return nil
  end

  local begun, record = errors.try(journal.begin, current)
  if not begun then
    journal.discard(current)
    journal.refuse_unwritable(record.message)
  end
  for index, step in ipairs(current.steps) do
    local ran, failure = errors.try(run_in_place, current, step, 1)
    if failure then
      local stderr = redact.value(ran and failure or failure.message)
      return { outcome = "failed", failed_step = index, stderr = stderr, changed = finish(record) }
    end
  end

  local changed = finish(record)
  local observed, mended = errors.try(current.verify, machine.new(context))
  return {
    outcome = observed and mended and "ok" or "failed",
    stderr = not observed and redact.value(mended.message) or nil,
    changed = changed,
  }
end
