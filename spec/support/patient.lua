-- A machine for the doctor to examine: a scratch home and workspace, real programs, and a registry on loopback.
local async = require("pinsh.async")
local doctor = require("spec.support.doctor")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local loopback = require("spec.support.loopback")
local path = require("pinsh.path")
local probe = require("pinsh.doctor.probe")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local system = require("pinsh.core.system")
local uv = require("luv")

local Patient = {}
Patient.__index = Patient

local REAL_PROGRAMS = { "git", "node", "npm", "curl", "sh", "cat", "sleep", "yes", "openssl", "strace", "bwrap" }

--- Whatever could point npm, git or curl at another machine, or choose a language.
local function forget_settings()
  local changes = {}
  for name in pairs(uv.os_environ()) do
    for _, pattern in ipairs({ "^npm_", "_proxy$", "^git_", "^node_", "^curl_", "^ssl_", "^lc_", "^no_color$" }) do
      if name:lower():find(pattern) then
        changes[name] = false
      end
    end
  end
  scratch.env(changes)
end

function Patient.new()
  local self = setmetatable(scratch.world(), Patient)
  self.bin, self.registry = scratch.folder(), loopback.http()
  forget_settings()
  scratch.env({ LANG = "C.UTF-8", USERPROFILE = self.home, GIT_CONFIG_NOSYSTEM = "1" })
  scratch.env({ npm_config_globalconfig = self.bin .. "/npmrc" })
  self:npmrc("")
  if system.platform == "win32" then
    scratch.env({ PATH = self.bin .. ";" .. uv.os_getenv("PATH") })
    return self
  end
  for _, name in ipairs(REAL_PROGRAMS) do
    assert(uv.fs_symlink(program.find(name), self.bin .. "/" .. name))
  end
  scratch.env({ PATH = self.bin })
  return self
end

--- Replaces the user's .npmrc. Unless `lines` names another, the registry is the patient's own.
function Patient:npmrc(lines)
  assert(fs.write(self.home .. "/.npmrc", ("registry=%s\n%s\n"):format(self.registry.url, lines)))
end

--- Writes files below the workspace, or below `folder`.
function Patient:write(files, folder)
  for name, content in pairs(files) do
    local file = (folder or self.work) .. "/" .. name
    assert(fs.make_folders(path.parent(file)))
    assert(fs.write(file, content))
  end
end

--- Runs a line of sh in the workspace, as a user would paste it.
function Patient:paste(line)
  return program.run({ "sh", "-c", 'PATH="$PATH:/usr/bin"; ' .. line }, { cwd = self.work })
end

--- Asks Probe one question, as a check would. `options` are those of doctor.context. A refusal is raised.
function Patient:ask(member, args, options)
  options = options or {}
  options.workspace = options.workspace or self.work
  return async.run(probe.new(doctor.context(options)), "E.90", member, args)
end

--- Puts a shell script on PATH, or in `folder`.
function Patient:script(name, body, folder)
  local file = (folder or self.bin) .. "/" .. name
  fs.remove(file)
  assert(fs.write(file, "#!/bin/sh\n" .. body .. "\n", { mode = tonumber("755", 8) }))
end

--- Runs checks in this process. `options` are those of doctor.context.
function Patient:check(wanted, options)
  options = options or {}
  options.workspace = options.workspace or self.work
  return doctor.run(doctor.context(options), wanted)
end

--- Calls the tool as a host does. `options`: config (the doctor's section), mode, host, cancel, confine, most.
function Patient:call(arguments, options)
  options = options or {}
  local engine = doctor.engine(options.config, options.host)
  local answer = async.run(engine.call, engine, "dsh_env_doctor", {
    arguments = arguments,
    session = "spec",
    cwd = self.work,
    sandbox_mode = options.mode ~= "unknown" and (options.mode or "danger-full-access") or nil,
    cancel = options.cancel,
    confine = options.confine,
    max_text_bytes = options.most,
    approve = function()
      error("checking asked for approval")
    end,
  })
  doctor.valid(answer.value)
  return answer
end

--- Runs `pinsh doctor` in the workspace.
function Patient:cli(...)
  return program.run({ "pinsh", "doctor", ... }, { cwd = self.work })
end

--- The report that `pinsh doctor --json` prints, and the run itself.
function Patient:report(...)
  local run = self:cli("--json", ...)
  return doctor.valid(assert(json.decode(run.stdout), run.stderr)), run
end

--- Every path below the patient's folders, with the content of each file.
function Patient:snapshot()
  local found = {}
  local function walk(name)
    found[name] = fs.type(name) == "file" and fs.read(name) or fs.type(name)
    for _, child in ipairs(fs.list(name)) do
      walk(name .. "/" .. child)
    end
  end
  for _, folder in ipairs({ self.home, self.work, self.temp, self.state }) do
    walk(folder)
  end
  return found
end

return Patient
