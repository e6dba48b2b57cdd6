-- Which of a session's jobs listens on a port.
local fs = require("pinsh.fs")
local inspect = require("pinsh.core.inspect")
local system = require("pinsh.core.system")

local ports = {}

local LISTENING = "0A"

---@param port integer
---@return fun(pid: integer): boolean holds
local function linux_holder(port)
  local sockets = {}
  for _, name in ipairs({ "/proc/net/tcp", "/proc/net/tcp6" }) do
    for hex, state, inode in (fs.read(name) or ""):gmatch("\n *%d+: %x+:(%x+) %S+ (%x+) %S+ %S+ %S+ +%d+ +%d+ (%d+)") do
      sockets[("socket:[%s]"):format(inode)] = state == LISTENING and tonumber(hex, 16) == port or nil
    end
  end
  return function(pid)
    local folder = ("/proc/%d/fd/"):format(pid)
    for _, descriptor in ipairs(fs.list(folder)) do
      if sockets[fs.read_link(folder .. descriptor) or ""] then
        return true
      end
    end
    return false
  end
end

---@param port integer
---@return fun(pid: integer): boolean holds
local function windows_holder(port)
  local owner = port > 0 and port < 65536 and inspect.port(port)
  return function(pid)
    return owner and owner.pid == pid or false
  end
end

---@param jobs pinsh.Job[]
---@param port? integer
---@return { id: string, label: string }[] jobs all of them, or those that listen on the port
function ports.jobs(jobs, port)
  local found, holds = {}, port and jobs[1] and (system.platform == "win32" and windows_holder or linux_holder)(port)
  for _, job in ipairs(jobs) do
    local is_wanted = false
    for _, pid in ipairs(job:pids()) do
      is_wanted = is_wanted or not holds or holds(pid)
    end
    table.insert(found, is_wanted and { id = job.id, label = job.label } or nil)
  end
  return found
end

return ports
