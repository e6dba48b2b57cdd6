-- A check's own process, as a channel of messages. Whatever goes wrong with it is raised as E_BAD_CHECK.
local async = require("pinsh.async")
local core = require("pinsh.core.process")
local errors = require("pinsh.errors")
local uv = require("luv")
local wire = require("pinsh.doctor.check.wire")

local LARGEST_MESSAGE = 2 << 20

---@class pinsh.CheckProcess
---@field private child pinsh.core.Process
---@field private context pinsh.DoctorContext
---@field private unread string
---@field private news pinsh.Event
---@field private exit_code? integer
---@field private ms_left integer of its own time; waiting for the engine is not counted
local CheckProcess = {}
CheckProcess.__index = CheckProcess

---@param context pinsh.DoctorContext
---@return pinsh.CheckProcess
function CheckProcess.start(context)
  local self = { context = context, unread = "", news = async.event(), ms_left = context.limits.check_ms }
  local child, problem = core.start({
    argv = { context.executable, "--check-vm" },
    env = {},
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
  self.child = child or errors.raise("E_PROBE_FAILED", "%s did not start: %s", context.executable, problem)
  return setmetatable(self, CheckProcess)
end

---@param message table
function CheckProcess:send(message)
  self.child:write(wire.encode(message))
end

---@private
---@return table? message the next, if all of it has arrived
function CheckProcess:take()
  local size = #self.unread >= wire.HEADER and wire.size(self.unread)
  if size and size > LARGEST_MESSAGE then
    errors.raise("E_BAD_CHECK", "it sent over %d MiB at once", LARGEST_MESSAGE >> 20)
  elseif not size or #self.unread < wire.HEADER + size then
    return nil
  end
  local ok, message = pcall(wire.decode, self.unread:sub(wire.HEADER + 1, wire.HEADER + size))
  self.unread = self.unread:sub(wire.HEADER + size + 1)
  return ok and type(message) == "table" and message or errors.raise("E_BAD_CHECK", "it sent a damaged message")
end

---@async
---@return table
function CheckProcess:receive()
  while true do
    local message = self:take()
    if self.context.cancel.fired then
      errors.raise("CANCELLED", "the run was stopped")
    elseif message then
      return message
    elseif self.exit_code then
      errors.raise("E_BAD_CHECK", "its process ended with code %d", self.exit_code)
    elseif self.ms_left <= 0 then
      errors.raise("E_BAD_CHECK", "it was still running after %g s", self.context.limits.check_ms / 1000)
    end
    local started = uv.now()
    self.news = async.event()
    self.news:wait(self.ms_left, self.context.cancel)
    self.ms_left = self.ms_left - (uv.now() - started)
  end
end

function CheckProcess:__close()
  self.child:close()
end

return CheckProcess
