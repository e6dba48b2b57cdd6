-- The messages between a script's process and the engine: plain data, exactly as it was.
-- It is Lua rather than cjson so that all the memory it takes counts against the script's cap.
local wire = {}

local DEEPEST = 16

wire.HEADER = 4

---@param value any
---@param out string[]
---@param depth integer
local function put(value, out, depth)
  local kind = math.type(value) or type(value)
  if kind == "table" and depth < DEEPEST then
    out[#out + 1] = "{"
    for key, item in next, value do
      put(key, out, depth + 1)
      put(item, out, depth + 1)
    end
    out[#out + 1] = "}"
  elseif kind == "string" then
    out[#out + 1] = string.pack("<c1s4", "s", value)
  elseif kind == "integer" then
    out[#out + 1] = string.pack("<c1i8", "i", value)
  elseif kind == "float" then
    out[#out + 1] = string.pack("<c1d", "d", value)
  elseif kind == "boolean" then
    out[#out + 1] = value and "t" or "f"
  else
    error(kind == "table" and "tables are nested too deeply" or ("a %s is not plain data"):format(kind), 0)
  end
end

---One message with its length in front.
---@param message table
---@return string
function wire.encode(message)
  local out = {}
  put(message, out, 0)
  return string.pack("<s4", table.concat(out))
end

local formats = { s = "<s4", i = "<i8", d = "<d" }

---@param bytes string
---@param at integer
---@param depth integer
---@return any value, integer next
local function take(bytes, at, depth)
  local tag = bytes:sub(at, at)
  if formats[tag] then
    return string.unpack(formats[tag], bytes, at + 1)
  elseif tag == "t" or tag == "f" then
    return tag == "t", at + 1
  end
  assert(tag == "{" and depth < DEEPEST, "malformed message")
  local value = {}
  at = at + 1
  while bytes:sub(at, at) ~= "}" do
    local key, past_key = take(bytes, at, depth + 1)
    value[key], at = take(bytes, past_key, depth + 1)
  end
  return value, at + 1
end

---The size of the body that follows `header`.
---@param header string
---@return integer
function wire.size(header)
  return (string.unpack("<I4", header))
end

---Raises when `body` is not what `encode` put after the header.
---@param body string
---@return any
function wire.decode(body)
  return (take(body, 1, 0))
end

return wire
