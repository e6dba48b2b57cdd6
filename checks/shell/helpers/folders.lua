-- The search upwards from a folder, as git and npm make it.
local folders = {}

---@param name string a relative path, such as ".git"
---@param folder? string absolute
---@param shell pinsh.RuleShell
---@return string? holder the folder itself if it has that file, or else the nearest above it that does
function folders.nearest_with(name, folder, shell)
  while folder and not (shell.file(folder .. "/" .. name) or {}).type do
    folder = folder:match("^(.+)/[^/]*$")
  end
  return folder
end

return folders
