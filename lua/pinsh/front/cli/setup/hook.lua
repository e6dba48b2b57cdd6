-- The hook through which Claude Code tells pinsh which agent calls, and in which folder.
local File = require("pinsh.front.cli.setup.file")
local formats = require("pinsh.formats")
local json = require("pinsh.json")
local settings_folder = require("pinsh.settings_folder")

local hook = {}

local MATCHER = "mcp__pinsh__.*"
local ARGUMENTS = { "hook", "claude" }
local WORDS = " " .. table.concat(ARGUMENTS, " ")

---@param ... string|integer
---@return pinsh.KeyPath
local function keys(...)
  return { "hooks", "PreToolUse", ... }
end

---@param value any
---@return any[]
local function list(value)
  return json.type(value) == "array" and value or {}
end

---@return pinsh.SettingsFile
function hook.file()
  return File.new(settings_folder.of("claude") .. "/settings.json")
end

---@param handler any
---@return boolean
local function is_ours(handler)
  local command, args = formats.dig(handler, { "command" }), formats.dig(handler, { "args" })
  return type(command) == "string"
    and command:find("pinsh", 1, true) ~= nil
    and (command:sub(-#WORDS) == WORDS or json.encode(args) == json.encode(ARGUMENTS))
end

---@param document pinsh.SettingsDocument
---@return integer? group, integer? handler the indexes of the hook, if it is there
local function find(document)
  for group_index, group in ipairs(list(document:get(keys()))) do
    for index, handler in ipairs(list(formats.dig(group, { "hooks" }))) do
      if is_ours(handler) then
        return group_index, index
      end
    end
  end
end

---@param document pinsh.SettingsDocument
---@param program string
---@return pinsh.SettingsDocument
function hook.write(document, program)
  local group, index = find(document)
  if not (group and index) then
    group, index = #list(document:get(keys())) + 1, 1
    document = document:set(keys(group, "matcher"), MATCHER):set(keys(group, "hooks", index, "type"), "command")
  end
  local command, args = keys(group, "hooks", index, "command"), keys(group, "hooks", index, "args")
  -- A command line goes to bash or to PowerShell, which quote differently. With `args`, newer versions use no shell.
  if program:find("^[%w/:._-]+$") then
    return document:set(command, program .. WORDS):remove(args)
  end
  return document:set(command, program):set(args, ARGUMENTS)
end

---@param document pinsh.SettingsDocument
---@return pinsh.SettingsDocument
function hook.remove(document)
  local group, index = find(document)
  if not group then
    return document
  end
  local is_alone = #document:get(keys(group, "hooks")) == 1
  return hook.remove(document:remove(is_alone and keys(group) or keys(group, "hooks", index)))
end

return hook
