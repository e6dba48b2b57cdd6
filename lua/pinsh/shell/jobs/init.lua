-- A session's jobs.
local async = require("pinsh.async")
local bash = require("pinsh.shell.bash")
local display = require("pinsh.shell.jobs.display")
local errors = require("pinsh.errors")
local job = require("pinsh.shell.jobs.job")
local json = require("pinsh.json")
local limits = require("pinsh.shell.limits")
local messages = require("pinsh.shell.notices")
local requests = require("pinsh.shell.request")
local start = require("pinsh.shell.bash.start")
local uv = require("luv")
local waiting = require("pinsh.shell.jobs.waiting")

local jobs = {}

local MAX_RUNNING, MAX_ENDED = 16, 64
local MAX_QUOTED_ID_BYTES = 80

---@class pinsh.Jobs
---@field all pinsh.Job[] oldest first
---@field setup pinsh.BashSetup
---@field survivors pinsh.Survivors
---@field private spills pinsh.Spills
---@field private named integer
local Jobs = {}
Jobs.__index = Jobs

---@param setup pinsh.BashSetup
---@param spills pinsh.Spills
---@param survivors pinsh.Survivors gets the shell of each job that has ended
---@return pinsh.Jobs
function jobs.new(setup, spills, survivors)
  return setmetatable({ setup = setup, spills = spills, survivors = survivors, all = {}, named = 0 }, Jobs)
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

---@private
---@async
---@param run pinsh.Run
---@return table? parts of its job, without what the shell adds
---@return string? refusal
function Jobs:register(run)
  local label = requests.label(run.request.command)
  local id, refusal = self:name(run.call, label)
  local encoding = run.call.arguments.encoding
  return id and { id = id, label = label, jobs = self, review = run.review, cwd = run.cwd, encoding = encoding },
    refusal
end

---Makes a job of a call's running command. The caller lets go of the shell, and then has the job follow it.
---@async
---@param running pinsh.Running
---@return pinsh.Job? job
---@return string? refusal
function Jobs:adopt(running)
  local parts, refusal = self:register(running)
  if not parts then
    return nil, refusal
  end
  parts.shell = running.shell
  return self:add(parts)
end

---@async
---@param setup pinsh.BashSetup
---@param options pinsh.BashOptions
---@param run pinsh.Run
---@return pinsh.Bash
local function start_on_pipes(setup, options, run)
  if not options.saved then
    return start.clean(setup, options, run.notices, run.call.cancel)
  end
  return start.restored(setup, options, run.notices, run.call.cancel)
    or errors.raise("SHELL_UNAVAILABLE", "Bash did not start with the session's state, so nothing was run.")
end

---@private
---@async
---@param run pinsh.Run
---@param parts table a job's, without what its shell adds
---@return pinsh.Job
function Jobs:launch(run, parts)
  local setup, started = self.setup, nil
  local options =
    { cwd = run.cwd, saved = run.state:checkpoint(), request = run.request, own_tmp = not setup.config.restoreState }
  if run.call.arguments.terminal then
    options.startup = not options.saved and start.startup(setup) or nil
    options.display = display.new(setup.config, self.spills, {
      reply = function(bytes)
        parts.shell:type(bytes)
      end,
      on_output = function()
        parts.active_at = uv.now()
      end,
    })
    parts.display, parts.shell = options.display, bash.start(setup, options)
  else
    parts.shell = start_on_pipes(setup, options, run)
  end
  local _ <close> = async.stopper(function()
    if not started then
      parts.shell:close()
      parts.shell:remove_folder()
    end
  end)
  if not options.display then
    parts.shell:run_job(run.request, self.spills)
  end
  started = self:add(parts)
  started:follow()
  return started
end

---Runs a command as a job with the session's state, and waits for it if the call asks that.
---@async
---@param run pinsh.Run
---@return pinsh.Outcome
function Jobs:start(run)
  local call, arguments = run.call, run.call.arguments
  local parts, refusal = self:register(run)
  local started = self:launch(run, parts or errors.raise("BACKGROUND_UNAVAILABLE", "Nothing was run, as %s.", refusal))
  local outcome = { streams = {}, exit_code = 0, job = started }
  if arguments["until"] or arguments.yieldMs or not arguments.run_in_background then
    local default = arguments.terminal and limits.TERMINAL_WAIT_MS or limits.WAIT_MS
    local ms = limits.granted(self.setup.config, call, "yieldMs", default, run.notices)
    outcome.waited = waiting.for_job(started, call, ms)
  end
  if arguments.timeoutMs and started.status == "running" then
    table.insert(run.notices, messages.TIMEOUT_IGNORED)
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
