-- The output of a command that runs on a terminal, and the typing into it.
local async = require("pinsh.async")
local bash = require("pinsh.shell.bash")
local display = require("pinsh.shell.jobs.display")
local platform = require("pinsh.shell.platform")
local uv = require("luv")

local terminal = {}

-- How long a key waits for the program to read what was typed before it.
local KEY_PATIENCE_MS = 100

-- Where the system cannot tell who reads a terminal, an unfinished line that stays is taken for a prompt.
local QUIET_MS, UNEXPECTED_QUIET_MS = 300, 2000

local LONGEST_PAUSE_MS = 25

---@class pinsh.TerminalOutput: pinsh.JobOutput
---@field package shell pinsh.Bash
---@field package display pinsh.Display
---@field package active_at integer when there was last output or input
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
  local self = setmetatable({ streams = {}, active_at = uv.now() }, Terminal)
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

---@param text string
---@param cursor? pinsh.Cursor
---@param on_seen fun()
---@return pinsh.Stopper
function Terminal:watch(text, cursor, on_seen)
  return self.display:watch(text, cursor, on_seen)
end

---@param cursor? pinsh.Cursor
---@param rendering table
---@return pinsh.Result
---@return pinsh.Cursor
function Terminal:read(cursor, rendering)
  return self.display:read(cursor, rendering)
end

function Terminal:finish()
  self.display:finish()
end

---@return boolean
function Terminal:wants_input()
  if not self.shell:is_running() then
    return false
  end
  local reading, polling = self.shell:wants_input()
  if reading or polling then
    self.shell:drain()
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

---Keys go one at a time, as many programs take what comes in one read for a paste.
---@async
---@param text string
---@param keys string[]
function Terminal:type(text, keys)
  local shell = self.shell
  if text ~= "" then
    shell:type((text:gsub("\r?\n", "\r")))
  end
  local reads = true
  for index, key in ipairs(keys) do
    local deadline = uv.now() + KEY_PATIENCE_MS
    while reads and (index > 1 or text ~= "") and shell:is_running() and not self:wants_input() do
      async.sleep(1)
      reads = uv.now() < deadline
    end
    shell:type(self.display:key(key))
  end
  self.active_at = uv.now()
end

return terminal
