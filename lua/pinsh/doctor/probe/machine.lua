-- This machine as one run sees it: every fact is observed once, whoever asks. Nothing here is redacted.
local async = require("pinsh.async")
local errors = require("pinsh.errors")
local facts = require("pinsh.doctor.probe.members")
local json = require("pinsh.json")

---@class pinsh.Machine : pinsh.Facts
---@field context pinsh.DoctorContext
---@field map async fun(items: any[], work: async fun(item: any): any): any[]

local machine = {}

---@param member string
---@return pinsh.Fact
function machine.fact(member)
  return (require("pinsh.doctor.facts." .. member))
end

---What names one observation.
---@param member string
---@param args any[]
---@return string
function machine.key(member, args)
  return ("%s(%s)"):format(member, json.encode(args):sub(2, -2))
end

---@async
local function map(items, work)
  return async.map(items, function(item)
    return work(item)
  end)
end

---A new one sees the machine afresh.
---@param context pinsh.DoctorContext
---@return pinsh.Machine
function machine.new(context)
  local self, observations = { context = context, map = map }, {}

  ---@async
  local function observe(member, ...)
    local fact, key = machine.fact(member), machine.key(member, { ... })
    if fact.network and context.config.offline then
      errors.raise("E_OFFLINE", "it needs a connection")
    end
    local observation = observations[key]
    if not observation then
      observation = { done = async.event() }
      observations[key] = observation
      observation.ok, observation.value = errors.try(fact.observe, self, ...)
      observation.done:fire()
    end
    observation.done:wait()
    if not observation.ok then
      error(observation.value)
    end
    return observation.value
  end

  for _, member in ipairs(facts) do
    self[member] = function(...)
      return observe(member, ...)
    end
  end
  return self --[[@as pinsh.Machine]]
end

return machine
