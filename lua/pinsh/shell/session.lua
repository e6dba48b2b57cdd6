-- One agent's shell: its calls in order, its jobs and its files.
local async = require("pinsh.async")
local errors = require("pinsh.errors")
local folder = require("pinsh.shell.bash.folder")
local foreground = require("pinsh.shell.call")
local fs = require("pinsh.fs")
local input = require("pinsh.shell.request")
local jobs = require("pinsh.shell.jobs")
local keeper = require("pinsh.shell.supervisor")
local notice = require("pinsh.shell.notices")
local spills = require("pinsh.shell.output.spills")
local survivors = require("pinsh.shell.survivors")

local session = {}

-- Of the notices that cancelled calls leave for the next one.
local MOST_CARRIED = 8

---What all sessions of a tool share.
---@class pinsh.SessionSetting
---@field program string the pinned bash
---@field root string the install root
---@field config pinsh.ShellConfig
---@field offers_jobs boolean
---@field keep_spills? boolean for a day, instead of as long as the session
---@field diagnose async fun(output: string): string? a notice on why a command failed

---@class pinsh.Session: pinsh.SessionSetting
---@field folder pinsh.Folder
---@field keeper pinsh.Keeper
---@field spills pinsh.Spills
---@field jobs pinsh.Jobs
---@field survivors pinsh.Survivors
---@field notices string[] for the next result; a call that is refused leaves them there
---@field private closing pinsh.Event
---@field private last_turn? pinsh.Event fires when the calls so far are over
local Session = {}
Session.__index = Session

---@param setting pinsh.SessionSetting
---@param cwd string
---@return pinsh.Session
function session.new(setting, cwd)
  cwd = input.folder(".", cwd)
  local self = setmetatable({ folder = folder.new(), closing = async.event(), notices = {} }, Session)
  for name, value in pairs(setting) do
    self[name] = value
  end
  local spill_folder
  self.spills = spills.new(self.config.maxSpillBytes, function()
    spill_folder = spill_folder or self.keep_spills and folder.kept() or self.folder
    return spill_folder
  end)
  self.keeper, self.jobs, self.survivors = keeper.new(self, cwd), jobs.new(self), survivors.new()
  return self
end

---Waits for the calls before this one.
---@private
---@async
---@param cancel pinsh.Event
---@return pinsh.Stopper release lets the next call start
function Session:take_turn(cancel)
  local previous, turn = self.last_turn, async.event()
  local function pass_on()
    if self.last_turn == turn and not self.closing.fired then
      turn:fire()
      return
    end
    async.after(0, function() -- from the loop, or a long queue would nest each call inside the one before
      turn:fire()
    end)
  end
  self.last_turn = turn
  if previous and not previous:wait(nil, cancel) then
    previous:on(pass_on)
  elseif cancel.fired then
    pass_on()
  else
    return async.stopper(pass_on)
  end
  return errors.raise("CANCELLED", notice.CANCELLED_EARLY)
end

---Ends what earlier calls have left running. Jobs go on.
---@private
---@async
function Session:stop_survivors()
  local shells = self.survivors:shells()
  for _, job in ipairs(self.jobs:running()) do
    table.insert(shells, job.shell)
  end
  async.map(shells, function(shell)
    shell:stop_survivors()
  end)
end

---Gives the next shell an empty temp folder. Jobs that still run keep the old one.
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
  self.notices = { notice.unanswered(input.label(call.arguments.command), outcome, call.arguments.encoding) }
  local left_out = { [notice.CANCELLED] = true }
  for _, line in ipairs(outcome.notices) do
    if not left_out[line] and #self.notices < MOST_CARRIED then
      table.insert(self.notices, line)
      left_out[line] = true
    end
  end
end

---@async
---@param call pinsh.Call
---@return pinsh.Outcome
function Session:run(call)
  local arguments = call.arguments
  local request = input.new(arguments.command, arguments.stdin)
  local _ <close> = self.closing:on(function()
    call.cancel:fire()
  end)
  local _ <close> = self:take_turn(call.cancel)
  request.workdir = arguments.workdir and input.folder(arguments.workdir, self.keeper.cwd)
  local no_room = (arguments.yieldMs or arguments["until"]) and self.jobs:lacks_room()
  if no_room then
    errors.raise("BACKGROUND_UNAVAILABLE", "Nothing was run, as %s.", no_room)
  end
  if arguments.reset then
    self.keeper:close()
    self:stop_survivors()
    self.keeper:reset()
  end
  local is_job = arguments.run_in_background or arguments.terminal
  local outcome = is_job and self.jobs:start(call, request) or foreground(self, call, request)
  self.jobs:mention_ended(self.notices, outcome.job)
  outcome.cwd, outcome.notices, self.notices = self.keeper.cwd, self.notices, {}
  if call.cancel.fired and not self.closing.fired and not call.copy_to then
    self:carry_over(call, outcome)
  end
  return outcome
end

---Starts the shell ahead of the first call.
---@async
function Session:warm()
  local _ <close> = self:take_turn(self.closing)
  self.keeper:ready(self.notices, self.closing)
end

---@return boolean busy a call, a job or a background process is running
function Session:is_busy()
  local shell = self.keeper.shell
  return self.last_turn and not self.last_turn.fired
    or self.jobs:running()[1] ~= nil
    or self.survivors:shells()[1] ~= nil
    or shell ~= nil and shell.state == "ready" and #shell.child:list(true) > 1
end

---Cancels the calls, ends the shell, the jobs and all that they started, and removes the folder.
---@async
function Session:close()
  self.closing:fire()
  if self.last_turn then
    self.last_turn:wait()
  end
  self.keeper:close()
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
