-- The part of JSON Schema that config and tools use. One table both validates a value and describes it to a model.
local json = require("pinsh.json")
local strings = require("pinsh.strings")

local schema = {}

---@alias pinsh.SchemaType "object"|"array"|"string"|"integer"|"number"|"boolean"|"null"

---@class pinsh.Schema
---@field type? pinsh.SchemaType|pinsh.SchemaType[] a list cannot have "object" in it
---@field description? string
---@field properties? table<string, pinsh.Schema>
---@field required? string[]
---@field additionalProperties? boolean|pinsh.Schema
---@field items? pinsh.Schema
---@field enum? any[]
---@field const? any
---@field minimum? number
---@field maximum? number
---@field default? any

local ARTICLES = { object = "an ", array = "an ", integer = "an ", null = "" }

---@param kind string
---@return string
local function a(kind)
  return (ARTICLES[kind:match("%a+")] or "a ") .. kind
end

---@param value any
---@return string
local function shown(value)
  local ok, encoded = pcall(json.encode, value) -- 1e999 is read as infinity, which cannot be written
  return ok and #encoded <= 60 and encoded or "a long " .. json.type(value)
end

---@param rules pinsh.Schema
---@return pinsh.SchemaType[]
local function types_of(rules)
  local types = rules.type
  if type(types) == "table" then
    return types
  end
  return { types }
end

---@param rules pinsh.Schema
---@param kind string
---@return boolean
local function names_type(rules, kind)
  for _, name in ipairs(types_of(rules)) do
    if name == kind or name == "number" and kind == "integer" then
      return true
    end
  end
  return false
end

---@param rules pinsh.Schema
---@return string? expected what the value should have been
local function mismatch(rules, value)
  if rules.type and not names_type(rules, json.type(value)) then
    return a(table.concat(types_of(rules), " or "))
  end
  local choices = rules.enum or rules.const ~= nil and { rules.const }
  if choices then
    local names = {}
    for index, choice in ipairs(choices) do
      if choice == value then
        return nil
      end
      names[index] = json.encode(choice)
    end
    return (#names > 1 and "one of " or "") .. table.concat(names, ", ")
  end
  if rules.minimum and value < rules.minimum or rules.maximum and value > rules.maximum then
    return rules.minimum and rules.maximum and ("from %s to %s"):format(rules.minimum, rules.maximum)
      or rules.minimum and "at least " .. rules.minimum
      or "at most " .. rules.maximum
  end
end

local check

---@param rules pinsh.Schema
---@param value table
---@param prefix string
---@return table?, string?
local function check_object(rules, value, prefix)
  local properties, others, result = rules.properties or {}, rules.additionalProperties, {}
  local problem
  for key, item in pairs(value) do
    local known = properties[key] or others ~= false and (type(others) == "table" and others or {})
    if not known then
      local names = strings.sorted_keys(properties)
      return nil, ("%s is not a known field (known: %s)"):format(shown(prefix .. key), table.concat(names, ", "))
    end
    -- Models send null for a field that they mean to leave out.
    if item ~= json.null or names_type(known, "null") then
      result[key], problem = check(known, item, prefix .. key)
      if problem then
        return nil, problem
      end
    end
  end
  for _, key in ipairs(rules.required or {}) do
    if result[key] == nil then
      return nil, prefix .. key .. " is required"
    end
  end
  for key, property in pairs(properties) do
    if result[key] == nil and property.default ~= nil then
      result[key] = check(property, property.default, prefix .. key)
    end
  end
  return result
end

---@param rules pinsh.Schema
---@param name string
---@param is_root? boolean
---@return any, string?
function check(rules, value, name, is_root)
  local expected = mismatch(rules, value)
  if expected then
    return nil, ("%s must be %s, not %s"):format(name, expected, shown(value))
  elseif rules.type == "object" then
    return check_object(rules, value, is_root and "" or name .. ".")
  elseif not (names_type(rules, "array") and json.type(value) == "array") then
    return value
  end
  local result = json.array()
  local problem
  for index, item in ipairs(value) do
    result[index], problem = check(rules.items or {}, item, ("%s[%d]"):format(name, index - 1))
    if problem then
      return nil, problem
    end
  end
  return result
end

---Gives a copy of the value with its defaults filled in, or nil and a sentence that names the field at fault.
---@param rules pinsh.Schema
---@param value any
---@param name string what to call the value as a whole
---@return any checked
---@return string? problem
function schema.check(rules, value, name)
  return check(rules, value, name, true)
end

return schema
