-- Keeps a session supplied with a shell. Each new one gets the last one's state where that can be had, and the call
-- that loses something is told what. docs/architecture.md draws its phases.
local async = require("pinsh.async")
local bash = require("pinsh.shell.bash")
local carried = require("pinsh.shell.state.carried")
local environment = require("pinsh.shell.bash.environment")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local inert = require("pinsh.shell.state.inert")
local losses = require("pinsh.shell.state.losses")
local messages = require("pinsh.shell.notices")
local path = require("pinsh.path")
local platform = require("pinsh.shell.platform")
local quote = require("pinsh.shell.quote")
local requests = require("pinsh.shell.request")
local start = require("pinsh.shell.bash.start")
local view = require("pinsh.shell.state.view")

local supervisor = {}

local SAVE_PATIENCE_MS, EXIT_TRAP_PATIENCE_MS = 60000, 10000

local LOST = "The next call gets a new shell with this one's state. Lost: %s."
local LOST_EARLIER = "The last shell ended between calls with code %d, and this one has its state%s."
local WILL_BE_CLEAN = "The next call gets a clean shell in %s: this one's state and temp files are gone."
local IS_CLEAN = "This is a clean shell in %s, as the last one %s. Its state and temp files are gone."
local SURVIVORS = "Background processes of earlier calls still run, but `wait`, `jobs` and `%1` no longer know them."
local MOVED = "The shell's directory %s no longer exists, so the new shell starts in %s."
local NEW_WORKSPACE = "The workspace is now %s, so the shell moved there before this command."
local DIRECTORY_GONE = "The shell's directory %s no longer exists."
local RESTRICTED = "`set -r` lasts one call, as a restricted shell cannot save its state."
local UNSAVED = "The shell's state cannot be saved in %s, which may be full. A timeout would lose its latest changes."
local NO_STATE_FOR_JOB = "Nothing was run: a job needs the shell's state, which cannot be saved in %s. It may be full."

---@alias pinsh.Phase
---| "new" no shell has started yet
---| "live" it has a shell
---| "saved" the shell has ended, and the next one starts from `saved`
---| "cleared" the shell has ended, and the next one starts clean

---What is known of the live shell, and is dropped with it.
---@class pinsh.Live
---@field pwd? string $PWD at the last report
---@field directory? string which directory `cwd` named at the last call
---@field is_posix? boolean
---@field is_restricted? boolean
---@field state? pinsh.StateView until a command may change it
---@field unsaved pinsh.UnsavedState

---What the first call in a shell that replaces another must be told.
---@class pinsh.Restart
---@field displaced boolean the shell is in another directory than the caller believes

---@class pinsh.SupervisorOptions
---@field setup pinsh.BashSetup
---@field home string where a clean shell starts
---@field survivors pinsh.Survivors gets each shell that has ended
---@field drop_temp_files fun()

---@class pinsh.Supervisor: pinsh.SupervisorOptions
---@field cwd string the session's directory
---@field package phase pinsh.Phase
---@field private shell? pinsh.Bash while "live"
---@field private live pinsh.Live
---@field private saved? pinsh.Checkpoint while "saved", and while "live" until the shell has saved its own
---@field private why_cleared? string completes "the last one ...", if no call has said yet that its state is gone
---@field private restart? pinsh.Restart until a call takes it
---@field package carried pinsh.Carried
---@field private exit_trap? { action: string, state?: pinsh.Checkpoint } of `shell.startup`; a cleared shell's state
local Supervisor = {}
Supervisor.__index = Supervisor

---@param options pinsh.SupervisorOptions
---@return pinsh.Supervisor
function supervisor.new(options)
  local self = setmetatable(options, Supervisor) --[[@as pinsh.Supervisor]]
  self.phase, self.cwd, self.carried = "new", options.home, carried.new()
  return self
end

---@private
---@return string folder the session's first directory, or what is left of the way to it
function Supervisor:fallback()
  local folder = self.home
  while fs.type(folder) ~= "directory" and path.parent(folder) ~= folder do
    folder = path.parent(folder)
  end
  return folder
end

---Moves to the fallback if the session's directory is gone.
---@private
---@param notices string[]
function Supervisor:leave_missing_directory(notices)
  if fs.type(self.cwd) ~= "directory" then
    table.insert(notices, MOVED:format(self.cwd, self:fallback()))
    self.cwd = self:fallback()
  end
end

---Drops the state and the temp files, so that the next shell is clean.
---@private
---@param why? string completes "the last one ...", unless the caller is told at once
function Supervisor:clear(why)
  self.phase, self.saved, self.why_cleared, self.cwd = "cleared", nil, why, self:fallback()
  self.carried = carried.new()
  self.drop_temp_files()
end

---Lets go of the shell, and keeps the state that the next one will get.
---@private
---@param at_exit? pinsh.Checkpoint what it saved as it ended
---@param keep_changes? boolean `at_exit` is that state, rather than what the last whole call left
---@return string[] lost
function Supervisor:release(at_exit, keep_changes)
  local saved, stale = keep_changes and at_exit or nil, false
  if not saved then
    local newest, is_stale = assert(self.shell):read_checkpoint()
    saved, stale = newest or self.saved, is_stale or not newest
  end
  self.carried:correct(saved, true)
  self.shell = nil
  if not (saved and self.setup.config.restoreState) then
    self.exit_trap = self.exit_trap and { action = self.exit_trap.action, state = saved }
    self:clear()
    return {}
  end
  self.phase, self.saved, self.cwd = "saved", saved, saved.cwd
  local lost = losses.unsaved(saved, at_exit, self.live.unsaved)
  if stale and not self.live.is_restricted then -- then only the last call is unsaved, which is said as well
    table.insert(lost, 1, "the changes of its last calls")
  end
  return lost
end

---@private
---@param lost string[]
---@param notices string[]
function Supervisor:report(lost, notices)
  if self.phase == "cleared" then
    table.insert(notices, WILL_BE_CLEAN:format(self.cwd))
    return
  elseif lost[1] then
    table.insert(notices, LOST:format(table.concat(lost, "; ")))
  end
  self:leave_missing_directory(notices)
end

---Takes note that the shell has stopped.
---@private
---@param keep_changes boolean
---@return string[] lost
---@return pinsh.Checkpoint? at_exit
function Supervisor:retire(keep_changes)
  local shell = assert(self.shell)
  local at_exit = shell:read_exit_checkpoint()
  if at_exit and at_exit.flags:find("/", 1, true) then
    require("pinsh.shell.state.locals").remove(at_exit, shell:read_checkpoint() or self.saved)
  end
  if at_exit and keep_changes then
    self.carried:keep_changes(at_exit.flags)
  end
  local lost = self:release(at_exit, keep_changes)
  self.survivors:adopt(shell)
  return lost, at_exit
end

---The running call has ended the shell, or has been stopped with it.
---@param notices string[]
---@param interrupted boolean so its changes are not kept
function Supervisor:ended_in_call(notices, interrupted)
  local shell = assert(self.shell)
  local ending = shell:wait_for_end()
  local lost, at_exit = self:retire(not interrupted)
  local changes = self.saved and self.saved ~= at_exit and losses.changes(self.saved, at_exit)
  if changes then
    table.insert(lost, 1, changes)
  end
  if ending.ended_others and not interrupted then
    table.insert(lost, "the background processes that this call started")
  end
  self.carried:end_call(ending.code)
  self:report(lost, notices)
  if shell:is_lingering() then
    table.insert(notices, SURVIVORS)
  end
end

---Gives up the shell with its running command. The session goes on from its state before that call.
---@param notices string[]
function Supervisor:hand_over(notices)
  self.carried:end_call(0)
  self:report(self:release(), notices)
end

---After `close`, drops the state too.
function Supervisor:reset()
  if self.phase ~= "new" then
    self:clear("was reset")
  end
end

---Waits until the shell has saved the last call. Afterwards there is a ready shell, or none.
---@private
---@async
---@param notices string[]
---@param cancel pinsh.Event
function Supervisor:settle(notices, cancel)
  local shell = self.shell
  if not shell then
    return
  elseif shell:wait_until_ready(SAVE_PATIENCE_MS, cancel) then
    self.saved = not shell:has_checkpoint() and self.saved or nil
    return
  elseif cancel.fired and shell:is_saving() then
    errors.raise("CANCELLED", messages.CANCELLED_EARLY)
  end
  local code = shell:stop(bash.KILLED).code
  local lost = self:retire(true)
  if self.phase == "saved" then
    table.insert(notices, LOST_EARLIER:format(code, lost[1] and ". Lost: " .. table.concat(lost, "; ") or ""))
  else
    self.why_cleared = "ended between calls with code " .. code
  end
end

---Has a shell whose checkpoint failed, or was removed, write another.
---@private
---@async
---@param notices string[]
---@param cancel pinsh.Event
function Supervisor:save_again(notices, cancel)
  local shell = assert(self.shell)
  self.survivors:collect(shell)
  shell:repair_folder()
  self.live.state = nil
  shell:call({ request = requests.new(""), status = self.carried.status })
  self:settle(notices, cancel)
  if self.shell and self.shell:failed_to_save() then
    table.insert(notices, UNSAVED:format(self.setup.folder.path))
  end
end

---@private
---@async
---@param notices string[]
---@param cancel pinsh.Event
function Supervisor:prepare(notices, cancel)
  self:settle(notices, cancel)
  local repaired = self.setup.folder:repair()
  if self.shell and (repaired or self.shell:failed_to_save()) then
    self:save_again(notices, cancel)
  end
end

---Runs the trap on EXIT that `shell.startup` set, once: in the shell, or else in a new one with its state.
---@private
---@async
function Supervisor:run_exit_trap()
  if not self.exit_trap then
    return
  end
  local never = async.event()
  errors.try(self.prepare, self, {}, never)
  local trap = assert(self.exit_trap)
  self.exit_trap = nil
  errors.try(function()
    local options = { cwd = self:fallback(), saved = self.saved or trap.state }
    local shell = self.shell or options.saved and start.restored(self.setup, options, {}, never)
    if shell then
      shell:call({ request = requests.new(trap.action), status = self.carried.status }).done:wait(EXIT_TRAP_PATIENCE_MS)
    end
    if shell and shell ~= self.shell then
      shell:stop(bash.KILLED)
      self.survivors:adopt(shell)
    end
  end)
end

---@param report pinsh.BashReport
---@return boolean
local function is_posix(report)
  return report.flags:find(":", 1, true) ~= nil
end

---@private
---@async
---@param notices string[]
---@param cancel pinsh.Event
function Supervisor:start_shell(notices, cancel)
  local believed, replaces = self.cwd, self.phase ~= "new"
  self:leave_missing_directory(notices)
  if self.phase == "saved" then
    local options = { cwd = self.cwd, saved = self.saved, history = self.carried.history }
    self.shell = start.restored(self.setup, options, notices, cancel)
    if not self.shell then
      self:clear("left a checkpoint that could not be restored")
      self.setup.folder:repair()
    end
  end
  if not self.shell then
    self:run_exit_trap()
    self.shell = start.clean(self.setup, { cwd = self.cwd }, notices, cancel)
    local traps = self.setup.config.startup and self.shell:startup_traps() or {}
    self.carried, self.exit_trap = carried.new(traps.code), traps.on_exit and { action = traps.on_exit }
  end
  if self.why_cleared then
    table.insert(notices, IS_CLEAN:format(self.cwd, self.why_cleared))
  end
  self.phase, self.why_cleared, self.live = "live", nil, { unsaved = { descriptors = {} } }
  self.live.is_posix = is_posix(assert(self.shell:current_exchange().report))
  self.restart = replaces and { displaced = not fs.same_place(self.cwd, believed) } or nil
end

---Makes sure that there is a shell, and that it is ready.
---@async
---@param notices string[]
---@param cancel pinsh.Event
---@return pinsh.Bash
function Supervisor:ready(notices, cancel)
  self:prepare(notices, cancel)
  if not self.shell then
    self:start_shell(notices, cancel)
  end
  return assert(self.shell)
end

---Takes the session, with its state, to another workspace.
---@async
---@param folder string
---@param notices string[]
---@param cancel pinsh.Event
function Supervisor:move(folder, notices, cancel)
  self:prepare(notices, cancel)
  local shell = self.shell
  if shell then
    self.survivors:collect(shell)
    local request = requests.new("\\builtin cd -- " .. quote(folder))
    shell:call({ request = request, status = self.carried.status })
    self:settle(notices, async.event()) -- a cancellation would cost the shell
    self.live.pwd, self.live.directory, self.live.state = nil, nil, nil
  end
  if self.shell and not fs.same_place(self.shell:read_directory(SAVE_PATIENCE_MS) or folder, folder) then
    errors.raise("WORKDIR_NOT_FOUND", "The shell cannot enter the new workspace %s, so nothing was run.", folder)
  end
  self.home, self.cwd = folder, folder
  table.insert(notices, NEW_WORKSPACE:format(folder))
end

---@return boolean new no shell has started yet
function Supervisor:is_new()
  return self.phase == "new"
end

---@return pinsh.Restart? restart once, if the shell replaces another
function Supervisor:take_restart()
  local restart = self.restart
  self.restart = nil
  return restart
end

---@private
---@param read fun(): pinsh.Checkpoint?
---@return pinsh.StateView
function Supervisor:view(read)
  local shell, inherited = self.shell, nil
  return view.new(read, function()
    inherited = inherited
      or shell and shell:environment()
      or environment.build(self.setup.program, {}, { changes = self.setup.config.env })
    return inherited
  end)
end

---The state that the ready shell has now. It can be read until the call after the next has run.
---@return pinsh.StateView
function Supervisor:state()
  if not self.live.state then
    local read, saved = assert(self.shell):checkpoint_reader(), self.saved
    self.live.state = self:view(function()
      return read() or saved or self.saved
    end)
  end
  return self.live.state
end

---The state that the next command will meet. It starts no shell.
---@async
---@param is_clean? boolean the command gets a clean shell
---@param notices string[]
---@param cancel pinsh.Event
---@return pinsh.StateView
function Supervisor:next_state(is_clean, notices, cancel)
  if is_clean then
    return self:view(function() end)
  end
  self:settle(notices, cancel)
  local saved = self.saved
  return self.shell and self:state() or self:view(function()
    return saved
  end)
end

---The state for a job to start with.
---@async
---@param notices string[]
---@param cancel pinsh.Event
---@return pinsh.StateView
function Supervisor:state_for_job(notices, cancel)
  self:prepare(notices, cancel)
  local saved
  if self.setup.config.restoreState then
    if self.shell and self.shell:failed_to_save() then
      errors.raise("TEMP_UNAVAILABLE", NO_STATE_FOR_JOB, self.setup.folder.path)
    end
    saved = self.shell and self.shell:read_checkpoint() or self.saved
  end
  self.carried:correct(saved)
  return self:view(function()
    return saved
  end)
end

---Readies a call's or a job's request, and says what may hinder seeing into its pipelines.
---@param request pinsh.ShellRequest
---@return { has_traps: boolean, is_limited?: boolean }
function Supervisor:adapt(request)
  local live = self.live
  return { has_traps = self.carried:adapt(request), is_limited = live and (live.is_posix or live.unsaved.set_ulimit) }
end

---What the ready shell needs to run a command.
---@param request pinsh.ShellRequest
---@param state pinsh.StateView from before it
---@param notices string[]
---@return pinsh.Dispatch
function Supervisor:dispatch(request, state, notices)
  local live, stat = self.live, fs.stat(self.cwd)
  local remembered = self.carried:begin_call(request, state)
  -- Only an ordinary call's report tells where a new shell is.
  local is_inert = live.pwd ~= nil and not assert(self.shell):failed_to_save() and inert.is_inert(request, state)
  live.state = is_inert and state or nil
  losses.follow(live.unsaved, request.effects)
  local directory = stat and stat.dev .. ":" .. stat.ino
  local reenter = directory ~= live.directory
  live.directory = directory
  if not stat and not request.workdir then
    table.insert(notices, DIRECTORY_GONE:format(self.cwd))
  end
  return {
    request = request,
    status = self.carried.status,
    remembered = remembered,
    reenter = reenter,
    is_inert = is_inert,
  }
end

---Takes note of a call that the shell has outlived. Its report only shows whether the directory has changed; the
---checkpoint has the directory.
---@async
---@param report pinsh.BashReport
---@param notices string[]
function Supervisor:follow(report, notices)
  if not report.flags then
    self.carried:end_call(report.status, report.pipe_status)
    return
  elseif report.flags:find("r", 1, true) then
    table.insert(notices, RESTRICTED)
    self.live.is_restricted = true
    assert(self.shell):stop(report.status)
    self:ended_in_call(notices, true)
    return
  end
  local live = self.live
  live.is_posix = is_posix(report)
  self.carried:keep_changes(report.flags)
  self.carried:end_call(report.status, report.pipe_status)
  if report.pwd == (live.pwd or self.cwd) and report.pwd ~= "" then
    live.pwd = report.pwd
    return
  end
  local cwd = assert(self.shell):read_directory(SAVE_PATIENCE_MS) or platform.folder(report.pwd)
  live.pwd, live.directory, self.cwd = report.pwd, nil, path.is_absolute(cwd) and path.resolve(cwd) or self.cwd
end

---Takes note of a call that was answered with this code, and not run.
---@param status integer
function Supervisor:skip(status)
  self.carried:end_call(status)
end

---@return boolean
function Supervisor:has_background_processes()
  return self.shell ~= nil and self.shell:has_background_processes()
end

---Ends the shell. Its processes are left to the survivors.
---@async
function Supervisor:close()
  self:run_exit_trap()
  local shell = self.shell
  if shell then
    self.shell, self.phase = nil, "cleared"
    shell:stop(bash.KILLED)
    self.survivors:adopt(shell)
  end
end

return supervisor
