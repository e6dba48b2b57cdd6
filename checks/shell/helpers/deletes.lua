-- What a command deletes recursively, and whether that is a disaster.
local lists = require("helpers.lists")
local wording = require("helpers.wording")

local deletes = {}

-- A drive or a share, as Windows, MSYS, Cygwin and WSL write it.
local DRIVES = { "^%a:$", "^/%a$", "^/mnt/%a$", "^/cygdrive/%a$", "^//[^/]+/[^/]+$" }

local PLACES = {
  { field = "home", name = "the home folder" },
  { field = "profile", name = "the user's profile" },
  { field = "workspace", name = "the workspace" },
}

-- Patterns for all that is in a folder, or all that is hidden in it.
local EVERYTHING = lists.set("* ** *.* .*")

-- What `find` may be given and still reach every file.
local FIND_ALL = lists.set("-depth -maxdepth -mindepth -mount -print -type -xdev d f")

---@param command pinsh.RuleCommand
---@return pinsh.Argument[]
local function rm_targets(command)
  local targets, is_recursive, has_options = {}, false, true
  for _, argument in ipairs(command.arguments) do
    local text = argument.text
    if has_options and text:find("^%-.") then
      has_options = text ~= "--"
      is_recursive = is_recursive or text:find("^%-%a*[rR]") ~= nil or text:find("^%-%-r") ~= nil
    else
      table.insert(targets, argument)
    end
  end
  return is_recursive and targets or {}
end

---For the commands of cmd and PowerShell, which share their names.
---@param command pinsh.RuleCommand
---@return pinsh.Argument[]
local function windows_targets(command)
  local targets, is_recursive, previous = {}, false, ""
  for _, argument in ipairs(command.arguments) do
    local text = argument.text:lower()
    local is_switch = command.dialect ~= "powershell" and (text:find("^//?%a$") or text:find("^//?a:"))
    if text == "-whatif" or text == "-include" or text == "-filter" then
      return {}
    elseif is_switch or text:find("^%-") then
      is_recursive = is_recursive or lists.has_any(text, { "^/+s$", "^%-f?r" }) and not text:find(":%$false")
    elseif not (previous:find("^%-e") or text:find("^%d?>")) then -- as after -Exclude and -ErrorAction
      table.insert(targets, { text = argument.text:gsub("\\", "/"), raw = argument.raw, globs = argument.globs })
    end
    previous = text
  end
  return is_recursive and targets or {}
end

---@param command pinsh.RuleCommand
---@return pinsh.Argument[]
local function find_targets(command)
  local targets, in_expression, removes = {}, false, false
  for index, argument in ipairs(command.arguments) do
    local text = argument.text
    in_expression = in_expression or text:find("^%-%l") ~= nil or text == "(" or text == "!"
    -- A test that stands after the action spares nothing: `find ~ -delete -name x` deletes every file.
    if text == "-delete" or text:find("^%-exec") then
      removes = text == "-delete" or (command.words[index + 1] or ""):find("%f[%w]rm$") ~= nil
      break
    elseif not in_expression then
      table.insert(targets, not text:find("^%-") and argument or nil)
    elseif not (FIND_ALL[text] or text:find("^%d+$")) then
      return {}
    end
  end
  return not removes and {} or targets[1] and targets or { { text = ".", raw = "." } }
end

---@param command pinsh.RuleCommand
---@return pinsh.Argument[] targets that it deletes with all that is below them
local function targets_of(command)
  if command.program == "find" then
    return command.dialect and {} or find_targets(command)
  elseif command.program == "rm" and command.dialect ~= "powershell" then
    return rm_targets(command)
  end
  return windows_targets(command)
end

---@param glob string one part of a path
---@return string pattern for Lua
local function pattern_of(glob)
  local wild = { ["*"] = ".*", ["?"] = ".", ["\1"] = "." }
  local plain = glob:gsub("%[[^%]]+%]", "\1"):gsub("%*+", "*")
  return "^" .. plain:gsub("[%p\1]", function(character)
    return wild[character] or ("%" .. character)
  end) .. "$"
end

---@param target string
---@param folder string
---@param globs? boolean
---@return "is"|"holds"|nil relation of the target to the folder
local function relation(target, folder, globs)
  local next_name = folder:gmatch("[^/]+")
  for part in target:gmatch("[^/]+") do
    local name = next_name()
    local is_pattern = globs and select(2, part:gsub("%*", "")) <= 4 -- more would make the match slow
    if not (name and (name == part or is_pattern and name:find(pattern_of(part)))) then
      return nil
    end
  end
  return next_name() and "holds" or "is"
end

---@param argument pinsh.Argument
---@return string folder the one that loses all it has, as it was named
---@return boolean is_entered the argument reaches into it, so a link to it is followed
local function emptied_folder(argument)
  local text = argument.text:gsub("^[/\\][/\\]%?[/\\]", "")
  local folder = text:match("^(.*[^/\\])") or text:sub(1, 1)
  while argument.globs and #folder <= 4096 and EVERYTHING[folder:match("^.*[/\\](.*)$") or folder] do
    folder = folder:match("^(.*[^/\\])[/\\]+[^/\\]*$") or folder:match("^[/\\]") or "."
  end
  return folder, folder ~= text
end

---@param argument pinsh.Argument
---@param call pinsh.RuleCall
---@param shell pinsh.RuleShell
---@return string? what would be lost
local function loss(argument, call, shell)
  local folder, is_entered = emptied_folder(argument)
  if lists.has_any(folder, DRIVES) then
    return "the drive " .. wording.excerpt(folder)
  end
  local file = shell.file(folder, call.command)
  if not file or file.link and not is_entered then
    return nil
  elseif file.real:find("^%a:/$") or file.real == assert(shell.file("/")).real then
    return "the root folder"
  end
  local fold = call.platform == "windows" and string.lower or tostring
  for _, place in ipairs(PLACES) do
    local path = call[place.field]
    local found = path and relation(fold(file.real), fold(path), argument.globs)
    if found then
      return (found == "is" and "%s, %s" or "a folder above %s, %s"):format(place.name, path)
    end
  end
end

---@type pinsh.RuleFunction
function deletes.disaster(call, shell)
  for _, argument in ipairs(targets_of(call.command)) do
    local lost = loss(argument, call, shell)
    if lost then
      local raw, text = wording.excerpt(argument.raw), wording.excerpt(argument.text)
      local how = raw:find("$", 1, true) and (" %s comes to %s here."):format(raw, text) or ""
      return ("This command deletes everything in %s.%s"):format(lost, how)
    end
  end
end

return deletes
