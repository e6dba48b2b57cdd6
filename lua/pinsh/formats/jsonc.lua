-- Reads JSON that may have comments and trailing commas. Such a file can have megabytes, so one pass checks all of it,
-- and a value's members are listed only when they are asked for.
local formats = require("pinsh.formats")
local json = require("pinsh.json")

local jsonc = {}

local byte, match = string.byte, string.match
local QUOTE, COMMA, SLASH, COLON, BACKSLASH = byte('",/:\\', 1, -1)
local OPEN_OBJECT, CLOSE_OBJECT, OPEN_ARRAY, CLOSE_ARRAY = byte("{}[]", 1, -1)
local KINDS = { [OPEN_OBJECT] = "object", [OPEN_ARRAY] = "array" }
local WORDS = { ["true"] = true, ["false"] = true, null = true }

---A value, by its place in the text.
---@class pinsh.JsoncNode
---@field from integer
---@field to integer
---@field kind "object"|"array"|"plain"
---@field members? pinsh.JsoncMember[] once they have been listed

---@class pinsh.JsoncMember
---@field key string|integer in an array, the index
---@field from integer
---@field value pinsh.JsoncNode
---@field comma? integer

---@param text string
---@param at integer
---@param expected string
local function fail(text, at, expected)
  formats.fail("JSON", text, at, expected)
end

---@param text string
---@param at integer
---@return integer? past nil when no comment starts here
local function skip_comment(text, at)
  return match(text, "^//[^\r\n]*()", at) or match(text, "^/%*.-%*/()", at)
end

---Moves past spaces and comments.
---@param text string
---@param at integer
---@return integer at
---@return integer? byte the one there
local function next_token(text, at)
  while true do
    at = match(text, "^%s*()", at)
    local first = byte(text, at)
    local past = first == SLASH and skip_comment(text, at)
    if not past then
      return at, first
    end
    at = past
  end
end

---@param text string
---@param at integer of the opening quote
---@return integer past
local function skip_string(text, at)
  at = match(text, '^[^"\\\n]*()', at + 1)
  while byte(text, at) == BACKSLASH and at < #text do
    at = match(text, '^[^"\\\n]*()', at + 2)
  end
  if byte(text, at) ~= QUOTE then
    fail(text, at, "a closing quote")
  end
  return at + 1
end

---Moves past a member's name and its colon.
---@param text string
---@param at integer
---@return integer past
local function skip_name(text, at)
  local past = match(text, '^"[^"\\\n]*":()', at)
  if past then
    return past
  elseif byte(text, at) ~= QUOTE then
    fail(text, at, "a name in double quotes")
  end
  local colon, found = next_token(text, skip_string(text, at))
  if found ~= COLON then
    fail(text, colon, "a colon")
  end
  return colon + 1
end

---@param text string
---@param from integer
---@param past integer
---@return pinsh.JsoncNode
local function new_node(text, from, past)
  return { from = from, to = past - 1, kind = KINDS[byte(text, from)] or "plain" }
end

---@param text string
---@param at integer of the opening quote
---@return string
local function name_at(text, at)
  local written = text:sub(at, skip_string(text, at) - 1)
  return json.decode(written) or written
end

---Checks one value, and moves past it.
---@param text string
---@param at integer
---@param first? integer the byte there
---@param depth integer
---@param members? pinsh.JsoncMember[] gets the value's own members
---@param checked? table<integer, integer> from the start of a member's value to its end, for those checked before
---@return integer past
local function skip_value(text, at, first, depth, members, checked)
  if first == QUOTE then
    return skip_string(text, at)
  elseif not KINDS[first] then
    local word = match(text, "^[%w.+-]*", at)
    if not (WORDS[word] or tonumber(word)) then
      fail(text, at, "a value")
    end
    return at + #word
  elseif depth > formats.MAX_DEPTH then
    fail(text, at, ("no more than %d levels"):format(formats.MAX_DEPTH))
  end
  local is_object = first == OPEN_OBJECT
  local closer = is_object and CLOSE_OBJECT or CLOSE_ARRAY
  at, first = next_token(text, at + 1)
  while first ~= closer do
    local from = at
    if is_object then
      at, first = next_token(text, skip_name(text, at))
    end
    local past = checked and checked[at] and checked[at] + 1 or skip_value(text, at, first, depth + 1)
    local value_from = at
    at, first = next_token(text, past)
    if members then
      local key = is_object and name_at(text, from) or #members + 1
      local value = new_node(text, value_from, past)
      members[#members + 1] = { key = key, from = from, value = value, comma = first == COMMA and at or nil }
    end
    if first == COMMA then
      at, first = next_token(text, at + 1)
    elseif first ~= closer then
      fail(text, at, "a comma or " .. string.char(closer))
    end
  end
  return at + 1
end

---Raises BAD_SYNTAX.
---@param text string
---@param checked? table<integer, integer> from the start to the end of top-level values that need no second check
---@return pinsh.JsoncNode? root nil when there is nothing but comments
function jsonc.parse(text, checked)
  local from, first = next_token(text, formats.start(text))
  if not first then
    return nil
  end
  local members = {}
  local root = new_node(text, from, skip_value(text, from, first, 0, members, checked))
  root.members = members
  local at, more = next_token(text, root.to + 1)
  if more then
    fail(text, at, "nothing more")
  end
  return root
end

---@param text string
---@param node? pinsh.JsoncNode
---@return pinsh.JsoncMember[] members in the order of the text
function jsonc.members(text, node)
  if not node then
    return {}
  elseif not node.members then
    node.members = {}
    skip_value(text, node.from, byte(text, node.from), 0, node.members)
  end
  return node.members
end

---Where a name is written twice, the last one counts, as it does in JavaScript.
---@param text string
---@param node? pinsh.JsoncNode
---@param keys pinsh.KeyPath
---@return pinsh.JsoncNode?
function jsonc.find(text, node, keys)
  for _, key in ipairs(keys) do
    local members = jsonc.members(text, node)
    node = nil
    for _, member in ipairs(members) do
      if member.key == key then
        node = member.value
      end
    end
  end
  return node
end

---@param text string
---@param node? pinsh.JsoncNode
---@return any
function jsonc.decode(text, node)
  if not node then
    return nil
  elseif node.kind == "plain" then
    return (json.decode(text:sub(node.from, node.to)))
  end
  local value = node.kind == "array" and json.array() or {}
  for _, member in ipairs(jsonc.members(text, node)) do
    value[member.key] = jsonc.decode(text, member.value)
  end
  return value
end

---@param text string
---@param from integer outside any string or comment
---@param to integer
---@return string[] comments those that start in the range
function jsonc.comments(text, from, to)
  local comments = {}
  local at = text:find('["/]', from)
  while at and at <= to do
    local past = skip_comment(text, at)
    if past then
      table.insert(comments, text:sub(at, past - 1))
    end
    at = text:find('["/]', past or skip_string(text, at))
  end
  return comments
end

return jsonc
