-- A process with a bare Lua state, as a channel of messages. The other end is guest.lua.
-- It raises SCRIPT_FAILED, SCRIPT_TIMEOUT, CANCELLED, or SANDBOX_FAILED if it cannot start.
local async = require("pinsh.async")
local catalog = require("pinsh.script.catalog")
local core = require("pinsh.core.process")
local errors = require("pinsh.errors")
local uv = require("luv")
local wire = require("pinsh.script.wire")

local LARGEST_MESSAGE = 10 << 20
local START_MS = 60000

---One piece of a script's work, and what it may use.
---@class pinsh.ScriptTask
---@field script pinsh.ScriptFile
---@field ms integer its own time; neither the start of the process nor waiting for the engine is counted
---@field cancel? pinsh.Event
---@field host? string what scripts call the host's table
---@field answer? async fun(member: any, args: any): any, any serves a call to the host; an error ends the script
---@field most_calls? integer to the host
---@field calls? integer made so far
---@field spent_ms? number
---@field line? integer where the script was last seen

---@class pinsh.ScriptProcess
---@field private child pinsh.core.Process
---@field private unread string
---@field private news pinsh.Event
---@field private started boolean
---@field exit_code? integer
local Process = {}
Process.__index = Process

---@param executable string pinsh itself
---@param program string the module that runs in it
---@return pinsh.ScriptProcess
function Process.start(executable, program)
  local self = { unread = "", news = async.event(), started = false }
  local child, problem = core.start({
    argv = { executable, "--sandbox" },
    env = { "PINSH_PROGRAM=" .. program },
    stdout = function(block)
      self.unread = #self.unread < 2 * LARGEST_MESSAGE and self.unread .. block or self.unread
      self.news:fire()
    end,
    stderr = function() end,
    on_exit = function(code)
      self.exit_code = code
      self.news:fire()
    end,
  })
  self.child = child or errors.raise("SANDBOX_FAILED", "%s did not start: %s", executable, problem)
  return setmetatable(self, Process)
end

---@param message table
function Process:send(message)
  self.child:write(wire.encode(message))
end

---@private
---@return table? message the next, if all of it has arrived
function Process:take()
  local size = #self.unread >= wire.HEADER and wire.size(self.unread)
  if size and size > LARGEST_MESSAGE then
    errors.raise("SCRIPT_FAILED", "it sent over %d MiB at once", LARGEST_MESSAGE >> 20)
  elseif not size or #self.unread < wire.HEADER + size then
    return nil
  end
  local ok, message = pcall(wire.decode, self.unread:sub(wire.HEADER + 1, wire.HEADER + size))
  self.unread = self.unread:sub(wire.HEADER + size + 1)
  return ok and type(message) == "table" and message or errors.raise("SCRIPT_FAILED", "it sent a damaged message")
end

---Waits for more output, and charges the wait to the task once the process has started.
---@async
---@private
---@param task pinsh.ScriptTask
function Process:wait(task)
  local left = self.started and task.ms - (task.spent_ms or 0) or START_MS
  if left <= 0 then
    errors.raise("SCRIPT_TIMEOUT", "it was still running after %g s", task.ms / 1000)
  end
  local is_charged, since = self.started, uv.hrtime()
  self.news = async.event()
  if not self.news:wait(math.ceil(left), task.cancel) then
    self.child:drain() -- a busy engine may not have read what came in time
  end
  if is_charged then
    task.spent_ms = (task.spent_ms or 0) + (uv.hrtime() - since) / 1e6
  elseif not (self.news.fired or task.cancel and task.cancel.fired) then
    errors.raise("SCRIPT_TIMEOUT", "its process had not started after %g s", START_MS / 1000)
  end
end

---@async
---@private
---@param task pinsh.ScriptTask
---@return table
function Process:next_message(task)
  while true do
    local message = self:take()
    if task.cancel and task.cancel.fired then
      errors.raise("CANCELLED", "the run was stopped")
    elseif message then
      return message
    elseif self.exit_code then
      errors.raise("SCRIPT_FAILED", "its process ended with code %d", self.exit_code)
    end
    self:wait(task)
  end
end

---Answers calls to the host side by side. The first one without an answer ends the script.
---@async
---@param task pinsh.ScriptTask
---@param questions { member: any, args: any, line: any }[]
---@return table[]
local function answer_all(task, questions)
  task.calls = (task.calls or 0) + #questions
  if task.calls > task.most_calls then
    task.line = math.tointeger(questions[1].line)
    errors.raise("SCRIPT_FAILED", "it made over %d %s calls", task.most_calls, task.host)
  end
  return async.map(questions, function(question)
    local ok, value, problem = errors.try(task.answer, question.member, question.args)
    if not ok then
      task.line = math.tointeger(question.line)
      error(value)
    end
    return { value = value, problem = problem }
  end)
end

---The next message of the process's program. Meanwhile it serves the script's helpers and its calls to the host.
---After an error the process is of no more use.
---@async
---@param task pinsh.ScriptTask
---@return table
function Process:receive(task)
  while true do
    local message = self:next_message(task)
    task.line, message.line = math.tointeger(message.line) or task.line, nil
    if message.started then
      self.started = true
    elseif message.problem then
      local line, problem = tostring(message.problem):match("^script:(%d+): (.*)")
      task.line = math.tointeger(tonumber(line)) or task.line
      errors.raise("SCRIPT_FAILED", problem or tostring(message.problem))
    elseif message.helper then
      self:send(catalog.helper(task.script, message.helper))
    elseif message.questions then
      self:send(answer_all(task, message.questions))
    elseif next(message) then
      return message
    end
  end
end

function Process:close()
  self.child:close()
end
Process.__close = Process.close

return Process
