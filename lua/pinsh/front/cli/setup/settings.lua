-- A client's settings file, and pinsh's entry in it. No change is kept that loses another setting or a comment.
local env = require("pinsh.env")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local home = require("pinsh.home")
local json = require("pinsh.json")
local path = require("pinsh.path")
local search_path = require("pinsh.search_path")
local uv = require("luv")

local LARGEST = 64 << 20

---Each takes a file's text and the key above its servers. It raises SETUP_UNSURE for a text that it cannot be sure of.
---@class pinsh.SettingsFormat
---@field entry fun(text: string, servers: string): table?
---@field set fun(text: string, servers: string, key: string, written: string): string adds the entry if need be
---@field remove fun(text: string, servers: string): string
---@field contents fun(text: string, servers: string): string[] every comment, and every setting outside the entry

---@class pinsh.Settings
---@field client pinsh.SetupClient
---@field file string
---@field program? string the client's own, if it is on PATH
---@field private format pinsh.SettingsFormat
local Settings = {}
Settings.__index = Settings

---@param client pinsh.SetupClient
---@return string
local function find_file(client)
  local chosen = env.get(client.folder.variable)
  -- On Windows the clients go by the profile, whatever HOME says.
  local folder = chosen and home.expand(chosen) .. (client.folder.below or "")
    or assert(uv.os_homedir()) .. client.folder.default
  for _, name in ipairs(client.files) do
    if fs.type(folder .. "/" .. name) then
      return path.resolve(name, folder)
    end
  end
  return path.resolve(client.files[1], folder)
end

---@param client pinsh.SetupClient
---@return pinsh.Settings
function Settings.of(client)
  local format = require("pinsh.front.cli.setup." .. client.format)
  local program = search_path.startable(search_path.lookup(client.name))
  return setmetatable({ client = client, file = find_file(client), program = program, format = format }, Settings)
end

---@return string text empty when there is no file
function Settings:read()
  local text, problem, code = fs.read(self.file, LARGEST)
  if code == "ENOENT" then
    return ""
  elseif not text then
    errors.raise("SETUP_UNSURE", "it cannot be read (%s)", problem)
  elseif text:find("\0", 1, true) then
    errors.raise("SETUP_UNSURE", "it is not saved as UTF-8")
  end
  return assert(text)
end

---@private
---@param text string
function Settings:write(text)
  if fs.type(self.file) and not fs.access(self.file, "W") then
    errors.raise("SETUP_UNSURE", "it is read-only")
  end
  local written, problem = fs.replace(self.file, text)
  if not written then
    errors.raise("SETUP_UNSURE", "it cannot be written (%s)", problem)
  end
end

---@return string[]? argv of the entry that is there
function Settings:registered()
  local entry = self.format.entry(self:read(), self.client.servers)
  if not entry then
    return nil
  end
  local argv = json.type(entry.command) == "array" and entry.command or { entry.command }
  if json.type(entry.args) == "array" then
    table.move(entry.args, 1, #entry.args, #argv + 1, argv)
  end
  for index = 1, math.max(#argv, 1) do
    if type(argv[index]) ~= "string" then
      errors.raise("SETUP_UNSURE", "its server named pinsh is not a program with arguments")
    end
  end
  return argv
end

---Written the same way in JSON and in TOML.
---@param value any
---@return string
local function written(value)
  if type(value) ~= "table" then
    return json.encode(value)
  end
  local items = {}
  for index, item in ipairs(value) do
    items[index] = json.encode(item)
  end
  return "[" .. table.concat(items, ", ") .. "]"
end

---@private
---@param text string
---@param argv? string[] nil for no entry
---@return string
function Settings:edited(text, argv)
  local client, format = self.client, self.format
  if not argv then
    return format.remove(text, client.servers)
  end
  local old = format.entry(text, client.servers) or {}
  local function set(key, value)
    if json.encode(old[key]) ~= json.encode(value) then
      text = format.set(text, client.servers, key, written(value))
    end
  end
  if client.one_list then
    set("command", argv)
  else
    set("command", argv[1])
    set("args", { table.unpack(argv, 2) })
  end
  for key, value in pairs(client.fields or {}) do
    if old[key] == nil then
      set(key, value)
    end
  end
  return text
end

---The entry alone, as a whole file would have it.
---@param argv string[]
---@return string
function Settings:block(argv)
  return self:edited("", argv)
end

---@private
---@param before string
---@param after string
---@return boolean
function Settings:loses(before, after)
  local readable, kept = errors.try(self.format.contents, after, self.client.servers)
  local left = {}
  for _, item in ipairs(readable and kept or {}) do
    left[item] = (left[item] or 0) + 1
  end
  for _, item in ipairs(self.format.contents(before, self.client.servers)) do
    left[item] = (left[item] or 0) - 1
    if left[item] < 0 then
      return true
    end
  end
  return not readable
end

---Gives the file's text with the change, or raises if that is not safe.
---@param argv? string[] nil to remove the entry
---@return string? text nil when nothing has to change
function Settings:plan(argv)
  for _, word in ipairs(argv or {}) do
    if not utf8.len(word) or self.client.expands and word:find(self.client.expands) then
      errors.raise("SETUP_UNSURE", "%s would not read %s as it is written", self.client.title, json.encode(word))
    end
  end
  local before = self:read()
  local after = self:edited(before, argv)
  if self:loses(before, after) then
    errors.raise("SETUP_UNSURE", "the change would lose a comment")
  end
  return after ~= before and after or nil
end

---@param argv? string[] nil to remove the entry
function Settings:change(argv)
  local text = self:plan(argv)
  if text then
    self:write(text)
  end
end

return Settings
