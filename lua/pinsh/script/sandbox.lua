-- One lasting process that loads scripts and calls their functions, one call at a time. It starts at the first call,
-- and again after a script has failed in it.
local Process = require("pinsh.script.process")
local async = require("pinsh.async")
local errors = require("pinsh.errors")

local MOST_HOST_CALLS = 256

---@class pinsh.SandboxOptions
---@field executable string pinsh itself
---@field host string what scripts call the host's table, for messages
---@field ms integer the time for one call

---@class pinsh.Sandbox
---@field private options pinsh.SandboxOptions
---@field private process? pinsh.ScriptProcess
---@field private slots table<pinsh.ScriptFile|integer, integer|pinsh.ScriptFile> the scripts loaded, and their indexes
---@field private idle? pinsh.Event fires when the call that came last has ended
---@field private closed pinsh.Event
local Sandbox = {}
Sandbox.__index = Sandbox

---@param options pinsh.SandboxOptions
---@return pinsh.Sandbox
function Sandbox.new(options)
  return setmetatable({ options = options, slots = {}, closed = async.event() }, Sandbox)
end

---@private
function Sandbox:stop()
  if self.process then
    self.process:close()
  end
  self.process, self.slots = nil, {}
end

---@async
---@private
---@param task pinsh.ScriptTask
---@param request table
---@return any[]
function Sandbox:exchange(task, request)
  local script = task.script
  if script.problem then
    errors.raise("SCRIPT_FAILED", script.problem)
  elseif self.closed.fired then
    errors.raise("CANCELLED", "the sandbox is closed")
  elseif not self.process or self.process.exit_code then
    self:stop()
    self.process = Process.start(self.options.executable, "pinsh.script.server")
  end
  if not self.slots[script] then
    table.insert(self.slots, script)
    self.slots[script], request.source = #self.slots, script.source
  end
  request.slot = self.slots[script]
  self.process:send(request)
  return self.process:receive(task).result
end

---Sends a request when those before it are done. An error names the script's file and line.
---@async
---@private
---@param script pinsh.ScriptFile
---@param request table
---@param host table<string, function>
---@return any[]
function Sandbox:request(script, request, host)
  local before, idle = self.idle, async.event()
  self.idle = idle
  if before then
    before:wait()
  end
  local task = { script = script, ms = self.options.ms, cancel = self.closed, host = self.options.host }
  task.most_calls = MOST_HOST_CALLS
  function task.answer(member, args)
    return host[member](table.unpack(args))
  end
  local ok, result = errors.try(self.exchange, self, task, request)
  if not ok then
    self:stop()
  end
  idle:fire()
  local place = script.file .. ((task.line or 0) > 0 and ":" .. task.line or "")
  return ok and result or errors.raise(result.code, "%s: %s", place, result.message)
end

---Runs a script's file, which must return a table.
---@async
---@param script pinsh.ScriptFile
---@return table data the table's fields, but for the functions
---@return table<string, true> functions the names of those
function Sandbox:load(script)
  local result = self:request(script, {}, {})
  return result[1], result[2]
end

---Calls a function in the table that a script returns. Its arguments are `args`, and then a table like `host`.
---@async
---@param script pinsh.ScriptFile
---@param name string
---@param args any[] plain data
---@param host table<string, function> they run in the engine, may wait, and must check their arguments
---@return any result plain data, not yet validated
function Sandbox:call(script, name, args, host)
  local members = {}
  for member in pairs(host) do
    table.insert(members, member)
  end
  return self:request(script, { name = name, args = args, host = self.options.host, members = members }, host)[1]
end

---Ends the process. A call that is under way raises CANCELLED.
---@async
function Sandbox:close()
  self.closed:fire()
  if self.idle then
    self.idle:wait()
  end
  self:stop()
end

return Sandbox
