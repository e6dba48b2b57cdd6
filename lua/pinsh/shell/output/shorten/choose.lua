-- Chooses what to show of an excerpt: lines from its two ends, and its failures.
local blocks = require("pinsh.shell.output.shorten.blocks")
local budget = require("pinsh.shell.output.budget")

local choose = {}

local EDGE_LINES = 3 -- at each end, that are never folded
local SHOWN_ALIKE = 3 -- lines, before more that are like them are folded
local SHORTEST_FOLD = 160 -- bytes of passing lines; less is not worth a mark
local LONGEST_WALK = 2000 -- entries
local LEAST_OF_BLOCK = { bytes = 400, lines = 8 }
local TITLED_SHARE, LOGGED_SHARE = 0.5, 0.15
local MOST_MENTIONS, MENTION_LINES = 4, 3

-- Of blocks that are alike, a few are all shown. Of more, two are, and the others by their first line if that is not
-- too many.
local FEW_BLOCKS, SHOWN_BLOCKS, NAMED_BLOCKS = 10, 2, 30

---What a walk from one end passes over.
---@class pinsh.Folding
---@field passes? boolean
---@field alike? integer runs of at least so many bytes of lines that are like some it has shown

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
  local excerpt, seen = chosen.excerpt, {}
  local step, edge = side == "start" and 1 or -1, side == "start" and 1 or excerpt.count
  local held, passing_bytes, alike_bytes = {}, 0, 0
  local function take_short_run()
    local is_short = passing_bytes < SHORTEST_FOLD and alike_bytes < (folding.alike or math.huge)
    for _, index in ipairs(held) do
      if is_short and not chosen:take(index, limit) then
        return false
      end
      chosen.similar[index] = true
    end
    held, passing_bytes, alike_bytes = {}, 0, 0
    return true
  end
  for distance = 0, math.min(excerpt.count - 1, folding.passes and LONGEST_WALK or excerpt.count) do
    local index = edge + step * distance
    local entry = excerpt:at(index)
    if distance > 0 and (entry.headless or excerpt:at(math.max(index, index - step)).after_gap) then
      return
    end
    seen[entry.shape] = (seen[entry.shape] or 0) + 1
    local may_fold, bytes = distance >= EDGE_LINES and not chosen:has(index), (entry.size + 1) * entry.times
    local is_blank = not entry.binary and not entry.text:find("%S")
    if may_fold and folding.passes and is_passing(excerpt, index) then
      held[#held + 1], passing_bytes = index, passing_bytes + bytes
    elseif
      may_fold and (is_blank and held[1] or not is_blank and folding.alike and seen[entry.shape] > SHOWN_ALIKE)
    then
      held[#held + 1], alike_bytes = index, alike_bytes + bytes
    elseif not (take_short_run() and chosen:take(index, distance == 0 and budget.ENDLESS or limit)) then
      return
    end
  end
  take_short_run()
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

---@class pinsh.Failures
---@field groups pinsh.Block[][] of blocks that are alike
---@field distinct pinsh.RankedBlock[] the first of each group

---Takes each distinct failure. Those that a test runner has named come first, and the errors of a log last.
---@param chosen pinsh.Selection
---@param choice pinsh.FailureChoice
---@return pinsh.Failures
function choose.failures(chosen, choice)
  local groups, distinct = from_both_ends(blocks.find(chosen.excerpt, choice.known, "failure", choice.skip_code)), {}
  local titled, others, logged = {}, {}, {}
  for position, group in ipairs(groups) do
    distinct[position] = rank(chosen, group[1], choice)
    table.insert(group[1].is_titled and titled or group[1].is_logged and logged or others, distinct[position])
  end
  local function part(share)
    return budget.least(chosen:limit(budget.part(choice.limit, share)), choice.limit)
  end
  share_out(chosen, titled, part(TITLED_SHARE))
  share_out(chosen, others, budget.part(choice.limit, 1 - LOGGED_SHARE))
  share_out(chosen, logged, part(LOGGED_SHARE))
  share_out(chosen, others, choice.limit)
  share_out(chosen, titled, choice.limit)
  return { groups = groups, distinct = distinct }
end

---Takes a few more of each kind of failure.
---@param chosen pinsh.Selection
---@param found pinsh.Failures
---@param choice pinsh.FailureChoice
function choose.repeats(chosen, found, choice)
  local whole, named = {}, {}
  for nth = 2, NAMED_BLOCKS do
    for _, group in ipairs(found.groups) do
      if group[nth] and not group[1].is_logged and (#group <= FEW_BLOCKS or nth <= SHOWN_BLOCKS) then
        table.insert(whole, rank(chosen, group[nth], choice))
      elseif group[nth] and #group <= (group[1].is_logged and FEW_BLOCKS or NAMED_BLOCKS) then
        table.insert(named, { indexes = { group[nth].line }, needed = 1 })
      end
    end
  end
  share_out(chosen, whole, choice.limit)
  share_out(chosen, named, choice.limit)
end

---Takes the frames in libraries that `failures` left out.
---@param chosen pinsh.Selection
---@param found pinsh.Failures
---@param limit pinsh.Room
function choose.frames(chosen, found, limit)
  for _, block in ipairs(found.distinct) do
    block.needed = #block.indexes
  end
  share_out(chosen, found.distinct, limit)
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
