-- The tool win_bash: the mode rule, and a session for each caller.
local async = require("pinsh.async")
local definition = require("pinsh.shell.definition")
local errors = require("pinsh.errors")
local folder = require("pinsh.shell.folder")
local jobs = require("pinsh.shell.jobs")
local payload = require("pinsh.payload")
local render = require("pinsh.shell.render")
local session = require("pinsh.shell.session")

-- MSYS2 dies before `main` under the restricted token of any other mode.
local SERVED_MODE = "danger-full-access"

-- Errors that say all there is to do. Any other leaves the caller without this shell, so it names the way on.
local CALLER_CAN_MEND = { INVALID_ARGS = true, WORKDIR_NOT_FOUND = true, CANCELLED = true }

---@class pinsh.Shell: pinsh.Tool
---@field config pinsh.ShellConfig
---@field private engine pinsh.Engine
---@field private program string
---@field private sessions table<string, pinsh.Session>
---@field private closing table<pinsh.Event, true>
local Shell = { name = "win_bash", outputSchema = definition.result }
Shell.__index = Shell

---@param engine pinsh.Engine
---@param problem pinsh.Error
---@return pinsh.Error
local function with_way_on(engine, problem)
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
  if type(arguments) == "table" and not definition.offers_jobs(self.engine) then
    if arguments.run_in_background == true then
      local why = self.config.enableRunInBackground and "this host keeps no jobs" or "enableRunInBackground is false"
      local refusal = ("Nothing was run, as %s. Run it in the foreground, or with `&`."):format(why)
      error(with_way_on(self.engine, errors.new("BACKGROUND_UNAVAILABLE", refusal)))
    end
    arguments.run_in_background = arguments.run_in_background or nil
  end
end

---@private
---@async
---@param call pinsh.Call
---@return pinsh.Outcome
function Shell:run(call)
  if not Shell.serves(call.sandbox_mode) then
    local refusal = "win_bash runs only in the sandbox mode %s, and this session's is %s. Nothing was run."
    errors.raise("SANDBOX_UNSUPPORTED", refusal, SERVED_MODE, call.sandbox_mode or "unknown")
  end
  self.sessions[call.session] = self.sessions[call.session]
    or session.new(self.program, self.config, call.cwd, self.engine.keep_spills)
  return self.sessions[call.session]:run(call)
end

---@async
---@param call pinsh.Call
---@return pinsh.Result
function Shell:call(call)
  local ok, outcome = errors.try(self.run, self, call)
  if not ok then
    error(with_way_on(self.engine, outcome))
  end
  local started = outcome.job_id
    and ("started %s in the background: see job_output and job_kill"):format(outcome.job_id)
  local result = render.result({
    config = self.config,
    streams = outcome.streams,
    notices = outcome.notices,
    status = started or outcome.exit_code ~= 0 and "exit code: " .. outcome.exit_code or nil,
    encoding = call.arguments.encoding,
    max_text_bytes = call.max_text_bytes,
    copied = call.copy_to ~= nil,
  })
  for _, stream in ipairs(outcome.streams) do
    stream.capture:free()
  end
  local value = result.value
  value.exitCode, value.cwd, value.jobId = outcome.exit_code, outcome.cwd, outcome.job_id
  value.timedOut, value.shellRestarted = outcome.timed_out or false, outcome.restarted or false
  value.sandbox = { mode = call.sandbox_mode }
  return result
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
end

---@param engine pinsh.Engine
---@return pinsh.Shell
return function(engine)
  local ok, pinned = errors.try(payload.prepare, engine)
  if not ok then
    error(with_way_on(engine, pinned))
  end
  for _, warning in ipairs(pinned.warnings) do
    engine.log(warning)
  end
  folder.sweep()
  return setmetatable({
    description = definition.description(engine),
    inputSchema = definition.parameters(engine),
    engine = engine,
    config = engine.config.shell,
    program = pinned.bash,
    sessions = {},
    closing = {},
  }, Shell)
end
