-- What pinsh says to bash: the scripts of shell/bash, and the block of code that is each call.
local embedded = require("pinsh.core.embedded")
local platform = require("pinsh.shell.platform")
local quote = require("pinsh.shell.quote")

local protocol = { MARKER = "\30" }

-- Bash takes a block of a known size with one read, and anything else from a pipe a byte at a time.
local BLOCK_SIZE, STAMP_SIZE = 1024, 14
local MAX_INLINE_BYTES = 600

-- The command waits in OPTERR, behind that variable's own digit, because expanding it can also put it back: no variable
-- of ours is left to see. Errors name the command's own lines only if LINENO is set at that moment too.
local EVAL = '\\builtin eval -- "${OPTERR:1}${-:OPTERR=${OPTERR::1},LINENO=1:0}"'

-- `&&((1))` keeps a failure from ending a shell under `set -e`, or firing an ERR trap, and leaves $? alone. It must
-- follow `builtin eval`: after a plain `eval`, it would switch `set -e` off inside the command too.
local UNCHECKED = "&&((1))"

-- Eval replaces $_ as it returns, so the command's own is taken on a line after it, which `set -x` cannot show.
local KEEP_LAST_ARGUMENT = '\n{ __pinsh=("$?" "$_"); } 2>&-'

-- If the directory was removed and made again, this moves to the new one, and leaves OLDPWD alone.
local REENTER = [=[[[ $PWD -ef . ]] || { __pinsh[3]=${OLDPWD-}; \builtin cd -- "$PWD" && OLDPWD=${__pinsh[3]}; }]=]

-- Takes our traps away from a command that lists traps. An exit trap of the user's follows the first line of ours.
local HIDE_TRAPS = [=[
\builtin trap - VTALRM
\builtin mapfile -d '' -n 1 __pinsh_trap <@TRAP@; \builtin eval "__pinsh_trap=($__pinsh_trap)"
__pinsh_trap=${__pinsh_trap[2]-}; [[ $__pinsh_trap != *__pinsh_exit* ]] || __pinsh_trap=${__pinsh_trap#*$'\n'}
\builtin trap -- "${__pinsh_trap:--}" EXIT; \builtin unset -v __pinsh_trap]=]

---@type table<string, string>
local sources = setmetatable({}, {
  __index = function(sources, name)
    sources[name] = embedded.read("pinsh/shell/bash/scripts/" .. name .. ".bash"):gsub("[^\n]*\n", function(line)
      return (line:find("^%s*#") or line == "\n") and "" or nil
    end)
    return sources[name]
  end,
})

---@param template string
---@param values table<string, string|integer>
---@return string
local function fill(template, values)
  return (template:gsub("@([%u_]+)@", values))
end

---A command that sources a file.
---@param file string
---@return string
function protocol.source(file)
  return "\\builtin . " .. quote(file)
end

---Writes the scripts of a session's shell into its folder.
---@param folder pinsh.Folder
function protocol.install(folder)
  -- The group hides our commands from `set -x` and DEBUG traps; turn.bash knows the trap by the word in the comment.
  local on_exit = ("{ %s%s; } &>/dev/null </dev/null # __pinsh_exit"):format(
    protocol.source(folder.path .. "/exit.bash"),
    UNCHECKED
  )
  local values = {
    BLOCK = BLOCK_SIZE,
    STAMP_SIZE = STAMP_SIZE,
    EVAL = EVAL,
    PWD = platform.pwd,
    NO_TIME_LIMIT = platform.no_time_limit,
    ON_EXIT = quote(on_exit),
    ON_STOP = quote(platform.on_stop),
    LEAVE = quote(folder.path .. "/leave.bash"),
    RETURN = quote(folder.path .. "/return"),
    STATE = quote(folder.path .. "/state."),
    TRAP = quote(folder.path .. "/trap"),
  }
  values.SAVE, values.REPORT = fill(sources.save, values), fill(sources.report, values)
  values.WAY_BACK = fill(sources.leave, values)
  for _, name in ipairs({ "turn", "leave", "exit" }) do
    folder:write(name .. ".bash", fill(sources[name], values))
  end
end

---Names a call. Its last character chooses the file for the call's checkpoint.
---@param random string six bytes
---@param file integer 0 or 1
---@param has_workdir? boolean
---@return string
function protocol.stamp(random, file, has_workdir)
  return ("%s%012x%d"):format(has_workdir and "w" or "-", ("I6"):unpack(random), file)
end

---@class pinsh.StartScript
---@field setup string lines that the system needs first
---@field restore? string the script that gives it a state
---@field startup? string the deployer's bash
---@field finish string lines to end with; they find the status of the above in $__pinsh_status

---The script that a new bash sources. It prints only what a failed `startup` said, or what could not be restored.
---@param folder pinsh.Folder
---@param parts pinsh.StartScript
---@return string command which sources it
function protocol.start(folder, parts)
  local lines = { parts.setup, fill(sources.start, { ON_STOP = quote(platform.on_stop) }) }
  if parts.restore then
    table.insert(lines, protocol.source(folder:write("restore.bash", parts.restore)) .. " 2>/dev/null || exit")
  else
    table.insert(lines, "shopt -s expand_aliases")
  end
  if parts.startup then
    table.insert(lines, protocol.source(folder:write("startup.bash", parts.startup)) .. " </dev/null" .. UNCHECKED)
  end
  table.insert(lines, "__pinsh_status=$?; \\builtin set +euxv\n" .. parts.finish)
  return protocol.source(folder:write("start.bash", table.concat(lines, "\n")))
end

---Ends a start with a frame on each stream, as a call ends.
---@param stamp string
---@return string
function protocol.report_start(stamp)
  local report = [[\builtin printf '\36%%s\0' %s >&2; \builtin printf '\36%%s%%s \0' %s "$__pinsh_status"]]
  return report:format(stamp, stamp) .. "; \\builtin unset -v __pinsh_status\n"
end

-- Ends a start on a terminal, where nothing reads frames. gpg finds the terminal only by a name.
protocol.BEGIN_TERMINAL = [=[
((__pinsh_status == 0)) || \builtin echo "[win_bash: shell.startup failed with code $__pinsh_status]"
[[ -e ${GPG_TTY-} ]] || \builtin export GPG_TTY=/proc/$$/fd/2
\builtin unset -v __pinsh_status PINSH_START]=]

---Makes a started shell a session's. The pipes move aside and are lent to each command, so noise of ours goes nowhere.
---@param folder pinsh.Folder
---@param stamp string of its first checkpoint
---@return string
function protocol.take_turns(folder, stamp)
  local turn = quote(folder.path .. "/turn.bash")
  return ("__pinsh=(0 '' %s); \\command exec 30<&0 31>&1 32>&2 >/dev/null 2>&1 <%s\n"):format(stamp, turn)
end

---Whether the command lists traps, and does not look as if it might need ours to save its changes.
---@param effects pinsh.Effects
---@return boolean
local function needs_traps_hidden(effects)
  return effects.lists_traps and not (effects.exits or effects.options.errexit or effects.options.nounset) or false
end

---Puts a command where EVAL finds it.
---@param folder pinsh.Folder
---@param command string
---@param suffix string
---@return string
local function load_command(folder, command, suffix)
  local assign, word = "OPTERR=$((OPTERR!=0))", #command <= MAX_INLINE_BYTES and quote(command)
  if word and #word <= MAX_INLINE_BYTES then
    return assign .. word .. suffix
  end
  local load = "\\builtin mapfile -d '' __pinsh_command <%s; %s$__pinsh_command%s; \\builtin unset -v __pinsh_command"
  return load:format(quote(folder:write("command", command)), assign, suffix)
end

---A request, with what a session's shell must do around it.
---@class pinsh.Dispatch
---@field request pinsh.ShellRequest
---@field status integer what $? must be when the command starts
---@field remembered? string what `history` gets
---@field reenter? boolean the shell's directory may have been replaced by another of the same name
---@field traced? boolean the shell may have a DEBUG trap
---@field relay? pinsh.Relay

local QUOTED_KEEP_LAST_ARGUMENT = quote(KEEP_LAST_ARGUMENT)

---What a session's shell is sent for a call: a block of code that readies the command, and then the stamp.
---@param folder pinsh.Folder
---@param dispatch pinsh.Dispatch
---@param stamp string
---@return string
function protocol.call(folder, dispatch, stamp)
  local request, command = dispatch.request, dispatch.request.command
  local lines = { "__pinsh[0]=" .. dispatch.status }
  if dispatch.relay then
    table.insert(lines, dispatch.relay:prepare(command))
  end
  if dispatch.reenter then
    table.insert(lines, REENTER)
  end
  if request.workdir then
    -- Unless both steps work, the block fails, and the command does not run.
    local enter = [[\builtin printf '%%s\0' "${PWD-}" "${OLDPWD-}" 2>&32 1<>%s && \builtin cd -- %s 2>&32 && {]]
    table.insert(lines, enter:format(quote(folder.path .. "/return"), quote(request.workdir)))
  end
  if needs_traps_hidden(request.effects) then
    table.insert(lines, fill(HIDE_TRAPS, { TRAP = quote(folder.path .. "/trap") }))
  end
  if request.stdin then
    table.insert(lines, "\\command exec <" .. quote(folder:write("stdin", request.stdin)))
  end
  if dispatch.remembered then
    table.insert(lines, "\\builtin history -s -- " .. quote(dispatch.remembered))
  end
  local keeps_last = not dispatch.traced and request.script.complete and not request.effects.options.verbose
  table.insert(lines, load_command(folder, command, keeps_last and QUOTED_KEEP_LAST_ARGUMENT or ""))
  if request.workdir then
    table.insert(lines, "}")
  end
  local block = table.concat(lines, "\n")
  if #block > BLOCK_SIZE then
    block = protocol.source(folder:write("call.bash", block))
  end
  return block .. (" "):rep(BLOCK_SIZE - #block) .. stamp
end

---The lines with which a job's shell runs its one command, and exits.
---@param folder pinsh.Folder
---@param request pinsh.ShellRequest
---@param options { relay?: pinsh.Relay, terminal?: boolean }
---@return string
function protocol.job(folder, request, options)
  local lines = { options.relay and options.relay:prepare(request.command) or "" }
  if needs_traps_hidden(request.effects) then
    table.insert(lines, "\\builtin trap - VTALRM")
  end
  table.insert(lines, protocol.source(folder:write("call.bash", load_command(folder, request.command, ""))))
  local stdin = request.stdin and quote(folder:write("stdin", request.stdin)) or not options.terminal and "/dev/null"
  table.insert(lines, "\\builtin : ''; " .. EVAL .. (stdin and " <" .. stdin or "") .. "\n")
  return table.concat(lines, "\n")
end

return protocol
