-- The engine's side of Probe: the boundary at which a check's question is vetted and its answer redacted.
local errors = require("pinsh.errors")
local machine = require("pinsh.doctor.probe.machine")
local redact = require("pinsh.doctor.probe.redact")

local probe = {}

local LONGEST_WORD, LONGEST_ARGV = 4096, 64

---@type string[]
probe.members = {}
for member in pairs(machine.facts) do
  table.insert(probe.members, member)
end
table.sort(probe.members)

local readers = {}

function readers.string(value)
  local fits = type(value) == "string" and #value <= LONGEST_WORD and utf8.len(value) and not value:find("\0", 1, true)
  return fits and value or nil
end

function readers.integer(value)
  return math.type(value) and math.tointeger(value)
end

function readers.argv(value)
  local argv = {}
  for index = 1, type(value) == "table" and math.min(#value, LONGEST_ARGV) or 0 do
    argv[#argv + 1] = readers.string(value[index])
  end
  return #argv > 0 and #argv == #value and argv or nil
end

local expected = { string = "a string of text", integer = "an integer", argv = "a list of strings" }

---A clean copy of the arguments that `member` takes.
---@param member string
---@param given table
---@return any[]
local function read_arguments(member, given)
  local args = {}
  for index, kind in ipairs(machine.facts[member].params or {}) do
    args[index] = readers[kind](given[index])
      or errors.raise("E_BAD_CHECK", "argument %d of probe.%s must be %s", index, member, expected[kind])
  end
  return args
end

---Gives the function that answers the checks of one run. It raises when there is no answer.
---@param context pinsh.DoctorContext
---@return async fun(id: string, member: any, given: any): any
function probe.new(context)
  local here = machine.new(context)

  ---@async
  local function observe(member, args)
    if context.replay then
      return context.replay:answer(member, args)
    end
    local value, conceal = here[member](table.unpack(args)), machine.facts[member].conceal
    return conceal and conceal(value, table.unpack(args)) or value
  end

  return function(id, member, given)
    if not machine.facts[member] or type(given) ~= "table" then
      errors.raise("E_BAD_CHECK", "it asked for something that Probe does not have")
    end
    local args, guard = read_arguments(member, given), machine.facts[member].guard
    if guard then
      guard(context, id, table.unpack(args))
    end
    local ok, answer = errors.try(observe, member, args)
    answer = redact.value(answer)
    if context.recording then
      context.recording:add(member, args, ok, answer)
    end
    if not ok then
      error(answer)
    end
    return answer
  end
end

return probe
