local Failure = require("helpers.failure")

-- PowerShell takes a name that it does not know for Restricted.
local RUNS_LOCAL_SCRIPTS = { remotesigned = true, unrestricted = true, bypass = true }
local BLOCKING = { restricted = true, allsigned = true }

---@param probe pinsh.Probe
---@return pinsh.Install? script the first of npm and pnpm that PowerShell would run as a script
local function first_script(probe)
  for _, name in ipairs({ "npm", "pnpm" }) do
    local first = probe.lookup(name)[1]
    if first and first.extension == ".ps1" then
      return first
    end
  end
end

---@type pinsh.Check
return {
  id = "D.1",
  level = "medium",
  windowsOnly = true,
  title = { en = "PowerShell lets npm and pnpm run", zh = "PowerShell 允许运行 npm 和 pnpm" },
  about = {
    en = "PowerShell prefers npm.ps1 to npm.cmd, then refuses it under the policies Restricted and AllSigned. "
      .. "5.1 and 7 keep separate policies.",
    zh = "PowerShell 优先选择 npm.ps1 而不是 npm.cmd，在 Restricted 或 AllSigned 策略下又拒绝运行它。5.1 和 7 的策略互相独立。",
  },
  quick = true,
  symptoms = {
    "running scripts is disabled on this system",
    "is not digitally signed. You cannot run this script",
    "在此系统上禁止运行脚本",
    "about_Execution_Policies",
  },
  run = function(probe)
    local script = first_script(probe)
    if not script then
      return {
        verdict = "ok",
        detail = {
          en = "Neither npm nor pnpm resolves to a .ps1, so no policy can block them.",
          zh = "npm 和 pnpm 都不会解析到 .ps1，执行策略不影响它们。",
        },
      }
    end

    -- The policy that refuses npm.ps1 refuses any other script too.
    local explains = Failure.read(probe):has(".ps1")
    local detail, blocked, own_choice = {}, false, false
    for _, shell in ipairs(probe.execution_policy()) do
      local blocks = not RUNS_LOCAL_SCRIPTS[shell.effective:lower()]
      blocked = blocked or blocks
      own_choice = own_choice or not shell.managed
      detail[#detail + 1] = {
        en = "PowerShell {1} is {2} ({3}) and {4} {5}.",
        zh = "PowerShell {1} 的策略是 {2}（{3}），{4} {5}。",
        shell.edition,
        shell.effective,
        shell.scope or { en = "the default", zh = "默认值" },
        blocks and { en = "refuses", zh = "拒绝运行" } or { en = "runs", zh = "可以运行" },
        script.path,
      }
    end

    local inherited = probe.env("PSExecutionPolicyPreference")
    if inherited and own_choice then
      detail[#detail + 1] = {
        en = "This process inherited {1}, which a new terminal will not have.",
        zh = "当前进程继承了 {1}，新终端不会有这个设置。",
        inherited,
      }
      if not blocked and BLOCKING[inherited:lower()] then
        return {
          verdict = "warn",
          detail = detail,
          explains = explains,
          fix = { command = "Remove-Item Env:PSExecutionPolicyPreference" },
        }
      end
    end
    if not blocked then
      return {
        verdict = "ok",
        detail = detail[1] and detail or { en = "PowerShell was not found.", zh = "没有找到 PowerShell。" },
      }
    end

    local repair = probe.repair("D.1")
    return {
      verdict = "warn",
      detail = detail,
      explains = explains,
      fix = repair and { command = repair, risk = "medium", autoApplicable = true } or {
        command = script.path:match("([^\\]+)%.[^.]+$") .. ".cmd --version",
        note = {
          en = "Only an administrator can change group policy. The .cmd form is not subject to it.",
          zh = "只有管理员能更改组策略。.cmd 形式不受它限制。",
        },
      },
    }
  end,
}
