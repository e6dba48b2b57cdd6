-- Finds the packaged payload for this system, and verifies it.
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local home = require("pinsh.home")
local manifest = require("pinsh.payload.manifest")
local path = require("pinsh.path")
local system = require("pinsh.core.system")

local source = {}

local TARGET = system.platform .. "-" .. system.arch
local WINDOWS = system.platform == "win32"

local PIN = WINDOWS and "Pin the bash of Git for Windows with `pinsh payload pin` (pinsh is %s/bin/pinsh.exe)."
  or "Pin this machine's bash with `pinsh payload pin /bin/bash` (pinsh is %s/bin/pinsh)."

source.BASH = "usr/bin/bash" .. path.program_suffix

---@param folder string
---@return string? platform nil unless the folder is named as a payload is
local function platform_of(folder)
  local platform, arch = path.name(folder):match("^(%w+)%-(%w+)$")
  return (arch == "x64" or arch == "arm64") and platform or nil
end

---Where a user pins their own bash, out of the way of upgrades.
---@param state? string the home; by default this process's
---@return string
function source.personal_folder(state)
  return (state or home.folder()) .. "/win-bash/payload/" .. TARGET
end

---@param options pinsh.EngineOptions
---@return string
local function packaged_folder(options)
  return options.root .. "/share/pinsh/payload/" .. TARGET
end

---The payload's folder, whether or not it exists. `--payload` may name it or its parent.
---@param options pinsh.EngineOptions
---@return string
function source.folder(options)
  local given = options.payload
  if given then
    local itself = fs.type(given .. "/" .. manifest.FILE) or fs.type(given .. "/" .. source.BASH)
    return (itself or path.name(given) == TARGET) and given or given .. "/" .. TARGET
  end
  local packaged = packaged_folder(options)
  -- The last is for a host that sets a home of its own, which the terminal that pinned did not have.
  for _, folder in ipairs({ source.personal_folder(), packaged, source.personal_folder(home.default_folder()) }) do
    if fs.type(folder) then
      return folder
    end
  end
  return packaged
end

---@param folder string
---@param platform string
---@return pinsh.Error
local function foreign(folder, platform)
  local code = platform == system.platform and "unsupported-arch" or "unsupported-platform"
  return errors.new(code, ("The payload in %s is for another system than %s."):format(folder, TARGET))
end

---@param folder string
---@return pinsh.Error
local function explain_absence(folder)
  local parent = path.parent(folder)
  for _, name in ipairs(fs.list(parent)) do
    local platform = platform_of(name)
    if platform then
      return foreign(parent .. "/" .. name, platform)
    end
  end
  return errors.new("missing-binary", ("There is no pinned bash: %s does not exist."):format(folder))
end

---@param folder string
---@param meanwhile? fun()
---@return pinsh.Manifest? listed, pinsh.Error? refusal
local function examine(folder, meanwhile)
  local platform = platform_of(folder)
  if not fs.type(folder) then
    return nil, explain_absence(folder)
  elseif platform and path.name(folder) ~= TARGET then
    return nil, foreign(folder, platform)
  end
  local listed, refusal = manifest.read(folder)
  if not listed then
    return nil, refusal
  elseif listed.digests[source.BASH] then
    return listed, manifest.compare(listed, folder, source.BASH, { meanwhile = meanwhile })
  elseif listed.digests["usr/bin/bash"] or listed.digests["usr/bin/bash.exe"] then
    return nil, foreign(folder, "another")
  end
  return nil, errors.new("missing-binary", ("The manifest in %s does not list %s."):format(folder, source.BASH))
end

---Raises a refusal that names the cause and the way on.
---@param options pinsh.EngineOptions
---@param meanwhile? fun() as for fs.digest, while bash is hashed
---@return pinsh.Tree
function source.verify(options, meanwhile)
  local folder = source.folder(options)
  local listed, refusal = examine(folder, meanwhile)
  if refusal then
    local is_packaged = WINDOWS and folder == packaged_folder(options) and fs.type(folder)
    local way_on = PIN:format(options.root) .. (is_packaged and " Or install pinsh again." or "")
    errors.raise(refusal.code, "%s %s", refusal.message, way_on)
  end
  local folders = WINDOWS and { "tmp", "dev/shm" } or {}
  return { source = folder, manifest = assert(listed), program = source.BASH, folders = folders }
end

return source
