-- Takes a tool's arguments as models and clients really send them, wherever there is only one way to read them.
-- Anything else is left as it is, for the schema to refuse.
local errors = require("pinsh.errors")
local json = require("pinsh.json")

local arguments = {}

-- Models add these to every call, as their client's own tools have them.
local FOREIGN = { "description", "wait_for_previous" }

-- Of a value that comes as JSON text.
local MAX_ITEMS = 50000

---What `timeoutMs`, `timeout_ms` and `TimeoutMS` have in common, or `ctrl-c` and `Ctrl+C`.
---@param name string
---@return string
local function folded(name)
  return (name:lower():gsub("[-_+ ]", ""))
end

---@param rules pinsh.Schema of an object
---@param name string
---@return boolean
local function is_required(rules, name)
  for _, required in ipairs(rules.required or {}) do
    if required == name then
      return true
    end
  end
  return false
end

---@param properties table<string, pinsh.Schema>
---@param name string
---@return string name as the schema spells it, if it is there
local function property_name(properties, name)
  if properties[name] then
    return name
  end
  local wanted = folded(name)
  for known in pairs(properties) do
    if folded(known) == wanted then
      return known
    end
  end
  return name
end

---@param text string
---@param rules pinsh.Schema
---@return any value of the type that the rules ask for, or else the text
local function from_text(text, rules)
  if rules.type == "string" then
    for _, choice in ipairs(rules.enum or {}) do
      if folded(choice) == folded(text) then
        return choice
      end
    end
    return text
  end
  local value = json.decode(rules.type == "boolean" and text:lower() or text, MAX_ITEMS)
  if json.type(value) == rules.type then
    return value
  end
  local is_one_item = rules.type == "array" and not text:find("^%s*%[")
  return is_one_item and json.array({ text }) or text
end

local normalize

---@param given table
---@param rules pinsh.Schema
---@return table
local function normalize_object(given, rules)
  local properties, result, spellings = rules.properties or {}, {}, {}
  for spelling, value in pairs(given) do
    local name = property_name(properties, spelling)
    -- Models send "" for an argument that they mean to leave out.
    if value ~= "" or is_required(rules, name) then
      value = normalize(value, properties[name])
      if result[name] == nil or result[name] == json.null then
        result[name], spellings[name] = value, spelling
      elseif value ~= json.null and value ~= result[name] then
        errors.raise(
          "INVALID_ARGS",
          "%s and %s are one argument, and differ. Give only one.",
          spellings[name],
          spelling
        )
      end
    end
  end
  return result
end

---@param value any
---@param rules? pinsh.Schema
---@return any
function normalize(value, rules)
  if not rules or rules.const ~= nil then -- a confirmation counts only as it is asked for
    return value
  elseif type(value) == "string" then
    value = from_text(value, rules)
  end
  if rules.type == "object" and json.type(value) == "object" then
    return normalize_object(value, rules)
  elseif rules.type == "array" and json.type(value) == "array" then
    for index, item in ipairs(value) do
      value[index] = normalize(item, rules.items)
    end
  end
  return value
end

---Gives the arguments with the schema's own names, types and spellings, and without those that mean nothing.
---@param given any
---@param rules pinsh.Schema the tool's
---@return any
function arguments.normalize(given, rules)
  local result = normalize(given, rules)
  if type(result) == "table" then
    for _, name in ipairs(FOREIGN) do
      result[name] = nil
    end
  end
  return result
end

return arguments
