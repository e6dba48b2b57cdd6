-- The entries of an excerpt that are to be shown, within some room, and their text with a mark at each cut.
local budget = require("pinsh.shell.output.budget")
local marks = require("pinsh.shell.output.shorten.marks")

local selection = {}

local LONGEST_LINE, KEPT_OF_LINE = 2000, 800
local MARK_BYTES = 40 -- about; the text is measured again when it is made
local SMALL_GAP = { bytes = 60, lines = 3 }
local CLIP_MARK_BYTES = 50

---@class pinsh.Selection
---@field excerpt pinsh.Excerpt
---@field last integer the last entry that may be shown
---@field used pinsh.Room
---@field similar table<integer, true> entries that were passed over for being like some that are shown
---@field private room pinsh.Room
---@field private clipping pinsh.Clipping
---@field private texts table<integer, string> of the entries that are shown
---@field private order integer[] those entries, as they were taken
---@field private numbered table<integer, true> those that were taken as part of a failure
local Selection = {}
Selection.__index = Selection

---@param excerpt pinsh.Excerpt
---@param room pinsh.Room
---@param last? integer the reader has the entries after this one, so they are neither shown nor marked as cut
---@return pinsh.Selection
function selection.new(excerpt, room, last)
  local longest = math.max(math.min(LONGEST_LINE, room.bytes // 4), 2 * CLIP_MARK_BYTES)
  return setmetatable({
    excerpt = excerpt,
    last = last or excerpt.count,
    room = room,
    used = { bytes = MARK_BYTES, lines = 1 },
    clipping = { longest = longest, kept = math.min(KEPT_OF_LINE, longest - CLIP_MARK_BYTES) },
    similar = {},
    texts = {},
    order = {},
    numbered = {},
  }, Selection)
end

---@param index integer
---@return boolean
function Selection:has(index)
  return self.texts[index] ~= nil
end

---@return boolean
function Selection:is_empty()
  return self.order[1] == nil
end

---@param more pinsh.Room
---@return pinsh.Room limit for `take` that allows so much more
function Selection:limit(more)
  return { bytes = self.used.bytes + more.bytes, lines = self.used.lines + more.lines }
end

---Shows an entry, unless that takes what is used past `limit` or past the room.
---@param index integer
---@param limit pinsh.Room
---@param numbered? boolean it is part of a failure, and has its number unless it joins the start or the end
---@return boolean shown
function Selection:take(index, limit, numbered)
  if not self.texts[index] and index <= self.last then
    local entry, count = self.excerpt:at(index), self.excerpt.count
    local text, lines = marks.entry(entry, self.clipping, index == count)
    local joins_before = (index == 1 or self.texts[index - 1]) and not entry.after_gap
    local joins_after = index == self.last or self.texts[index + 1]
    local cuts = 1 - (joins_before and 1 or 0) - (joins_after and 1 or 0)
    local number = numbered and #tostring(entry.first) + #": " or 0
    local used = self:limit({ bytes = #text + number + cuts * MARK_BYTES, lines = lines + cuts })
    if not (budget.within(limit, used) and budget.within(self.room, used)) then
      return false
    end
    self.used, self.texts[index] = used, text
    table.insert(self.order, index)
  end
  self.numbered[index] = self.numbered[index] or numbered or nil
  return true
end

---@param count integer
---@param noun string
---@return string
local function counted(count, noun)
  return ("%d %s line%s"):format(count, noun, count == 1 and "" or "s")
end

---What a reader would want to know of the entries between two that are shown.
---@private
---@param before integer
---@param after integer
---@return string?
function Selection:contents(before, after)
  local excerpt, none = self.excerpt, { passes = 0, failures = 0 }
  local start, stop = before > 0 and excerpt:at(before) or none, after > 1 and excerpt:at(after - 1) or none
  local parts, similar = {}, 0
  if stop.failures > start.failures then
    table.insert(parts, counted(stop.failures - start.failures, "failure"))
  end
  if stop.passes > start.passes then
    table.insert(parts, counted(stop.passes - start.passes, "passing"))
  end
  while not parts[1] and self.similar[before + similar + 1] and before + similar + 1 < after do
    similar = similar + 1
  end
  for _, gap in ipairs(excerpt.gaps) do
    if gap > before and gap <= after then
      return parts[1] and "at least " .. table.concat(parts, ", ")
    end
  end
  if similar > 0 and before + similar + 1 == after then
    return "all like lines that are shown"
  end
  return parts[1] and table.concat(parts, ", ")
end

---@private
---@return integer[][] runs of shown entries with nothing cut between them
function Selection:runs()
  local sorted, runs = table.move(self.order, 1, #self.order, 1, {}), {}
  table.sort(sorted)
  for position, index in ipairs(sorted) do
    if sorted[position - 1] ~= index - 1 or self.excerpt:at(index).after_gap then
      table.insert(runs, {})
    end
    table.insert(runs[#runs], index)
  end
  return runs
end

---@private
---@return string
function Selection:compose()
  local excerpt, parts, before = self.excerpt, {}, 0
  local function mark_gap(after)
    if after > before + 1 or after <= self.last and excerpt:at(after).after_gap then
      local edge = after <= excerpt.count and excerpt:at(after) or nil
      table.insert(parts, marks.gap(before > 0 and excerpt:at(before) or nil, edge, self:contents(before, after)))
    end
  end
  for _, run in ipairs(self:runs()) do
    local is_inside, numbered = run[1] > 1 and run[#run] < excerpt.count, false
    for _, index in ipairs(run) do
      numbered = numbered or is_inside and self.numbered[index]
    end
    mark_gap(run[1])
    for _, index in ipairs(run) do
      table.insert(parts, (numbered and excerpt:at(index).first .. ": " or "") .. self.texts[index])
    end
    before = run[#run]
  end
  mark_gap(self.last + 1)
  return table.concat(parts)
end

---Shows what a cut would hide if that is hardly longer than its mark.
---@private
function Selection:close_small_gaps()
  local runs = self:runs()
  for position = 2, #runs do
    local first, last, bytes = runs[position - 1][#runs[position - 1]] + 1, runs[position][1] - 1, 0
    for index = first, math.min(last, first + SMALL_GAP.lines) do
      local entry = self.excerpt:at(index)
      bytes = bytes + ((entry.after_gap or entry.binary) and SMALL_GAP.bytes or entry.size * entry.times) + 1
    end
    if budget.within(SMALL_GAP, { bytes = bytes, lines = last - first + 1 }) then
      for index = first, last do
        self:take(index, self.room)
      end
    end
  end
end

---The text. If its marks are longer than was reckoned, what was taken last makes way for them.
---@return string
function Selection:text()
  self:close_small_gaps()
  local text = self:compose()
  while not budget.holds(self.room, text) and self.order[2] do
    local excess = #text - self.room.bytes
    repeat
      local index = table.remove(self.order)
      excess, self.texts[index] = excess - #self.texts[index], nil
    until excess <= 0 or not self.order[2]
    text = self:compose()
  end
  return text
end

return selection
