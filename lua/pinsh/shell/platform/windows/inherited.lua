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

-- The folders of Git for Windows that hold its programs. Which of the first four it has depends on its build.
local GIT_PREFIXES = strings.set("mingw64 ucrt64 clangarm64 mingw32 usr")

---Git\cmd\git.exe puts Git's own ssh, gpg and perl on its PATH. With MSYSTEM set, Git\ucrt64\bin\git.exe does not.
---@param folder string
---@return string? launchers the `cmd` folder, if this is a `bin` of Git for Windows
local function git_launchers(folder)
  local root, prefix = folder:match("^(.*)\\([^\\]+)\\[Bb][Ii][Nn]$")
  return root and GIT_PREFIXES[prefix:lower()] and fs.type(root .. "\\cmd\\git.exe") and root .. "\\cmd" or nil
end

---@param given? string the host's PATH
---@param saved? string
---@return string path the host's, then the saved folders that it lacks, without other MSYS installations
local function whole_path(given, saved)
  local entries, seen = {}, {}
  local function add(entry)
    local folder = search_path.folder(entry)
    local launchers = folder and git_launchers(folder)
    if launchers and not seen[search_path.identity(launchers)] then
      add(launchers)
    end
    if not (folder and inherited.msys_root(folder)) then
      table.insert(entries, entry)
    end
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
