-- A shell's state before a command, for code that only looks at it. The checkpoint is read when it is first needed.
local checkpoint = require("pinsh.shell.state.checkpoint")
local env = require("pinsh.env")
local syntax = require("pinsh.shell.syntax")

local view = {}

---@class pinsh.StateView
---@field private read? fun(): pinsh.Checkpoint?
---@field private saved? pinsh.Checkpoint
---@field private variables? table<string, string> what `declare -p` printed, by name
---@field private functions? table<string, string> what `declare -f` printed, by name
---@field private aliases? table<string, string>
---@field inherited fun(): table<string, string> the environment that a clean shell starts with
local View = {}
View.__index = View

---@param read fun(): pinsh.Checkpoint?
---@param inherited fun(): table<string, string>
---@return pinsh.StateView
function view.new(read, inherited)
  return setmetatable({ read = read, inherited = inherited }, View)
end

---@return pinsh.Checkpoint? saved nil for a shell that will start clean
function View:checkpoint()
  if self.read then
    self.saved, self.read = self.read(), nil
  end
  return self.saved
end

---@param items pinsh.Item[]
---@return table<string, string>
local function by_name(items)
  local texts = {}
  for _, item in ipairs(items) do
    texts[item.name] = item.text
  end
  return texts
end

---@param list string an array's value as bash prints it, such as `([0]="a" [1]="b")`
---@return string[]
local function elements(list)
  local values = {}
  for index, word in ipairs(syntax.read(": " .. list:sub(2, -2)).commands[1].arguments) do
    values[index] = word.text:gsub("^%b[]=", "")
  end
  return values
end

---@param name string
---@return string|string[]|nil value a list for an array
---@return boolean? exported
function View:variable(name)
  local saved = self:checkpoint()
  if not saved then
    return env.find(self.inherited(), name), true
  end
  self.variables = self.variables or by_name(checkpoint.variables(saved))
  local flags, assignment = (self.variables[name] or ""):match("^declare (%S+) [%w_]+(=.*)")
  if not flags then
    return nil
  elseif flags:find("[aA]") then
    return elements(assignment:sub(2)), false
  end
  return syntax.read("_" .. assignment).commands[1].assignments[1].text:sub(3), flags:find("x") ~= nil
end

---@param name string
---@return string? value that a program would get
function View:exported(name)
  local value, exported = self:variable(name)
  return exported and value --[[@as string?]] or nil
end

---@param name string
---@return string? text that the alias stands for
function View:alias(name)
  local saved = self:checkpoint()
  if not saved or saved.aliases == "" then
    return nil
  elseif not self.aliases then
    self.aliases = {}
    for _, command in ipairs(syntax.read(saved.aliases).commands) do
      local last = command.arguments[#command.arguments]
      local alias, text = (last and last.text or ""):match("^([^=]+)=(.*)$")
      self.aliases[alias or ""] = text
    end
  end
  return self.aliases[name]
end

---@param name string
---@return string? text the commands that define the function
function View:definition(name)
  local saved = self:checkpoint()
  if not (saved and saved.functions:find(name .. " () \n", 1, true)) then
    return nil
  end
  self.functions = self.functions or by_name(checkpoint.functions(saved))
  return self.functions[name]
end

return view
