local Failure = require("helpers.failure")

local SYMPTOMS = {
  "Windows Subsystem for Linux has no installed distributions",
  "适用于 Linux 的 Windows 子系统没有已安装的分发",
  "execvpe(/bin/bash) failed",
}

---@param install? pinsh.Install
---@return pinsh.Install? launcher the same, if it is WSL's launcher or the Store's alias for it
local function as_wsl(install)
  local folder = install and install.folder:lower() or ""
  return (folder:find("\\system32$") or folder:find("\\windowsapps$")) and install or nil
end

---@type pinsh.Check
return {
  id = "B.2",
  level = "low",
  windowsOnly = true,
  title = { en = "Git Bash is on PATH", zh = "Git Bash 在 PATH 中" },
  about = {
    en = "Looks for the folder of the bash that B.1 found on PATH. Git's installer adds git there, but not bash.",
    zh = "检查 B.1 找到的 bash 所在文件夹是否在 PATH 中。Git 安装程序只加入 git，不加入 bash。",
  },
  quick = true,
  symptoms = SYMPTOMS,
  run = function(probe)
    local bash = probe.git_bash()
    if not bash then
      return {
        verdict = "undiagnosed",
        detail = {
          en = "There is no Git Bash to put on PATH. See B.1.",
          zh = "没有可加入 PATH 的 Git Bash，请看 B.1。",
        },
      }
    end

    local lasting = as_wsl(probe.lookup_saved("bash")[1])
    local launcher = lasting or as_wsl(probe.lookup("bash")[1])
    local wsl = launcher
      and {
        en = "A plain `bash` starts WSL's launcher, {1}, which comes first.",
        zh = "直接输入 `bash` 会启动排在前面的 WSL 启动器 {1}。",
        launcher.path,
      }
    if bash.onPath and not lasting then
      local present = { en = "The folder of {1} is on PATH.", zh = "{1} 所在的文件夹在 PATH 中。", bash.path }
      return { verdict = "ok", detail = { present, wsl } }
    elseif bash.onStoredPath and not lasting then
      local saved = {
        en = "{1} is on the saved PATH. Programs that are already running see it after a restart.",
        zh = "{1} 已在保存的 PATH 中。正在运行的程序重启后才能看到。",
        bash.folder,
      }
      return { verdict = "ok", detail = { saved, wsl } }
    end

    local missing = {
      en = "{1} is not on PATH, so scripts that call bash do not find Git Bash.",
      zh = "{1} 不在 PATH 中，调用 bash 的脚本找不到 Git Bash。",
      bash.folder,
    }
    local hidden =
      { en = "Scripts that call bash do not get {1}.", zh = "调用 bash 的脚本得不到 {1}。", bash.path }
    local note = lasting
        and {
          en = "Git's folder has to come before {1}. The machine's PATH comes before the user's.",
          zh = "Git 的文件夹必须排在 {1} 之前。系统 PATH 排在用户 PATH 之前。",
          lasting.folder,
        }
      or { en = "Open a new terminal afterwards.", zh = "完成后请打开新终端。" }
    local symptom = Failure.read(probe):has(table.unpack(SYMPTOMS))
    local repair = probe.repair("B.2")
    return {
      verdict = "warn",
      detail = { (bash.onPath or bash.onStoredPath) and hidden or missing, wsl },
      explains = launcher and symptom,
      fix = {
        command = repair or "rundll32 'sysdm.cpl,EditEnvironmentVariables'",
        autoApplicable = repair ~= nil,
        note = note,
      },
    }
  end,
}
