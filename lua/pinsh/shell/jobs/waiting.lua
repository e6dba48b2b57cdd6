-- Waits for a command that goes on: until it ends, shows a text, wants input, or the time is up.
local async = require("pinsh.async")
local json = require("pinsh.json")
local platform = require("pinsh.shell.platform")
local strings = require("pinsh.strings")

local waiting = {}

local QUOTED_CHARACTERS = 60

-- A program prints its prompt just before it reads.
local AFTER_TEXT_MS = 20

---@class pinsh.Waited
---@field text? string what was waited for
---@field seen? boolean
---@field wants_input? boolean

---@class pinsh.Awaited
---@field output pinsh.JobOutput
---@field cursor? pinsh.Cursor where the output that has not been read starts
---@field ended pinsh.Event

---@param waited pinsh.Waited with a text
---@return string
function waiting.verdict(waited)
  local quoted = json.encode(strings.first_characters(assert(waited.text), QUOTED_CHARACTERS))
  return quoted .. (waited.seen and " was seen" or " was not seen")
end

---@async
---@param command pinsh.Awaited
---@param call pinsh.Call whose `until` is looked for
---@param ms integer
---@return pinsh.Waited
function waiting.wait(command, call, ms)
  local text, output = call.arguments["until"], command.output
  local waited, woken = { text = text }, async.event()
  local _ <close> = text
    and output:watch(text, command.cursor, function()
      waited.seen = true
      async.after(0, function() -- a terminal calls this while it takes output
        woken:fire()
      end)
    end)
  local _ <close> = command.ended:on(function()
    woken:fire()
  end)
  waited.wants_input = output:wait(woken, ms, call.cancel)
  if waited.seen and waited.wants_input == false then
    waited.wants_input = output:wait(command.ended, AFTER_TEXT_MS + platform.terminal.lag_ms, call.cancel)
  end
  return waited
end

return waiting
