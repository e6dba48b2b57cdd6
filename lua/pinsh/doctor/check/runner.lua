-- Runs checks side by side, within the time that a whole run may take.
local async = require("pinsh.async")
local catalog = require("pinsh.doctor.check.catalog")
local confined = require("pinsh.doctor.check.confined")
local errors = require("pinsh.errors")
local probe = require("pinsh.doctor.probe")
local result = require("pinsh.doctor.check.result")
local sandbox = require("pinsh.doctor.check.sandbox")

local runner = {}

local MOST_AT_ONCE = 64 -- each takes a process and its descriptors

---Calls `work` on every entry, at most MOST_AT_ONCE at a time, and gives the results in order.
---@async
---@generic R
---@param entries pinsh.CatalogEntry[]
---@param work async fun(entry: pinsh.CatalogEntry): R
---@return R[]
local function for_each(entries, work)
  local results, taken = {}, 0
  ---@async
  local function worker()
    while taken < #entries do
      taken = taken + 1
      local index = taken
      results[index] = work(entries[index])
    end
  end
  async.map(table.move(entries, 1, MOST_AT_ONCE, 1, {}), worker)
  return results
end

---@async
---@param context pinsh.DoctorContext
---@param entries pinsh.CatalogEntry[]
---@return pinsh.CheckResult[]
local function run_here(context, entries)
  local stop = async.event()
  local function fire()
    stop:fire()
  end
  local _ <close> = context.cancel:on(fire)
  local _ <close> = async.after(context.limits.run_ms, fire)
  local run = setmetatable({ cancel = stop }, { __index = context }) --[[@as pinsh.DoctorContext]]

  local answer, running, done = probe.new(run), {}, 0
  local progress = context.progress or function() end
  return for_each(entries, function(entry)
    running[#running + 1] = entry.id
    progress(done, #entries, running)
    local outcome = sandbox.run(run, entry, answer)
    for index, id in ipairs(running) do
      if id == entry.id then
        table.remove(running, index)
      end
    end
    done = done + 1
    progress(done, #entries, running)
    return result.new(run, entry, outcome)
  end)
end

---@class pinsh.Description
---@field id string
---@field group string
---@field level pinsh.Level
---@field title string
---@field about? string
---@field symptoms? string[]
---@field options? table the defaults
---@field windowsOnly? boolean
---@field problem? string why it does not load

---What each check says of itself. None is run.
---@async
---@param context pinsh.DoctorContext
---@param wanted? string[]
---@return pinsh.Description[]
function runner.describe(context, wanted)
  return for_each(catalog.select(context, wanted), function(entry)
    local outcome = sandbox.run(context, entry)
    local broken = outcome.error and result.new(context, entry, outcome)
    local declared = outcome.declaration or {}
    local said = broken or declared
    return {
      id = entry.id,
      group = entry.group,
      level = said.level,
      title = result.fit("title", said.title) or "",
      about = result.fit("detail", declared.about),
      symptoms = declared.symptoms,
      options = declared.options,
      windowsOnly = declared.windowsOnly,
      problem = broken and broken.detail,
    }
  end)
end

---The results of the checks that `wanted` names, in the order of their ids. Raises CANCELLED if the call was.
---@async
---@param context pinsh.DoctorContext
---@param wanted? string[] ids and group letters; by default all
---@return pinsh.CheckResult[]
function runner.run(context, wanted)
  local entries = catalog.select(context, wanted)
  local results = (confined.applies(context) and confined.run or run_here)(context, entries)
  if context.cancel.fired then
    errors.raise("CANCELLED", "The checks were cancelled.")
  end
  return results
end

return runner
