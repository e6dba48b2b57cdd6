-- The config file: {"shell": {...}, "doctor": {...}}. Each tool owns the schema of its section.
local env_config = require("pinsh.shell.env_config")
local errors = require("pinsh.errors")
local json = require("pinsh.json")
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
    shell = require("pinsh.shell.config"),
    doctor = require("pinsh.doctor.config"),
  },
}

---Fills in the defaults, or raises INVALID_CONFIG with the field's name.
---@param value? table
---@param source? string where it came from, for the message
---@return pinsh.Config
function config.check(value, source)
  local checked, problem = schema.check(config.schema, value == nil and {} or value, "the config")
  problem = problem or env_config.problem(checked.shell.env or {})
  if problem then
    errors.raise("INVALID_CONFIG", "%s%s", source and source .. ": " or "", problem)
  end
  return checked
end

---@param text string
---@param source string where it came from, for the message
---@return pinsh.Config
function config.parse(text, source)
  local value, problem = json.decode(text)
  if problem then
    errors.raise("INVALID_CONFIG", "%s is not JSON: %s", source, problem)
  end
  return config.check(value, source)
end

return config
