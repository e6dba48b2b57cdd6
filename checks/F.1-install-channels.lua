local windows = require("helpers.windows")

local POLICIES = [[HKLM\Software\Microsoft\Windows\CurrentVersion\Policies\System]]
local WINGET_INTERNAL_ERROR = 0x8A150001

---@param probe pinsh.Probe
---@return pinsh.Text[]
local function other_channels(probe)
  local token, uac = probe.token(), windows.setting(probe, POLICIES, "EnableLUA") ~= 0
  local notes = {
    token.elevated and { en = "This process is an administrator.", zh = "当前进程具有管理员权限。" } or {
      en = "This process is not an administrator, which is normal.",
      zh = "当前进程不是管理员，这很正常。",
    },
    uac and { en = "UAC is on.", zh = "UAC 已开启。" } or { en = "UAC is off.", zh = "UAC 已关闭。" },
    probe.lookup("scoop")[1] and { en = "scoop is installed.", zh = "已安装 scoop。" } or {
      en = "scoop, which needs no administrator, is not installed.",
      zh = "未安装 scoop（它不需要管理员权限）。",
    },
  }
  if probe.lookup("choco")[1] then
    notes[#notes + 1] = token.elevated and { en = "choco is installed.", zh = "已安装 choco。" }
      or {
        en = "choco needs a UAC prompt, which an agent cannot answer.",
        zh = "choco 需要 UAC 确认，智能体无法应答。",
      }
  end
  return notes
end

---@type pinsh.Check
return {
  id = "F.1",
  level = "medium",
  windowsOnly = true,
  title = { en = "No way to install software is broken", zh = "没有损坏的软件安装渠道" },
  about = {
    en = "Reads the process token and the UAC setting, runs winget --version, and looks for choco and scoop.",
    zh = "读取进程令牌和 UAC 设置，运行 winget --version，并查找 choco 和 scoop。",
  },
  run = function(probe)
    local winget, notes = probe.read({ "winget", "--version" }), other_channels(probe)
    if not winget.found then
      return { verdict = "ok", detail = { { en = "winget is not installed.", zh = "未安装 winget。" }, notes } }
    elseif winget.exitCode == 0 then
      return { verdict = "ok", detail = { { en = "winget works.", zh = "winget 可用。" }, notes } }
    end

    local code = winget.exitCode & 0xFFFFFFFF
    local failure =
      { en = "winget fails with {1}.", zh = "winget 运行失败，错误码 {1}。", ("0x%08X"):format(code) }
    local evidence = winget.stdout .. winget.stderr
    if code ~= WINGET_INTERNAL_ERROR and probe.confined() then
      local retry = {
        en = "The sandbox may be the cause; try it in a new terminal.",
        zh = "可能是沙箱所致，请在新终端中重试。",
      }
      return {
        verdict = "undiagnosed",
        detail = { failure, retry, notes },
        evidence = evidence,
        fix = { command = "winget --version" },
      }
    end
    return {
      verdict = "warn",
      detail = { failure, notes },
      evidence = evidence,
      fix = {
        command = "Add-AppxPackage -RegisterByFamilyName -MainPackage Microsoft.DesktopAppInstaller_8wekyb3d8bbwe",
        note = {
          en = "Run it in Windows PowerShell. It registers App Installer again.",
          zh = "请在 Windows PowerShell 中运行，它会重新注册“应用安装程序”。",
        },
      },
    }
  end,
}
