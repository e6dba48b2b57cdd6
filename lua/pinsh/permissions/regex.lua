-- The common part of JavaScript's regular expressions, on bytes: no flags, lookaround or backreferences.
-- Each part maps the set of places where it may start to the set where it may end, so nothing backtracks.
local errors = require("pinsh.errors")

local regex = {}

local LONGEST, MOST_REPEATS = 2000, 200
local CLASSES = { d = "%d", D = "%D", s = "%s", S = "%S", w = "[%w_]", W = "[^%w_]" }
local CONTROLS = { n = "\n", r = "\r", t = "\t", f = "\f", v = "\v" }
local QUANTIFIERS = { ["*"] = { 0, math.huge }, ["+"] = { 1, math.huge }, ["?"] = { 0, 1 } }

---@alias pinsh.Places table<integer, true>
---@alias pinsh.RegexPart fun(text: string, starts: pinsh.Places): pinsh.Places

---@param what string
---@return any never
local function refuse(what)
  return errors.raise("BAD_SYNTAX", "its pattern has %s", what)
end

---@param test fun(text: string, at: integer): any
---@param width integer of what it matches
---@return pinsh.RegexPart
local function step(test, width)
  return function(text, starts)
    local ends = {}
    for at in pairs(starts) do
      if at + width <= #text + 1 and test(text, at) then
        ends[at + width] = true
      end
    end
    return ends
  end
end

---@param pattern string a Lua pattern for one byte
---@return fun(text: string, at: integer): any
local function byte_test(pattern)
  pattern = "^" .. pattern
  return function(text, at)
    return text:find(pattern, at)
  end
end

---@param text string
---@param at integer
---@return boolean
local function is_word_edge(text, at)
  return (text:find("^%f[%w_]", at) or text:find("^%f[^%w_]", at)) ~= nil
end

---@param part pinsh.RegexPart
---@param least integer
---@param most number
---@return pinsh.RegexPart
local function repeated(part, least, most)
  return function(text, places)
    for _ = 1, least do
      places = part(text, places)
    end
    local ends, count = {}, least
    while next(places) do
      local fresh = {}
      for at in pairs(places) do
        fresh[at], ends[at] = not ends[at] or nil, true
      end
      places, count = count < most and part(text, fresh) or {}, count + 1
    end
    return ends
  end
end

---@class pinsh.RegexReader
---@field source string
---@field at integer
---@field loops integer how many quantifiers other than `?` have been read
local Reader = {}
Reader.__index = Reader

---@param pattern string
---@return string? taken
function Reader:take(pattern)
  local taken = self.source:match("^" .. pattern, self.at)
  self.at = self.at + #(taken or "")
  return taken
end

---Reads one character, or an escape.
---@return string pattern the Lua pattern for it
---@return string? character nil for a class such as \d
function Reader:character()
  local character = self:take(".") or refuse("an unclosed bracket")
  if character == "\\" then
    local hex = self:take("x%x%x")
    local letter = not hex and (self:take(".") or refuse("a backslash at its end"))
    if CLASSES[letter] then
      return CLASSES[letter]
    end
    character = hex and string.char(tonumber(hex:sub(2), 16)) or CONTROLS[letter] or letter:match("%W")
    character = character or refuse("\\" .. letter)
  end
  return (character:gsub("%p", "%%%0")), character
end

---Reads a class, after its opening bracket.
---@return pinsh.RegexPart
function Reader:class()
  local negated, members = self:take("%^") ~= nil, {}
  while not self:take("%]") do
    local pattern, low = self:character()
    local high = low and not self.source:find("^%-%]", self.at) and self:take("%-") and select(2, self:character())
    for code = 0, 255 do
      local character = string.char(code)
      if low and high and code >= low:byte() and code <= high:byte() or character:find(pattern) then
        members[code] = true
      end
    end
  end
  return step(function(text, at)
    return (members[text:byte(at)] == true) ~= negated
  end, 1)
end

---@return pinsh.RegexPart
function Reader:atom()
  if self:take("%(") then
    if self:take("%?") and not self:take(":") then
      refuse("a flag, a lookaround or a named group")
    end
    local group = self:alternatives()
    return self:take("%)") and group or refuse("an unclosed bracket")
  elseif self:take("%[") then
    return self:class()
  elseif self:take("%^") then
    return step(function(_, at)
      return at == 1
    end, 0)
  elseif self:take("%$") then
    return step(byte_test("$"), 0)
  elseif self:take("\\b") then
    return step(is_word_edge, 0)
  elseif self:take("[*+?]") then
    refuse("a quantifier with nothing to repeat")
  end
  return step(byte_test(self:take("%.") or self:character()), 1)
end

---@return pinsh.RegexPart
function Reader:quantified()
  local loops_before = self.loops
  local part = self:atom()
  local written = self:take("[*+?]") or self:take("{%d+,?%d*}")
  if not written then
    return part
  end
  self:take("%?") -- a lazy quantifier matches the same texts
  local low, comma, high = written:match("(%d+)(,?)(%d*)")
  local bounds = QUANTIFIERS[written] or { tonumber(low), comma == "" and tonumber(low) or tonumber(high) or math.huge }
  if bounds[1] > MOST_REPEATS or bounds[2] > 1 and self.loops > loops_before then
    refuse("a repetition that is nested or too long")
  end
  self.loops = self.loops + (bounds[2] > 1 and 1 or 0)
  return repeated(part, bounds[1], bounds[2])
end

---@return pinsh.RegexPart
function Reader:alternatives()
  local sequences = {}
  repeat
    local sequence = {}
    while self.source:find("^[^|)]", self.at) do
      table.insert(sequence, self:quantified())
    end
    table.insert(sequences, sequence)
  until not self:take("|")
  return function(text, starts)
    local ends = {}
    for _, sequence in ipairs(sequences) do
      local places, index = starts, 1
      while sequence[index] and next(places) do
        places, index = sequence[index](text, places), index + 1
      end
      for at in pairs(places) do
        ends[at] = true
      end
    end
    return ends
  end
end

---@param text string
---@return string source that matches just this text
function regex.escape(text)
  return (text:gsub("%p", "\\%0"))
end

---Raises BAD_SYNTAX. `.` matches any byte.
---@param source string
---@return fun(text: string): boolean starts_with whether a match begins at the text's first byte
function regex.compile(source)
  if #source > LONGEST then
    refuse(("over %d characters"):format(LONGEST))
  end
  local reader = setmetatable({ source = source, at = 1, loops = 0 }, Reader)
  local whole = reader:alternatives()
  if reader.at <= #source then
    refuse("a bracket that closes nothing")
  end
  return function(text)
    return next(whole(text, { true })) ~= nil
  end
end

return regex
