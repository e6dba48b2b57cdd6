-- Tells a command that cannot change its shell, such as `git status | head`. No checkpoint need follow it, and nothing
-- need lapse. Any doubt makes the answer no.
local strings = require("pinsh.strings")

local inert = {}

-- All of bash's builtins but : echo false pwd test true type.
local BUILTINS = strings.set([=[
  . [ alias bg bind break builtin caller cd command compgen complete compopt continue declare dirs disown enable
  eval exec exit export fc fg getopts hash help history jobs kill let local logout mapfile popd printf pushd
  read readarray readonly return set shift shopt source suspend times trap typeset ulimit umask unalias unset
  wait]=])

-- Ours on EXIT and VTALRM. The action of any other could run during the command.
local OWN_TRAPS = 2

---@param command pinsh.SimpleCommand
---@param state pinsh.StateView
---@return boolean
local function only_runs_a_program(command, state)
  local program = command.program
  if not program or command.keyword or command.assignments[1] or program.expansions or program.globs then
    return false
  end
  return not (BUILTINS[program.text] or state:alias(program.text) or state:definition(program.text))
end

---@param request pinsh.ShellRequest
---@param state pinsh.StateView
---@return boolean
function inert.is_inert(request, state)
  local script = request.script
  -- Without brackets there is no function, no arithmetic, no `${a:=b}` and no `{fd}>file`.
  if not request.appendable or request.prologue[1] or request.workdir or request.command:find("[([{]") then
    return false
  end
  for _, command in ipairs(script.commands) do
    if not only_runs_a_program(command, state) then
      return false
    end
  end
  local saved = script.commands[1] and not script.coprocesses[1] and state:checkpoint()
  return saved and select(2, saved.traps:gsub("%f[^\n\0]trap %-%- '[^']", "")) <= OWN_TRAPS or false
end

return inert
