local Patient = require("spec.support.patient")
local async = require("pinsh.async")
local doctor = require("spec.support.doctor")
local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")

local CHECK = [[return { id = "%s", level = "low", title = "Mine", symptoms = { %s }, %s
run = function(probe)
  probe.read({ "ran", "%s" })
  return { verdict = "%s", detail = "The detail.", fix = { command = "mend", autoApplicable = true } }
end }]]

describe("a failure", function()
  local patient, config

  before_each(function()
    patient = Patient.new()
    patient:script("ran", 'echo "$1" >>"$TMPDIR/ran"')
    local files = {}
    for id, case in pairs({
      ["E.90"] = { '"The VPN is down", "CORP_E42"', "fail" },
      ["E.91"] = { [["The VPN is down: no 'tun0'"]], "warn" },
      ["E.92"] = { '"licence expired", "许可证已过期"', "ok" },
      ["E.93"] = { '"disk on fire"', "undiagnosed" },
      ["E.94"] = { '"registry hive"', "fail", "windowsOnly = true," },
      ["C.4"] = { '"login broke"', "fail" },
    }) do
      files[id .. ".lua"] = CHECK:format(id, case[1], case[3] or "", id, case[2])
    end
    config = { catalog = scratch.folder(files), allowCommands = { { "ran", "*" } }, offline = true }
  end)

  local function explain(input, mode)
    return patient:call({ mode = "explain", input = input }, { config = config, mode = mode })
  end

  local function ran()
    return fs.read(patient.temp .. "/ran")
  end

  describe("given to explain", function()
    it("runs just the check that matches, and names the cause with its command", function()
      local answer = explain("fetching...\nerror: the VPN is down (token=hunter2)\n")
      assert.equal(
        "Cause confirmed: the output matches E.90, which found this fault.\n"
          .. "[fail, low] E.90 Expected: Mine. Found: The detail.\n  Command: mend",
        answer.text
      )
      assert.same({ "fail", "E.90\n" }, { answer.value.verdict, ran() })
      expect.lacks(json.encode(answer), "hunter2")
    end)

    it("puts the check that knows it best first", function()
      assert.matches(
        "matches E.91, E.90,.*\n%[warn, low%] E.91.*\n%[fail",
        explain("The VPN is down: no ‘tun0’").text
      )
    end)

    it("matches through colour, letter case and PowerShell's wrapping", function()
      for _, output in ipairs({
        "\27[1;31mTHE VPN\27[0m IS DOWN",
        "corp : The VPN i\r\ns down\r\nAt line:1 char:1",
        "     | The VPN\n     | is down",
        "CORP_E42",
        [[C:\Program Files\corp.ps1 says the VPN is down]],
      }) do
        assert.matches("^Cause confirmed: the output matches E.90,", explain(output).text)
      end
    end)

    it("is never ok when no cause was found, and says which way", function()
      for output, said in pairs({
        ["许可证已过期"] = "matches E.92, which found nothing wrong in " .. patient.work,
        ["disk on fire"] = "matches E.93, which could not tell",
        ["bad registry hive"] = "applies only to Windows",
      }) do
        local answer = explain(output)
        assert.equal("undiagnosed", answer.value.verdict)
        expect.contains(answer.text, said)
      end
    end)

    it("is confirmed in a read-only session too", function()
      assert.matches("^Cause confirmed.*Command: mend", explain("login broke", "read-only").text)
    end)

    it("is not taken for a path, even if no check knows it", function()
      for _, output in ipairs({
        "Segmentation fault",
        "pnpm",
        "src/new.c",
        "TypeError: x is undefined",
        "Cannot find module lib/a.js",
        "src/a.c:3:1: error: expected ;",
        "./build.sh: line 3: 4 Killed",
        "a.txt\nb.txt",
        "EPIPE",
        "Killed",
        "KeyError",
        '{"error":"a/b"}',
        "https://a.test/b",
        ("long "):rep(2000),
      }) do
        local answer = explain(output)
        assert.same({ "undiagnosed", {} }, { answer.value.verdict, answer.value.results })
        assert.matches("^No check has a symptom", answer.text)
      end
      assert.is_nil(ran())
    end)

    it("is a path if it exists, or starts with ./ or a root", function()
      assert(fs.write(patient.work .. "/the vpn is down", ""))
      for _, name in ipairs({
        "../notes",
        "~/my notes.txt",
        "./logs/CORP_E42.txt",
        "/srv/error logs/today",
        [[C:\Program Files (x86)\Corp Tools]],
        "./not yet made",
        "the vpn is down",
      }) do
        assert.equal("POLICY", explain(name).value.results[1].id, name)
      end
    end)

    it("gets the hint of the shell's rule, where no check confirms a cause", function()
      local rule = 'return { id = "login", when = { failed = true, output = { "E401" } }, hint = "Run corp-login." }'
      local both = { doctor = config, shell = { rules = { scratch.folder({ ["login.lua"] = rule }) } } }
      local file = scratch.folder({ config = json.encode(both) }) .. "/config"
      local report = patient:report("explain", "E401: licence expired", "--config", file)
      expect.fields({ id = "HINT", verdict = "undiagnosed", detail = "Run corp-login." }, report.results[1])
      local page = patient:cli("explain", "E401: the VPN is down", "--config", file).stdout
      assert.matches("^Cause confirmed", page)
      expect.lacks(page, "corp-login")
    end)

    it("is a group's letter before it is a text", function()
      local answer = explain("a")
      assert.same({ "A.1", 3 }, { answer.value.results[1].id, #answer.value.results })
    end)

    it("is refused past its limit", function()
      local _, problem = pcall(explain, ("x "):rep(9 << 20))
      expect.refusal(problem, "INVALID_ARGS", "16 MiB")
    end)

    it("comes to the command line as an argument or a pipe, in UTF-16 too, and of any length", function()
      local file = scratch.folder({ config = json.encode({ doctor = config }) }) .. "/config"
      local function piped(stdin, ...)
        return program.run(
          { "pinsh", "doctor", "--config", file, "explain", ... },
          { cwd = patient.work, stdin = stdin }
        )
      end
      for _, run in ipairs({
        piped(nil, "the VPN is down"),
        piped("the VPN is down \xFF\n"),
        piped("\xFF\xFE" .. ("the VPN is down\r\n"):gsub(".", "%0\0"), "-"),
        piped(("noise\n"):rep(1 << 20) .. "the VPN is down"),
      }) do
        assert.equal(1, run.code)
        assert.matches("^Cause confirmed.*\n  E.90  fail +Expected: Mine.*mend\n$", run.stdout)
      end
    end)
  end)

  describe("given to the engine", function()
    local function diagnose(engine, output)
      return async.run(engine.diagnose, engine, { output = output })
    end

    it("gets one notice that names the checks, and runs none", function()
      local engine = doctor.engine(config)
      assert.is_nil(diagnose(engine, "the VPN is down"))
      engine:mount("dsh_env_doctor")
      expect.contains(diagnose(engine, "The VPN is down: no 'tun0'"), 'dsh_env_doctor {"checks":"E.91,E.90"}')
      assert.is_nil(diagnose(engine, "3 tests failed"))
      assert.is_nil(diagnose(engine, "registry hive"))
      assert.is_nil(ran())

      fs.remove(config.catalog)
      expect.contains(diagnose(engine, "disk on fire"), "E.93")
      async.run(engine.unmount, engine, "dsh_env_doctor")
      assert.is_nil(diagnose(engine, "disk on fire"))
    end)

    it("gets none from a check that is turned off, or a catalog that is missing", function()
      config.disable = { "E.90" }
      for _, section in ipairs({ config, { catalog = patient.work .. "/missing" } }) do
        local engine = doctor.engine(section)
        engine.offers_doctor = true
        assert.is_nil(diagnose(engine, "CORP_E42"))
      end
    end)
  end)

  it("has symptoms that are short texts", function()
    for symptoms, cause in pairs({
      ['"no"'] = "each of 4 to 400 bytes",
      ["{ 'nested' }"] = "symptoms[0] must be a string",
    }) do
      assert(fs.write(config.catalog .. "/E.90.lua", CHECK:format("E.90", symptoms, "", "E.90", "ok")))
      expect.contains(explain("E.90").text, cause)
    end
  end)
end)
