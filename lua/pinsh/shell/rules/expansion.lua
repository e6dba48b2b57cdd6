-- What a word becomes when bash expands it, as far as that can be told without running anything.
local variables = require("pinsh.shell.rules.variables")
local syntax = require("pinsh.shell.syntax")

local expansion = {}

local UNKNOWN = variables.UNKNOWN
local BREAK = "\1" -- between two arguments that come from one word

-- `a=$a$a`, repeated, must not fill the memory. What is past these limits counts as unknown.
local MAX_VALUE_BYTES, MAX_VARIANTS = 64 << 10, 256

---@param text string words on any number of lines, as in an array
---@return pinsh.Word[] words
function expansion.words(text)
  local words = {}
  for _, command in ipairs(syntax.read(": " .. text:gsub("\n", "\n: ")).commands) do
    if not command.substituted then
      table.move(command.arguments, 1, #command.arguments, #words + 1, words)
    end
  end
  return words
end

---Every text that is one of `heads` followed by one of `tails`.
---@param heads string[]
---@param tails string[]
---@return string[]
local function combine(heads, tails)
  local texts = {}
  for _, head in ipairs(heads) do
    for _, tail in ipairs(#heads * #tails <= MAX_VARIANTS and tails or { UNKNOWN }) do
      table.insert(texts, #head <= MAX_VALUE_BYTES and head .. tail or head:sub(1, MAX_VALUE_BYTES) .. UNKNOWN)
    end
  end
  return texts
end

---@param scope pinsh.Scope
---@param name string
---@param operation string what follows the name inside `${...}`
---@return string[] values
local function parameter(scope, name, operation)
  local position = math.tointeger(tonumber(name))
  local binding = scope:get((name == "*" or position) and "@" or name)
  if position then
    local is_open = position == 0 or binding.values[#binding.values] == UNKNOWN
    binding = { values = { binding.values[position] or is_open and UNKNOWN or nil } }
  end
  if binding.array and (name == "@" or name == "*" or operation:find("^%[[@*]%]$")) then
    return { table.concat(binding.values, BREAK) }
  end
  local values = binding.values[1] and not binding.array and binding.values or { binding.values[1] or "" }
  local colon, sign, word = operation:match("^(:?)([-=?])(.*)$")
  local is_missing = not binding.values[1] or colon == ":" and values[1] == ""
  if operation == "" or operation:find("^%[[@*0]%]$") or sign and not is_missing then
    return values
  elseif (operation == "%/" or operation == "%/*") and not values[2] then
    return { values[1]:match(operation == "%/" and "^(.*)/$" or "^(.*)/[^\0]*$") or values[1] }
  elseif sign and sign ~= "?" then
    local default = expansion.words(word)
    return default[2] and { UNKNOWN } or default[1] and expansion.values(scope, default[1]) or { "" }
  end
  return { UNKNOWN }
end

---@param scope pinsh.Scope
---@param name string empty unless the expansion is a plain `$NAME`
---@param raw string
---@return string[] values
local function values_of(scope, name, raw)
  local operation = ""
  if raw == "`pwd`" or raw:find("^%$%(pwd %-[LPW]%)$") then
    name = "PWD"
  elseif name == "" then
    name, operation = raw:match("^%${?([%w_]+)(.*)$")
    operation = operation and operation:sub(1, -2)
  end
  name = name or raw:match("^%${?([@*])}?$")
  if name then
    return parameter(scope, name, operation or "")
  end
  return { raw:match("^%$%(which ([%w_.-]+)%)$") or raw:match("^%$%(command %-v ([%w_.-]+)%)$") or UNKNOWN }
end

---@param scope pinsh.Scope
---@param word pinsh.Word
---@param splits? boolean unquoted values are split at blanks
---@return string[] texts
---@return boolean? globs an unquoted value has a pattern
local function variants(scope, word, splits)
  local texts, from, globs = { "" }, 1, nil
  for _, part in ipairs(word.expansions or {}) do
    local literal, name, after = word.text:match("^([^\0]*)\0([^\0]*)\0()", from)
    if not literal or #texts[1] > MAX_VALUE_BYTES then
      break
    end
    local values = {}
    for index, value in ipairs(values_of(scope, name, part.raw)) do
      local is_split = splits and not part.quoted
      values[index] = literal .. (is_split and value:gsub("%s+", BREAK) or value)
      globs = globs or is_split and value:find("[*?[]") and true or nil
    end
    texts, from = combine(texts, values), after
  end
  return from == 1 and { word.text } or combine(texts, { word.text:sub(from) }), globs
end

---A word as the right side of an assignment expands it.
---@param scope pinsh.Scope
---@param word pinsh.Word
---@return string[] values one for each turn of the loops that it depends on
function expansion.values(scope, word)
  local texts = variants(scope, word)
  local home = word.raw:find("^[%w_]+=~%f[/\0]") and scope:get("HOME").values[1]
  for index, text in ipairs(texts) do
    text = home and text:gsub("~", { ["~"] = home }, 1) or text
    texts[index] = text:gsub(BREAK, " ")
  end
  return texts
end

---Expands each `{a,b}` that stands outside quotes.
---@param texts string[]
---@param raw string
---@return string[]
local function with_braces(texts, raw)
  local unquoted = raw:gsub("\\.", ""):gsub("'[^']*'", "''"):gsub('"[^"]*"', '""'):gsub("%$%b{}", "")
  for list in unquoted:gmatch("{[^{}]*}") do
    local expanded = {}
    for _, text in ipairs(texts) do
      local first, last = text:find(list, 1, true)
      if first and list:find(",", 1, true) then
        for choice in list:gmatch("[{,]([^,}]*)") do
          table.insert(expanded, text:sub(1, first - 1) .. choice .. text:sub(last + 1))
        end
      else
        table.insert(expanded, first and list:find("%w%.%.%w") and text:sub(1, first - 1) .. UNKNOWN or text)
      end
    end
    if #expanded > MAX_VARIANTS then
      return { UNKNOWN }
    end
    texts = expanded
  end
  return texts
end

---Adds the arguments that a word becomes. One that depends on a loop gives those of every turn.
---@param scope pinsh.Scope
---@param word pinsh.Word
---@param arguments pinsh.Argument[]
function expansion.add_arguments(scope, word, arguments)
  local has_braces = #word.raw <= 1024 and word.raw:find("{", 1, true)
  if not (word.expansions or has_braces) then
    table.insert(arguments, { text = word.text, raw = word.raw, globs = word.globs })
    return
  end
  local texts, globs = variants(scope, word, true)
  local stays_if_empty = word.raw:find("['\"]") and not word.raw:find("@", 1, true)
  for _, text in ipairs(has_braces and with_braces(texts, word.raw) or texts) do
    for piece in text:gmatch(text == "" and stays_if_empty and "" or "[^\1]+") do
      table.insert(arguments, { text = piece, raw = word.raw, globs = word.globs or globs })
    end
  end
end

return expansion
