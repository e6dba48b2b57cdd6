-- The tool win_bash: the mode rule, and a session for each caller.
local async = require("pinsh.async")
local definition = require("pinsh.shell.definition")
local errors = require("pinsh.errors")
local folder = require("pinsh.shell.bash.folder")
local jobs = require("pinsh.shell.jobs")
local json = require("pinsh.json")
local path = require("pinsh.path")
local render = require("pinsh.shell.output.result")
local rules = require("pinsh.shell.rules")
local rescued = require("pinsh.shell.safety.rescue.store")
local sandbox_modes = require("pinsh.sandbox_modes")
local session = require("pinsh.shell.session")
local vocabulary = require("pinsh.shell.output.vocabulary")

local tool = {}

-- MSYS2 dies before `main` under the restricted token of any other mode.
local SERVED_MODE = sandbox_modes.FULL_ACCESS

-- Errors that say all there is to do. Any other leaves the caller without this shell, so it names the way on.
local CALLER_CAN_MEND = { INVALID_ARGS = true, WORKDIR_NOT_FOUND = true, CANCELLED = true, COMMAND_DENIED = true }

---@class pinsh.Shell: pinsh.Tool
---@field config pinsh.ShellConfig
---@field private engine pinsh.Engine
---@field private setting pinsh.SessionSetting
---@field private sessions table<string, pinsh.Session>
---@field private closing table<pinsh.Event, true>
local Shell = { name = "win_bash", outputSchema = definition.result }
Shell.__index = Shell

---@param engine pinsh.Engine
---@param problem pinsh.Error
---@return pinsh.Error
function tool.with_way_on(engine, problem)
  local other = engine.host == "dsh" and "the `pwsh` tool" or "the host's own shell (such as pwsh)"
  if not CALLER_CAN_MEND[problem.code] then
    problem.message = ("%s Use %s instead."):format(problem.message, other)
  end
  return problem
end

---@param mode? string
---@return boolean
function Shell.serves(mode)
  return mode == SERVED_MODE
end

---@param arguments any
function Shell:screen(arguments)
  if type(arguments) ~= "table" or self.setting.offers_jobs then
    return
  end
  for name in pairs(definition.JOB_PARAMETERS) do
    if arguments[name] and arguments[name] ~= json.null then
      local why = self.config.enableRunInBackground and "this host keeps no jobs" or "enableRunInBackground is false"
      local refusal = ("Nothing was run, as %s needs a job and %s. Run it in the foreground, or with `&`."):format(
        name,
        why
      )
      error(tool.with_way_on(self.engine, errors.new("BACKGROUND_UNAVAILABLE", refusal)))
    end
    arguments[name] = nil
  end
end

---@private
---@param id string
---@param cwd string where it starts, if it is new
---@return pinsh.Session
function Shell:session(id, cwd)
  self.sessions[id] = self.sessions[id] or session.new(self.setting, cwd)
  return self.sessions[id]
end

---The mode rule. A call that may leave its sandbox passes, and the user is asked when it is about to run.
---@param call pinsh.Call
function Shell.check_mode(call)
  if not (Shell.serves(call.sandbox_mode) or call.leave_sandbox) then
    local refusal = "win_bash runs only in the sandbox mode %s, and this session's is %s. Nothing was run."
    errors.raise("SANDBOX_UNSUPPORTED", refusal, SERVED_MODE, call.sandbox_mode or "unknown")
  end
end

---@private
---@async
---@param call pinsh.Call
---@return pinsh.Outcome
function Shell:run(call)
  Shell.check_mode(call)
  return self:session(call.session, call.cwd):run(call)
end

---@private
---@param call pinsh.Call
---@param outcome pinsh.Outcome
---@return pinsh.Result
function Shell:render(call, outcome)
  local status = outcome.exit_code ~= 0 and "exit code: " .. outcome.exit_code or nil
  if outcome.job then
    status = ("started %s in the background: see job_output and job_kill"):format(outcome.job.id)
  end
  local result = render.result({
    config = self.config,
    streams = outcome.streams,
    notices = outcome.notices,
    status = status,
    new_shell = outcome.restarted,
    request = outcome.request,
    failed = outcome.exit_code ~= 0 or outcome.pipe_status ~= nil,
    hidden_output = outcome.shows_hidden,
    encoding = call.arguments.encoding,
    max_text_bytes = call.max_text_bytes,
    max_text_lines = call.max_text_lines,
    copied = call.copy_to ~= nil,
  })
  for _, stream in ipairs(outcome.streams) do
    stream.capture:free()
  end
  return result
end

---@async
---@param call pinsh.Call
---@return pinsh.Result
function Shell:call(call)
  local ok, outcome = errors.try(self.run, self, call)
  if not ok then
    error(tool.with_way_on(self.engine, outcome))
  end
  for index, notice in ipairs(call.notices or {}) do
    table.insert(outcome.notices, index, notice)
  end
  local job = outcome.job
  local result = outcome.waited and job:answer(call, outcome.waited, outcome.notices, outcome.restarted)
    or self:render(call, outcome)
  local value = result.value
  value.exitCode, value.cwd, value.label = value.exitCode or outcome.exit_code, outcome.cwd, nil
  value.timedOut, value.shellRestarted = outcome.timed_out or false, outcome.restarted or false
  value.pipeStatus = value.pipeStatus or outcome.pipe_status
  value.sandbox = { mode = call.sandbox_mode }
  if job then
    value.jobId, value.status = job.id, value.status or "running"
  end
  return result
end

---Starts a session's bash ahead of its first call. The caller has checked the mode.
---@async
---@param id string
---@param cwd string
function Shell:warm(id, cwd)
  self:session(id, cwd):warm()
end

---@param id string of the session
---@return boolean busy a call, a job or a background process of it is running
function Shell:is_busy(id)
  return self.sessions[id] ~= nil and self.sessions[id]:is_busy()
end

---@param id string of the session
---@return pinsh.Job[]
function Shell:jobs(id)
  return self.sessions[id] and self.sessions[id].jobs.all or {}
end

---@param id string of the session
---@param job_id string
---@return pinsh.Job
function Shell:job(id, job_id)
  return jobs.find(self:jobs(id), job_id)
end

---@async
---@param id string
function Shell:dispose(id)
  local disposed, closed = self.sessions[id], async.event()
  if disposed then
    self.sessions[id], self.closing[closed] = nil, true
    local _ <close> = async.stopper(function()
      self.closing[closed] = nil
      closed:fire()
    end)
    disposed:close()
  end
end

---@async
function Shell:close()
  while next(self.sessions) do
    async.spawn(self.dispose, self, (next(self.sessions)))
  end
  while next(self.closing) do
    next(self.closing):wait()
  end
  self.setting.rules:close()
end

---@param engine pinsh.Engine
---@param program string the pinned bash
---@param find_program fun(): string? as in pinsh.BashSetup
---@return pinsh.Shell
function tool.new(engine, program, find_program)
  folder.sweep()
  rescued.expire()
  local shell_rules = rules.new(engine)
  vocabulary.use(engine.config.shell, function()
    return shell_rules:vocabulary()
  end)
  return setmetatable({
    description = definition.description(engine),
    inputSchema = definition.parameters(engine),
    engine = engine,
    config = engine.config.shell,
    setting = {
      program = program,
      find_program = find_program,
      helper = engine.root .. "/bin/pinsh" .. path.program_suffix,
      config = engine.config.shell,
      rules = shell_rules,
      offers_jobs = definition.offers_jobs(engine),
      keep_spills = engine.keep_spills,
      diagnose = function(failure)
        return engine:diagnose(failure)
      end,
    },
    sessions = {},
    closing = {},
  }, Shell)
end

return tool
