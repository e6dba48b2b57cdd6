-- A terminal's output as a person would read it: the lines that have scrolled off, in a stream, and then the screen.
local async = require("pinsh.async")
local highlights = require("pinsh.shell.jobs.highlights")
local render = require("pinsh.shell.output.result")
local screens = require("pinsh.core.screen")
local search = require("pinsh.shell.jobs.search")
local snapshots = require("pinsh.shell.jobs.snapshots")
local stream = require("pinsh.shell.output.stream")
local text = require("pinsh.core.text")

local display = {}

local COLUMNS, ROWS = 200, 50 -- wide, since a Windows console turns a wrap into a line break
local MOST_ANSWER_BYTES = 1 << 20 -- in all: the program may never read them

local CURSOR_HEADING = "[full screen, cursor at row %d, column %d]\n"

local KEYS = { enter = "\r", tab = "\t", escape = "\27", backspace = "\127", ["ctrl-c"] = "\3", ["ctrl-d"] = "\4" }
local ARROWS = { up = "A", down = "B", right = "C", left = "D" }

---@class pinsh.DisplayHooks
---@field reply fun(bytes: string) types the answer to a program's query
---@field on_output fun()

---@class pinsh.Watch
---@field text string
---@field cursor? pinsh.Cursor
---@field on_seen fun()
---@field search pinsh.TerminalSearch

---A cursor's `stdout` is how much text had scrolled off, and its `stderr` how many bytes the program had written.
---@class pinsh.Display
---@field columns integer
---@field rows integer
---@field sink fun(block: string) takes the program's output
---@field package hooks pinsh.DisplayHooks
---@field package screen pinsh.core.Screen
---@field package history pinsh.Stream the text that has scrolled off; once finished, the main screen too
---@field package snapshots pinsh.Snapshots
---@field package watches table<pinsh.Watch, true>
---@field package written integer
---@field package scrolled integer
---@field package answered integer
---@field package finished? boolean
local Display = {}
Display.__index = Display

---@param config pinsh.ShellConfig
---@param spills? pinsh.Spills
---@param hooks pinsh.DisplayHooks
---@return pinsh.Display
function display.new(config, spills, hooks)
  local self = setmetatable({ columns = COLUMNS, rows = ROWS, written = 0, scrolled = 0, answered = 0 }, Display)
  self.hooks, self.screen, self.snapshots, self.watches = hooks, screens.new(COLUMNS, ROWS), snapshots.new(), {}
  local capture = stream.capture(config, "stdout", function()
    self.history:save()
  end)
  self.history = stream.new("stdout", capture, spills)
  function self.sink(block)
    if not self.finished then
      self:take(block)
    end
  end
  return self
end

---@package
---@param block string
function Display:take(block)
  local scrolled, answers = self.screen:write(block)
  self.written, self.scrolled = self.written + #block, self.scrolled + #scrolled
  self.history.capture:feed(scrolled)
  self.snapshots:add_scrolled(scrolled)
  if answers ~= "" and self.answered < MOST_ANSWER_BYTES then
    self.answered = self.answered + #answers
    self.hooks.reply(answers)
  end
  self:check_watches(scrolled)
  self.hooks.on_output()
end

---@return pinsh.Stream stream with all the text, once the display is finished
function Display:stream()
  return self.history
end

---@return integer bytes that the program has written
function Display:bytes()
  return self.written
end

---@return string text of the cursor's line, up to the cursor
function Display:cursor_line()
  return (text.decode(self.screen:cursor_line()))
end

---@return string text of the screen that is shown
function Display:text()
  local now = self:snapshot()
  return now.full_screen or now.text
end

---@param name string
---@return string bytes that the key sends, in the mode that the program has chosen
function Display:key(name)
  return KEYS[name] or (self.screen:state().application_keys and "\27O" or "\27[") .. ARROWS[name]
end

---Ends the output. The screen joins the history, so that a spill file has all of it.
function Display:finish()
  if not self.finished then
    self.finished = true
    self.history.capture:feed(table.concat(self.screen:rows()))
    self.history:finish()
  end
end

---@param shown string
---@return string trimmed without the empty space above it and to its left, of which a centred dialog has much
local function without_margins(shown)
  local lines, margin = "\n" .. shown:gsub("^\n+", ""), COLUMNS
  for indent in lines:gmatch("\n( *)[^ \n]") do
    margin = math.min(margin, #indent)
  end
  return lines:gsub("\n" .. (" "):rep(margin), "\n"):sub(2)
end

---@private
---@return pinsh.Snapshot now without its highlights
function Display:snapshot()
  local rows, state = self.screen:rows(), self.screen:state()
  local now = { bytes = self.written, offset = self.scrolled, rows = rows, highlights = {}, scrolled = "" }
  now.text = table.concat(rows)
  if state.alternate then
    local shown = table.concat(self.screen:rows("alternate")):gsub("\n+$", "")
    now.heading = state.cursor_hidden and "[full screen]\n" or CURSOR_HEADING:format(state.row, state.column)
    now.full_screen = state.cursor_hidden and without_margins(shown) or shown
  end
  return now
end

-- Watching

---A match must end in new text: the prompt at which a command is typed is not the next prompt.
---@param watch pinsh.Watch
---@param seen pinsh.Snapshot
---@param now pinsh.Snapshot
---@return integer offset
local function earliest_match(watch, seen, now)
  return math.max(snapshots.compare(seen, now).byte - #watch.text + 1, 0)
end

---@private
---@param watch pinsh.Watch
---@param scrolled string the text that has left the screen since the watch was last checked
---@param now pinsh.Snapshot
---@return boolean
function Display:shows(watch, scrolled, now)
  local seen = self.snapshots:seen_by(watch.cursor)
  return watch.search:in_main_screen(scrolled, now.text, earliest_match(watch, seen, now) - now.offset + 1)
    or now.full_screen ~= nil and now.full_screen ~= seen.full_screen and watch.search:in_full_screen(now.full_screen)
end

---@private
---@param watch pinsh.Watch that is new
---@return boolean found in the unread text, even if only the spill file still has it
function Display:has_shown(watch)
  local now = self:snapshot()
  local from = math.min(earliest_match(watch, self.snapshots:seen_by(watch.cursor), now), now.offset)
  local kept, offset = self.history.capture:read(math.max(from - search.LINE_BYTES, 0))
  if offset > from and not watch.search:expects_echo() then
    local in_file <close> = self.history:watch(watch.text, from, nil, function() end)
    if in_file.seen then
      return true
    end
  end
  return self:shows(watch, kept:sub(1, math.max(now.offset - offset, 0)), now)
end

---@private
---@param scrolled string
function Display:check_watches(scrolled)
  if not next(self.watches) then
    return
  end
  local now, met = self:snapshot(), {}
  for watch in pairs(self.watches) do
    if self:shows(watch, scrolled, now) then
      table.insert(met, watch)
    end
  end
  for _, watch in ipairs(met) do
    if self.watches[watch] then
      self.watches[watch] = nil
      watch.on_seen()
    end
  end
end

---Calls `on_seen` once, at once if need be, when the text that is new since `cursor` has `wanted` in it.
---@param wanted string
---@param cursor? pinsh.Cursor
---@param on_seen fun()
---@param typing? pinsh.TypedText whose echo does not count
---@return pinsh.Stopper
function Display:watch(wanted, cursor, on_seen, typing)
  local watch = { text = wanted, cursor = cursor, on_seen = on_seen, search = search.new(wanted, typing) }
  if self:has_shown(watch) then
    on_seen()
  else
    self.watches[watch] = true
  end
  return async.stopper(function()
    self.watches[watch] = nil
  end)
end

-- Reading

---@param now pinsh.Snapshot
---@param row integer of the main screen
---@return integer offset
local function offset_of(now, row)
  return now.offset + #table.concat(now.rows, "", 1, math.min(row - 1, #now.rows))
end

---@param seen pinsh.Snapshot
---@param now pinsh.Snapshot
---@return integer? row of the first highlight that was not there before
local function newly_highlighted(seen, now)
  local old = {}
  for _, highlight in ipairs(seen.highlights) do
    old[highlight.text] = true
  end
  for _, highlight in ipairs(now.highlights) do
    if not old[highlight.text] then
      return highlight.row
    end
  end
end

---Where the news on the main screen starts. A display that was repainted is shown whole.
---@private
---@param seen pinsh.Snapshot
---@param now pinsh.Snapshot
---@return integer? offset
function Display:start_of_news(seen, now)
  local change = snapshots.compare(seen, now)
  local highlighted = not now.full_screen and newly_highlighted(seen, now)
  local start = highlighted and math.min(change.line, offset_of(now, highlighted)) or change.line
  if start >= now.offset and not now.text:find("%S", start - now.offset + 1) then
    return nil
  end
  local top = (change.repainted or start < change.line) and self.screen:first_revisited(seen.bytes)
  return top and math.min(start, offset_of(now, top)) or start
end

---@param now pinsh.Snapshot
---@param start integer the offset from which the main screen is shown
---@return string? line that names what stands out in the part that is shown
local function highlight_line(now, start)
  local texts = {}
  for _, highlight in ipairs(now.highlights) do
    if now.full_screen or offset_of(now, highlight.row) >= start then
      table.insert(texts, highlight.text)
    end
  end
  return texts[1] and ("[highlighted: %s]"):format(table.concat(texts, " | "))
end

---@param before string
---@param line? string
---@return string
local function add_line(before, line)
  if line and before:find("[^\n]$") then
    return before .. "\n" .. line
  end
  return before .. (line or "")
end

---What a reader has not seen.
---@class pinsh.DisplayNews
---@field seen pinsh.Snapshot
---@field now pinsh.Snapshot
---@field start? integer the offset from which the main screen is new
---@field full_screen boolean the full screen is new

---@private
---@param cursor? pinsh.Cursor
---@return pinsh.DisplayNews
function Display:news(cursor)
  local seen, now = self.snapshots:seen_by(cursor), self:snapshot()
  if not self.finished then
    now.highlights = highlights.find(self.screen, now.full_screen and ROWS or #now.rows)
  end
  local full_screen = now.full_screen ~= nil
    and (now.full_screen ~= seen.full_screen or now.heading ~= seen.heading or newly_highlighted(seen, now) ~= nil)
  return { seen = seen, now = now, start = self:start_of_news(seen, now), full_screen = full_screen }
end

---@param cursor pinsh.Cursor
---@return boolean changed a read from there would show something
function Display:has_changed(cursor)
  local news = self:news(cursor)
  return news.start ~= nil or news.full_screen
end

---Reads what is new since `cursor`. Nothing is used up: the same cursor can be read again.
---@param cursor? pinsh.Cursor
---@param rendering table the fields of pinsh.Rendering that are not about streams
---@return pinsh.Result
---@return pinsh.Cursor cursor equal to the old one if nothing is new
function Display:read(cursor, rendering)
  local news = self:news(cursor)
  local seen, now = news.seen, news.now
  local from = news.start or now.offset + #now.text
  local shown = now.text:sub(math.max(from - now.offset, 0) + 1)
  local below = news.full_screen and add_line(shown, now.heading .. now.full_screen) or shown
  if news.full_screen or not now.full_screen then
    below = add_line(below, highlight_line(now, from))
  end

  local what = { streams = { self.history }, from = { stdout = self.finished and from or math.min(from, now.offset) } }
  what.screen = text.decode(self.finished and below:sub(#shown + 1) or below)
  local result = render.result(setmetatable(what, { __index = rendering }))
  if not news.start and not news.full_screen then
    return result, { stdout = seen.offset, stderr = seen.bytes }
  end
  self.snapshots:remember(now)
  return result, { stdout = now.offset, stderr = now.bytes }
end

return display
