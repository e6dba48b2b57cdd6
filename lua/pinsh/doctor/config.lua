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
    catalogs = {
      type = "array",
      items = { type = "string" },
      default = require("pinsh.json").array(),
      description = "Further folders of checks, read in order after `catalog`.",
    },
    disable = {
      type = "array",
      items = { type = "string" },
      default = require("pinsh.json").array(),
      description = "Ids and groups of checks that are not to run.",
    },
    options = {
      type = "object",
      additionalProperties = { type = "object" },
      default = {},
      description = "For a check's id, the options that it is given.",
    },
    lang = { type = "string", enum = { "en", "zh" }, description = "The language, instead of the locale's." },
    offline = { type = "boolean", default = false, description = "Make no connection." },
    mirrors = {
      type = "array",
      items = { type = "string" },
      default = require("pinsh.json").array(),
      description = "Further npm registries for check C.1 to try.",
    },
    allowCommands = {
      type = "array",
      items = { type = "array", items = { type = "string" } },
      default = require("pinsh.json").array(),
      description = 'Further read-only commands that checks may run, such as ["corp-vpn", "status", "*"].',
    },
  },
}
