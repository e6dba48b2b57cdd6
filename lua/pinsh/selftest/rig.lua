-- What a trial works with: the engine, a folder, and ways to say what it expected.
local async = require("pinsh.async")
local config = require("pinsh.config")
local env = require("pinsh.env")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local sandbox_modes = require("pinsh.sandbox_modes")
local tools = require("pinsh.tools")
local uv = require("luv")

local rig = { FAILED = "FAILED", NOT_RUN = "NOT_RUN", TOO_SLOW = "too slow", PATIENCE_MS = 20000 }

-- A trial that does not hang takes less than this many times as long as a new shell's first pipeline.
local LONGEST_TRIAL = 10
local QUOTED_BYTES = 200

---@class pinsh.Rig
---@field engine pinsh.Engine
---@field private default_engine pinsh.Engine with the default config, which each trial starts with
---@field work string
---@field stop pinsh.Event
---@field sessions table<string, true> those that the current trial has used
local Rig = {}
Rig.__index = Rig

---@param engine pinsh.Engine
---@param work string
---@param stop pinsh.Event
---@return pinsh.Rig
function rig.new(engine, work, stop)
  return setmetatable({ engine = engine, default_engine = engine, work = work, stop = stop, sessions = {} }, Rig)
end

---Gives the rest of this trial a new engine.
---@param settings table the config's `shell` section
function Rig:configure(settings)
  local root, payload = self.engine.root, self.engine.payload
  self.engine =
    tools.new({ config = config.check({ shell = settings }), root = root, payload = payload, has_jobs = true })
end

---@param command string
---@return string[] argv of a second pinsh that runs the command with the same payload
function Rig:exec_argv(command)
  local payload = self.engine.payload
  return { assert(uv.exepath()), "exec", "-c", command, payload and "--payload", payload }
end

---Ends a trial as not run if this is Wine, which lacks what it has just looked for.
---@param reason string
function rig.skip_under_wine(reason)
  if env.get("WINECONFIGDIR") then
    errors.raise(rig.NOT_RUN, reason)
  end
end

---@async
---@param tool string
---@param arguments table
---@param session? string
---@param cancel? pinsh.Event
---@return table value
---@return string text
function Rig:call(tool, arguments, session, cancel)
  local call = { arguments = arguments, session = session or "main", cwd = self.work, cancel = cancel or async.event() }
  call.sandbox_mode = sandbox_modes.FULL_ACCESS
  self.sessions[call.session] = true
  local _ <close> = self.stop:on(function()
    call.cancel:fire()
  end)
  local result = self.engine:call(tool, call)
  return result.value, result.text
end

---Ends a trial whose wait has run out: as failed if this machine had time enough, else as not run.
---@async
---@param expected string
---@return any never
function Rig:give_up(expected)
  local probe = { command = "echo | cat", timeoutMs = rig.PATIENCE_MS // LONGEST_TRIAL }
  local started = uv.hrtime()
  self:call("win_bash", probe, "probe")
  if uv.hrtime() - started >= probe.timeoutMs * 1e6 then
    errors.raise(rig.NOT_RUN, rig.TOO_SLOW)
  end
  return errors.raise(rig.FAILED, "waited in vain for %s", expected)
end

---@async
---@param command string
---@param arguments? table with a `timeoutMs` only if the command is meant to reach it
---@param session? string
---@return table value
---@return string text
function Rig:run(command, arguments, session)
  arguments = arguments or {}
  local may_time_out = arguments.timeoutMs ~= nil
  arguments.command, arguments.timeoutMs = command, arguments.timeoutMs or rig.PATIENCE_MS
  local value, text = self:call("win_bash", arguments, session)
  if value.timedOut and not may_time_out then
    self:give_up("the end of " .. command:sub(1, QUOTED_BYTES))
  end
  return value, text
end

---Ends a trial as not run unless the shell has this program.
---@async
---@param name string
function Rig:need_program(name)
  if self:run("type -P " .. name).exitCode ~= 0 then
    errors.raise(rig.NOT_RUN, "no %s on PATH", name)
  end
end

---Moves the shell into a new repository of the user's own git, which has one commit of the file `tracked`.
---@async
---@param name string of its folder
function Rig:make_repository(name)
  self:need_program("git")
  -- The user's own config could sign the commit, or run a hook.
  local command = [[
export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_{NAME,EMAIL}=selftest
git init -q %s && cd "$_" && echo 1 >tracked && git add tracked && git commit -qm first && echo made]]
  self:prints(command:format(name), "made\n")
end

---Waits for a job's end.
---@async
---@param id string
---@return table value
---@return string text
function Rig:finish(id)
  local value, text = self:call("job_output", { job_id = id, wait = true, timeout_ms = rig.PATIENCE_MS })
  if value.status == "running" then
    self:give_up("the end of a job")
  end
  return value, text
end

---Starts a call that will not end by itself.
---@param command string
---@return async fun(): string cancel stops it as a timeout would, and gives the text of its result
function Rig:start(command)
  local cancel, done, text = async.event(), async.event(), ""
  async.spawn(function()
    errors.try(function() ---@async
      text = select(2, self:call("win_bash", { command = command }, nil, cancel))
    end)
    done:fire()
  end)
  ---@async
  return function()
    cancel:fire()
    done:wait()
    return text
  end
end

---Fails the trial unless `holds`.
---@param holds any
---@param expected string
---@param seen any
function Rig.expect(holds, expected, seen)
  if not holds then
    errors.raise(rig.FAILED, "expected %s, got: %s", expected:sub(1, QUOTED_BYTES), tostring(seen):sub(1, QUOTED_BYTES))
  end
end

---Fails the trial unless the command prints exactly this.
---@async
---@param command string
---@param stdout string
---@param session? string
function Rig:prints(command, stdout, session)
  local value, text = self:run(command, nil, session)
  self.expect(value.stdout == stdout, stdout, text)
end

---Waits until `condition` gives a value, and returns it.
---@async
---@generic T
---@param condition fun(): T?
---@param expected string
---@return T
function Rig:await(condition, expected)
  for _ = 1, rig.PATIENCE_MS // 20 do
    local value = condition()
    if value then
      return value
    elseif self.stop.fired then
      break
    end
    async.sleep(20)
  end
  return self:give_up(expected)
end

---Waits until a command has written a line to this file of the trial's folder, and removes the file.
---@async
---@param name string
---@return string line
function Rig:await_file(name)
  local file = self.work .. "/" .. name
  local line = self:await(function()
    return (fs.read(file) or ""):match("^([^\n]*)\n")
  end, "the file " .. name)
  fs.remove(file)
  return line
end

---Ends the sessions of a trial.
---@async
function Rig:clear()
  for session in pairs(self.sessions) do
    self.engine:dispose(session)
  end
  self.sessions = {}
  if self.engine ~= self.default_engine then
    self.engine:close()
    self.engine = self.default_engine
  end
end

return rig
