-- What a check may read: files of the workspace, its project and doctor.allowFiles, never a secret's, and a few
-- registry keys.
local containment = require("pinsh.doctor.probe.containment")
local context = require("pinsh.doctor.context")
local env = require("pinsh.env")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local glob = require("pinsh.glob")
local home = require("pinsh.home")
local path = require("pinsh.path")
local strings = require("pinsh.strings")

local readable = {}

local below = containment.below

-- Lua patterns over a path in lower case.
local SECRET_PATHS = {
  "/%.env[^/]*$",
  "%.env$",
  "/[._]netrc[^/]*$",
  "/%.git%-credentials$",
  "/%.?git/credentials$",
  "/%.aws/credentials$",
  "/%.pgpass$",
  "/%.ssh/",
  "/%.gnupg/",
  "/%.password%-store/",
  "/keyrings/",
  "/kwalletd/",
  "/microsoft/credentials/",
  "/microsoft/crypto/",
  "/microsoft/protect/",
  "/microsoft/vault/",
  "/id_[dr]sa[^/.]*$",
  "/id_ecdsa[^/.]*$",
  "/id_ed25519[^/.]*$",
  "^/proc/%d",
  "^/proc/[%l-]*self/",
  "^/proc/k",
}
local SECRET_ENDINGS = strings.set("key ppk p12 pfx jks keystore kdbx keyring kwl")

-- A project commits these to show which variables it needs.
local TEMPLATES = strings.set("example sample template dist")

-- What may be read in the folders above the workspace, up to the top of its repository.
local PROJECT_FILES = "{.nvmrc,.node-version,.tool-versions,package.json,package-lock.json,pnpm-lock.yaml,yarn.lock,\z
  .yarnrc.yml,.venv/pyvenv.cfg,.venv/bin/*,venv/pyvenv.cfg,venv/bin/*}"

local REGISTRY_KEYS = {
  [[HKCU\Environment]],
  [[HKCU\Software\GitForWindows]],
  [[HKCU\Software\Microsoft\PowerShell]],
  [[HKCU\Software\Microsoft\Windows\CurrentVersion\Internet Settings]],
  [[HKLM\Software\GitForWindows]],
  [[HKLM\Software\Microsoft\PowerShell]],
  [[HKLM\Software\Microsoft\Windows\CurrentVersion\AppModelUnlock]],
  [[HKLM\Software\Microsoft\Windows\CurrentVersion\Policies\System]],
  [[HKLM\System\CurrentControlSet\Control\FileSystem]],
  [[HKLM\System\CurrentControlSet\Control\Nls\CodePage]],
  [[HKLM\System\CurrentControlSet\Control\Session Manager\Environment]],
  [[HKLM\System\CurrentControlSet\Control\Session Manager\kernel]],
}
local OUTSIDE = "it leads out of the workspace, and is not in doctor.allowFiles"
local HIVES = { HKCU = "HKCU", HKEY_CURRENT_USER = "HKCU", HKLM = "HKLM", HKEY_LOCAL_MACHINE = "HKLM" }

---@param name string
---@param reason string
---@return any
local function refuse(name, reason)
  return errors.raise("E_READONLY_VIOLATION", "%s was not read: %s", name:sub(1, 200), reason)
end

---@param name string
---@return boolean
local function is_secret(name)
  -- Windows ignores closing dots and spaces, and takes `name:stream` for a part of the file.
  local folder, file = name:lower():gsub("\\", "/"):match("^(.-)([^/]*)$")
  name = (folder:find("^/") and "" or "/") .. folder .. (file:match("^[^:]*[^:. ]") or "")
  if TEMPLATES[name:match("/%.env[^/]*%.(%l+)$") or name:match("[/.](%l+)%.env$")] then
    name = name:match("^.*/")
  end
  return strings.has_any(name, SECRET_PATHS) or SECRET_ENDINGS[name:match("%.(%w+)$")] == true
end

---Whether a file is a hard link to a secret beside it, at the top of the workspace, in the home or in ~/.ssh.
---@param run pinsh.DoctorContext
---@param file string
---@return boolean
local function is_linked_to_secret(run, file)
  local stat = fs.stat(file)
  if not stat or stat.type ~= "file" or stat.nlink < 2 then
    return false
  end
  for _, folder in ipairs({ path.parent(file), run.workspace, home.expand("~"), home.expand("~/.ssh") }) do
    for _, name in ipairs(fs.list(folder)) do
      local other = is_secret(folder .. "/" .. name) and fs.stat(folder .. "/" .. name)
      if other and other.ino == stat.ino and other.dev == stat.dev then
        return true
      end
    end
  end
  return false
end

---The workspace, and each folder above it up to the top of its repository. Outside one, only the workspace.
---@param workspace string
---@return string[]
function readable.project_folders(workspace)
  local folders = { path.resolve(workspace) }
  while not fs.lstat(folders[#folders] .. "/.git") do
    local parent = path.parent(folders[#folders])
    if parent == folders[#folders] then
      return { folders[1] }
    end
    table.insert(folders, parent)
  end
  return folders
end

---An entry of doctor.allowFiles with its `$NAME`, `${NAME}` and `%NAME%` filled in. One that is not set stays as it
---is, so that `$UNSET/*` does not come to mean the root.
---@param entry string
---@return string
local function with_variables(entry)
  return strings.expand_percent(entry:gsub("%${([%w_]+)}", env.get):gsub("%$([%w_]+)", env.get), env.get)
end

---@alias pinsh.Place { top: string, below: string } a folder or file as written, and a pattern for what lies below

---@type table<pinsh.DoctorContext, pinsh.Place[]>
local places_of_run = setmetatable({}, { __mode = "k" })

---The places that may be read.
---@param run pinsh.DoctorContext
---@return pinsh.Place[]
local function places(run)
  if places_of_run[run] then
    return places_of_run[run]
  end
  local list = { { top = run.workspace, below = "**" } }
  for _, entry in ipairs(run.config.allowFiles) do
    entry = with_variables(entry)
    local top, rest = glob.split(path.slashed(entry))
    table.insert(list, rest:find("[*?{]") and { top = top, below = rest } or { top = entry, below = "**" })
  end
  places_of_run[run] = list
  return list
end

---@param run pinsh.DoctorContext
---@param name string which may start with `~`, or be relative to the workspace
---@return string absolute with no link followed
local function as_spelled(run, name)
  return path.resolve(home.expand(name), run.workspace)
end

---Whether a path lies in `top` by its spelling, wherever its links lead.
---@param run pinsh.DoctorContext
---@param top string
---@param name string
---@return boolean
local function is_spelled_below(run, top, name)
  return below(as_spelled(run, top):lower(), as_spelled(run, name):lower()) ~= nil
end

---Merely resolving a path on a network share connects to its host, so that is judged by its spelling first.
---@param run pinsh.DoctorContext
---@param name string
---@return boolean
function readable.is_foreign_share(run, name)
  if not (context.WINDOWS and as_spelled(run, name):find("^//")) then
    return false
  end
  for _, place in ipairs(places(run)) do
    if is_spelled_below(run, place.top, name) then
      return false
    end
  end
  return true
end

---As containment.resolve, but a path on a foreign share stays as it is spelled.
---@param run pinsh.DoctorContext
---@param name string
---@return string
function readable.resolve(run, name)
  return readable.is_foreign_share(run, name) and as_spelled(run, name) or containment.resolve(name, run.workspace)
end

---@param run pinsh.DoctorContext
---@param name string
---@return boolean
function readable.is_in_workspace(run, name)
  return below(containment.resolve(".", run.workspace), readable.resolve(run, name)) ~= nil
end

---@param run pinsh.DoctorContext
---@param name string
---@param to_search? boolean it is enough that something below it may be allowed
---@return string? real where it leads, if that is in one of the places
function readable.locate(run, name, to_search)
  if readable.is_foreign_share(run, name) then
    return nil
  end
  local real = containment.resolve(name, run.workspace)
  for _, place in ipairs(places(run)) do
    local top = containment.resolve(place.top, run.workspace)
    local rest = below(top, real)
    if rest and (to_search or glob.matches(place.below, rest)) then
      return real
    elseif to_search and fs.type(top) == "file" and path.parent(top) == real then
      return real
    end
  end
end

---@param run pinsh.DoctorContext
---@param name string
---@return boolean spelled as one of the project's files above the workspace
---@return string? real where it leads, if that is such a file too
local function locate_project_file(run, name)
  for _, folder in ipairs(readable.project_folders(run.workspace)) do
    if glob.matches(PROJECT_FILES, below(folder, path.resolve(name, run.workspace)) or "") then
      local real = containment.resolve(name, run.workspace)
      return true, glob.matches(PROJECT_FILES, below(containment.resolve(".", folder), real) or "") and real or nil
    end
  end
  return false
end

---Where a file that a check may open really is. To name one outside the places is the check's own mistake, and raises
---E_READONLY_VIOLATION. Any workspace may hold a secret or a link that leads out, so those only give nil.
---@param run pinsh.DoctorContext
---@param name string
---@return string? real
function readable.file(run, name)
  local real, is_project_file = readable.locate(run, name), false
  if not real then
    is_project_file, real = locate_project_file(run, name)
  end
  if not (real or is_project_file or is_spelled_below(run, run.workspace, name)) then
    refuse(name, OUTSIDE)
  elseif real and not (is_secret(name) or is_secret(real) or is_linked_to_secret(run, real)) then
    return real
  end
end

---Raises if the real probe could never give the text of this file, as far as its name alone shows.
---@param run pinsh.DoctorContext
---@param name string
function readable.vet_written(run, name)
  local spelled, workspace = name:lower():gsub("\\", "/"), run.workspace:lower():gsub("\\", "/")
  local is_outside = (spelled:find("^%a?:?/") or spelled:find("^~/") or spelled:find("^%.%./"))
    and not below(workspace, spelled)
  if is_secret(name) then
    refuse(name, "the real probe answers EPERM for such a file")
  elseif is_outside and not run.config.allowFiles[1] and not glob.matches("**/" .. PROJECT_FILES, spelled) then
    refuse(name, OUTSIDE)
  end
end

---Where a folder that a check may search really is. Raises E_READONLY_VIOLATION for any other.
---@param run pinsh.DoctorContext
---@param name string
---@return string real
function readable.folder(run, name)
  return readable.locate(run, name, true) or refuse(name, OUTSIDE)
end

---@param key string as reg.exe or PowerShell writes it
---@return pinsh.Hive? hive
---@return string subkey
function readable.split_key(key)
  local hive, subkey = key:match("^([%a_]*):?\\*(.-)\\*$")
  return HIVES[hive:upper()], subkey
end

---Raises E_READONLY_VIOLATION unless the key is a listed one, or under one.
---@param run pinsh.DoctorContext
---@param key string
function readable.permit_key(run, key)
  local hive, subkey = readable.split_key(key)
  for _, list in ipairs({ REGISTRY_KEYS, run.config.allowRegistry }) do
    for _, allowed in ipairs(list) do
      local allowed_hive, top = readable.split_key(allowed)
      if hive and hive == allowed_hive and (subkey .. "\\"):lower():sub(1, #top + 1) == top:lower() .. "\\" then
        return
      end
    end
  end
  refuse(key, "it is not under a listed key of HKCU or HKLM (see doctor.allowRegistry)")
end

return readable
