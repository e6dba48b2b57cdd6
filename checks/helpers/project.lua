-- The project's files, which may lie above the workspace, as far up as the top of its repository.
local project = {}

---The nearest file of this name.
---@param probe pinsh.Probe
---@param ... string names; in one folder, the first wins
---@return string? path relative if it is in the workspace itself
function project.find(probe, ...)
  for index, folder in ipairs(probe.project_folders()) do
    for _, name in ipairs({ ... }) do
      local file = index == 1 and name or folder .. "/" .. name
      if probe.exists(file) then
        return file
      end
    end
  end
end

---The text of the nearest file of this name.
---@param probe pinsh.Probe
---@param name string
---@return string text empty if there is none
---@return string file
function project.read(probe, name)
  local file = project.find(probe, name)
  return file and probe.read_file(file) or "", file or name
end

---@param probe pinsh.Probe
---@return "npm"|"pnpm"|"yarn" manager the one whose lock file the project has
---@return string? lock
function project.package_manager(probe)
  local lock = project.find(probe, "package-lock.json", "pnpm-lock.yaml", "yarn.lock")
  return (lock or ""):match("(pnpm)%-lock%.yaml$") or (lock or ""):match("(yarn)%.lock$") or "npm", lock
end

return project
