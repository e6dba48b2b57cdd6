-- One call in the session's shell, until it ends, is stopped, or goes on as a job.
local async = require("pinsh.async")
local fs = require("pinsh.fs")
local limits = require("pinsh.shell.limits")
local messages = require("pinsh.shell.notices")
local uv = require("luv")

local calls = {}

local TIMED_OUT, CANCELLED, NOT_RUN = 124, 130, 1
local PROGRESS_MS = 500

-- On Windows, the first look at what a command waits for takes a while to be answered.
local LOOK_AHEAD_MS = 1500

---What a call came to, before it is put into words.
---@class pinsh.Outcome
---@field streams pinsh.Stream[] none if nothing ran, or if a job has them
---@field exit_code integer
---@field request? pinsh.ShellRequest
---@field notices? string[]
---@field cwd? string
---@field pipe_status? integer[] of the last pipeline in which an earlier stage failed
---@field shows_hidden? boolean a notice has output that a filter hid
---@field timed_out? boolean
---@field interrupted? boolean by a timeout or a cancellation
---@field restarted? boolean
---@field job? pinsh.Job
---@field waited? pinsh.Waited for that job, whose output is then the call's

---A command that is about to run, as a call or as a job.
---@class pinsh.Run
---@field call pinsh.Call
---@field request pinsh.ShellRequest
---@field cwd string where it starts
---@field state pinsh.StateView
---@field notices string[] for its result
---@field case pinsh.Case what the rules know of it
---@field review pinsh.Review
---@field pipes? pinsh.Pipes if it has pipelines

---What a call uses of its session.
---@class pinsh.CallContext
---@field config pinsh.ShellConfig
---@field supervisor pinsh.Supervisor
---@field spills pinsh.Spills
---@field jobs? pinsh.Jobs absent where a call cannot go on as one

---A call whose command has been sent.
---@class pinsh.Running: pinsh.Run
---@field shell pinsh.Bash
---@field exchange pinsh.Exchange

---Reports progress while a command runs, and cancels one whose output can no longer be passed through.
---@param call pinsh.Call
---@param streams pinsh.Stream[]
---@return pinsh.Stopper?
local function report_progress(call, streams)
  if not (call.progress or call.copy_to) then
    return nil
  end
  return async.after(PROGRESS_MS, function()
    local stdout, _, broken = streams[1].capture:sizes()
    if call.copy_to and broken then
      call.cancel:fire()
    elseif call.progress then
      call.progress(streams[1]:last_line() or ("%d bytes of output"):format(stdout + streams[2].capture:sizes()))
    end
  end, PROGRESS_MS)
end

---@param context pinsh.CallContext
---@param shell pinsh.Bash
---@param run pinsh.Run
---@return pinsh.Running
local function send(context, shell, run)
  local copy_to, dispatch = run.call.copy_to, context.supervisor:dispatch(run.request, run.state, run.notices)
  local running = run
  ---@cast running pinsh.Running
  running.shell, running.exchange = shell, shell:call(dispatch, not copy_to and context.spills or nil)
  for index, file in ipairs(copy_to or {}) do
    running.exchange.streams[index].capture:spill(file, math.maxinteger)
  end
  return running
end

---@async
---@param running pinsh.Running
---@param ms integer
---@return boolean ended
---@return boolean? read_console if not, it is waiting for a key that cannot come
local function wait_for_end(running, ms)
  local shell, done, cancel = running.shell, running.exchange.done, running.call.cancel
  local ahead = math.min(LOOK_AHEAD_MS, ms // 2)
  if not done:wait(ms - ahead, cancel) and not cancel.fired and shell:is_running() then
    shell:wants_input()
    done:wait(ahead, cancel)
  end
  -- A shell that is stopping has exited by itself, and only its leftovers take time.
  if not shell:is_running() then
    return true
  end
  return false, (shell:wants_input())
end

---@async
---@param context pinsh.CallContext
---@param running pinsh.Running
---@param limit integer
---@return pinsh.Outcome
local function interrupt(context, running, limit)
  local timed_out = not running.call.cancel.fired
  local code = timed_out and TIMED_OUT or CANCELLED
  table.insert(running.notices, timed_out and messages.timed_out(limit, context.jobs ~= nil) or messages.CANCELLED)
  running.shell:stop(code)
  context.supervisor:ended_in_call(running.notices, true)
  return { streams = running.exchange.streams, exit_code = code, timed_out = timed_out, interrupted = true }
end

---@async
---@param supervisor pinsh.Supervisor
---@param running pinsh.Running
---@return pinsh.Outcome
local function conclude(supervisor, running)
  local exchange = running.exchange
  if not exchange.report then
    supervisor:ended_in_call(running.notices, false)
    return { streams = exchange.streams, exit_code = running.shell:wait_for_end().code }
  end
  local before = supervisor.cwd
  supervisor:follow(exchange.report, running.notices)
  if running.request.workdir and not fs.same_place(supervisor.cwd, before) then
    table.insert(running.notices, messages.stranded(before, supervisor.cwd))
  end
  return { streams = exchange.streams, exit_code = exchange.report.status }
end

---@async
---@param context pinsh.CallContext
---@param shell pinsh.Bash
---@param run pinsh.Run
---@return pinsh.Outcome
local function execute(context, shell, run)
  local limit, yield = limits.of_call(context.config, context.jobs ~= nil, run.call, run.notices)
  local running = send(context, shell, run)
  local _ <close> = report_progress(run.call, running.exchange.streams)
  uv.update_time()
  local deadline = uv.now() + limit
  local outcome = yield and require("pinsh.shell.jobs.handover").attempt(context, running, yield)
  if outcome then
    return outcome
  end
  local ended, read_console = wait_for_end(running, math.max(deadline - uv.now(), 0))
  local streams, report = running.exchange.streams, running.exchange.report
  local _ <close> = run.pipes
  -- Before the stop, which would look like the failure of each stage.
  local piped = run.pipes and run.pipes:report(streams, report and report.pipe_status, not ended)
  outcome = ended and conclude(context.supervisor, running) or interrupt(context, running, limit)
  if piped then
    table.move(piped.notices, 1, #piped.notices, #run.notices + 1, run.notices)
    outcome.pipe_status, outcome.shows_hidden = piped.codes, piped.hidden[1] ~= nil
  end
  run.review(run.notices, {
    streams = streams,
    exit_code = outcome.exit_code,
    failed = outcome.exit_code ~= 0 or outcome.pipe_status ~= nil,
    hidden = piped and piped.hidden,
    cwd = context.supervisor.cwd,
    read_console = read_console,
    wide_exits = running.shell:take_wide_exits(),
  })
  return outcome
end

---@async
---@param context pinsh.CallContext
---@param shell pinsh.Bash the supervisor's, which is ready
---@param run pinsh.Run
---@return pinsh.Outcome
function calls.run(context, shell, run)
  local restart, outcome = context.supervisor:take_restart(), { streams = {}, exit_code = NOT_RUN }
  if restart and restart.displaced and not run.request.workdir then
    table.insert(run.notices, messages.NOT_RUN)
    context.supervisor:skip(NOT_RUN)
  else
    outcome = execute(context, shell, run)
  end
  outcome.restarted = restart ~= nil
  return outcome
end

return calls
