-- The polite stop on Linux. The processes are held still while they are asked, or a subshell would see its command end
-- and go on to the next.
local async = require("pinsh.async")
local fs = require("pinsh.fs")
local uv = require("luv")

local MOST_ROUNDS, MOST_HEAD_START_MS, MOST_SETTLE_MS = 10, 200, 30
local FORKED_WITHOUT_EXEC = 0x40 -- the kernel's PF_FORKNOEXEC

---@class pinsh.ProcessStat
---@field state string R while it runs, D while it waits for a disk, and empty once it is gone
---@field is_shell boolean
---@field group? integer
---@field before_exec boolean it is still a copy of its parent

---@param pid integer
---@return pinsh.ProcessStat
local function stat_of(pid)
  local line = fs.read(("/proc/%d/stat"):format(pid)) or ""
  local state, group, flags = line:match(".*%) (%S) %d+ (%d+) %S+ %S+ %S+ (%d+)")
  return {
    state = state or "",
    is_shell = line:find("^%d+ %(%a*sh%)") ~= nil,
    group = math.tointeger(tonumber(group)),
    before_exec = (tonumber(flags) or 0) & FORKED_WITHOUT_EXEC ~= 0,
  }
end

---A shell that is asked just as it starts a command still starts it, and then waits for it though nobody has asked it.
---So a shell that is running gets a moment to come to its next wait.
---@async
---@param pids integer[]
---@param list fun(): integer[]
---@return integer[] pids as they are then
local function let_shells_settle(pids, list)
  for _ = 1, MOST_SETTLE_MS do
    local is_busy = false
    for _, pid in ipairs(pids) do
      local stat = stat_of(pid)
      is_busy = is_busy or stat.is_shell and stat.state:find("[RD]") ~= nil
    end
    if not is_busy then
      break
    end
    async.sleep(1)
    pids = list()
  end
  return pids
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
    if pid == shell or stat_of(pid).group ~= shell then
      uv.kill(pid, "sigcont")
    end
  end
  for _ = 1, MOST_HEAD_START_MS do
    if not stat_of(shell).state:find("[RD]") then
      return
    end
    async.sleep(1)
  end
end

---Between its fork and its exec a process has its parent's handler, which only notes a signal, and the exec drops
---that note. So such a process is asked once more when it has become its program.
---@param held table<integer, true>
---@return fun() remind
local function reminder(held)
  local forks = {}
  for pid in pairs(held) do
    forks[pid] = stat_of(pid).before_exec or nil
  end
  return function()
    for pid in pairs(forks) do
      local now = stat_of(pid)
      if not now.before_exec then
        forks[pid] = nil
        if now.state ~= "" then
          uv.kill(pid, "sigterm")
        end
      end
    end
  end
end

---Asks some of the processes of `child` to end. It does not wait for them to.
---@async
---@param child pinsh.core.Process
---@param pids integer[]
---@param list fun(): integer[]
---@return fun() remind to call while they are waited for
return function(child, _, pids, list)
  local shell = child:pid()
  local held = hold_all(let_shells_settle(pids, list), list)
  local remind = reminder(held)
  for pid in pairs(held) do
    uv.kill(pid, "sigterm")
  end
  if held[shell] then
    give_head_start(shell, held)
  end
  for pid in pairs(held) do
    uv.kill(pid, "sigcont")
  end
  return remind
end
