-- Ends processes politely: they are asked first, and the caller kills those that have not ended in time.
local async = require("pinsh.async")
local platform = require("pinsh.shell.platform")
local uv = require("luv")

local stopping = {}

local GRACE_MS, LONGEST_PAUSE_MS = 2000, 20

---Polls, often at first, until `is_over` or the time is up.
---@async
---@param ms integer
---@param is_over async fun(): boolean
function stopping.wait(ms, is_over)
  uv.update_time()
  local deadline, pause = uv.now() + ms, 1
  while not is_over() and uv.now() < deadline do
    async.sleep(pause)
    pause = math.min(2 * pause, LONGEST_PAUSE_MS)
  end
end

---@param pids integer[]
---@param others integer[]
---@return boolean
local function overlap(pids, others)
  local set = {}
  for _, pid in ipairs(pids) do
    set[pid] = true
  end
  for _, pid in ipairs(others) do
    if set[pid] then
      return true
    end
  end
  return false
end

---Asks processes to end, and waits for that. What they start meanwhile may be their clean-up, and is left alone while
---any of them runs. After that it is asked too, as it was most likely being started just as they were asked.
---@async
---@param child pinsh.core.Process
---@param setup pinsh.BashSetup
---@param list fun(): integer[] those of its processes that are to end and have not
function stopping.ask(child, setup, list)
  local asked = list()
  if not asked[1] then
    return
  end
  local program, may_inject = setup.program, setup.config.stopByInjection
  local remind = platform.ask_to_end(child, program, asked, list, may_inject)
  stopping.wait(GRACE_MS, function()
    local left = list()
    if left[1] and not overlap(asked, left) then
      asked, remind = left, platform.ask_to_end(child, program, left, list, may_inject)
    elseif left[1] and remind then
      remind()
    end
    return not left[1]
  end)
end

return stopping
