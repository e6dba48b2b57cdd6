-- A rough reading of a bash command, good enough to decide on a hint. Nothing that runs depends on it.
local strings = require("pinsh.strings")

local syntax = {}

-- Mistakes sit in commands that are typed, not in the megabytes of a generated one.
local READ_LIMIT = 16 * 1024
local MAX_DEPTH = 16

-- What stands in front of a program without being it.
local LEADERS =
  strings.set("! { command do elif else env exec if nice nohup then time timeout until while winpty xargs")

local REMOTE_RUNNERS = strings.set("adb docker docker-compose kubectl nerdctl oc plink podman ssh wsl")

---@class pinsh.Word
---@field raw string as it was written
---@field text string without its quotes. `$NAME` stands as NAME between two NULs, any other expansion as two NULs.
---@field lost? string the first character that bash took an unquoted backslash from, inside the word

---@class pinsh.SimpleCommand
---@field assignments pinsh.Word[]
---@field program? pinsh.Word
---@field name string of the program, in lower case and without folder, .exe or .com; empty if it has none
---@field arguments pinsh.Word[]
---@field targets pinsh.Word[] the files of its redirections

---@class pinsh.SyntaxReader
---@field source string
---@field at integer
---@field depth integer
---@field commands pinsh.SimpleCommand[]
---@field delimiters string[] of the here-documents that begin on the next line
local Reader = {}
Reader.__index = Reader

---Passes over what an anchored pattern matches here.
---@param pattern string
---@return string? matched its capture, or the whole
function Reader:take(pattern)
  local first, last, captured = self.source:find(pattern, self.at)
  if first and last then
    self.at = last + 1
    return captured or self.source:sub(first, last)
  end
end

---Reads what follows a `$`.
---@return string text
function Reader:expansion()
  if self:take("^%(pwd%)") then
    return "\0PWD\0"
  elseif self:take("^%(%([^()]*%)%)") then
    return "\0\0"
  elseif self:take("^%(") then
    self:list()
    return "\0\0"
  end
  local name = self:take("^[%a_][%w_]*") or self:take("^{([%a_][%w_]*)}")
  if name then
    return "\0" .. name .. "\0"
  end
  return (self:take("^{[^}]*}?") or self:take("^[%d@*#?$!-]")) and "\0\0" or "$"
end

---Reads what follows an opening double quote.
---@return string text
function Reader:double_quoted()
  local parts = {}
  while true do
    table.insert(parts, self:take('^[^"\\$]*'))
    local character = self:take("^.")
    if character == "$" then
      table.insert(parts, self:expansion())
    elseif character == "\\" then
      table.insert(parts, self:take('^["\\$`]') or "\\")
    else
      return table.concat(parts)
    end
  end
end

---@return pinsh.Word
function Reader:word()
  local first, lost = self.at, nil
  local parts = { self:take("^~%f[^~%w]") and "\0HOME\0" or "" }
  while true do
    table.insert(parts, self:take("^[^%s;&|<>()`'\"\\$]*"))
    local inside, character = self.at > first, self:take("^['\"\\$]")
    if character == "'" then
      table.insert(parts, self:take("^([^']*)'?"))
    elseif character == '"' then
      table.insert(parts, self:double_quoted())
    elseif character == "\\" then
      local escaped = self:take("^\n") and "" or self:take("^.") or ""
      lost = lost or inside and escaped:match("[%w_.\128-\255]") or nil
      table.insert(parts, escaped)
    elseif character == "$" and self:take("^'") then
      repeat
        self:take("^[^'\\]*")
      until not self:take("^\\.")
      self:take("^'")
      table.insert(parts, "\0\0")
    elseif character == "$" then
      table.insert(parts, self:expansion())
    else
      if parts[#parts]:sub(-1) == "=" and self:take("^%([^()]*%)") then -- an array
        table.insert(parts, "\0\0")
      end
      return { raw = self.source:sub(first, self.at - 1), text = table.concat(parts), lost = lost }
    end
  end
end

---Passes over the here-documents that begin here.
function Reader:documents()
  for _, delimiter in ipairs(self.delimiters) do
    repeat
      local line = self:take("^\t*([^\n]*)\n?")
    until line == delimiter or self.at > #self.source
  end
  self.delimiters = {}
end

---@param words pinsh.Word[]
---@param targets pinsh.Word[]
---@return pinsh.SimpleCommand
local function simple_command(words, targets)
  local command, led = { assignments = {}, name = "", arguments = {}, targets = targets }, false
  for _, word in ipairs(words) do
    if command.program then
      table.insert(command.arguments, word)
    elseif word.raw:find("^[%a_][%w_]*%+?=") then
      table.insert(command.assignments, word)
    elseif LEADERS[word.raw] then
      led = true
    elseif not (led and word.raw:find("^[%d-]")) then
      local file = word.text:match("^.*[/\\](.*)$") or word.text
      command.program, command.name = word, file:lower():gsub("%.exe$", ""):gsub("%.com$", "")
    end
  end
  return command
end

---Reads one simple command, up to the operator or line break after it.
function Reader:command()
  local words, targets = {}, {}
  while true do
    repeat
      self:take("^[^%S\n]*")
    until not (self:take("^\\\n") or self:take("^#[^\n]*"))
    local redirection = self:take("^(%d*&?[<>][<>&|-]*)[ \t]*")
    local word = self:word()
    if (redirection == "<<" or redirection == "<<-") and word.text:find("^%D") then -- not the shift of ((1 << 2))
      table.insert(self.delimiters, word.text)
    elseif redirection then
      table.insert(targets, word)
    elseif word.raw ~= "" then
      table.insert(words, word)
    else
      break
    end
  end
  if words[1] or targets[1] then
    table.insert(self.commands, simple_command(words, targets))
  end
end

---Reads commands up to the `)` that closes them, or to the end.
function Reader:list()
  self.depth = self.depth + 1
  if self.depth > MAX_DEPTH then
    self.at = #self.source + 1
  end
  repeat
    self:command()
    local operator = self:take("^.")
    if operator == "(" then
      self:list()
    elseif operator == "\n" then
      self:documents()
    end
  until not operator or operator == ")" and self.depth > 1
  self.depth = self.depth - 1
end

---The simple commands in the order that they run, nested ones too, without comments and here-documents.
---@param command string
---@return pinsh.SimpleCommand[]
function syntax.commands(command)
  local reader = { source = command:sub(1, READ_LIMIT), at = 1, depth = 0, commands = {}, delimiters = {} }
  setmetatable(reader, Reader):list()
  return reader.commands
end

---@param command pinsh.SimpleCommand
---@return pinsh.Word[] words all of them
function syntax.words(command)
  local words = { command.program }
  for _, group in ipairs({ command.assignments, command.arguments, command.targets }) do
    table.move(group, 1, #group, #words + 1, words)
  end
  return words
end

---@param command pinsh.SimpleCommand
---@return boolean elsewhere its program runs commands on another system
function syntax.runs_elsewhere(command)
  return REMOTE_RUNNERS[command.name] == true
end

return syntax
