-- A call that is still running when its time to yield comes takes its shell along, and goes on as a job.
local messages = require("pinsh.shell.notices")
local piped = require("pinsh.shell.jobs.piped")
local waiting = require("pinsh.shell.jobs.waiting")

local handover = {}

local HANDED_OVER = "%s goes on as %s: see job_output and job_kill."
local FROM_BEFORE = " The session goes on from its state before this call, in %s."
local NOT_HANDED_OVER = "The command could not go on as a job (%s), so the call waited for it."

---@param context pinsh.CallContext whose shell has been handed over
---@param id string of the job
---@param yield pinsh.Yield
---@return string
local function handed_over(context, id, yield)
  local notice =
    HANDED_OVER:format(yield.for_host and "This client waits no longer, so the command" or "The command", id)
  return context.config.restoreState and notice .. FROM_BEFORE:format(context.supervisor.cwd) or notice
end

---Waits until it is time to hand the command over, and does so if it still runs.
---@async
---@param context pinsh.CallContext
---@param running pinsh.Running
---@param yield pinsh.Yield
---@return pinsh.Outcome? outcome nil if it stays a call
function handover.attempt(context, running, yield)
  local call, notices = running.call, running.notices
  local output = piped.new(running.exchange.streams, running)
  local waited = waiting.wait({ output = output, pipes = running.pipes, ended = running.exchange.done }, call, yield.ms)
  if not running.shell:is_running() or call.cancel.fired or yield.only_if_seen and not waited.seen then
    if waited.text then
      table.insert(notices, waiting.verdict(waited))
    end
    return nil
  end
  local job, refusal = assert(context.jobs):adopt(running, output)
  if not job then
    table.insert(notices, NOT_HANDED_OVER:format(refusal))
    return nil
  end
  local place = #notices + 1
  if call.arguments.timeoutMs then
    table.insert(notices, messages.TIMEOUT_IGNORED)
  end
  context.supervisor:hand_over(notices)
  table.insert(notices, place, handed_over(context, job.id, yield))
  job:follow()
  return { streams = {}, exit_code = 0, job = job, waited = waited }
end

return handover
