-- The output of a command that runs on pipes: its stdout and its stderr.
local async = require("pinsh.async")
local render = require("pinsh.shell.output.result")

local piped = {}

---@class pinsh.PipedOutput: pinsh.JobOutput
---@field private encoding? pinsh.Encoding
local Piped = {}
Piped.__index = Piped

---@param streams pinsh.Stream[]
---@param run pinsh.Run
---@return pinsh.PipedOutput
function piped.new(streams, run)
  return setmetatable({ streams = streams, encoding = run.call.arguments.encoding }, Piped)
end

---@return integer
function Piped:bytes()
  return self.streams[1].capture:sizes() + self.streams[2].capture:sizes()
end

---@param cursor pinsh.Cursor
---@return boolean
function Piped:has_news(cursor)
  return self:bytes() > cursor.stdout + cursor.stderr
end

---@param text string
---@param cursor? pinsh.Cursor
---@param on_seen fun()
---@return pinsh.Stopper stop which also calls `on_seen` if that was still to come
function Piped:watch(text, cursor, on_seen)
  local watches = {}
  for index, stream in ipairs(self.streams) do
    watches[index] = stream:watch(text, cursor and cursor[stream.name], self.encoding, on_seen)
  end
  return async.stopper(function()
    for _, watch in ipairs(watches) do
      watch()
      if watch.seen then
        on_seen()
      end
    end
  end)
end

---@async
---@param event pinsh.Event
---@param ms integer
---@param cancel pinsh.Event
function Piped.wait(_, event, ms, cancel)
  event:wait(ms, cancel)
end

---@param cursor? pinsh.Cursor
---@param rendering table
---@return pinsh.Result
---@return pinsh.Cursor
function Piped:read(cursor, rendering)
  rendering.streams, rendering.encoding, rendering.from = self.streams, self.encoding, cursor
  return render.result(rendering)
end

---@return pinsh.Stream[]
function Piped:whole_streams()
  return self.streams
end

-- It has no input to want, and its streams end with their shell.
function Piped.wants_input() end
function Piped.finish() end

return piped
