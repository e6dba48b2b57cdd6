-- win_bash on a real bash, for specs: an engine in a world of its own, closed when the spec ends.
local async = require("pinsh.async")
local config = require("pinsh.config")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local tools = require("pinsh.tools")

local Driver = {}
Driver.__index = Driver

--- Calls a tool from inside a task. The result's value gets its `text`; a refusal is `{code, message}`.
function Driver:invoke(tool, arguments, call)
  call = call or {}
  call.arguments, call.session, call.cwd = arguments, call.session or "spec", call.cwd or self.work
  if call.sandbox_mode == nil then
    call.sandbox_mode = "danger-full-access"
  end
  local ok, result = errors.try(self.engine.call, self.engine, tool, call)
  if not ok then
    assert(result.code ~= "INTERNAL", result.message)
    return result
  end
  result.value.text = result.text
  return result.value
end

function Driver:call(tool, arguments, call)
  return async.run(self.invoke, self, tool, arguments, call)
end

function Driver:run(command, arguments, call)
  arguments = arguments or {}
  arguments.command = command
  return self:call("win_bash", arguments, call)
end

--- Starts a call, and gives a function that waits for its result.
function Driver:start(command, arguments, call)
  local done, result = async.event(), nil
  arguments = arguments or {}
  arguments.command = command
  async.spawn(function()
    result = self:invoke("win_bash", arguments, call)
    done:fire()
  end)
  return function()
    async.run(done.wait, done)
    return result
  end
end

--- The stdout of a command that must succeed.
function Driver:stdout(command, arguments, call)
  local result = self:run(command, arguments, call)
  assert(result.exitCode == 0, ("%s\n%s"):format(command:sub(1, 200), result.text or result.message))
  return result.stdout
end

--- Waits until a command has made this file in the workspace, and gives its first line.
function Driver:await(name)
  return program.eventually(function()
    return (fs.read(self.work .. "/" .. name) or ""):match("([^\n]*)\n")
  end, name)
end

--- Runs a command until it has done its work, then cancels it: a timeout that does not depend on the machine's speed.
function Driver:interrupt(command)
  local cancel = async.event()
  -- Not `sleep`: an MSYS shell that is stopped in the middle of a fork cannot say what it had changed.
  local ending = ("\necho >'%s/interrupt-me'; while :; do :; done"):format(self.work)
  local finish = self:start(command .. ending, nil, { cancel = cancel })
  self:await("interrupt-me")
  fs.remove(self.work .. "/interrupt-me")
  cancel:fire()
  return finish()
end

--- The names in the temp root that pinsh made.
function Driver:folders()
  local names = {}
  for _, name in ipairs(fs.list(self.temp)) do
    names[#names + 1] = name:find("^pinsh%-%w+%-") and name or nil
  end
  return names
end

function Driver:close()
  async.run(self.engine.close, self.engine)
end

local shell = {}

--- `settings` is the config's shell section; `options` are the engine's, and `parent`, the folder for its world.
function shell.open(settings, options)
  options = options or {}
  local self = setmetatable(scratch.world(options.parent), Driver)
  options.config, options.root = config.check({ shell = settings }), program.root
  options.has_jobs = options.has_jobs ~= false
  self.engine = tools.new(options)
  scratch.defer(function()
    self:close()
  end)
  return self
end

--- Whether a Linux process is running; a zombie is not.
function shell.is_running(pid)
  return (fs.read(("/proc/%d/stat"):format(pid)) or ") Z"):match(".*%) (%a)") ~= "Z"
end

return shell
