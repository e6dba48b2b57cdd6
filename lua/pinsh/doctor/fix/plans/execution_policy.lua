-- D.1: sets the CurrentUser policy to RemoteSigned in each edition of PowerShell that refuses npm.ps1.
local quote = require("pinsh.doctor.quote")
local stores = require("pinsh.doctor.fix.stores")

local REG_SZ = 1
local SETTING = '"Microsoft.PowerShell:ExecutionPolicy"'
local SET = "Set-ExecutionPolicy -Scope CurrentUser -ExecutionPolicy RemoteSigned -Force"

---The text of a powershell.config.json with our setting in it and everything else as it was.
---@param config string
---@return string
local function with_policy(config)
  local setting = SETTING .. ':"RemoteSigned"'
  local name = SETTING:gsub("%p", "%%%0")
  local edited, count = config:gsub(name .. '%s*:%s*"[^"]*"', setting)
  if count == 0 then
    edited, count = config:gsub(name .. "%s*:%s*null", setting)
  end
  if count == 0 then
    edited = config:gsub("{", "{" .. setting .. (config:find('"') and "," or ""), 1)
  end
  return edited
end

---@param shell pinsh.PowerShell
---@return pinsh.Step
local function step_for(shell)
  -- Under Restricted, the module that has Set-ExecutionPolicy can itself fail to load.
  local start = "& %s -NoProfile -ExecutionPolicy RemoteSigned -Command %s"
  local command = start:format(quote.powershell(shell.program), quote.powershell(SET))
  if shell.key then
    local store = { kind = "registry", key = shell.key, name = "ExecutionPolicy" }
    return { command = command, store = store, content = { type = REG_SZ, text = "RemoteSigned" } }
  end
  local store = stores.file(shell.file)
  local old = stores.read(store)
  return {
    command = command,
    store = store,
    content = { bytes = with_policy(old and old.bytes:find("{") and old.bytes or "{}") },
  }
end

---@param machine pinsh.Machine
---@return pinsh.PowerShell[]
local function blocked_by_choice(machine)
  local shells = {}
  for _, shell in ipairs(machine.execution_policy()) do
    if shell.blocks and not shell.managed then
      table.insert(shells, shell)
    end
  end
  return shells
end

---@type pinsh.Fix
return {
  title = { en = "Let PowerShell run local scripts", zh = "允许 PowerShell 运行本地脚本" },
  windowsOnly = true,
  propose = function(machine)
    local npm, pnpm = machine.lookup("npm")[1] or {}, machine.lookup("pnpm")[1] or {}
    if npm.extension ~= ".ps1" and pnpm.extension ~= ".ps1" then
      return nil, { en = "Neither npm nor pnpm resolves to a .ps1.", zh = "npm 和 pnpm 都不会解析到 .ps1。" }
    end
    local state, before, touched, steps = {}, {}, {}, {}
    for index, shell in ipairs(blocked_by_choice(machine)) do
      state[index] = {
        en = "PowerShell {1} is {2} and refuses {3}.",
        zh = "PowerShell {1} 的策略是 {2}，拒绝运行 {3}。",
        shell.edition,
        shell.effective,
        npm.extension == ".ps1" and npm.path or pnpm.path,
      }
      before[index] = ("PowerShell %s CurrentUser: %s"):format(shell.edition, shell.scopes.CurrentUser or "Undefined")
      steps[index] = step_for(shell)
      touched[index] = steps[index].store
    end
    if #steps == 0 then
      return nil,
        {
          en = "No edition of PowerShell is blocked, except by group policy, which only an administrator can change.",
          zh = "没有哪个版本的 PowerShell 被阻止，除非是组策略，而组策略只有管理员能更改。",
        }
    end
    return {
      state = state,
      scope = { en = "your user's execution policy", zh = "当前用户的执行策略" },
      before = before,
      stores = touched,
      steps = steps,
      verify = function(fresh)
        return #blocked_by_choice(fresh) == 0
      end,
    }
  end,
}
