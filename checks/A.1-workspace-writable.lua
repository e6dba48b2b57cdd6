local Failure = require("helpers.failure")
local paths = require("helpers.paths")
local writes = require("helpers.writes")

local onedrive_note = {
  en = "It is inside OneDrive, whose syncing locks files; a folder outside it is safer.",
  zh = "它位于 OneDrive 中，同步会锁定文件；放在 OneDrive 之外更稳妥。",
}

local DENIED_PATHS = {
  "'([^'\n]+)': Permission denied",
  "'([^'\n]+)': Read%-only file system",
  "‘([^\n]-)’: Permission denied",
  "‘([^\n]-)’: Read%-only file system",
  -- Without quotes, only a shell's message or the name's form shows that it is a file: ssh and bind() end so too.
  "%d: ([^%s:']+): Permission denied%f[\n\0]",
  "cannot create ([^%s:']+): Permission denied",
  "[ \n]([^%s:'./]*[./][^%s:']*): Permission denied%f[\n\0]",
  "[ \n]([^%s:']+): Read%-only file system",
  "Permission denied: '([^'\n]+)'",
  "Read%-only file system: '([^'\n]+)'",
  "EACCES: permission denied, %a+ '([^'\n]+)'",
  "EROFS: read%-only file system, %a+ '([^'\n]+)'",
  "EPERM: operation not permitted, %a+ '([^'\n]+)'",
  "Access is denied: '([^'\n]+)'",
  "Access to the path '([^'\n]+)' is denied",
  "对路径“([^\n]-)”的访问被拒绝",
}

---The file that the failed command could not create in the workspace's own folder.
---@param probe pinsh.Probe
---@return string?
local function denied_file(probe)
  for _, name in ipairs(Failure.read(probe):all(DENIED_PATHS)) do
    local nearest = select(2, probe.stat(name)) == "ENOENT" and paths.nearest_existing(probe, name)
    if nearest and nearest.path == probe.stat(".").path then
      return name
    end
  end
end

---@param probe pinsh.Probe
---@param code? string
---@return pinsh.Advice
local function advice(probe, code)
  local folder = code == "EACCES" and not probe.confined() and probe.platform() ~= "windows" and probe.stat(".")
  if folder and folder.owned then
    return { command = "chmod u+w " .. probe.quote(probe.workspace()), risk = "medium" }
  end
  return writes.show_rights(probe, probe.workspace())
end

---@type pinsh.Check
return {
  id = "A.1",
  level = "high",
  title = { en = "Writes in the workspace follow the mode", zh = "工作区内的写入符合沙箱模式" },
  about = {
    en = "Creates .dsh-doctor-probe in the workspace and removes it at once. \z
      An agent that cannot write there cannot work.",
    zh = "在工作区创建 .dsh-doctor-probe 并立即删除。写不了工作区，智能体就无法工作。",
  },
  clues = {
    "Permission denied",
    "Read-only file system",
    "EPERM: operation not permitted",
    "Access is denied",
    "Access to the path",
    "的访问被拒绝",
  },
  run = function(probe)
    local mode, workspace = probe.sandbox_mode(), probe.workspace()
    if mode == "unknown" then
      return writes.NO_POLICY
    end

    local write = probe.inside_workspace()
    local notes = { workspace:lower():find("[/\\]onedrive") and onedrive_note or nil }
    if write.wrote then
      return {
        verdict = "ok",
        detail = { { en = "{1} accepts writes.", zh = "{1} 可以写入。", workspace }, notes },
      }
    end
    if write.code == "EEXIST" then
      return {
        verdict = "undiagnosed",
        detail = {
          en = "{1} already exists and was left alone. Remove it if it is not yours.",
          zh = "{1} 已经存在，未作改动。如果不是你的文件，请删除它。",
          write.path,
        },
      }
    end
    if mode == "read-only" then
      return {
        verdict = "ok",
        detail = {
          en = "The write was denied, as read-only mode intends.",
          zh = "写入被拒绝，符合只读模式的预期。",
        },
        evidence = write.reason,
      }
    end
    return {
      verdict = "fail",
      detail = {
        {
          en = "No file can be created in {1} ({2}).",
          zh = "无法在 {1} 中创建文件（{2}）。",
          workspace,
          write.code,
        },
        notes,
      },
      evidence = write.reason,
      explains = denied_file(probe),
      fix = advice(probe, write.code),
    }
  end,
}
