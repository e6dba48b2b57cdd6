-- Messages and memory. Neither Lua nor the C library gives memory back by itself once the engine is idle.
local system = require("pinsh.core.system")
local uv = require("luv")

local memory = {}

local LARGE_BYTES = 1 << 20
local LOOK_EVERY_MS = 200
-- While it is read and served, a message is there this many times over.
local COPIES = 3

local bytes_since_release, busy = 0, false
---@type any
local timer

local function look()
  if busy and bytes_since_release < LARGE_BYTES then
    busy = false
    return
  end
  timer:close()
  timer, bytes_since_release = nil, 0
  collectgarbage()
  collectgarbage() -- the first only runs the finalizers of what has one
  system.release_memory()
end

---Counts a message, in or out. Memory goes back to the system at the next pause, or soon after a large amount.
---@param bytes integer
function memory.note_message(bytes)
  bytes_since_release, busy = bytes_since_release + bytes, true
  if not timer then
    timer = assert(uv.new_timer())
    timer:start(LOOK_EVERY_MS, LOOK_EVERY_MS, look)
    timer:unref()
  end
end

---Asked before a message is read, since cjson ends the process when it gets no memory.
---@param bytes integer
---@return boolean
function memory.can_serve(bytes)
  if bytes < LARGE_BYTES then
    return true
  end
  collectgarbage()
  return system.has_memory(COPIES * bytes)
end

return memory
