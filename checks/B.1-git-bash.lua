local Failure = require("helpers.failure")
local windows = require("helpers.windows")

local KERNEL = [[HKLM\System\CurrentControlSet\Control\Session Manager\kernel]]
local INSTALL = "winget install --exact --id Git.Git"

local ASLR =
  { en = "Mandatory ASLR is on, which breaks its fork.", zh = "系统开启了强制 ASLR，它会破坏 fork。" }
local SYMPTOMS = { "cygheap base mismatch detected", "dofork: child -1", "child_info_fork::abort" }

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
---@param bash? pinsh.GitBash unless its programs are exempt already
---@return pinsh.Advice
local function exemption(probe, bash)
  local folders = { bash and probe.quote((bash.folder:gsub("bin$", "usr\\bin"))) }
  for _, folder in ipairs(probe.payload_folders()) do
    table.insert(folders, probe.quote(folder))
  end
  local exempt = "ForEach-Object { Set-ProcessMitigation -Name $_.FullName -Disable ForceRelocateImages }"
  return {
    command = ("Get-ChildItem -LiteralPath %s -Recurse -Filter *.exe | %s"):format(table.concat(folders, ", "), exempt),
    risk = "medium",
    needsAdmin = true,
    note = bash and {
      en = "This exempts only the programs of Git and of pinsh's bash.",
      zh = "只为 Git 和 pinsh 自带 bash 的程序设置例外。",
    } or {
      en = "This exempts only the programs of pinsh's bash.",
      zh = "只为 pinsh 自带 bash 的程序设置例外。",
    },
  }
end

---@param run pinsh.Output
---@return boolean
local function has_forked(run)
  return run.exitCode == 0 and run.stdout:find("forked") ~= nil
end

---@param run pinsh.Output
---@return string
local function evidence_of(run)
  return ("exit 0x%X: %s"):format(run.exitCode & 0xFFFFFFFF, run.stderr)
end

---Whether a sandbox, and not the install, may have kept a bash from starting.
---@param probe pinsh.Probe
---@param run pinsh.Output
local function is_denied(probe, run)
  local denied = run.exitCode & 0xFFFFFFFF == DLL_INIT_FAILED
    or run.stderr:lower():find("0xc0000142")
    or run.stderr:find("couldn't create signal pipe")
  return denied and probe.sandbox_mode() ~= "danger-full-access"
end

---Git's installer exempts its own programs by their full paths, which leaves pinsh's copy of bash out.
---@param probe pinsh.Probe
---@param explains? string
---@return pinsh.Finding?
local function judge_own_bash(probe, explains)
  local run = has_mandatory_aslr(probe) and probe.payload_fork()
  if run and not has_forked(run) and not is_denied(probe, run) then
    return {
      verdict = "fail",
      detail = { { en = "pinsh's own bash cannot fork.", zh = "pinsh 自带的 bash 无法创建子进程。" }, ASLR },
      evidence = evidence_of(run),
      explains = explains,
      fix = exemption(probe),
    }
  end
end

---@type pinsh.Check
return {
  id = "B.1",
  level = "high",
  windowsOnly = true,
  title = { en = "Git Bash starts and forks", zh = "Git Bash 能启动并创建子进程" },
  about = {
    en = "Finds Git for Windows and has its bash run a subshell. Git hooks and many npm scripts need both. \z
      Under mandatory ASLR it tries pinsh's own bash too.",
    zh = "查找 Git for Windows，并让它的 bash 运行一个子 shell。Git 钩子和许多 npm 脚本都依赖它。开启强制 ASLR 时也会测试 pinsh 自带的 bash。",
  },
  symptoms = SYMPTOMS,
  run = function(probe)
    local bash, explains = probe.git_bash(), Failure.read(probe):has(table.unpack(SYMPTOMS))
    if not bash then
      local other = probe.lookup("bash")[1]
      return judge_own_bash(probe, explains)
        or {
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
    if has_forked(run) then
      return judge_own_bash(probe, explains)
        or {
          verdict = "ok",
          detail = { en = "{1} starts and forks.", zh = "{1} 能启动并创建子进程。", bash.path },
        }
    end

    local evidence = evidence_of(run)
    if is_denied(probe, run) then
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
    local aslr = has_mandatory_aslr(probe)
    return {
      verdict = "fail",
      detail = { broken, aslr and ASLR or nil },
      evidence = evidence,
      explains = explains,
      fix = aslr and exemption(probe, bash) or { command = INSTALL .. " --force", needsAdmin = true },
    }
  end,
}
