-- The polite stop on Windows. The processes are held still while they are asked, so that none sees another end and
-- goes on to its next command.
--
-- The payload's programs get signals, which only a process of the same runtime can send. Any other program is told
-- that its console closes, the nearest that Windows has to SIGTERM: its handler runs if it has one, and then what it
-- registered for its exit. Ctrl-C would not do, as MSYS on pipes starts every program with Ctrl-C ignored.
--
-- Telling it takes a thread that is injected into it. With `stopByInjection` off, such a program is killed instead.
local async = require("pinsh.async")
local core = require("pinsh.core.process")
local env = require("pinsh.env")
local fs = require("pinsh.fs")
local path = require("pinsh.path")
local process = require("pinsh.process")
local suspension = require("pinsh.core.suspension")
local system = require("pinsh.core.system")
local uv = require("luv")

-- A slow machine may take this long to start a program.
local START_WAIT_MS = 5000
-- A process may have been suspended while it held a lock that the asking needs.
local SIGNAL_WAIT_MS, SHELL_WAIT_MS = 300, 1000
-- For a resumed shell to take its signal.
local HEAD_START_MS = 20

-- Its arguments are Windows process ids: the shell's, and then those to signal. The shell's trap sends it SIGTERM and
-- then exits: of two signals from here, the second would come late or interrupt the trap of the first.
local SEND_SIGNALS = [=[
declare -A pids
for file in /proc/[0-9]*/winpid; do read -r id <"$file" && pids[$id]=${file//[!0-9]}; done
echo sending
for id in "${@:2}"; do
  if [[ $id == "$1" ]]; then kill -VTALRM "${pids[$id]}"; else kill -TERM "${pids[$id]}"; fi
done]=]

-- MSYS ships these, one for each processor, to run a console event's handlers in one process alone.
local REMOTE_CALLERS = { x86 = "getprocaddr32.exe", x64 = "getprocaddr64.exe", arm64 = "getprocaddrarm64.exe" }
local CTRL_CLOSE_EVENT, TERMINATED_CODE = 2, 128 + 15

local SHELLS = { bash = true, sh = true, dash = true, cmd = true, pwsh = true, powershell = true }

---@class pinsh.HeldProcess
---@field pid integer
---@field program string in lower case
---@field processor string
---@field suspension pinsh.core.Suspension

---@param name string
---@return string
local function comparable(name)
  return (fs.real_path(name) or path.slashed(name)):lower()
end

---@param pids integer[]
---@return pinsh.HeldProcess[] held without those that have ended
local function hold_all(pids)
  local all = {}
  for _, pid in ipairs(pids) do
    local held, program, processor = suspension.start(pid)
    if held then
      table.insert(all, { pid = pid, program = program, processor = processor, suspension = held })
    end
  end
  for _, held in ipairs(all) do
    held.program = comparable(held.program)
  end
  return all
end

---@param held pinsh.HeldProcess
---@return boolean
local function is_shell(held)
  return SHELLS[path.name(held.program):match("^[^.]*")] or false
end

---@async
---@param bash string
---@param shell_pid integer
---@param targets pinsh.HeldProcess[]
local function send_signals(bash, shell_pid, targets)
  local argv = { bash, "--norc", "--noprofile", "-c", SEND_SIGNALS, "bash", tostring(shell_pid) }
  for _, target in ipairs(targets) do
    table.insert(argv, tostring(target.pid))
  end
  local sending, ended = async.event(), async.event()
  local sender = core.start({
    argv = argv,
    -- Should it be the payload's only process by now, its TMP becomes /tmp for the next.
    env = env.lines({ TMP = uv.os_tmpdir() }),
    stdout = function()
      sending:fire()
    end,
    stderr = function() end,
    on_exit = function()
      ended:fire()
    end,
  })
  if sender then
    async.spawn(function()
      ended:wait(2 * START_WAIT_MS)
      sender:close()
    end)
    sending:wait(START_WAIT_MS, ended)
    ended:wait(SIGNAL_WAIT_MS)
  end
end

---Makes a process call one function of kernel32, and waits for that to return.
---@async
---@param usr string the payload's /usr
---@param target pinsh.HeldProcess
---@param name string
---@param argument integer
local function call_inside(usr, target, name, argument)
  if system.process_exists(target.pid) then
    local caller = usr .. "/libexec/" .. REMOTE_CALLERS[target.processor]
    process.run({ argv = { caller, name, tostring(argument), tostring(target.pid) }, timeout_ms = START_WAIT_MS })
  end
end

---As when a console closes, the program ends once its handlers have returned. So one that cannot be asked ends at once.
---@param usr string
---@param target pinsh.HeldProcess
---@return pinsh.Event ended
local function close_program(usr, target)
  local ended = async.event()
  async.spawn(function()
    call_inside(usr, target, "CtrlRoutine", CTRL_CLOSE_EVENT)
    call_inside(usr, target, "ExitProcess", TERMINATED_CODE)
    uv.kill(target.pid, "sigkill")
    target.suspension:close()
    ended:fire()
  end)
  return ended
end

---Kills Windows programs before any signal is sent. MSYS would pass a signal on to one by injecting a thread itself.
---@async
---@param targets pinsh.HeldProcess[]
local function kill_all(targets)
  for _, target in ipairs(targets) do
    uv.kill(target.pid, "sigkill")
  end
  local deadline = uv.now() + SHELL_WAIT_MS
  for _, target in ipairs(targets) do
    while system.process_exists(target.pid) and uv.now() < deadline do
      async.sleep(1)
    end
    target.suspension:close()
  end
end

---Asks some of the processes of `child` to end. It does not wait for them to.
---@async
---@param child pinsh.core.Process
---@param bash string the pinned bash.exe
---@param pids integer[]
---@param may_inject? boolean true by default
local function ask_to_end(child, bash, pids, _, may_inject)
  local bin = path.parent(comparable(bash))
  local all, msys, native = hold_all(pids), {}, {}
  for _, held in ipairs(all) do
    table.insert(path.parent(held.program) == bin and msys or native, held)
  end
  if may_inject == false then
    kill_all(native)
    all = msys
  end
  if #msys > 0 then
    send_signals(bash, child:pid(), msys)
  end

  ---@param held pinsh.HeldProcess
  ---@return pinsh.Event? ended
  local function let_go(held)
    if path.parent(held.program) == bin then
      held.suspension:close()
      return nil
    end
    held.suspension:resume()
    return close_program(path.parent(bin), held)
  end

  -- Shells go first, while the programs that they wait for are still held.
  async.map(all, function(held)
    local ended = is_shell(held) and let_go(held)
    if ended then
      ended:wait(SHELL_WAIT_MS)
    end
  end)
  async.sleep(HEAD_START_MS)
  for _, held in ipairs(all) do
    if not is_shell(held) then
      let_go(held)
    end
  end
end

return ask_to_end
