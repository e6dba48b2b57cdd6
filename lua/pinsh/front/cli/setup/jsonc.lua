-- Edits JSON that may have comments and trailing commas. Every byte outside the edited value stays as it is.
local errors = require("pinsh.errors")
local json = require("pinsh.json")
local jsonc = require("pinsh.formats.jsonc")

---@class pinsh.JsoncDocument: pinsh.SettingsDocument
---@field private root? pinsh.JsoncNode
local Document = {}
Document.__index = Document

---@param text string
---@param checked? table<integer, integer> as for jsonc.parse
---@return pinsh.JsoncDocument
function Document.open(text, checked)
  return setmetatable({ text = text, root = jsonc.parse(text, checked) }, Document)
end

---Replaces the bytes `from` to `to`. The top-level values that lie wholly outside them are not read again.
---@private
---@param from integer
---@param to integer
---@param inserted string
---@return pinsh.JsoncDocument
function Document:splice(from, to, inserted)
  local checked, shift = {}, #inserted - (to - from + 1)
  for _, member in ipairs(jsonc.members(self.text, self.root)) do
    local value = member.value
    if value.to < from then
      checked[value.from] = value.to
    elseif value.from > to then
      checked[value.from + shift] = value.to + shift
    end
  end
  return Document.open(self.text:sub(1, from - 1) .. inserted .. self.text:sub(to + 1), checked)
end

---@private
---@param holder pinsh.JsoncNode
---@param key string|integer
---@return pinsh.JsoncMember?
function Document:member(holder, key)
  if type(key) == "string" and holder.kind ~= "object" then
    errors.raise("SETUP_UNSURE", "what should hold %q is not an object", key)
  elseif type(key) == "number" and holder.kind ~= "array" then
    errors.raise("SETUP_UNSURE", "what should be a list is not one")
  end
  local found
  for _, member in ipairs(jsonc.members(self.text, holder)) do
    if member.key == key and found then
      errors.raise("SETUP_UNSURE", "it has %q twice", key)
    elseif member.key == key then
      found = member
    end
  end
  return found
end

---Follows a path as far as the text has it.
---@private
---@param keys pinsh.KeyPath
---@return pinsh.JsoncNode holder the last object or array on the way
---@return integer depth of the key that was looked for in it
---@return pinsh.JsoncMember? member when the whole path is there
function Document:locate(keys)
  local holder, depth = assert(self.root), 1
  local member = self:member(holder, keys[1])
  while member and depth < #keys do
    holder, depth = member.value, depth + 1
    member = self:member(holder, keys[depth])
  end
  return holder, depth, member
end

---@param keys pinsh.KeyPath
---@return any
function Document:get(keys)
  local member = self.root and select(3, self:locate(keys))
  return jsonc.decode(self.text, member and member.value)
end

---@private
---@param at integer
---@return string line_start a line break, and the indentation of the line that holds `at`
function Document:line_start(at)
  while at > 1 and self.text:byte(at - 1) ~= 10 do
    at = at - 1
  end
  return (self.text:find("\r\n", 1, true) and "\r\n" or "\n") .. self.text:match("^[ \t]*", at)
end

---Adds a member at the end of an object or an array, laid out as the rest of the text is.
---@private
---@param holder pinsh.JsoncNode
---@param key string|integer
---@param written string its value
---@return pinsh.JsoncDocument
function Document:append(holder, key, written)
  local text, members = self.text, jsonc.members(self.text, holder)
  local last, outer = members[#members], self:line_start(holder.from)
  local step = text:match('\n([ \t]+)"') or "  "
  local name = type(key) == "string" and json.encode(key) .. ": " or ""
  local from = last and last.value.to + 1 or holder.from + 1
  -- What lies between the last member and the closing bracket: a comma, comments, and then blank space.
  local gap = text:sub(from, holder.to - 1)
  local content = gap:match("^.*%S") or ""
  content = content .. (gap:match("^([^%S\r\n]*)[\r\n]", #content + 1) or "") -- those spaces may end a comment
  local blank = gap:sub(#content + 1)
  local parts = {
    last and not last.comma and "," or "",
    content,
    outer .. step .. name .. written,
    last and last.comma and "," or "",
    blank:find("^[ \t\r]*\n") and blank or outer,
  }
  return self:splice(from, holder.to - 1, table.concat(parts))
end

---@param value any plain, or a list of plain values
---@return string
local function written(value)
  if type(value) ~= "table" then
    return json.encode(value)
  end
  local items = {}
  for index, item in ipairs(value) do
    items[index] = json.encode(item)
  end
  return "[" .. table.concat(items, ", ") .. "]"
end

---@param keys pinsh.KeyPath an index may be one past the end of its array
---@param value any
---@return pinsh.JsoncDocument
function Document:set(keys, value)
  if not self.root then
    local ends_a_line = self.text == "" or self.text == "\u{FEFF}" or self.text:sub(-1) == "\n"
    return Document.open(self.text .. (ends_a_line and "{}\n" or "\n{}\n")):set(keys, value)
  end
  local holder, depth, member = self:locate(keys)
  if depth < #keys then
    return self:append(holder, keys[depth], type(keys[depth + 1]) == "string" and "{}" or "[]"):set(keys, value)
  elseif not member then
    return self:append(holder, keys[depth], written(value))
  elseif json.encode(jsonc.decode(self.text, member.value)) == json.encode(value) then
    return self
  elseif jsonc.comments(self.text, member.value.from, member.value.to)[1] then
    errors.raise("SETUP_UNSURE", "the change would lose a comment")
  end
  return self:splice(member.value.from, member.value.to, written(value))
end

---@param keys pinsh.KeyPath
---@return pinsh.JsoncDocument
function Document:remove(keys)
  if not self.root then
    return self
  end
  local holder, _, member = self:locate(keys)
  if not member then
    return self
  end
  local text, members = self.text, jsonc.members(self.text, holder)
  local to, line_start = member.comma or member.value.to, self:line_start(member.from)
  -- The last member takes the comma before it along.
  local previous = not member.comma and members[#members - 1]
  local from = previous and previous.comma or holder.from + 1
  local kept = text:sub(previous and from + 1 or from, member.from - 1)
  for _, comment in ipairs(jsonc.comments(text, member.from, to)) do
    kept = kept .. comment .. line_start
  end
  if text:find("^[ \t\r]*\n", to + 1) and kept:sub(-#line_start) == line_start then
    kept = kept:sub(1, -#line_start - 1)
  end
  return self:splice(from, to, kept)
end

return Document
