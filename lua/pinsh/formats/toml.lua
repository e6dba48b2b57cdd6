-- Reads TOML as a list of statements. It checks the syntax, but not whether a key is defined twice.
local formats = require("pinsh.formats")
local json = require("pinsh.json")

local toml = {}

local ESCAPES = { b = "\b", t = "\t", n = "\n", f = "\f", r = "\r", e = "\27", ['"'] = '"', ["\\"] = "\\" }
local HEX_DIGITS = { x = 2, u = 4, U = 8 }
local BOOLEANS = { ["true"] = true, ["false"] = false }

---A table's header, or a key with its value.
---@class pinsh.TomlStatement
---@field kind "table"|"array of tables"|"value"
---@field from integer
---@field to integer
---@field path string[] the whole key, with the part that its table's header gave
---@field header_depth integer how many keys of the path the header gave
---@field value? any a date or a time is its text
---@field value_from? integer
---@field last_item_to? integer where the last item ends, if the value is an array that has one
---@field comments string[] those inside the value

---@class pinsh.TomlReader
---@field text string
---@field at integer
---@field comments string[]
---@field last_item_to? integer
local Reader = {}
Reader.__index = Reader

---@param expected string
---@return any never
function Reader:fail(expected)
  return formats.fail("TOML", self.text, self.at, expected)
end

---Moves past the pattern, if it comes next.
---@param pattern string
---@return string? taken
function Reader:take(pattern)
  local taken = self.text:match("^" .. pattern, self.at)
  self.at = self.at + #(taken or "")
  return taken
end

---Moves past spaces, line breaks and comments.
function Reader:skip()
  while self:take("%s*") and self.text:find("^#", self.at) do
    table.insert(self.comments, self:take("[^\r\n]*"))
  end
end

---Reads what follows a backslash.
---@return string
function Reader:escape()
  if self:take("[ \t]*\r?\n%s*") then
    return ""
  end
  local letter = self:take(".")
  local digits = HEX_DIGITS[letter] and self:take(("%x"):rep(HEX_DIGITS[letter]))
  local code = digits and tonumber(digits, 16)
  return ESCAPES[letter] or code and code <= 0x10FFFF and utf8.char(code) or self:fail("a valid escape")
end

---@return string? value nil when no string comes next
function Reader:string()
  local from = self.at
  local quote = self:take('"""') or self:take("'''") or self:take("[\"']")
  if not quote then
    return nil
  end
  local mark, is_long, parts = quote:sub(1, 1), #quote == 3, {}
  local plain = ("[^%s%s%s]+"):format(mark, mark == '"' and "\\" or "", is_long and "" or "\n")
  if is_long then
    self:take("\r?\n")
  end
  while not self:take(quote) do
    local part = self:take(plain) or self:take(mark) or self:take("\\") and self:escape()
    if not part then
      self.at = from
      self:fail("a closing quote")
    end
    table.insert(parts, part)
  end
  return table.concat(parts) .. (is_long and self:take(mark .. "*") or "") -- a long string may end with its own quotes
end

---@param path string[] gets the key's parts
---@return string[] path
function Reader:key(path)
  repeat
    self:take("[ \t]*")
    table.insert(path, self:string() or self:take("[%w_-]+") or self:fail("a key"))
    self:take("[ \t]*")
  until not self:take("%.")
  return path
end

---The table that holds the last key of a path. Missing tables are made, and an array of tables stands for its last.
---@param root table
---@param path string[]
---@return table
local function holder_of(root, path)
  for index = 1, #path - 1 do
    if type(root[path[index]]) ~= "table" then
      root[path[index]] = {}
    end
    local child = root[path[index]]
    root = type(child[#child]) == "table" and child[#child] or child
  end
  return root
end

---Reads the items of an array or an inline table, up to its closing bracket.
---@param closer string
---@param read_item fun()
function Reader:items(closer, read_item)
  local last_item_to
  self:skip()
  while not self:take("%" .. closer) do
    read_item()
    last_item_to = self.at - 1
    self:skip()
    if not self:take(",") and self.text:sub(self.at, self.at) ~= closer then
      self:fail("a comma or " .. closer)
    end
    self:skip()
  end
  self.last_item_to = last_item_to
end

function Reader:equals()
  if not self:take("=[ \t]*") then
    self:fail("an equals sign")
  end
end

---@param depth integer
---@return any
function Reader:value(depth)
  if depth > formats.MAX_DEPTH then
    self:fail(("no more than %d levels"):format(formats.MAX_DEPTH))
  elseif self:take("%[") then
    local array = json.array()
    self:items("]", function()
      table.insert(array, self:value(depth + 1))
    end)
    return array
  elseif self:take("{") then
    local inline = {}
    self:items("}", function()
      local path = self:key({})
      self:equals()
      holder_of(inline, path)[path[#path]] = self:value(depth + 1)
    end)
    return inline
  end
  local quoted = self:string()
  if quoted then
    return quoted
  end
  local word = self:take("%d+%-%d+%-%d+ %d[%w:.+-]*") or self:take("[%w_:.+-]+") or self:fail("a value")
  if BOOLEANS[word] ~= nil then
    return BOOLEANS[word]
  end
  return tonumber((word:gsub("_", ""))) or word
end

---@param header string[] the path of the table that it is in
---@return pinsh.TomlStatement
function Reader:statement(header)
  self.comments = {}
  local statement = { from = self.at, comments = self.comments }
  local opener = self:take("%[%[?")
  if opener then
    statement.kind, statement.path = #opener == 1 and "table" or "array of tables", self:key({})
    statement.header_depth = #statement.path
    if not self:take(("%]"):rep(#opener)) then
      self:fail("a closing bracket")
    end
  else
    statement.kind, statement.path, statement.header_depth = "value", self:key({ table.unpack(header) }), #header
    self:equals()
    statement.value_from = self.at
    statement.value = self:value(0)
    statement.last_item_to = json.type(statement.value) == "array" and self.last_item_to or nil
  end
  statement.to, self.comments = self.at - 1, {}
  if not (self.text:find("^[ \t]*[#\r\n]", self.at) or self.text:find("^[ \t]*$", self.at)) then
    self:fail("nothing more")
  end
  return statement
end

---Raises BAD_SYNTAX.
---@param text string
---@return pinsh.TomlStatement[]
function toml.parse(text)
  local reader = setmetatable({ text = text, at = formats.start(text), comments = {} }, Reader)
  local statements, header = {}, {}
  reader:skip()
  while reader.at <= #text do
    local statement = reader:statement(header)
    if statement.kind ~= "value" then
      header = statement.path
    end
    table.insert(statements, statement)
    reader:skip()
  end
  return statements
end

---@param statements pinsh.TomlStatement[]
---@return table
function toml.decode(statements)
  local root = {}
  for _, statement in ipairs(statements) do
    local holder, key = holder_of(root, statement.path), statement.path[#statement.path]
    if statement.kind == "value" then
      holder[key] = statement.value
    elseif type(holder[key]) ~= "table" then
      holder[key] = {}
    end
    if statement.kind == "array of tables" then
      table.insert(holder[key], {})
    end
  end
  return root
end

return toml
