-- Puts a verified copy of a tree in a cache folder. The copy gets its name in one rename, so none is seen half made.
local async = require("pinsh.async")
local fs = require("pinsh.fs")
local lock = require("pinsh.lock")
local manifest = require("pinsh.payload.manifest")
local path = require("pinsh.path")
local system = require("pinsh.core.system")

local PRIVATE_PROGRAM = tonumber("700", 8)
-- Not on Windows, where a process may be listed under another name of its file.
local LINKS = system.platform ~= "win32"
local LOCK_WAIT_MS = 120000
-- A damaged copy may have a program running in it, and then no wait helps.
local DAMAGED_WAIT_MS = 2000

---@class pinsh.Tree
---@field source string the folder to copy
---@field manifest pinsh.Manifest
---@field program string the one that will be started, relative to the folder
---@field folders? string[] empty ones that the copy needs, which a manifest cannot list

---Raises a plain reason, which publish gives back.
---@generic T
---@param value T?
---@param problem? string
---@return T
local function need(value, problem)
  return value or error(problem, 0)
end

---@param tree pinsh.Tree
---@param folder string
---@param original? string as in pinsh.Comparison
---@return string? fault
local function find_fault(tree, folder, original)
  local difference = manifest.compare(tree.manifest, folder, tree.program, { original = original })
  if difference then
    return difference.message:sub(1, -2)
  elseif not fs.access(folder .. "/" .. tree.program, "X") then
    return "programs may not run from there"
  end
end

---@param tree pinsh.Tree
---@param root string
---@param work string
local function build(tree, root, work)
  local copies = {} -- by digest: equal files become one, which each mount then verifies once
  for _, name in ipairs(tree.manifest.names) do
    local digest, copy = tree.manifest.digests[name], work .. "/new/" .. name
    if not (LINKS and copies[digest] and fs.link(copies[digest], copy)) then
      need(fs.make_folders(path.parent(copy)))
      need(fs.copy(tree.source .. "/" .. name, copy, PRIVATE_PROGRAM))
    end
    copies[digest] = copy
    async.pause(0) -- a virus scanner can make the whole copy take many seconds, in which other sessions go on
  end
  for _, name in ipairs(tree.folders or {}) do
    need(fs.make_folders(work .. "/new/" .. name))
  end
  need(fs.write(work .. "/new/" .. manifest.FILE, tree.manifest.text))
  local fault = find_fault(tree, work .. "/new")
  need(not fault, fault)
  if fs.lstat(root) then
    need(fs.rename(root, work .. "/damaged", DAMAGED_WAIT_MS))
  end
  need(fs.rename(work .. "/new", root))
end

---The lock ends with its process, so whatever its holder finds in the work folder was left by a dead publisher.
---@param tree pinsh.Tree
---@param root string
---@param work string
local function build_alone(tree, root, work)
  local _ <close> = need(lock.take(path.parent(root) .. "/lock", { wait_ms = LOCK_WAIT_MS }))
  fs.remove(work)
  if find_fault(tree, root) then
    local built, problem = pcall(build, tree, root, work)
    fs.remove(work)
    need(built, problem)
  end
end

---Makes `root` a good copy of the tree, unless it is one already. A good copy is used without waiting for anyone.
---@param tree pinsh.Tree verified a moment ago
---@param root string
---@return "kept"|"built"|nil outcome
---@return string? problem
return function(tree, root)
  local work = path.parent(root) .. "/partial"
  if find_fault(tree, root, tree.source) then
    local built, problem = pcall(build_alone, tree, root, work)
    return built and "built" or nil, problem
  end
  local alone <close> = fs.type(work) and lock.take(path.parent(root) .. "/lock")
  if alone then
    fs.remove(work)
  end
  return "kept"
end
