-- One call in the session's shell, from its notices to its outcome.
local async = require("pinsh.async")
local notice = require("pinsh.shell.notice")
local path = require("pinsh.path")
local platform = require("pinsh.shell.platform")
local wrapper = require("pinsh.shell.wrapper")

local TIMED_OUT, CANCELLED = 124, 130
local WATCH_MS = 500

---What a call came to, before it is put into words.
---@class pinsh.Outcome
---@field streams pinsh.Stream[] none if nothing ran
---@field notices string[]
---@field exit_code integer
---@field cwd string
---@field timed_out? boolean
---@field restarted? boolean
---@field job_id? string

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

---@async
---@param session pinsh.Session
---@param call pinsh.Call
---@param request pinsh.ShellInput
---@param outcome pinsh.Outcome
local function run(session, call, request, outcome)
  local keeper, notices = session.keeper, outcome.notices
  local shell = assert(keeper.shell)
  local review = platform.review(request.command, request.workdir or keeper.cwd, nil, session.program)
  local exchange = shell:send(
    wrapper.call(session.folder, request, keeper.status, shell.relay),
    not call.copy_to and session.spills or nil
  )
  outcome.streams = exchange.streams
  for index, file in ipairs(call.copy_to or {}) do
    exchange.streams[index].capture:spill(file, math.maxinteger)
  end
  local _ <close> = watch(call, exchange)
  local limit = math.min(call.arguments.timeoutMs or session.config.timeoutMs, session.config.timeoutMs)
  if not exchange.done:wait(limit, call.cancel) then
    outcome.timed_out = not call.cancel.fired
    outcome.exit_code = outcome.timed_out and TIMED_OUT or CANCELLED
    shell:interrupt(outcome.exit_code)
    notices[#notices + 1] = outcome.timed_out and notice.timed_out(limit) or notice.CANCELLED
    keeper:bury(outcome.timed_out and "was ended by a timeout" or "was ended by a cancellation", notices)
  elseif not exchange.status then
    outcome.exit_code = assert(shell.exit_code)
    keeper:bury(("ended with code %d"):format(shell.exit_code), notices)
  else
    outcome.exit_code = exchange.status
    local cwd = exchange.cwd and path.is_absolute(exchange.cwd) and exchange.cwd or keeper.cwd
    notices[#notices + 1] = request.workdir and cwd ~= keeper.cwd and notice.stranded(keeper.cwd, cwd) or nil
    keeper.cwd = cwd
  end
  keeper.status = outcome.exit_code
  review(notices, outcome.streams, outcome.exit_code, keeper.cwd)
end

---@async
---@param session pinsh.Session
---@param call pinsh.Call
---@param request pinsh.ShellInput
---@return pinsh.Outcome
return function(session, call, request)
  local keeper, outcome = session.keeper, { streams = {}, notices = {}, exit_code = 1 }
  for _, late in ipairs(keeper.shell and keeper.shell:take_late_output() or {}) do
    outcome.notices[#outcome.notices + 1] = notice.late(late)
  end
  local restarted, displaced = keeper:ready(outcome.notices, call.cancel)
  if displaced and not request.workdir then
    outcome.notices[#outcome.notices + 1] = notice.NOT_RUN
  else
    run(session, call, request, outcome)
  end
  outcome.restarted, outcome.cwd = restarted, keeper.cwd
  return outcome
end
