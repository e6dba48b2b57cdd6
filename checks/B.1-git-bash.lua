local windows = require("helpers.windows")

local KERNEL = [[HKLM\System\CurrentControlSet\Control\Session Manager\kernel]]
local INSTALL = "winget install --exact --id Git.Git"

-- STATUS_DLL_INIT_FAILED, as a restricted token makes the MSYS runtime end.
local DLL_INIT_FAILED = 0xC0000142

---Whether Exploit Protection relocates every image. The policy is in bits 8 and 9: 1 and 3 turn it on, 2 turns it off.
---@param probe pinsh.Probe
local function has_mandatory_aslr(probe)
  local options = windows.setting(probe, KERNEL, "MitigationOptions")
  if type(options) == "string" then
    options = (tonumber(options:sub(3, 4), 16) or 0) << 8
  end
  return (options or 0) & 0x100 ~= 0
end

---The command that exempts the programs of Git and of pinsh's own bash, which forks in the same way.
---@param probe pinsh.Probe
---@param bash pinsh.GitBash
local function exemption(probe, bash)
  local folders = { probe.quote((bash.folder:gsub("bin$", "usr\\bin"))) }
  for _, folder in ipairs(probe.payload_folders()) do
    table.insert(folders, probe.quote(folder))
  end
  local exempt = "ForEach-Object { Set-ProcessMitigation -Name $_.FullName -Disable ForceRelocateImages }"
  return ("Get-ChildItem -LiteralPath %s -Recurse -Filter *.exe | %s"):format(table.concat(folders, ", "), exempt)
end

---@type pinsh.Check
return {
  id = "B.1",
  level = "high",
  windowsOnly = true,
  title = { en = "Git Bash starts and forks", zh = "Git Bash 能启动并创建子进程" },
  about = {
    en = "Finds Git for Windows and has its bash run a subshell. Git hooks and many npm scripts need both.",
    zh = "查找 Git for Windows，并让它的 bash 运行一个子 shell。Git 钩子和许多 npm 脚本都依赖它。",
  },
  symptoms = {
    "cygheap base mismatch detected",
    "dofork: child -1",
    "child_info_fork::abort",
  },
  run = function(probe)
    local bash = probe.git_bash()
    if not bash then
      local other = probe.lookup("bash")[1]
      return {
        verdict = "fail",
        detail = {
          { en = "Git Bash was not found.", zh = "没有找到 Git Bash。" },
          other and {
            en = "{1} is another bash, such as WSL's launcher.",
            zh = "{1} 是另一个 bash，例如 WSL 的启动器。",
            other.path,
          },
        },
        fix = { command = INSTALL, needsAdmin = true },
      }
    end

    local run = probe.git_bash_fork() --[[@as pinsh.Output]]
    if run.exitCode == 0 and run.stdout:find("forked") then
      return {
        verdict = "ok",
        detail = { en = "{1} starts and forks.", zh = "{1} 能启动并创建子进程。", bash.path },
      }
    end

    local evidence = ("exit 0x%X: %s"):format(run.exitCode & 0xFFFFFFFF, run.stderr)
    local mode = probe.sandbox_mode()
    local denied = run.exitCode & 0xFFFFFFFF == DLL_INIT_FAILED
      or run.stderr:lower():find("0xc0000142")
      or run.stderr:find("couldn't create signal pipe")
    if denied and mode ~= "danger-full-access" then
      return {
        verdict = "undiagnosed",
        detail = {
          en = "{1} cannot start inside the sandbox, which says nothing about the install. Try it in a new terminal.",
          zh = "{1} 无法在沙箱内启动，这并不说明安装有问题。请在新终端中试一试。",
          bash.path,
        },
        evidence = evidence,
        fix = { command = ("& %s -c '(echo forked); exit'"):format(probe.quote(bash.path)) },
      }
    end

    local broken =
      { en = "{1} does not start, or cannot fork.", zh = "{1} 无法启动，或无法创建子进程。", bash.path }
    if has_mandatory_aslr(probe) then
      return {
        verdict = "fail",
        detail = {
          broken,
          {
            en = "Mandatory ASLR is on, which breaks its fork.",
            zh = "系统开启了强制 ASLR，它会破坏 fork。",
          },
        },
        evidence = evidence,
        fix = {
          command = exemption(probe, bash),
          risk = "medium",
          needsAdmin = true,
          note = {
            en = "This exempts only the programs of Git and of pinsh's bash.",
            zh = "只为 Git 和 pinsh 自带 bash 的程序设置例外。",
          },
        },
      }
    end
    return {
      verdict = "fail",
      detail = broken,
      evidence = evidence,
      fix = { command = INSTALL .. " --force", needsAdmin = true },
    }
  end,
}
