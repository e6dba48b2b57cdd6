-- This machine as one run sees it: every fact is observed once, whoever asks. Nothing here is redacted.
local async = require("pinsh.async")
local errors = require("pinsh.errors")
local json = require("pinsh.json")

---@class pinsh.Machine : pinsh.Facts
---@field context pinsh.DoctorContext
---@field map async fun(items: any[], work: async fun(item: any): any): any[]

---One member of Probe. lua/types declares its arguments and its answer.
---@class pinsh.Fact
---@field params? ("string"|"text"|"integer"|"argv")[]
---@field pure? boolean it only computes, so it is neither kept nor recorded
---@field names? boolean its answer holds only names and paths, which redaction could only damage
---@field guard? fun(context: pinsh.DoctorContext, id: string, ...) raises if the check `id` may not ask this
---@field conceal? fun(value: any, ...): any hides a secret that only the question reveals to be one
---@field vet? fun(context: pinsh.DoctorContext, value: any, ...): any makes a written answer what the real one could
---be, or raises
---@field observe async fun(machine: pinsh.Machine, ...): any, string? plain data, and a failure that a check can
---handle; it raises if nothing can be observed

local machine = {}

local SUBJECTS =
  { "session", "files", "programs", "network", "npm", "git", "powershell", "windows", "saved_path", "semver" }

---@type table<string, pinsh.Fact>
machine.facts = {}
for _, subject in ipairs(SUBJECTS) do
  for member, fact in pairs(require("pinsh.doctor.facts." .. subject).members) do
    machine.facts[member] = fact
  end
end

---The key under which an observation is cached and recorded.
---@param member string
---@param args any[]
---@return string
function machine.key(member, args)
  return ("%s(%s)"):format(member, json.encode(args):sub(2, -2))
end

---As `async.map`, but `work` is not given the index, which a fact would take for an argument.
---@async
local function map(items, work)
  return async.map(items, function(item)
    return work(item)
  end)
end

---Each has its own cache, so a new one observes everything again.
---@param context pinsh.DoctorContext
---@return pinsh.Machine
function machine.new(context)
  local self, observations = { context = context, map = map }, {}

  ---@async
  local function observe(member, ...)
    local fact, key = machine.facts[member], machine.key(member, { ... })
    local observation = observations[key]
    if not observation then
      observation = { done = async.event() }
      observations[key] = observation
      observation.ok, observation.value, observation.problem = errors.try(fact.observe, self, ...)
      observation.done:fire()
    end
    observation.done:wait()
    if not observation.ok then
      error(observation.value)
    elseif observation.problem then
      return observation.value, observation.problem
    end
    return observation.value
  end

  for member in pairs(machine.facts) do
    self[member] = function(...)
      return observe(member, ...)
    end
  end
  return self --[[@as pinsh.Machine]]
end

return machine
