-- Gives each thread of an MCP client, such as a subagent, a session of its own, and bounds how many stay alive.
local Workspace = require("pinsh.front.mcp.workspace")
local async = require("pinsh.async")
local errors = require("pinsh.errors")

local WAS_CLOSED = "Nothing was run. This thread's shell was idle, and was closed to make room for other threads. \z
  Its directory, variables, temp files and ended jobs are gone. Call again, and you get a clean shell in the workspace."
local ALL_BUSY = "Nothing was run. %d threads have a shell with work in it, which is the most. \z
  Call again when one has ended its commands, jobs and servers."

---@class pinsh.Thread a `<close>` variable that holds it marks the end of one call
---@field session string
---@field calls integer that are running
---@field last_call integer orders the threads by use
---@field may_leave_sandbox? boolean the user has allowed that for the session
---@field package knows_folder? boolean a result has told it where its shell started
---@field package untold string[] notices that wait for a result, as a call may be refused or cancelled
local Thread = {}
Thread.__index = Thread

---@param notices string[]
function Thread:tell(notices)
  table.move(notices, 1, #notices, #self.untold + 1, self.untold)
end

---@param folder string where its shell starts, if it has none yet
---@return string[]? notices for its next result, if there are any
function Thread:notices(folder)
  if not self.knows_folder then
    return { Workspace.greeting(folder), table.unpack(self.untold) }
  end
  return self.untold[1] and { table.unpack(self.untold) }
end

---Takes note that a result has had these notices.
---@param notices string[]
function Thread:mark_told(notices)
  for _, notice in ipairs(notices) do
    if self.untold[1] == notice then
      table.remove(self.untold, 1)
    end
  end
  self.knows_folder = true
end

function Thread:__close()
  self.calls = self.calls - 1
end

---@class pinsh.Threads
---@field private engine pinsh.Engine
---@field private alive table<string, pinsh.Thread> by the client's name for each
---@field private closed table<string, true> the threads that have yet to be told
---@field private opened integer
---@field private calls integer
local Threads = { MOST_ALIVE = 16, FIRST_SESSION = "mcp" }
Threads.__index = Threads

---@param engine pinsh.Engine
---@return pinsh.Threads
function Threads.new(engine)
  return setmetatable({ engine = engine, alive = {}, closed = {}, opened = 0, calls = 0 }, Threads)
end

---The first thread and the one without a name always stay: they start the others, and are idle while they wait.
---@private
---@param name string
---@return boolean
function Threads:can_close(name)
  local thread = self.alive[name]
  local stays = name == "" or thread.session == Threads.FIRST_SESSION
  return not stays and thread.calls == 0 and not self.engine:is_busy(thread.session)
end

---Closes the thread that has been idle longest.
---@private
function Threads:make_room()
  local oldest
  for name, thread in pairs(self.alive) do
    if self:can_close(name) and (not oldest or thread.last_call < self.alive[oldest].last_call) then
      oldest = name
    end
  end
  if not oldest then
    errors.raise("TOO_MANY_THREADS", ALL_BUSY, Threads.MOST_ALIVE)
  end
  local session = self.alive[oldest].session
  self.alive[oldest], self.closed[oldest] = nil, true
  async.spawn(self.engine.dispose, self.engine, session)
end

---Begins a call. A thread whose shell was closed is refused once, since its command may count on the old directory.
---@param name string
---@return pinsh.Thread
function Threads:enter(name)
  if self.closed[name] then
    self.closed[name] = nil
    errors.raise("SHELL_CLOSED", WAS_CLOSED)
  end
  local thread = self.alive[name]
  if not thread then
    if self.opened >= Threads.MOST_ALIVE then
      self:make_room()
    end
    self.opened = self.opened + 1
    local session = self.opened == 1 and Threads.FIRST_SESSION or "mcp-" .. self.opened
    thread = setmetatable({ session = session, calls = 0, untold = {} }, Thread)
    self.alive[name] = thread
  end
  self.calls = self.calls + 1
  thread.calls, thread.last_call = thread.calls + 1, self.calls
  return thread
end

return Threads
