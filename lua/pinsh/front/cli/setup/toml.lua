-- Edits TOML. Every byte outside the edited value stays as it is.
local errors = require("pinsh.errors")
local formats = require("pinsh.formats")
local json = require("pinsh.json")
local toml = require("pinsh.formats.toml")

local ITEMS_PER_LINE = 6

---@class pinsh.TomlDocument: pinsh.SettingsDocument
---@field private statements pinsh.TomlStatement[]
---@field private line_end string
local Document = {}
Document.__index = Document

---@param text string
---@return pinsh.TomlDocument
function Document.open(text)
  local line_end = text:find("\r\n", 1, true) and "\r\n" or "\n"
  return setmetatable({ text = text, statements = toml.parse(text), line_end = line_end }, Document)
end

---@param first pinsh.KeyPath
---@param second pinsh.KeyPath
---@return integer count of the keys that both start with
local function shared_depth(first, second)
  local depth = 0
  while first[depth + 1] and first[depth + 1] == second[depth + 1] do
    depth = depth + 1
  end
  return depth
end

---Refuses a path that leads into an inline table or an array of tables, or through a table that is there twice.
---@private
---@param keys pinsh.KeyPath
function Document:check_editable(keys)
  local headers = {}
  for _, statement in ipairs(self.statements) do
    local depth = #statement.path
    if shared_depth(statement.path, keys) == depth then
      if statement.kind ~= "table" and depth < #keys then
        errors.raise("SETUP_UNSURE", "it does not have a table such as [%s]", table.concat(keys, ".", 1, depth))
      elseif headers[depth] then
        errors.raise("SETUP_UNSURE", "it has %s twice", table.concat(statement.path, "."))
      end
      headers[depth] = true
    end
  end
end

---@param keys pinsh.KeyPath
---@return any
function Document:get(keys)
  return formats.dig(toml.decode(self.statements), keys)
end

---A plain value is written as in JSON, but TOML does not allow DEL in a string.
---@param value any
---@return string
local function written_plain(value)
  return (json.encode(value):gsub("\127", "\\u007F"))
end

---@private
---@param list any[]
---@param first integer the first item to write
---@return string
function Document:written_items(list, first)
  local parts = {}
  for index = first, #list do
    local wraps = index > 1 and (index - 1) % ITEMS_PER_LINE == 0
    table.insert(parts, wraps and "," .. self.line_end .. "  " or index > 1 and ", " or "")
    table.insert(parts, written_plain(list[index]))
  end
  return table.concat(parts)
end

---@private
---@param value any plain, or a list of plain values
---@return string
function Document:written(value)
  return type(value) == "table" and "[" .. self:written_items(value, 1) .. "]" or written_plain(value)
end

---@private
---@param from integer
---@param to integer
---@param inserted string
---@return pinsh.TomlDocument
function Document:splice(from, to, inserted)
  return Document.open(self.text:sub(1, from - 1) .. inserted .. self.text:sub(to + 1))
end

---@private
---@param statement pinsh.TomlStatement
---@param value any
---@return pinsh.TomlDocument
function Document:replace(statement, value)
  local old, last_item_to = statement.value, statement.last_item_to
  if json.encode(old) == json.encode(value) then
    return self
  elseif last_item_to and type(value) == "table" and shared_depth(old, value) == #old then
    return self:splice(last_item_to + 1, last_item_to, self:written_items(value, #old + 1))
  elseif statement.comments[1] then
    errors.raise("SETUP_UNSURE", "the change would lose a comment")
  end
  return self:splice(assert(statement.value_from), statement.to, self:written(value))
end

---@private
---@param after? pinsh.TomlStatement by default, the lines go at the end
---@param lines string[]
---@return pinsh.TomlDocument
function Document:insert(after, lines)
  local text = self.text
  local feed = after and text:find("\n", after.to, true) or #text
  local unended = feed > 0 and text:sub(feed, feed) ~= "\n" and self.line_end or ""
  return self:splice(feed + 1, feed, unended .. table.concat(lines, self.line_end) .. self.line_end)
end

---A new key goes after the last one of its table. A new table goes after the rest of its server's entry.
---@private
---@param keys pinsh.KeyPath
---@param value any
---@return pinsh.TomlDocument
function Document:add(keys, value)
  local table_depth = #keys - 1
  local sibling, relative
  for _, statement in ipairs(self.statements) do
    local shared = shared_depth(statement.path, keys)
    if shared >= table_depth and statement.header_depth <= table_depth then
      sibling = statement
    elseif shared >= 2 and statement.header_depth >= 2 then
      relative = statement
    end
  end
  local equals = " = " .. self:written(value)
  if sibling then
    return self:insert(sibling, { table.concat(keys, ".", sibling.header_depth + 1) .. equals })
  end
  local lines = { ("[%s]"):format(table.concat(keys, ".", 1, table_depth)), keys[#keys] .. equals }
  if self.text ~= "" then
    table.insert(lines, 1, "")
  end
  return self:insert(relative, lines)
end

---@param keys pinsh.KeyPath of bare keys
---@param value any
---@return pinsh.TomlDocument
function Document:set(keys, value)
  self:check_editable(keys)
  for _, statement in ipairs(self.statements) do
    if statement.kind == "value" and #statement.path == #keys and shared_depth(statement.path, keys) == #keys then
      return self:replace(statement, value)
    end
  end
  return self:add(keys, value)
end

---@param keys pinsh.KeyPath
---@return pinsh.TomlDocument
function Document:remove(keys)
  self:check_editable(keys)
  local text = self.text
  for index = #self.statements, 1, -1 do
    local statement = self.statements[index]
    if shared_depth(statement.path, keys) == #keys then
      local before = text:sub(1, statement.from - 1)
      local after = text:sub(text:match("^[ \t]*\r?\n?()", statement.to + 1))
      for _, comment in ipairs(statement.comments) do
        before = before .. comment .. self.line_end
      end
      -- The blank line above a header goes with it, unless it still separates something.
      if statement.kind ~= "value" and (after == "" or after:find("^\r?\n")) then
        before = before:gsub("\n\r?\n$", "\n")
      end
      text = before .. after
    end
  end
  return Document.open(text)
end

return Document
