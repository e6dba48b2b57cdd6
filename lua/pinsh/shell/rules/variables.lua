-- The shell's variables as a command's text changes them, as far as the text tells. Earlier values stay readable.
local checkpoint = require("pinsh.shell.state.checkpoint")
local strings = require("pinsh.strings")

local variables = {}

---Stands in a value for a part that only running the command would tell.
variables.UNKNOWN = "\0"

-- A new shell gets these from pinsh or from bash, whatever it inherits.
local SET_AT_START = strings.set("HOSTNAME HOSTTYPE MACHTYPE OSTYPE SHLVL TEMP TMP TMPDIR")

---@class pinsh.Binding
---@field values string[] none if it is unset; several for an array, or for the turns of a loop
---@field array? boolean
---@field exported? boolean
---@field level? integer of the shell that set it
---@field since? integer the moment from which it holds

---@class pinsh.Scope
---@field moment integer goes up with each change
---@field level integer how many `bash -c` deep the text is
---@field opaque? boolean something that cannot be read has run, so a variable that seems unset may not be
---@field private state pinsh.StateView
---@field private history table<string, pinsh.Binding[]>
---@field private trail { name: string, binding: pinsh.Binding }[] what each change replaced
local Scope = {}
Scope.__index = Scope

---@param state pinsh.StateView
---@param pwd string
---@return pinsh.Scope
function variables.new(state, pwd)
  local history = { PWD = { { values = { pwd }, exported = true, level = 0, since = 0 } } }
  return setmetatable({ state = state, moment = 0, level = 0, history = history, trail = {} }, Scope)
end

---@private
---@param name string
---@return pinsh.Binding[]
function Scope:bindings(name)
  if not self.history[name] then
    local value, exported = self.state:variable(name)
    if SET_AT_START[name] and not self.state:checkpoint() then
      value = variables.UNKNOWN
    elseif not value and not (name:find("^[%a_]") and checkpoint.is_restored(name)) then
      value = variables.UNKNOWN -- such as $1 and $RANDOM
    end
    local array = type(value) == "table"
    local values = array and value or { value } ---@type any
    self.history[name] = { { values = values, array = array, exported = value and exported, level = 0, since = 0 } }
  end
  return self.history[name]
end

---@param name string
---@return pinsh.Binding
function Scope:get(name)
  local bindings = self:bindings(name)
  local binding = bindings[#bindings]
  if binding.level ~= self.level and not binding.exported and checkpoint.is_restored(name) then
    -- A child shell gets only what is exported.
    binding = { values = {} }
  end
  return not binding.values[1] and not binding.array and self.opaque and { values = { variables.UNKNOWN } } or binding
end

---@private
---@param name string
---@param binding pinsh.Binding
function Scope:push(name, binding)
  self.moment = self.moment + 1
  table.insert(self:bindings(name), {
    values = binding.values,
    array = binding.array,
    exported = binding.exported,
    level = binding.level or self.level,
    since = self.moment,
  })
end

---@param name string
---@param binding pinsh.Binding it stays exported, or not, unless it says
function Scope:set(name, binding)
  local bindings = self:bindings(name)
  local before = bindings[#bindings]
  table.insert(self.trail, { name = name, binding = before })
  if binding.exported == nil then
    binding.exported = before.exported
  end
  self:push(name, binding)
end

---@return integer mark for `undo` and `undo_between`
function Scope:mark()
  return #self.trail
end

---Takes back the changes since a mark, as the end of a subshell does.
---@param mark integer
function Scope:undo(mark)
  while #self.trail > mark do
    local change = table.remove(self.trail)
    self:push(change.name, change.binding)
  end
end

---Takes back only the changes between two marks, and keeps the later ones to other variables.
---@param first integer
---@param last integer
function Scope:undo_between(first, last)
  for index = last, first + 1, -1 do
    local name, old = self.trail[index].name, self.trail[index].binding
    self:set(name, { values = old.values, array = old.array, exported = old.exported or false, level = old.level })
  end
end

---@param name string
---@param moment? integer by default, after the whole text
---@return string? value that a program got at that moment
function Scope:exported(name, moment)
  local bindings = self:bindings(name)
  local index = #bindings
  while moment and bindings[index].since > moment do
    index = index - 1
  end
  return bindings[index].exported and bindings[index].values[1] or nil
end

return variables
