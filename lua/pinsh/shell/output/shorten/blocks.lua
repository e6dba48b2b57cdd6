-- The failures of an excerpt as blocks: each line that tells of one, with the lines around it that explain it.
-- No tool's format is known here. A block is found by indentation, blank lines, and how usual each line is.
local strings = require("pinsh.strings")

local blocks = {}

local MOST_ALIKE, MOST_LINES, MOST_BLOCKS = 200, 4000, 600 -- that are looked at; of more, the first and the last
local LINES_BEFORE, LINES_AFTER, LINES_TO_HEADING = 8, 150, 3000
local LOOSE_LINES = 12 -- that a block goes on for after its last failure line, where indentation does not hold it
local LINES_TO_CAUSE = 40 -- likewise, between a title and its first failure line
local MOST_NOTES = 2
local ROUTINE, ROUTINE_RATIO = 20, 3 -- a line is routine if so many are like it, and so many times more than failures
local COMMONPLACE = 300 -- a line that so many are like says little, even inside a block
local SIGNATURE_LINES = 4
local LONGEST_PREFIX = 60
local FAR = 1000

---@class pinsh.Block
---@field line integer the entry of its first failure line
---@field first integer
---@field last integer
---@field failures integer[] the entries of its failure lines
---@field is_titled boolean
---@field is_logged boolean it has a time of day, as the errors do that a program logs and survives
---@field heading? integer the entry that it is indented under, such as the name of a file

---@param text string
---@return integer? columns nothing for a blank line
local function indent_of(text)
  local blanks = text:match("^([ \t]*)%S")
  return blanks and #blanks:gsub("\t", "        ")
end

---Some runners start each line with a time or the name of a task. Indentation is then measured after that.
---@param excerpt pinsh.Excerpt
---@param index integer
---@return fun(text: string): integer? indent_after_prefix
local function indenter(excerpt, index)
  local prefix = excerpt:at(index).text:match("^%S+ +|") or excerpt:at(index).text:match("^%S+") or ""
  local pattern = "^" .. prefix:sub(1, LONGEST_PREFIX):gsub("%p", "%%%0"):gsub("%d+", "%%d+")
  for neighbour = index - 1, index + 2 do
    if neighbour < 1 or neighbour > excerpt.count or not excerpt:at(neighbour).text:find(pattern) then
      return indent_of
    end
  end
  return function(text)
    return indent_of((text:gsub(pattern, "")))
  end
end

---@param entry pinsh.core.Entry
---@param failure pinsh.core.Entry
---@return boolean
local function is_routine(entry, failure)
  return entry.alike > ROUTINE and entry.alike > ROUTINE_RATIO * failure.alike
end

---@param entry pinsh.core.Entry
---@return boolean
local function is_barrier(entry)
  return entry.class == "pass" or entry.binary == true or entry.headless == true
end

---Extends a block over the lines that are indented under it, and over a few more while they are unusual. A title's
---block takes in the failure lines that follow it, and may have blank lines anywhere.
---@param excerpt pinsh.Excerpt
---@param known pinsh.Vocabulary
---@param block pinsh.Block
local function extend_down(excerpt, known, block)
  local failure, indent_at = excerpt:at(block.line), indenter(excerpt, block.line)
  local depth, loose, notes, blanks = indent_at(failure.text) or 0, 0, 0, 0
  for index = block.line + 1, math.min(block.line + LINES_AFTER, excerpt.count) do
    local entry = excerpt:at(index)
    local indent = indent_at(entry.text)
    local is_under = indent and (indent > depth or entry.text:find("^%s*at ") ~= nil)
    blanks = indent and 0 or blanks + 1
    if entry.after_gap or is_barrier(entry) or blanks > 2 then
      return
    elseif entry.class == "failure" then
      if known.is_title(entry.text) or not (is_under or block.is_titled) then
        return
      end
      table.insert(block.failures, index)
      failure, loose = entry.alike > failure.alike and entry or failure, 0
    elseif indent and not is_under then
      loose, notes = loose + 1, notes + (entry.class == "note" and 1 or 0)
      local is_new_paragraph = block.last < index - 1 and not block.is_titled and block.last > block.line
      local most = block.is_titled and not block.failures[2] and LINES_TO_CAUSE or LOOSE_LINES
      if is_new_paragraph or loose > most or notes > MOST_NOTES or is_routine(entry, failure) then
        return
      end
    end
    block.last = indent and index or block.last
  end
end

---Extends a block over the unusual lines that lead up to it in its paragraph.
---@param excerpt pinsh.Excerpt
---@param block pinsh.Block
---@param floor integer the last entry of the block before it
local function extend_up(excerpt, block, floor)
  local failure = excerpt:at(block.line)
  for index = block.line - 1, math.max(block.line - LINES_BEFORE, 1), -1 do
    local entry = excerpt:at(index)
    local is_taken = index <= floor and (indent_of(entry.text) or 0) > (indent_of(failure.text) or 0)
    if excerpt:at(index + 1).after_gap or is_barrier(entry) or is_taken or not indent_of(entry.text) then
      return
    elseif entry.class == "failure" or entry.class == "note" or is_routine(entry, failure) then
      return
    end
    block.first = index
  end
end

---@param excerpt pinsh.Excerpt
---@param block pinsh.Block
---@param previous? pinsh.Block
---@return integer?
local function find_heading(excerpt, block, previous)
  for index = block.line, math.max(block.line - LINES_TO_HEADING, 1), -1 do
    local entry = excerpt:at(index)
    if entry.after_gap then
      return nil
    elseif indent_of(entry.text) == 0 then
      return entry.class ~= "pass" and index or nil
    elseif previous and index == previous.line then
      return previous.heading
    end
  end
end

---@param shapes integer[] of the failure lines
---@param is_title fun(position: integer): boolean
---@return integer[] positions in the list, of as many as can be looked at
local function candidates(shapes, is_title)
  local positions, nths, counts = {}, {}, {}
  for position, shape in ipairs(shapes) do
    counts[shape] = (counts[shape] or 0) + 1
    if counts[shape] <= MOST_ALIKE then
      positions[#positions + 1], nths[position] = position, counts[shape]
    end
  end
  if #positions <= MOST_BLOCKS then
    return positions
  elseif #positions > MOST_LINES then
    local ends = table.move(positions, 1, MOST_LINES // 2, 1, {})
    positions = table.move(positions, #positions - #ends + 1, #positions, #ends + 1, ends)
  end
  -- The first of each shape comes before the second of any, and the two ends of the output before its middle.
  local ranks = {}
  for _, position in ipairs(positions) do
    local nth = nths[position] == 1 and is_title(position) and 2 or nths[position] -- a new name says little
    ranks[position] = nth * 2 * #shapes + math.min(2 * position, 2 * (#shapes - position) + 1)
  end
  table.sort(positions, function(one, other)
    return ranks[one] < ranks[other]
  end)
  positions = table.move(positions, 1, MOST_BLOCKS, 1, {})
  table.sort(positions)
  return positions
end

---What is the same for blocks that differ only in names and numbers. A title is a name, so it does not count.
---@param excerpt pinsh.Excerpt
---@param block pinsh.Block
---@return string
local function signature(excerpt, block)
  local shapes = {}
  for position = block.is_titled and 2 or 1, math.min(#block.failures, SIGNATURE_LINES) do
    local index = block.failures[position]
    table.insert(shapes, excerpt:at(index).shape)
    if excerpt:at(index).text:find(":%s*$") and index < block.last then
      table.insert(shapes, excerpt:at(index + 1).shape)
    end
  end
  if not shapes[1] then
    for index = block.line + 1, math.min(block.line + 2, block.last) do
      table.insert(shapes, excerpt:at(index).shape)
    end
  end
  return table.concat(shapes, " ")
end

---@param excerpt pinsh.Excerpt
---@param known pinsh.Vocabulary
---@param class "failure"|"mention"
---@param skip_code? boolean lines that look like source code are no failures
---@return pinsh.Block[][] groups of blocks that are alike, in the order of the output
function blocks.find(excerpt, known, class, skip_code)
  local indexes, shapes = excerpt:find(class)
  local groups, by_signature, previous = {}, {}, nil
  local function is_free(index)
    return index ~= nil and index > (previous and previous.last or 0)
  end
  local function add_block(index)
    local text = excerpt:at(index).text
    if not is_free(index) or skip_code and known.is_code(text) then
      return
    end
    local block = { line = index, first = index, last = index, failures = { index }, is_titled = known.is_title(text) }
    block.is_logged = not block.is_titled and text:sub(1, LONGEST_PREFIX):find("%d%d:%d%d:%d%d") ~= nil
    extend_down(excerpt, known, block)
    extend_up(excerpt, block, previous and previous.last or 0)
    block.heading, previous = find_heading(excerpt, block, previous), block
    local key = signature(excerpt, block)
    if not by_signature[key] then
      by_signature[key] = {}
      table.insert(groups, by_signature[key])
    end
    table.insert(by_signature[key], block)
  end
  local function is_title(position)
    return known.is_title(excerpt:exact_entry(indexes[position]).text)
  end
  local looked_at = 0
  for _, position in ipairs(candidates(shapes, is_title)) do
    -- Its title may have been passed over, as one of too many that are alike.
    for earlier = position, math.max(position - SIGNATURE_LINES, looked_at + 1), -1 do
      if is_free(indexes[earlier]) and is_title(earlier) then
        add_block(indexes[earlier])
        break
      end
    end
    add_block(indexes[position])
    looked_at = position
  end
  return groups
end

---@param text string
---@return boolean
local function names_a_place(text)
  return text:find("%.%a%w*[:(]%d") ~= nil or text:find('", line %d') ~= nil
end

---The entries of a block, the most telling first: its failure lines and its heading, the places in the project that are
---nearest to them, the other lines by their distance, and last the frames in libraries.
---@param excerpt pinsh.Excerpt
---@param known pinsh.Vocabulary
---@param block pinsh.Block
---@return integer[] indexes
---@return integer needed how many of them are not such frames
function blocks.ranked(excerpt, known, block)
  local ranks, indexes, needed = {}, {}, 0
  local next_failure, wants_place, last_place, library_depth = 1, false, nil, nil
  for index = block.first, block.last do
    local text, before, after = excerpt:at(index).text, block.failures[next_failure - 1], block.failures[next_failure]
    local rank = math.min(before and index - before or FAR, after and 2 * (after - index) or FAR)
    local indent = indent_of(text) or 0
    library_depth = library_depth and indent > library_depth and index ~= after and library_depth or nil
    if index == after then
      rank = next_failure // SIGNATURE_LINES
      next_failure, wants_place = next_failure + 1, true
      if last_place then
        ranks[last_place], last_place = math.min(ranks[last_place], rank + 1), nil
      end
    elseif strings.has_any(text, known.libraries, true) then
      rank, library_depth = rank > 1 and FAR + rank or rank, indent
    elseif library_depth and not names_a_place(text) then -- the source line of such a frame
      rank = FAR + rank
    elseif wants_place and names_a_place(text) then
      rank, wants_place = 1, false
    elseif rank > LOOSE_LINES and excerpt:at(index).alike > COMMONPLACE then
      rank = FAR + rank
    end
    last_place = index ~= after and not library_depth and names_a_place(text) and index or last_place
    ranks[index] = rank
    table.insert(indexes, index)
  end
  if block.heading and block.heading < block.first then
    ranks[block.heading] = 1
    table.insert(indexes, block.heading)
  end
  table.sort(indexes, function(one, other)
    return ranks[one] < ranks[other] or ranks[one] == ranks[other] and one < other
  end)
  while indexes[needed + 1] and ranks[indexes[needed + 1]] < FAR do
    needed = needed + 1
  end
  return indexes, needed
end

return blocks
