-- Chooses where a verified tree runs from: the home's cache, else a cache apart from the home, else where it lies.
local env = require("pinsh.env")
local errors = require("pinsh.errors")
local home = require("pinsh.home")
local integrity = require("pinsh.payload.integrity")
local manifest = require("pinsh.payload.manifest")
local path = require("pinsh.path")
local publish = require("pinsh.payload.publish")
local security = require("pinsh.core.security")
local sha256 = require("pinsh.core.sha256")
local system = require("pinsh.core.system")
local usage = require("pinsh.payload.usage")

local cache = {}

local WAY_ON = "Set DSH_WIN_BASH_RUNTIME_HOME to a folder that you can write and run programs in, with no Low label."

---Named after the home, so that two homes never share one.
---@return string
local function isolated_cache()
  local parent = path.resolve(env.get("DSH_WIN_BASH_RUNTIME_HOME") or home.user_data() .. "/pinsh-runtime")
  local spelling = system.platform == "win32" and home.folder():lower() or home.folder()
  return parent .. "/" .. sha256.text(spelling):sub(1, 16)
end

---@return string[] folders of the caches, in the order that they are tried
function cache.folders()
  return { home.folder() .. "/win-bash", isolated_cache() }
end

---Any other failure to start is the program's own, and another folder would not mend it.
---@param program string
---@return string? reason
local function find_ban(program)
  local _, problem, code = security.may_start(program)
  if code == "EBLOCKED" or code == "EACCES" or code == "EPERM" then
    return "programs may not run from there: " .. problem
  end
end

---@param tree pinsh.Tree
---@param root string
---@param trust_copy? boolean
---@return string? reason why this root cannot be used
local function try_root(tree, root, trust_copy)
  local program = root .. "/" .. tree.program
  local fault = integrity.check_along(program)
  if fault then
    return fault.reason
  end
  usage.hold(root)
  local outcome, problem = publish(tree, root)
  if not outcome then
    return problem
  elseif outcome == "kept" and trust_copy then
    return nil
  end
  fault = outcome == "built" and integrity.check_along(program) or nil
  return fault and fault.reason or find_ban(program)
end

---Raises `unsafe-integrity` when there is no place from which the program could write the workspace.
---@param tree pinsh.Tree already verified where it lies
---@param kind string the folder for such trees in a cache
---@param trust_copy? boolean do not ask whether a copy that was already there may start. Asking creates a suspended
---process and ends it, which takes time, and which antivirus may take for an attack.
---@return string root
---@return string[] warnings one line each
function cache.place(tree, kind, trust_copy)
  local warnings = {}
  for _, folder in ipairs(cache.folders()) do
    local root = ("%s/%s/%s"):format(folder, kind, tree.manifest.key)
    local reason = try_root(tree, root, trust_copy)
    if not reason then
      usage.sweep_beside(root)
      return root, warnings
    end
    warnings[#warnings + 1] = ("The cache in %s is not used: %s."):format(folder, reason)
  end

  -- The copies may have failed because the tree changed under them.
  local difference = manifest.compare(tree.manifest, tree.source, tree.program)
  if difference then
    error(difference)
  end
  local fault = integrity.check(tree.source .. "/" .. tree.program)
  if fault and fault.low then
    local refusal = "%s, so it could not write the workspace, and no copy can run in its place. %s %s"
    errors.raise("unsafe-integrity", refusal, fault.reason, table.concat(warnings, " "), WAY_ON)
  end
  local in_place = "%s runs from %s, which can block an update of the package. %s"
  warnings[#warnings + 1] = in_place:format(path.name(tree.program), tree.source, WAY_ON)
  if fault then
    table.insert(warnings, ("It may be unable to write the workspace: %s."):format(fault.reason))
  end
  return tree.source, warnings
end

return cache
