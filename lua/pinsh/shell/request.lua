-- From a call's arguments to what bash is given. Everything here is refused before any process exists.
local effects = require("pinsh.shell.state.effects")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local home = require("pinsh.home")
local path = require("pinsh.path")
local platform = require("pinsh.shell.platform")
local strings = require("pinsh.strings")
local syntax = require("pinsh.shell.syntax")
local text = require("pinsh.core.text")

local request = {}

local MAX_COMMAND_BYTES = 16 << 20
local MAX_QUOTED_BYTES = 1000
local LABEL_CHARACTERS = 80

---@param command string
---@return string command byte for byte, unless every line break is CRLF
function request.command(command)
  if #command > MAX_COMMAND_BYTES then
    errors.raise("INVALID_ARGS", "command is over the limit of %d MiB.", MAX_COMMAND_BYTES >> 20)
  elseif command:find("\0", 1, true) then
    errors.raise("INVALID_ARGS", "command holds a NUL character, which bash cannot take; write $'\\0' or printf '\\0'.")
  elseif not command:find("\r\n", 1, true) or command:find("^\n") or command:find("[^\r]\n") then
    return command
  end
  return (command:gsub("\r\n", "\n"))
end

---@param command string
---@return string label the beginning of its first line
function request.label(command)
  local line = text.render((text.decode(command:sub(1, 8 * LABEL_CHARACTERS)))):match("%S[^\n]*") or ""
  return strings.first_characters(line, LABEL_CHARACTERS)
end

---@param folder string as the caller wrote it
---@param cwd string the session's directory
---@return string absolute
function request.folder(folder, cwd)
  local resolved = path.resolve(platform.folder(home.expand(folder)), platform.folder(cwd))
  if folder:find("\0", 1, true) or fs.type(resolved) ~= "directory" then
    local name = #resolved <= MAX_QUOTED_BYTES and resolved or ("A path of %d bytes"):format(#resolved)
    errors.raise("WORKDIR_NOT_FOUND", "%s is not a folder, so nothing was run.", name)
  end
  return resolved
end

---A command as its shell needs it.
---@class pinsh.ShellRequest
---@field command string
---@field script pinsh.Script
---@field effects pinsh.Effects
---@field stdin? string
---@field workdir? string absolute
---@field code string what bash evaluates: the command, with whatever lets pinsh see into its pipelines
---@field prologue string[] lines that the shell runs before it
---@field appendable boolean a line of ours can follow the code, and would not be seen

---@param command string as the caller wrote it
---@param stdin? string
---@return pinsh.ShellRequest
function request.new(command, stdin)
  command = request.command(command)
  local script = syntax.read(command)
  local found = effects.of(script)
  return {
    command = command,
    script = script,
    effects = found,
    stdin = stdin,
    code = command,
    prologue = {},
    appendable = script.complete and not (found.options.verbose or found.aliases_keyword),
  }
end

return request
