-- MSYS can open /dev/stderr and /dev/stdout only on a pipe of its own making, which ours are not. So when a command
-- first names one, that stream is passed through `cat` from then on. A shell that never does pays nothing.
local async = require("pinsh.async")
local fs = require("pinsh.fs")
local quote = require("pinsh.shell.quote")
local uv = require("luv")

local relay = {}

local NAMES = { { "/dev/stdout", "/fd/1" }, { "/dev/stderr", "/fd/2" } }

-- The inner `&` leaves the shell no child that `wait` would hang on. That subshell writes its Windows process id to a
-- file, and lives as long as its cat.
local START = [[
\builtin . %s >(\builtin cd /; {
  \builtin read -r id </proc/$BASHPID/winpid; \builtin echo "$id" >%s; /usr/bin/cat >&%d; ((1))
} <&0 &)
]]

-- It takes the pipe by number: one that is opened by name cannot be opened by name again.
local ADOPT = '\\command exec %d>&"${1##*/}"'

-- The shorter wait is for when another process outlives the shell, as that may hold the pipe open for ever.
local WAIT_MS, HELD_WAIT_MS, POLL_MS = 30000, 1000, 2
local START_WAIT_MS = 3000

---@class pinsh.Relay
---@field private folder pinsh.Folder
---@field private descriptors integer[] on which the shell holds stdout and stderr
---@field private pid_files table<integer, string> for each relayed stream
local Relay = {}
Relay.__index = Relay

---@param folder pinsh.Folder
---@param descriptors integer[]
---@return pinsh.Relay
function relay.new(folder, descriptors)
  return setmetatable({ folder = folder, descriptors = descriptors, pid_files = {} }, Relay)
end

---@param command string
---@return string lines for the shell to run before it; often none
function Relay:prepare(command)
  local lines = ""
  for index, names in ipairs(NAMES) do
    if not self.pid_files[index] and (command:find(names[1], 1, true) or command:find(names[2], 1, true)) then
      local descriptor, file = self.descriptors[index], self.folder.path .. "/relay." .. index
      self.pid_files[index] = file
      local adopt = self.folder:write(("relay.%d.bash"):format(index), ADOPT:format(descriptor))
      lines = lines .. START:format(quote(adopt), quote(file), descriptor)
    end
  end
  return lines
end

---@private
---@return integer[] pids of the subshells that have started
---@return boolean all_started
function Relay:subshells()
  local pids, all_started = {}, true
  for _, file in pairs(self.pid_files) do
    local pid = math.tointeger(tonumber((fs.read(file) or ""):match("^(%d+)\n")))
    pids[#pids + 1], all_started = pid, all_started and pid ~= nil
  end
  return pids, all_started
end

---@param child pinsh.core.Process
---@param pids integer[] of that shell
---@return integer[] others those that are no part of a relay
function Relay:others(child, pids)
  local subshells, others = self:subshells(), {}
  for _, pid in ipairs(pids) do
    local is_ours = false
    for _, subshell in ipairs(subshells) do
      -- The subshell's parent, the process substitution, may still be on its way out.
      is_ours = is_ours or child:descends(pid, subshell) or child:descends(subshell, pid)
    end
    if pid == child:pid() or not is_ours then
      table.insert(others, pid)
    end
  end
  return others
end

---@async
---@param condition fun(waited_ms: integer): boolean
local function wait_until(condition)
  local started = uv.now()
  while not condition(uv.now() - started) and uv.now() - started < WAIT_MS do
    async.sleep(POLL_MS)
  end
end

---Waits until each relay has written its process id. Until then it looks like a process of the command, and a stop
---would end it with the output in it.
---@async
---@param list? fun(): integer[] the shell's processes. With it the wait ends when they are gone, not at START_WAIT_MS.
function Relay:wait_until_started(list)
  wait_until(function(waited_ms)
    if select(2, self:subshells()) then
      return true
    elseif list then
      return not list()[1]
    end
    return waited_ms > START_WAIT_MS
  end)
end

---Waits until the output of a shell that has ended is through.
---@async
---@param child pinsh.core.Process
---@param list fun(all: boolean?): integer[] as the child's, which may be closed meanwhile
function Relay:flush(child, list)
  if not next(self.pid_files) then
    return
  end
  self:wait_until_started(list) -- a quick command may have ended the shell before that
  -- This call's relay comes first, as what earlier calls left running cannot hold its pipe.
  for _, with_spared in ipairs({ false, true }) do
    wait_until(function(waited_ms)
      local pids = list(with_spared)
      local other_count = #self:others(child, pids)
      return other_count == #pids or other_count > 0 and waited_ms > HELD_WAIT_MS
    end)
  end
end

return relay
