-- MSYS rewrites what looks like a POSIX path in the arguments and variables of a Windows program. This works out where
-- it did so to something that is no path. The rules are those of its msys2_path_conv.cc.
local programs = require("pinsh.shell.rules.programs")
local scope = require("pinsh.shell.rules.scope")
local strings = require("pinsh.strings")
local wording = require("pinsh.shell.rules.wording")

local conversion = {}

local SWITCH = "bash hands %s to %s as a path. Double the slash of each switch: %s /%s"
local DOUBLED = "Path conversion is off in this shell, so %s gets both slashes of %s. Write %s %s"
local ARGUMENT = "bash rewrites %s as a Windows path for %s. To pass it as it is: MSYS2_ARG_CONV_EXCL=%s %s ..."
local VARIABLE = "bash rewrites %s as a Windows path for Windows programs. To pass it as it is: %s"
local SEEN = "bash rewrote %s as a path in its own folder for a Windows program. To pass it as it is, put "
  .. "MSYS_NO_PATHCONV=1 before the command"

-- Windows' own programs, whose switches begin with a slash.
local SWITCH_TAKERS = strings.set([[
  attrib cmd findstr fc forfiles icacls ipconfig msbuild msiexec net netsh reg robocopy sc schtasks setx shutdown
  takeown taskkill tasklist tree where whoami wmic xcopy]])

local BUILTINS = strings.set([=[
  . : [ [[ alias case cd declare echo eval exit for local popd printf pushd read return set source test trap type]=])

-- MSYS has exact rules for these, and no switch turns them off.
local PATH_VARIABLES = strings.set("HOME LD_LIBRARY_PATH ORIGINAL_PATH PATH SHELL TEMP TMP TMPDIR")

-- MSYS leaves a text alone that has any of these.
local NO_PATH = { "^[~:]", "[`'*?%[%]]", "/~", "::", ":%.%.?/", "@@" }

---@param text string that begins with a slash
---@return string? part
local function rooted_part(text)
  if text:find("^//") then
    -- One slash goes, which is how a switch is written. A share or a URL stays.
    local is_switch = text:find("^//[%w-][^/]*$") or text == "//"
    return not is_switch and (text:find("^///") or not text:find("^//.*/") and not text:find("^//:")) and text or nil
  elseif text:find("^/%a:") then
    return text
  end
  local separator = text:match("[:;].?")
  return not text:find("^/%.%.") and (not separator or separator:find("^:[/.]")) and text or nil
end

---@param text string
---@return string? part the end of the text that MSYS takes for a path or a list of paths
local function path_part(text)
  if strings.has_any(text, NO_PATH) then
    return nil
  end
  text = text:match("[%w\128-\255/\\:.-].*") or ""
  local is_option = text:find("^%-")
  if text:find("^/") then
    return rooted_part(text)
  elseif text:find("^%a:\\") or text:find("^%a:/[^:]*$") or text:find("^%a:/.*;") or text:find("^%.[./][^:]*$") then
    return nil
  elseif text:find("^%-%a.*;") or text:find("^%-%a%a:/") then
    return nil
  elseif text:find("^%-%a/[^,]*$") then
    return path_part(text:sub(3))
  end
  local last_equals = text:match("^.*()=") or 0
  local at = text:find(is_option and '[=":,]' or '[=":]')
  while at do
    local mark, following = text:sub(at, at), at + 1
    if mark ~= ":" or is_option then
      return path_part(text:sub(following))
    elseif text:find("^[/.]", following) then
      local before = text:sub(1, at - 1)
      return not text:find("^//", following) and (before:find("[/\\]") or before:find("^%.+$")) and text or nil
    elseif last_equals < following then
      return nil
    end
    at = text:find('[=":]', following + 1)
  end
end

---@param text string an argument, or NAME=value
---@return string? part the end of the text that MSYS rewrites, unless it only takes the first slash off a switch
function conversion.rewritten(text)
  -- A longer text is no path, and would make the search slow.
  return #text <= 1024 and text:find("^[^%s/\\]*[/\\]") and path_part(text) or nil
end

---@param state pinsh.Scope
---@param command pinsh.SimpleCommand
---@param list string the variable that holds the exempt prefixes
---@param text string
---@return boolean
local function exempts(state, command, list, text)
  for prefix in (state:exported(command, list) or ""):gmatch("[^;]+") do
    if prefix == "*" or text:sub(1, #prefix) == prefix then
      return true
    end
  end
  return state:exported(command, "MSYS_NO_PATHCONV") ~= nil
end

---@param state pinsh.Scope
---@param name string
---@param elsewhere boolean the program works on another system, which has a /tmp and a /bin of its own
---@return boolean
local function is_path(state, name, elsewhere)
  local top = name:match("^/[^/]*")
  if (top or name):find(scope.UNKNOWN, 1, true) then
    return true
  elseif not top then
    return state.machine:locate(name) ~= nil
  elseif top:find("^/%a$") then
    return state.machine:locate(top) ~= nil
  elseif elsewhere then
    return name:find("^/tmp/.") ~= nil and state.machine:locate(name) ~= nil
  elseif top == "/tmp" or top == "/dev" or top == "/proc" then
    return true
  end
  return top ~= "/" and (state.machine:locate(name) or state.machine:locate(name .. ".exe")) ~= nil
end

---@param state pinsh.Scope
---@param text string
---@param elsewhere boolean
---@return boolean
local function is_mangled(state, text, elsewhere)
  local part = conversion.rewritten(text)
  if part and part:find("^/%a:") then
    return true
  end
  for name in (part or ""):gmatch("[^:]+") do
    if not is_path(state, name, elsewhere) then
      return true
    end
  end
  return false
end

---@param state pinsh.Scope
---@param command pinsh.SimpleCommand
---@param words pinsh.Word[] its assignments, or the arguments of an export
---@return string? hint
local function variable_hint(state, command, words)
  local names, first = {}, nil
  for _, word in ipairs(words) do
    local name, value = state:assignment(word)
    local text = name and not PATH_VARIABLES[name] and not name:find("^MSYS") and name .. "=" .. value
    if text and is_mangled(state, text, false) and not exempts(state, command, "MSYS2_ENV_CONV_EXCL", text) then
      first = first or word
      table.insert(names, name)
    end
  end
  if first then
    local setting = "MSYS2_ENV_CONV_EXCL=" .. wording.quote(table.concat(names, ";"))
    local shown = wording.excerpt(first.raw)
    return VARIABLE:format(
      shown,
      command.name == "export" and "export " .. setting or setting .. " " .. shown .. " ..."
    )
  end
end

---@param state pinsh.Scope
---@param command pinsh.SimpleCommand whose program takes switches
---@param program string as it was written
---@return string? hint
local function switch_hint(state, command, program)
  for _, word in ipairs(command.arguments) do
    local switch = word.text:match("^//?%a+$") or word.text:match("^(//?%a):[^/]*$")
    local is_doubled = word.text:find("^//") ~= nil
    if switch and switch ~= "/tmp" and is_doubled == exempts(state, command, "MSYS2_ARG_CONV_EXCL", word.text) then
      return is_doubled and DOUBLED:format(program, switch, program, switch:sub(2))
        or SWITCH:format(switch, program, program, switch)
    end
  end
end

---@param state pinsh.Scope
---@param command pinsh.SimpleCommand
---@param program string as it was written
---@return string? hint
local function argument_hint(state, command, program)
  local elsewhere, prefixes, first = programs.runs_elsewhere(command), {}, nil
  for _, word in ipairs(command.arguments) do
    local text = state:expand(word)
    if is_mangled(state, text, elsewhere) and not exempts(state, command, "MSYS2_ARG_CONV_EXCL", text) then
      first = first or word
      table.insert(prefixes, wording.head(text:match("^[^;%c\255]*")))
    end
  end
  if first then
    return ARGUMENT:format(wording.excerpt(first.raw), program, wording.quote(table.concat(prefixes, ";")), program)
  end
end

---@param command pinsh.SimpleCommand
---@return boolean
local function may_hold_path(command)
  for _, group in ipairs({ command.arguments, command.assignments }) do
    for _, word in ipairs(group) do
      if word.text:find("^[\0/]") or word.text:find("=\0") or conversion.rewritten(word.text) then
        return true
      end
    end
  end
  return false
end

---@param state pinsh.Scope
---@param command pinsh.SimpleCommand
---@return string? hint that holds if the command's program is a Windows one
local function command_hint(state, command)
  if state:follow(command) then
    return command.name == "export" and variable_hint(state, command, command.arguments) or nil
  elseif BUILTINS[command.name] or not may_hold_path(command) or state.machine:is_pinned(command.program.text) then
    return nil
  end
  local program = wording.excerpt(command.program.raw)
  return SWITCH_TAKERS[command.name] and switch_hint(state, command, program)
    or argument_hint(state, command, program)
    or variable_hint(state, command, command.assignments)
end

---A path below the payload that is not there can only be a rewritten one, whichever script passed it on.
---@param facts pinsh.HintFacts
---@return string? hint
local function seen_in_output(facts)
  local output = facts.output:find("\\", 1, true) and facts.output:gsub("\\+", "/") or facts.output
  local _, last = output:find(facts.machine.root .. "/", 1, true)
  local name = last and output:match("^/[%w_.-]+", last)
  if name and not facts.machine:locate(name) and not facts.command:find("cygpath", 1, true) then
    return SEEN:format(wording.excerpt(output:match("^[%w_./-]+", last)))
  end
end

---@param facts pinsh.HintFacts
---@return string? hint about the first command that MSYS changed against its meaning
function conversion.hint(facts)
  local state, not_native = scope.new(facts.machine), {}
  for _, command in ipairs(facts.commands) do
    local hint = command_hint(state, command)
    local program = hint and state:expand(assert(command.program))
    if program and not not_native[program] then
      if program == "export" or state.machine:is_native(program) then
        return hint
      end
      not_native[program] = true
    end
  end
  return seen_in_output(facts)
end

return conversion
