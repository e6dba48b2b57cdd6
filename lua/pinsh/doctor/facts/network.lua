-- Ports and connections.
local async = require("pinsh.async")
local context = require("pinsh.doctor.context")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local inspect = require("pinsh.core.inspect")
local path = require("pinsh.path")
local uv = require("luv")

---@type table<string, pinsh.Fact>
local members = {}

local PATIENCE_MS = 5000
local TCP_LISTEN = "0A"

---The addresses of a host on this machine, which need neither a resolver nor a network.
---@param host string
---@return { addr: string }[]?
local function loopback_addresses(host)
  if host:lower() == "localhost" then
    return { { addr = "127.0.0.1" }, { addr = "::1" } }
  elseif host == "::1" or host:find("^127%.%d+%.%d+%.%d+$") then
    return uv.getaddrinfo(host, nil, { socktype = "stream", numerichost = true }) or {}
  end
end

---Connects to all of a host's addresses at once.
---@param host string
---@param port integer
---@param on_answer fun(problem: string?) called at the first success or the last failure, unless it is stopped first
---@return pinsh.Stopper
local function connect(host, port, on_answer)
  local sockets, stopped = {}, false
  local function on_addresses(unresolved, addresses)
    if stopped then
      return
    elseif unresolved or #addresses == 0 then
      return on_answer(unresolved or "no address")
    end
    local left = #addresses
    local function on_connect(problem)
      left = left - 1
      if not stopped and (not problem or left == 0) then
        stopped = true
        on_answer(problem)
      end
    end
    for index, address in ipairs(addresses) do
      sockets[index] = assert(uv.new_tcp())
      local started, problem = sockets[index]:connect(address.addr, port, on_connect)
      if not started then
        on_connect(problem)
      end
    end
  end
  local loopback = loopback_addresses(host)
  if loopback then
    on_addresses(nil, loopback)
  else
    uv.getaddrinfo(host, nil, { socktype = "stream" }, on_addresses)
  end
  return async.stopper(function()
    stopped = true
    for _, socket in ipairs(sockets) do
      socket:close()
    end
  end)
end

---@param port integer
---@return boolean
local function is_port(port)
  return port >= 1 and port <= 65535
end

---Whether a TCP port accepts a connection. Nothing is sent.
members.listening = {
  params = { "string", "integer" },
  observe = function(machine, host, port)
    host = host:match("^%[(.*)%]$") or host
    if host == "" or not is_port(port) then
      return false
    elseif not loopback_addresses(host) then
      context.need_network(machine.context)
    end
    local answered, problem = async.event(), "no answer" ---@type pinsh.Event, string?
    local _ <close> = connect(host, port, function(cause)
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

---@param port integer
---@return table<string, true> sockets that listen on it, as the links in /proc/PID/fd spell them
local function listening_sockets(port)
  local sockets = {}
  local row = (":%04X %%x+:%%x+ %s %%S+ %%S+ %%S+ +%%d+ +%%d+ +(%%d+)"):format(port, TCP_LISTEN)
  local ipv4, problem = fs.read("/proc/net/tcp")
  if not ipv4 then
    errors.raise("E_PROBE_FAILED", "the table of sockets cannot be read: %s", problem)
  end
  for inode in (ipv4 .. (fs.read("/proc/net/tcp6") or "")):gmatch(row) do
    sockets[("socket:[%s]"):format(inode)] = true
  end
  return sockets
end

---@param port integer
---@return pinsh.PortOwner? owner empty for a process that this user may not look at
local function linux_port_owner(port)
  local sockets = listening_sockets(port)
  if not next(sockets) then
    return nil
  end
  for _, pid in ipairs(fs.list("/proc")) do
    for _, descriptor in ipairs(pid:find("^%d+$") and fs.list(("/proc/%s/fd"):format(pid)) or {}) do
      if sockets[fs.read_link(("/proc/%s/fd/%s"):format(pid, descriptor)) or ""] then
        return { pid = math.tointeger(tonumber(pid)), path = fs.read_link(("/proc/%s/exe"):format(pid)) }
      end
    end
  end
  return {}
end

members.port_owner = {
  params = { "integer" },
  names = true,
  observe = function(_, port)
    if not is_port(port) then
      return nil, "EINVAL"
    end
    local owner, problem, code = inspect.port(port)
    if code == "ENOTSUP" then
      owner = linux_port_owner(port)
    elseif problem and code ~= "ENOENT" then
      errors.raise("E_PROBE_FAILED", "the table of sockets cannot be read: %s", problem)
    end
    if not owner then
      return nil, "ENOENT"
    end
    owner.name = owner.path and path.name(owner.path)
    return owner
  end,
}

return { members = members }
