-- What a command does to its shell, as far as its own text shows. What a sourced script or an older function does is
-- not seen, so a wrong answer here may cost a nicety, and never a result.
local syntax = require("pinsh.shell.syntax")

local effects = {}

local SHORT_OPTIONS = { e = "errexit", u = "nounset", v = "verbose", n = "noexec", r = "restricted", T = "functrace" }

---@class pinsh.Effects
---@field options table<string, true> the long names of those that `set` turns on
---@field traps table<string, true> the signals that `trap` names, such as EXIT or INT
---@field lists_traps? boolean
---@field lists_state? boolean it lists variables, functions or options
---@field aliases_keyword? boolean it gives an alias the name of a reserved word, such as `fi`
---@field exits? boolean
---@field sets_ulimit? boolean
---@field descriptors table<string, boolean> opened (true) or closed for good, by number or by the variable that has it

---Each notes what a builtin does with these arguments.
---@type table<string, fun(found: pinsh.Effects, arguments: string[], command: pinsh.SimpleCommand)>
local BUILTINS = {}

function BUILTINS.set(found, arguments)
  found.lists_state = found.lists_state or not arguments[2] and (arguments[1] or "-o"):find("^[+-]o$") ~= nil
  for index, argument in ipairs(arguments) do
    if argument == "--" then
      return
    end
    for letter in (argument:match("^%-(%a+)$") or ""):gmatch(".") do
      found.options[letter == "o" and arguments[index + 1] or SHORT_OPTIONS[letter] or letter] = true
    end
  end
end

function BUILTINS.trap(found, arguments)
  if not arguments[1] or arguments[1]:find("^%-[pP]") then
    found.lists_traps = true
    return
  end
  for index = arguments[1] == "--" and 3 or 2, #arguments do
    found.traps[arguments[index]:upper():gsub("^SIG", "")] = true
  end
end

function BUILTINS.declare(found, arguments)
  found.lists_state = found.lists_state or (arguments[#arguments] or "-"):find("^%-") ~= nil
end
BUILTINS.typeset, BUILTINS.compgen, BUILTINS.shopt = BUILTINS.declare, BUILTINS.declare, BUILTINS.declare

function BUILTINS.alias(found, arguments)
  for _, argument in ipairs(arguments) do
    local name = argument:match("^([^=]*)=")
    found.aliases_keyword = found.aliases_keyword or name ~= "time" and syntax.KEYWORDS[name]
  end
end

function BUILTINS.exit(found)
  found.exits = true
end

function BUILTINS.ulimit(found, arguments, command)
  for _, argument in ipairs(arguments) do
    found.sets_ulimit = found.sets_ulimit or not command.subshell and not argument:find("^%-")
  end
end

function BUILTINS.exec(found, _, command)
  if command.subshell then
    return
  end
  for _, redirection in ipairs(command.redirections) do
    local number = tonumber(redirection.descriptor)
    local name = number and number > 2 and redirection.descriptor or redirection.descriptor:match("^{(.*)}$")
    if name then
      found.descriptors[name] = not (redirection.operator:find("&$") and redirection.target.text == "-")
    end
  end
end

---@param command pinsh.SimpleCommand
---@return string? name of the builtin that it would run
---@return integer first the index of that builtin's first argument
local function builtin_of(command)
  local name, first = command.program and command.program.text, 1
  while (name == "builtin" or name == "command") and command.arguments[first] do
    name, first = command.arguments[first].text, first + 1
  end
  return name, first
end

---@param script pinsh.Script
---@return pinsh.Effects
function effects.of(script)
  local found = { options = {}, traps = {}, descriptors = {} }
  for _, command in ipairs(script.commands) do
    local name, first = builtin_of(command)
    if BUILTINS[name] then
      local arguments = {}
      for index = first, #command.arguments do
        table.insert(arguments, command.arguments[index].text)
      end
      BUILTINS[name](found, arguments, command)
    end
  end
  for _, name in ipairs(script.coprocesses) do
    found.descriptors[name] = true
  end
  return found
end

return effects
