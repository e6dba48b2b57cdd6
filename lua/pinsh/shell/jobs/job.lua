-- A job: a command that runs with no time limit, in a bash of its own or in one that a call has handed over.
local async = require("pinsh.async")
local bash = require("pinsh.shell.bash")
local ending = require("pinsh.shell.jobs.ending")
local errors = require("pinsh.errors")
local rules = require("pinsh.shell.rules")
local waiting = require("pinsh.shell.jobs.waiting")

local job = {}

-- A host's waiting read is answered no more often than this, however fast the job writes.
local PACE_MS = 50

local LEFT_RUNNING = "%s has left processes running in the background. %s ends them."
local LEFTOVERS_ENDED = "The processes that it had left in the background were ended."

---How much of a job's output a reader has had.
---@alias pinsh.Cursor { stdout: integer, stderr: integer }

---A job's output. There are two kinds, in piped.lua and terminal.lua. Reading uses nothing up.
---@class pinsh.JobOutput
---@field streams pinsh.Stream[] what the rules look at; none on a terminal
---@field whole_streams fun(self): pinsh.Stream[] with all of it, once it is finished
---@field bytes fun(self): integer how many the command has written
---@field has_news fun(self, cursor: pinsh.Cursor): boolean whether a read from there would show something
---@field read fun(self, cursor: pinsh.Cursor?, rendering: table): pinsh.Result, pinsh.Cursor
---@field watch fun(self, text: string, cursor: pinsh.Cursor?, on_seen: fun()): pinsh.Stopper
---@field wants_input fun(self): boolean? nil if it takes none
---@field wait async fun(self, event: pinsh.Event, ms: integer, cancel: pinsh.Event): boolean? it wants input first
---@field type? async fun(self, text: string, keys: string[], cursor: pinsh.Cursor?): string? a notice; not on pipes
---@field finish fun(self) called when the command has ended

---@class pinsh.JobParts
---@field id string
---@field label string
---@field run pinsh.Run
---@field shell pinsh.Bash which is running the command
---@field output pinsh.JobOutput
---@field config pinsh.ShellConfig
---@field survivors pinsh.Survivors gets the shell at the end

---@class pinsh.Job
---@field id string
---@field label string
---@field cwd string where its command started
---@field ended pinsh.Event
---@field package run? pinsh.Run until it has ended
---@field package request pinsh.ShellRequest
---@field package encoding? pinsh.Encoding
---@field package is_hosts boolean the host has named it, and offers its own job_kill, which spares a job that has ended
---@field package shell pinsh.Bash
---@field package output pinsh.JobOutput
---@field package config pinsh.ShellConfig
---@field package survivors pinsh.Survivors
---@field package ending? pinsh.JobEnding
---@field package end_told? boolean some reader knows that it has ended
---@field package killed? string[] once it is being killed, the notices on what its filters were hiding
---@field package cursor? pinsh.Cursor how far the tools have shown its output
---@field package hidden_shown? string what they last said of the output that its filters hide
local Job = {}
Job.__index = Job

---@param parts pinsh.JobParts
---@return pinsh.Job
function job.new(parts)
  local self = setmetatable(parts, Job) --[[@as pinsh.Job]]
  local run = parts.run
  self.cwd, self.request, self.encoding = run.cwd, run.request, run.call.arguments.encoding
  self.ended, self.is_hosts = async.event(), run.call.open_job ~= nil
  self.shell:keep_background()
  return self
end

-- Its life

---Waits for the command to end, and then ends the shell and the job.
---@private
---@async
function Job:run_to_end()
  local shell, exchange, run = self.shell, self.shell:current_exchange(), assert(self.run)
  exchange.done:wait()
  local reported = exchange.report and exchange.report.status
  local code = shell:stop(reported or bash.KILLED).code
  self.output:finish()
  local ended = self.killed and ending.killed(self.killed)
    or ending.completed(run, self.output, reported or code, exchange.report, shell:take_wide_exits())
  if self.output.type and not self.killed and not self:pids()[1] then
    table.insert(ended.notices, ending.hangup(run.request.script))
  end
  ended.rescued = run.call.rescue and run.call.rescue:finish()
  ended.notices[#ended.notices + 1] = ended.rescued
  if run.pipes then
    run.pipes:close()
  end
  self.survivors:adopt(shell)
  self.ending, self.run = ended, nil
  self.ended:fire()
end

---@private
---@async
---@return string[] notices with what the filters of its running pipelines have been given, as `tail` shows nothing yet
function Job:hidden_output()
  local notices = {}
  if self.run and self.run.pipes and self.shell:is_running() then
    self.run.pipes:report_progress(notices, self.output:whole_streams())
  end
  return notices
end

---Takes charge of the shell.
function Job:follow()
  async.spawn(self.run_to_end, self)
end

---Takes note that a reader is being told how the job stands.
---@private
function Job:mark_told()
  self.end_told = self.ended.fired
end

---Ends the job with all that its command started, also if that has outlived the command.
---@async
---@return string[] notices
function Job:kill()
  local hidden = self:hidden_output()
  if self.shell:is_running() then
    self.killed = hidden
    self.shell:stop(bash.KILLED)
  end
  self.ended:wait()
  self:mark_told()
  local notices = { self.ending.rescued }
  if self:has_leftovers() then
    self.shell:stop_own_processes()
    table.insert(notices, LEFTOVERS_ENDED)
  end
  return notices
end

---@return integer[] pids of the running processes that its command started
function Job:pids()
  return self.shell:own_processes()
end

---Ends the processes of earlier calls, which a shell that was handed over has brought along.
---@async
function Job:stop_survivors()
  self.shell:stop_survivors()
end

---@return integer bytes of output so far
function Job:progress()
  return self.output:bytes()
end

---@async
---@param call pinsh.Call whose `until` is looked for in what has not been read
---@param ms integer
---@return pinsh.Waited
function Job:wait(call, ms)
  local waited = waiting.wait({
    output = self.output,
    pipes = self.run and self.run.pipes,
    cursor = call.read_from or self.cursor,
    ended = self.ended,
  }, call, ms)
  if waited.seen and not self.shell:is_running() then
    self.ended:wait(nil, call.cancel)
  end
  return waited
end

---Raises unless it can be typed into.
---@async
function Job:require_terminal()
  if not self.output.type then
    errors.raise("JOB_NOT_INTERACTIVE", "%s has no terminal. Start it with `terminal: true` to type into it.", self.id)
  elseif not self.shell:is_running() then
    self.ended:wait()
    self:mark_told()
    errors.raise("JOB_NOT_INTERACTIVE", "%s has ended (%s). job_output has its last output.", self.id, self:summary())
  end
end

---Lets what will be typed pass the guards and get the user's approval, or raises.
---@async
---@param call pinsh.Call
---@param text string
---@param keys string[]
function Job:admit_typing(call, text, keys)
  rules.admit_typing(
    self.run and self.run.case,
    call,
    { command = self.label, cwd = self.cwd, typed = text, keys = keys }
  )
end

---@async
---@param call pinsh.Call
---@param text string
---@param keys string[]
---@return string? notice
function Job:type(call, text, keys)
  self:require_terminal()
  return self.output:type(text, keys, call.read_from or self.cursor)
end

-- What readers are told

---@return string
function Job:summary()
  return self.ending and ending.summary(self.ending) or "running"
end

---@private
---@return boolean
function Job:has_leftovers()
  return self.ending ~= nil and not self.killed and self:pids()[1] ~= nil
end

---@private
---@param notices string[] gets those on how it ended
---@return string[] notices
function Job:add_notices(notices)
  if self.ending then
    table.move(self.ending.notices, 1, #self.ending.notices, #notices + 1, notices)
  end
  if self:has_leftovers() then
    table.insert(notices, LEFT_RUNNING:format(self.id, self.is_hosts and "`reset`" or "job_kill"))
  end
  return notices
end

---@param value table
---@return table value with the fields that tell of this job
function Job:describe(value)
  local ended = self.ending or { status = "running" }
  value.jobId, value.label = self.id, self.label
  value.status, value.exitCode, value.pipeStatus = ended.status, ended.exit_code, ended.pipe_status
  return value
end

---@return string line for job_list
---@return table value
function Job:list()
  local waits = self.output:wants_input()
  self:mark_told()
  local detail = waits and ", waiting for input" or self:has_leftovers() and ", with background processes" or ""
  return ("%s (%s%s): %s"):format(self.id, self:summary(), detail, self.label),
    self:describe({ waitingForInput = waits })
end

---Adds notices if the job has ended and no reader knows yet.
---@param notices string[]
function Job:mention_end(notices)
  if self.ending and not self.end_told then
    self:mark_told()
    local sentence = ending.unobserved(self.ending, self.output:whole_streams(), self.config, self.encoding)
    table.insert(notices, ("%s (`%s`) %s"):format(self.id, self.label, sentence))
    self:add_notices(notices)
  end
end

---Reads the output after `cursor`. Nothing is used up: the same cursor can be read again.
---@private
---@param cursor? pinsh.Cursor
---@param rendering table with `notices`, and any of the limits and the status of a pinsh.Rendering
---@return pinsh.Result
---@return pinsh.Cursor cursor for the next read
function Job:read(cursor, rendering)
  rendering.config, rendering.request = self.config, self.request
  if self.ending then
    rendering.failed, rendering.hidden_output = self.ending.failed, self.ending.hidden_output
  end
  self:add_notices(rendering.notices)
  return self.output:read(cursor, rendering)
end

---@class pinsh.JobReading
---@field from pinsh.Cursor
---@field wait_past? pinsh.Cursor first wait until there is more than this, or the job has ended
---@field cancel pinsh.Event
---@field max_text_bytes? integer

---@class pinsh.JobPage
---@field text string empty if nothing is new
---@field cursor pinsh.Cursor
---@field status string
---@field exit_code? integer

---@async
---@param reading pinsh.JobReading
---@return pinsh.JobPage
function Job:read_for_host(reading)
  local from, looked_at = reading.from, nil
  while reading.wait_past and not self.ended:wait(PACE_MS, reading.cancel) and not reading.cancel.fired do
    if self:progress() ~= looked_at and self.output:has_news(reading.wait_past) then
      break
    end
    looked_at = self:progress()
  end
  local result, cursor = self:read(from, { max_text_bytes = reading.max_text_bytes, notices = {} })
  local has_notices = not self.end_told and self:add_notices({})[1] ~= nil
  local is_new = has_notices or cursor.stdout > from.stdout or cursor.stderr > from.stderr
  self:mark_told()
  local state = self:describe({})
  return { text = is_new and result.text or "", cursor = cursor, status = state.status, exit_code = state.exitCode }
end

---A tool's answer: the output that no tool has shown yet, and how the job stands.
---@async
---@param call pinsh.Call
---@param waited pinsh.Waited
---@param notices string[]
---@param new_shell? boolean the call that became this job had got one
---@return pinsh.Result
function Job:answer(call, waited, notices, new_shell)
  local hidden = self:hidden_output()
  if table.concat(hidden) ~= self.hidden_shown then
    table.move(hidden, 1, #hidden, #notices + 1, notices)
  end
  if self.ending and not call.cancel.fired then
    self.survivors:report(notices) -- what it has left running writes there
  end
  local wants_input = waited.wants_input and not self.ended.fired or self.output:wants_input()
  local status = { self.id .. ": " .. self:summary() }
  if wants_input then
    table.insert(status, "waiting for job_input")
  end
  if waited.text then
    table.insert(status, waiting.verdict(waited))
  end
  local result, cursor = self:read(call.read_from or self.cursor, {
    max_text_bytes = call.max_text_bytes,
    max_text_lines = call.max_text_lines,
    status = table.concat(status, ", "),
    new_shell = new_shell,
    notices = notices,
    hidden_output = hidden[1] ~= nil,
  })
  -- The answer to a cancelled call is never seen, so its output stays unread.
  if not call.cancel.fired then
    self.cursor, self.hidden_shown, result.cursor = cursor, table.concat(hidden), cursor
    self:mark_told()
  end
  self:describe(result.value).waitingForInput = wants_input
  return result
end

return job
