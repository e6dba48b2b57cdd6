-- The argument or variable that MSYS rewrote although it is no path, and how to pass it as it is.
local conversion = require("helpers.conversion")
local lists = require("helpers.lists")
local missing = require("helpers.missing")
local wording = require("helpers.wording")

local mangled = {}

local SWITCH = "bash hands %s to %s as a path. Double the slash of each switch: %s /%s"
local DOUBLED = "Path conversion is off in this shell, so %s gets both slashes of %s. Write %s %s"
local ARGUMENT = "bash rewrites %s as a Windows path for %s. To pass it as it is: MSYS2_ARG_CONV_EXCL=%s %s ..."
local VARIABLE = "bash rewrites %s as a Windows path for Windows programs. To pass it as it is: %s"
local SEEN = "bash rewrote %s as a path in its own folder for a Windows program. To pass it as it is, put "
  .. "MSYS_NO_PATHCONV=1 before the command"

-- Windows' own programs, whose switches begin with a slash.
local SWITCH_TAKERS = lists.set([[
  attrib cmd findstr fc forfiles icacls ipconfig msbuild msiexec net netsh reg robocopy sc schtasks setx shutdown
  takeown taskkill tasklist tree where whoami wmic xcopy]])

local BUILTINS = lists.set([[
  . : [ alias cd declare echo eval exit local popd printf pushd read return set source test trap type]])

-- MSYS has exact rules for these, and no switch turns them off.
local PATH_VARIABLES = lists.set("HOME LD_LIBRARY_PATH ORIGINAL_PATH PATH SHELL TEMP TMP TMPDIR")

-- Stands for a part of a word that is not known. MSYS reads it as a letter.
local UNKNOWN = "\255"

---@param argument pinsh.Argument
---@return string
local function text_of(argument)
  return (argument.text:gsub("\0", UNKNOWN))
end

---@param shell pinsh.RuleShell
---@param command pinsh.RuleCommand
---@param list string the variable that holds the exempt prefixes
---@param text string
---@return boolean
local function exempts(shell, command, list, text)
  -- What `export` itself sets holds only after it.
  local at = command.program ~= "export" and command or nil
  for prefix in (shell.variable(list, at) or ""):gmatch("[^;]+") do
    if prefix == "*" or text:sub(1, #prefix) == prefix then
      return true
    end
  end
  return shell.variable("MSYS_NO_PATHCONV", at) ~= nil
end

---@param shell pinsh.RuleShell
---@param command pinsh.RuleCommand
---@param name string
---@return boolean
local function is_path(shell, command, name)
  local function exists(file)
    return (shell.file(file, command) or {}).type ~= nil
  end
  local top = name:match("^/[^/]*")
  if (top or name):find(UNKNOWN, 1, true) then
    return true
  elseif not top or top:find("^/%a$") then
    return exists(top or name)
  elseif missing.runs_elsewhere(command) then -- on a system with a /tmp and a /bin of its own
    return name:find("^/tmp/.") ~= nil and exists(name)
  elseif top == "/tmp" or top == "/dev" or top == "/proc" then
    return true
  end
  return top ~= "/" and (exists(name) or exists(name .. ".exe"))
end

---@param shell pinsh.RuleShell
---@param command pinsh.RuleCommand
---@param text string
---@return boolean
local function is_mangled(shell, command, text)
  local part = conversion.rewritten(text)
  if part and part:find("^/%a:") then
    return true
  end
  for name in (part or ""):gmatch("[^:]+") do
    if not is_path(shell, command, name) then
      return true
    end
  end
  return false
end

---@param shell pinsh.RuleShell
---@param command pinsh.RuleCommand
---@param assignments pinsh.Argument[] in front of it, or the arguments of an export
---@return string? hint
local function variable_hint(shell, command, assignments)
  local names, first = {}, nil
  for _, assignment in ipairs(assignments) do
    local text = text_of(assignment)
    local name = text:match("^([%a_][%w_]*)=")
    local is_converted = name and not PATH_VARIABLES[name] and not name:find("^MSYS")
    if
      is_converted
      and is_mangled(shell, command, text)
      and not exempts(shell, command, "MSYS2_ENV_CONV_EXCL", text)
    then
      first = first or assignment
      table.insert(names, name)
    end
  end
  if first then
    local setting, shown = "MSYS2_ENV_CONV_EXCL=" .. wording.quote(table.concat(names, ";")), wording.excerpt(first.raw)
    local advice = command.program == "export" and "export " .. setting or setting .. " " .. shown .. " ..."
    return VARIABLE:format(shown, advice)
  end
end

---@param shell pinsh.RuleShell
---@param command pinsh.RuleCommand whose program takes switches
---@param program string as a hint shows it
---@return string? hint
local function switch_hint(shell, command, program)
  for _, word in ipairs(command.words) do
    local switch = word:match("^//?%a+$") or word:match("^(//?%a):[^/]*$")
    local is_doubled = word:find("^//") ~= nil
    if switch and switch ~= "/tmp" and is_doubled == exempts(shell, command, "MSYS2_ARG_CONV_EXCL", word) then
      return is_doubled and DOUBLED:format(program, switch, program, switch:sub(2))
        or SWITCH:format(switch, program, program, switch)
    end
  end
end

---@param shell pinsh.RuleShell
---@param command pinsh.RuleCommand
---@param program string as a hint shows it
---@return string? hint
local function argument_hint(shell, command, program)
  local prefixes, first = {}, nil
  for _, argument in ipairs(command.arguments) do
    local text = text_of(argument)
    if is_mangled(shell, command, text) and not exempts(shell, command, "MSYS2_ARG_CONV_EXCL", text) then
      first = first or argument
      table.insert(prefixes, wording.head(text:match("^[^;%c\255]*")))
    end
  end
  if first then
    return ARGUMENT:format(wording.excerpt(first.raw), program, wording.quote(table.concat(prefixes, ";")), program)
  end
end

---@param shell pinsh.RuleShell
---@param command pinsh.RuleCommand
---@return string? hint that holds if the command's program is a Windows one
local function command_hint(shell, command)
  if command.program == "export" then
    return variable_hint(shell, command, command.arguments)
  elseif command.wrapper or command.dialect or BUILTINS[command.program] then
    return nil
  end
  local program = wording.excerpt(command.file)
  return SWITCH_TAKERS[command.program] and switch_hint(shell, command, program)
    or argument_hint(shell, command, program)
    or variable_hint(shell, command, command.assignments)
end

---A path below the payload that is not there can only be a rewritten one, whichever script passed it on.
---@param call pinsh.RuleCall
---@param shell pinsh.RuleShell
---@return string? hint
local function seen_in_output(call, shell)
  if not call.output:find(":[/\\]") then
    return nil
  end
  local output = call.output:gsub("\\+", "/")
  local _, last = output:find(assert(shell.file("/")).path .. "/", 1, true)
  local name = last and output:match("^/[%w_.-]+", last)
  if name and not assert(shell.file(name)).type and not shell.text():find("cygpath", 1, true) then
    return SEEN:format(wording.excerpt(output:match("^[%w_./-]+", last)))
  end
end

---@param call pinsh.RuleCall
---@param shell pinsh.RuleShell
---@return string? hint about the first command that MSYS changed against its meaning
function mangled.hint(call, shell)
  local not_native = {}
  for _, command in ipairs(shell.commands()) do
    local hint = not not_native[command.file] and command_hint(shell, command)
    if hint and (command.program == "export" or (shell.program(command.file, command) or {}).native) then
      return hint
    elseif hint then
      not_native[command.file] = true
    end
  end
  return seen_in_output(call, shell)
end

return mangled
