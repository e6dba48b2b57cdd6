-- Runs checks side by side, here or in the host's sandbox, within the time that a whole run may take.
local async = require("pinsh.async")
local catalog = require("pinsh.doctor.check.catalog")
local context = require("pinsh.doctor.context")
local document = require("pinsh.document")
local errors = require("pinsh.errors")
local json = require("pinsh.json")
local probe = require("pinsh.doctor.probe")
local process = require("pinsh.process")
local report = require("pinsh.doctor.report")
local result = require("pinsh.doctor.check.result")
local sandbox = require("pinsh.doctor.check.sandbox")
local strings = require("pinsh.strings")

local runner = {}

local MOST_AT_ONCE = 64 -- each takes a process and its descriptors
local HEAD_START_MS = 60
-- The shipped checks that usually wait for a program. Nothing but the speed of a run depends on this list.
local SLOW = strings.set("B.1 C.1 C.2 C.3 C.4 C.5 E.1 E.5 E.6 E.8 F.1")
local GRACE_MS = 5000 -- for a confined pinsh to end its own programs, which a kill would leave running
local LARGEST_REPORT = 16 << 20
local DELEGATED = {
  type = "object",
  required = { "results", "notes" },
  properties = { results = report.schema.properties.results, notes = { type = "object" } },
}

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

---As `for_each`, but the checks that may wait for a program go first, so that the others load during that wait.
---@async
---@generic R
---@param run pinsh.DoctorContext
---@param entries pinsh.CatalogEntry[]
---@param work async fun(entry: pinsh.CatalogEntry): R
---@return R[]
local function slow_ones_first(run, entries, work)
  local slow, rest, position, results = {}, {}, {}, {}
  for index, entry in ipairs(entries) do
    local is_shipped = #entry.folders == 1
    table.insert((SLOW[entry.id] or not is_shipped) and slow or rest, entry)
    position[entry] = index
  end
  local slow_done = async.event()
  async.map({ slow, rest }, function(group)
    if group == rest and rest[1] then
      slow_done:wait(HEAD_START_MS, run.cancel)
    end
    for index, outcome in pairs(for_each(group, work)) do
      results[position[group[index]]] = outcome
    end
    slow_done:fire()
  end)
  return results
end

---@async
---@param run pinsh.DoctorContext
---@param entries pinsh.CatalogEntry[]
---@return pinsh.CheckResult[]
---@return table<string, pinsh.CheckNotes>
local function run_here(run, entries)
  local stop = async.event()
  local function fire()
    stop:fire()
  end
  local _ <close> = run.cancel:on(fire)
  local _ <close> = async.after(run.limits.run_ms, fire)
  local timed = setmetatable({ cancel = stop }, { __index = run }) --[[@as pinsh.DoctorContext]]

  local answer, running, done, notes = probe.new(timed), {}, 0, {}
  local progress = run.progress or function() end
  local results = slow_ones_first(timed, entries, function(entry)
    table.insert(running, entry.id)
    progress(done, #entries, running)
    local outcome = sandbox.run(timed, entry, answer)
    for index, id in ipairs(running) do
      if id == entry.id then
        table.remove(running, index)
      end
    end
    done = done + 1
    progress(done, #entries, running)
    notes[entry.id] = result.notes(run, outcome)
    return result.new(run, entry, outcome)
  end)
  return results, notes
end

---Gets the results from a second pinsh, which the host confines.
---@async
---@param run pinsh.DoctorContext
---@param entries pinsh.CatalogEntry[]
---@return { results: pinsh.CheckResult[], notes: table<string, pinsh.CheckNotes> }
local function delegate(run, entries)
  local ids = report.ids(entries)
  -- On stdin, because the sandbox may hide a temp file and checking may not write one.
  local order = { config = run.config, host = run.host, lang = run.lang, catalogs = run.catalogs, ids = ids }
  order.failure = run.failure
  local child, problem = process.run({
    argv = run.confine({ run.executable, "doctor", "--json", "--sandbox-mode", run.sandboxMode, "--delegated" }),
    cwd = run.workspace,
    stdin = json.encode(order) .. "\n",
    grace_ms = GRACE_MS,
    timeout_ms = run.limits.run_ms + GRACE_MS,
    max_bytes = LARGEST_REPORT,
    cancel = run.cancel,
  })
  local answer = child and document.parse(child.stdout, DELEGATED)
  if not answer then
    local cause = child and (child.stopped or ("exit code %d: %s"):format(child.code, child.stderr)) or problem
    errors.raise("E_PROBE_FAILED", "no report came back from the host's sandbox (%s)", cause)
  end
  return answer
end

---Runs the checks inside the host's sandbox, so that they see what the agent sees. It never falls back to running
---unconfined, which would describe another machine than the agent's.
---@async
---@param run pinsh.DoctorContext
---@param entries pinsh.CatalogEntry[]
---@return pinsh.CheckResult[]
---@return table<string, pinsh.CheckNotes>
local function run_confined(run, entries)
  local ok, answer = errors.try(delegate, run, entries)
  if ok then
    return answer.results, answer.notes
  end
  local results, notes, failure = {}, {}, errors.new("E_PROBE_FAILED", answer.message)
  for index, entry in ipairs(entries) do
    results[index], notes[entry.id] = result.new(run, entry, { error = failure }), {}
  end
  return results, notes
end

---The confined pinsh's side: runs what the line on its stdin asks for.
---@async
---@param run pinsh.DoctorContext
---@param line string
---@return table answer as DELEGATED has it
function runner.serve(run, line)
  local order = json.decode(line) or errors.raise("USAGE", "--delegated is for pinsh's own use")
  run.config, run.host, run.lang, run.catalogs = order.config, order.host, order.lang, order.catalogs
  run.failure = order.failure
  local results, notes = runner.run(run, order.ids)
  return { results = json.array(results), notes = notes }
end

---@class pinsh.Description: pinsh.Declaration
---@field group string
---@field problem? string why it does not load

---What each check says of itself. None is run.
---@async
---@param run pinsh.DoctorContext
---@param wanted? string[]
---@return pinsh.Description[]
function runner.describe(run, wanted)
  local entries = catalog.select(run, wanted)
  local loaded = sandbox.load_together(run, entries)
  return for_each(entries, function(entry)
    local outcome = loaded[entry] or sandbox.run(run, entry)
    local broken = outcome.error and result.new(run, entry, outcome)
    local declared = outcome.declaration or {}
    local said = broken or declared
    return {
      id = entry.id,
      group = entry.group,
      level = said.level,
      title = result.fit("title", said.title) or "",
      about = result.fit("detail", declared.about),
      symptoms = declared.symptoms,
      clues = declared.clues,
      quick = declared.quick,
      options = declared.options,
      windowsOnly = declared.windowsOnly,
      problem = broken and broken.detail,
    }
  end)
end

---The results of the checks that `wanted` names, in the order of their ids. Raises CANCELLED if the call was.
---@async
---@param run pinsh.DoctorContext
---@param wanted? string[] ids and group letters; by default all
---@return pinsh.CheckResult[]
---@return table<string, pinsh.CheckNotes> notes by id
function runner.run(run, wanted)
  local entries = catalog.select(run, wanted)
  local confined = run.confine and context.is_confined(run.sandboxMode)
  local results, notes = (confined and run_confined or run_here)(run, entries)
  if run.cancel.fired then
    errors.raise("CANCELLED", "The checks were cancelled.")
  end
  return results, notes
end

return runner
