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

-- The only item of an empty array while cjson reads the text.
local EMPTY = -1.2345678901234e-271
local EMPTY_TEXT = ("%.17g"):format(EMPTY)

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
---@param most_items? integer in all its arrays and objects, since each costs far more memory than its text
---@return any value nil when the text is not JSON
---@return string? problem
function json.decode(source, most_items)
  local valid, bad_byte = utf8.len(source)
  if not valid then
    return nil, ("not UTF-8 at byte %d"):format(bad_byte)
  end
  source = source:sub(1, 3) == "\u{FEFF}" and source:sub(4) or source
  local filled = core.fill_empty_arrays(source, EMPTY_TEXT, most_items)
  if not filled then
    return nil, ("over %d items"):format(most_items)
  elseif source:find("\0", 1, true) then
    return nil, "it has a NUL byte" -- where cjson would stop reading, without a word
  end
  local ok, value = pcall(cjson.decode, filled)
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
