-- The execution policy of each installed PowerShell.
local document = require("pinsh.document")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local registry = require("pinsh.core.registry")
local strings = require("pinsh.strings")

---@type table<string, pinsh.Fact>
local members = {}

local SHELL_KEY = "Software\\Microsoft\\PowerShell\\1\\ShellIds\\Microsoft.PowerShell"
local POLICY_KEY_5 = "Software\\Policies\\Microsoft\\Windows\\PowerShell"
local POLICY_KEY_7 = "Software\\Policies\\Microsoft\\PowerShellCore"
local FOLDERS_KEY = "Software\\Microsoft\\Windows\\CurrentVersion\\Explorer\\User Shell Folders"
local SETTING = "Microsoft.PowerShell:ExecutionPolicy"
local MAX_CONFIG_BYTES = 1 << 20

-- Process is left out: it is inherited from whoever started us, and a new terminal does not have it.
local SCOPES = { "MachinePolicy", "UserPolicy", "CurrentUser", "LocalMachine" }
local RUNS_LOCAL_SCRIPTS = { remotesigned = true, unrestricted = true, bypass = true }

---@param hive pinsh.Hive
---@param key string
---@param name string
---@return string|integer|nil
local function value_of(hive, key, name)
  local stored, problem = registry.get(hive, key, name)
  if problem then
    errors.raise("E_PROBE_FAILED", "cannot read %s in %s\\%s: %s", name, hive, key, problem)
  end
  return stored and stored.value
end

---@param value any
---@return string?
local function defined(value)
  return type(value) == "string" and value ~= "" and value or nil
end

---@param hive pinsh.Hive
---@param key string
---@return string?
local function group_policy(hive, key)
  if key == POLICY_KEY_7 and value_of(hive, key, "UseWindowsPowerShellPolicySetting") == 1 then
    key = POLICY_KEY_5
  end
  local enabled = value_of(hive, key, "EnableScripts")
  return enabled == 0 and "Restricted" or enabled and defined(value_of(hive, key, "ExecutionPolicy"))
end

---Reads a powershell.config.json, which can hold a group policy too.
---@param machine pinsh.Machine
---@param file string
---@return string? preference
---@return string? policy
local function read_config(machine, file)
  if not machine.exists(file) then
    return nil, nil
  end
  local config, problem = document.text(file, MAX_CONFIG_BYTES)
  if config then
    config, problem = json.decode(config:find("%S") and config or "{}")
  end
  if type(config) ~= "table" or json.type(config) ~= "object" then
    errors.raise("E_PROBE_FAILED", "cannot read %s: %s", file, problem or "it is not a JSON object")
  end
  local policies = config.PowerShellPolicies
  local scripts = type(policies) == "table" and type(policies.ScriptExecution) == "table" and policies.ScriptExecution
  local policy = scripts
    and (scripts.EnableScripts == false and "Restricted" or scripts.EnableScripts and scripts.ExecutionPolicy)
  return defined(config[SETTING]), defined(policy)
end

---@param edition table the fields that do not follow from the scopes
---@return pinsh.PowerShell
local function conclude(edition)
  edition.effective = "Restricted"
  for _, scope in ipairs(SCOPES) do
    if edition.scopes[scope] then
      edition.effective, edition.scope = edition.scopes[scope], scope
      break
    end
  end
  -- PowerShell takes a name that it does not know for Restricted.
  edition.blocks = not RUNS_LOCAL_SCRIPTS[edition.effective:lower()]
  edition.managed = edition.scope == "MachinePolicy" or edition.scope == "UserPolicy"
  return edition
end

---@param machine pinsh.Machine
---@return pinsh.PowerShell?
local function windows_powershell(machine)
  local program = (machine.env("SystemRoot") or "C:\\Windows") .. "\\System32\\WindowsPowerShell\\v1.0\\powershell.exe"
  if not machine.exists(program) then
    return nil
  end
  return conclude({
    edition = "5.1",
    program = program,
    key = SHELL_KEY,
    scopes = {
      MachinePolicy = group_policy("HKLM", POLICY_KEY_5),
      UserPolicy = group_policy("HKCU", POLICY_KEY_5),
      CurrentUser = defined(value_of("HKCU", SHELL_KEY, "ExecutionPolicy")),
      LocalMachine = defined(value_of("HKLM", SHELL_KEY, "ExecutionPolicy")),
    },
  })
end

---@param machine pinsh.Machine
---@return pinsh.PowerShell?
local function powershell_7(machine)
  local on_path = machine.lookup("pwsh")[1]
  local program = on_path and on_path.path or (machine.env("ProgramFiles") or "C:") .. "\\PowerShell\\7\\pwsh.exe"
  if not on_path and not machine.exists(program) then
    return nil
  end
  -- OneDrive moves Documents, so it is not always in the profile.
  local documents = defined(value_of("HKCU", FOLDERS_KEY, "Personal")) or "%USERPROFILE%\\Documents"
  local file = strings.expand_percent(documents, machine.env) .. "\\PowerShell\\powershell.config.json"
  local user, user_policy = read_config(machine, file)

  local home = (fs.read_link(program) or program):match("^(.*)\\") or ""
  -- Behind a shim the install is out of sight. Microsoft's packages all come set to RemoteSigned.
  local system, system_policy = "RemoteSigned", nil ---@type string?, string?
  if machine.exists(home .. "\\pwsh.dll") then
    system, system_policy = read_config(machine, home .. "\\powershell.config.json")
  end
  return conclude({
    edition = "7",
    program = program,
    file = file,
    scopes = {
      MachinePolicy = group_policy("HKLM", POLICY_KEY_7) or system_policy,
      UserPolicy = group_policy("HKCU", POLICY_KEY_7) or user_policy,
      CurrentUser = user,
      LocalMachine = system,
    },
  })
end

---The execution policy of each installed PowerShell, read from where PowerShell reads it.
members.execution_policy = {
  observe = function(machine)
    local editions = {}
    for _, describe in ipairs({ windows_powershell, powershell_7 }) do
      local edition = describe(machine)
      if edition then
        table.insert(editions, edition)
      end
    end
    return editions
  end,
}

return { members = members }
