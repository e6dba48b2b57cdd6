-- Reads the function calls of a Starlark file, without running it. It knows strings, lists, `+` and variables.
local formats = require("pinsh.formats")

local starlark = {}

local ESCAPES = { n = "\n", r = "\r", t = "\t", ["\n"] = "" }
local BRACKETS = { ["("] = 1, ["["] = 1, ["{"] = 1, [")"] = -1, ["]"] = -1, ["}"] = -1 }
local LONGEST_VALUE = 10000

---@class pinsh.StarlarkToken
---@field symbol? string a name, or one other character
---@field value? string of a string

---One logical line, and how far it has been read.
---@class pinsh.StarlarkStatement
---@field [integer] pinsh.StarlarkToken
---@field line integer
---@field indented boolean
---@field at integer
local Statement = {}
Statement.__index = Statement

---@class pinsh.StarlarkCall
---@field line integer
---@field arguments? table<string|integer, any> by name or by place; nil when only running the file would give them

---@param text string
---@param at integer
---@return string? value nil when no string starts here
---@return integer? past
local function read_string(text, at)
  local raw, mark = text:match("^(r?)([\"'])", at)
  if not mark then
    return nil
  end
  local quote = text:match("^" .. mark:rep(3), at + #raw) or mark
  local from = at + #raw + #quote
  local stop = from
  while text:sub(stop, stop + #quote - 1) ~= quote do
    stop = text:find("[\\" .. mark .. "]", stop + (text:sub(stop, stop) == "\\" and 2 or 1))
      or formats.fail("Starlark", text, at, "a closing quote")
  end
  local inside = text:sub(from, stop - 1)
  return raw == "r" and inside or inside:gsub("\\(.)", function(letter)
    return ESCAPES[letter] or letter:match("[\\\"']")
  end),
    stop + #quote
end

---@param text string with line feeds only
---@return pinsh.StarlarkStatement[]
local function statements_of(text)
  local statements, at, depth, line = {}, 1, 0, 1
  local current
  while at <= #text do
    local past = text:match("^[ \t]+()", at) or text:match("^#[^\n]*()", at) or text:match("^\\\n()", at)
    if not past and text:find("^[\n;]", at) then
      past, current = at + 1, depth > 0 and current or nil
    elseif not past then
      if not current then
        local indented = at > 1 and text:find("^[ \t]", at - 1) ~= nil
        current = setmetatable({ line = line, indented = indented, at = 1 }, Statement)
        table.insert(statements, current)
      end
      local value, symbol
      value, past = read_string(text, at)
      if not value then
        symbol = text:match("^[%w_]+", at) or text:sub(at, at)
        past, depth = at + #symbol, depth + (BRACKETS[symbol] or 0)
      end
      table.insert(current, { value = value, symbol = symbol })
    end
    line, at = line + select(2, text:sub(at, past - 1):gsub("\n", "")), past
  end
  return statements
end

---@param symbol string
---@return boolean
function Statement:take(symbol)
  local found = (self[self.at] or {}).symbol == symbol
  self.at = self.at + (found and 1 or 0)
  return found
end

---Moves past `name =`, if that comes next.
---@return string? name
function Statement:take_name()
  if (self[self.at + 1] or {}).symbol == "=" then
    self.at = self.at + 2
    return self[self.at - 2].symbol
  end
end

---Reads the items of a list, or the arguments of a call, after the opening bracket.
---@param closer string
---@param variables table<string, any>
---@param depth integer
---@return table? items
function Statement:items(closer, variables, depth)
  local items = {}
  while not self:take(closer) do
    local key = self:take_name() or #items + 1
    items[key] = depth < formats.MAX_DEPTH and self:expression(variables, depth + 1) or nil
    if items[key] == nil or not self:take(",") and (self[self.at] or {}).symbol ~= closer then
      return nil
    end
  end
  return items
end

---@param variables table<string, any>
---@param depth integer
---@return any value nil when it is more than this reader knows
function Statement:expression(variables, depth)
  local sum
  repeat
    local token = self[self.at] or {}
    self.at = self.at + 1
    local term = token.value or token.symbol == "[" and self:items("]", variables, depth) or variables[token.symbol]
    if not term or sum and (type(sum) ~= type(term) or #sum + #term > LONGEST_VALUE) then
      return nil
    elseif sum and type(term) == "table" then
      term = table.move(term, 1, #term, #sum + 1, table.move(sum, 1, #sum, 1, {}))
    elseif sum then
      term = sum .. term
    end
    sum = term
  until not self:take("+")
  return sum
end

---@param name string
---@return boolean
function Statement:mentions(name)
  for _, token in ipairs(self) do
    if token.symbol == name then
      return true
    end
  end
  return false
end

---Raises BAD_SYNTAX.
---@param text string
---@param name string of a function
---@return pinsh.StarlarkCall[]
function starlark.calls(text, name)
  local calls, variables = {}, {}
  for _, statement in ipairs(statements_of((text:gsub("\r\n", "\n")))) do
    if statement:mentions(name) then
      local is_plain = not statement.indented and statement:take(name) and statement:take("(")
      local arguments = is_plain and statement:items(")", variables, 0) or nil
      table.insert(calls, { line = statement.line, arguments = not statement[statement.at] and arguments or nil })
    elseif statement[1].symbol then
      -- Any other statement that starts with a variable, such as `names.append("x")`, makes its value unknown.
      local value = not statement.indented and statement:take_name() and statement:expression(variables, 0)
      variables[statement[1].symbol] = not statement[statement.at] and value or nil
    end
  end
  return calls
end

return starlark
