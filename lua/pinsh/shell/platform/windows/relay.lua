-- MSYS can open /dev/stderr and /dev/stdout only on a pipe of its own making, which ours are not. So when a command
-- first names one, that stream is passed through `cat` from then on. A shell that never does pays nothing.
local async = require("pinsh.async")
local fs = require("pinsh.fs")
local quote = require("pinsh.shell.quote")
local uv = require("luv")

local relay = {}

local NAMES = { { "/dev/stdout", "/fd/1" }, { "/dev/stderr", "/fd/2" } }

-- The inner `&` leaves the shell no child that `wait` would hang on. The file says that the last byte has passed.
local START = "\\builtin . %s >(\\builtin cd /; { /usr/bin/cat >&%d; >%s; } <&0 &)\n"

-- It takes the pipe by number: one that is opened by name cannot be opened by name again.
local ADOPT = '\\command exec %d>&"${1##*/}"'

-- A relay is a subshell and its cat. Any other process that outlives the shell may hold the pipe open for ever.
local PROCESSES_EACH = 2
local FLUSH_WAIT_MS, HELD_WAIT_MS, FLUSH_POLL_MS = 10000, 1000, 2

---@class pinsh.Relay
---@field private folder pinsh.Folder
---@field private descriptors integer[] on which the shell holds stdout and stderr
---@field private flushed table<integer, string> for each relayed stream, its file
local Relay = {}
Relay.__index = Relay

---@param folder pinsh.Folder
---@param descriptors integer[]
---@return pinsh.Relay
function relay.new(folder, descriptors)
  return setmetatable({ folder = folder, descriptors = descriptors, flushed = {} }, Relay)
end

---@param command string
---@return string lines for the shell to run before it; often none
function Relay:prepare(command)
  local lines = ""
  for index, names in ipairs(NAMES) do
    if not self.flushed[index] and (command:find(names[1], 1, true) or command:find(names[2], 1, true)) then
      local descriptor, file = self.descriptors[index], self.folder.path .. "/flushed." .. index
      self.flushed[index] = file
      local adopt = self.folder:write(("relay.%d.bash"):format(index), ADOPT:format(descriptor))
      lines = lines .. START:format(quote(adopt), descriptor, quote(file))
    end
  end
  return lines
end

---Waits until the output of a shell that has ended is through.
---@async
---@param child pinsh.core.Process
function Relay:flush(child)
  local started, own = uv.now(), 0
  for _ in pairs(self.flushed) do
    own = own + PROCESSES_EACH
  end
  for _, file in pairs(self.flushed) do
    while not fs.type(file) do
      local waited, running = uv.now() - started, #child:list(true)
      if running == 0 or waited > (running > own and HELD_WAIT_MS or FLUSH_WAIT_MS) then
        return
      end
      async.sleep(FLUSH_POLL_MS)
    end
  end
end

return relay
