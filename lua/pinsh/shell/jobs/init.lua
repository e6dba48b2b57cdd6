-- A session's jobs.
local async = require("pinsh.async")
local bash = require("pinsh.shell.bash")
local display = require("pinsh.shell.jobs.display")
local errors = require("pinsh.errors")
local input = require("pinsh.shell.request")
local job = require("pinsh.shell.jobs.job")
local json = require("pinsh.json")
local limits = require("pinsh.shell.limits")
local notice = require("pinsh.shell.notices")
local review = require("pinsh.shell.rules")
local start = require("pinsh.shell.bash.start")
local uv = require("luv")
local waiting = require("pinsh.shell.jobs.waiting")

local jobs = {}

local MAX_RUNNING, MAX_ENDED = 16, 64
local MAX_QUOTED_ID_BYTES = 80

---@class pinsh.Jobs
---@field all pinsh.Job[] oldest first
---@field private session pinsh.Session
---@field private named integer
local Jobs = {}
Jobs.__index = Jobs

---@param session pinsh.Session
---@return pinsh.Jobs
function jobs.new(session)
  return setmetatable({ session = session, all = {}, named = 0 }, Jobs)
end

---@return pinsh.Job[]
function Jobs:running()
  local running = {}
  for _, each in ipairs(self.all) do
    if each.status == "running" then
      table.insert(running, each)
    end
  end
  return running
end

---@return string? refusal why there is no room for another job
function Jobs:lacks_room()
  return #self:running() >= MAX_RUNNING and ("this session has %d jobs running already"):format(MAX_RUNNING) or nil
end

---Gets a new job its id, from the host if that names jobs.
---@private
---@async
---@param call pinsh.Call
---@param label string
---@return string? id
---@return string? refusal
function Jobs:name(call, label)
  local refusal = self:lacks_room()
  if refusal then
    return nil, refusal
  elseif call.open_job then
    local id, problem = call.open_job(label)
    return id, not id and "the host did not take the job: " .. problem or nil
  end
  self.named = self.named + 1
  return "job-" .. self.named
end

---Adds a job, and forgets the oldest that has ended once there are too many.
---@private
---@param parts pinsh.JobParts
---@return pinsh.Job
function Jobs:add(parts)
  if #self.all - #self:running() >= MAX_ENDED then
    for index, each in ipairs(self.all) do
      if each.status ~= "running" then
        table.remove(self.all, index)
        break
      end
    end
  end
  table.insert(self.all, job.new(parts))
  return self.all[#self.all]
end

---Makes a job of a call's running command. The caller lets go of the shell, and then has the job follow it.
---@async
---@param call pinsh.Call
---@param request pinsh.ShellRequest
---@param shell pinsh.Bash
---@param reviewer async fun(notices: string[], ending: pinsh.Ending)
---@return pinsh.Job? job
---@return string? refusal
function Jobs:adopt(call, request, shell, reviewer)
  local session, label = self.session, input.label(request.command)
  local id, refusal = self:name(call, label)
  if not id then
    return nil, refusal
  end
  return self:add({
    id = id,
    label = label,
    session = session,
    shell = shell,
    review = reviewer,
    cwd = request.workdir or session.keeper.cwd,
    encoding = call.arguments.encoding,
  })
end

---@async
---@param session pinsh.Session
---@param options pinsh.BashOptions
---@param cancel pinsh.Event
---@return pinsh.Bash
local function start_on_pipes(session, options, cancel)
  if not options.saved then
    return start.clean(session, options, session.notices, cancel)
  end
  return start.restored(session, options, session.notices, cancel)
    or errors.raise("SHELL_UNAVAILABLE", "Bash did not start with the session's state, so nothing was run.")
end

---@private
---@async
---@param call pinsh.Call
---@param parts table a job's, without what its shell adds
---@param options pinsh.BashOptions
---@return pinsh.Job
function Jobs:launch(call, parts, options)
  local session, request, started = self.session, assert(options.input), nil
  if call.arguments.terminal then
    options.startup = not options.saved and start.startup(session) or nil
    options.display = display.new(session.config, session.spills, {
      reply = function(bytes)
        if parts.shell.state == "running" then
          parts.shell.child:write(bytes)
        end
      end,
      on_output = function()
        parts.active_at = uv.now()
      end,
    })
    parts.display, parts.shell = options.display, bash.start(session, options)
  else
    parts.shell = start_on_pipes(session, options, call.cancel)
  end
  parts.review = review.prepare(session, parts.shell, request, function()
    return options.saved
  end)
  local _ <close> = async.stopper(function()
    if not started then
      parts.shell:close()
      parts.shell.folder:remove()
    end
  end)
  if not options.display then
    parts.shell:run_job(request, session.spills)
  end
  started = self:add(parts)
  started:follow()
  return started
end

---Runs a command as a job with the session's state, and waits for it if the call asks that.
---@async
---@param call pinsh.Call
---@param request pinsh.ShellRequest
---@return pinsh.Outcome
function Jobs:start(call, request)
  local session, arguments = self.session, call.arguments
  local saved = session.keeper:state(session.notices, call.cancel)
  request.workdir = request.workdir or input.folder(".", session.keeper.cwd)
  local label = input.label(request.command)
  local id, refusal = self:name(call, label)
  if not id then
    errors.raise("BACKGROUND_UNAVAILABLE", "Nothing was run, as %s.", refusal)
  end
  local started = self:launch(
    call,
    { id = id, label = label, session = session, cwd = request.workdir, encoding = arguments.encoding },
    { cwd = request.workdir, saved = saved, input = request, own_tmp = not session.config.restoreState }
  )
  local outcome = { streams = {}, exit_code = 0, job = started }
  if arguments["until"] or arguments.yieldMs or not arguments.run_in_background then
    local default = arguments.terminal and limits.TERMINAL_WAIT_MS or limits.WAIT_MS
    local ms = limits.granted(session.config, call, "yieldMs", default, session.notices)
    outcome.waited = waiting.for_job(started, call, ms)
  end
  if arguments.timeoutMs and started.status == "running" then
    table.insert(session.notices, notice.TIMEOUT_IGNORED)
  end
  return outcome
end

---Adds a notice for each job whose end nobody has heard of.
---@param notices string[]
---@param except? pinsh.Job
function Jobs:mention_ended(notices, except)
  for _, each in ipairs(self.all) do
    if each.ended.fired and not each.end_told and each ~= except then
      each.end_told = true
      table.insert(notices, ("%s (`%s`) has ended: %s."):format(each.id, each.label, each:summary()))
    end
  end
end

---@param all pinsh.Job[]
---@param id string
---@return pinsh.Job
function jobs.find(all, id)
  for _, each in ipairs(all) do
    if each.id == id then
      return each
    end
  end
  return errors.raise("UNKNOWN_JOB", "This session has no job %s.", json.encode(id:sub(1, MAX_QUOTED_ID_BYTES)))
end

return jobs
