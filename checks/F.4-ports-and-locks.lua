local Failure = require("helpers.failure")
local faults = require("helpers.faults")
local paths = require("helpers.paths")

local TAKEN_PORT = {
  "EADDRINUSE[^\n]*:(%d+)%f[%D]",
  ":(%d+): bind: address already in use",
  ":(%d+): bind: Only one usage",
  ":(%d+) failed: port is already allocated",
  ":(%d+) failed %(%d+: Address already in use",
  "[Pp]ort (%d+) %a+s already in use",
  "Port (%d+) is in use by another program",
  "bind on address %('[^'\n]*', (%d+)",
  "Address already in use[^\n]* port (%d+)",
}
local FORBIDDEN_PORT = {
  "listen EACCES[^\n]*:(%d+)%f[%D]",
  ":(%d+): bind: An attempt was made",
  ":(%d+): bind: permission denied",
  "bind on address %('[^'\n]*', (%d+)",
}
local HELD_FILE = {
  "EBUSY: [^'\n]*'([^'\n]+)'",
  "EPERM: operation not permitted, %a+ '([^'\n]+)'",
  "%-> '([^'\n]+)'",
  "%[WinError 32%][^'\n]*'([^'\n]+)'",
  "%[WinError 5%][^'\n]*'([^'\n]+)'",
  "cannot access the file '([^'\n]+)'",
  "'([^'\n]+)': Device or resource busy",
  "failed to remove file `([^`\n]+)`",
}

-- These listen for a container, or for Windows itself, and are not to be ended.
local CONTAINER_HOSTS = { ["docker-proxy"] = true, ["com.docker.backend.exe"] = true, ["wslrelay.exe"] = true }
local SYSTEM_PID, SERVICE_HOST = 4, "svchost.exe"

local OTHER_PORT = { en = "The safe way is to use another port.", zh = "稳妥的做法是改用其他端口。" }

---@param probe pinsh.Probe
---@param port integer
---@param owner pinsh.PortOwner
---@return string command
---@return string? risk
local function free_port(probe, port, owner)
  local on_windows = probe.platform() == "windows"
  if CONTAINER_HOSTS[owner.name] then
    return "docker ps --filter publish=" .. port
  elseif on_windows and owner.pid == SYSTEM_PID then
    return "netsh http show servicestate"
  elseif not owner.pid or owner.name == SERVICE_HOST then
    return on_windows and "tasklist /svc" or ("sudo ss -ltnp 'sport = :%d'"):format(port)
  end
  return (on_windows and "Stop-Process -Id %d" or "kill %d"):format(owner.pid), "medium"
end

---@param probe pinsh.Probe
---@param failure helpers.Failure
---@return helpers.Fault?
local function judge_taken_port(probe, failure)
  for _, digits in ipairs(failure:all(TAKEN_PORT)) do
    local port = math.tointeger(tonumber(digits)) or 0
    local owner = probe.port_owner(port)
    if owner then
      local command, risk = free_port(probe, port, owner)
      local who = owner.pid and { en = "{1} (pid {2})", zh = "{1}（pid {2}）", owner.path or "?", owner.pid }
        or { en = "another user's process", zh = "其他用户的进程" }
      return {
        detail = { en = "Port {1} is held by {2}.", zh = "端口 {1} 被 {2} 占用。", port, who },
        explains = digits,
        command = command,
        risk = risk,
        note = OTHER_PORT,
      }
    end
  end
end

---Hyper-V, WSL and Docker have Windows set ranges of ports aside, and other ones after each restart.
---@param probe pinsh.Probe
---@param failure helpers.Failure
---@return helpers.Fault?
local function judge_reserved_port(probe, failure)
  local digits, unnamed =
    failure:match(table.unpack(FORBIDDEN_PORT)), failure:has("[WinError 10013]", "(os error 10013)")
  digits = digits or unnamed and failure:match("%d%.%d+:(%d+)", "localhost:(%d+)", "[Pp]ort[ =](%d+)")
  if probe.platform() ~= "windows" or not (digits or unnamed) then
    return nil
  end
  local port, ranges = tonumber(digits), {}
  local listed = probe.read({ "netsh", "interface", "ipv4", "show", "excludedportrange", "protocol=tcp" })
  local fault = { command = "net stop winnat; net start winnat", needsAdmin = true, risk = "medium", note = OTHER_PORT }
  for first, last in listed.stdout:gmatch("\n%s*(%d+) +(%d+)") do
    table.insert(ranges, first .. "-" .. last)
    if port and port >= tonumber(first) and port <= tonumber(last) then
      fault.explains = digits
      fault.detail = {
        en = "Port {1} is in {2}, a range that Windows has reserved.",
        zh = "端口 {1} 位于 Windows 保留的范围 {2} 内。",
        digits,
        ranges[#ranges],
      }
      return fault
    end
  end
  fault.detail = {
    en = "The output names no port. No program can listen on these, which Windows has reserved: {1}.",
    zh = "输出中没有端口号。以下端口已被 Windows 保留，任何程序都无法监听：{1}。",
    table.concat(ranges, ", "),
  }
  return not port and ranges[1] and fault or nil
end

---@param probe pinsh.Probe
---@param failure helpers.Failure
---@return helpers.Fault?
local function judge_held_file(probe, failure)
  if probe.platform() ~= "windows" then
    return nil
  end
  for _, name in ipairs(failure:all(HELD_FILE)) do
    local file = paths.in_workspace(probe, (name:gsub("(.)\\\\", "%1\\"))) -- Python doubles each backslash
    if file and probe.in_use(file) then
      local whole = probe.workspace() .. "\\" .. file:gsub("/", "\\")
      return {
        detail = {
          en = "A process has {1} open or loaded, and Windows lets nobody replace it meanwhile.",
          zh = "有进程打开或加载了 {1}，在此期间 Windows 不允许替换它。",
          file,
        },
        explains = name,
        command = "Get-Process | Where-Object { $_.Modules.FileName -contains " .. probe.quote(whole) .. " }",
        note = {
          en = "Close that program, often a dev server, a test watcher or an editor. If this lists none, search for \z
            the file under Associated Handles in resmon.",
          zh = "请关闭该程序，通常是开发服务器、测试监视进程或编辑器。如果此命令没有列出进程，请在 resmon 的“关联的句柄”中搜索该文件。",
        },
      }
    end
  end
end

---@type pinsh.Check
return {
  id = "F.4",
  level = "medium",
  title = { en = "The port or file that a command needs is free", zh = "命令需要的端口或文件未被占用" },
  about = {
    en = "For a failure, finds who listens on the port that it names, whether Windows has reserved that port, and \z
      whether a process holds the file that it names.",
    zh = "解释故障时，查找谁在监听其中提到的端口、该端口是否被 Windows 保留，以及其中提到的文件是否被进程占用。",
  },
  quick = true,
  symptoms = { "EADDRINUSE", "port is already allocated", "[WinError 10013]", "EBUSY: resource busy", "[WinError 32]" },
  clues = {
    "already in use",
    "is in use by another program",
    "bind: Only one usage",
    "bind: An attempt was made",
    "attempting to bind on address",
    "listen EACCES",
    "(os error 10013)",
    "EPERM: operation not permitted",
    "[WinError 5]",
    "being used by another process",
    "Device or resource busy",
    "failed to remove file",
  },
  run = function(probe)
    local failure = Failure.read(probe)
    local nothing = failure.given
        and {
          en = "The output names no port or file that is held now.",
          zh = "输出中没有提到当前被占用的端口或文件。",
        }
      or {
        en = "It judges only a port or file that a failure names.",
        zh = "此检查只判断故障中提到的端口或文件。",
      }
    return faults.first({ judge_taken_port, judge_reserved_port, judge_held_file }, probe, failure)
      or { verdict = "ok", detail = nothing }
  end,
}
