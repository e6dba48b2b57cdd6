-- What a check may read: files in the workspace or in doctor.allowFiles, never a secret's, and a few registry keys.
local containment = require("pinsh.doctor.probe.containment")
local context = require("pinsh.doctor.context")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local glob = require("pinsh.glob")
local home = require("pinsh.home")
local path = require("pinsh.path")
local strings = require("pinsh.strings")

local readable = {}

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
  "^/proc/",
}
local SECRET_ENDINGS = strings.set("key ppk p12 pfx jks keystore kdbx keyring kwl")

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

---The places that may be read: for each, a folder or file as it is written, and a pattern for what lies below.
---@param run pinsh.DoctorContext
---@return { top: string, below: string }[]
local function places(run)
  local list = { { top = run.workspace, below = "**" } }
  for _, entry in ipairs(run.config.allowFiles) do
    local top, rest = glob.split(path.slashed(entry))
    table.insert(list, rest:find("[*?{]") and { top = top, below = rest } or { top = entry, below = "**" })
  end
  return list
end

---@param top string
---@param name string
---@return string? rest what follows `top` in `name`, if `name` starts with it
local function below(top, name)
  top = top:gsub("/$", "") .. "/"
  return (name .. "/"):sub(1, #top) == top and name:sub(#top + 1) or nil
end

---Whether a path lies in `top` by its spelling, wherever its links lead.
---@param run pinsh.DoctorContext
---@param top string
---@param name string
---@return boolean
local function is_spelled_below(run, top, name)
  local function spelling(each)
    return path.resolve(home.expand(each), run.workspace):lower()
  end
  return below(spelling(top), spelling(name)) ~= nil
end

---Merely resolving a path on a network share connects to its host, so that is judged by its spelling first.
---@param run pinsh.DoctorContext
---@param name string
---@return boolean
local function is_foreign_share(run, name)
  if not (context.WINDOWS and path.resolve(home.expand(name), run.workspace):find("^//")) then
    return false
  end
  for _, place in ipairs(places(run)) do
    if is_spelled_below(run, place.top, name) then
      return false
    end
  end
  return true
end

---@param run pinsh.DoctorContext
---@param name string
---@param to_search? boolean it is enough that something below it may be allowed
---@return string? real where it leads, if that is in one of the places
function readable.locate(run, name, to_search)
  if is_foreign_share(run, name) then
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

---Where a file that a check may open really is. To name one outside the places is the check's own mistake, and raises
---E_READONLY_VIOLATION. Any workspace may hold a secret or a link that leads out, so those only give nil.
---@param run pinsh.DoctorContext
---@param name string
---@return string? real
function readable.file(run, name)
  local real = readable.locate(run, name)
  if not real and not is_spelled_below(run, run.workspace, name) then
    refuse(name, OUTSIDE)
  elseif real and not (is_secret(name) or is_secret(real) or is_linked_to_secret(run, real)) then
    return real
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
