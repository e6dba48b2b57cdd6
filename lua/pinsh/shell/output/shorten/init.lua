-- One stream's text within some room, with no more taken from it than must be.
local budget = require("pinsh.shell.output.budget")
local choose = require("pinsh.shell.output.shorten.choose")
local marks = require("pinsh.shell.output.shorten.marks")
local selection = require("pinsh.shell.output.shorten.selection")

local shorten = {}

local LONG_LINE, KEPT_OF_LINE, LEAST_OF_LINE = 2000, 1500, 300
local CLIP_MARK_BYTES = 50

-- The most that each part takes of the budget, beyond the parts before it.
local SHARES = { ending = 0.15, failures = 0.8, repeats = 0.25, mentions = 0.04, head = 0.02 }
local REPEATS_UP_TO, END_UP_TO = 0.5, 0.25 -- these are added only while the whole text is within so much of it
local LEAST_SHARE = 0.34 -- that is used when no failure is found
local END_OF_LEAST = 0.7
local LONG_RUN, SHORT_RUN = 3000, 600 -- bytes of alike lines that are folded, at the end and elsewhere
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

---Fills the text up with more of its two ends, when it has no failure to make room for.
---@param chosen pinsh.Selection
---@param limit pinsh.Room
---@param folding pinsh.Folding
local function fill(chosen, limit, folding)
  choose.edge(chosen, "end", budget.part(limit, END_OF_LEAST), folding)
  choose.edge(chosen, "start", limit, folding)
  choose.edge(chosen, "end", limit, folding)
end

---Spends the room on the end, the failures and the start, in that order.
---@param excerpt pinsh.Excerpt
---@param room pinsh.Room
---@param options pinsh.ShorteningOptions
---@return string
local function cut(excerpt, room, options)
  local chosen, allowed = selection.new(excerpt, room), options.allowed
  local function more(part)
    return chosen:limit(budget.least(budget.part(allowed, SHARES[part]), budget.part(room, 2 * SHARES[part])))
  end
  -- The lines of a table or a list are alike too, so they are folded only in the output of a failure.
  local is_failure = options.failed or options.failed == nil and excerpt:find("failure")[1] ~= nil
  local function folding(run)
    return { passes = true, alike = is_failure and run or nil }
  end
  local choice = { known = options.known, skip_code = options.failed == false }
  choose.edge(chosen, "end", more("ending"), folding(LONG_RUN))
  choice.limit = budget.least(more("failures"), budget.part(room, 1 - SHARES.head))
  local found = choose.failures(chosen, choice)
  choice.limit = budget.least(more("repeats"), budget.part(room, REPEATS_UP_TO))
  choose.repeats(chosen, found, choice)
  choice.limit = more("mentions")
  choose.mentions(chosen, choice)
  choose.edge(chosen, "start", more("head"), folding(SHORT_RUN))
  if allowed.promised then
    fill(chosen, room, {})
  elseif is_failure and found.groups[1] then
    choose.frames(chosen, found, budget.part(allowed, LEAST_SHARE))
    choose.edge(chosen, "end", budget.part(allowed, END_UP_TO), folding(SHORT_RUN))
  else
    local limit = budget.least(budget.part(allowed, math.max(share_by_length(excerpt, allowed), LEAST_SHARE)), room)
    choose.edge(chosen, "end", budget.part(limit, END_OF_LEAST), folding(SHORT_RUN))
    fill(chosen, limit, folding(nil))
  end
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
