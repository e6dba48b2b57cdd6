-- Chooses what to show of an excerpt: lines from its two ends, and its failures.
local blocks = require("pinsh.shell.output.shorten.blocks")
local budget = require("pinsh.shell.output.budget")

local choose = {}

local EDGE_LINES = 3 -- at each end, that are never folded
local SHOWN_ALIKE = 3 -- lines, or blocks, before more of them are folded
local FEW_ALIKE = 8 -- so many blocks are all shown, however alike
local SHORTEST_FOLD = { none = 0, passes = 160, alike = 600 } -- bytes; less is not worth a mark
local LONGEST_WALK = 5000 -- entries
local LEAST_OF_BLOCK = { bytes = 400, lines = 8 }
local MOST_MENTIONS, MENTION_LINES = 4, 3

---@alias pinsh.Folding "none"|"passes"|"alike" what is passed over: "alike" is passes, and lines like some that are shown

---@param excerpt pinsh.Excerpt
---@param index integer
---@return boolean passes it is a passing line, or the heading of one
local function is_passing(excerpt, index)
  local entry, below = excerpt:at(index), index < excerpt.count and excerpt:at(index + 1)
  if entry.class == "plain" and below and below.class == "pass" then
    return #below.text:match("^ *") > #entry.text:match("^ *")
  end
  return entry.class == "pass"
end

---Takes the entries from one end of the excerpt inwards, until it meets the limit or lines that were not read.
---@param chosen pinsh.Selection
---@param side "start"|"end"
---@param limit pinsh.Room
---@param folding pinsh.Folding
function choose.edge(chosen, side, limit, folding)
  local excerpt, seen, held, held_bytes = chosen.excerpt, {}, {}, 0
  local step, edge = side == "start" and 1 or -1, side == "start" and 1 or excerpt.count
  local function take_held()
    for _, index in ipairs(held_bytes < SHORTEST_FOLD[folding] and held or {}) do
      chosen:take(index, limit)
    end
    held, held_bytes = {}, 0
  end
  for distance = 0, math.min(excerpt.count - 1, folding == "none" and excerpt.count or LONGEST_WALK) do
    local index = edge + step * distance
    local entry = excerpt:at(index)
    if distance > 0 and (entry.headless or excerpt:at(math.max(index, index - step)).after_gap) then
      return
    end
    seen[entry.shape] = (seen[entry.shape] or 0) + 1
    local is_blank = not entry.binary and not entry.text:find("%S")
    local is_similar = folding == "alike" and seen[entry.shape] > SHOWN_ALIKE and not is_blank
    local is_folded = is_similar or is_blank and held[1] or folding ~= "none" and is_passing(excerpt, index)
    if is_folded and distance >= EDGE_LINES and not chosen:has(index) then
      table.insert(held, index)
      held_bytes, chosen.similar[index] = held_bytes + (entry.size + 1) * entry.times, true
    else
      take_held()
      if not chosen:take(index, distance == 0 and budget.ENDLESS or limit) then
        return
      end
    end
  end
  take_held()
end

---@generic T
---@param list T[]
---@return T[] list the first, the last, the second, the one before the last, and so on
local function from_both_ends(list)
  local ordered = {}
  for position = 1, #list do
    ordered[position] = list[position % 2 == 1 and (position + 1) // 2 or #list + 1 - position // 2]
  end
  return ordered
end

---@class pinsh.RankedBlock
---@field indexes integer[]
---@field needed integer

---Shows the blocks side by side, so that a long one cannot crowd out another: each gets a share of what is left, and
---what some do not need goes to the others in the next round.
---@param chosen pinsh.Selection
---@param ranked pinsh.RankedBlock[]
---@param limit pinsh.Room
local function share_out(chosen, ranked, limit)
  local waiting, progress = ranked, true
  while waiting[1] and progress do
    local left = { bytes = limit.bytes - chosen.used.bytes, lines = limit.lines - chosen.used.lines }
    local share, unfinished, before = budget.most(budget.part(left, 1 / #waiting), LEAST_OF_BLOCK), {}, chosen.used
    for _, block in ipairs(waiting) do
      local own = budget.least(chosen:limit(share), limit)
      for position = 1, block.needed do
        if not chosen:take(block.indexes[position], position == 1 and limit or own, true) then
          table.insert(unfinished, block)
          break
        end
      end
    end
    waiting, progress = unfinished, chosen.used ~= before
  end
end

---@class pinsh.FailureChoice
---@field known pinsh.Vocabulary
---@field limit pinsh.Room
---@field skip_code? boolean lines that look like source code are no failures
---@field is_known? fun(line: string): boolean the reader has this line already

---@param chosen pinsh.Selection
---@param block pinsh.Block
---@param choice pinsh.FailureChoice
---@return pinsh.RankedBlock
local function rank(chosen, block, choice)
  local indexes, needed = blocks.ranked(chosen.excerpt, choice.known, block)
  for position = 1, needed do
    if not (choice.is_known and choice.is_known(chosen.excerpt:at(indexes[position]).text)) then
      return { indexes = indexes, needed = needed }
    end
  end
  return { indexes = {}, needed = 0 }
end

---Takes each distinct failure, and then a few more of each kind.
---@param chosen pinsh.Selection
---@param choice pinsh.FailureChoice
---@return pinsh.RankedBlock[] distinct
function choose.failures(chosen, choice)
  local groups = from_both_ends(blocks.find(chosen.excerpt, choice.known, "failure", choice.skip_code))
  local distinct, repeats = {}, {}
  for _, group in ipairs(groups) do
    table.insert(distinct, rank(chosen, group[1], choice))
  end
  share_out(chosen, distinct, choice.limit)
  for nth = 2, FEW_ALIKE do
    for _, group in ipairs(groups) do
      if group[nth] and (#group <= FEW_ALIKE or nth <= SHOWN_ALIKE) then
        table.insert(repeats, rank(chosen, group[nth], choice))
      end
    end
  end
  share_out(chosen, repeats, choice.limit)
  return distinct
end

---Takes the frames in libraries that `failures` left out.
---@param chosen pinsh.Selection
---@param distinct pinsh.RankedBlock[]
---@param limit pinsh.Room
function choose.frames(chosen, distinct, limit)
  for _, block in ipairs(distinct) do
    block.needed = #block.indexes
  end
  share_out(chosen, distinct, limit)
end

---Takes a few lines that speak of a failure in passing.
---@param chosen pinsh.Selection
---@param choice pinsh.FailureChoice
function choose.mentions(chosen, choice)
  local ranked = {}
  for _, group in ipairs(from_both_ends(blocks.find(chosen.excerpt, choice.known, "mention", choice.skip_code))) do
    if #ranked < MOST_MENTIONS and not chosen:has(group[1].line) and not chosen:has(group[#group].line) then
      local block = rank(chosen, group[1], choice)
      block.needed = math.min(block.needed, MENTION_LINES)
      table.insert(ranked, block)
    end
  end
  share_out(chosen, ranked, choice.limit)
end

return choose
