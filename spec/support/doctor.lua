-- Runs checks for the specs: the real files in the real sandbox, against written observations or a scratch machine.
local async = require("pinsh.async")
local config = require("pinsh.config")
local program = require("spec.support.program")
local recording = require("pinsh.doctor.probe.recording")
local report = require("pinsh.doctor.report")
local runner = require("pinsh.doctor.check.runner")
local schema = require("pinsh.schema")
local scratch = require("spec.support.scratch")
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
  run.limits =
    setmetatable(options.limits or {}, { __index = { probe_ms = 100000, check_ms = 100000, run_ms = 200000 } })
  return run
end

--- The results of a run, as a list and by id.
function doctor.run(run, wanted)
  local results = {}
  for index, result in ipairs(doctor.valid(report.new(run, "check", async.run(runner.run, run, wanted))).results) do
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

local function replay(id, observations, options, lang)
  local run = doctor.context({ lang = lang })
  run.platform, run.sandboxMode = options.platform or "windows", options.mode or "workspace-write"
  run.workspace = options.workspace or (run.platform == "windows" and [[C:\work\app]] or "/work/app")
  run.replay = recording.new(run)
  run.replay.probe = options.probe
  for _, observation in ipairs(observations) do
    run.replay:add(observation[1], { table.unpack(observation, 2) }, true, observation.gives, observation.problem)
  end
  return doctor.run(run, { id })[1]
end

--- The result of one check, given written observations such as `{ "env", "HOME", gives = "/home/bo" }`.
--- `options`: platform ("windows"), mode ("workspace-write"), workspace, lang ("en"), and probe: 2 unless the
--- observations are those of a first-edition recording.
function doctor.judge(id, observations, options)
  options = options or {}
  local results = { en = replay(id, observations, options, "en"), zh = replay(id, observations, options, "zh") }
  local en, zh = results.en, results.zh
  assert(not en.detail:find("%.lua[:)]"), en.detail)
  assert(not (en.detail .. zh.detail):find("{%d}"), "a text lacks an item: " .. en.detail .. zh.detail)
  assert(en.verdict == zh.verdict and zh.detail:find("[\xE4-\xE9]"), "it is not the same in Chinese: " .. zh.detail)
  if en.fix and (options.platform or "windows") == "windows" then
    doctor.powershell(en.fix.command)
  end
  return results[options.lang or "en"]
end

return doctor
