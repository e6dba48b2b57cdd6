-- The environment that a shell on Windows starts from: the host's, made whole from what Windows has saved.
local env = require("pinsh.env")
local fs = require("pinsh.fs")
local home = require("pinsh.home")
local saved_env = require("pinsh.saved_env")
local search_path = require("pinsh.search_path")
local strings = require("pinsh.strings")

local inherited = {}

-- Windows' own variables that do not hold a path.
local DESCRIBES_SYSTEM = strings.set([[
  COMPUTERNAME HOMEDRIVE HOMEPATH LOGONSERVER NUMBER_OF_PROCESSORS OS PATHEXT PROCESSOR_ARCHITECTURE
  PROCESSOR_IDENTIFIER PROCESSOR_LEVEL PROCESSOR_REVISION SYSTEMDRIVE USERDNSDOMAIN USERDOMAIN USERNAME]])

---A host may have stripped a variable to keep a secret from commands, so only paths and Windows' own come back.
---@param name string in upper case
---@param value string the saved one
---@return boolean
local function may_restore(name, value)
  if name == "PATH" or name == "PYTHONHOME" then -- a virtual environment unsets the second on purpose
    return false
  end
  return DESCRIBES_SYSTEM[name] or search_path.folder(value) ~= nil
end

---@param name string in upper case
---@param value? string the host's
---@return boolean
local function is_damaged(name, value)
  if not value or value == "" or value:find("^%%[%w_()]+%%") or value:find("^%${[%w_]+}") then
    return true
  end
  -- A PowerShell that was started without PATHEXT passes on ".CPL" alone.
  return name == "PATHEXT" and not value:upper():find(".EXE", 1, true)
end

---Started by our bash, the programs of another MSYS installation would take its root, or lose their environment.
---@param folder string
---@return string? root of the installation, if this is its usr\bin
function inherited.msys_root(folder)
  local root = folder:match("^(.*)[\\/][Uu][Ss][Rr][\\/][Bb][Ii][Nn]$")
  return root and fs.type(folder .. "/msys-2.0.dll") and root or nil
end

---@param entries string[] of PATH, changed in place
---@param root string of a Git whose usr\bin is off PATH
local function put_launcher_first(entries, root)
  -- Git\cmd\git.exe gives git its own ssh, gpg and perl again. The git.exe of Git\mingw64\bin does not.
  local launchers, prefix = root .. "\\cmd", search_path.identity(root .. "\\")
  for index, entry in ipairs(fs.type(launchers .. "\\git.exe") and entries or {}) do
    local folder = search_path.identity(search_path.folder(entry) or "")
    if folder:sub(1, #prefix) == prefix then
      if folder ~= search_path.identity(launchers) then
        table.insert(entries, index, launchers)
      end
      return
    end
  end
end

---@param given? string the host's PATH
---@param saved? string
---@return string path the host's, then the saved folders that it lacks, without other MSYS installations
local function whole_path(given, saved)
  local entries, roots, seen = {}, {}, {}
  local function add(entry)
    local folder = search_path.folder(entry)
    local root = folder and inherited.msys_root(folder)
    table.insert(root and roots or entries, root or entry)
    seen[search_path.identity(folder or "")] = true
  end
  for entry in (given or ""):gmatch("[^;]+") do
    add(entry)
  end
  for _, folder in ipairs(search_path.folders(saved)) do
    if not seen[search_path.identity(folder)] then
      add(folder)
    end
  end
  for _, root in ipairs(roots) do
    put_launcher_first(entries, root)
  end
  return table.concat(entries, ";")
end

---@return table<string, string>
function inherited.variables()
  local variables, values = env.with(), {}
  for name, value in pairs(variables) do
    values[name:upper()] = value
  end
  local saved, spellings = saved_env.read()
  local changes = { PATH = whole_path(values.PATH, saved.PATH) }
  for name, value in pairs(saved) do
    if may_restore(name, value) and is_damaged(name, values[name]) then
      changes[spellings[name]], values[name] = value, value
    end
  end
  if is_damaged("HOME", values.HOME) then
    -- As Git for Windows chooses, so that the user's .gitconfig and keys are found.
    changes.HOME = home.share(values.HOMEDRIVE, values.HOMEPATH) or values.USERPROFILE
  end
  return env.change(variables, changes)
end

return inherited
