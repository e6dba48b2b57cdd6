-- pinsh's entry in a client's list of MCP servers.
local File = require("pinsh.front.cli.setup.file")
local errors = require("pinsh.errors")
local formats = require("pinsh.formats")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local path = require("pinsh.path")
local settings_folder = require("pinsh.settings_folder")

local entry = {}

---@param client pinsh.SetupClient
---@param ... string
---@return pinsh.KeyPath
local function keys(client, ...)
  return { client.servers, "pinsh", ... }
end

---@param client pinsh.SetupClient
---@return pinsh.SettingsFile[] files every one that the client reads its servers from, in the order of `client.files`
function entry.files(client)
  local files = {}
  for index, name in ipairs(client.files) do
    files[index] = File.new(path.resolve(name, settings_folder.of(client.folder or client.name)))
  end
  return files
end

---The file that has the entry, or else the first that exists, or else the first. If several have it, the last counts.
---@param client pinsh.SetupClient
---@return pinsh.SettingsFile
function entry.file(client)
  local files = entry.files(client)
  local existing, holder
  for _, file in ipairs(files) do
    if #files > 1 and fs.type(file.name) then
      local readable, command = errors.try(function()
        return file:document():get(keys(client, "command"))
      end)
      existing = existing or file
      if not readable or command then -- a file that cannot be read may have it
        holder = file
      end
    end
  end
  return holder or existing or files[1]
end

---@param client pinsh.SetupClient
---@param document pinsh.SettingsDocument
---@return string[]? argv nil when there is no entry
function entry.command(client, document)
  local found = document:get(keys(client))
  if found == nil then
    return nil
  end
  local command, args = formats.dig(found, { "command" }), formats.dig(found, { "args" })
  local argv = json.type(command) == "array" and { table.unpack(command) } or { command }
  if json.type(args) == "array" then
    table.move(args, 1, #args, #argv + 1, argv)
  end
  for index = 1, math.max(#argv, 1) do
    if type(argv[index]) ~= "string" or command == nil then
      errors.raise("SETUP_UNSURE", "its server named pinsh is not a program with arguments")
    end
  end
  return argv
end

---@param client pinsh.SetupClient
---@param document pinsh.SettingsDocument
---@return boolean
function entry.is_turned_off(client, document)
  return document:get(keys(client, "enabled")) == false or document:get(keys(client, "disabled")) == true
end

---@param old any[]
---@param wanted any[]
---@return any[] list the old items, and then the wanted ones that it lacked
local function extended(old, wanted)
  local list, present = { table.unpack(old) }, {}
  for _, item in ipairs(old) do
    present[item] = true
  end
  for _, item in ipairs(wanted) do
    if not present[item] then
      table.insert(list, item)
    end
  end
  return list
end

---Sets the entry's command, and adds the fields that it lacks. What the user has set stays.
---@param client pinsh.SetupClient
---@param document pinsh.SettingsDocument
---@param argv string[]
---@return pinsh.SettingsDocument
function entry.write(client, document, argv)
  if client.one_list then
    document = document:set(keys(client, "command"), argv)
  else
    document = document:set(keys(client, "command"), argv[1]):set(keys(client, "args"), { table.unpack(argv, 2) })
  end
  local old = document:get(keys(client))
  for _, field in ipairs(client.fields or {}) do
    local value = formats.dig(old, field.keys)
    if field.extends and json.type(value) == "array" then
      document = document:set(keys(client, table.unpack(field.keys)), extended(value, field.value))
    elseif value == nil and old[field.unless] == nil then
      document = document:set(keys(client, table.unpack(field.keys)), field.value)
    end
  end
  return document
end

---@param client pinsh.SetupClient
---@param document pinsh.SettingsDocument
---@return pinsh.SettingsDocument
function entry.remove(client, document)
  return document:remove(keys(client))
end

return entry
