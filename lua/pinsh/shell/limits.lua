-- How long a call may take, from its arguments, the config and what its host will wait for.
local messages = require("pinsh.shell.notices")

local limits = { WAIT_MS = 30000, TERMINAL_WAIT_MS = 10000 }

---@param config pinsh.ShellConfig
---@param call pinsh.Call
---@param name string of the argument that asks for a time
---@param default? integer
---@param notices string[]
---@return integer ms
function limits.granted(config, call, name, default, notices)
  local most, asked = math.min(config.timeoutMs, call.max_wait_ms or math.maxinteger), call.arguments[name]
  if asked and asked > most then
    table.insert(notices, messages.lowered(name, most))
  end
  return math.min(asked or default or most, most)
end

---@param config pinsh.ShellConfig
---@param offers_jobs boolean
---@param call pinsh.Call
---@param notices string[]
---@return integer limit when the command is stopped
---@return integer? yield_ms when it goes on as a job, if that comes first
function limits.of_call(config, offers_jobs, call, notices)
  local arguments = call.arguments
  local limit = limits.granted(config, call, "timeoutMs", nil, notices)
  local default = arguments["until"] and limits.WAIT_MS or offers_jobs and not arguments.timeoutMs and config.yieldMs
  if not (arguments.yieldMs or default) then
    return limit
  end
  local yield_ms = limits.granted(config, call, "yieldMs", default or nil, notices)
  return limit, yield_ms <= limit and yield_ms or nil
end

return limits
