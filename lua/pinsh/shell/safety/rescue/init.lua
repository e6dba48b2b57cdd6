-- Rescues uncommitted work: copies the files that a command may destroy, and keeps those that it did.
local errors = require("pinsh.errors")
local messages = require("pinsh.shell.notices")
local targets = require("pinsh.shell.safety.rescue.targets")
local uv = require("luv")

-- When git must have answered, and when the copies must be made. The rest of a call's 2 s is for comparing afterwards.
local rescue = { LISTED_MS = 1300, COPIED_MS = 1700 }

---@async
---@param case pinsh.Case
---@param cancel pinsh.Event
---@return pinsh.Copies? copies nil if no command of it destroys anything
local function copy_at_risk(case, cancel)
  local started = uv.hrtime()
  local function ms_spent()
    return math.floor((uv.hrtime() - started) / 1e6)
  end
  local function has_time()
    return ms_spent() < rescue.COPIED_MS and not cancel.fired
  end
  local threatened = targets.of(case, has_time)
  if not threatened[1] then
    return nil
  end
  local git = require("pinsh.shell.safety.rescue.git").new(case.state.inherited(), cancel, function()
    return rescue.LISTED_MS - ms_spent()
  end)
  local at_risk = require("pinsh.shell.safety.rescue.scan").at_risk(threatened, git, has_time)
  return require("pinsh.shell.safety.rescue.copies").make(at_risk, has_time)
end

---Starts a command with the rescue around it. If it goes on as a job, the job finishes `call.rescue` when it ends.
---@async
---@param call pinsh.Call
---@param case pinsh.Case
---@param notices string[]
---@param start async fun(): pinsh.Outcome
---@return pinsh.Outcome
function rescue.around(call, case, notices, start)
  call.rescue = copy_at_risk(case, call.cancel)
  if not call.rescue then
    return start()
  elseif call.cancel.fired then
    call.rescue:finish()
    errors.raise("CANCELLED", messages.CANCELLED_EARLY)
  end
  local ok, outcome = errors.try(start)
  if not ok then
    call.rescue:finish()
    error(outcome)
  elseif not outcome.job then
    notices[#notices + 1] = call.rescue:finish()
  end
  return outcome
end

return rescue
