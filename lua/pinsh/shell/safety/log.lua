-- The call log that `shell.log` names: one line of JSON for each call. docs/safety.md has the format.
local fs = require("pinsh.fs")
local home = require("pinsh.home")
local json = require("pinsh.json")
local path = require("pinsh.path")
local secrets = require("pinsh.shell.safety.secrets")
local uv = require("luv")

local log = {}

local FORMAT_VERSION = 1

---@class pinsh.CallLog
---@field private file string
---@field private secrets pinsh.Secrets
---@field private warn fun(line: string)
---@field private problem? string why the last line was not written
local Log = {}
Log.__index = Log

---@param config pinsh.ShellConfig with `log`
---@param warn fun(line: string)
---@return pinsh.CallLog
function log.new(config, warn)
  return setmetatable({ file = path.resolve(home.expand(config.log)), secrets = secrets.new(config), warn = warn }, Log)
end

---Opens the file each time, so that it can be rotated, and writes once, so that several engines can share it.
---@param file string
---@param line string
---@return string? problem
local function append(file, line)
  local handle, problem, code = fs.open(file, "a")
  if code == "ENOENT" then
    fs.make_folders(path.parent(file))
    handle, problem = fs.open(file, "a")
  end
  if not handle then
    return problem
  end
  local _ <close> = fs.closer(handle)
  return (select(2, fs.write_all(handle, line)))
end

---Notes when a call starts.
---@param tool string
---@param call pinsh.Call
---@return fun(value?: table, refusal?: pinsh.Error) finish writes its line
function Log:start(tool, call)
  local seconds, microseconds = uv.gettimeofday()
  local started = uv.hrtime()
  return function(value, refusal)
    local verdict, command = call.verdict or { decision = "allow" }, call.arguments.command
    local problem = append(self.file, json.encode({
      version = FORMAT_VERSION,
      time = ("%s.%03dZ"):format(os.date("!%Y-%m-%dT%H:%M:%S", seconds), microseconds // 1000),
      pid = math.tointeger(uv.os_getpid()),
      session = call.session,
      tool = tool,
      directory = self.secrets:hide(call.directory or call.cwd),
      command = command and self.secrets:hide(command),
      decision = verdict.decision,
      rule = verdict.rule,
      approved = verdict.approved,
      error = refusal and refusal.code,
      jobId = value and value.jobId or call.arguments.job_id,
      exitCode = value and value.status ~= "running" and value.exitCode or json.null,
      durationMs = math.floor((uv.hrtime() - started) / 1e6),
    }) .. "\n")
    if problem and problem ~= self.problem then
      self.warn(("shell.log cannot be written, so calls go unlogged: %s"):format(problem))
    end
    self.problem = problem
  end
end

return log
