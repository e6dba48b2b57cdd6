-- One stream's text within some room, with no more taken from it than must be.
local budget = require("pinsh.shell.output.budget")
local choose = require("pinsh.shell.output.shorten.choose")
local marks = require("pinsh.shell.output.shorten.marks")
local selection = require("pinsh.shell.output.shorten.selection")

local shorten = {}

local LONG_LINE, KEPT_OF_LINE, LEAST_OF_LINE = 2000, 1500, 300
local CLIP_MARK_BYTES = 50

-- Shares of the room.
local END_SHARE, FAILURES_SHARE, MENTIONS_SHARE, HEAD_SHARE = 0.05, 0.6, 0.04, 0.025
local LAST_SHARE = 0.125
local LEAST_SHARE = 0.34 -- that is used when no failure is found
local FILLED_UP_TO = 1.5 -- times the room: an output that is no longer fills it

---@param excerpt pinsh.Excerpt
---@param room pinsh.Room
---@param clipping pinsh.Clipping
---@return string? text every entry, with runs of a line folded, if that fits
function shorten.folded(excerpt, room, clipping)
  if excerpt.gaps[1] or excerpt.count > room.lines then
    return nil
  end
  local parts, bytes = {}, 0
  for index = 1, excerpt.count do
    parts[index] = marks.entry(excerpt:at(index), clipping, index == excerpt.count)
    bytes = bytes + #parts[index]
    if bytes > room.bytes then
      return nil
    end
  end
  local text = table.concat(parts)
  return budget.holds(room, text) and text or nil
end

---The reader of a much longer output needs the file anyway, so the longer it is, the less of the room it gets.
---@param excerpt pinsh.Excerpt
---@param allowed pinsh.StreamBudget
---@return number
local function share_by_length(excerpt, allowed)
  local length = excerpt.gaps[1] and math.huge or math.max(excerpt.size / allowed.bytes, excerpt.lines / allowed.lines)
  return allowed.promised and 1 or math.min(FILLED_UP_TO / length, 1)
end

---@class pinsh.ShorteningOptions
---@field allowed pinsh.StreamBudget the room that the stream would have if it were alone
---@field known pinsh.Vocabulary
---@field failed? boolean

---Spends the room on the end, the failures and the start, in that order.
---@param excerpt pinsh.Excerpt
---@param room pinsh.Room
---@param options pinsh.ShorteningOptions
---@return string
local function cut(excerpt, room, options)
  local chosen, allowed = selection.new(excerpt, room), options.allowed
  local function more(share)
    return chosen:limit(budget.least(budget.part(allowed, share), budget.part(room, 2 * share)))
  end
  local has_failures = excerpt:find("failure")[1] ~= nil
  local folding = (options.failed or has_failures and options.failed == nil) and "alike" or "passes"
  local choice = { known = options.known, skip_code = options.failed == false }
  choose.edge(chosen, "end", more(LAST_SHARE), "passes")
  choose.edge(chosen, "end", more(END_SHARE), folding)
  choice.limit = more(FAILURES_SHARE)
  local distinct = choose.failures(chosen, choice)
  choice.limit = more(MENTIONS_SHARE)
  choose.mentions(chosen, choice)
  choose.edge(chosen, "start", more(HEAD_SHARE), folding)
  if distinct[1] and options.failed ~= false and not allowed.promised then
    choose.frames(chosen, distinct, budget.part(allowed, LEAST_SHARE))
    choose.edge(chosen, "end", budget.part(allowed, 0.2), folding)
    return chosen:text()
  end
  local limit = budget.least(budget.part(allowed, math.max(share_by_length(excerpt, allowed), LEAST_SHARE)), room)
  choose.edge(chosen, "end", budget.part(limit, 0.7), folding)
  folding = allowed.promised and "none" or "passes"
  choose.edge(chosen, "end", budget.part(limit, 0.7), folding)
  choose.edge(chosen, "start", limit, folding)
  choose.edge(chosen, "end", limit, folding)
  return chosen:text()
end

---Folds runs of a line; if that is not enough, clips long lines; and if that is not, cuts lines out.
---@param excerpt pinsh.Excerpt
---@param room pinsh.Room
---@param options pinsh.ShorteningOptions
---@return string
function shorten.to_fit(excerpt, room, options)
  local kept = KEPT_OF_LINE
  if excerpt.count == 1 then
    kept = math.max(kept, math.floor(room.bytes * share_by_length(excerpt, options.allowed)) - CLIP_MARK_BYTES)
  end
  return shorten.folded(excerpt, room, { longest = room.bytes, kept = kept })
    or shorten.folded(excerpt, room, { longest = LONG_LINE, kept = KEPT_OF_LINE })
    or shorten.folded(excerpt, room, { longest = LONG_LINE, kept = LEAST_OF_LINE })
    or cut(excerpt, room, options)
end

return shorten
