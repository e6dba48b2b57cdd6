-- Tells a command that can neither change its shell nor look into it, such as `git status | head`. It needs no $? or
-- aliases, nothing need lapse after it, and no checkpoint need follow. Any doubt makes the answer no.
local strings = require("pinsh.strings")

local inert = {}

-- All of bash's builtins but : echo false pwd test true.
local BUILTINS = strings.set([=[
  . [ alias bg bind break builtin caller cd command compgen complete compopt continue declare dirs disown enable
  eval exec exit export fc fg getopts hash help history jobs kill let local logout mapfile popd printf pushd
  read readarray readonly return set shift shopt source suspend times trap type typeset ulimit umask unalias unset
  wait]=])

-- Without brackets there is no function, no arithmetic, no `${a:=b}` and no `{fd}>file`. The rest are variables that
-- only an ordinary call gets right.
local DOUBTFUL = { "[([{]", "%$[?\\]", "PIPESTATUS", "BASHOPTS", "__pinsh" }

-- Its code goes through the pipe, and the codes of its pipeline must fit one frame.
local MAX_BYTES, MAX_COMMANDS = 1000, 32

-- Ours on EXIT and VTALRM. The action of any other could run during the command.
local OWN_TRAPS = 2

---Whether a shell in this state can run any command as an inert one.
---@type table<pinsh.Checkpoint, boolean>
local is_plain = setmetatable({}, {
  __mode = "k",
  __index = function(known, saved)
    local _, traps = saved.traps:gsub("%f[^\n\0]trap %-%- '[^']", "")
    local exports_ours = saved.options:find("allexport") or saved.variables:find("x BASHOPTS=", 1, true)
    known[saved] = traps <= OWN_TRAPS and not exports_ours
    return known[saved]
  end,
})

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
  if not request.appendable or request.prologue[1] or request.workdir or request.stdin or script.coprocesses[1] then
    return false
  elseif #request.code > MAX_BYTES or #script.commands > MAX_COMMANDS or strings.has_any(request.command, DOUBTFUL) then
    return false
  end
  for _, command in ipairs(script.commands) do
    if not only_runs_a_program(command, state) then
      return false
    end
  end
  local saved = script.commands[1] and state:checkpoint()
  return saved and is_plain[saved] or false
end

return inert
