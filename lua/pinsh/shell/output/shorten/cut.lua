-- The last resort: the first and the last lines of an excerpt, and from between them a few that look like errors.
local budget = require("pinsh.shell.output.budget")
local marks = require("pinsh.shell.output.shorten.marks")

local HEAD_SHARE, TAIL_SHARE = 0.3, 0.4 -- errors may take the rest, and leave what they do not to the tail
local MOST_ERRORS = { strong = 8, weak = 3 }
local LONGEST_LINE, KEPT_OF_LINE, KEPT_OF_ERROR = 2000, 800, 400
local MARK_BYTES = 50

---@class pinsh.Cut
---@field entries pinsh.core.Entry[]
---@field gap? integer
---@field clipping pinsh.Clipping
---@field bytes integer still free
---@field lines integer
---@field head string[] the texts of the first entries
---@field tail string[] the texts of the last entries, backwards
local Cut = {}
Cut.__index = Cut

---Takes room, if so much is free beyond `reserved`.
---@param bytes integer
---@param lines integer
---@param reserved? pinsh.Room
---@return boolean
function Cut:spend(bytes, lines, reserved)
  if
    self.bytes - bytes < (reserved and reserved.bytes or 0) or self.lines - lines < (reserved and reserved.lines or 0)
  then
    return false
  end
  self.bytes, self.lines = self.bytes - bytes, self.lines - lines
  return true
end

---@param reserved? pinsh.Room
function Cut:grow_head(reserved)
  for index = #self.head + 1, math.min(self.gap or #self.entries, #self.entries - #self.tail) do
    local entry = self.entries[index]
    local text, lines = marks.entry(entry, self.clipping)
    if index == self.gap and not (entry.ended or entry.binary) then
      text = marks.unfinished(entry, self.clipping)
    end
    if not self:spend(#text, lines, reserved) then
      return
    end
    self.head[index] = text
  end
end

---@param reserved? pinsh.Room
function Cut:grow_tail(reserved)
  for index = #self.entries - #self.tail, math.max(self.gap or 0, #self.head) + 1, -1 do
    local entry = self.entries[index]
    local text, lines = marks.entry(entry, self.clipping)
    local is_last = index == #self.entries
    if entry.headless and not is_last or not self:spend(#text, lines, not is_last and reserved or nil) then
      return
    end
    table.insert(self.tail, text)
  end
end

---@return pinsh.core.Entry? last of the head
---@return pinsh.core.Entry? first of the tail
function Cut:edges()
  return self.entries[#self.head], self.entries[#self.entries - #self.tail + 1]
end

---@param entry pinsh.core.Entry
---@return boolean
function Cut:leaves_out(entry)
  local before, after = self:edges()
  return entry.first > (before and before.last or 0) and entry.first < (after and after.first or math.huge)
end

---@param entry pinsh.core.Entry
---@return string
local function numbered(entry)
  local text = marks.entry(entry, { longest = KEPT_OF_ERROR + MARK_BYTES, kept = KEPT_OF_ERROR })
  return ("%d: %s"):format(entry.first, text)
end

---The lines just before and after an error's that explain it.
---@param alarms pinsh.core.Entry[]
---@param index integer
---@return pinsh.core.Entry[]
local function explanation(alarms, index)
  local group, place = {}, alarms[index - 1]
  if place and place.alarm == nil and place.text:find('^  File "') then
    table.insert(group, place)
  end
  for later = index + 1, #alarms do
    if alarms[later].alarm or alarms[later].first ~= alarms[later - 1].first + 1 then
      break
    end
    table.insert(group, alarms[later])
  end
  return group
end

---@param alarms pinsh.core.Entry[]
---@return "strong"|"weak"
local function highest_level(alarms)
  for _, entry in ipairs(alarms) do
    if entry.alarm == "strong" then
      return "strong"
    end
  end
  return "weak"
end

---@param alarms pinsh.core.Entry[]
---@return table<pinsh.core.Entry, true>
function Cut:choose_errors(alarms)
  local chosen, count, level = {}, 0, highest_level(alarms)
  local function choose(entry)
    if not chosen[entry] and self:spend(#numbered(entry) + MARK_BYTES, 2) then
      chosen[entry] = true
    end
    return chosen[entry]
  end
  for index, entry in ipairs(alarms) do
    if entry.alarm == level and self:leaves_out(entry) then
      count = count + 1
      if count > MOST_ERRORS[level] or not choose(entry) then
        break
      end
      for _, explaining in ipairs(explanation(alarms, index)) do
        choose(explaining)
      end
    end
  end
  return chosen
end

---@param alarms pinsh.core.Entry[]
---@param chosen table<pinsh.core.Entry, true>
---@return string
function Cut:join(alarms, chosen)
  local parts = table.move(self.head, 1, #self.head, 1, {})
  local before, after = self:edges()
  local last_of_head = before
  for _, entry in ipairs(alarms) do
    if chosen[entry] and self:leaves_out(entry) and entry.first > (before and before.last or 0) then
      if not before or entry.first > before.last + 1 then
        table.insert(parts, marks.gap(before, entry))
      end
      table.insert(parts, numbered(entry))
      before = entry
    end
  end
  local meets = before and after and after.first <= before.last + 1 and not after.headless
  if not meets or before == last_of_head and (self.gap or #self.head + #self.tail < #self.entries) then
    table.insert(parts, marks.gap(before, after))
  end
  for index = #self.tail, 1, -1 do
    table.insert(parts, self.tail[index])
  end
  return table.concat(parts)
end

---@param excerpt pinsh.core.Excerpt
---@param room pinsh.Room
---@return string
return function(excerpt, room)
  local longest = math.max(math.min(LONGEST_LINE, room.bytes // 4), 2 * MARK_BYTES)
  local self = setmetatable({
    entries = excerpt.entries,
    gap = excerpt.gap,
    clipping = { longest = longest, kept = math.min(KEPT_OF_LINE, longest - MARK_BYTES) },
    bytes = room.bytes - MARK_BYTES,
    lines = room.lines - 1,
    head = {},
    tail = {},
  }, Cut)
  self:grow_tail(budget.part(room, 1 - TAIL_SHARE))
  self:grow_head(budget.part(room, 1 - TAIL_SHARE - HEAD_SHARE))
  local chosen = self:choose_errors(excerpt.alarms)
  self:grow_tail()
  self:grow_head()
  return self:join(excerpt.alarms, chosen)
end
