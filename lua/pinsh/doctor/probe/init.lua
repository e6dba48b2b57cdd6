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

function readers.text(value)
  return type(value) == "string" and value or nil
end

function readers.integer(value)
  return math.type(value) and math.tointeger(value)
end

function readers.argv(value)
  if type(value) ~= "table" or #value == 0 or #value > LONGEST_ARGV then
    return nil
  end
  local argv = {}
  for index = 1, #value do
    argv[index] = readers.string(value[index])
    if not argv[index] then
      return nil
    end
  end
  return argv
end

local expected = {
  string = ("a string of text, of at most %d bytes"):format(LONGEST_WORD),
  text = "a string",
  integer = "an integer",
  argv = ("a list of at most %d strings"):format(LONGEST_ARGV),
}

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
---@return async fun(id: string, member: any, given: any): any, string?
function probe.new(context)
  local here = machine.new(context)

  ---@async
  local function observe(member, args)
    local fact = machine.facts[member]
    if context.replay then
      local recorded, problem = context.replay:answer(member, args)
      if context.replay.origin == "written" and fact.vet then
        recorded = fact.vet(context, recorded, table.unpack(args))
      end
      return fact.names and recorded or redact.by_shape(recorded), problem
    end
    local value, problem = here[member](table.unpack(args))
    if fact.conceal then
      value = fact.conceal(value, table.unpack(args))
    end
    return fact.names and value or redact.value(value), problem
  end

  return function(id, member, given)
    local fact = machine.facts[member]
    if not fact or type(given) ~= "table" then
      errors.raise("E_BAD_CHECK", "it asked for something that Probe does not have")
    end
    local args = read_arguments(member, given)
    if fact.pure then
      return fact.observe(here, table.unpack(args))
    elseif fact.guard then
      fact.guard(context, id, table.unpack(args))
    end
    local ok, answer, problem = errors.try(observe, member, args)
    if not ok then
      answer = redact.value(answer)
    end
    if context.recording then
      context.recording:add(member, args, ok, answer, problem)
    end
    if not ok then
      error(answer)
    end
    return answer, problem
  end
end

return probe
