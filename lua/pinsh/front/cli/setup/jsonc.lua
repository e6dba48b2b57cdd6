-- Edits pinsh's entry in JSON that may have comments and trailing commas. Every other byte stays as it is.
local errors = require("pinsh.errors")
local json = require("pinsh.json")

local NAME = "pinsh"
local MAX_DEPTH = 200

---A value, by its place in the text.
---@class pinsh.JsoncNode
---@field from integer
---@field to integer
---@field kind "object"|"array"|"plain"
---@field members pinsh.JsoncMember[]

---@class pinsh.JsoncMember
---@field key string in an array, the index
---@field from integer
---@field value pinsh.JsoncNode
---@field comma? integer

---@class pinsh.JsoncReader
---@field text string
---@field at integer
---@field comments {from: integer, text: string}[]
local Reader = {}
Reader.__index = Reader

---@param expected string
function Reader:fail(expected)
  local _, feeds = self.text:sub(1, self.at - 1):gsub("\n", "")
  errors.raise("SETUP_UNSURE", "it is not JSON: line %d should have %s", feeds + 1, expected)
end

---Moves past spaces and comments.
---@return string character the next one
function Reader:peek()
  while true do
    self.at = self.text:match("^%s*()", self.at)
    local comment = self.text:match("^//[^\r\n]*", self.at) or self.text:match("^/%*.-%*/", self.at)
    if not comment then
      return self.text:sub(self.at, self.at)
    end
    table.insert(self.comments, { from = self.at, text = comment })
    self.at = self.at + #comment
  end
end

---@param character string
---@return integer? place where it was, if it came next
function Reader:take(character)
  if self:peek() == character then
    self.at = self.at + 1
    return self.at - 1
  end
end

---@return string written
function Reader:string()
  local from = self.at
  if not self:take('"') then
    self:fail("a name in double quotes")
  end
  repeat
    local stop = self.text:find('["\\\n]', self.at)
    local character = stop and self.text:sub(stop, stop)
    if not stop or character == "\n" then
      self:fail("a closing quote")
    end
    self.at = stop + (character == "\\" and 2 or 1)
  until character == '"'
  return self.text:sub(from, self.at - 1)
end

---@param node pinsh.JsoncNode
---@param depth integer
function Reader:members(node, depth)
  local closer = node.kind == "object" and "}" or "]"
  while not self:take(closer) do
    local last = node.members[#node.members]
    if last and not last.comma then
      self:fail("a comma or " .. closer)
    end
    local member = { from = self.at, key = tostring(#node.members + 1) }
    if node.kind == "object" then
      local written = self:string()
      member.key = json.decode(written) or written
      if not self:take(":") then
        self:fail("a colon")
      end
    end
    member.value = self:value(depth + 1)
    member.comma = self:take(",")
    table.insert(node.members, member)
  end
end

---@param depth integer
---@return pinsh.JsoncNode
function Reader:value(depth)
  local first = self:peek()
  local node = { from = self.at, kind = "plain", members = {} }
  if depth > MAX_DEPTH then
    self:fail(("no more than %d levels"):format(MAX_DEPTH))
  elseif first == "{" or first == "[" then
    node.kind, self.at = first == "{" and "object" or "array", self.at + 1
    self:members(node, depth)
  elseif first == '"' then
    self:string()
  else
    local word = self.text:match("^[%w.+-]*", self.at)
    if json.decode(word) == nil then
      self:fail("a value")
    end
    self.at = self.at + #word
  end
  node.to = self.at - 1
  return node
end

---@param text string
---@return pinsh.JsoncNode? root nil when there is nothing but comments
---@return {from: integer, text: string}[] comments
local function parse(text)
  local reader = setmetatable({ text = text, at = text:match("^\u{FEFF}()") or 1, comments = {} }, Reader)
  local root = reader:peek() ~= "" and reader:value(0) or nil
  if reader:peek() ~= "" then
    reader:fail("nothing more")
  end
  return root, reader.comments
end

---@param object? pinsh.JsoncNode
---@param key string
---@return pinsh.JsoncMember?
local function member_of(object, key)
  if object and object.kind ~= "object" then
    errors.raise("SETUP_UNSURE", "what should hold %q is not an object", key)
  end
  local found
  for _, member in ipairs(object and object.members or {}) do
    if member.key == key and found then
      errors.raise("SETUP_UNSURE", "it has %q twice", key)
    elseif member.key == key then
      found = member
    end
  end
  return found
end

---@param text string
---@param servers string
---@return pinsh.JsoncNode? root, pinsh.JsoncNode? list, pinsh.JsoncMember? entry
local function locate(text, servers)
  local root = parse(text)
  local list = member_of(root, servers)
  return root, list and list.value, member_of(list and list.value, NAME)
end

---@param text string
---@param node pinsh.JsoncNode
---@return any
local function decode(text, node)
  if node.kind == "plain" then
    return (json.decode(text:sub(node.from, node.to)))
  end
  local value = node.kind == "array" and json.array() or {}
  for index, member in ipairs(node.members) do
    value[node.kind == "array" and index or member.key] = decode(text, member.value)
  end
  return value
end

---@param text string
---@param at integer
---@return string
local function indentation_at(text, at)
  while at > 1 and text:byte(at - 1) ~= 10 do
    at = at - 1
  end
  return text:match("^[ \t]*", at)
end

---Adds a member at the end of an object, laid out as the rest of the text is.
---@param text string
---@param object pinsh.JsoncNode
---@param key string
---@param written string its value
---@return string
local function append(text, object, key, written)
  local line_end, step = text:match("\r\n") or "\n", text:match('\n([ \t]+)"') or "  "
  local outer, last = line_end .. indentation_at(text, object.from), object.members[#object.members]
  local content_end = object.to - 1
  while text:find("^%s", content_end) do
    content_end = content_end - 1
  end
  content_end = content_end + #(text:match("^([^%S\r\n]*)[\r\n]", content_end + 1) or "") -- they may end a comment
  local before, after = text:sub(1, content_end), text:sub(content_end + 1)
  if last and not last.comma then
    before = before:sub(1, last.value.to) .. "," .. before:sub(last.value.to + 1)
  end
  if not after:find("^[ \t\r]*\n") then
    after = outer .. after:match("^%s*(.*)")
  end
  return ("%s%s%s%s: %s%s"):format(before, outer, step, json.encode(key), written, last and last.comma and "," or "")
    .. after
end

---@type pinsh.SettingsFormat
return {
  entry = function(text, servers)
    local _, _, entry = locate(text, servers)
    member_of(entry and entry.value, "command")
    return entry and decode(text, entry.value)
  end,

  set = function(text, servers, key, written)
    while true do
      local root, list, entry = locate(text, servers)
      if not root then
        text = text .. ((text == "" or text:find("\n$")) and "{}\n" or "\n{}\n")
      elseif not list then
        text = append(text, root, servers, "{}")
      elseif not entry then
        text = append(text, list, NAME, "{}")
      else
        local old = member_of(entry.value, key)
        return old and text:sub(1, old.value.from - 1) .. written .. text:sub(old.value.to + 1)
          or append(text, entry.value, key, written)
      end
    end
  end,

  remove = function(text, servers)
    local _, list, entry = locate(text, servers)
    if not (list and entry) then
      return text
    end
    local to, kept = entry.comma or entry.value.to, {}
    local before, after = text:sub(1, entry.from - 1), text:sub(to + 1)
    local new_line = (text:match("\r\n") or "\n") .. indentation_at(text, entry.from)
    for _, comment in ipairs(select(2, parse(text))) do
      if comment.from > entry.from and comment.from < to then
        table.insert(kept, comment.text .. new_line)
      end
    end
    local previous = not entry.comma and list.members[#list.members - 1]
    if previous then
      before = before:sub(1, previous.comma - 1) .. before:sub(previous.comma + 1)
    end
    before = before .. table.concat(kept)
    if after:find("^[ \t\r]*\n") and before:sub(-#new_line) == new_line then
      before = before:sub(1, -#new_line - 1)
    end
    return before .. after
  end,

  contents = function(text, servers)
    local root, comments = parse(text)
    local found, ours = {}, "/" .. servers .. "/" .. NAME
    for _, comment in ipairs(comments) do
      table.insert(found, comment.text)
    end
    local function walk(node, place)
      if place == ours then
        return
      elseif not node.members[1] and place ~= "" and place ~= "/" .. servers then
        table.insert(found, place .. " = " .. (node.kind == "plain" and text:sub(node.from, node.to) or node.kind))
      end
      for _, member in ipairs(node.members) do
        walk(member.value, place .. "/" .. member.key)
      end
    end
    if root then
      walk(root, "")
    end
    return found
  end,
}
