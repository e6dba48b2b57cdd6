-- Starts a bash and waits until it is whole. One that is only half started never takes a command.
local bash = require("pinsh.shell.bash")
local errors = require("pinsh.errors")
local input = require("pinsh.shell.request")
local notice = require("pinsh.shell.notices")

local start = {}

local LEAST_PATIENCE_MS = 30000
local QUOTED_BYTES = 1000

local STARTUP_FAILED = "shell.startup, which the deployer configured, %s%s"

---@param output pinsh.Stream
---@return string
local function said(output)
  return (output:view(nil, 0, QUOTED_BYTES).rendered:gsub("%s+$", ""))
end

---@param how string
---@param shell pinsh.Bash
---@return string
local function startup_failure(how, shell)
  local stdout, stderr = said(shell.exchange.streams[1]), said(shell.exchange.streams[2])
  local output = stderr ~= "" and stderr or stdout
  return STARTUP_FAILED:format(how, output ~= "" and ":\n" .. output or ".")
end

---@async
---@param session pinsh.Session
---@param options pinsh.BashOptions
---@param cancel pinsh.Event
---@return pinsh.Bash shell ready, or else stopped and with its folder removed
local function attempt(session, options, cancel)
  local shell = bash.start(session, options)
  local patience = options.startup and session.config.timeoutMs or math.max(session.config.timeoutMs, LEAST_PATIENCE_MS)
  shell.settled:wait(patience, cancel)
  if shell.state ~= "ready" then
    shell:stop(bash.KILLED)
    shell:close()
    shell.folder:remove()
    if cancel.fired then
      errors.raise("CANCELLED", notice.CANCELLED_EARLY)
    end
  end
  return shell
end

---@param session pinsh.Session
---@return string? startup
function start.startup(session)
  return session.config.startup and input.command(session.config.startup)
end

---Starts a bash with the state in `options.saved`.
---@async
---@param session pinsh.Session
---@param options pinsh.BashOptions
---@param notices string[]
---@param cancel pinsh.Event
---@return pinsh.Bash? shell nil if that state keeps bash from starting
function start.restored(session, options, notices, cancel)
  local shell = attempt(session, options, cancel)
  if shell.state ~= "ready" then
    return nil
  end
  local lost = said(shell.exchange.streams[1])
  if lost ~= "" then
    table.insert(notices, lost)
  end
  return shell
end

---Starts a bash with no state but what the deployer's `startup` gives it.
---@async
---@param session pinsh.Session
---@param options pinsh.BashOptions
---@param notices string[]
---@param cancel pinsh.Event
---@return pinsh.Bash
function start.clean(session, options, notices, cancel)
  options.saved, options.startup = nil, start.startup(session)
  local shell = attempt(session, options, cancel)
  if options.startup and shell.state ~= "ready" then
    local how = shell.exit_code == bash.KILLED and "did not finish" or "exited with code " .. shell.exit_code
    table.insert(notices, startup_failure(how .. ", so this shell is without it", shell))
    options.startup = nil
    shell = attempt(session, options, cancel)
  elseif options.startup and shell.exchange.status ~= 0 then
    table.insert(notices, startup_failure("failed with code " .. shell.exchange.status, shell))
  end
  if shell.state ~= "ready" then
    local complaint = said(shell.exchange.streams[2])
    errors.raise(
      "SHELL_UNAVAILABLE",
      "%s did not start (exit code %d: %s).",
      session.program,
      shell.exit_code,
      complaint
    )
  end
  return shell
end

return start
