-- A call that is still running when its time to yield comes takes its shell along, and goes on as a job.
local messages = require("pinsh.shell.notices")
local piped = require("pinsh.shell.jobs.piped")
local waiting = require("pinsh.shell.jobs.waiting")

local handover = {}

---@param id string of the job
---@param keeps_state boolean
---@return string
local function handed_over(id, keeps_state)
  local state = keeps_state and " The session goes on from its state before this call." or ""
  return ("The command goes on as %s: see job_output and job_kill.%s"):format(id, state)
end

local NOT_HANDED_OVER = "The command could not go on as a job (%s), so the call waited for it."

---Waits until it is time to hand the command over, and does so if it still runs.
---@async
---@param context pinsh.CallContext
---@param running pinsh.Running
---@param yield_ms integer
---@return pinsh.Outcome? outcome nil if it stays a call
function handover.attempt(context, running, yield_ms)
  local call, notices = running.call, running.notices
  local output = piped.new(running.exchange.streams, running)
  local waited = waiting.wait({ output = output, ended = running.exchange.done }, call, yield_ms)
  if not running.shell:is_running() or call.cancel.fired then
    if call.arguments["until"] then
      table.insert(notices, waiting.verdict(waited))
    end
    return nil
  end
  local job, refusal = assert(context.jobs):adopt(running, output)
  if not job then
    table.insert(notices, NOT_HANDED_OVER:format(refusal))
    return nil
  end
  table.insert(notices, handed_over(job.id, context.config.restoreState))
  if call.arguments.timeoutMs then
    table.insert(notices, messages.TIMEOUT_IGNORED)
  end
  context.supervisor:hand_over(notices)
  job:follow()
  return { streams = {}, exit_code = 0, job = job, waited = waited }
end

return handover
