-- What pinsh says to bash: the files of scripts/, and the block of code that is each call.
local embedded = require("pinsh.core.embedded")
local platform = require("pinsh.shell.platform")
local quote = require("pinsh.shell.quote")
local strings = require("pinsh.strings")

local protocol = { MARKER = "\30" }

-- Bash takes a block of a known size with one read, and anything else from a pipe a byte at a time.
-- Even padding takes it time, so the block is small, and longer code follows a block that says how much to read.
local BLOCK_SIZE, STAMP_SIZE = 128, 14
local PADDING = (" "):rep(BLOCK_SIZE)
local READ_BLOCK = [[\builtin read -r %s -N %d -u 30 '__pinsh[3]' && \builtin eval "${__pinsh[3]}"]]
local IGNORE_TMOUT = '${TMOUT:+"-t99999999"}' -- for `read`, which takes that variable for its time limit
local MAX_PIPED_BYTES = 4096
local MAX_INLINE_BYTES = 600

-- The command waits in OPTERR, behind that variable's own digit, because expanding it can also put it back: no variable
-- of ours is left to see. Errors name the command's own lines only if LINENO is set at that moment too.
--
--   OPTERR=1'ls -l'                       is what the call's block does
--   ${OPTERR:1}                           gives `ls -l`
--   ${-:OPTERR=${OPTERR::1},LINENO=1:0}   gives nothing (0 characters of $-), but its offset sets OPTERR=1 and LINENO=1
local EVAL = '\\builtin eval -- "${OPTERR:1}${-:OPTERR=${OPTERR::1},LINENO=1:0}"'

-- `&&((1))` keeps a failure from ending a shell under `set -e`, or firing an ERR trap, and leaves $? alone. It must
-- follow `builtin eval`: after a plain `eval`, it would switch `set -e` off inside the command too.
local UNCHECKED = "&&((1))"

-- Eval replaces $_ and PIPESTATUS as it returns, so the command's own are taken on a line after it.
local KEEP_RESULTS = quote('\n{ __pinsh=("$?" "$_" [9]= "${PIPESTATUS[@]}"); } >&- 2>&-')

-- A job's shell ends with its command's status. This line only gives trace.bash one more command to run before.
local JOB_STATUS = '__pinsh_status() { \\builtin unset -f __pinsh_status; \\builtin return "$1"; }'
local KEEP_JOB_STATUS = quote('\n{ __pinsh_status "$?" && ((1)); } 2>&-')

-- If the directory was removed and made again, this moves to the new one, and leaves OLDPWD alone.
local REENTER = [=[[[ $PWD -ef . ]] || { __pinsh[3]=${OLDPWD-}; \builtin cd -- "$PWD" && OLDPWD=${__pinsh[3]}; }]=]

-- Without this check, a shell that may not have our descriptors would never answer.
local CHECK_DESCRIPTORS = [[
{ : 32>&2 || { ulimit -S -n 64 && : 32>&2; }; } 2>/dev/null ||
  { echo "a shell needs 33 descriptors, and ulimit -n is $(ulimit -n)" >&2; exit 1; }]]

---@param name string of a file in scripts/
---@param values table<string, string|integer> for each @NAME@ in it
---@return string
function protocol.script(name, values)
  return (embedded.read("pinsh/shell/bash/scripts/" .. name .. ".bash"):gsub("@([%u_]+)@", values))
end

---A command that sources a file.
---@param file string
---@return string
function protocol.source(file)
  return "\\builtin . " .. quote(file)
end

---@param folder pinsh.Folder
---@return string action of our trap on EXIT. The group hides it from `set -x` and from DEBUG traps.
local function on_exit(folder)
  return ("{ %s%s; } &>/dev/null </dev/null"):format(protocol.source(folder.path .. "/exit.bash"), UNCHECKED)
end

---Writes the scripts of a session's shell into its folder.
---@param folder pinsh.Folder
---@param listing_size integer of the code that follows each stamp
function protocol.install(folder, listing_size)
  local values = {
    LISTING_SIZE = listing_size,
    READ_BLOCK = READ_BLOCK:format(IGNORE_TMOUT .. platform.idle_read_options, BLOCK_SIZE),
    IGNORE_TMOUT = IGNORE_TMOUT,
    STAMP_SIZE = STAMP_SIZE,
    EVAL = EVAL,
    PWD = platform.pwd,
    ON_EXIT = quote(on_exit(folder)),
    OUR_EXIT_TRAP = quote(("trap -- %s EXIT\n"):format(strings.sh_word(on_exit(folder)))),
    ON_STOP = quote(platform.on_stop),
    LEAVE = quote(folder.path .. "/leave.bash"),
    RECOVER = quote(folder.path .. "/recover.bash"),
    RETURN = quote(folder.path .. "/return"),
    STATE = quote(folder.path .. "/state."),
    TRAP = quote(folder.path .. "/trap"),
    VARIABLES = quote(folder.path .. "/variables"),
  }
  for _, name in ipairs({ "lapse", "save", "report", "finish" }) do
    values[name:upper()] = protocol.script(name, values)
  end
  values.WAY_BACK = protocol.script("leave", values)
  for _, name in ipairs({ "turn", "recover", "leave", "exit" }) do
    folder:write(name .. ".bash", protocol.script(name, values))
  end
end

---Names a call. Its first character says what must follow the command, and its last chooses the file for its
---checkpoint.
---@param random string six bytes
---@param file integer 0 or 1
---@param dispatch? pinsh.Dispatch
---@return string
function protocol.stamp(random, file, dispatch)
  local kind = dispatch and (dispatch.is_inert and "=" or dispatch.request.workdir and "w") or "-"
  return ("%s%012x%d"):format(kind, ("I6"):unpack(random), file)
end

---@class pinsh.StartScript
---@field setup string lines that the system needs first
---@field takes_calls? boolean it will be a session's shell
---@field restore? string the script that gives it a state
---@field startup? string the deployer's bash
---@field finish string lines to end with; they find the status of the above in $__pinsh_status

---The script that a new bash sources. It prints only what a failed `startup` said, or what could not be restored.
---@param folder pinsh.Folder
---@param parts pinsh.StartScript
---@return string command which sources it
function protocol.start(folder, parts)
  local lines = {
    parts.setup,
    parts.takes_calls and CHECK_DESCRIPTORS or "",
    protocol.script("start", { ON_STOP = quote(platform.on_stop) }),
  }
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
  local report = [[\builtin printf '\36%%s\0' %s >&2; \builtin printf '\36%%s%%s %%s  \0' %s %s]]
  return report:format(stamp, stamp, '"$__pinsh_status" "${POSIXLY_CORRECT+:}"')
    .. "; \\builtin unset -v __pinsh_status\n"
end

-- Ends a start on a terminal, where nothing reads frames. gpg finds the terminal only by a name.
protocol.BEGIN_TERMINAL = [=[
((__pinsh_status == 0)) || \builtin echo "[win_bash: shell.startup failed with code $__pinsh_status]"
\builtin test -e "${GPG_TTY-}" || \builtin export GPG_TTY=/proc/$$/fd/2
\builtin unset -v __pinsh_status PINSH_START]=]

---Ends the start of a session's shell, by giving it what each turn begins with.
---@param folder pinsh.Folder
---@param stamp string of its first checkpoint
---@return string
function protocol.prepare_turns(folder, stamp)
  return table.concat({
    ("__pinsh=(0 '' %s [6]=$BASHOPTS)"):format(stamp),
    "\\builtin shopt -u expand_aliases",
    ("\\builtin trap -- %s EXIT"):format(quote(on_exit(folder))),
  }, "; ")
end

---Has such a shell read its turns. The pipes move aside and are lent to each command, so noise of ours goes nowhere.
---@param folder pinsh.Folder
---@return string
function protocol.take_turns(folder)
  return ("\\command exec 30<&0 31>&1 32>&2 >/dev/null 2>&1 <%s\n"):format(quote(folder.path .. "/turn.bash"))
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
---@field is_inert? boolean the command cannot change the shell
---@field relay? pinsh.Relay

---@param folder pinsh.Folder
---@param lines string[]
---@return string input that makes a waiting shell run them
local function block(folder, lines)
  local code, rest = table.concat(lines, "\n"), ""
  if #code > MAX_PIPED_BYTES or code:find("[^\n -~]") then -- `read` counts characters, not bytes
    code = protocol.source(folder:write("call.bash", code))
  end
  if #code > BLOCK_SIZE then
    code, rest = READ_BLOCK:format(IGNORE_TMOUT, #code), code
  end
  return code .. PADDING:sub(#code + 1) .. rest
end

---What a session's shell is sent for a call: a block of code that readies the command, and then the stamp. An inert
---command cannot see its stamp, so its block has that too.
---@param folder pinsh.Folder
---@param dispatch pinsh.Dispatch
---@param stamp string
---@return string
function protocol.call(folder, dispatch, stamp)
  local request = dispatch.request
  local lines = table.move(request.prologue, 1, #request.prologue, 1, {})
  if dispatch.relay then
    table.insert(lines, dispatch.relay:prepare(request.command))
  end
  if dispatch.reenter then
    table.insert(lines, REENTER)
  end
  if dispatch.remembered then
    table.insert(lines, "\\builtin history -s -- " .. quote(dispatch.remembered))
  end
  if dispatch.is_inert then
    table.insert(lines, ("__pinsh=%s __pinsh[2]=%s"):format(quote(request.code), stamp))
    return block(folder, lines)
  end
  if request.workdir then
    -- Unless both steps work, the block fails, and the command does not run.
    local enter = [[\builtin printf '%%s\0' "${PWD-}" "${OLDPWD-}" 2>&32 1<>%s && \builtin cd -- %s 2>&32 && {]]
    table.insert(lines, enter:format(quote(folder.path .. "/return"), quote(request.workdir)))
  end
  if needs_traps_hidden(request.effects) then
    table.insert(lines, "\\builtin trap - VTALRM EXIT")
  end
  if request.stdin then
    table.insert(lines, "\\command exec <" .. quote(folder:write("stdin", request.stdin)))
  end
  table.insert(lines, load_command(folder, request.code, request.appendable and KEEP_RESULTS or ""))
  table.insert(lines, ("__pinsh=%d __pinsh[9]=1"):format(dispatch.status))
  if request.workdir then
    table.insert(lines, "}")
  end
  return block(folder, lines) .. stamp
end

---@param text? string
---@return integer[]
local function numbers_in(text)
  local numbers = {}
  for digits in (text or ""):gmatch("%d+") do
    table.insert(numbers, math.tointeger(tonumber(digits)))
  end
  return numbers
end

---@param stamp string
---@param trailer string of the frame on stdout
---@return pinsh.BashReport
function protocol.read_report(stamp, trailer)
  if stamp:find("^=") then -- an inert command's has only the status, and then PIPESTATUS
    local codes = numbers_in(trailer)
    local status = table.remove(codes, 1)
    return { status = status or 1, pipe_status = codes[2] and codes or {} }
  end
  local status, flags, codes, pwd = trailer:match("^(%d+) (%S*) (%S*) (.*)$")
  return { status = numbers_in(status)[1] or 1, pipe_status = numbers_in(codes), flags = flags or "", pwd = pwd or "" }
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
  local is_traced = request.appendable and request.script.pipelines[1] ~= nil
  if is_traced then
    table.insert(lines, JOB_STATUS)
  end
  local load = load_command(folder, request.code, is_traced and KEEP_JOB_STATUS or "")
  table.insert(lines, protocol.source(folder:write("call.bash", load)))
  table.move(request.prologue, 1, #request.prologue, #lines + 1, lines)
  local stdin = request.stdin and quote(folder:write("stdin", request.stdin)) or not options.terminal and "/dev/null"
  table.insert(lines, "\\builtin : ''; " .. EVAL .. (stdin and " <" .. stdin or "") .. "\n")
  return table.concat(lines, "\n")
end

return protocol
