-- The `doctor` section of the config.

---@class pinsh.DoctorConfig
---@field catalog? string
---@field catalogs string[]
---@field disable string[]
---@field options table<string, table>
---@field lang? pinsh.Lang
---@field offline boolean
---@field mirrors string[]
---@field allowCommands string[][]
---@field allowNetworkCommands string[][]
---@field allowFiles string[]
---@field allowRegistry string[]

local json = require("pinsh.json")

local STRING = { type = "string" }
local SHAPE = { type = "array", items = STRING }

---@param items pinsh.Schema
---@param description string
---@return pinsh.Schema
local function list_of(items, description)
  return { type = "array", items = items, default = json.array(), description = description }
end

---@type pinsh.Schema
return {
  type = "object",
  default = {},
  additionalProperties = false,
  properties = {
    catalog = {
      type = "string",
      description = "A folder of checks that add to the shipped ones, or replace them by id.",
    },
    catalogs = list_of(STRING, "Further folders of checks, read in order after `catalog`."),
    disable = list_of(STRING, "Ids and groups of checks that are not to run."),
    options = {
      type = "object",
      additionalProperties = { type = "object" },
      default = {},
      description = "For a check's id, the options that it is given.",
    },
    lang = { type = "string", enum = { "en", "zh" }, description = "The language, instead of the locale's." },
    offline = { type = "boolean", default = false, description = "Make no connection." },
    mirrors = list_of(STRING, "Further npm registries for check C.1 to try."),
    allowCommands = list_of(
      SHAPE,
      'Further read-only commands that checks may run, such as ["corp-vpn", "status", "*"].'
    ),
    allowNetworkCommands = list_of(SHAPE, "As allowCommands, for commands that connect. They do not run offline."),
    allowFiles = list_of(STRING, "Files, folders and patterns outside the workspace that checks may read."),
    allowRegistry = list_of(STRING, "Further registry keys under which checks may read values."),
  },
}
