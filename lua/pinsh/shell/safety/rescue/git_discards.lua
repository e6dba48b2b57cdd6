-- What a git command line may discard. To name too much costs only time, as only what has changed is kept.
local strings = require("pinsh.strings")

local git_discards = {}

local UNKNOWN = "\0"

local OPTIONS_WITH_VALUE = strings.set("-C -c --config-env --git-dir --namespace --work-tree")

-- These refuse to overwrite uncommitted work, or keep it. A name that is in neither table may be an alias of anything.
local HARMLESS = strings.set([[
  add annotate archive bisect blame branch bundle cat-file check-attr check-ignore cherry clone commit commit-tree
  config count-objects credential describe diff diff-files diff-index diff-tree fetch for-each-ref format-patch fsck
  gc grep hash-object help init lfs log ls-files ls-remote ls-tree merge-base merge-tree name-rev notes pull push
  range-diff reflog remote rev-list rev-parse shortlog show show-branch show-ref status symbolic-ref tag
  update-index update-ref var verify-commit version whatchanged write-tree]])

---The arguments after the subcommand.
---@class pinsh.GitArguments
---@field operands string[]
---@field options string[]
---@field unknown? boolean one of them is known only when the command runs

---@class pinsh.Discard
---@field paths? string[] relative to git's directory; by default the whole work tree
---@field tracked_only? boolean
---@field nested? boolean it reaches into the repositories that lie below

---@param arguments pinsh.GitArguments
---@param letter? string of the short option
---@param ... string the long ones, which git also takes abbreviated
---@return boolean
local function has(arguments, letter, ...)
  for _, option in ipairs(arguments.options) do
    if letter and option:find("^%-%a*" .. letter) then
      return true
    end
    for _, long in ipairs({ ... }) do
      if #option > 2 and long:find(option:match("^[^=]*"), 1, true) == 1 then
        return true
      end
    end
  end
  return false
end

---@param arguments pinsh.GitArguments
---@return pinsh.Discard discard of the pathspecs among the operands. One such as `*.js` or `:/` matches at any depth.
local function of_pathspecs(arguments)
  if arguments.unknown or has(arguments, nil, "--pathspec-from-file") then
    return {}
  end
  for _, operand in ipairs(arguments.operands) do
    if operand:find("^:") or operand:find("[*?[]") then
      return {}
    end
  end
  return { paths = arguments.operands }
end

---@param arguments pinsh.GitArguments
---@return pinsh.Discard?
local function if_aborted(arguments)
  return has(arguments, nil, "--abort", "--skip") and { tracked_only = true } or nil
end

---@param arguments pinsh.GitArguments
---@return pinsh.Discard?
local function if_forced(arguments)
  return has(arguments, "f", "--force", "--discard-changes") and {} or nil
end

---@type table<string, fun(arguments: pinsh.GitArguments): pinsh.Discard?>
local SUBCOMMANDS = {
  am = if_aborted,
  ["checkout-index"] = if_forced,
  ["cherry-pick"] = if_aborted,
  merge = if_aborted,
  rebase = if_aborted,
  revert = if_aborted,
  switch = if_forced,
}

function SUBCOMMANDS.apply(arguments)
  return has(arguments, "R", "--reverse") and { tracked_only = true } or nil
end

function SUBCOMMANDS.checkout(arguments)
  return (if_forced(arguments) or has(arguments, "p", "--patch")) and {} or of_pathspecs(arguments)
end

function SUBCOMMANDS.clean(arguments)
  local excludes = has(arguments, "e", "--exclude") -- its pattern looks like an operand
  if not excludes and has(arguments, "n", "--dry-run") then
    return nil
  end
  local paths = of_pathspecs(arguments).paths
  return { paths = paths and (not excludes and paths[1] and paths or { ".", table.unpack(paths) }), nested = true }
end

function SUBCOMMANDS.mv(arguments)
  return if_forced(arguments) and { paths = { arguments.operands[#arguments.operands] } }
end

SUBCOMMANDS["read-tree"] = function(arguments)
  return has(arguments, "u") and {} or nil
end

function SUBCOMMANDS.reset(arguments)
  if has(arguments, nil, "--hard", "--merge") or arguments.unknown then
    -- The files of another commit overwrite the untracked ones in their way.
    return { tracked_only = (arguments.operands[1] or "HEAD") == "HEAD" }
  end
end

function SUBCOMMANDS.restore(arguments)
  if has(arguments, "W", "--worktree") or not has(arguments, "S", "--staged") then
    return arguments.operands[1] and of_pathspecs(arguments) or {}
  end
end

function SUBCOMMANDS.rm(arguments)
  return not has(arguments, nil, "--cached") and if_forced(arguments) and of_pathspecs(arguments) or nil
end

-- For `git stash && git stash drop`.
function SUBCOMMANDS.stash(arguments)
  return (arguments.operands[1] == "drop" or arguments.operands[1] == "clear") and {} or nil
end

function SUBCOMMANDS.submodule(arguments)
  return (if_forced(arguments) or arguments.operands[1] == "foreach") and { nested = true } or nil
end

function SUBCOMMANDS.worktree(arguments)
  if arguments.operands[1] == "remove" and if_forced(arguments) then
    return { paths = { arguments.operands[2] }, nested = true }
  end
end

---@param words string[]
---@param first integer
---@return pinsh.GitArguments
local function read_arguments(words, first)
  local arguments, options_ended = { operands = {}, options = {} }, false
  for index = first, #words do
    local word = words[index]
    arguments.unknown = arguments.unknown or word:find(UNKNOWN, 1, true) ~= nil
    if word == "--" then
      options_ended = true
    else
      table.insert(not options_ended and word:find("^%-.") and arguments.options or arguments.operands, word)
    end
  end
  return arguments
end

---@param words string[] git's arguments, with a NUL for each unknown part
---@return pinsh.Discard? discard nil if it discards nothing
---@return string[] folders those that it changes to first, in turn
function git_discards.read(words)
  local at, folders = 1, {}
  while words[at] and words[at]:find("^%-") do
    local takes_value = OPTIONS_WITH_VALUE[words[at]]
    local is_folder = words[at] == "-C" or words[at] == "--work-tree"
    folders[#folders + 1] = is_folder and words[at + 1] or words[at]:match("^%-%-work%-tree=(.+)")
    at = at + (takes_value and 2 or 1)
  end
  local name = words[at]
  if not name or HARMLESS[name] then
    return nil, folders
  elseif not SUBCOMMANDS[name] then
    return {}, folders
  end
  local arguments = read_arguments(words, at + 1)
  local discard = SUBCOMMANDS[name](arguments)
  if discard and has(arguments, nil, "--recurse-submodules") then
    discard.nested = true
  end
  return discard, folders
end

return git_discards
