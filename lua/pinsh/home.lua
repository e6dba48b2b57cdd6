-- The user's home, and where pinsh keeps its state. Asking creates nothing.
local env = require("pinsh.env")
local fs = require("pinsh.fs")
local path = require("pinsh.path")
local system = require("pinsh.core.system")
local uv = require("luv")

local home = {}

---The home share, which Git for Windows prefers to the profile when it is connected. A service's is System32.
---@param drive? string HOMEDRIVE
---@param folder? string HOMEPATH
---@return string?
function home.share(drive, folder)
  local share = system.platform == "win32" and drive and folder and drive .. folder
  if share and fs.type(share) == "directory" and path.name(path.resolve(share)):lower() ~= "system32" then
    return share
  end
end

---The user's home as Git and bash see it, spelled as the system gives it.
---@return string? folder nil for a user who has none
function home.user()
  return env.get("HOME") or home.share(env.get("HOMEDRIVE"), env.get("HOMEPATH")) or (uv.os_homedir())
end

---Replaces a leading `~` with the user's home. `~name` stays as it is.
---@param name string
---@return string
function home.expand(name)
  local user = (path.slashed(name) .. "/"):find("^~/") and home.user()
  return user and user .. name:sub(2) or name
end

---The platform's folder for a user's application data.
---@return string
function home.user_data()
  local windows = system.platform == "win32"
  local folder = env.get(windows and "LOCALAPPDATA" or "XDG_STATE_HOME")
  return path.resolve(folder or (uv.os_homedir() or "") .. (windows and "/AppData/Local" or "/.local/state"))
end

---Where the state is unless a variable says otherwise.
---@return string
function home.default_folder()
  return home.user_data() .. "/pinsh"
end

---@return string
function home.folder()
  local chosen = env.get("PINSH_HOME") or env.get("DSH_HOME")
  return chosen and path.resolve(chosen) or home.default_folder()
end

return home
