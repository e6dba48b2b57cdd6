-- The pnpm that DSH's desktop app ships, if that app is installed.
local context = require("pinsh.doctor.context")
local document = require("pinsh.document")
local fs = require("pinsh.fs")
local path = require("pinsh.path")
local uv = require("luv")

local MANIFEST = "resources/runtime/pnpm/package.json"
local VERSIONED = { type = "object", required = { "version" }, properties = { version = { type = "string" } } }

---Folders that may be the app's: those above each `dsh` on PATH, then DSH's among the installed programs.
---@param machine pinsh.Machine
---@return string[]
local function candidates(machine)
  local folders = {}
  for _, dsh in ipairs(machine.lookup("dsh")) do
    local folder = path.slashed(uv.fs_realpath(dsh.path) or dsh.path)
    while path.parent(folder) ~= folder do
      folder = path.parent(folder)
      folders[#folders + 1] = folder
    end
  end
  for _, place in ipairs({ { "LOCALAPPDATA", "/Programs" }, { "ProgramFiles", "" } }) do
    local base = machine.env(place[1])
    for _, name in ipairs(base and fs.list(base .. place[2]) or {}) do
      local is_dsh = name:lower():find("deepseek") or name:lower():find("dsh")
      folders[#folders + 1] = is_dsh and base .. place[2] .. "/" .. name or nil
    end
  end
  return folders
end

---@type pinsh.Fact
return {
  observe = function(machine)
    for _, folder in ipairs(candidates(machine)) do
      local file = path.resolve(MANIFEST, folder)
      local manifest = document.read(file, VERSIONED)
      if manifest and manifest.version:find("^%d") then
        return { version = manifest.version, path = context.native(file) }
      end
    end
  end,
}
