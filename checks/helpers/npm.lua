-- npm's settings, and its commands for the user to type.
local commands = require("helpers.commands")
local paths = require("helpers.paths")
local windows = require("helpers.windows")

local npm = {}

---npm refuses `config` and `ping` in a member of a workspace, unless it is told the root.
---@param probe pinsh.Probe
---@param config pinsh.NpmConfig
---@param words string
---@return string
function npm.command(probe, config, words)
  local needs_root = config.root and not words:find("--location=global", 1, true)
  return "npm " .. words .. (needs_root and " --prefix " .. probe.quote(config.root) or "")
end

---@param location? string
---@return string
local function location_option(location)
  return (location or "user") == "user" and "" or " --location=" .. location
end

---The command that removes a setting, or shows where it comes from if no file has it.
---@param probe pinsh.Probe
---@param config pinsh.NpmConfig
---@param key string
---@param location? string
---@return string
function npm.removal(probe, config, key, location)
  if location == "env" then
    return npm.command(probe, config, "config list")
  end
  local word = key:find("^[%w-]+$") and key or probe.quote(key)
  return npm.command(probe, config, "config delete " .. word .. location_option(location))
end

---The command that gives a setting a value, in the place that now decides it.
---@param probe pinsh.Probe
---@param config pinsh.NpmConfig
---@param key string
---@param value string
---@param location? string
---@return string
function npm.setting(probe, config, key, value, location)
  if location == "env" then
    return commands.set_variable(probe, "npm_config_" .. key:gsub("-", "_"), probe.quote(value))
  end
  return npm.command(probe, config, ("config set %s %s%s"):format(key, probe.quote(value), location_option(location)))
end

---A setting as the environment or a file has it. npm is not run.
---@param probe pinsh.Probe
---@param key string
---@return string? value
---@return string? location
function npm.written(probe, key)
  local variable = "npm_config_" .. key:gsub("-", "_")
  local value = probe.env(variable) or probe.env(variable:upper())
  if value then
    return value, "env"
  end
  for _, file in ipairs(probe.npm_files()) do
    for index = #file.settings, 1, -1 do
      if file.settings[index].key == key then
        return file.settings[index].value, file.location
      end
    end
  end
end

---What `probe.npm_config` would most likely say of the registry and the proxies.
---@param probe pinsh.Probe
---@return pinsh.NpmConfig
function npm.written_config(probe)
  if not probe.which("npm") then
    return {}
  end
  local config = { locations = {}, files = probe.npm_files() }
  for _, key in ipairs({ "registry", "proxy", "https-proxy" }) do
    local value, location = npm.written(probe, key)
    config[key], config.locations[key] = value and value:match("^.*:.*"), location
  end
  config.registry = config.registry or "npm's registry"
  return config
end

---The commands that move npm's global packages to a folder of the user's own, and put that on PATH.
---@param probe pinsh.Probe
---@return string
function npm.use_own_prefix(probe)
  local on_windows = probe.platform() == "windows"
  local prefix = probe.home() .. (on_windows and "\\.npm-global" or "/.local")
  local _, location = npm.written(probe, "prefix")
  local command = npm.setting(probe, {}, "prefix", prefix, location == "env" and location or nil)
  if on_windows then
    return commands.join({ command, windows.extend_path(probe, { prefix }) })
  elseif (":%s:"):format(probe.env("PATH")):find(":" .. prefix .. "/bin:", 1, true) then
    return command
  end
  return ('%s; export PATH=%s:"$PATH"'):format(command, probe.quote(prefix .. "/bin"))
end

---Installs a package globally. On Linux npm's prefix often belongs to root, and is then moved first.
---@param probe pinsh.Probe
---@param word string the package, quoted if it needs to be
---@return string
function npm.install_globally(probe, word)
  local command = "npm install --global " .. word
  local node = probe.platform() ~= "windows" and probe.which("node")
  if not node then
    return command
  end
  local prefix = npm.written(probe, "prefix") or (probe.stat(node) or { path = "" }).path:match("^(.*)/bin/[^/]+$")
  local folder = prefix and paths.nearest_existing(probe, prefix .. "/lib/node_modules")
  return folder and not folder.writable and npm.use_own_prefix(probe) .. "; " .. command or command
end

return npm
