-- One call in the session's shell, until it ends, is stopped, or goes on as a job.
local async = require("pinsh.async")
local checkpoint = require("pinsh.shell.state.checkpoint")
local limits = require("pinsh.shell.limits")
local notice = require("pinsh.shell.notices")
local review = require("pinsh.shell.rules")
local uv = require("luv")
local waiting = require("pinsh.shell.jobs.waiting")

local TIMED_OUT, CANCELLED = 124, 130
local WATCH_MS = 500

-- On Windows, the first look at what a command waits for takes a while to be answered.
local LOOK_AHEAD_MS = 1500

---What a call came to, before it is put into words.
---@class pinsh.Outcome
---@field streams pinsh.Stream[] none if nothing ran, or if a job has them
---@field exit_code integer
---@field notices? string[]
---@field cwd? string
---@field timed_out? boolean
---@field interrupted? boolean by a timeout or a cancellation
---@field restarted? boolean
---@field job? pinsh.Job
---@field waited? pinsh.Waited for that job, whose output is then the call's

---Reports progress while a command runs, and cancels one whose output can no longer be passed through.
---@param call pinsh.Call
---@param exchange pinsh.Exchange
---@return pinsh.Stopper?
local function watch(call, exchange)
  if not (call.progress or call.copy_to) then
    return nil
  end
  return async.after(WATCH_MS, function()
    local stdout, _, broken = exchange.streams[1].capture:sizes()
    if call.copy_to and broken then
      call.cancel:fire()
    elseif call.progress then
      local last_line = exchange.streams[1]:last_line()
      call.progress(last_line or ("%d bytes of output"):format(stdout + exchange.streams[2].capture:sizes()))
    end
  end, WATCH_MS)
end

---A call whose command has been sent.
---@class pinsh.Running
---@field session pinsh.Session
---@field call pinsh.Call
---@field input pinsh.ShellRequest
---@field shell pinsh.Bash
---@field exchange pinsh.Exchange
---@field review async fun(notices: string[], ending: pinsh.Ending)

---@param session pinsh.Session
---@param call pinsh.Call
---@param input pinsh.ShellRequest
---@return pinsh.Running
local function send(session, call, input)
  local keeper = session.keeper
  local shell, turn = assert(keeper.shell), keeper:turn(input, session.notices)
  local stamp, before = shell.saved_stamp, nil
  local function state_before()
    before = before or stamp and checkpoint.read(shell.folder, stamp) or keeper.saved
    return before
  end
  local running = { session = session, call = call, input = input, shell = shell }
  local placed = { command = input.command, script = input.script, workdir = input.workdir or keeper.cwd }
  running.review = review.prepare(session, shell, placed, state_before)
  running.exchange = shell:call(turn, not call.copy_to and session.spills or nil)
  for index, file in ipairs(call.copy_to or {}) do
    running.exchange.streams[index].capture:spill(file, math.maxinteger)
  end
  return running
end

---Waits until it is time to hand the command over, and does so if it still runs.
---@async
---@param running pinsh.Running
---@param yield_ms integer
---@return pinsh.Outcome? outcome nil if it stays a call
local function hand_over_in_time(running, yield_ms)
  local session, call, exchange = running.session, running.call, running.exchange
  local waited = waiting.for_streams(exchange, call, yield_ms)
  if running.shell.state ~= "running" or call.cancel.fired then
    if call.arguments["until"] then
      table.insert(session.notices, waiting.verdict(waited))
    end
    return nil
  end
  local job, refusal = session.jobs:adopt(call, running.input, running.shell, running.review)
  if not job then
    table.insert(session.notices, notice.not_handed_over(assert(refusal)))
    return nil
  end
  table.insert(session.notices, notice.handed_over(job.id, session.config.restoreState))
  if call.arguments.timeoutMs then
    table.insert(session.notices, notice.TIMEOUT_IGNORED)
  end
  session.keeper:hand_over(session.notices)
  job:follow()
  return { streams = {}, exit_code = 0, job = job, waited = waited }
end

---@async
---@param running pinsh.Running
---@param ms integer
---@return boolean ended
---@return boolean? read_console if not, it is waiting for a key that cannot come
local function wait_for_end(running, ms)
  local shell, done, cancel = running.shell, running.exchange.done, running.call.cancel
  local ahead = math.min(LOOK_AHEAD_MS, ms // 2)
  if not done:wait(ms - ahead, cancel) and not cancel.fired and shell.state == "running" then
    shell.child:wants_input()
    done:wait(ahead, cancel)
  end
  -- A shell that is stopping has exited by itself, and only its leftovers take time.
  if shell.state ~= "running" then
    return true
  end
  return false, (shell.child:wants_input())
end

---@async
---@param running pinsh.Running
---@param limit integer
---@return pinsh.Outcome
local function interrupt(running, limit)
  local session, timed_out = running.session, not running.call.cancel.fired
  local code = timed_out and TIMED_OUT or CANCELLED
  table.insert(session.notices, timed_out and notice.timed_out(limit, session.offers_jobs) or notice.CANCELLED)
  running.shell:stop(code)
  session.keeper:ended_in_call(session.notices, true)
  return { streams = running.exchange.streams, exit_code = code, timed_out = timed_out, interrupted = true }
end

---@async
---@param running pinsh.Running
---@return pinsh.Outcome
local function conclude(running)
  local keeper, notices, exchange = running.session.keeper, running.session.notices, running.exchange
  if not exchange.status then
    running.shell.ended:wait()
    keeper:ended_in_call(notices, false)
    return { streams = exchange.streams, exit_code = assert(running.shell.exit_code) }
  end
  local before = keeper.cwd
  keeper:follow(exchange.pwd or "")
  if running.input.workdir and keeper.cwd ~= before then
    table.insert(notices, notice.stranded(before, keeper.cwd))
  end
  return { streams = exchange.streams, exit_code = exchange.status }
end

---@async
---@param session pinsh.Session
---@param call pinsh.Call
---@param input pinsh.ShellRequest
---@return pinsh.Outcome
local function run(session, call, input)
  local limit, yield_ms = limits.of_call(session, call, session.notices)
  local running = send(session, call, input)
  local _ <close> = watch(call, running.exchange)
  uv.update_time()
  local deadline = uv.now() + limit
  local outcome = yield_ms and hand_over_in_time(running, yield_ms)
  if outcome then
    return outcome
  end
  local ended, read_console = wait_for_end(running, math.max(deadline - uv.now(), 0))
  outcome = ended and conclude(running) or interrupt(running, limit)
  running.review(session.notices, {
    streams = outcome.streams,
    exit_code = outcome.exit_code,
    cwd = session.keeper.cwd,
    read_console = read_console,
  })
  return outcome
end

---@async
---@param session pinsh.Session
---@param call pinsh.Call
---@param input pinsh.ShellRequest
---@return pinsh.Outcome
return function(session, call, input)
  local keeper = session.keeper
  local restarted, displaced = keeper:ready(session.notices, call.cancel)
  session.survivors:collect(assert(keeper.shell))
  session.survivors:report(session.notices)
  local outcome = { streams = {}, exit_code = 1 }
  if displaced and not input.workdir then
    table.insert(session.notices, notice.NOT_RUN)
  else
    outcome = run(session, call, input)
    keeper.status = outcome.exit_code
  end
  outcome.restarted = restarted
  return outcome
end
