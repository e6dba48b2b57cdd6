-- The pinned bash: verified where it was installed, and run from a copy.
local cache = require("pinsh.payload.cache")
local fs = require("pinsh.fs")
local source = require("pinsh.payload.source")

local payload = {}

---@class pinsh.Payload
---@field source string the packaged folder
---@field root string the folder that bash runs from
---@field bash string
---@field key string
---@field warnings string[]

---@class pinsh.Preparation
---@field trust_copy? boolean as for cache.place. The caller comes back without it if bash then fails to start.
---@field meanwhile? fun() as for fs.digest, while bash is hashed

---Raises a refusal, whose message is one line, unless there is a bash that is safe to start.
---@param options pinsh.EngineOptions
---@param how? pinsh.Preparation
---@return pinsh.Payload
function payload.prepare(options, how)
  how = how or {}
  local tree = source.verify(options, how.meanwhile)
  local root, warnings = cache.place(tree, "runtime", how.trust_copy)
  local bash = root .. "/" .. tree.program
  return { source = tree.source, root = root, bash = bash, key = tree.manifest.key, warnings = warnings }
end

---Verifies the payload, having pinned this machine's bash if there is no payload at all.
---@async
---@param options pinsh.EngineOptions
---@return pinsh.Tree tree
---@return string? origin what was pinned, if anything was
function payload.ensure(options)
  local origin
  if not fs.type(source.folder(options)) then
    origin = require("pinsh.payload.pin")(options)
  end
  return source.verify(options), origin
end

return payload
