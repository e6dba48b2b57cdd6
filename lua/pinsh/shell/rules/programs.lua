-- The program that a command is about, behind those that only start it.
local strings = require("pinsh.strings")
local syntax = require("pinsh.shell.syntax")

local programs = {}

local LAUNCHERS = strings.set("command env exec nice nohup timeout winpty xargs")
local REMOTE_RUNNERS = strings.set("adb docker docker-compose kubectl nerdctl oc plink podman ssh wsl")

---@param command pinsh.SimpleCommand
---@return pinsh.SimpleCommand command without the launchers in front of its program
function programs.unwrap(command)
  if not (command.program and LAUNCHERS[command.program.raw]) then
    return command
  end
  local inner = { assignments = { table.unpack(command.assignments) }, program = false, name = "", arguments = {} }
  for _, word in ipairs(command.arguments) do
    if inner.program then
      table.insert(inner.arguments, word)
    elseif word.raw:find("^[%a_][%w_]*=") then
      table.insert(inner.assignments, word)
    elseif not (LAUNCHERS[word.raw] or word.raw:find("^[%d-]")) then
      inner.program, inner.name = word, syntax.program_name(word)
    end
  end
  return inner.program and setmetatable(inner, { __index = command }) or command
end

---@param script pinsh.Script
---@return pinsh.SimpleCommand[] commands each unwrapped
function programs.of(script)
  local commands = {}
  for index, command in ipairs(script.commands) do
    commands[index] = programs.unwrap(command)
  end
  return commands
end

---@param command pinsh.SimpleCommand
---@return boolean elsewhere its program runs commands on another system
function programs.runs_elsewhere(command)
  return REMOTE_RUNNERS[command.name] == true
end

return programs
