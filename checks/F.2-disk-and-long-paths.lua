local windows = require("helpers.windows")

local GIB = 1 << 30
local FILE_SYSTEM = [[HKLM\System\CurrentControlSet\Control\FileSystem]]
local ENABLE_LONG_PATHS = [[Set-ItemProperty -LiteralPath 'HKLM:\SYSTEM\CurrentControlSet\Control\FileSystem']]
  .. " -Name LongPathsEnabled -Type DWord -Value 1"

---Adds a sentence for each drive, and a command for each that is nearly full.
---@param probe pinsh.Probe
local function judge_disks(probe, least_free, detail, commands)
  local on_windows, seen = probe.platform() == "windows", {}
  for _, folder in ipairs({ probe.workspace(), on_windows and (probe.env("SystemDrive") or "C:") .. "\\" or "/" }) do
    local disk = probe.disk(folder)
    if not seen[disk.device] then
      seen[disk.device] = true
      local free = ("%.1f"):format(disk.free * 10 // GIB / 10)
      detail[#detail + 1] = { en = "{1} GiB is free for {2}.", zh = "{2} 所在磁盘剩余 {1} GiB。", free, folder }
      if disk.free < least_free then
        detail[#detail + 1] = { en = "Installs may run out of space.", zh = "安装时可能空间不足。" }
        commands[#commands + 1] = on_windows and "cleanmgr /d " .. (folder:match("^(%a):") or "C")
          or ("du -xh -d 1 %s | sort -h | tail"):format(probe.quote(folder))
      end
    end
  end
end

---@param probe pinsh.Probe
---@param enabled boolean
local function judge_long_paths(probe, enabled, detail, commands)
  detail[#detail + 1] = enabled and { en = "Long paths are on.", zh = "长路径已启用。" }
    or {
      en = "LongPathsEnabled is 0, so paths over 260 characters fail.",
      zh = "LongPathsEnabled 为 0，超过 260 个字符的路径会失败。",
    }
  if not enabled then
    table.insert(commands, ENABLE_LONG_PATHS)
  end

  local git = probe.read({ "git", "config", "--type=bool", "--get", "core.longpaths" })
  if git.found then
    local on = git.stdout:find("^true") ~= nil
    detail[#detail + 1] =
      { en = "git's core.longpaths is {1}.", zh = "git 的 core.longpaths 为 {1}。", tostring(on) }
    if not (enabled or on) then
      table.insert(commands, "git config --global core.longpaths true")
    end
  end
end

---@type pinsh.Check
return {
  id = "F.2",
  level = "medium",
  title = { en = "Disk space and long paths", zh = "磁盘空间与长路径" },
  about = {
    en = "Wants room, 10 GiB by default, on the workspace's and the system's drive. \z
      On Windows it also reads LongPathsEnabled and git's core.longpaths.",
    zh = "要求工作区所在磁盘和系统盘各有足够的可用空间（默认 10 GiB）。在 Windows 上还会读取 LongPathsEnabled 和 git 的 core.longpaths。",
  },
  options = { leastFreeGib = 10 },
  symptoms = {
    "No space left on device",
    "There is not enough space on the disk",
    "磁盘空间不足",
    ": Filename too long",
  },
  run = function(probe, options)
    local detail, commands = {}, {}
    judge_disks(probe, options.leastFreeGib * GIB, detail, commands)
    local roomy = #commands == 0
    local long_paths = true
    if probe.platform() == "windows" then
      local setting, unreadable = windows.setting(probe, FILE_SYSTEM, "LongPathsEnabled")
      if unreadable then
        return unreadable
      end
      long_paths = (setting or 0) ~= 0
      judge_long_paths(probe, long_paths, detail, commands)
    end
    if #commands == 0 then
      return { verdict = "ok", detail = detail }
    end
    return {
      verdict = "warn",
      level = roomy and "low" or "medium",
      detail = detail,
      fix = { command = table.concat(commands, "; "), needsAdmin = not long_paths },
    }
  end,
}
