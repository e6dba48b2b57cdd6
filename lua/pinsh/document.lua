-- JSON of a known shape, such as a report or a recording.
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local schema = require("pinsh.schema")

local document = {}

local LARGEST = 32 << 20

---@param source string
---@param rules pinsh.Schema
---@return any value
---@return string? problem
function document.parse(source, rules)
  local value, problem = json.decode(source)
  if problem then
    return nil, "it is not JSON: " .. problem
  end
  return schema.check(rules, value, "it")
end

---@param file string
---@param rules pinsh.Schema
---@return any value
---@return string? problem
function document.read(file, rules)
  local source, problem = fs.read(file, LARGEST)
  if not source then
    return nil, problem
  end
  return document.parse(source, rules)
end

return document
