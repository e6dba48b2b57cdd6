-- win_bash as a model and a host see it: description, parameters and result. Every byte is paid for in each request.
local platform = require("pinsh.shell.platform")
local system = require("pinsh.core.system")

local definition = {}

local DESCRIPTION = [[
Run commands in a persistent GNU bash.
- The directory, variables, functions, aliases, options and & processes carry over between calls,
  %s a timeout or `exit`. `set -eux` and `exec >file` last one call, and an EXIT trap runs at its end.
- If a command fails before `| tail` or `| grep`, a notice says so and shows the hidden failure.
- stdin is empty and there is no terminal by default, so editors and prompts get no answer.
- At the time limit the command is ended, and you get its output so far.
- Long output is shortened, and a notice names a file with all of it. Keep temp files under $TMPDIR.]]

local JOBS = [[

- For a server set `until`, for a slow build `yieldMs`, for prompts, REPLs and editors `terminal`.
  Each leaves a job, whose changes to the shell do not come back.]]

local IN_DSH = [[

- For cmdlets, the registry and services, run `powershell -Command` here.]]

local ON_WINDOWS = [[

- For cmdlets, the registry and services, use PowerShell.]]

---The parameters that need jobs.
---@type table<string, pinsh.Schema>
definition.JOB_PARAMETERS = {
  run_in_background = { type = "boolean", description = "Start as a job, with the shell's state and no time limit." },
  yieldMs = { type = "integer", minimum = 0, description = "If it still runs after this long, it goes on as a job." },
  ["until"] = { type = "string", description = "Go on as a job once the output has this plain text, or after 30 s." },
  terminal = {
    type = "boolean",
    description = "Run as a job on a terminal. Returns when it ends or wants input; answer with job_input.",
  },
}

---@param engine pinsh.EngineOptions
---@return boolean
function definition.offers_jobs(engine)
  return engine.config.shell.enableRunInBackground and engine.has_jobs or false
end

---@param engine pinsh.EngineOptions
---@return string
function definition.description(engine)
  local config = engine.config.shell
  if config.description then
    return config.description
  end
  local parts = { DESCRIPTION:format(config.restoreState and "even past" or "until"), platform.advice }
  if definition.offers_jobs(engine) then
    table.insert(parts, JOBS)
  end
  if system.platform == "win32" then
    table.insert(parts, engine.host == "dsh" and IN_DSH or ON_WINDOWS)
  end
  return table.concat(parts)
end

---@param engine pinsh.EngineOptions
---@return pinsh.Schema
function definition.parameters(engine)
  local properties = {
    command = { type = "string" },
    workdir = { type = "string", description = "A folder for this command only." },
    timeoutMs = {
      type = "integer",
      minimum = 1,
      description = ("The time limit: %d at most, and by default."):format(engine.config.shell.timeoutMs),
    },
    stdin = { type = "string" },
    encoding = {
      type = "string",
      enum = { "utf-8", "gbk", "shift_jis", "windows-1252", "utf-16le" },
      description = "Of the output.",
    },
    reset = { type = "boolean", description = "First drop the shell's state, & processes and temp files." },
  }
  for name, parameter in pairs(definition.offers_jobs(engine) and definition.JOB_PARAMETERS or {}) do
    properties[name] = parameter
  end
  return { type = "object", additionalProperties = false, required = { "command" }, properties = properties }
end

local STRING, BOOLEAN = { type = "string" }, { type = "boolean" }

---@type pinsh.Schema
definition.result = {
  type = "object",
  properties = {
    stdout = STRING,
    stderr = STRING,
    exitCode = { type = "integer" },
    pipeStatus = { type = "array", items = { type = "integer" } },
    cwd = STRING,
    timedOut = BOOLEAN,
    shellRestarted = BOOLEAN,
    notices = { type = "array", items = STRING },
    stdoutTruncated = BOOLEAN,
    stderrTruncated = BOOLEAN,
    stdoutLostHead = BOOLEAN,
    stderrLostHead = BOOLEAN,
    frameOverflow = BOOLEAN,
    stdoutSpillPath = STRING,
    stderrSpillPath = STRING,
    sandbox = { type = "object", properties = { mode = STRING }, required = { "mode" } },
    jobId = STRING,
    status = STRING,
    waitingForInput = BOOLEAN,
  },
  required = { "stdout", "stderr", "exitCode", "cwd", "timedOut", "shellRestarted", "notices", "sandbox" },
}

return definition
