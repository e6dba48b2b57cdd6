-- Shares a result's budget between its streams, a terminal's screen and the notices, when they may not all fit.
local budget = require("pinsh.shell.output.budget")
local excerpts = require("pinsh.shell.output.excerpt")
local layout = require("pinsh.shell.output.layout")
local marks = require("pinsh.shell.output.shorten.marks")
local omission = require("pinsh.shell.output.omission")
local pages = require("pinsh.shell.output.pages")
local reading = require("pinsh.shell.output.reading")
local shorten = require("pinsh.shell.output.shorten")
local strings = require("pinsh.strings")
local vocabulary = require("pinsh.shell.output.vocabulary")

local fitting = {}

local NOTICE_SHARE, SCREEN_SHARE = 1 / 2, 2 / 3 -- the most that each takes from streams that need it
local SHORTEST_NOTICE = 80
local LEAST_ROOM = { bytes = 200, lines = 4 }

---One stream's place in the text.
---@class pinsh.Part
---@field what pinsh.Rendering
---@field stream pinsh.Stream
---@field view pinsh.View
---@field size integer raw bytes that are new to the reader
---@field allowed pinsh.StreamBudget
---@field excerpt pinsh.Excerpt
---@field text string
---@field notices string[] they say that the text is not all

---@param what pinsh.Rendering
---@param whole pinsh.Budget
---@param stream pinsh.Stream
---@param view pinsh.View
---@return pinsh.Part
local function read_part(what, whole, stream, view)
  local from, allowed, words =
    what.from and what.from[view.name] or 0, whole[view.name], vocabulary.of(what.config).words
  stream.capture:index_failures(words)
  local excerpt = excerpts.read(stream, {
    config = what.config,
    from = from,
    stop = view.stop,
    bytes = allowed.bytes,
    encoding = what.encoding,
    words = words,
  })
  return {
    what = what,
    stream = stream,
    view = view,
    size = view.stop - from,
    allowed = allowed,
    excerpt = excerpt,
    text = "",
    notices = {},
  }
end

---Whether a part is a text that the model asked for. `diff` and `grep` answer with an exit code of 1, so a command that
---only reads has not failed unless it says why on stderr.
---@param part pinsh.Part
---@param known pinsh.Vocabulary
---@return boolean
local function was_asked_for(part, known)
  local what = part.what
  if part.view.name ~= "stdout" or what.failed == nil or not what.request then
    return false
  end
  local reads, has_source = reading.is_reader(what.request.script, known)
  local has_complained = what.streams[2] ~= nil and what.streams[2].capture:sizes() > 0
  return reads and not (what.failed and (has_source or has_complained))
end

---@param part pinsh.Part
---@param room pinsh.Room
---@param path? string of its spill file
---@return string text
---@return string[] notices
local function shortened(part, room, path)
  local what, known = part.what, vocabulary.of(part.what.config)
  if not was_asked_for(part, known) then
    return shorten.to_fit(part.excerpt, room, { allowed = part.allowed, known = known, failed = what.failed }), {}
  end
  local options =
    { allowed = part.allowed, size = part.size, path = path, config = what.config, encoding = what.encoding }
  return pages.first(part.stream, part.excerpt, room, options)
end

---Gives a part its text and its notices, all within `room`.
---@param part pinsh.Part
---@param room pinsh.Room
---@return pinsh.Room left
local function fill(part, room)
  local exact = part.excerpt:exact(budget.least(room, part.allowed))
  if exact then
    part.text, part.notices = exact, {}
    return budget.without(room, exact)
  end
  local found = part.stream:location()
  if part.excerpt:is_all_binary() then
    part.text, part.notices = "", { omission.binary(part.view, part.size, found) }
    return budget.without_notices(room, part.notices)
  end
  local truncated = omission.truncated(part.view.name, part.size, found)
  local own = budget.most(budget.least(budget.without_notices(room, { truncated }), part.allowed), LEAST_ROOM)
  part.text, part.notices = shortened(part, own, found.path)
  table.insert(part.notices, truncated)
  return budget.without_notices(budget.without(room, part.text), part.notices)
end

---The smaller stream may take half, and then each what the other leaves.
---@param parts pinsh.Part[]
---@param room pinsh.Room
local function share(parts, room)
  local small, large = parts[1], parts[2]
  if not large then
    return small and fill(small, room)
  elseif math.min(small.excerpt.size, small.allowed.bytes) > math.min(large.excerpt.size, large.allowed.bytes) then
    small, large = large, small
  end
  local half = budget.part(room, 1 / 2)
  local spare = fill(small, half)
  local left =
    fill(large, { bytes = room.bytes - half.bytes + spare.bytes, lines = room.lines - half.lines + spare.lines })
  if small.notices[1] and not small.excerpt.binary then
    local used = { bytes = half.bytes - spare.bytes, lines = half.lines - spare.lines }
    fill(small, { bytes = left.bytes + used.bytes, lines = left.lines + used.lines })
  end
end

---Clips the longest notices until all of them are within `room`.
---@param notices string[]
---@param room pinsh.Room
---@return string[]
local function clip_notices(notices, room)
  local clipped, most = notices, room.bytes
  while not budget.holds(room, layout.compose({ notices = clipped })) and most > SHORTEST_NOTICE do
    clipped, most = {}, most * 3 // 4
    for index, notice in ipairs(notices) do
      clipped[index] = #notice > most + SHORTEST_NOTICE // 2
          and marks.clipped({ text = notice, size = #notice }, { longest = 0, kept = most })
        or notice
    end
  end
  return clipped
end

---@param screen string
---@param room pinsh.Room
---@return string text its last rows
local function clip_screen(screen, room)
  local shown, most = screen, room.bytes
  while not budget.holds(room, shown) and most > 0 do
    most = most * 7 // 8
    local ending = strings.last_bytes(screen, most)
    shown = "[... the top of the screen is cut ...]\n" .. (ending:match("\n(.+)") or ending)
  end
  return shown
end

---@param parts pinsh.Part[]
---@param draft pinsh.Draft
---@param whole pinsh.Budget
---@return boolean fits
local function fill_exactly(parts, draft, whole)
  local trial = { screen = draft.screen, status = draft.status, new_shell = draft.new_shell, notices = draft.notices }
  for _, part in ipairs(parts) do
    local exact = part.excerpt:exact(part.allowed)
    if not exact then
      return false
    end
    part.text, trial[part.view.name] = exact, exact
  end
  return budget.holds(whole, layout.compose(trial))
end

---Takes the room of all but the streams out of the budget, and clips what would leave them too little.
---@param parts pinsh.Part[]
---@param draft pinsh.Draft
---@param whole pinsh.Budget
---@return pinsh.Room left
local function reserve(parts, draft, whole)
  local room = budget.without(
    whole,
    layout.compose({ stderr = " ", status = draft.status, new_shell = draft.new_shell, notices = {} })
  )
  draft.notices = clip_notices(draft.notices, (parts[1] or draft.screen) and budget.part(room, NOTICE_SHARE) or room)
  room = budget.without_notices(room, draft.notices)
  if draft.screen then
    draft.screen = clip_screen(draft.screen, parts[1] and budget.part(room, SCREEN_SHARE) or room)
    room = budget.without(room, draft.screen)
  end
  return room
end

---Puts the streams into a draft that has all else.
---@param draft pinsh.Draft
---@param what pinsh.Rendering
---@param views pinsh.View[]
---@param whole pinsh.Budget
---@return table<string, true> incomplete the streams of which the draft does not tell everything
function fitting.add_streams(draft, what, views, whole)
  local parts, incomplete = {}, {}
  for index, view in ipairs(views) do
    if view.text ~= "" or view.dropped > 0 then
      local part = read_part(what, whole, what.streams[index], view)
      table.insert(parts, part)
      if part.excerpt.lossy and not part.excerpt.binary then
        table.insert(draft.notices, omission.lossy(view.name, what.encoding, part.stream:location()))
        incomplete[view.name] = true
      end
    end
  end
  if not fill_exactly(parts, draft, whole) then
    share(parts, reserve(parts, draft, whole))
  end
  -- Stdout's notice goes at the very end, where a host's own cut spares it.
  for index = #parts, 1, -1 do
    local part = parts[index]
    local _ <close> = part.excerpt
    draft[part.view.name] = part.text
    for _, notice in ipairs(part.notices) do
      table.insert(draft.notices, notice)
      incomplete[part.view.name], draft.has_output = true, true
    end
  end
  return incomplete
end

return fitting
