-- The PATH that Windows has saved, and what a new terminal would find on it.
local errors = require("pinsh.errors")
local registry = require("pinsh.core.registry")
local saved_env = require("pinsh.saved_env")
local search_path = require("pinsh.search_path")
local strings = require("pinsh.strings")

---@type table<string, pinsh.Fact>
local members = {}
local saved_path = { members = members }

local MACHINE_KEY = "System\\CurrentControlSet\\Control\\Session Manager\\Environment"
local REG_EXPAND_SZ = 2

---@param machine pinsh.Machine
---@param hive pinsh.Hive
---@param key string
---@return pinsh.PathEntry[]
local function entries_of(machine, hive, key)
  local stored, problem = registry.get(hive, key, "Path")
  if problem then
    errors.raise("E_PROBE_FAILED", "cannot read Path in %s\\%s: %s", hive, key, problem)
  end
  -- An installer may have saved a variable since this process started.
  local function variable(name)
    return machine.env(name) or saved_env.read()[name:upper()]
  end
  local entries = {}
  if stored and type(stored.value) == "string" then
    for index, text in
      ipairs(search_path.split(stored.value --[[@as string]], ";"))
    do
      local expanded = stored.type == REG_EXPAND_SZ and strings.expand_percent(text, variable) or text
      -- One variable may stand for several folders.
      entries[index] = { text = text, folders = search_path.folders(expanded) }
    end
  end
  return entries
end

---The folders that Windows makes of the two stored values. The machine's come first.
---@param machine pinsh.PathEntry[]
---@param user pinsh.PathEntry[]
---@return string[]
local function joined(machine, user)
  local folders = {}
  for _, entries in ipairs({ machine, user }) do
    for _, entry in ipairs(entries) do
      table.move(entry.folders, 1, #entry.folders, #folders + 1, folders)
    end
  end
  return folders
end

---PATH as the registry holds it: what a new terminal gets, whatever this process inherited.
members.stored_path = {
  names = true,
  observe = function(machine)
    local system, user = entries_of(machine, "HKLM", MACHINE_KEY), entries_of(machine, "HKCU", "Environment")
    return { machine = system, user = user, folders = joined(system, user) }
  end,
}

saved_path.COMMANDS = { "npm", "pnpm", "dsh" }

---@param machine pinsh.Machine
---@return string? folder where `npm install --global` puts commands
local function roaming_folder(machine)
  local appdata = search_path.folder(machine.env("APPDATA") or "")
  return appdata and appdata .. "\\npm"
end

---What `name` would resolve to after a restart with `user` as the user's PATH. Folders that only this process has,
---such as a version manager's, stay on their side of the stored ones.
---@param machine pinsh.Machine
---@param name string
---@param user pinsh.PathEntry[]
---@return pinsh.Install[]
function saved_path.simulate(machine, name, user)
  local stored = joined(machine.stored_path().machine, user)
  local inherited = search_path.folders(machine.env("PATH"))
  local folders = {}
  for _, folder in ipairs(inherited) do
    if search_path.holds(stored, folder) then
      break
    end
    table.insert(folders, folder)
  end
  table.move(stored, 1, #stored, #folders + 1, folders)
  table.move(inherited, 1, #inherited, #folders + 1, folders)
  return search_path.find(name, folders, machine.env("PATHEXT"))
end

---@param machine pinsh.Machine
---@return pinsh.Shadowed[]
local function shadowed(machine)
  local roaming, found = roaming_folder(machine), {}
  for _, name in ipairs(saved_path.COMMANDS) do
    local installs = saved_path.simulate(machine, name, machine.stored_path().user)
    local first, hidden = installs[1], {}
    if first and first.extension == ".ps1" and search_path.holds({ roaming }, first.folder) then
      for _, install in ipairs(installs) do
        if install.extension == ".cmd" and install.folder ~= first.folder then
          table.insert(hidden, install)
        end
      end
    end
    if hidden[1] then
      table.insert(found, { name = name, first = first, hidden = hidden })
    end
  end
  return found
end

---Commands that a script in npm's roaming folder hides.
members.shadowed_commands = { names = true, observe = shadowed }

members.lookup_saved = {
  params = { "string" },
  names = true,
  observe = function(machine, name)
    return saved_path.simulate(machine, name, machine.stored_path().user)
  end,
}

return saved_path
