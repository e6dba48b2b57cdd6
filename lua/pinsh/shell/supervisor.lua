-- Keeps a session supplied with a shell. Each new one gets the last one's state where that can be had, and the call
-- that loses something is told what.
local bash = require("pinsh.shell.bash")
local checkpoint = require("pinsh.shell.state.checkpoint")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local losses = require("pinsh.shell.state.losses")
local notice = require("pinsh.shell.notices")
local path = require("pinsh.path")
local platform = require("pinsh.shell.platform")
local protocol = require("pinsh.shell.bash.protocol")
local request = require("pinsh.shell.request")
local start = require("pinsh.shell.bash.start")

local keeper = {}

local HISTORY_SIZE, REMEMBERED_BYTES = 500, 4096
local SAVE_PATIENCE_MS = 60000

local LOST = "The next call gets a new shell with this one's state. Lost: %s."
local LOST_EARLIER = "The last shell ended between calls with code %d, and this one has its state%s."
local WILL_BE_CLEAN = "The next call gets a clean shell in %s: this one's state and temp files are gone."
local IS_CLEAN = "This is a clean shell in %s, as the last one %s. Its state and temp files are gone."
local SURVIVORS = "Background processes of earlier calls still run, but `wait`, `jobs` and `%1` no longer know them."
local MOVED = "The shell's directory %s no longer exists, so the new shell starts in %s."
local DIRECTORY_GONE = "The shell's directory %s no longer exists."
local UNSAVED = "The shell's state cannot be saved in %s, which may be full. A timeout would lose its latest changes."
local NO_STATE_FOR_JOB = "Nothing was run: a job needs the shell's state, which cannot be saved in %s. It may be full."

---@class pinsh.Keeper
---@field cwd string the session's directory
---@field status integer of the last command
---@field shell? pinsh.Bash
---@field saved? pinsh.Checkpoint the state for the next shell, or what this one began with until it has saved its own
---@field private session pinsh.Session
---@field private home string where a clean shell starts
---@field private history string[]
---@field private pwd? string $PWD at the last report
---@field private directory? string which directory `cwd` named at the last call
---@field private traced? boolean a command in this shell has named the DEBUG trap
---@field private did pinsh.UnsavedDeeds of the present shell
---@field private restarting? boolean the next shell replaces another
---@field private why_clean? string completes "the last one ...", if no call has said yet that its state is gone
local Keeper = {}
Keeper.__index = Keeper

---@param session pinsh.Session
---@param home string
---@return pinsh.Keeper
function keeper.new(session, home)
  return setmetatable({ session = session, home = home, cwd = home, status = 0, history = {} }, Keeper)
end

---@private
---@return string folder the session's first directory, or what is left of the way to it
function Keeper:fallback()
  local folder = self.home
  while fs.type(folder) ~= "directory" and path.parent(folder) ~= folder do
    folder = path.parent(folder)
  end
  return folder
end

---Moves to the fallback if the session's directory is gone.
---@private
---@param notices string[]
---@return boolean moved
function Keeper:leave_missing_directory(notices)
  if fs.type(self.cwd) == "directory" then
    return false
  end
  table.insert(notices, MOVED:format(self.cwd, self:fallback()))
  self.cwd = self:fallback()
  return true
end

---Lets go of the shell, and keeps the state that the next one will get.
---@private
---@param at_exit? pinsh.Checkpoint what it saved as it ended
---@param keep_changes? boolean `at_exit` is that state, rather than what the last whole call left
---@return string[] lost
function Keeper:release(at_exit, keep_changes)
  local shell, lost, stale = assert(self.shell), {}, false
  local saved = keep_changes and at_exit or nil
  if not saved then
    local newest, is_stale = shell:read_checkpoint()
    saved, stale = newest or self.saved, is_stale or not newest
  end
  self.shell, self.restarting = nil, true
  self.saved = self.session.config.restoreState and saved or nil
  self.cwd = self.saved and self.saved.cwd or self:fallback()
  if self.saved then
    lost = losses.unsaved(self.saved, at_exit, self.did)
    if stale then
      table.insert(lost, 1, "the changes of its last calls")
    end
  else
    self.session:drop_temp_files()
  end
  return lost
end

---@private
---@param lost string[]
---@param notices string[]
function Keeper:report(lost, notices)
  if not self.saved then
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
function Keeper:retire(keep_changes)
  local shell = assert(self.shell)
  local at_exit = checkpoint.read(shell.folder, checkpoint.EXIT_STAMP)
  local lost = self:release(at_exit, keep_changes)
  shell.folder:remove()
  self.session.survivors:adopt(shell)
  return lost, at_exit
end

---The running call has ended the shell, or has been stopped with it.
---@param notices string[]
---@param interrupted boolean so its changes are not kept
function Keeper:ended_in_call(notices, interrupted)
  local shell = assert(self.shell)
  local lost, at_exit = self:retire(not interrupted)
  local changes = self.saved and self.saved ~= at_exit and losses.changes(self.saved, at_exit)
  if changes then
    table.insert(lost, 1, changes)
  end
  if shell.ended_others and not interrupted then
    table.insert(lost, "the background processes that this call started")
  end
  self:report(lost, notices)
  if shell.state == "lingering" then
    table.insert(notices, SURVIVORS)
  end
end

---Gives up the shell with its running command. The session goes on from its state before that call.
---@param notices string[]
function Keeper:hand_over(notices)
  self:report(self:release(), notices)
end

---After `close`, drops the state too, so that the next shell is clean.
function Keeper:reset()
  if self.restarting then
    self.session:drop_temp_files()
    self.saved, self.why_clean, self.cwd = nil, "was reset", self:fallback()
  end
end

---Waits until the shell has saved the last call. Afterwards there is a ready shell, or none.
---@private
---@async
---@param notices string[]
---@param cancel pinsh.Event
function Keeper:settle(notices, cancel)
  local shell = self.shell
  if not shell then
    return
  end
  if shell.state ~= "ready" and not shell.settled:wait(SAVE_PATIENCE_MS, cancel) and cancel.fired then
    errors.raise("CANCELLED", notice.CANCELLED_EARLY)
  end
  if shell.state == "ready" then
    self.saved = not shell.saved_stamp and self.saved or nil
    return
  end
  shell:stop(bash.KILLED)
  local lost = self:retire(true)
  if self.saved then
    table.insert(
      notices,
      LOST_EARLIER:format(shell.exit_code, lost[1] and ". Lost: " .. table.concat(lost, "; ") or "")
    )
  else
    self.why_clean = "ended between calls with code " .. shell.exit_code
  end
end

---Has a shell whose checkpoint failed, or was removed, write another.
---@private
---@async
---@param notices string[]
---@param cancel pinsh.Event
function Keeper:save_again(notices, cancel)
  local shell = assert(self.shell)
  self.session.survivors:collect(shell)
  if not fs.type(shell.folder.path .. "/exit.bash") then
    fs.make_folders(shell.folder.path)
    errors.try(protocol.install, shell.folder)
  end
  local turn = request.new("") --[[@as pinsh.Turn]]
  turn.status, turn.traced = self.status, true
  shell:call(turn)
  self:settle(notices, cancel)
  if self.shell and self.shell.unsaved then
    table.insert(notices, UNSAVED:format(self.session.folder.path))
  end
end

---@private
---@async
---@param notices string[]
---@param cancel pinsh.Event
function Keeper:prepare(notices, cancel)
  self:settle(notices, cancel)
  local repaired = self.session.folder:repair()
  if self.shell and (repaired or self.shell.unsaved) then
    self:save_again(notices, cancel)
  end
end

---Makes sure that there is a shell, and that it is ready.
---@async
---@param notices string[]
---@param cancel pinsh.Event
---@return boolean? restarted it replaces another
---@return boolean? displaced it is in another directory than the caller believes
function Keeper:ready(notices, cancel)
  self:prepare(notices, cancel)
  if self.shell then
    return false
  end
  local session, believed = self.session, self.cwd
  self:leave_missing_directory(notices)
  if self.saved then
    self.shell =
      start.restored(session, { cwd = self.cwd, saved = self.saved, history = self.history }, notices, cancel)
  end
  if self.saved and not self.shell then
    self.saved, self.cwd, self.why_clean = nil, self:fallback(), "left a checkpoint that could not be restored"
    session:drop_temp_files()
    session.folder:repair()
  end
  if not self.shell then
    self.shell = start.clean(session, { cwd = self.cwd }, notices, cancel)
    self.status, self.history = 0, {}
  end
  if self.why_clean then
    table.insert(notices, IS_CLEAN:format(self.cwd, self.why_clean))
  end
  local restarted = self.restarting
  self.restarting, self.why_clean, self.pwd, self.traced, self.did = nil, nil, nil, nil, { descriptors = {} }
  return restarted, restarted and self.cwd ~= believed
end

---The session's state, for a job to start with.
---@async
---@param notices string[]
---@param cancel pinsh.Event
---@return pinsh.Checkpoint? saved nil if it has none
function Keeper:state(notices, cancel)
  self:prepare(notices, cancel)
  if not self.session.config.restoreState then
    return nil
  elseif self.shell and self.shell.unsaved then
    errors.raise("TEMP_UNAVAILABLE", NO_STATE_FOR_JOB, self.session.folder.path)
  end
  return self.shell and self.shell:read_checkpoint() or self.saved
end

---What the shell needs to run a command.
---@param input pinsh.ShellRequest
---@param notices string[]
---@return pinsh.Turn
function Keeper:turn(input, notices)
  local command, stat = input.command, fs.stat(self.cwd)
  local remembered = #command <= REMEMBERED_BYTES and command or nil
  if remembered then
    table.insert(self.history, remembered)
  end
  if #self.history > HISTORY_SIZE then
    table.remove(self.history, 1)
  end
  self.traced = self.traced or input.effects.traps.DEBUG
  self.did.set_ulimit = self.did.set_ulimit or input.effects.sets_ulimit
  for name, is_open in pairs(input.effects.descriptors) do
    self.did.descriptors[name] = is_open or nil
  end
  local directory = stat and stat.dev .. ":" .. stat.ino
  local reenter = directory ~= self.directory
  self.directory = directory
  if not stat and not input.workdir then
    table.insert(notices, DIRECTORY_GONE:format(self.cwd))
  end
  return {
    command = command,
    script = input.script,
    effects = input.effects,
    stdin = input.stdin,
    workdir = input.workdir,
    status = self.status,
    remembered = remembered,
    reenter = reenter,
    traced = self.traced,
  }
end

---Finds the session's directory after a call. A frame only shows whether it has changed; the checkpoint has it.
---@async
---@param pwd string from the frame
function Keeper:follow(pwd)
  if pwd == self.pwd and pwd ~= "" then
    return
  end
  local shell = assert(self.shell)
  shell.settled:wait(SAVE_PATIENCE_MS)
  local saved = shell.state == "ready" and not shell.unsaved
  local cwd = saved and checkpoint.read_cwd(shell.folder, shell.saved_stamp) or platform.folder(pwd)
  self.pwd, self.directory, self.cwd = pwd, nil, path.is_absolute(cwd) and path.resolve(cwd) or self.cwd
end

---Ends the shell. Its processes are left to the session's survivors.
---@async
function Keeper:close()
  local shell = self.shell
  if shell then
    self.shell, self.restarting = nil, true
    shell:stop(bash.KILLED)
    shell.folder:remove()
    self.session.survivors:adopt(shell)
  end
end

return keeper
