local Patient = require("spec.support.patient")
local doctor = require("spec.support.doctor")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")

describe("the doctor in pinsh.exe #windows", function()
  local patient

  before_each(function()
    patient = Patient.new()
    -- Wine has no curl, so Node stands in for it.
    local curl = 'fetch(process.argv.find((word) => word.startsWith("http")), { method: "HEAD" });'
    assert(fs.write(patient.bin .. "/curl.js", curl))
    assert(fs.write(patient.bin .. "/curl.cmd", '@node "%~dp0curl.js" %*\r\n'))
  end)

  local function reg(...)
    local run = program.run({ "reg", ... })
    assert.equal(0, run.code, run.stderr)
    return run.stdout
  end

  it("runs all 28 checks, and changes no file, registry value or policy", function()
    local function registry()
      return reg("query", [[HKCU\Environment]], "/s") .. reg("query", [[HKCU\Software\Microsoft]], "/s")
    end
    local function policy()
      return program.run({ "pwsh", "-NoProfile", "-Command", "(Get-ExecutionPolicy -List).ExecutionPolicy" }).stdout
    end
    local scopes = policy()
    local files, keys = patient:snapshot(), registry()
    local results = patient:check()
    assert.equal(28, #results)
    for _, result in ipairs(results) do
      assert.not_matches("%.lua[:)]", result.detail)
      assert.not_matches("only to Windows", result.detail)
    end
    for _, id in ipairs({ "A.1", "A.2", "A.3", "C.1", "C.2", "C.3", "E.1", "F.1" }) do
      assert.equal("ok", results[id].verdict, id .. ": " .. results[id].detail)
    end
    assert.matches("Node is 22", results["E.1"].detail)
    assert.equal(2, #patient.registry.requests)
    assert.same(files, patient:snapshot())
    assert.equal(keys, registry())
    assert.matches("Undefined", scopes)
    assert.equal(scopes, policy())
  end)

  it("reads UAC, long paths and the locale from the registry", function()
    local function set(key, name, kind, value)
      reg("add", key, "/v", name, "/t", kind, "/d", value, "/f")
    end
    for value, expected in pairs({ ["0"] = "UAC is off.*Enabled is 0", ["1"] = "UAC is on.*paths are on" }) do
      set([[HKLM\SOFTWARE\Microsoft\Windows\CurrentVersion\Policies\System]], "EnableLUA", "REG_DWORD", value)
      set([[HKLM\SYSTEM\CurrentControlSet\Control\FileSystem]], "LongPathsEnabled", "REG_DWORD", value)
      local results = patient:report("F").results
      assert.matches("is an administrator.*" .. expected, results[1].detail .. results[2].detail)
    end
    scratch.env({ LANG = false })
    scratch.defer(function()
      set([[HKCU\Control Panel\International]], "LocaleName", "REG_SZ", "en-US")
    end)
    set([[HKCU\Control Panel\International]], "LocaleName", "REG_SZ", "zh-CN")
    assert.equal("zh", require("pinsh.doctor.context").new(doctor.engine(), { cwd = patient.work }).lang)
  end)

  it("keeps the arguments to a .cmd as arguments", function()
    assert(fs.write(patient.bin .. "/show.js", "console.log(JSON.stringify(process.argv.slice(2)));"))
    assert(fs.write(patient.bin .. "/show.cmd", '@node "%~dp0show.js" %*\r\n'))
    local words = { "a & echo x>planted", "%OS% !OS! ^|", 'q" & echo x>planted & "', [[中文 dir\]] }
    local body = ('return { verdict = "ok", detail = probe.read({ "show", %q, %q, %q, %q }).stdout }'):format(
      table.unpack(words)
    )
    local config = { catalog = doctor.catalog({ ["E.90"] = body }), allowCommands = { { "show", "*", "*", "*", "*" } } }
    local detail = patient:check({ "E.90" }, { config = config })[1].detail
    assert.same(words, json.decode(detail), detail)
    assert.same({}, fs.list(patient.work))
  end)

  it("writes a report under a Chinese name, and keeps it in the workspace", function()
    local report = patient:report("A.1", "--out", patient.work:gsub("/", "\\") .. [[\子 目录\报告.md]])
    assert.matches("^%a:\\.*\\work\\子 目录\\报告.md$", report.reportPath)
    assert.same(report, json.decode(fs.read(patient.work .. "/子 目录/报告.json")))
    assert.matches("E_OUT_OUTSIDE_WORKSPACE", patient:cli("--out", [[..\work2\r.md]]).stderr)
    assert.matches("must name a Markdown file", patient:cli("--out", "notes.txt:hidden.md").stderr)
  end)

  it("runs the checks in a second pinsh.exe when the host confines", function()
    local function confine(argv)
      return argv
    end
    local results = patient:call({ checks = "A.1,A.2" }, { mode = "workspace-write", confine = confine }).value.results
    assert.same({ "ok", "warn" }, { results[1].verdict, results[2].verdict })
  end)

  it("ends checks that loop or eat memory", function()
    local function detail(body, limits)
      local config = { catalog = doctor.catalog({ ["E.90"] = body }) }
      return patient:check({ "E.90" }, { config = config, limits = limits })[1].detail
    end
    assert.matches("still running", detail("while true do end", { check_ms = 500 }))
    assert.matches("not enough memory", detail("local t = {} while true do t[#t + 1] = {} end"))
  end)
end)
