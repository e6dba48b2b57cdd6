-- Splits a line for cmd or PowerShell into its commands. It knows their quotes, separators and variables, and no more.
local strings = require("pinsh.strings")

local dialects = {}

local UNKNOWN = "\0"

---@alias pinsh.VariableReader fun(name: string): string?

---@param text string
---@param variable pinsh.VariableReader
---@return string
local function expand_powershell(text, variable)
  return (
    text:gsub("%${?([%w_:]+)}?", function(name)
      local lower = name:lower()
      if lower == "true" or lower == "false" then
        return "$" .. lower
      elseif lower == "home" or lower == "pwd" then
        return variable(name:upper()) or UNKNOWN
      end
      return lower:find("^env:") and (variable(name:sub(5)) or "") or UNKNOWN
    end)
  )
end

local SYNTAX = {
  cmd = { plain = '^[^%s"&|()^]+', quotes = '"', escape = "^", expand = strings.expand_percent },
  powershell = { plain = "^[^%s\"'&|(){};,`]+", quotes = "\"'", escape = "`", expand = expand_powershell },
}

---Takes off what cmd allows in front of a command, and parts the switches of `rd/s/q`.
---@param words pinsh.Argument[]
---@return pinsh.Argument[]
local function plain_cmd(words)
  local result, at = {}, 1
  while words[at] and words[at].text:lower():find("^@?if$") do
    at = at + (words[at + 1] and words[at + 1].text:lower() == "not" and 2 or 1)
    at = at + (words[at] and words[at].text:find("==") and 1 or 2)
  end
  at = at + (words[at] and words[at].text:lower() == "call" and 1 or 0)
  for index = at, #words do
    local word = words[index]
    local has_switches = word.raw:find(index == at and "^%a+/%a%f[/\0]" or "^/%a/%a%f[/\0]")
    for text in word.text:gmatch(has_switches and "/?[^/]+" or ".+") do
      table.insert(result, { text = index == at and text:gsub("^@", "") or text, raw = word.raw, globs = word.globs })
    end
  end
  return result
end

---@param dialect "cmd"|"powershell"
---@param line string
---@param variable pinsh.VariableReader
---@return pinsh.Argument[][] commands the words of each
function dialects.read(dialect, line, variable)
  local syntax, commands, words, parts, first, at = SYNTAX[dialect], {}, {}, {}, 1, 1
  line = line .. "\n"
  while at <= #line do
    local character, plain = line:sub(at, at), line:match(syntax.plain, at)
    if plain then
      local home = dialect == "powershell" and not parts[1] and plain:find("^~%f[/\\\0]") and variable("HOME")
      table.insert(parts, home and home .. plain:sub(2) or syntax.expand(plain, variable))
      at = at + #plain
    elseif syntax.quotes:find(character, 1, true) then
      local last = line:find(character, at + 1, true) or #line
      local inside = line:sub(at + 1, last - 1)
      table.insert(parts, character == "'" and inside or syntax.expand(inside, variable))
      at = math.min(last + 1, #line)
    elseif character == syntax.escape then
      table.insert(parts, line:sub(at + 1, math.min(at + 1, #line - 1)))
      at = math.min(at + 2, #line)
    else
      if parts[1] then
        local text = table.concat(parts)
        table.insert(words, { text = text, raw = line:sub(first, at - 1), globs = text:find("[*?]") and true })
      end
      if not character:find("[ \t\r,]") and words[1] then
        table.insert(commands, dialect == "cmd" and plain_cmd(words) or words)
        words = {}
      end
      parts, first, at = {}, at + 1, at + 1
    end
  end
  return commands
end

return dialects
