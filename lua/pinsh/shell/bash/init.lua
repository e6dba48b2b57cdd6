-- A bash process, with its own folder, pipes, scripts and checkpoint. Calls, jobs and terminals all run in one.
-- docs/architecture.md draws its states.
local async = require("pinsh.async")
local checkpoint = require("pinsh.shell.state.checkpoint")
local core = require("pinsh.core.process")
local env = require("pinsh.env")
local environment = require("pinsh.shell.bash.environment")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local inherited = require("pinsh.shell.state.inherited")
local platform = require("pinsh.shell.platform")
local protocol = require("pinsh.shell.bash.protocol")
local stopping = require("pinsh.shell.bash.stopping")
local stream = require("pinsh.shell.output.stream")
local uv = require("luv")

local bash = { KILLED = 137 }

local LINGER_POLL_MS = 250

-- For what a job has left running to end by itself, as the `tee` of `exec > >(tee log)` does.
local LAST_OUTPUT_MS = 500

---@alias pinsh.BashState "starting"|"saving"|"ready"|"running"|"stopping"|"lingering"|"closed"

---One command's run, or a shell's start.
---@class pinsh.Exchange
---@field streams pinsh.Stream[] none on a terminal
---@field done pinsh.Event at the shell's report or its end; never at the end of a pipe, which a child may hold open
---@field report? pinsh.BashReport if the shell has reported, and lives on

---@class pinsh.BashReport
---@field status integer
---@field pipe_status integer[] if a pipeline ended the command, and else empty
---@field flags? string its $- as the command left it, with a colon in POSIX mode; absent after an inert command
---@field pwd? string its $PWD, or "" if that is too long for a frame; absent after an inert command

---@class pinsh.BashEnding
---@field code integer
---@field ended_others? boolean its stop ended other processes too

---All that a bash needs of its session.
---@class pinsh.BashSetup
---@field program string the pinned bash
---@field find_program? fun(): string? after a failed start: the pinned bash, in a place from which it may run
---@field helper string the pinsh executable
---@field config pinsh.ShellConfig
---@field folder pinsh.Folder in which each bash gets one of its own
---@field spills pinsh.Spills

---@class pinsh.Bash
---@field closed pinsh.Event fires when its last process has ended
---@field package state pinsh.BashState
---@field package setup pinsh.BashSetup
---@field package folder pinsh.Folder
---@field package inherited table<string, string> its environment
---@field package unchanged pinsh.Inherited
---@field package child pinsh.core.Process
---@field package last_wide_exits? pinsh.WideExit[] once it is closed
---@field package relay? pinsh.Relay
---@field package exchange pinsh.Exchange the latest
---@field package settled pinsh.Event fires when it is no longer starting or saving
---@field package ended pinsh.Event fires when it is no longer stopping
---@field package ending? pinsh.BashEnding from "stopping" on
---@field package saved_stamp? string of its newest whole checkpoint
---@field package older_stamp? string of the one before
---@field package unsaved? boolean the checkpoint of its last call failed
---@field package captures pinsh.core.Capture[]
---@field package late table<integer, pinsh.Stream> what a capture gets outside any exchange
---@field package keeps_background? boolean
---@field package frames_left integer of the report and the checkpoint, before it is ready
local Bash = {}
Bash.__index = Bash

---@class pinsh.BashOptions
---@field cwd string
---@field saved? pinsh.Checkpoint the state to start with
---@field history? string[]
---@field startup? string the deployer's bash, for a clean shell
---@field own_tmp? boolean a temp folder of its own instead of the session's
---@field display? pinsh.Display with `request`: run that on a terminal, and exit
---@field request? pinsh.ShellRequest

---@package
---@param dispatch? pinsh.Dispatch
---@return string stamp whose checkpoint will not overwrite the newest whole one
function Bash:new_stamp(dispatch)
  local file = self.saved_stamp and self.saved_stamp:sub(-1) == "0" and 1 or 0
  return protocol.stamp(assert(uv.random(6)), file, dispatch)
end

---@package
---@param spills? pinsh.Spills
---@return pinsh.Exchange
function Bash:begin_exchange(spills)
  self.exchange = { streams = {}, done = async.event() }
  for index, capture in ipairs(self.captures) do
    self.exchange.streams[index] = stream.new(stream.NAMES[index], capture, spills)
  end
  return self.exchange
end

---@package
---@param index integer
---@return pinsh.Stream
function Bash:late_stream(index)
  self.late[index] = self.late[index] or stream.new(stream.NAMES[index], self.captures[index], self.setup.spills)
  return self.late[index]
end

---Waits for the frame that says whether the checkpoint with this stamp was written.
---@package
---@param stamp string
function Bash:expect_checkpoint(stamp)
  self.captures[1]:expect(protocol.MARKER .. stamp, function(status)
    if self.state == "stopping" then
      return
    end
    self.unsaved = status ~= "0"
    if not self.unsaved then
      self.saved_stamp, self.older_stamp = stamp, self.saved_stamp
    end
    self:after_frames()
  end)
end

---Goes on from the loop: inside a frame's callback, the next call would take the rest of that read for its own output.
---@package
---@param done? pinsh.Event of the exchange that they end
function Bash:after_frames(done)
  self.frames_left = self.frames_left - 1
  local settled = self.frames_left == 0 and self.settled
  if settled then
    self.state = "ready"
  end
  async.after(0, function()
    if settled then
      settled:fire()
    end
    if done then
      done:fire()
    end
  end)
end

---Ends the exchange when both streams have had the frame with this stamp.
---@package
---@param stamp string
---@param saves boolean a checkpoint follows
function Bash:expect_report(stamp, saves)
  local exchange, open, report = self.exchange, #self.captures, nil
  self.settled, self.frames_left = async.event(), saves and 2 or 1
  for index, output in ipairs(exchange.streams) do
    output.capture:expect(protocol.MARKER .. stamp, function(trailer)
      output:finish()
      if index == 1 then
        report = protocol.read_report(stamp, trailer)
        if saves then
          self:expect_checkpoint(stamp)
        end
      end
      open = open - 1
      if open == 0 and self.state ~= "stopping" then
        exchange.report, self.state = report, "saving"
        self:after_frames(exchange.done)
      end
    end)
  end
end

---The first lines of the shell's input, or on a terminal all of them. Bash reads a pipe a byte at a time, so most of
---the work is in a file that they source.
---@package
---@param options pinsh.BashOptions
---@param setup string
---@return string
function Bash:first_lines(options, setup)
  local folder, terminal = self.folder, options.display ~= nil
  local parts = { setup = setup, startup = options.startup }
  parts.restore = options.saved
    and require("pinsh.shell.state.restore").script(options.saved, self.inherited, {
      history = options.history,
      terminal_changes = terminal and environment.terminal_changes(self.setup.config.env) or nil,
    })
  if terminal then
    parts.finish = protocol.BEGIN_TERMINAL
    return protocol.start(folder, parts) .. "\n" .. protocol.job(folder, assert(options.request), { terminal = true })
  end
  local stamp = self:new_stamp()
  parts.finish, parts.takes_calls = protocol.report_start(stamp), not options.request
  if parts.takes_calls and options.startup then
    parts.finish = require("pinsh.shell.bash.startup_traps").record(folder) .. "\n" .. parts.finish
  end
  self:expect_report(stamp, not options.request)
  if options.request then
    return protocol.start(folder, parts) .. "\n"
  end
  protocol.install(folder, #self.unchanged.code)
  parts.finish = parts.finish .. protocol.prepare_turns(folder, stamp)
  return protocol.start(folder, parts) .. "; " .. protocol.take_turns(folder) .. self.unchanged.code
end

---Starts the process. One on pipes waits for its first lines, so its files are written while the system loads it.
---@package
---@async
---@param options pinsh.BashOptions
function Bash:launch(options)
  local setup, display = self.setup, options.display
  local tmp = setup.folder.tmp
  if options.own_tmp then
    self.folder:repair()
    tmp = self.folder.tmp
  end
  local system = platform.setup({ path = setup.folder.path, tmp = tmp }, options.cwd, display ~= nil)
  self.inherited = environment.build(setup.program, system.variables, {
    changes = setup.config.env,
    terminal = display ~= nil,
  })
  self.unchanged = inherited.new(self.inherited, setup.config.env)
  local argv, variables = { setup.program, "--norc", "--noprofile", "-s" }, env.lines(self.inherited)
  if display then
    argv[4], argv[5] = "-c", 'eval "$PINSH_START"'
    table.insert(variables, "PINSH_START=" .. self:first_lines(options, system.lines))
  end
  local child, problem = core.start({
    argv = argv,
    env = variables,
    cwd = system.cwd,
    own_console = true,
    swept = true,
    blocking_input = not options.request,
    columns = display and display.columns,
    rows = display and display.rows,
    helper = setup.helper,
    stdout = display and display.sink or self.captures[1],
    stderr = display and display.sink or self.captures[2],
    on_exit = function(code)
      async.spawn(self.stop, self, code, true)
    end,
  })
  self.child = child
    or errors.raise("SHELL_UNAVAILABLE", "Cannot start %s in %s (%s).", setup.program, options.cwd, problem)
  if not display then
    self.child:write(self:first_lines(options, system.lines))
  end
end

---Starts a bash. With `request` it is for that one command, and otherwise for a session's calls.
---@async
---@param setup pinsh.BashSetup
---@param options pinsh.BashOptions
---@return pinsh.Bash
function bash.start(setup, options)
  local self = setmetatable({ setup = setup, captures = {}, late = {} }, Bash)
  self.state = options.display and "running" or "starting"
  self.settled, self.ended, self.closed = async.event(), async.event(), async.event()
  for index, name in ipairs(options.display and {} or stream.NAMES) do
    self.captures[index] = stream.capture(setup.config, name, function()
      local output = self.exchange.streams[index]
      if output.capture ~= self.captures[index] then
        output = self:late_stream(index)
      end
      output:save()
    end)
  end
  self:begin_exchange()
  self.folder = setup.folder:new_child()
  self.relay = not options.display and platform.relay(self.folder, options.request and { 1, 2 } or { 31, 32 }) or nil
  local ok, problem = errors.try(self.launch, self, options)
  if not ok then
    if self.child then
      self:close()
    end
    self.folder:remove()
    local program = problem.code == "SHELL_UNAVAILABLE" and setup.find_program and setup.find_program()
    if program and program ~= setup.program then
      setup.program = program
      return bash.start(setup, options)
    end
    error(problem)
  end
  return self
end

---Runs a call in a session's shell that is ready.
---@param dispatch pinsh.Dispatch
---@param spills? pinsh.Spills
---@return pinsh.Exchange
function Bash:call(dispatch, spills)
  local stamp = self:new_stamp(dispatch)
  dispatch.relay = self.relay
  local block = protocol.call(self.folder, dispatch, stamp)
  if self.setup.config.restoreState then
    self.child:spare()
  end
  self.state = "running"
  self:begin_exchange(spills)
  self:expect_report(stamp, not dispatch.is_inert)
  self.child:write(dispatch.is_inert and block or block .. self.unchanged.code)
  return self.exchange
end

---Runs the one command of a job's shell that is ready.
---@param request pinsh.ShellRequest
---@param spills pinsh.Spills
function Bash:run_job(request, spills)
  local lines = protocol.job(self.folder, request, { relay = self.relay })
  self.state = "running"
  self:begin_exchange(spills)
  self.child:write(lines)
  self.child:end_input()
end

---@return pinsh.Exchange exchange the latest
function Bash:current_exchange()
  return self.exchange
end

---@async
---@param ms integer
---@param cancel? pinsh.Event
---@return boolean ready
function Bash:wait_until_ready(ms, cancel)
  if self.state ~= "ready" then
    self.settled:wait(ms, cancel)
  end
  return self.state == "ready"
end

---@return boolean running its command
function Bash:is_running()
  return self.state == "running"
end

---@return boolean
function Bash:is_saving()
  return self.state == "saving"
end

---@return boolean lingering bash is gone, and processes that it started are not
function Bash:is_lingering()
  return self.state == "lingering"
end

---@return integer[] pids of the shell and all that it has started, while it runs
function Bash:pids()
  return self:is_running() and self.child:list(true) or {}
end

---@return boolean
function Bash:has_background_processes()
  return self.state == "ready" and #self.child:list(true) > 1
end

---@return table<string, string> variables that it was started with
function Bash:environment()
  return self.inherited
end

---Types into the terminal, while the command runs.
---@param bytes string
function Bash:type(bytes)
  if self.state == "running" then
    self.child:write(bytes)
  end
end

---@return boolean? waiting a process is blocked on reading the terminal; nil if the system cannot tell
---@return boolean polling if not, one is reading all the same, but will soon go on by itself
function Bash:wants_input()
  return self.child:wants_input()
end

---@return integer? bytes the most of one typed line that the terminal would now pass on, if it has a limit
function Bash:line_limit()
  return self.child:line_limit()
end

---Delivers the output that is waiting in the pipes now.
function Bash:drain()
  self.child:drain()
end

---Writes its scripts again, if a command has removed them.
function Bash:repair_folder()
  if not fs.type(self.folder.path .. "/exit.bash") then
    fs.make_folders(self.folder.path)
    errors.try(protocol.install, self.folder, #self.unchanged.code)
  end
end

function Bash:remove_folder()
  self.folder:remove()
end

---@return pinsh.StartupTraps traps of a session's shell that has run `shell.startup`
function Bash:startup_traps()
  return require("pinsh.shell.bash.startup_traps").read(self.folder)
end

---@return boolean
function Bash:has_checkpoint()
  return self.saved_stamp ~= nil
end

---@return boolean failed to write the checkpoint of its last call
function Bash:failed_to_save()
  return self.unsaved or false
end

---@return fun(): pinsh.Checkpoint? read gives the checkpoint that is the newest now, until two more have been written
function Bash:checkpoint_reader()
  local stamp = self.saved_stamp
  return function()
    return stamp and self.unchanged:read_checkpoint(self.folder, stamp)
  end
end

---@return pinsh.Checkpoint? saved what it wrote as it ended
function Bash:read_exit_checkpoint()
  return self.unchanged:read_checkpoint(self.folder, checkpoint.EXIT_STAMP)
end

---Waits for the checkpoint of the last call, and reads only its directory.
---@async
---@param ms integer
---@return string?
function Bash:read_directory(ms)
  return self:wait_until_ready(ms) and not self.unsaved and checkpoint.read_cwd(self.folder, self.saved_stamp) or nil
end

---@return pinsh.Checkpoint? saved the newest that is whole
---@return boolean? stale it is older than the last call that the shell finished
function Bash:read_checkpoint()
  local newest = self.saved_stamp and self.unchanged:read_checkpoint(self.folder, self.saved_stamp)
  if newest then
    return newest, self.unsaved
  end
  return self.older_stamp and self.unchanged:read_checkpoint(self.folder, self.older_stamp), self.saved_stamp ~= nil
end

---Gives what has arrived outside any exchange.
---@return pinsh.Stream[]
function Bash:take_late_output()
  if self.state == "ready" or self.state == "lingering" then
    self.child:drain()
  end
  local late = {}
  for index, capture in ipairs(self.captures) do
    if capture:sizes() > 0 then
      table.insert(late, self:late_stream(index))
      late[#late]:finish()
      self.late[index] = nil
    end
  end
  return late
end

---@return pinsh.WideExit[] exits of the Windows programs that it has started since this was last asked
function Bash:take_wide_exits()
  return self.last_wide_exits or self.child:take_wide_exits()
end

---Kills whatever is left, and lets go of the pipes.
function Bash:close()
  if self.state ~= "closed" then
    self.state = "closed"
    self.child:drain()
    self.last_wide_exits = self.child:take_wide_exits()
    self.child:close()
    self.closed:fire()
  end
end

---Holds the pipes open until the last process has ended.
---@package
function Bash:linger()
  self.state = "lingering"
  self.child:end_input()
  local function close_if_empty()
    if self.child:all_ended() then
      self:close()
    end
  end
  local stop_looking = async.after(LINGER_POLL_MS, close_if_empty, LINGER_POLL_MS)
  self.closed:on(function()
    stop_looking()
  end)
  close_if_empty()
end

---From now on, what the command leaves running outlives the shell, unless the command is stopped. It is a job's.
function Bash:keep_background()
  self.keeps_background = true
end

---@return integer[] pids of the shell and of what its last command started, as far as they still run
function Bash:own_processes()
  local pids = self.state ~= "closed" and self.child:list() or {}
  return self.relay and self.relay:others(self.child, pids) or pids
end

---@package
---@async
function Bash:flush_relay()
  if self.relay then
    self.relay:flush(self.child, function(all)
      return self.state ~= "closed" and self.child:list(all) or {}
    end)
  end
end

---@async
function Bash:stop_own_processes()
  stopping.ask(self.child, self.setup, function()
    return self:own_processes()
  end)
  self:flush_relay()
  if self.state ~= "closed" then
    self.child:kill()
  end
end

---Ends the shell and what its running command started. Processes of earlier calls live on.
---@async
---@param code integer the exit code, unless it has one
---@param exited? boolean the shell itself has ended already
---@return pinsh.BashEnding
function Bash:stop(code, exited)
  if self.ending then
    return self:wait_for_end()
  end
  local ending = { code = code }
  local child, idle = self.child, self.state == "ready" or self.state == "saving"
  self.unsaved = self.unsaved or self.state == "saving"
  self.state, self.ending = "stopping", ending
  if exited then
    self:flush_relay()
  elseif self.relay and not idle then
    self.relay:wait_until_started()
  end
  if self.keeps_background and (exited or idle) then
    if not exited then
      uv.kill(child:pid(), "sigkill")
    end
    stopping.wait(LAST_OUTPUT_MS, function()
      return not self:own_processes()[1]
    end)
  elseif exited or not idle then
    ending.ended_others = #self:own_processes() > (exited and 0 or 1)
    self:stop_own_processes()
  else
    if self.setup.config.restoreState then
      child:spare()
    end
    child:kill()
  end
  child:drain()
  for _, output in ipairs(self.exchange.streams) do
    output:finish()
  end
  self:linger()
  self.exchange.done:fire()
  self.settled:fire()
  self.ended:fire()
  return ending
end

---@async
---@return pinsh.BashEnding
function Bash:wait_for_end()
  self.ended:wait()
  return assert(self.ending)
end

---Ends the processes of earlier calls, while the shell may go on with its command.
---@async
function Bash:stop_survivors()
  local function survivors()
    local pids, own = {}, {}
    if self.state == "closed" then
      return pids
    elseif self.state == "lingering" then
      return self.child:list(true)
    end
    for _, pid in ipairs(self.child:list()) do
      own[pid] = true
    end
    for _, pid in ipairs(self.child:list(true)) do
      if not own[pid] then
        table.insert(pids, pid)
      end
    end
    return pids
  end
  stopping.ask(self.child, self.setup, survivors)
  if self.state == "lingering" then
    self:close()
  end
  for _, pid in ipairs(survivors()) do
    uv.kill(pid, "sigkill")
  end
end

return bash
