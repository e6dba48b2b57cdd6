-- Waits for a command that goes on: until it ends, shows a text, wants input, or the time is up.
local async = require("pinsh.async")
local json = require("pinsh.json")
local platform = require("pinsh.shell.platform")
local strings = require("pinsh.strings")
local uv = require("luv")

local waiting = {}

local LONGEST_PAUSE_MS = 25
local QUOTED_CHARACTERS = 60

-- A program prints its prompt just before it reads.
local AFTER_TEXT_MS = 20

---@class pinsh.Waited
---@field text? string what was waited for
---@field seen? boolean
---@field wants_input? boolean

---@param waited pinsh.Waited with a text
---@return string
function waiting.verdict(waited)
  local quoted = json.encode(strings.first_characters(assert(waited.text), QUOTED_CHARACTERS))
  return quoted .. (waited.seen and " was seen" or " was not seen")
end

---Looks for a text in both streams of a command.
---@param streams pinsh.Stream[]
---@param text string
---@param cursor? pinsh.Cursor
---@param encoding? pinsh.Encoding
---@param on_seen fun()
---@return pinsh.Stopper stop which also calls `on_seen` if that was still to come
function waiting.watch(streams, text, cursor, encoding, on_seen)
  local stdout = streams[1]:watch(text, cursor and cursor.stdout or 0, encoding, on_seen)
  local stderr = streams[2]:watch(text, cursor and cursor.stderr or 0, encoding, on_seen)
  return async.stopper(function()
    stdout()
    stderr()
    if stdout.seen or stderr.seen then
      on_seen()
    end
  end)
end

---@async
---@param exchange pinsh.Exchange
---@param call pinsh.Call
---@param ms integer
---@return pinsh.Waited
function waiting.for_streams(exchange, call, ms)
  local text, woken = call.arguments["until"], async.event()
  local waited = { text = text }
  local _ <close> = text
    and waiting.watch(exchange.streams, text, nil, call.arguments.encoding, function()
      waited.seen = true
      woken:fire()
    end)
  local _ <close> = exchange.done:on(function()
    woken:fire()
  end)
  woken:wait(ms, call.cancel)
  return waited
end

---Looks at a terminal job, often at first, until it has wanted input for as long as its last output can be on its way.
---@async
---@param job pinsh.Job
---@param woken pinsh.Event
---@param ms integer
---@param cancel pinsh.Event
---@return boolean wants_input
local function look_until_waiting(job, woken, ms, cancel)
  uv.update_time()
  local deadline, pause, since, bytes = uv.now() + ms, 0, nil, nil
  repeat
    if not job:wants_input() then
      since = nil
    elseif not since or bytes ~= job:progress() then
      since, bytes, pause = uv.now(), job:progress(), 0
    elseif uv.now() - since >= platform.terminal.lag_ms then
      return true
    end
    pause = math.min(pause + 1, LONGEST_PAUSE_MS)
  until uv.now() >= deadline or woken:wait(math.min(pause, deadline - uv.now()), cancel) or cancel.fired
  return false
end

---@async
---@param job pinsh.Job
---@param call pinsh.Call whose `until` is looked for in what has not been read
---@param ms integer
---@return pinsh.Waited
function waiting.for_job(job, call, ms)
  local text = call.arguments["until"]
  local waited, woken = { text = text }, async.event()
  local _ <close> = text
    and job:watch(text, function()
      waited.seen = true
      async.after(0, function() -- a terminal calls this while it takes output
        woken:fire()
      end)
    end)
  local _ <close> = job.ended:on(function()
    woken:fire()
  end)
  if not job.display then
    woken:wait(ms, call.cancel)
    return waited
  end
  waited.wants_input = look_until_waiting(job, woken, ms, call.cancel)
    or waited.seen and look_until_waiting(job, job.ended, AFTER_TEXT_MS + platform.terminal.lag_ms, call.cancel)
  return waited
end

return waiting
