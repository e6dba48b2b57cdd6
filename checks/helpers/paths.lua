-- Paths that a setting or a failure names.
local paths = {}

---Whether a setting is a path to nothing. Git for Windows takes `/x` and `%(prefix)/x` from its own folder.
---@param probe pinsh.Probe
---@param value string
---@return boolean
function paths.is_missing(probe, value)
  local rooted = value:find("^%%%(") or value:find("^[/\\]") and probe.platform() == "windows"
  local unknown = value == "" or value:find("***", 1, true) or value:find("^~[^/\\]") or value:find("^%a%w+:")
  return not (rooted or unknown or probe.exists(value))
end

---@param key string
---@param place pinsh.Text
---@param value string
---@return pinsh.Text
function paths.names_nothing(key, place, value)
  return {
    en = "{1} in {2} names {3}, which does not exist.",
    zh = "{2} 中的 {1} 指向 {3}，但它不存在。",
    key,
    place,
    value,
  }
end

---@param path string
---@return string? parent nil for a root, or a name with no folder
function paths.parent(path)
  return path:match("^(.*[^/\\:])[/\\]+[^/\\]+[/\\]*$")
end

---What there is at a path, or else the nearest folder above it.
---@param probe pinsh.Probe
---@param path string
---@return pinsh.FileInfo?
function paths.nearest_existing(probe, path)
  local info, problem = probe.stat(path)
  local above = paths.parent(path) or path:match("^%a?:?[/\\]") or "."
  if info or problem == "EPERM" or above == path then
    return info
  end
  return paths.nearest_existing(probe, above)
end

---A file that a failure names, as a path from the workspace, if it lies there. Git Bash writes C:\ as /c/.
---@param probe pinsh.Probe
---@param name string
---@return string?
function paths.in_workspace(probe, name)
  local info = probe.stat(probe.platform() == "windows" and name:gsub("^/(%a)/", "%1:/") or name)
  local top = probe.stat(".").path:gsub("\\", "/"):gsub("/?$", "/", 1)
  local path = info and info.path:gsub("\\", "/")
  return path and path:sub(1, #top) == top and path:sub(#top + 1) or nil
end

return paths
