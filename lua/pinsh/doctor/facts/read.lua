-- Runs an allowlisted program in the workspace.
local allowlist = require("pinsh.doctor.probe.allowlist")
local decode = require("pinsh.core.text").decode
local errors = require("pinsh.errors")
local path = require("pinsh.path")
local process = require("pinsh.process")
local program = require("pinsh.doctor.program")
local redact = require("pinsh.doctor.probe.redact")

local NOT_STARTED, NOT_FOUND = 126, 127 -- as a shell reports them
local LARGEST_OUTPUT = 1 << 20

---@param argv string[]
---@param stopped "timeout"|"flood"|"cancelled"
---@param context pinsh.DoctorContext
local function give_up(argv, stopped, context)
  local command = table.concat(argv, " ")
  if stopped == "timeout" then
    errors.raise("E_PROBE_FAILED", "`%s` did not finish in %g s", command, context.limits.probe_ms / 1000)
  elseif stopped == "flood" then
    errors.raise("E_PROBE_FAILED", "`%s` wrote over %d MiB", command, LARGEST_OUTPUT >> 20)
  end
  errors.raise("CANCELLED", "`%s` was stopped", command)
end

---@type pinsh.Fact
return {
  params = { "argv" },
  guard = function(context, _, argv)
    allowlist.permit_check(argv, context.config.allowCommands)
  end,
  conceal = function(output, argv)
    -- As `git config --get github.token` does, a program may print a secret with nothing around it.
    local masked = { found = true, exitCode = output.exitCode, stdout = redact.MASK, stderr = output.stderr }
    return output.stdout ~= "" and redact.is_secret(argv[#argv]) and masked or output
  end,
  observe = function(machine, argv)
    local context = machine.context
    if allowlist.permit(argv, context.config.allowCommands).network and context.config.offline then
      errors.raise("E_OFFLINE", "it needs a connection")
    end
    local file = path.is_absolute(argv[1]) and argv[1] or machine.which(argv[1])
    if not file then
      return { found = false, exitCode = NOT_FOUND, stdout = "", stderr = "" }
    end

    local launch = program.launch(file, argv)
    launch.cwd, launch.cancel = context.workspace, context.cancel
    launch.timeout_ms, launch.max_bytes = context.limits.probe_ms, LARGEST_OUTPUT
    local ran, problem = process.run(launch)
    if not ran then
      local message = ("%s did not start: %s"):format(file, problem)
      return machine.confined() and errors.raise("E_PROBE_FAILED", message)
        or { found = true, exitCode = NOT_STARTED, stdout = "", stderr = message }
    elseif ran.stopped then
      give_up(argv, ran.stopped, context)
    end
    return { found = true, exitCode = ran.code, stdout = decode(ran.stdout), stderr = (decode(ran.stderr)) }
  end,
}
