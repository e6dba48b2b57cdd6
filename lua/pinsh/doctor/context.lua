-- What one run of the doctor is about: whose workspace, in which mode, in which language.
local env = require("pinsh.env")
local fs = require("pinsh.fs")
local errors = require("pinsh.errors")
local path = require("pinsh.path")
local quote = require("pinsh.doctor.quote")
local search_path = require("pinsh.search_path")
local system = require("pinsh.core.system")

local context = {}

---@class pinsh.DoctorContext
---@field platform "windows"|"linux"
---@field workspace string absolute, with the platform's own separators
---@field sandboxMode string a sandbox mode, or "unknown"
---@field lang pinsh.Lang
---@field config pinsh.DoctorConfig
---@field catalogs string[] folders of checks; a later one wins
---@field engine pinsh.EngineOptions
---@field executable string
---@field host? string
---@field cancel pinsh.Event
---@field limits { probe_ms: integer, check_ms: integer, run_ms: integer, quick_ms: integer }
---@field repair async fun(machine: pinsh.Machine, id: string): string? the tool sets it, to answer `probe.repair`
---@field confine? async fun(argv: string[]): string[]
---@field advise? async fun(output: string): string? what the text of a failure alone explains
---@field progress? fun(done: integer, total: integer, running: string[])
---@field failure? string the redacted output that the run is to explain
---@field quick? boolean nobody asked for the run, so it connects only to loopback and tries no write
---@field variable? fun(name: string): string? the variables of the shell that failed, in place of the engine's
---@field recording? pinsh.Recording takes every answer that a check gets
---@field replay? pinsh.Recording answers in place of this machine

context.WINDOWS = system.platform == "win32"

local LIMITS = { probe_ms = 10000, check_ms = 10000, run_ms = 120000, quick_ms = 500 }

---A path as this platform's programs and users write it.
---@param name string
---@return string
function context.native(name)
  return context.WINDOWS and name:gsub("/", "\\") or name
end

---@return pinsh.Lang
local function locale_lang()
  local locale = env.get("LC_ALL") or env.get("LC_MESSAGES") or env.get("LANG")
  if not locale and context.WINDOWS then
    local stored = require("pinsh.core.registry").get("HKCU", "Control Panel\\International", "LocaleName")
    locale = stored and tostring(stored.value)
  end
  return (locale or ""):lower():find("^zh") and "zh" or "en"
end

---@param engine pinsh.EngineOptions
---@param call { cwd: string, sandbox_mode: string?, cancel: pinsh.Event, confine: function? }
---@return pinsh.DoctorContext
function context.new(engine, call)
  local config, workspace = engine.config.doctor, path.resolve(call.cwd)
  if fs.type(workspace) ~= "directory" then
    errors.raise("INVALID_ARGS", "The workspace %s is not a folder.", workspace)
  end
  return {
    platform = context.WINDOWS and "windows" or "linux",
    workspace = context.native(workspace),
    sandboxMode = call.sandbox_mode or "unknown",
    lang = config.lang or locale_lang(),
    config = config,
    engine = engine,
    executable = engine.root .. "/bin/pinsh" .. path.program_suffix,
    host = engine.host,
    cancel = call.cancel,
    limits = LIMITS,
    confine = call.confine,
  }
end

---@param mode string
---@return boolean
function context.is_confined(mode)
  return mode == "read-only" or mode == "workspace-write"
end

---Raises E_OFFLINE if the run may make no connection.
---@param run pinsh.DoctorContext
function context.need_network(run)
  if run.config.offline or run.quick then
    errors.raise("E_OFFLINE", "it needs a connection")
  end
end

---`pinsh doctor WORDS`, as the user can paste it. A host's user may have no pinsh on PATH.
---@param run pinsh.DoctorContext
---@param words string
---@return string
function context.command(run, words)
  if not run.host or search_path.lookup("pinsh")[1] then
    return "pinsh doctor " .. words
  end
  local program = quote.on(run.platform, context.native(run.executable))
  return ("%s%s doctor %s"):format(run.platform == "windows" and "& " or "", program, words)
end

return context
