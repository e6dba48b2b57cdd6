-- Makes a payload from the bash that this machine has, for a package that carries none.
local home = require("pinsh.home")
local installation = require("pinsh.payload.installation")
local path = require("pinsh.path")
local pin_linux = require("pinsh.payload.pin_linux")
local pin_windows = require("pinsh.payload.pin_windows")
local rules = require("pinsh.payload.rules")
local source = require("pinsh.payload.source")
local system = require("pinsh.core.system")

local LACKING = "%s lacks these programs, so the shell does too: %s. A whole Git for Windows has them all."

---On Windows the payload goes in the user's home, since an upgrade by zip, npm or Scoop brings a new install root.
---@async
---@param options pinsh.EngineOptions
---@param given? string a bash, or on Windows a folder; by default the system's bash or the installed Git for Windows
---@return string origin what was pinned
local function pin(options, given)
  given = given and home.expand(given)
  if system.platform ~= "win32" then
    local bash = path.resolve(given or "/bin/bash")
    pin_linux(options, bash)
    return bash
  end
  local top = given and installation.at(given) or installation.find()
  local folder = options.payload and source.folder(options) or source.personal_folder()
  local lacking = pin_windows(top, folder, rules.INVENTORY).required
  if lacking[1] and options.log then
    options.log(LACKING:format(top, table.concat(lacking, " ")))
  end
  return top
end

return pin
