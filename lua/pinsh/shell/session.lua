-- One agent's shell: its calls in order, its jobs and its files.
local async = require("pinsh.async")
local calls = require("pinsh.shell.call")
local errors = require("pinsh.errors")
local folder = require("pinsh.shell.bash.folder")
local fs = require("pinsh.fs")
local jobs = require("pinsh.shell.jobs")
local messages = require("pinsh.shell.notices")
local requests = require("pinsh.shell.request")
local rescue = require("pinsh.shell.safety.rescue")
local rules = require("pinsh.shell.rules")
local secrets = require("pinsh.shell.safety.secrets")
local spills = require("pinsh.shell.output.spills")
local supervisor = require("pinsh.shell.supervisor")
local survivors = require("pinsh.shell.survivors")

local session = {}

-- Of the notices that cancelled calls leave for the next one.
local MOST_CARRIED = 8

---What all sessions of a tool share.
---@class pinsh.SessionSetting
---@field program string the pinned bash
---@field find_program fun(): string?
---@field helper string the pinsh executable
---@field config pinsh.ShellConfig
---@field rules pinsh.Rules
---@field offers_jobs boolean
---@field keep_spills? boolean for a day, instead of as long as the session
---@field diagnose async fun(failure: pinsh.Failure): string? a notice on why a command failed

---@class pinsh.Session
---@field jobs pinsh.Jobs
---@field private setting pinsh.SessionSetting
---@field package setup pinsh.BashSetup
---@field package workspace string as the host last named it
---@field package folder pinsh.Folder
---@field package supervisor pinsh.Supervisor
---@field package survivors pinsh.Survivors
---@field package context pinsh.CallContext
---@field private notices string[] for the next result; a call that is refused leaves them there
---@field private closing pinsh.Event
---@field private last_call? pinsh.Event fires when the calls so far are over
local Session = {}
Session.__index = Session

---@param setting pinsh.SessionSetting
---@param cwd string
---@return pinsh.Session
function session.new(setting, cwd)
  local home = requests.folder(".", cwd)
  local config = setting.config
  local self =
    setmetatable({ setting = setting, folder = folder.new(), closing = async.event(), notices = {} }, Session)
  local spill_folder
  local files = spills.new(config.maxSpillBytes, function()
    spill_folder = spill_folder or setting.keep_spills and folder.kept() or self.folder
    return spill_folder
  end)
  local setup =
    { program = setting.program, helper = setting.helper, config = config, folder = self.folder, spills = files }
  setup.find_program = setting.find_program
  self.setup, self.workspace, self.survivors = setup, cwd, survivors.new(config)
  self.jobs = jobs.new(setup, files, self.survivors)
  self.supervisor = supervisor.new({
    setup = setup,
    home = home,
    survivors = self.survivors,
    drop_temp_files = function()
      self:drop_temp_files()
    end,
  })
  self.context =
    { config = config, supervisor = self.supervisor, spills = files, jobs = setting.offers_jobs and self.jobs or nil }
  return self
end

---Waits for the calls before this one.
---@private
---@async
---@param cancel pinsh.Event
---@return pinsh.Stopper release lets the next call start
function Session:queue(cancel)
  local previous, done = self.last_call, async.event()
  local function pass_on()
    if self.last_call == done and not self.closing.fired then
      done:fire()
      return
    end
    async.after(0, function() -- from the loop, or a long queue would nest each call inside the one before
      done:fire()
    end)
  end
  self.last_call = done
  if previous and not previous:wait(nil, cancel) then
    previous:on(pass_on)
  elseif cancel.fired then
    pass_on()
  else
    return async.stopper(pass_on)
  end
  return errors.raise("CANCELLED", messages.CANCELLED_EARLY)
end

---Ends what earlier calls have left running. Jobs go on.
---@private
---@async
function Session:stop_survivors()
  local holders = self.survivors:shells() --[[@as (pinsh.Bash|pinsh.Job)[] ]]
  for _, job in ipairs(self.jobs:running()) do
    table.insert(holders, job)
  end
  async.map(holders, function(holder)
    holder:stop_survivors()
  end)
end

---Gives the next shell an empty temp folder. Jobs that still run keep the old one.
---@package
function Session:drop_temp_files()
  if self.jobs:running()[1] then
    self.folder.tmp = self.folder:new_name("tmp")
  else
    fs.remove(self.folder.tmp)
  end
end

---A client drops the answer to a call that it has cancelled, so the next answer has what this one says.
---@private
---@param call pinsh.Call
---@param outcome pinsh.Outcome
function Session:carry_over(call, outcome)
  local label, hidden = requests.label(call.arguments.command), secrets.of(self.setting.config)
  self.notices = { messages.unanswered(label, outcome, call.arguments.encoding, hidden) }
  local left_out = { [messages.CANCELLED] = true }
  for _, line in ipairs(outcome.notices) do
    if not left_out[line] and #self.notices < MOST_CARRIED then
      table.insert(self.notices, line)
      left_out[line] = true
    end
  end
end

---@param call pinsh.Call
---@return boolean
local function is_job(call)
  return call.arguments.run_in_background or call.arguments.terminal or false
end

---Makes sure of a shell. The rules are read while bash starts.
---@private
---@async
---@param cancel pinsh.Event
function Session:start_shell(cancel)
  local _ <close> = async.after(0, function()
    self.setting.rules:preload()
  end)
  self.supervisor:ready(self.notices, cancel)
end

---Lets a call pass the guards and get the user's approval, or raises before it has changed anything.
---@private
---@async
---@param call pinsh.Call
---@param request pinsh.ShellRequest
---@return pinsh.Case
function Session:admit(call, request)
  local config, resets = self.setting.config, call.arguments.reset
  -- The first shell comes before the guards, which must see what the startup code has sourced.
  if (config.startup or self.supervisor:is_new()) and not (resets or is_job(call) or call.leave_sandbox == "ask") then
    self:start_shell(call.cancel)
  end
  local state =
    self.supervisor:next_state(resets or is_job(call) and not config.restoreState, self.notices, call.cancel)
  call.directory = request.workdir or resets and self.supervisor.home or self.supervisor.cwd
  return self.setting.rules:admit(call, {
    request = request,
    state = state,
    cwd = call.directory,
    workspace = call.cwd,
    program = self.setting.program,
    startup = config.startup,
    jobs = self.context.jobs,
    diagnose = self.setting.diagnose,
  })
end

---@private
---@param call pinsh.Call
---@param case pinsh.Case
---@param cwd string
---@param state pinsh.StateView
---@return pinsh.Run
function Session:prepare(call, case, cwd, state)
  local request = case.request
  local run = { call = call, request = request, cwd = cwd, state = state, notices = self.notices, case = case }
  run.review = rules.prepare_review(case)
  local options = self.supervisor:adapt(request) --[[@as pinsh.PipeOptions]]
  if request.script.pipelines[1] then
    options.setup, options.spills = self.setup, not call.copy_to and self.context.spills or nil
    options.state, options.encoding, options.is_job = state, call.arguments.encoding, is_job(call)
    run.pipes = require("pinsh.shell.pipes").prepare(request, options)
  end
  return run
end

---@private
---@async
---@param call pinsh.Call
---@param case pinsh.Case
---@return pinsh.Outcome
function Session:run_as_job(call, case)
  local state = self.supervisor:state_for_job(self.notices, call.cancel)
  local cwd = case.request.workdir or requests.folder(".", self.supervisor.cwd)
  return self.jobs:start(self:prepare(call, case, cwd, state))
end

---@private
---@async
---@param call pinsh.Call
---@param case pinsh.Case
---@return pinsh.Outcome
function Session:run_in_shell(call, case)
  local shell = self.supervisor:ready(self.notices, call.cancel)
  local run = self:prepare(call, case, case.request.workdir or self.supervisor.cwd, self.supervisor:state())
  self.survivors:collect(shell)
  self.survivors:report(self.notices)
  return calls.run(self.context, shell, run)
end

---@async
---@param call pinsh.Call
---@return pinsh.Outcome
function Session:run(call)
  local arguments = call.arguments
  local request = requests.new(arguments.command, arguments.stdin)
  local _ <close> = self.closing:on(function()
    call.cancel:fire()
  end)
  local _ <close> = self:queue(call.cancel)
  if call.follows_cwd and call.cwd ~= self.workspace then
    self.supervisor:move(requests.folder(".", call.cwd), self.notices, call.cancel)
    self.workspace = call.cwd
  end
  request.workdir = arguments.workdir and requests.folder(arguments.workdir, self.supervisor.cwd)
  local no_room = (arguments.yieldMs or arguments["until"]) and self.jobs:lacks_room()
  if no_room then
    errors.raise("BACKGROUND_UNAVAILABLE", "Nothing was run, as %s.", no_room)
  end
  local case = self:admit(call, request)
  if arguments.reset then
    self.supervisor:close()
    self:stop_survivors()
    self.supervisor:reset()
  end
  ---@async
  local function start()
    return is_job(call) and self:run_as_job(call, case) or self:run_in_shell(call, case)
  end
  local outcome = self.setting.config.rescue and rescue.around(call, case, self.notices, start) or start()
  self.jobs:mention_ended(self.notices, outcome.job)
  outcome.request, outcome.cwd, outcome.notices, self.notices = request, self.supervisor.cwd, self.notices, {}
  if call.cancel.fired and not self.closing.fired and not call.copy_to then
    self:carry_over(call, outcome)
  end
  return outcome
end

---Starts the shell ahead of the first call.
---@async
function Session:warm()
  local _ <close> = self:queue(self.closing)
  self:start_shell(self.closing)
end

---@return boolean busy a call, a job or a background process is running
function Session:is_busy()
  return self.last_call and not self.last_call.fired
    or self.jobs:running()[1] ~= nil
    or self.survivors:shells()[1] ~= nil
    or self.supervisor:has_background_processes()
end

---Cancels the calls, ends the shell, the jobs and all that they started, and removes the folder.
---@async
function Session:close()
  self.closing:fire()
  if self.last_call then
    self.last_call:wait()
  end
  self.supervisor:close()
  local endings = {
    function()
      self:stop_survivors()
    end,
  }
  for _, job in ipairs(self.jobs:running()) do
    table.insert(endings, function()
      job:kill()
    end)
  end
  async.map(endings, function(ending)
    ending()
  end)
  for _, shell in ipairs(self.survivors:shells()) do
    shell:close()
  end
  self.folder:remove()
end

return session
