-- Edits pinsh's table in TOML. Every other byte stays as it is. It finds where each statement is, and is no validator.
local errors = require("pinsh.errors")
local json = require("pinsh.json")

local NAME = "pinsh"

---A table's header, or a key with its value.
---@class pinsh.TomlStatement
---@field from integer
---@field to integer
---@field path string[] the whole key, its table's part included
---@field table_depth integer how much of the path a header gave
---@field value_from? integer absent in a header
---@field words string[] of its value, the strings decoded
---@field strings string[]

---@class pinsh.TomlReader
---@field text string
---@field at integer
---@field comments {from: integer, text: string}[]
local Reader = {}
Reader.__index = Reader

---@param expected string
function Reader:fail(expected)
  local _, feeds = self.text:sub(1, self.at - 1):gsub("\n", "")
  errors.raise("SETUP_UNSURE", "it is not TOML: line %d should have %s", feeds + 1, expected)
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
    table.insert(self.comments, { from = self.at, text = self:take("[^\r\n]*") })
  end
end

---@return string? value nil when no string comes next
function Reader:string()
  local from = self.at
  local quote = self:take('"""') or self:take("'''") or self:take("[\"']")
  if not quote then
    return nil
  end
  local escapes = quote:find('"')
  while not self:take(quote) do
    if not (escapes and self:take("\\.") or self:take(#quote == 3 and "." or "[^\n]")) then
      self.at = from
      self:fail("a closing quote")
    end
  end
  if #quote == 3 then
    self:take(quote:sub(1, 1) .. "*") -- a long string may end with quotes of its own
  end
  local inside = self.text:sub(from + #quote, self.at - 1 - #quote)
  return escapes and json.decode('"' .. inside .. '"') or inside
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

---@param statement pinsh.TomlStatement
function Reader:value(statement)
  local depth = 0
  repeat
    local quoted = self:string()
    local word = quoted or self:take("[%[%]{},=]") or self:take("%d+%-%d+%-%d+ %d[%w:.+-]*") or self:take("[%w_:.+-]+")
    if not word then
      self:fail("a value")
    elseif quoted then
      table.insert(statement.strings, quoted)
    elseif word == "[" or word == "{" then
      depth = depth + 1
    elseif word == "]" or word == "}" then
      depth = depth - 1
    end
    table.insert(statement.words, word)
    if depth > 0 then
      self:skip()
    end
  until depth <= 0
end

---@param text string
---@return pinsh.TomlStatement[] statements
---@return {from: integer, text: string}[] comments
local function parse(text)
  local reader = setmetatable({ text = text, at = text:match("^\u{FEFF}()") or 1, comments = {} }, Reader)
  local statements, header = {}, {}
  reader:skip()
  while reader.at <= #text do
    local statement = { from = reader.at, words = {}, strings = {} }
    local opener = reader:take("%[%[?")
    if opener then
      header = reader:key({})
      statement.path, statement.words[1] = header, opener
      if not reader:take(("%]"):rep(#opener)) then
        reader:fail("a closing bracket")
      end
    else
      statement.path = reader:key({ table.unpack(header) })
      if not reader:take("=[ \t]*") then
        reader:fail("an equals sign")
      end
      statement.value_from = reader.at
      reader:value(statement)
    end
    statement.to, statement.table_depth = reader.at - 1, #header
    if not (text:find("^[ \t]*[#\r\n]", reader.at) or text:find("^[ \t]*$", reader.at)) then
      reader:fail("nothing more")
    end
    table.insert(statements, statement)
    reader:skip()
  end
  return statements, reader.comments
end

---@param statement pinsh.TomlStatement
---@param servers string
---@return boolean
local function is_ours(statement, servers)
  return statement.path[1] == servers and statement.path[2] == NAME
end

---@param text string
---@param servers string
---@return pinsh.TomlStatement? header
---@return table<string, pinsh.TomlStatement> fields
local function locate(text, servers)
  local header, fields = nil, {}
  for _, statement in ipairs((parse(text))) do
    local depth, ours = #statement.path, is_ours(statement, servers)
    local inline = statement.value_from and statement.table_depth < 2 or statement.words[1] == "[[" and depth < 3
    if inline and (ours or depth == 1 and statement.path[1] == servers) then
      errors.raise("SETUP_UNSURE", "it does not give each server a table such as [%s.%s]", servers, NAME)
    elseif ours and depth == 2 and header then
      errors.raise("SETUP_UNSURE", "it has [%s.%s] twice", servers, NAME)
    elseif ours and depth == 2 then
      header = statement
    elseif ours and depth == 3 and statement.value_from then
      fields[statement.path[3]] = statement
    end
  end
  return header, fields
end

---@type pinsh.SettingsFormat
return {
  entry = function(text, servers)
    local header, fields = locate(text, servers)
    local entry = {}
    for key, statement in pairs(fields) do
      entry[key] = statement.words[1] == "[" and json.array(statement.strings) or statement.words[1]
    end
    return header and entry
  end,

  set = function(text, servers, key, written)
    local line_end = text:match("\r\n") or "\n"
    if text ~= "" and not text:find("\n$") then
      text = text .. line_end
    end
    if not locate(text, servers) then
      text = ("%s%s[%s.%s]%s"):format(text, text == "" and "" or line_end, servers, NAME, line_end)
    end
    local header, fields = locate(text, servers)
    if fields[key] then
      return text:sub(1, fields[key].value_from - 1) .. written .. text:sub(fields[key].to + 1)
    end
    local feed = text:find("\n", (fields.command or assert(header)).to, true)
    return text:sub(1, feed) .. key .. " = " .. written .. line_end .. text:sub(feed + 1)
  end,

  remove = function(text, servers)
    local statements, comments = parse(text)
    for index = #statements, 1, -1 do
      local statement = statements[index]
      if is_ours(statement, servers) then
        local before, after = text:sub(1, statement.from - 1), text:sub(statement.to + 1):match("^[ \t]*(.*)")
        local line_end = text:match("\r\n") or "\n"
        for _, comment in ipairs(comments) do
          if comment.from > statement.from and comment.from < statement.to then
            before = before .. comment.text .. line_end
          end
        end
        after = after:gsub("^\r?\n", "")
        text = (after == "" and before:gsub("(\n)\r?\n$", "%1") or before) .. after
      end
    end
    return text
  end,

  contents = function(text, servers)
    local statements, comments = parse(text)
    local found = {}
    for _, comment in ipairs(comments) do
      table.insert(found, comment.text)
    end
    for _, statement in ipairs(statements) do
      local only_holds_servers = #statement.path == 1 and statement.path[1] == servers
      if not (is_ours(statement, servers) or only_holds_servers) then
        table.insert(found, table.concat(statement.path, ".") .. " = " .. table.concat(statement.words, " "))
      end
    end
    return found
  end,
}
