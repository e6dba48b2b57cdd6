-- Looks for the text of an `until` on a terminal, by the rule of core/capture/search.h, and not in the echo of what
-- was typed.
local search = {}

-- Of a match's line, so much before it is looked at. Of a typed line less, as a console may break a long one.
local LINE_BYTES, TYPED_BYTES = 256, 20
search.LINE_BYTES = LINE_BYTES

local MOST_ECHOES = 1000

---What was typed, and may still be shown back.
---@class pinsh.TypedText
---@field text string with a line feed for Enter
---@field screen string what the terminal showed just before
---@field was_read? boolean the reader has had output since, and with it the first echo

---One place where the wanted text was typed.
---@class pinsh.Echo
---@field lead string what was typed just before it, in its line
---@field screen? string for the first line that was typed: what the terminal showed, with the prompt

---@class pinsh.TerminalSearch
---@field private wanted string
---@field private echoes pinsh.Echo[]
---@field private used integer how many of them have scrolled off
---@field private recent string the end of what has scrolled off, where a match may start
local Search = {}
Search.__index = Search

---@param text string
---@param wanted string
---@param from integer
---@return integer? position of the next match, other than inside a word
local function find(text, wanted, from)
  local is_word, at = wanted:find("^%w"), text:find(wanted, from, true)
  while at and is_word and at > 1 and text:find("^%w", at - 1) do
    at = text:find(wanted, at + 1, true)
  end
  return at
end

---@param text string
---@param at integer
---@param most integer
---@return string lead the text before that position, back to a line feed or another control character
local function lead_of(text, at, most)
  return text:sub(math.max(at - most, 1), at - 1):reverse():match("^%C*"):reverse()
end

---@param wanted string
---@param typing? pinsh.TypedText
---@return pinsh.TerminalSearch
function search.new(wanted, typing)
  local echoes = {}
  if typing and wanted ~= "" then
    local first_line_end, at = typing.text:find("\n") or math.huge, find(typing.text, wanted, 1)
    local screen = typing.screen .. typing.text
    while at and #echoes < MOST_ECHOES do
      local lead = lead_of(typing.text, at, TYPED_BYTES):gsub("^ +", "") -- an editor may indent in its own way
      table.insert(echoes, { lead = lead, screen = at <= first_line_end and screen or nil })
      at = find(typing.text, wanted, at + #wanted)
    end
  end
  return setmetatable(
    { wanted = wanted, echoes = echoes, used = typing and typing.was_read and #echoes or 0, recent = "" },
    Search
  )
end

---An echo follows a prompt, so a new word in front shows a program's answer, such as "got abc" after a hidden "abc".
---@param echo pinsh.Echo
---@param lead string what the terminal shows before a match
---@return boolean
local function fits(echo, lead)
  local prompt = lead:sub(1, #lead - #echo.lead)
  if prompt .. echo.lead ~= lead then
    return false
  end
  local word = prompt:match("(%a+)%A*$")
  return not (word and echo.screen) or echo.screen:find(word, 1, true) ~= nil
end

---What is typed while a REPL is busy shows twice: at once, and again when the REPL takes it after its prompt.
---@private
---@param lead string what the terminal shows before a match
---@return boolean
function Search:repeats_echo(lead)
  for _, echo in ipairs(self.echoes) do
    local size = #echo.lead
    if size > 0 and lead:sub(-size) == echo.lead and lead:sub(1, -size - 1):find("[>$#%%.)] +$") then
      return true
    end
  end
  return false
end

---Each echo accounts for one match, in the order of typing. Those that were never shown are skipped.
---@private
---@param text string
---@param from integer the first position at which a match may start
---@param used integer how many echoes have been accounted for
---@return boolean found
---@return integer used
function Search:scan(text, from, used)
  local at = find(text, self.wanted, math.max(from, 1))
  while at do
    local lead = lead_of(text, at, LINE_BYTES)
    local next_echo = used + 1
    while self.echoes[next_echo] and not fits(self.echoes[next_echo], lead) do
      next_echo = next_echo + 1
    end
    if self.echoes[next_echo] then
      used = next_echo
    elseif not self:repeats_echo(lead) then
      return true, used
    end
    at = find(text, self.wanted, at + #self.wanted)
  end
  return false, used
end

---@return boolean
function Search:expects_echo()
  return self.echoes[self.used + 1] ~= nil
end

---@param scrolled string the text that has left the screen since the last call of this
---@param screen string the text of the main screen
---@param from integer where a match may start, counted from 1 at the screen's start, and less above it
---@return boolean
function Search:in_main_screen(scrolled, screen, from)
  local size, above = #self.wanted, self.recent .. scrolled
  local found, used = self:scan(above, math.max(from + #above, #self.recent - size + 2), self.used)
  self.recent, self.used = above:sub(-size - LINE_BYTES), used
  return found or (self:scan(self.recent .. screen, #self.recent + math.max(from, 2 - size), used))
end

---@param screen string what a full-screen program shows
---@return boolean
function Search:in_full_screen(screen)
  return (self:scan(screen, 1, self.used))
end

return search
