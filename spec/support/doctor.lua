-- Runs checks for the specs: the real files in the real sandbox, against written observations or a scratch machine.
local async = require("pinsh.async")
local config = require("pinsh.config")
local fs = require("pinsh.fs")
local program = require("spec.support.program")
local report = require("pinsh.doctor.report")
local runner = require("pinsh.doctor.check.runner")
local schema = require("pinsh.schema")
local scratch = require("spec.support.scratch")
local strings = require("pinsh.strings")
local system = require("pinsh.core.system")
local tools = require("pinsh.tools")

local doctor = { MISSING = { found = false, exitCode = 127, stdout = "", stderr = "" } }

--- What `probe.read` gives for a program that ran.
function doctor.output(code, stdout, stderr)
  return { found = true, exitCode = code, stdout = stdout or "", stderr = stderr or "" }
end

--- The observation that `name` is on PATH once, or not at all.
function doctor.installed(name, present)
  local install = { path = ([[C:\bin\%s.exe]]):format(name), folder = [[C:\bin]], extension = ".exe" }
  return { "lookup", name, gives = { present and install or nil } }
end

--- The observation of a registry value, which is absent without `value`.
function doctor.setting(key, name, value)
  local found = value and { type = type(value) == "number" and "REG_DWORD" or "REG_SZ", value = value }
  return { "registry", key, name, gives = found, problem = not found and "ENOENT" or nil }
end

--- Fails unless `value` is a report of schema 1.0, and gives it back.
function doctor.valid(value)
  assert(schema.check(report.schema, value, "the report"))
  for _, result in ipairs(value.results) do
    assert(utf8.len(result.detail) <= 600 and utf8.len(result.evidence or "") <= 400, result.id .. " is too long")
    assert(result.fix or result.verdict == "ok" or result.verdict == "undiagnosed", result.id .. " has no command")
  end
  return value
end

--- Hands a PowerShell command to spec/doctor/powershell_spec.lua, which sets this while it collects them.
function doctor.powershell(command)
  return doctor.on_powershell and doctor.on_powershell(command)
end

--- An engine with this section of the config.
function doctor.engine(section, host)
  return tools.new({ config = config.check({ doctor = section }), root = program.root, host = host })
end

--- The context of a run on this machine. `options`: workspace, mode, lang, config (the doctor's section), limits.
function doctor.context(options)
  local run = doctor.engine(options.config):mount("dsh_env_doctor"):context({
    cwd = options.workspace or program.checkout,
    sandbox_mode = options.mode or "danger-full-access",
    cancel = async.event(),
  })
  run.lang = options.lang or "en"
  -- Generous, so that a loaded machine changes no verdict.
  run.limits = setmetatable(
    options.limits or {},
    { __index = { quick_ms = 100000, probe_ms = 100000, check_ms = 100000, run_ms = 200000 } }
  )
  return run
end

--- The results of a run, as a list and by id.
function doctor.run(run, wanted)
  local results = {}
  for index, result in ipairs(doctor.valid(report.new(run, "check", (async.run(runner.run, run, wanted)))).results) do
    results[index], results[result.id] = result, result
  end
  return results
end

--- A catalog folder with a check for each id, whose `run` has the given body on the file's third line.
function doctor.catalog(bodies)
  local files = {}
  for id, body in pairs(bodies) do
    local source = 'return { id = "%s", level = "low", title = "Check %s",\nrun = function(probe)\n%s\nend }'
    files[id .. ".lua"] = source:format(id, id, body)
  end
  return scratch.folder(files)
end

-- Loaded under the name that it has when installed, from which it finds the pinsh under test.
local installed_name = ("@%s/share/pinsh/testing/pinsh_busted.lua"):format(program.root)
doctor.pinsh_busted = assert(load(fs.read("lua/testing/pinsh_busted.lua"), installed_name))()
local judge = doctor.pinsh_busted.catalog("checks")

--- The answers of a project that has just these files, among those that the checks look for.
function doctor.project(...)
  local answers, present =
    { { "project_folders", gives = { [[C:\work\app]] } } }, strings.set(table.concat({ ... }, " "))
  for _, name in
    ipairs(strings.words([[.git package.json pnpm-lock.yaml pnpm-workspace.yaml yarn.lock package-lock.json
    pyproject.toml requirements.txt setup.py Cargo.toml go.mod binding.gyp pom.xml build.gradle build.gradle.kts
    .venv/pyvenv.cfg venv/pyvenv.cfg]]))
  do
    table.insert(answers, { "exists", name, gives = present[name] or false })
  end
  return answers
end

--- The answers of several lists. A later answer to the same question wins.
function doctor.together(...)
  local all = {}
  for _, answers in ipairs({ ... }) do
    table.move(answers, 1, #answers, #all + 1, all)
  end
  return all
end

--- The result that pinsh_busted gives for one check, which must also read well in Chinese.
--- `options`: platform ("windows"), mode ("workspace-write"), workspace and failure.
function doctor.judge(id, answers, options)
  options = options or {}
  local platform = options.platform or "windows"
  local workspace = options.workspace or (platform == "windows" and [[C:\work\app]] or "/work/app")
  local settings = { platform = platform, sandboxMode = options.mode or "workspace-write", workspace = workspace }
  settings.failure = options.failure
  local en = judge(id, answers, settings)
  -- The words are the same on every system, and under Wine each run is slow.
  if system.platform ~= "win32" then
    settings.lang = "zh"
    local zh = judge(id, answers, settings)
    assert(not (en.detail .. zh.detail):find("{%d}"), "a text lacks an item: " .. en.detail .. zh.detail)
    assert(en.verdict == zh.verdict and zh.detail:find("[\xE4-\xE9]"), "it is not the same in Chinese: " .. zh.detail)
  end
  if en.fix and platform == "windows" then
    doctor.powershell(en.fix.command)
  end
  return en
end

return doctor
