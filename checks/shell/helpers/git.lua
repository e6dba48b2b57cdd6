-- The hints on git: a name that it printed in octal, and a folder that is in no repository.
local folders = require("helpers.folders")
local lists = require("helpers.lists")
local wording = require("helpers.wording")

local git = {}

-- What stands before a quoted name in git's own lines, as opposed to the contents of a file.
local BEFORE_NAME = {
  "^$",
  "^[MADRCU?!][ MADRCU?!] $",
  "^ [MADRCU] $",
  "^%u%d*\t$",
  "^\t$",
  "^\t[%l ]+: +$",
  "^diff %-%-git $",
  "^ %l+ mode %d+ $",
  "^%d[%w \t]*\t$",
}

---@param quoted string
---@return string? name if its octal bytes are text
local function unquoted(quoted)
  local name, count = quoted:gsub("\\([23][0-7][0-7])", function(octal)
    return string.char(tonumber(octal, 8))
  end)
  return count > 0 and utf8.len(name) and name or nil
end

---@param call pinsh.RuleCall
---@return string?
function git.quoted_name_hint(call)
  for line in call.output:gmatch("[^\n]+") do
    local before, quoted, after = line:match('^([^"]*)"([^"]*)"(.*)$')
    local is_name = before and (lists.has_any(before, BEFORE_NAME) or before == " " and after:find("^ +|"))
    local name = is_name and unquoted(before:find("^diff") and quoted:sub(3) or quoted)
    if name then
      local hint = "git prints a name such as %s in octal. To see names as they are: git -c core.quotepath=off ..."
      return hint:format(wording.excerpt(name))
    end
  end
end

---@type pinsh.RuleFunction
function git.directory_hint(call, shell)
  local words = call.command.words
  local folder = shell.file(words[1] == "-C" and words[2] and call.command.arguments[2].text or ".", call.command)
  if not folder then
    return nil
  elseif folders.nearest_with(".git", folder.real, shell) then
    return nil -- another git of this call has failed
  end
  local hint = ("git ran in %s, which is not inside a repository."):format(folder.path)
  return assert(shell.file(call.workspace .. "/.git")).type
      and ("%s The workspace, %s, is one."):format(hint, call.workspace)
    or hint
end

return git
