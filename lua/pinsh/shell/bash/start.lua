-- Starts a bash and waits until it is whole. One that is only half started never takes a command.
local bash = require("pinsh.shell.bash")
local errors = require("pinsh.errors")
local messages = require("pinsh.shell.notices")
local requests = require("pinsh.shell.request")
local secrets = require("pinsh.shell.safety.secrets")

local start = {}

local LEAST_PATIENCE_MS = 30000
local QUOTED_BYTES = 1000

local STARTUP_FAILED = "shell.startup, which the deployer configured, %s%s"

---@param shell pinsh.Bash
---@param stream integer
---@return string
local function said(shell, stream)
  return (shell:current_exchange().streams[stream]:view(nil, 0, QUOTED_BYTES).rendered:gsub("%s+$", ""))
end

---@param how string
---@param shell pinsh.Bash
---@param setup pinsh.BashSetup
---@return string
local function startup_failure(how, shell, setup)
  local stdout, stderr = said(shell, 1), said(shell, 2)
  local output = secrets.of(setup.config):hide_excerpt(stderr ~= "" and stderr or stdout)
  return STARTUP_FAILED:format(how, output ~= "" and ":\n" .. output or ".")
end

---@async
---@param setup pinsh.BashSetup
---@param options pinsh.BashOptions
---@param cancel pinsh.Event
---@return pinsh.Bash shell ready, or else stopped and with its folder removed
---@return integer? code with which it ended, if it is not ready
local function attempt(setup, options, cancel)
  local shell = bash.start(setup, options)
  local patience = options.startup and setup.config.timeoutMs or math.max(setup.config.timeoutMs, LEAST_PATIENCE_MS)
  if shell:wait_until_ready(patience, cancel) then
    return shell
  end
  local code = shell:stop(bash.KILLED).code
  shell:close()
  shell:remove_folder()
  if cancel.fired then
    errors.raise("CANCELLED", messages.CANCELLED_EARLY)
  end
  return shell, code
end

---@param setup pinsh.BashSetup
---@return string? startup
function start.startup(setup)
  return setup.config.startup and requests.command(setup.config.startup)
end

---Starts a bash with the state in `options.saved`.
---@async
---@param setup pinsh.BashSetup
---@param options pinsh.BashOptions
---@param notices string[]
---@param cancel pinsh.Event
---@return pinsh.Bash? shell nil if that state keeps bash from starting
function start.restored(setup, options, notices, cancel)
  local shell, code = attempt(setup, options, cancel)
  if code then
    return nil
  end
  local lost = said(shell, 1)
  if lost ~= "" then
    table.insert(notices, lost)
  end
  return shell
end

---Starts a bash with no state but what the deployer's `startup` gives it.
---@async
---@param setup pinsh.BashSetup
---@param options pinsh.BashOptions
---@param notices string[]
---@param cancel pinsh.Event
---@return pinsh.Bash
function start.clean(setup, options, notices, cancel)
  options.saved, options.startup = nil, start.startup(setup)
  local shell, code = attempt(setup, options, cancel)
  local report = shell:current_exchange().report
  if options.startup and code then
    local how = code == bash.KILLED and "did not finish" or "exited with code " .. code
    table.insert(notices, startup_failure(how .. ", so this shell is without it", shell, setup))
    options.startup = nil
    shell, code = attempt(setup, options, cancel)
  elseif options.startup and report and report.status ~= 0 then
    table.insert(notices, startup_failure("failed with code " .. report.status, shell, setup))
  end
  if code then
    errors.raise("SHELL_UNAVAILABLE", "%s did not start (exit code %d: %s).", setup.program, code, said(shell, 2))
  end
  return shell
end

return start
