-- PATH as a list of folders, and where a command is found in one.
local env = require("pinsh.env")
local fs = require("pinsh.fs")
local system = require("pinsh.core.system")

local WINDOWS = system.platform == "win32"
local LIST_SEPARATOR = require("pinsh.path").list_separator
local DEFAULT_PATHEXT = ".COM;.EXE;.BAT;.CMD"
local STARTABLE = { [""] = true, [".exe"] = true, [".com"] = true, [".cmd"] = true, [".bat"] = true }

local search_path = {}

---Every entry as written, empty ones included, so that joining them gives `text` back.
---@param text string
---@param separator string
---@return string[]
function search_path.split(text, separator)
  local entries = {}
  for entry in (text .. separator):gmatch("(.-)" .. separator) do
    entries[#entries + 1] = entry
  end
  return entries
end

---The folder that a PATH entry names, or nil if it depends on the current folder.
---@param entry string
---@return string?
function search_path.folder(entry)
  if not WINDOWS then
    return entry:match("^/.*")
  end
  local folder = entry:gsub('"', ""):gsub("/", "\\")
  if folder:match("^%a:\\") or folder:match("^\\\\[^\\]") then
    return folder:match("^(.*[^\\ ])")
  end
end

---@param text string? a value of PATH
---@return string[] folders its absolute entries
function search_path.folders(text)
  local folders = {}
  for _, entry in ipairs(search_path.split(text or "", LIST_SEPARATOR)) do
    local folder = search_path.folder(entry)
    if folder then
      table.insert(folders, folder)
    end
  end
  return folders
end

---What two spellings of one folder have in common.
---@param folder string
---@return string
function search_path.identity(folder)
  return WINDOWS and folder:lower() or folder
end

---@param folders string[]
---@param folder string
---@return boolean
function search_path.holds(folders, folder)
  for _, candidate in ipairs(folders) do
    if search_path.identity(candidate) == search_path.identity(folder) then
      return true
    end
  end
  return false
end

---@param path string
---@return boolean
function search_path.is_program(path)
  local stat = fs.stat(path)
  if WINDOWS then
    -- A Store alias is a reparse point that cannot be followed, yet it starts.
    stat = stat or (path:lower():find("windowsapps", 1, true) and fs.lstat(path) or nil)
    return stat ~= nil and stat.type ~= "directory"
  end
  return stat ~= nil and stat.type == "file" and fs.access(path, "X")
end

---The endings that a shell tries on `name`. PowerShell tries `.ps1` before all of PATHEXT.
---@param name string
---@param pathext string?
---@return string[]
local function endings(name, pathext)
  if not WINDOWS then
    return { "" }
  end
  local list = { ".ps1" }
  for ending in (pathext or DEFAULT_PATHEXT):lower():gmatch("%.[^; ]+") do
    if ending ~= ".ps1" then
      table.insert(list, ending)
    end
  end
  return search_path.holds(list, name:match("%.[^.]*$") or "") and { "" } or list
end

---Every install of the command `name` in `folders`, in the order that the user's shell tries them.
---@param name string
---@param folders string[]
---@param pathext string?
---@return pinsh.Install[]
function search_path.find(name, folders, pathext)
  local installs, seen = {}, {}
  if name:find("[/\\:\0]") then
    return installs
  end
  local tried = endings(name, pathext)
  for _, folder in ipairs(folders) do
    if not seen[search_path.identity(folder)] then
      seen[search_path.identity(folder)] = true
      for _, ending in ipairs(tried) do
        local path = (WINDOWS and folder .. "\\" or folder:gsub("/*$", "/", 1)) .. name .. ending
        if search_path.is_program(path) then
          local extension = WINDOWS and path:lower():match("%.[^.\\]*$") or ""
          installs[#installs + 1] = { path = path, folder = folder, extension = extension }
        end
      end
    end
  end
  return installs
end

---Every install of the command `name` on this process's own PATH.
---@param name string
---@return pinsh.Install[]
function search_path.lookup(name)
  return search_path.find(name, search_path.folders(env.get("PATH")), env.get("PATHEXT"))
end

---The first install that can be started with no shell. PowerShell would also take a script or a document.
---@param installs pinsh.Install[]
---@return string? path
function search_path.startable(installs)
  for _, install in ipairs(installs) do
    if STARTABLE[install.extension] then
      return install.path
    end
  end
end

return search_path
