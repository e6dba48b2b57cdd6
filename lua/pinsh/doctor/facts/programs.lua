-- Programs: where they are, and how an allowed one is run so that it only reads.
local allowlist = require("pinsh.doctor.probe.allowlist")
local context = require("pinsh.doctor.context")
local decode = require("pinsh.core.text").decode
local env = require("pinsh.env")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local path = require("pinsh.path")
local process = require("pinsh.process")
local redact = require("pinsh.doctor.probe.redact")
local search_path = require("pinsh.search_path")

---@type table<string, pinsh.Fact>
local members = {}
local programs = { members = members }

members.lookup = {
  params = { "string" },
  observe = function(machine, name)
    return search_path.find(name, search_path.folders(machine.env("PATH")), machine.env("PATHEXT"))
  end,
}

local STARTABLE = { [""] = true, [".exe"] = true, [".com"] = true, [".cmd"] = true, [".bat"] = true }

---The install that can be started with no shell. PowerShell would also take a script or a document.
members.which = {
  params = { "string" },
  observe = function(machine, name)
    for _, install in ipairs(machine.lookup(name)) do
      if STARTABLE[install.extension] then
        return install.path
      end
    end
  end,
}

local NETWORK_SECONDS = 8
local LARGEST_SHIM = 16 << 10

local QUIET_ENV = {
  COREPACK_ENABLE_NETWORK = "0",
  GIT_OPTIONAL_LOCKS = "0",
  NODE_COMPILE_CACHE = false,
  NODE_DISABLE_COMPILE_CACHE = "1",
  NoDefaultCurrentDirectoryInExePath = "1",
  PYTHONDONTWRITEBYTECODE = "1",
  PYTHON_MANAGER_AUTOMATIC_INSTALL = "false",
  SSLKEYLOGFILE = false,
}

---Further arguments, by program.
local QUIET_ARGUMENTS = {
  npm = {
    "--cache=" .. (context.WINDOWS and [[\\.\nul]] or "/dev/null"),
    "--logs-max=0",
    "--timing=false",
    "--update-notifier=false",
    "--fetch-retries=0",
    "--fetch-timeout=" .. NETWORK_SECONDS * 1000,
  },
  pnpm = { "--config.manage-package-manager-versions=false" },
  curl = { "--max-time", tostring(NETWORK_SECONDS) },
}

---Corepack fills its cache the moment that one of its shims runs.
---@param file string
---@return boolean
local function is_corepack_shim(file)
  local real = fs.real_path(file) or file
  return (real .. (fs.read(real, LARGEST_SHIM) or "")):find("corepack[/\\]dist") ~= nil
end

---@param file string the program's absolute path
---@param argv string[]
---@return pinsh.RunOptions
function programs.launch(file, argv)
  local name = allowlist.name(argv[1])
  if (name == "pnpm" or name == "npm") and is_corepack_shim(file) then
    errors.raise("E_PROBE_UNSAFE", "%s is a Corepack shim, which may download %s when it runs", file, name)
  end
  local launch = { argv = { file, table.unpack(argv, 2) }, env = env.with(QUIET_ENV) }
  table.move(QUIET_ARGUMENTS[name] or {}, 1, #(QUIET_ARGUMENTS[name] or {}), #argv + 1, launch.argv)
  -- A script finds its interpreter on PATH too, and must not find one in the workspace.
  for variable, value in pairs(launch.env) do
    if variable:upper() == "PATH" then
      launch.env[variable] = table.concat(search_path.folders(value), path.list_separator)
    end
  end
  return process.allowing_batch_file(launch)
end

local NOT_STARTED, NOT_FOUND = 126, 127 -- as a shell reports them
local LARGEST_OUTPUT = 1 << 20

---@param argv string[]
---@param stopped "timeout"|"flood"|"cancelled"
---@param run pinsh.DoctorContext
local function give_up(argv, stopped, run)
  local command = table.concat(argv, " ")
  if stopped == "timeout" then
    errors.raise("E_PROBE_FAILED", "`%s` did not finish in %g s", command, run.limits.probe_ms / 1000)
  elseif stopped == "flood" then
    errors.raise("E_PROBE_FAILED", "`%s` wrote over %d MiB", command, LARGEST_OUTPUT >> 20)
  end
  errors.raise("CANCELLED", "`%s` was stopped", command)
end

---Runs an allowlisted program in the workspace.
members.read = {
  params = { "argv" },
  guard = function(run, _, argv)
    allowlist.permit_check(argv, run.config.allowCommands)
  end,
  conceal = function(output, argv)
    -- As `git config --get github.token` does, a program may print a secret with nothing around it.
    local masked = { found = true, exitCode = output.exitCode, stdout = redact.MASK, stderr = output.stderr }
    return output.stdout ~= "" and redact.is_secret(argv[#argv]) and masked or output
  end,
  observe = function(machine, argv)
    local run = machine.context
    if allowlist.permit(argv, run.config.allowCommands).network and run.config.offline then
      errors.raise("E_OFFLINE", "it needs a connection")
    end
    local file = path.is_absolute(argv[1]) and argv[1] or machine.which(argv[1])
    if not file then
      return { found = false, exitCode = NOT_FOUND, stdout = "", stderr = "" }
    end

    local launch = programs.launch(file, argv)
    launch.cwd, launch.cancel = run.workspace, run.cancel
    launch.timeout_ms, launch.max_bytes = run.limits.probe_ms, LARGEST_OUTPUT
    local ran, problem = process.run(launch)
    if not ran then
      local message = ("%s did not start: %s"):format(file, problem)
      return machine.confined() and errors.raise("E_PROBE_FAILED", message)
        or { found = true, exitCode = NOT_STARTED, stdout = "", stderr = message }
    elseif ran.stopped then
      give_up(argv, ran.stopped, run)
    end
    return { found = true, exitCode = ran.code, stdout = decode(ran.stdout), stderr = (decode(ran.stderr)) }
  end,
}

return programs
