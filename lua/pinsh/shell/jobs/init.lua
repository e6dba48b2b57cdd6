-- A session's jobs. Most sessions have none, so the code of one is loaded with the first.
local errors = require("pinsh.errors")
local json = require("pinsh.json")
local limits = require("pinsh.shell.limits")
local messages = require("pinsh.shell.notices")
local requests = require("pinsh.shell.request")
local start = require("pinsh.shell.bash.start")

local jobs = {}

local MAX_RUNNING, MAX_ENDED = 16, 64
local MAX_QUOTED_ID_BYTES = 80

---@class pinsh.Jobs
---@field all pinsh.Job[] oldest first
---@field private setup pinsh.BashSetup
---@field private survivors pinsh.Survivors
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
    if not each.ended.fired then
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
---@param run pinsh.Run
---@return string? id
---@return string? refusal
function Jobs:name(run)
  local refusal = self:lacks_room()
  if refusal then
    return nil, refusal
  elseif run.call.open_job then
    local id, problem = run.call.open_job(requests.label(run.request.command))
    return id, not id and "the host did not take the job: " .. problem or nil
  end
  self.named = self.named + 1
  return "job-" .. self.named
end

---Adds a job, and forgets the oldest that has ended once there are too many.
---@private
---@param id string
---@param run pinsh.Run
---@param shell pinsh.Bash
---@param output pinsh.JobOutput
---@return pinsh.Job
function Jobs:add(id, run, shell, output)
  if #self.all - #self:running() >= MAX_ENDED then
    for index, each in ipairs(self.all) do
      if each.ended.fired then
        table.remove(self.all, index)
        break
      end
    end
  end
  local added = require("pinsh.shell.jobs.job").new({
    id = id,
    label = requests.label(run.request.command),
    run = run,
    shell = shell,
    output = output,
    config = self.setup.config,
    survivors = self.survivors,
  })
  table.insert(self.all, added)
  return added
end

---Makes a job of a call's running command. The caller lets go of the shell, and then has the job follow it.
---@async
---@param running pinsh.Running
---@param output pinsh.JobOutput
---@return pinsh.Job? job
---@return string? refusal
function Jobs:adopt(running, output)
  local id, refusal = self:name(running)
  return id and self:add(id, running, running.shell, output), refusal
end

---@private
---@async
---@param run pinsh.Run
---@param options pinsh.BashOptions
---@return pinsh.Bash
---@return pinsh.JobOutput
function Jobs:start_on_pipes(run, options)
  local shell = (options.saved and start.restored or start.clean)(self.setup, options, run.notices, run.call.cancel)
    or errors.raise("SHELL_UNAVAILABLE", "Bash did not start with the session's state, so nothing was run.")
  local ok, problem = errors.try(shell.run_job, shell, run.request, self.spills)
  if not ok then
    shell:close()
    shell:remove_folder()
    error(problem)
  end
  return shell, require("pinsh.shell.jobs.piped").new(shell:current_exchange().streams, run)
end

---Starts a bash with the session's state, and the command in it.
---@private
---@async
---@param run pinsh.Run
---@return pinsh.Bash
---@return pinsh.JobOutput
function Jobs:launch(run)
  local setup, saved = self.setup, run.state:checkpoint()
  local options = { cwd = run.cwd, saved = saved, request = run.request, own_tmp = not setup.config.restoreState }
  if not run.call.arguments.terminal then
    return self:start_on_pipes(run, options)
  end
  options.startup = not saved and start.startup(setup) or nil
  return require("pinsh.shell.jobs.terminal").start(setup, options, self.spills)
end

---Runs a command as a job, and waits for it if the call asks that.
---@async
---@param run pinsh.Run
---@return pinsh.Outcome
function Jobs:start(run)
  local call, arguments = run.call, run.call.arguments
  local id, refusal = self:name(run)
  id = id or errors.raise("BACKGROUND_UNAVAILABLE", "Nothing was run, as %s.", refusal)
  local started = self:add(id, run, self:launch(run))
  started:follow()
  local outcome = { streams = {}, exit_code = 0, job = started }
  if arguments["until"] or arguments.yieldMs or not arguments.run_in_background then
    local default = arguments.terminal and limits.TERMINAL_WAIT_MS or limits.WAIT_MS
    outcome.waited = started:wait(call, limits.granted(self.setup.config, call, "yieldMs", default, run.notices))
  end
  if arguments.timeoutMs and not started.ended.fired then
    table.insert(run.notices, messages.TIMEOUT_IGNORED)
  end
  return outcome
end

---@param all pinsh.Job[]
---@param notices string[] gets one for each job whose end nobody has heard of
---@param except? pinsh.Job
function jobs.mention_ended(all, notices, except)
  for _, each in ipairs(all) do
    if each ~= except then
      each:mention_end(notices)
    end
  end
end

---@param notices string[]
---@param except? pinsh.Job
function Jobs:mention_ended(notices, except)
  jobs.mention_ended(self.all, notices, except)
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
