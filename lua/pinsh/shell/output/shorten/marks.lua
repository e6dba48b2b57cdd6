-- An excerpt's entries as text, with a mark at each cut. A line's number is the one that it has in the spill file.
local strings = require("pinsh.strings")

local marks = {}

---What to do with a line of more than `longest` bytes: keep only so many, from its two ends.
---@class pinsh.Clipping
---@field longest integer
---@field kept integer
---@field back? integer how many of those are from its end

local BACK_SHARE, LONGEST_BACK = 0.4, 600

---@param first integer
---@param last integer
---@return string
local function lines(first, last)
  return last > first and ("lines %d-%d"):format(first, last) or ("line %d"):format(first)
end

---@param entry { text: string, ending: string?, size: integer }
---@param clipping pinsh.Clipping
---@return string front
---@return string back
function marks.ends(entry, clipping)
  local back_bytes = clipping.back or math.min(math.floor(clipping.kept * BACK_SHARE), LONGEST_BACK)
  local front = strings.first_bytes(entry.text, clipping.kept - back_bytes)
  return front, strings.last_bytes(entry.ending or entry.text:sub(#front + 1), back_bytes)
end

---Keeps the two ends of a text.
---@param entry { text: string, ending: string?, size: integer, first: integer? }
---@param clipping pinsh.Clipping
---@return string
function marks.clipped(entry, clipping)
  local front, back = marks.ends(entry, clipping)
  local line = entry.first and " of line " .. entry.first or ""
  return ("%s[... %d bytes%s cut ...]%s"):format(front, entry.size - #front - #back, line, back)
end

---@param entry pinsh.core.Entry
---@param clipping pinsh.Clipping
---@param is_last boolean otherwise a line without a line feed goes on in a part that was not read
---@return string text with its line feed, if it has one
---@return integer lines
function marks.entry(entry, clipping, is_last)
  local text = entry.text
  if entry.binary then
    return ("[... binary data in %s ...]\n"):format(lines(entry.first, entry.last)), 1
  elseif entry.headless then
    text = "[...]" .. strings.last_bytes(entry.ending or text, clipping.kept)
  elseif not (entry.ended or is_last) then
    return strings.first_bytes(text, clipping.kept) .. "[...]\n", 1
  elseif (entry.size > clipping.longest or entry.ending) and entry.lines == 1 then
    text = marks.clipped(entry, clipping)
  end
  if entry.times > 1 then
    return ("%s\n[... that line %d times in all, %s ...]\n"):format(text, entry.times, lines(entry.first, entry.last)),
      2
  end
  return (entry.ended or not is_last) and text .. "\n" or text, entry.lines
end

---@param before? pinsh.core.Entry the last that is shown before the cut
---@param after? { first: integer, headless: boolean? }
---@param contents? string what the cut holds
---@return string
function marks.gap(before, after, contents)
  local what = after and "cut before line " .. after.first or "the rest is cut"
  if before and after then
    local first = (before.ended or before.binary) and before.last + 1 or before.last
    what = lines(first, after.headless and after.first or after.first - 1) .. " cut"
  end
  return ("[... %s%s ...]\n"):format(what, contents and ": " .. contents or "")
end

return marks
