-- An excerpt's entries as text, with a mark at each cut. A line's number is the one that it has in the spill file.
local marks = {}

---What to do with a line of more than `longest` bytes: keep only so many, from its two ends.
---@class pinsh.Clipping
---@field longest integer at most 2000
---@field kept integer at most 1500

local FRONT_SHARE = 0.6

---@param text string
---@param at integer
---@return boolean
local function is_mid_character(text, at)
  return (text:byte(at) or 0) & 0xC0 == 0x80
end

---@param text string
---@param most integer
---@return string
local function front_of(text, most)
  while most > 0 and is_mid_character(text, most + 1) do
    most = most - 1
  end
  return text:sub(1, most)
end

---@param text string
---@param most integer
---@return string
function marks.end_of(text, most)
  local start = math.max(#text - most, 0) + 1
  while is_mid_character(text, start) do
    start = start + 1
  end
  return text:sub(start)
end

---@param first integer
---@param last integer
---@return string
local function lines(first, last)
  return last > first and ("lines %d-%d"):format(first, last) or ("line %d"):format(first)
end

---Keeps the two ends of a text.
---@param text string
---@param kept integer
---@param size? integer of the whole, if `text` is only its ends
---@param number? integer of its line
---@return string
function marks.clipped(text, kept, size, number)
  local front = front_of(text, math.floor(kept * FRONT_SHARE))
  local back = marks.end_of(text, kept - #front)
  local cut = (size or #text) - #front - #back
  return ("%s[... %d bytes%s cut ...]%s"):format(front, cut, number and " of line " .. number or "", back)
end

---@param entry pinsh.core.Entry
---@param clipping? pinsh.Clipping
---@return string text with its line feed, if it has one
---@return integer lines
function marks.entry(entry, clipping)
  if entry.binary then
    return ("[... binary data in %s ...]\n"):format(lines(entry.first, entry.last)), 1
  end
  local text = entry.text
  if entry.headless then
    text = "[...]" .. marks.end_of(text, math.min(clipping and clipping.kept or #text, 1000))
  elseif clipping and entry.size > clipping.longest and entry.lines == 1 then
    text = marks.clipped(text, clipping.kept, entry.size, entry.first)
  end
  if entry.times > 1 then
    return ("%s\n[... that line %d times in all, %s ...]\n"):format(text, entry.times, lines(entry.first, entry.last)),
      2
  end
  return entry.ended and text .. "\n" or text, entry.lines
end

---The start of a line whose end is in the gap.
---@param entry pinsh.core.Entry
---@param clipping pinsh.Clipping
---@return string
function marks.unfinished(entry, clipping)
  return front_of(entry.text, math.min(clipping.kept, 900)) .. "[...]\n"
end

---@param before? pinsh.core.Entry the last that is shown before the cut
---@param after? pinsh.core.Entry
---@return string
function marks.gap(before, after)
  if not (before and after) then
    return after and ("[... cut before line %d ...]\n"):format(after.first) or "[... the rest is cut ...]\n"
  end
  local first = (before.ended or before.binary) and before.last + 1 or before.last
  local last = after.headless and after.first or after.first - 1
  return ("[... %s cut ...]\n"):format(lines(first, last))
end

return marks
