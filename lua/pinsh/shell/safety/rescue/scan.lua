-- From the targets of a call to the uncommitted files among them, in whichever repositories they lie.
local fs = require("pinsh.fs")
local path = require("pinsh.path")

local scan = {}

-- Past this, git is asked about a whole folder, as a command line has little room on Windows.
local MAX_PATHSPEC_BYTES = 8000

-- How far below a folder that is in no repository the search for repositories goes.
local SEARCH_DEPTH, SEARCH_FOLDERS = 4, 500

---What is at risk in one work tree.
---@class pinsh.WorkTree
---@field root string
---@field targets table<string, pinsh.Target> by their paths relative to the root, which is "" itself

---@class pinsh.AtRisk
---@field modified string[] absolute
---@field untracked string[] absolute
---@field roots string[] of their work trees
---@field problem? string why they may not be all

---@class pinsh.Scan
---@field private git pinsh.Git
---@field package pending pinsh.WorkTree[]
---@field private by_root table<string, pinsh.WorkTree> those that git has not been asked about yet
---@field private roots table<string, string|false> of the folders that were looked at
---@field private found pinsh.AtRisk
local Scan = {}
Scan.__index = Scan

---@param folder string
---@param name string
---@return string
local function join(folder, name)
  return folder:gsub("/$", "") .. "/" .. name
end

---@param folder string
---@return boolean
local function is_root(folder)
  return fs.type(join(folder, ".git")) == "file" or fs.type(join(folder, ".git/HEAD")) ~= nil
end

---@private
---@param name string
---@return string|false root of the work tree that it lies in
function Scan:root_of(name)
  if self.roots[name] == nil then
    local parent = path.parent(name)
    self.roots[name] = is_root(name) and name or parent ~= name and self:root_of(parent)
  end
  return self.roots[name]
end

---@private
---@param root string
---@param name string relative to it
---@param target pinsh.Target
function Scan:include(root, name, target)
  if not self.by_root[root] then
    self.by_root[root] = { root = root, targets = {} }
    table.insert(self.pending, self.by_root[root])
  end
  local other = self.by_root[root].targets[name] or target
  self.by_root[root].targets[name] = {
    path = target.path,
    tracked_only = target.tracked_only and other.tracked_only,
    nested = target.nested or other.nested,
  }
end

---Includes the repositories below a folder that is in none.
---@private
---@param target pinsh.Target
function Scan:search(target)
  local queue = { { folder = target.path, depth = 0 } }
  for _, place in ipairs(queue) do
    local entries = fs.entries(place.folder)
    if entries[".git"] and is_root(place.folder) then
      self:include(place.folder, "", target)
    elseif place.depth < SEARCH_DEPTH then
      for name, type in pairs(entries) do
        local folder = join(place.folder, name)
        if
          type ~= "file"
          and name ~= "node_modules"
          and #queue < SEARCH_FOLDERS
          and (fs.lstat(folder) or {}).type == "directory"
        then
          table.insert(queue, { folder = folder, depth = place.depth + 1 })
        end
      end
    end
  end
end

---@package
---@param target pinsh.Target
function Scan:add(target)
  local root = self:root_of(target.path)
  local name = root and not target.whole and target.path:sub(#join(root, "") + 1) or ""
  if root and not (name .. "/"):find("^%.git/") then
    self:include(root, name, target)
  elseif not root and target.nested and not target.whole then
    self:search(target)
  end
end

---@param tree pinsh.WorkTree
---@param name string relative to its root
---@param wanted? "nested"
---@return boolean covered a target is the name, or a folder above it
local function is_covered(tree, name, wanted)
  while true do
    local target = tree.targets[name]
    if target and (not wanted or target[wanted]) then
      return true
    elseif name == "" then
      return false
    end
    name = name:match("^(.*)/") or ""
  end
end

---@param tree pinsh.WorkTree
---@return string[] pathspecs that cover its targets; none for the whole of it
---@return boolean tracked_only
local function pathspecs_of(tree)
  local names, bytes, tracked_only = {}, 0, true
  for name, target in pairs(tree.targets) do
    table.insert(names, name)
    bytes, tracked_only = bytes + #name + 3, tracked_only and target.tracked_only == true
  end
  if bytes > MAX_PATHSPEC_BYTES then
    local folder = names[1]
    for _, name in ipairs(names) do
      while folder ~= "" and (name .. "/"):sub(1, #folder + 1) ~= folder .. "/" do
        folder = folder:match("^(.*)/") or ""
      end
    end
    return { folder ~= "" and folder or nil }, tracked_only
  end
  return tree.targets[""] and {} or names, tracked_only
end

---@private
---@param tree pinsh.WorkTree
---@param name string of a submodule or another repository inside it
function Scan:add_inner(tree, name)
  local folder = join(tree.root, name)
  if
    is_covered(tree, name, "nested")
    and fs.real_path(folder) == folder
    and folder ~= tree.root
    and is_root(folder)
  then
    self:include(folder, "", { path = folder, nested = true })
  end
end

---@package
---@async
---@param tree pinsh.WorkTree
function Scan:ask_git(tree)
  self.by_root[tree.root] = nil
  local listed, found = self.git:uncommitted(tree.root, pathspecs_of(tree)), self.found
  for _, kind in ipairs({ "modified", "untracked" }) do
    for _, name in ipairs(listed[kind]) do
      if name:find("/$") then
        self:add_inner(tree, name:sub(1, -2))
      elseif is_covered(tree, name) then
        table.insert(found[kind], join(tree.root, name))
      end
    end
  end
  for name in (fs.read(join(tree.root, ".gitmodules"), 1 << 20) or ""):gmatch('\n%s*path%s*=%s*"?([^\r\n"]+)') do
    self:add_inner(tree, name)
  end
  table.insert(found.roots, tree.root)
  found.problem = found.problem or listed.problem
end

---@async
---@param targets pinsh.Target[]
---@param git pinsh.Git
---@param has_time fun(): boolean
---@return pinsh.AtRisk
function scan.at_risk(targets, git, has_time)
  local found = { modified = {}, untracked = {}, roots = {} }
  local self = setmetatable({ git = git, pending = {}, by_root = {}, roots = {}, found = found }, Scan)
  for _, target in ipairs(targets) do
    if has_time() then
      self:add(target)
    end
  end
  for _, tree in ipairs(self.pending) do
    if has_time() then
      self:ask_git(tree)
    end
  end
  return found
end

return scan
