-- The config file: {"shell": {...}, "doctor": {...}}. Each tool owns the schema of its section.
local document = require("pinsh.document")
local env_config = require("pinsh.shell.bash.env_config")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local home = require("pinsh.home")
local path = require("pinsh.path")
local schema = require("pinsh.schema")

local config = {}

---@class pinsh.Config
---@field shell pinsh.ShellConfig
---@field doctor pinsh.DoctorConfig

---@type pinsh.Schema
config.schema = {
  type = "object",
  additionalProperties = false,
  properties = {
    ["$schema"] = { type = "string", description = "For editors: the path of share/pinsh/config.schema.json." },
    shell = require("pinsh.shell.config"),
    doctor = require("pinsh.doctor.config"),
  },
}

local MAX_FILE_BYTES = 1 << 20

-- Fields that hold a path, or a list of paths.
local PATHS = { shell = { "log", "rules" }, doctor = { "catalog", "catalogs", "allowFiles" } }

-- Fields that may hold any text. A tab or a line break there is suspect only in a path that starts with a drive.
local FREE_TEXT = { "shell.description", "shell.startup", "shell.env", "doctor.options", "doctor.allow%a*Commands" }
local ESCAPES = { ["\b"] = "\\b", ["\f"] = "\\f", ["\n"] = "\\n", ["\r"] = "\\r", ["\t"] = "\\t" }

---Finds a path such as "C:\tools", which JSON reads with a tab in it.
---@param value any
---@param name string
---@return string? problem
local function misread_path(value, name)
  if type(value) == "table" then
    for key, item in pairs(value) do
      local problem = misread_path(item, math.type(key) and ("%s[%d]"):format(name, key - 1) or name .. "." .. key)
      if problem then
        return problem
      end
    end
  end
  local escape = type(value) == "string" and ESCAPES[value:match("[\b\f\n\r\t]")]
  if not escape then
    return nil
  end
  for _, field in ipairs(FREE_TEXT) do
    if name:find("^" .. field) and not (value:find("^%u:[\b\f\n\r\t]%w") or value:find("^%a:\\[^ ]*$")) then
      return nil
    end
  end
  return ("%s has %s in it, which is read as a control character. %s"):format(name, escape, document.BACKSLASH_ADVICE)
end

---Fills in the defaults, or raises INVALID_CONFIG with the field's name.
---@param value? table
---@param source? string where it came from, for the message
---@return pinsh.Config
function config.check(value, source)
  local checked, problem = schema.check(config.schema, value == nil and {} or value, "the config")
  problem = problem or misread_path(checked.shell, "shell") or misread_path(checked.doctor, "doctor")
  problem = problem or env_config.problem(checked.shell.env or {})
  problem = problem or (checked.shell.startup or ""):find("\0", 1, true) and "shell.startup has a NUL in it"
  if problem then
    errors.raise("INVALID_CONFIG", "%s%s", source and source .. ": " or "", problem)
  end
  return checked
end

---@param text string
---@param source string where it came from, for the message
---@return pinsh.Config
function config.parse(text, source)
  local value, problem = document.json(text)
  if problem then
    errors.raise("INVALID_CONFIG", "%s is not JSON: %s", source, problem)
  end
  return config.check(value, source)
end

---@param value string|string[]|nil
---@param folder string where a relative path starts
---@return string|string[]|nil
local function absolute(value, folder)
  if type(value) == "table" then
    for index, item in ipairs(value) do
      value[index] = absolute(item, folder) --[[@as string]]
    end
  elseif value and value ~= "" then
    return path.resolve(home.expand(value), folder)
  end
  return value
end

---Makes a config's paths absolute.
---@param settings pinsh.Config changed in place
---@param folder string where its relative paths start
---@return pinsh.Config settings
function config.anchor(settings, folder)
  for section, fields in pairs(PATHS) do
    for _, field in ipairs(fields) do
      settings[section][field] = absolute(settings[section][field], folder)
    end
  end
  return settings
end

---Reads a config file. Its relative paths start at its folder, so that they mean the same in every project.
---@param file string
---@return pinsh.Config
function config.read(file)
  local text, problem = document.text(file, MAX_FILE_BYTES)
  local settings = config.parse(text or errors.raise("INVALID_CONFIG", "cannot read %s: %s", file, problem), file)
  return config.anchor(settings, path.parent(path.resolve(file)))
end

---The config when none is named: pinsh.json in the state folder, or else the defaults.
---@return pinsh.Config
function config.default()
  local file = home.folder() .. "/pinsh.json"
  return fs.lstat(file) and config.read(file) or config.check()
end

return config
