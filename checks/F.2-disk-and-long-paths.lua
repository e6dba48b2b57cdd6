local Failure = require("helpers.failure")
local faults = require("helpers.faults")
local paths = require("helpers.paths")
local windows = require("helpers.windows")

local GIB = 1 << 30
local FULL_BYTES = GIB // 4 -- less counts as full, since a failed write may have freed some space again
local FEWEST_INODES = 100
local FILE_SYSTEM = [[HKLM\System\CurrentControlSet\Control\FileSystem]]
local ENABLE_LONG_PATHS = [[Set-ItemProperty -LiteralPath 'HKLM:\SYSTEM\CurrentControlSet\Control\FileSystem']]
  .. " -Name LongPathsEnabled -Type DWord -Value 1"

local NO_SPACE = { "No space left on device", "There is not enough space on the disk", "磁盘空间不足" }
local TOO_LONG = { "[WinError 206]", "(os error 206)", "does not have Windows Long Path support" }
local TOO_LONG_FOR_GIT = ": Filename too long"

---The folders whose disks matter. If the failure says where it could not write, that is the only one.
---@param probe pinsh.Probe
---@param failure helpers.Failure
---@return string[]
local function folders_to_measure(probe, failure)
  local on_windows = probe.platform() == "windows"
  local named = failure:match(
    "'(%a?:?[/\\][^'\n]*)': No space left",
    "No space left on device: '(%a?:?[/\\][^'\n]*)'",
    "no space left on device, %a+ '(%a?:?[/\\][^'\n]*)'"
  )
  local place = named and paths.nearest_existing(probe, named)
  if place then
    return { place.type == "directory" and place.path or paths.parent(place.path) }
  end
  local folders = { probe.workspace(), on_windows and (probe.env("SystemDrive") or "C:") .. "\\" or "/" }
  local temp = failure.given and (probe.env(on_windows and "TEMP" or "TMPDIR") or "/tmp")
  folders[3] = temp and probe.exists(temp) and temp or nil
  return folders
end

---@param probe pinsh.Probe
---@param failure helpers.Failure
---@param folder string
---@param least_free number
---@return pinsh.Text sentence
---@return helpers.Fault?
local function judge_disk(probe, failure, folder, least_free)
  local disk, symptom = probe.disk(folder), failure:has(table.unpack(NO_SPACE))
  local free = ("%.1f"):format(disk.free * 10 // GIB / 10)
  if (disk.freeInodes or FEWEST_INODES) < FEWEST_INODES then
    local sentence = {
      en = "The disk of {2} has {3} inodes left, so it takes no more files than that, though {1} GiB is free.",
      zh = "{2} 所在磁盘只剩 {3} 个 inode，虽然还有 {1} GiB 空间，也无法再创建更多文件。",
      free,
      folder,
      disk.freeInodes,
    }
    local command = ("du -x --inodes -d 2 %s | sort -n | tail"):format(probe.quote(folder))
    return sentence, { verdict = "fail", detail = sentence, explains = symptom, command = command }
  end
  local sentence = { en = "{1} GiB is free for {2}.", zh = "{2} 所在磁盘剩余 {1} GiB。", free, folder }
  local explains = disk.free < FULL_BYTES and symptom
  if explains or disk.free < least_free then
    return sentence,
      {
        detail = { sentence, { en = "Installs may run out of space.", zh = "安装时可能空间不足。" } },
        explains = explains,
        command = probe.platform() == "windows" and "cleanmgr /d " .. (folder:match("^(%a):") or "C")
          or ("du -xh -d 1 %s | sort -h | tail"):format(probe.quote(folder)),
      }
  end
  return sentence
end

---git has its own setting, and needs it whatever Windows allows.
---@param probe pinsh.Probe
---@param failure helpers.Failure
---@param enabled boolean
---@param detail pinsh.Text[] added to
---@param found helpers.Fault[] added to
local function judge_long_paths(probe, failure, enabled, detail, found)
  if enabled then
    table.insert(detail, { en = "Long paths are on.", zh = "长路径已启用。" })
  else
    table.insert(found, {
      detail = {
        en = "LongPathsEnabled is 0, so paths over 260 characters fail.",
        zh = "LongPathsEnabled 为 0，超过 260 个字符的路径会失败。",
      },
      -- Windows gives the same number for a command line that is too long, and then names no file.
      explains = not failure:has("CreateProcess") and failure:has(table.unpack(TOO_LONG)),
      command = ENABLE_LONG_PATHS,
      needsAdmin = true,
    })
  end

  local git = probe.read({ "git", "config", "--type=bool", "--get", "core.longpaths" })
  if git.found then
    local on, explains = git.stdout:find("^true") ~= nil, failure:has(TOO_LONG_FOR_GIT)
    local sentence = { en = "git's core.longpaths is {1}.", zh = "git 的 core.longpaths 为 {1}。", tostring(on) }
    table.insert(detail, sentence)
    if not on and (explains or not enabled) then
      table.insert(
        found,
        { detail = sentence, explains = explains, command = "git config --global core.longpaths true" }
      )
    end
  end
end

---@type pinsh.Check
return {
  id = "F.2",
  level = "medium",
  title = { en = "The disks have room, and long paths work", zh = "磁盘空间充足，且支持长路径" },
  about = {
    en = "Wants room, 10 GiB by default, and free inodes on the workspace's and the system's drive. \z
      On Windows it also reads LongPathsEnabled and git's core.longpaths.",
    zh = "要求工作区所在磁盘和系统盘各有足够的可用空间（默认 10 GiB）和 inode。在 Windows 上还会读取 LongPathsEnabled 和 git 的 core.longpaths。",
  },
  options = { leastFreeGib = 10 },
  quick = true,
  symptoms = { TOO_LONG_FOR_GIT, NO_SPACE[1], NO_SPACE[2], NO_SPACE[3], table.unpack(TOO_LONG) },
  run = function(probe, options)
    local failure, detail, found, seen = Failure.read(probe), {}, {}, {}
    for _, folder in ipairs(folders_to_measure(probe, failure)) do
      local device = probe.disk(folder).device
      if not seen[device] then
        seen[device] = true
        detail[#detail + 1], found[#found + 1] = judge_disk(probe, failure, folder, options.leastFreeGib * GIB)
      end
    end
    local roomy = #found == 0
    if probe.platform() == "windows" then
      local setting, unreadable = windows.setting(probe, FILE_SYSTEM, "LongPathsEnabled")
      if unreadable and roomy then
        return unreadable
      elseif not unreadable then
        judge_long_paths(probe, failure, (setting or 0) ~= 0, detail, found)
      end
    end
    local finding = faults.finding(found)
    if finding and roomy then
      finding.level = "low"
    end
    return finding or { verdict = "ok", detail = detail }
  end,
}
