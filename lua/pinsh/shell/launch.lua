-- Starts the pinned bash, for a session or a job.
local core = require("pinsh.core.process")
local env = require("pinsh.env")
local environment = require("pinsh.shell.environment")
local errors = require("pinsh.errors")
local platform = require("pinsh.shell.platform")

---@class pinsh.Launch
---@field bash string
---@field folder pinsh.Folder
---@field cwd string
---@field env? pinsh.EnvConfig
---@field stdout pinsh.core.Capture
---@field stderr pinsh.core.Capture
---@field relay? pinsh.Relay
---@field on_exit fun(code: integer)

---@param options pinsh.Launch
---@return pinsh.core.Process child
---@return table<string, string> variables the environment that it was given
return function(options)
  local setup = platform.setup(options.folder, options.cwd)
  local variables = environment(options.bash, setup.variables, { changes = options.env })
  local child, problem = core.start({
    argv = { options.bash, "--norc", "--noprofile", "-s" },
    env = env.lines(variables),
    cwd = setup.cwd,
    own_console = true,
    stdout = options.stdout,
    stderr = options.stderr,
    on_exit = function(code)
      if options.relay then
        options.relay:flush(function()
          options.on_exit(code)
        end)
      else
        options.on_exit(code)
      end
    end,
  })
  child = child or errors.raise("SHELL_UNAVAILABLE", "Cannot start %s in %s (%s).", options.bash, options.cwd, problem)
  child:write(setup.lines)
  return child, variables
end
