-- Programs: where they are, and how an allowed one is run so that it only reads.
local allowlist = require("pinsh.doctor.probe.allowlist")
local context = require("pinsh.doctor.context")
local decode = require("pinsh.core.text").decode
local env = require("pinsh.env")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local inspect = require("pinsh.core.inspect")
local npm = require("pinsh.doctor.facts.npm")
local path = require("pinsh.path")
local process = require("pinsh.process")
local redact = require("pinsh.doctor.probe.redact")
local search_path = require("pinsh.search_path")

---@type table<string, pinsh.Fact>
local members = {}
local programs = { members = members }

members.lookup = {
  names = true,
  params = { "string" },
  observe = function(_, name)
    return search_path.lookup(name)
  end,
}

members.which = {
  names = true,
  params = { "string" },
  observe = function(machine, name)
    return search_path.startable(machine.lookup(name))
  end,
}

local NETWORK_SECONDS = 8
local LARGEST_SHIM = 16 << 10

-- What keeps runtimes, package managers and version managers from caching, logging, downloading, or running a
-- project's own code. False removes a variable.
local QUIET_ENV = {
  COREPACK_ENABLE_AUTO_PIN = "0",
  COREPACK_ENABLE_NETWORK = "0",
  DISABLE_V8_COMPILE_CACHE = "1",
  GIT_NO_LAZY_FETCH = "1",
  GIT_OPTIONAL_LOCKS = "0",
  GIT_TERMINAL_PROMPT = "0",
  GIT_TRACE2 = "0",
  GIT_TRACE2_EVENT = "0",
  GIT_TRACE2_PERF = "0",
  GOTOOLCHAIN = "local",
  MISE_NOT_FOUND_AUTO_INSTALL = "false",
  NODE_COMPILE_CACHE = false,
  NODE_DISABLE_COMPILE_CACHE = "1",
  NODE_V8_COVERAGE = false,
  NoDefaultCurrentDirectoryInExePath = "1",
  PROTO_AUTO_INSTALL = "false",
  PYTHONDONTWRITEBYTECODE = "1",
  PYTHON_MANAGER_AUTOMATIC_INSTALL = "false",
  RUSTUP_AUTO_INSTALL = "0",
  SSLKEYLOGFILE = false,
  YARN_IGNORE_PATH = "1",
}

---How one program is kept quiet, beyond QUIET_ENV.
---@type table<string, { last: string[]?, env: table<string, string>? }>
local QUIET = {
  npm = {
    last = {
      "--cache=" .. (context.WINDOWS and [[\\.\nul]] or "/dev/null"),
      "--logs-max=0",
      "--timing=false",
      "--update-notifier=false",
      "--fetch-retries=0",
      "--fetch-timeout=" .. NETWORK_SECONDS * 1000,
    },
  },
  pnpm = { env = { npm_config_manage_package_manager_versions = "false", pnpm_config_pm_on_fail = "ignore" } },
  -- The checks read git's messages, so those must not be translated.
  git = { env = { LANGUAGE = "en" } },
  curl = { last = { "--max-time", tostring(NETWORK_SECONDS) } },
}

-- npm refuses these in a member of a workspace, and in a project whose devEngines does not match.
local NPM_QUERIES = { config = true, get = true, ping = true, view = true }

---Corepack fills its cache the moment that one of its shims runs, and Volta fetches what a project pins.
---@param file string
---@return "Corepack"|"Volta"|nil
local function shim_of(file)
  local real = fs.real_path(file) or file
  if (real .. (fs.read(real, LARGEST_SHIM) or "")):find("corepack[/\\]dist") then
    return "Corepack"
  end
  real = real:lower()
  if real:find("/volta%-shim$") or real:find("/volta/[^/]+$") or real:find("/volta/bin/[^/]+$") then
    return "Volta"
  end
end

---@param run pinsh.DoctorContext
---@param file string
---@return string? manager the one whose shim `file` is, if running it here may download something
local function downloader(run, file)
  local shim = shim_of(file)
  if shim == "Volta" and not npm.pins_with_volta(run.workspace) then
    return nil
  end
  return shim
end

members.shim = {
  params = { "string" },
  names = true,
  observe = function(machine, name)
    local file = machine.which(name)
    return file and downloader(machine.context, file)
  end,
}

---@param file string the program's absolute path
---@param argv string[]
---@return pinsh.RunOptions
function programs.launch(file, argv)
  local quiet = QUIET[allowlist.name(argv[1])] or {}
  local changes = {}
  for _, variables in ipairs({ QUIET_ENV, quiet.env }) do
    for name, value in pairs(variables) do
      changes[name] = value
    end
  end
  -- A script finds its interpreter on PATH too, and must not find one in the workspace.
  changes.PATH = table.concat(search_path.folders(env.get("PATH")), path.list_separator)
  local launch = { argv = { file, table.unpack(argv, 2) }, env = env.with(changes) }
  for name in pairs(launch.env) do
    if name:upper():find("^GIT_TRACE") and not changes[name] then
      launch.env[name] = nil -- it may name a file
    end
  end
  table.move(quiet.last or {}, 1, #(quiet.last or {}), #argv + 1, launch.argv)
  return process.allowing_batch_file(launch)
end

---As `launch`, in the folder and with the options under which the program answers and does nothing else.
---@param run pinsh.DoctorContext
---@param file string
---@param argv string[]
---@return pinsh.RunOptions
local function launch_to_read(run, file, argv)
  local name, words, folder = allowlist.name(argv[1]), { table.unpack(argv) }, run.workspace
  local manager = downloader(run, file)
  if manager then
    errors.raise("E_PROBE_UNSAFE", "%s is a %s shim, which may download %s when it runs", file, manager, name)
  elseif name == "npm" and NPM_QUERIES[argv[2]] then
    folder = npm.project_root(run.workspace)
    table.insert(words, "--force")
  elseif name == "pnpm" and argv[2] == "--version" then
    -- In a project, pnpm 10 first installs its configDependencies and runs its .pnpmfile.cjs.
    folder = path.resolve("/", file)
  elseif name == "git" and argv[2] and argv[2] ~= "config" then
    -- A repository's config may name a hook or a daemon to watch its files.
    words = { argv[1], "-c", "core.fsmonitor=false", table.unpack(argv, 2) }
  end
  local launch = programs.launch(file, words)
  launch.cwd = folder
  return launch
end

---As `git config --get github.token` does, a program may print a secret with nothing around it.
---@param stdout string
---@param argv string[]
---@return string
local function conceal_output(stdout, argv)
  if argv[#argv - 1] == "--get-regexp" and argv[3] == "--null" then
    return (
      stdout:gsub("[^\0]+", function(field)
        local key = field:match("^([^\n]*)\n") or ""
        local is_secret = redact.is_secret(key) or key:find("%.extraheader$") or key:find("pass$")
        return is_secret and key .. "\n" .. redact.MASK
      end)
    )
  end
  return stdout ~= "" and redact.is_secret(argv[#argv]) and redact.MASK or stdout
end

local NOT_STARTED, NOT_FOUND = 126, 127 -- as a shell reports them
local LARGEST_OUTPUT = 1 << 20

---@param argv string[]
---@param stopped "timeout"|"flood"|"cancelled"
---@param run pinsh.DoctorContext
local function give_up(argv, stopped, run)
  local command = table.concat(argv, " ")
  if stopped == "timeout" then
    errors.raise("E_TIMED_OUT", "`%s` did not finish in %g s", command, run.limits.probe_ms / 1000)
  elseif stopped == "flood" then
    errors.raise("E_PROBE_FAILED", "`%s` wrote over %d MiB", command, LARGEST_OUTPUT >> 20)
  end
  errors.raise("CANCELLED", "`%s` was stopped", command)
end

---Runs an allowlisted program in the workspace.
members.read = {
  params = { "argv" },
  guard = function(run, _, argv)
    allowlist.permit_check(argv, run.config.allowCommands, run.config.allowNetworkCommands)
  end,
  conceal = function(output, argv)
    local stdout = conceal_output(output.stdout, argv)
    return { found = output.found, exitCode = output.exitCode, stdout = stdout, stderr = output.stderr }
  end,
  observe = function(machine, argv)
    local run = machine.context
    if allowlist.permit(argv, run.config.allowCommands, run.config.allowNetworkCommands).network then
      context.need_network(run)
    end
    local file = path.is_absolute(argv[1]) and argv[1] or machine.which(argv[1])
    if not file then
      return { found = false, exitCode = NOT_FOUND, stdout = "", stderr = "" }
    end

    local launch = launch_to_read(run, file, argv)
    launch.cancel, launch.timeout_ms, launch.max_bytes = run.cancel, run.limits.probe_ms, LARGEST_OUTPUT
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

local SYSTEMD_STATES = { active = "running", reloading = "running", activating = "starting", deactivating = "stopping" }
local SYSTEMD_STARTS = { enabled = "automatic", masked = "disabled" }

---@async
---@param machine pinsh.Machine
---@param name string
---@return pinsh.Service? service
---@return string? problem
local function systemd_service(machine, name)
  local shown = machine.read({ "systemctl", "show", "--property=LoadState,ActiveState,UnitFileState", "--", name })
  local loaded = shown.stdout:match("LoadState=([%w-]+)")
  if not loaded or loaded == "not-found" then
    return nil, loaded and "ENOENT" or "ENOTSUP"
  end
  return {
    state = SYSTEMD_STATES[shown.stdout:match("ActiveState=(%a+)")] or "stopped",
    start = SYSTEMD_STARTS[shown.stdout:match("UnitFileState=(%a+)")] or "manual",
  }
end

members.service = {
  params = { "string" },
  names = true,
  observe = function(machine, name)
    if not name:find("^[^-%c][^%c]*$") or name:find("[*?[]") then
      return nil, "ENOENT"
    end
    local service, _, code = inspect.service(name)
    if code == "ENOTSUP" then
      return systemd_service(machine, name)
    end
    return service, code
  end,
}

return programs
