-- The failure in a stream, in a few lines: for output that a filter hid, and for a job that failed unobserved.
local budget = require("pinsh.shell.output.budget")
local choose = require("pinsh.shell.output.shorten.choose")
local excerpts = require("pinsh.shell.output.excerpt")
local selection = require("pinsh.shell.output.shorten.selection")
local vocabulary = require("pinsh.shell.output.vocabulary")

local failure = {}

local BYTES_PER_LINE = 16
local END_SHARE = 0.25 -- of the room, when failures need the rest
local MENTIONS_SHARE = 0.5
local FEW_LINES = 20 -- of the end

---@class pinsh.FailureOptions
---@field config pinsh.ShellConfig
---@field bytes integer the most that the text may have
---@field shown? string what the reader has already
---@field encoding? pinsh.Encoding

---@param shown string
---@return fun(line: string): boolean is_known
local function lines_of(shown)
  local lines = { [""] = true }
  for line in shown:gmatch("[^\n]+") do
    lines[line], lines[line:match("^%d+[:-] ?(.*)") or line] = true, true -- as `grep -n` and a cut number them
  end
  return function(line)
    return lines[line] == true
  end
end

---@param excerpt pinsh.Excerpt
---@param is_known fun(line: string): boolean
---@return integer index of the last entry that the reader does not have
local function last_unknown(excerpt, is_known)
  local index = excerpt.count
  while index > 0 and is_known(excerpt:at(index).text) do
    index = index - 1
  end
  return index
end

---@param chosen pinsh.Selection
---@param limit pinsh.Room
local function take_end(chosen, limit)
  for index = chosen.last, math.max(chosen.last - FEW_LINES + 1, 1), -1 do
    local entry = chosen.excerpt:at(index)
    if entry.headless and index < chosen.last or entry.class ~= "pass" and not chosen:take(index, limit) then
      return
    end
  end
end

---@param stream pinsh.Stream
---@param options pinsh.FailureOptions
---@return string? text verbatim lines and marked cuts, or nothing if the reader has the failure already
function failure.text(stream, options)
  local room, known = { bytes = options.bytes, lines = options.bytes // BYTES_PER_LINE }, vocabulary.of(options.config)
  stream.capture:index_failures(known.words)
  local excerpt <close> = excerpts.read(
    stream,
    { config = options.config, bytes = room.bytes, encoding = options.encoding, words = known.words }
  )
  local is_known = lines_of(excerpt.secrets and excerpt.secrets:hide(options.shown or "") or options.shown or "")
  local chosen = selection.new(excerpt, room, last_unknown(excerpt, is_known))
  local choice = { known = known, is_known = is_known, limit = budget.part(room, options.shown and 1 or 1 - END_SHARE) }
  local found = choose.failures(chosen, choice)
  local has_failures = found.groups[1] ~= nil
  choose.repeats(chosen, found, choice)
  choice.limit = budget.part(room, MENTIONS_SHARE)
  choose.mentions(chosen, choice)
  if not (has_failures and options.shown and options.shown:find("%S")) then
    take_end(chosen, has_failures and chosen:limit(budget.part(room, END_SHARE)) or room)
  end
  return not chosen:is_empty() and (chosen:text():gsub("\n$", "")) or nil
end

return failure
