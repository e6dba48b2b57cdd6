-- The syntax of cmd or PowerShell, which bash reads as something else, and mostly without an error.

-- These hand their arguments to the shell whose syntax it is.
local OTHER_SHELLS = require("helpers.lists").set("cmd powershell pwsh reg setx schtasks")

---@param word pinsh.WrittenWord
---@param shell pinsh.RuleShell
---@return string? hint
local function in_word(word, shell)
  local name = word.text:match("\0[Ee]nv\0:([%a_][%w_]*)")
  if name then
    return ("$env:%s is PowerShell's syntax, and bash made :%s of it. Write $%s"):format(name, name, name)
  end
  -- Between single quotes it is more likely meant for a file or a search.
  for written in word.raw:gsub("'[^']*'", ""):gmatch("%%([%a_][%w_][%w_]+)%%") do
    name = shell.variable(written) and written or shell.variable(written:upper()) and written:upper()
    if name then
      return ('%%%s%% is cmd\'s syntax, and bash left it as it is. Write "$%s"'):format(written, name)
    end
  end
end

---@param command pinsh.RuleCommand
---@return string? hint
local function in_command(command)
  local first = command.words[1] or ""
  local name = command.program == "set" and first:match("^([%a_][%w_]*)=")
  if name then
    return ("In bash, `set %s=...` sets $1, and no variable. Write: export %s=..."):format(name, name)
  elseif command.program == "cd" and first:lower() == "/d" and command.words[2] then
    return "`cd /d` is cmd's syntax. In bash, cd changes the drive too: leave out the /d"
  end
end

---@type pinsh.Rule
return {
  id = "other-shell-syntax",
  when = { text = { "%", "$env:", "$Env:", "set ", "cd /d ", "cd /D " } },
  hint = function(_, shell)
    for _, word in ipairs(shell.words()) do
      local is_passed_on = OTHER_SHELLS[word.program] or word.program:find("%.cmd$") or word.program:find("%.bat$")
      local hint = not is_passed_on and in_word(word, shell)
      if hint then
        return hint
      end
    end
    for _, command in ipairs(shell.commands()) do
      local hint = not command.dialect and in_command(command)
      if hint then
        return hint
      end
    end
  end,
}
