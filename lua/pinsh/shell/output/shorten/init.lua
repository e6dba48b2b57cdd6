-- One stream's text within some room, with no more taken from it than must be.
local budget = require("pinsh.shell.output.budget")
local cut = require("pinsh.shell.output.shorten.cut")
local marks = require("pinsh.shell.output.shorten.marks")

local shorten = {}

---@type pinsh.Clipping[]
local CLIPPINGS = { { longest = 2000, kept = 1500 }, { longest = 2000, kept = 300 } }

-- A reader of output that is this far past the budget needs the file anyway, so it gets only a glimpse.
local FAR_PAST = 2
local GLIMPSE = { bytes = 8000, lines = 200 }
local GLIMPSE_ONE_IN = { bytes = 3, lines = 8 } -- of a budget that is larger than usual

---Makes one entry of the binary data, and of the strings that a program or an archive has inside it.
---@param excerpt pinsh.core.Excerpt
---@return "all"|"some"|nil binary how much of the excerpt is data
function shorten.merge_binary(excerpt)
  local entries, first, last, data, between, since = excerpt.entries, nil, 0, 0, 0, 0
  for index, entry in ipairs(entries) do
    if entry.binary then
      between, since = first and between + since or 0, 0
      first, last, data = first or index, index, data + entry.size
    else
      since = since + entry.size * entry.times
    end
  end
  if not first then
    return nil
  end
  if data >= between or first == 1 and last == #entries then
    local merged, count = entries[first], #entries
    merged.last = entries[last].last
    table.move(entries, last + 1, count + last - first, first + 1)
    if excerpt.gap and excerpt.gap >= first then
      excerpt.gap = excerpt.gap >= last and excerpt.gap - (last - first) or nil
    end
  end
  return #entries == 1 and not excerpt.gap and "all" or "some"
end

---@param excerpt pinsh.core.Excerpt
---@param room pinsh.Room
---@return string? text all of it, if it fits
function shorten.exact(excerpt, room)
  if excerpt.gap or excerpt.size > room.bytes or excerpt.lines > room.lines then
    return nil
  end
  local parts = {}
  for index, entry in ipairs(excerpt.entries) do
    if entry.binary then
      return nil
    end
    parts[index] = (entry.ended and entry.text .. "\n" or entry.text):rep(entry.times)
  end
  return table.concat(parts)
end

---Every entry, with runs folded.
---@param excerpt pinsh.core.Excerpt
---@param clipping? pinsh.Clipping
---@return string? text nothing if a line is known only by its ends, and may not be clipped
---@return pinsh.Room needed
local function folded(excerpt, clipping)
  local parts, needed = {}, { bytes = 0, lines = 0 }
  for index, entry in ipairs(excerpt.entries) do
    if not clipping and #entry.text < entry.size and not entry.binary then
      return nil, needed
    end
    local text, lines = marks.entry(entry, clipping)
    local breaks_off = not (entry.ended or entry.binary) and index < #excerpt.entries
    parts[index] = breaks_off and text .. "\n" or text
    needed.bytes, needed.lines = needed.bytes + #parts[index], needed.lines + lines
  end
  return table.concat(parts), needed
end

---@param needed pinsh.Room
---@param room pinsh.Room
---@return boolean
local function within(needed, room)
  return needed.bytes <= room.bytes and needed.lines <= room.lines
end

---Folds runs of a line; if that is not enough, clips long lines; and if that is not, cuts lines out.
---@param excerpt pinsh.core.Excerpt
---@param room pinsh.Room
---@param allowed pinsh.StreamBudget the room that the stream would have if it were alone
---@return string
function shorten.to_fit(excerpt, room, allowed)
  local is_far_past = excerpt.gap ~= nil
  for step = 0, excerpt.gap and -1 or #CLIPPINGS do
    local text, needed = folded(excerpt, CLIPPINGS[step])
    if text and within(needed, room) then
      return text
    end
    is_far_past = not within(needed, budget.part(allowed, FAR_PAST))
  end
  if is_far_past and not allowed.promised then
    room = budget.least(room, {
      bytes = math.max(GLIMPSE.bytes, allowed.bytes // GLIMPSE_ONE_IN.bytes),
      lines = math.max(GLIMPSE.lines, allowed.lines // GLIMPSE_ONE_IN.lines),
    })
  end
  return cut(excerpt, room)
end

return shorten
