local Failure = require("helpers.failure")
local windows = require("helpers.windows")

local UNLOCK = [[HKLM\Software\Microsoft\Windows\CurrentVersion\AppModelUnlock]]
local SYMPTOMS = {
  "EPERM: operation not permitted, symlink",
  "[WinError 1314]",
  "(os error 1314)",
  "error: unable to create symlink",
  "You do not have sufficient privilege to perform this operation",
}

---@type pinsh.Check
return {
  id = "F.3",
  level = "low",
  windowsOnly = true,
  title = { en = "The settings allow symbolic links", zh = "系统设置允许创建符号链接" },
  about = {
    en = "Windows lets a program make a symbolic link in Developer Mode, or as an administrator. This reads those \z
      two and git's core.symlinks, and makes no link.",
    zh = "Windows 只在开发者模式下或以管理员身份才允许创建符号链接。此检查读取这两项和 git 的 core.symlinks，不会创建链接。",
  },
  quick = true,
  symptoms = SYMPTOMS,
  run = function(probe)
    local developer_mode, unreadable = windows.setting(probe, UNLOCK, "AllowDevelopmentWithoutDevLicense")
    local as_files = probe.read({ "git", "config", "--type=bool", "--get", "core.symlinks" }).stdout:find("^false")
    local git_note = as_files
        and {
          en = "git's core.symlinks is false, so it checks links out as plain files.",
          zh = "git 的 core.symlinks 为 false，链接会被检出为普通文件。",
        }
      or {}
    if developer_mode == 1 then
      return {
        verdict = "ok",
        detail = { { en = "Developer Mode is on.", zh = "开发者模式已开启。" }, git_note },
      }
    elseif probe.token().elevated then
      local elevated = {
        en = "This process is an administrator. Developer Mode is off, so others cannot make links.",
        zh = "当前进程具有管理员权限。开发者模式未开启，其他进程无法创建链接。",
      }
      return { verdict = "ok", detail = { elevated, git_note } }
    end
    local refused = {
      en = "Developer Mode is off and this process is no administrator, so making a link fails, unless a policy \z
        gives this user the right.",
      zh = "开发者模式未开启，当前进程也不是管理员；除非策略另有授权，否则无法创建链接。",
    }
    return unreadable
      or {
        verdict = "warn",
        detail = { refused, git_note },
        explains = Failure.read(probe):has(table.unpack(SYMPTOMS)),
        fix = {
          command = "Start-Process 'ms-settings:developers'",
          needsAdmin = true,
          note = { en = "Turn Developer Mode on there.", zh = "请在那里开启开发者模式。" },
        },
      }
  end,
}
