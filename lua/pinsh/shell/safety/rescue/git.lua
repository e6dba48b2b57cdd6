-- Asks git which files of a work tree are uncommitted. Git must write nothing there, not even a fresher index, and run
-- none of the repository's own programs: no hook, no file system monitor, and no filter.
local async = require("pinsh.async")
local env = require("pinsh.env")
local process = require("pinsh.process")
local search_path = require("pinsh.search_path")
local strings = require("pinsh.strings")

local git = {}

local MAX_LIST_BYTES = 8 << 20

-- Of git's variables, only those that say where the user's config is are passed on.
local PASSED_ON = strings.set("GIT_CONFIG_GLOBAL GIT_CONFIG_NOSYSTEM GIT_CONFIG_SYSTEM")

local QUIET = { GIT_OPTIONAL_LOCKS = "0", GIT_LITERAL_PATHSPECS = "1", GIT_ALLOW_PROTOCOL = "none", LC_ALL = "C" }
local SETTINGS = strings.words("-c core.fsmonitor= -c core.fscache=true -c core.longpaths=true")
local STATUS = strings.words("status --porcelain -z --untracked-files=no --no-renames --ignore-submodules --")
local OTHERS = strings.words("ls-files -z --others --exclude-standard --")

---@class pinsh.Git
---@field private program? string
---@field private variables table<string, string>
---@field private ms_left fun(): integer
---@field private cancel pinsh.Event
local Git = {}
Git.__index = Git

---@param inherited table<string, string> the environment of a clean shell, whose PATH no command has changed
---@param cancel pinsh.Event
---@param ms_left fun(): integer
---@return pinsh.Git
function git.new(inherited, cancel, ms_left)
  local variables = {}
  for name, value in pairs(inherited) do
    variables[name] = (PASSED_ON[env.key(name)] or not env.key(name):find("^GIT_")) and value or nil
  end
  local installs = search_path.find("git", search_path.folders(env.find(variables, "PATH")), ".EXE")
  local self = { program = search_path.startable(installs), ms_left = ms_left, cancel = cancel }
  self.variables = env.change(variables, QUIET)
  return setmetatable(self, Git)
end

---@private
---@async
---@param root string
---@param arguments string[]
---@param paths string[]
---@return string[] items those that it printed whole
---@return string? problem why they may not be all
function Git:list(root, arguments, paths)
  local argv = { self.program }
  for _, words in ipairs({ SETTINGS, arguments, paths }) do
    table.move(words, 1, #words, #argv + 1, argv)
  end
  local result, problem = process.run({
    argv = argv,
    cwd = root,
    env = self.variables,
    timeout_ms = math.max(self.ms_left(), 0),
    max_bytes = MAX_LIST_BYTES,
    cancel = self.cancel,
  })
  if not result then
    return {}, "git did not start: " .. problem
  end
  local items = {}
  for item in result.stdout:gmatch("([^\0]+)\0") do
    table.insert(items, item)
  end
  if result.stopped then
    return items, result.stopped == "flood" and "there are too many of them" or "git took too long"
  end
  local complaint = result.code ~= 0 and result.stderr:match("fatal: ([^\r\n]*)")
  return items, complaint and "git said: " .. complaint or nil
end

---@private
---@async
---@param root string
---@return string[] options that turn off each filter
---@return string? problem
function Git:without_filters(root)
  local keys, problem = self:list(root, { "config", "-z", "--name-only", "--get-regexp", "^filter\\." }, {})
  local options = {}
  for _, key in ipairs(keys) do
    if key:find("=", 1, true) then
      return options, "a filter of the repository cannot be turned off"
    end
    table.move({ "-c", key .. "=" }, 1, 2, #options + 1, options)
  end
  return options, problem
end

---@private
---@async
---@param root string
---@param paths string[]
---@return string[] names of the modified and the staged
---@return string? problem
function Git:modified(root, paths)
  local arguments, problem = self:without_filters(root)
  if problem then
    return {}, problem
  end
  local names
  names, problem = self:list(root, table.move(STATUS, 1, #STATUS, #arguments + 1, arguments), paths)
  for index, item in ipairs(names) do
    names[index] = item:sub(#"XY " + 1)
  end
  return names, problem
end

---@private
---@async
---@param root string
---@param paths string[]
---@return string[] names
---@return string? problem
function Git:untracked(root, paths)
  return self:list(root, OTHERS, paths)
end

---@class pinsh.Uncommitted
---@field modified string[] relative to the root
---@field untracked string[] the same. A repository inside this one is one name that ends with a slash.
---@field problem? string why they may not be all

---@async
---@param root string of a work tree
---@param paths string[] relative to it; none for all of it
---@param tracked_only? boolean
---@return pinsh.Uncommitted
function Git:uncommitted(root, paths, tracked_only)
  if not self.program then
    return { modified = {}, untracked = {}, problem = "git is not on PATH" }
  end
  -- Side by side, which is quicker than one `git status`, and one answer stands if the other takes too long.
  local answers = async.map({ self.modified, not tracked_only and self.untracked or nil }, function(ask)
    return { ask(self, root, paths) }
  end)
  local modified, untracked = answers[1], answers[2] or { {} }
  return { modified = modified[1], untracked = untracked[1], problem = modified[2] or untracked[2] }
end

return git
