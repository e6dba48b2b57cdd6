-- JSON. cjson 2.1.0 reads it, with mending: it reads 1 as 1.0, confuses [] with {}, and lets bad UTF-8 through.
local cjson = require("cjson").new()
local core = require("pinsh.core.json")

local json = { null = cjson.null, MAX_DEPTH = 64 }

cjson.decode_max_depth(json.MAX_DEPTH)
cjson.decode_invalid_numbers(false)

local Array = {}

---Marks a table as an array, so that it is written as [] when empty. Decoded arrays are marked.
---@generic T: table
---@param items? T
---@return T
function json.array(items)
  return setmetatable(items or {}, Array)
end

---@param value any
---@return "null"|"boolean"|"integer"|"number"|"string"|"array"|"object"|string
function json.type(value)
  local kind = type(value)
  if kind == "table" then
    return (value[1] ~= nil or getmetatable(value) == Array) and "array" or "object"
  elseif value == nil or value == json.null then
    return "null"
  end
  return kind == "number" and math.type(value) == "integer" and "integer" or kind
end

-- Stands in for an empty array while cjson reads the text.
local EMPTY = -1.2345678901234e-271
local EMPTY_ARRAY = ("[%.17g]"):format(EMPTY)

---@param source string
---@param from integer just past an opening quote
---@return integer past just past the closing one
local function skip_string(source, from)
  local at = source:find('["\\]', from)
  while at and source:byte(at) == 92 do
    at = source:find('["\\]', at + 2)
  end
  return (at or #source) + 1
end

---Goes from bracket to bracket, which is many times faster than a search for a pattern.
---@param source string
---@return boolean
local function may_have_empty_array(source)
  local at = source:find("[", 1, true)
  while at and not source:find("^%s*%]", at + 1) do
    at = source:find("[", at + 1, true)
  end
  return at ~= nil
end

---@param source string
---@return string
local function mark_empty_arrays(source)
  if not may_have_empty_array(source) then
    return source
  end
  local parts, copied, at = {}, 0, source:find('["[]')
  while at do
    local past = source:match("^%[%s*%]()", at)
    if past then
      parts[#parts + 1] = source:sub(copied + 1, at - 1) .. EMPTY_ARRAY
      copied = past - 1
    end
    at = source:find('["[]', past or source:byte(at) == 34 and skip_string(source, at + 1) or at + 1)
  end
  return table.concat(parts) .. source:sub(copied + 1)
end

local function restore(value)
  local kind = type(value)
  if kind == "number" then
    return math.tointeger(value) or value
  elseif kind ~= "table" then
    return value
  elseif value[1] == EMPTY then
    return json.array()
  end
  for key, item in pairs(value) do
    if type(item) ~= "string" then
      value[key] = restore(item)
    end
  end
  return value[1] ~= nil and json.array(value) or value
end

---@param source string may start with a byte order mark
---@return any value nil when the text is not JSON
---@return string? problem
function json.decode(source)
  local valid, bad_byte = utf8.len(source)
  if not valid then
    return nil, ("not UTF-8 at byte %d"):format(bad_byte)
  end
  source = source:sub(1, 3) == "\u{FEFF}" and source:sub(4) or source
  local ok, value = pcall(cjson.decode, mark_empty_arrays(source))
  if ok then
    return restore(value)
  end
  local problem = select(2, pcall(cjson.decode, source)) -- for a position in the text as it was written
  return nil, problem:find("too many nested") and ("nested over %d deep"):format(json.MAX_DEPTH) or problem
end

---@param value number
---@return string
local function float_text(value)
  assert(value - value == 0, "JSON has no infinity or NaN")
  local short = ("%.15g"):format(value)
  return ((tonumber(short) == value and short or ("%.17g"):format(value)):gsub(",", "."))
end

---Keys are sorted, so equal values give equal text. Bytes that are not UTF-8 become U+FFFD.
---@param value any
---@param pretty? boolean indented, instead of on one line
---@return string
function json.encode(value, pretty)
  return core.encode(value, pretty, Array, float_text)
end

return json
