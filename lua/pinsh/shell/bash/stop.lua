-- Ends processes politely: they are asked, and killed only if they have not ended in time.
local async = require("pinsh.async")
local platform = require("pinsh.shell.platform")
local uv = require("luv")

local GRACE_MS, LONGEST_PAUSE_MS = 2000, 20

---@async
---@param child pinsh.core.Process
---@param program string the pinned bash
---@param list fun(): integer[] those of its processes that are to end and have not
return function(child, program, list)
  local pids = list()
  if not pids[1] then
    return
  end
  platform.ask_to_end(child, program, pids, list)
  uv.update_time()
  local deadline, pause = uv.now() + GRACE_MS, 1
  while list()[1] and uv.now() < deadline do
    async.sleep(pause)
    pause = math.min(2 * pause, LONGEST_PAUSE_MS)
  end
end
