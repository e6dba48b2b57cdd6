-- The polite stop on Linux. The processes are held still while they are asked, or a subshell would see its command end
-- and go on to the next.
local async = require("pinsh.async")
local fs = require("pinsh.fs")
local uv = require("luv")

local MOST_ROUNDS, MOST_HEAD_START_MS = 10, 200

---@param pid integer
---@return string? state R while it runs, D while it waits for a disk
---@return integer? group
local function look_at(pid)
  local state, group = (fs.read(("/proc/%d/stat"):format(pid)) or ""):match(".*%) (%S) %d+ (%d+)")
  return state, math.tointeger(tonumber(group))
end

---@param pids integer[]
---@param list fun(): integer[]
---@return table<integer, true> held
local function hold_all(pids, list)
  local held = {}
  for _ = 1, MOST_ROUNDS do
    local found_more = false
    for _, pid in ipairs(pids) do
      if not held[pid] then
        uv.kill(pid, "sigstop")
        held[pid], found_more = true, true
      end
    end
    if not found_more then
      break
    end
    pids = list() -- one may have forked meanwhile
  end
  return held
end

---Lets the shell end, or come to wait again, before its commands do. Otherwise it would print "Terminated" for them.
---@async
---@param shell integer
---@param held table<integer, true>
local function give_head_start(shell, held)
  uv.kill(shell, "sigvtalrm")
  for pid in pairs(held) do
    -- Another group that is still held when the shell ends would get a hangup from the kernel.
    if pid == shell or select(2, look_at(pid)) ~= shell then
      uv.kill(pid, "sigcont")
    end
  end
  for _ = 1, MOST_HEAD_START_MS do
    if not (look_at(shell) or ""):find("[RD]") then
      return
    end
    async.sleep(1)
  end
end

---Asks some of the processes of `child` to end. It does not wait for them to.
---@async
---@param child pinsh.core.Process
---@param pids integer[]
---@param list fun(): integer[]
return function(child, _, pids, list)
  local held = hold_all(pids, list)
  for pid in pairs(held) do
    uv.kill(pid, "sigterm")
  end
  if held[child:pid()] then
    give_head_start(child:pid(), held)
  end
  for pid in pairs(held) do
    uv.kill(pid, "sigcont")
  end
end
