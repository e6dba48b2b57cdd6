-- The output of a command that runs on a terminal, and the typing into it.
local async = require("pinsh.async")
local bash = require("pinsh.shell.bash")
local display = require("pinsh.shell.jobs.display")
local platform = require("pinsh.shell.platform")
local uv = require("luv")

local terminal = {}

-- How long a key waits for the program to read what was typed before it: one that wanted input, and any other.
local KEY_PATIENCE_MS, UNASKED_KEY_PATIENCE_MS = 1000, 100

-- After typing for this long, the rest goes at once.
local TYPING_MS = 3000

local MOST_ECHO_BYTES = 1 << 20
local ENDS_LINE = { enter = true, ["ctrl-c"] = true, ["ctrl-d"] = true }

local LINE_CUT = "A typed line of %d bytes was cut to its first %d, the most that a terminal gives a program that \z
  reads whole lines. Give long text as a file."

-- Where the system cannot tell who reads a terminal, an unfinished line that stays is taken for a prompt.
local QUIET_MS, UNEXPECTED_QUIET_MS = 300, 2000

-- Node reads on while it works out its next question or exits, and Windows cannot tell that from waiting. So after a
-- key that ends a line, a reader that shows no new prompt gets this long to show one.
local NEXT_PROMPT_MS = 1000

local LONGEST_PAUSE_MS = 25

---@class pinsh.TerminalOutput: pinsh.JobOutput
---@field package shell pinsh.Bash
---@field package display pinsh.Display
---@field package active_at integer when there was last output or input
---@field package typing? pinsh.TypedText the last, with any before it whose echo was unread
---@field package typed_at integer how many bytes the program had written when the last typing began
---@field package submitted? string what the screen showed at the last key, if that ended a line
---@field package line_bytes integer typed since the last Enter
local Terminal = {}
Terminal.__index = Terminal

---Starts a bash that runs the command of `options` on a new terminal.
---@async
---@param setup pinsh.BashSetup
---@param options pinsh.BashOptions
---@param spills pinsh.Spills
---@return pinsh.Bash
---@return pinsh.TerminalOutput
function terminal.start(setup, options, spills)
  local self = setmetatable({ streams = {}, active_at = uv.now(), typed_at = 0, line_bytes = 0 }, Terminal)
  self.display = display.new(setup.config, spills, {
    reply = function(bytes)
      self.shell:type(bytes)
    end,
    on_output = function()
      self.active_at = uv.now()
    end,
  })
  options.display = self.display
  self.shell = bash.start(setup, options)
  return self.shell, self
end

---@return integer
function Terminal:bytes()
  return self.display:bytes()
end

---A program may write without changing the screen, so only a read can tell.
---@param cursor pinsh.Cursor
---@return boolean
function Terminal:has_news(cursor)
  return self:bytes() > cursor.stderr and self.display:has_changed(cursor)
end

---@private
---@param cursor? pinsh.Cursor
---@return boolean read a reader with this cursor has had output since the last typing
function Terminal:has_read_echo(cursor)
  return cursor ~= nil and cursor.stderr > self.typed_at
end

---@param text string
---@param cursor? pinsh.Cursor
---@param on_seen fun()
---@return pinsh.Stopper
function Terminal:watch(text, cursor, on_seen)
  local typing = self.typing
    and { text = self.typing.text, screen = self.typing.screen, was_read = self:has_read_echo(cursor) }
  return self.display:watch(text, cursor, on_seen, typing)
end

---@param cursor? pinsh.Cursor
---@param rendering table
---@return pinsh.Result
---@return pinsh.Cursor
function Terminal:read(cursor, rendering)
  return self.display:read(cursor, rendering)
end

---@return pinsh.Stream[]
function Terminal:whole_streams()
  return { self.display:stream() }
end

function Terminal:finish()
  self.display:finish()
end

---@private
---@return boolean
function Terminal:lacks_next_prompt()
  return self.submitted ~= nil and (self.display:cursor_line() == "" or self.display:text() == self.submitted)
end

---@return boolean
function Terminal:wants_input()
  if not self.shell:is_running() then
    return false
  end
  local reading, polling = self.shell:wants_input()
  if reading or polling then
    self.shell:drain()
    if not platform.terminal.is_sure and self:lacks_next_prompt() then
      return uv.now() - self.active_at >= NEXT_PROMPT_MS
    end
    -- A REPL may have a timer running behind its prompt, as Node's has to save its history.
    return reading or self.display:cursor_line():find("^>+ $") ~= nil
  elseif reading == false and platform.terminal.is_sure then
    return false
  end
  local line, quiet = self.display:cursor_line(), uv.now() - self.active_at
  if reading == nil then
    return quiet >= QUIET_MS and line:find("%S") ~= nil
  end
  return quiet >= UNEXPECTED_QUIET_MS and line:find("[>:?$#]%s?$") ~= nil
end

---Polls, often at first, until the program has wanted input for as long as its last output can be on its way.
---@async
---@param event pinsh.Event
---@param ms integer
---@param cancel pinsh.Event
---@return boolean wants_input
function Terminal:wait(event, ms, cancel)
  uv.update_time()
  local deadline, pause, since, bytes = uv.now() + ms, 0, nil, nil
  repeat
    if not self:wants_input() then
      since = nil
    elseif not since or bytes ~= self:bytes() then
      since, bytes, pause = uv.now(), self:bytes(), 0
    elseif uv.now() - since >= platform.terminal.lag_ms then
      return true
    end
    pause = math.min(pause + 1, LONGEST_PAUSE_MS)
  until uv.now() >= deadline or event:wait(math.min(pause, deadline - uv.now()), cancel) or cancel.fired
  return false
end

---@param text string
---@param keys string[]
---@return { text?: string, key?: string }[] strokes each line, each Enter and each key
local function strokes_of(text, keys)
  local strokes, enter = {}, { key = "enter" }
  for line, ending in text:gsub("\r\n?", "\n"):gmatch("([^\n]*)(\n?)") do
    if line ~= "" then
      table.insert(strokes, { text = line })
    end
    if ending ~= "" then
      table.insert(strokes, enter)
    end
  end
  for _, key in ipairs(keys) do
    table.insert(strokes, { key = key })
  end
  return strokes
end

---Keeps what is typed, so that `until` can tell its echo.
---@private
---@param text string
---@param cursor? pinsh.Cursor
function Terminal:expect_echo(text, cursor)
  local unread = not self:has_read_echo(cursor) and self.typing
  if unread and #unread.text < MOST_ECHO_BYTES then
    unread.text = unread.text .. text
  else
    self.typing = { text = text, screen = self.display:text() }
  end
  self.typed_at = self:bytes()
end

---@private
---@async
---@param ms integer
---@return boolean read the program has taken all that was typed, and is ready for more
function Terminal:wait_until_read(ms)
  uv.update_time()
  local deadline = uv.now() + ms
  while self.shell:is_running() and uv.now() < deadline do
    local reading, polling = self.shell:wants_input()
    if reading ~= false or polling then
      return true
    end
    async.sleep(1)
  end
  return false
end

---Counts the bytes of the line that is being typed.
---@private
---@param stroke { text?: string, key?: string }
---@return string? notice if the terminal drops some of them
function Terminal:measure_line(stroke)
  local limit = stroke.text and self.shell:is_running() and self.shell:line_limit()
  if not limit then
    self.line_bytes = (stroke.text or ENDS_LINE[stroke.key]) and 0 or self.line_bytes
    return nil
  end
  self.line_bytes = self.line_bytes + #stroke.text
  return self.line_bytes > limit and LINE_CUT:format(self.line_bytes, limit) or nil
end

---Each stroke waits until the one before has been read, as many programs take what comes in one read for a paste, in
---which Enter submits nothing. If the program falls behind, only the last stroke still waits.
---@async
---@param text string
---@param keys string[]
---@param cursor? pinsh.Cursor how far the typist has read
---@return string? notice
function Terminal:type(text, keys, cursor)
  local strokes, notice, unsent = strokes_of(text, keys), nil, {}
  local patience = self:wants_input() and KEY_PATIENCE_MS or UNASKED_KEY_PATIENCE_MS
  local deadline, keeps_up = uv.now() + TYPING_MS, true
  self:expect_echo(text:gsub("\r\n?", "\n") .. (keys[1] == "enter" and "\n" or ""), cursor)
  for index, stroke in ipairs(strokes) do
    if index > 1 and (keeps_up or index == #strokes) then
      self.shell:type(table.concat(unsent))
      unsent, keeps_up = {}, self:wait_until_read(patience) and uv.now() < deadline
    end
    local cut = self:measure_line(stroke)
    notice = notice or cut
    table.insert(unsent, stroke.text or self.display:key(stroke.key))
  end
  self.shell:type(table.concat(unsent))
  self.active_at = uv.now()
  self.submitted = strokes[1] and ENDS_LINE[strokes[#strokes].key] and self.display:text() or nil
  return notice
end

return terminal
