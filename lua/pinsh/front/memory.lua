-- Large messages and memory. Neither Lua nor the C library gives memory back by itself once the engine is idle.
local system = require("pinsh.core.system")
local uv = require("luv")

local memory = {}

local LARGE_BYTES = 1 << 20
local RELEASE_AFTER_MS = 200
-- While it is read and served, a message is there this many times over.
local COPIES = 3

local bytes_since_release = 0
---@type any
local release_timer

local function release()
  release_timer:close()
  release_timer = nil
  collectgarbage()
  collectgarbage() -- the first only runs the finalizers of what has one
  system.release_memory()
  -- A request that still runs holds its message, so its answer has to bring us here again.
  bytes_since_release = collectgarbage("count") * 1024 > 4 * LARGE_BYTES and LARGE_BYTES or 0
end

---Counts a message, in or out. Soon after each large amount, the memory that it took goes back to the system.
---@param bytes integer
function memory.note_message(bytes)
  bytes_since_release = bytes_since_release + bytes
  if bytes_since_release > LARGE_BYTES and not release_timer then
    release_timer = assert(uv.new_timer())
    release_timer:start(RELEASE_AFTER_MS, 0, release)
    release_timer:unref()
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
