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
local network = { members = members }

local PATIENCE_MS = 5000
local CURL_REFUSALS = { [35] = true, [60] = true, [77] = true } -- of a certificate; Schannel gives all three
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
---@param on_answer fun(problem: string?, socket: any) at the first success or the last failure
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
    local function on_connect(problem, socket)
      left = left - 1
      if not stopped and (not problem or left == 0) then
        stopped = true
        on_answer(problem, socket)
      end
    end
    for index, address in ipairs(addresses) do
      sockets[index] = assert(uv.new_tcp())
      local started, problem = sockets[index]:connect(address.addr, port, function(refusal)
        on_connect(refusal, sockets[index])
      end)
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

---Connects to a port. With a `greeting`, it sends that and waits for the first bytes of an answer.
---@async
---@param machine pinsh.Machine
---@param host string
---@param port integer
---@param greeting? string
---@return string? answer empty if the other end closed or kept silent; nil if there was no connection
local function visit(machine, host, port, greeting)
  host = host:match("^%[(.*)%]$") or host
  if host == "" or not is_port(port) then
    return nil
  elseif not loopback_addresses(host) then
    context.need_network(machine.context)
  end
  local done, answer, problem = async.event(), nil, nil
  local _ <close> = connect(host, port, function(cause, socket)
    answer, problem = not cause and "" or nil, cause
    if cause or not (greeting and socket) then
      return done:fire()
    end
    socket:try_write(greeting)
    socket:read_start(function(_, block)
      answer = block or ""
      socket:read_stop()
      done:fire()
    end)
  end)
  done:wait(PATIENCE_MS, machine.context.cancel)
  if machine.context.cancel.fired then
    errors.raise("CANCELLED", "the connection was given up")
  elseif problem and machine.confined() and (problem:find("^EPERM") or problem:find("^EACCES")) then
    errors.raise("E_PROBE_FAILED", "connecting to %s:%d gave %s", host, port, problem)
  end
  return answer
end

---Whether a TCP port accepts a connection. Nothing is sent.
members.listening = {
  params = { "string", "integer" },
  observe = function(machine, host, port)
    return visit(machine, host, port) ~= nil
  end,
}

-- What is sent to tell a protocol, and how an answer in it begins. The first is an empty ClientHello, which gets an
-- alert; its line ends make a server of plain HTTP answer too, instead of waiting.
local PROTOCOLS = {
  tls = { greeting = "\22\3\1\0\4\1\0\0\0\r\n\r\n", answer = "^[\21\22]\3" },
  http = { greeting = "OPTIONS * HTTP/1.0\r\n\r\n", answer = "^HTTP/" },
  ssh = { greeting = "", answer = "SSH%-" },
}

---Whether a port answers in a protocol. A check cannot choose what is sent.
members.speaks = {
  params = { "string", "integer", "string" },
  observe = function(machine, host, port, name)
    local protocol = PROTOCOLS[name] or errors.raise("E_BAD_CHECK", "probe.speaks knows http, ssh and tls")
    return (visit(machine, host, port, protocol.greeting) or ""):find(protocol.answer) ~= nil
  end,
}

---Windows' own curl if it is on PATH, since another one may bring its own TLS.
---@param machine pinsh.Machine
---@return string
local function system_curl(machine)
  for _, install in ipairs(machine.lookup("curl")) do
    if install.path:lower():find("\\system32\\curl%.exe$") then
      return install.path
    end
  end
  return "curl"
end

---Asks curl for the head of a URL, without its password.
---@async
---@param machine pinsh.Machine
---@param url? string
---@return { url: string, curl: pinsh.Output }? attempt nil if it is no URL of HTTP
function network.try_curl(machine, url)
  local scheme, rest = (url or ""):match("^(https?://)(.-)/*$")
  if not scheme then
    return nil
  end
  url = scheme .. rest:gsub("^[^/]*@", "") .. "/"
  local curl =
    machine.read({ system_curl(machine), "--disable", "--silent", "--show-error", "--head", "--globoff", url })
  -- The headers, which may hold a cookie, are of no use.
  return { url = url, curl = { found = curl.found, exitCode = curl.exitCode, stdout = "", stderr = curl.stderr } }
end

---@param listed string what curl prints for `%{certs}`, the server's own certificate first
---@return pinsh.Certificate?
local function first_certificate(listed)
  local function field(name)
    return ("\n" .. listed):match("\n" .. name .. ":%s*([^\r\n]*)")
  end
  local subject, issuer = field("Subject"), field("Issuer")
  return issuer
    and { subject = subject, issuer = issuer, starts = field("Start [Dd]ate"), expires = field("Expire [Dd]ate") }
end

---What curl, with the system's TLS, makes of a URL's server. Only its root is asked for. curl shows a certificate only
---after a handshake, so one that it refuses takes a second request, which verifies nothing and carries nothing.
members.tls = {
  params = { "string" },
  observe = function(machine, url)
    local attempt = network.try_curl(machine, url:match("^https://[^/?#%s]+"))
    if not attempt then
      return nil, "EINVAL"
    elseif not CURL_REFUSALS[attempt.curl.exitCode] then
      return attempt
    end
    local argv =
      { "--disable", "--silent", "--head", "--globoff", "--insecure", "--write-out", "%{certs}", attempt.url }
    local listed = machine.read({ system_curl(machine), table.unpack(argv) }).stdout
    local after_headers = listed:match("^.*\r\n\r\n(.*)") or listed
    return { url = attempt.url, curl = attempt.curl, certificate = first_certificate(after_headers) }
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

---@param pid string
---@param sockets table<string, true>
---@return boolean
local function has_any_socket(pid, sockets)
  for _, descriptor in ipairs(fs.list(("/proc/%s/fd"):format(pid))) do
    if sockets[fs.read_link(("/proc/%s/fd/%s"):format(pid, descriptor)) or ""] then
      return true
    end
  end
  return false
end

---@param port integer
---@return pinsh.PortOwner? owner empty for a process that this user may not look at
local function linux_port_owner(port)
  local sockets = listening_sockets(port)
  if not next(sockets) then
    return nil
  end
  for _, pid in ipairs(fs.list("/proc")) do
    if pid:find("^%d+$") and has_any_socket(pid, sockets) then
      return { pid = math.tointeger(tonumber(pid)), path = fs.read_link(("/proc/%s/exe"):format(pid)) }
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

return network
