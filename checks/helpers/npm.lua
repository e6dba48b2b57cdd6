-- npm commands for the user to type.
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
  local place = (location or "user") == "user" and "" or " --location=" .. location
  return npm.command(probe, config, "config delete " .. word .. place)
end

return npm
