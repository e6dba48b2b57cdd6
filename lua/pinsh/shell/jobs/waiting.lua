-- Waits for a command that goes on: until it ends, shows a text, wants input, or the time is up.
local async = require("pinsh.async")
local json = require("pinsh.json")
local strings = require("pinsh.strings")

local waiting = {}

local QUOTED_CHARACTERS = 60

-- The text may be the last that a command prints, or part of a crash. So it gets this long to end.
local AFTER_TEXT_MS = 250

---@class pinsh.Waited
---@field text? string what was waited for
---@field seen? boolean
---@field wants_input? boolean

---@class pinsh.Awaited
---@field output pinsh.JobOutput
---@field pipes? pinsh.Pipes what its filters hide counts too
---@field cursor? pinsh.Cursor where the output that has not been read starts
---@field ended pinsh.Event

---@param waited pinsh.Waited with a text
---@return string
function waiting.verdict(waited)
  local quoted = json.encode(strings.first_characters(assert(waited.text), QUOTED_CHARACTERS))
  return quoted .. (waited.seen and " was seen" or " was not seen")
end

---With `until`, wanting input does not end the wait: a server may read keys long before it is ready.
---@async
---@param command pinsh.Awaited
---@param call pinsh.Call whose `until` is looked for
---@param ms integer
---@return pinsh.Waited
function waiting.wait(command, call, ms)
  local text, output = call.arguments["until"], command.output
  if not text then
    return { wants_input = output:wait(command.ended, ms, call.cancel) }
  end
  local waited, woken = { text = text }, async.event()
  local function on_seen()
    waited.seen = true
    async.after(0, function() -- a terminal calls this while it takes output
      woken:fire()
    end)
  end
  local _ <close> = output:watch(text, command.cursor, on_seen)
  local _ <close> = command.pipes and command.pipes:watch(text, on_seen)
  local _ <close> = command.ended:on(function()
    woken:fire()
  end)
  woken:wait(ms, call.cancel)
  if waited.seen then
    waited.wants_input = output:wait(command.ended, AFTER_TEXT_MS, call.cancel)
  end
  return waited
end

return waiting
