-- The shell's variables as a command changes them, as far as its text tells.
local machine = require("pinsh.shell.rules.machine")

local scope = {}

---Stands for an expansion whose value is not known. MSYS reads it as a letter.
scope.UNKNOWN = "\255"

-- `a=$a$a`, repeated, must not fill the memory.
local MAX_VALUE_BYTES = 8192

---@class pinsh.Scope
---@field machine pinsh.ShellMachine which sees the variables as they are now
---@field private before fun(name: string): string?
---@field private values table<string, string|false>
---@field private unexported table<string, true>
local Scope = {}
Scope.__index = Scope

---@param on pinsh.ShellMachine as it was before the command
---@return pinsh.Scope
function scope.new(on)
  local self =
    setmetatable({ before = on.variable, values = { PWD = machine.bash_path(on.cwd) }, unexported = {} }, Scope)
  local function variable(name)
    return self:get(name)
  end
  self.machine = setmetatable({ variable = variable }, { __index = on }) --[[@as pinsh.ShellMachine]]
  return self
end

---@param name string
---@return string? value
function Scope:get(name)
  if self.values[name] == nil then
    self.values[name] = self.before(name) or false
  end
  return self.values[name] or nil
end

---@param word pinsh.Word
---@return string
function Scope:expand(word)
  return (
    word.text:gsub("\0([^\0]*)\0", function(name)
      return (name ~= "" and self:get(name) or scope.UNKNOWN):sub(1, MAX_VALUE_BYTES)
    end)
  )
end

---@param word pinsh.Word NAME=value
---@return string? name
---@return string value
function Scope:assignment(word)
  local name, value = self:expand(word):match("^([%a_][%w_]*)=(.*)$")
  return name, (value or ""):sub(1, MAX_VALUE_BYTES)
end

---@param command pinsh.SimpleCommand
---@param name string
---@return string? value that the command's program gets
function Scope:exported(command, name)
  for _, word in ipairs(command.assignments) do
    if word.text:sub(1, #name + 1) == name .. "=" then
      return select(2, self:assignment(word))
    end
  end
  return not self.unexported[name] and self:get(name) or nil
end

---@param command pinsh.SimpleCommand
---@return boolean followed it only assigns, exports, unsets or begins a loop
function Scope:follow(command)
  local loop_name, _, first_value = table.unpack(command.name == "for" and command.arguments or {}, 1, 3)
  if first_value then
    self.values[loop_name.text], self.unexported[loop_name.text] = self:expand(first_value), true
    return true
  elseif command.program and command.name ~= "export" and command.name ~= "unset" then
    return false
  end
  for _, word in ipairs(command.program and command.arguments or command.assignments) do
    local name, value = self:assignment(word)
    if command.name == "unset" then
      self.values[word.text] = false
    elseif command.name == "export" then
      self.unexported[name or word.text] = nil
    elseif name and not self:get(name) then
      self.unexported[name] = true
    end
    if name then
      self.values[name] = value
    end
  end
  return true
end

return scope
