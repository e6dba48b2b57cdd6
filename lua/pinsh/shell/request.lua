-- From a call's arguments to what bash is given. Everything here is refused before any process exists.
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local home = require("pinsh.home")
local path = require("pinsh.path")
local platform = require("pinsh.shell.platform")
local strings = require("pinsh.strings")
local text = require("pinsh.core.text")

local input = {}

local MAX_COMMAND_BYTES = 16 << 20
local MAX_QUOTED_BYTES = 1000
local LABEL_CHARACTERS = 80

---@param command string
---@return string command byte for byte, unless every line break is CRLF
function input.command(command)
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
function input.label(command)
  local line = text.render((text.decode(command:sub(1, 8 * LABEL_CHARACTERS)))):match("%S[^\n]*") or ""
  return strings.first_characters(line, LABEL_CHARACTERS)
end

---@param folder string as the caller wrote it
---@param cwd string the session's directory
---@return string absolute
function input.folder(folder, cwd)
  local resolved = path.resolve(platform.folder(home.expand(folder)), platform.folder(cwd))
  if folder:find("\0", 1, true) or fs.type(resolved) ~= "directory" then
    local name = #resolved <= MAX_QUOTED_BYTES and resolved or ("A path of %d bytes"):format(#resolved)
    errors.raise("WORKDIR_NOT_FOUND", "%s is not a folder, so nothing was run.", name)
  end
  return resolved
end

return input
