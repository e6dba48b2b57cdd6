-- Ports and connections.
local async = require("pinsh.async")
local errors = require("pinsh.errors")
local uv = require("luv")

---@type table<string, pinsh.Fact>
local members = {}

local PATIENCE_MS = 5000

---@param host string
---@param port integer
---@param on_answer fun(problem: string?) called once, unless it is stopped first
---@return pinsh.Stopper
local function connect(host, port, on_answer)
  local sockets, stopped = {}, false
  uv.getaddrinfo(host, nil, { socktype = "stream" }, function(unresolved, addresses)
    if stopped or unresolved then
      return stopped or on_answer(unresolved)
    end
    local left = #addresses
    local function on_connect(problem)
      left = left - 1
      return not stopped and (not problem or left == 0) and on_answer(problem)
    end
    for index, address in ipairs(addresses) do
      sockets[index] = assert(uv.new_tcp())
      local started, problem = sockets[index]:connect(address.addr, port, on_connect)
      if not started then
        on_connect(problem)
      end
    end
  end)
  return async.stopper(function()
    stopped = true
    for _, socket in ipairs(sockets) do
      socket:close()
    end
  end)
end

---Whether a TCP port accepts a connection. Nothing is sent.
members.listening = {
  params = { "string", "integer" },
  network = true,
  observe = function(machine, host, port)
    if host == "" or port < 1 or port > 65535 then
      return false
    end
    local answered, problem = async.event(), "no answer" ---@type pinsh.Event, string?
    local _ <close> = connect(host:match("^%[(.*)%]$") or host, port, function(cause)
      problem = cause
      answered:fire()
    end)
    answered:wait(PATIENCE_MS, machine.context.cancel)
    if machine.context.cancel.fired then
      errors.raise("CANCELLED", "the connection was given up")
    elseif problem and machine.confined() and (problem:find("^EPERM") or problem:find("^EACCES")) then
      errors.raise("E_PROBE_FAILED", "connecting to %s:%d gave %s", host, port, problem)
    end
    return problem == nil
  end,
}

return { members = members }
