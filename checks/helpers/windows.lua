-- Windows' settings, and commands that change a terminal's.
local windows = {}

---A registry value. One that may be there but cannot be read must not pass for an absent one.
---@param probe pinsh.Probe
---@param key string
---@param name string
---@return any value nil when it is absent or unreadable
---@return pinsh.Finding? unreadable what the check should then return
function windows.setting(probe, key, name)
  local found, problem = probe.registry(key, name)
  if found or problem == "ENOENT" or not problem then
    return found and found.value
  end
  local detail =
    { en = "{1} in {2} cannot be read ({3}).", zh = "无法读取 {2} 中的 {1}（{3}）。", name, key, problem }
  return nil, { verdict = "undiagnosed", detail = detail }
end

---The command that adds folders to the PATH of the terminal that it is typed in.
---@param probe pinsh.Probe
---@param folders string[]
---@return string
function windows.extend_path(probe, folders)
  return "$env:Path += " .. probe.quote(";" .. table.concat(folders, ";"))
end

return windows
