-- Copies the engine into the cache, like the payload, so that a running engine holds no file of its package open.
local cache = require("pinsh.payload.cache")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local manifest = require("pinsh.payload.manifest")
local path = require("pinsh.path")
local usage = require("pinsh.payload.usage")

local engine_copy = {}

local PROGRAM = "bin/pinsh" .. path.program_suffix
local CHECKS = "share/pinsh/checks"

---@param root string an install root
---@return string program the executable to start, in a copy that has the same checks beside it
---@return string[] warnings
function engine_copy.publish(root)
  local names, digests = { PROGRAM }, {}
  for _, name in ipairs(fs.list_files(root, CHECKS)) do
    if name:lower():find("%.lua$") then
      table.insert(names, name)
    end
  end
  for _, name in ipairs(names) do
    local digest, problem = fs.digest(root .. "/" .. name)
    digests[name] = digest or errors.raise("missing-binary", "Cannot read %s/%s (%s).", root, name, problem)
  end
  local copy, warnings = cache.place({ source = root, manifest = manifest.new(digests), program = PROGRAM }, "engine")
  return copy .. "/" .. PROGRAM, warnings
end

---Keeps the copy that this engine runs from, if it runs from one, from being swept.
---@param root string its install root
function engine_copy.hold(root)
  if usage.is_copy(root) and path.name(path.parent(root)) == "engine" then
    usage.hold(root)
  end
end

return engine_copy
