-- How long a call may take, from its arguments, the config and what its host will wait for.
local messages = require("pinsh.shell.notices")
local uv = require("luv")

local limits = { WAIT_MS = 30000, TERMINAL_WAIT_MS = 10000 }

-- For a call that has used up its host's time behind other calls.
local LEAST_MS = 1000

---When a call goes on as a job.
---@class pinsh.Yield
---@field ms integer
---@field only_if_seen? boolean its own time limit comes first, so without the text of `until` it is ended
---@field for_host? boolean nobody asked for it, but the host would not wait longer

---@param call pinsh.Call
---@return integer ms how much longer its host waits for the answer
local function host_wait_ms(call)
  if not call.max_wait_ms then
    return math.maxinteger
  end
  local spent = call.received_at and uv.now() - call.received_at or 0
  return math.max(call.max_wait_ms - spent, math.min(call.max_wait_ms, LEAST_MS))
end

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
  return math.min(asked or default or most, most, host_wait_ms(call))
end

---@param config pinsh.ShellConfig
---@param offers_jobs boolean
---@param call pinsh.Call
---@param notices string[]
---@return integer limit when the command is stopped
---@return pinsh.Yield? yield if it may go on as a job before that
function limits.of_call(config, offers_jobs, call, notices)
  local arguments = call.arguments
  if not offers_jobs then
    return limits.granted(config, call, "timeoutMs", nil, notices)
  end
  local host_ms = host_wait_ms(call)
  local host_is_first = host_ms < math.min(arguments.timeoutMs or config.timeoutMs, config.timeoutMs)
  local limit = host_is_first and host_ms or limits.granted(config, call, "timeoutMs", nil, notices)
  local default = arguments["until"] and limits.WAIT_MS or not arguments.timeoutMs and config.yieldMs or nil
  local yield_ms = (arguments.yieldMs or default) and limits.granted(config, call, "yieldMs", default, notices)
  if yield_ms and yield_ms <= limit then
    return limit, { ms = yield_ms }
  elseif host_is_first then
    return limit, { ms = limit, for_host = true }
  end
  return limit, arguments["until"] and { ms = limit, only_if_seen = true }
end

return limits
