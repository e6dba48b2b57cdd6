-- Publishes the engine itself, as the payload is, so that a running one never holds a file of its package.
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local cache = require("pinsh.payload.cache")
local manifest = require("pinsh.payload.manifest")
local path = require("pinsh.path")

local engine_copy = {}

local PROGRAM = "bin/pinsh" .. path.program_suffix
local CHECKS = "share/pinsh/checks"

---@param root string an install root
---@return string program the executable to start, in a copy that has the same checks beside it
---@return string[] warnings
function engine_copy.publish(root)
  local names, digests = { PROGRAM }, {}
  for _, name in ipairs(fs.list(root .. "/" .. CHECKS)) do
    names[#names + 1] = name:lower():find("%.lua$") and CHECKS .. "/" .. name or nil
  end
  for _, name in ipairs(names) do
    local digest, problem = fs.digest(root .. "/" .. name)
    digests[name] = digest or errors.raise("missing-binary", "Cannot read %s/%s (%s).", root, name, problem)
  end
  local copy, warnings = cache.place({ source = root, manifest = manifest.new(digests), program = PROGRAM }, "engine")
  return copy .. "/" .. PROGRAM, warnings
end

return engine_copy
