local Patient = require("spec.support.patient")
local doctor = require("spec.support.doctor")
local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local scratch = require("spec.support.scratch")

describe("pinsh doctor", function()
  local patient

  before_each(function()
    patient = Patient.new()
  end)

  local function save(name, content)
    assert(fs.write(patient.work .. "/" .. name, content))
    return name
  end

  it("exits 0 unless a check fails, and writes no escapes to a pipe", function()
    patient:write({ ["pnpm-lock.yaml"] = "" })
    local warned = patient:cli("A.1", "E.2")
    assert.same({ 0, "" }, { warned.code, warned.stderr })
    assert.matches(
      "^E  Tools and the project\n  E.2  warn .*\nA  Sandbox\n.*0 fail, 1 warn, 0 undiagnosed, 1 ok",
      warned.stdout
    )
    assert.not_matches("\27", warned.stdout)
    local catalog = doctor.catalog({ ["E.90"] = 'return { verdict = "fail", detail = "" }' })
    assert.equal(1, patient:cli("E.90", "--catalog", catalog).code)
  end)

  it("exits 2 on wrong usage, with the cause", function()
    for cause, argv in pairs({
      ["E_UNKNOWN_CHECK"] = { "G" },
      ["E_OUT_OUTSIDE_WORKSPACE"] = { "--out", "../r.md" },
      ["E_EXPLAIN_NEEDS_INPUT"] = { "explain" },
      ["catalog .*missing is not a folder"] = { "--catalog", "missing" },
      ["workspace .*missing is not a folder"] = { "--workspace", "missing" },
      ["'en', 'zh'"] = { "--lang", "fr" },
      ["can not be used together"] = { "--record", "a", "--replay", "b" },
      ["another name"] = { "A.1", "--out", "r.md", "--record", "r.json" },
      ["list does not take %-%-out"] = { "list", "--out", "r.md" },
      ["diff does not take %-%-replay"] = { "diff", "a.json", "b.json", "--replay", "c.json" },
      ["diff takes two"] = { "diff", "a.json" },
      ["E_BAD_REPORT: a.json"] = { "diff", "a.json", "b.json" },
      ["doctor.mirrors must be an array"] = { "--config", save("bad.json", '{"doctor":{"mirrors":"x"}}') },
    }) do
      local run = patient:cli(table.unpack(argv))
      assert.same({ 2, "" }, { run.code, run.stdout })
      assert.matches(cause, run.stderr)
    end
  end)

  it("takes a config saved with a BOM and CRLF, and a workspace", function()
    save("c.json", '\u{FEFF}{\r\n"doctor": {"lang": "zh", "offline": true}\r\n}\r\n')
    local report = patient:report("C.1", "--config", "c.json", "--workspace", "../temp")
    assert.equal(patient.temp, report.workspaceRoot)
    assert.matches("离线", report.results[1].detail)
  end)

  it("says when a check is broken or misplaced, and with --strict exits 1 for it", function()
    local good = 'return { id = "E.91", level = "low", title = "", run = function() end }'
    for named, files in pairs({
      ["E.90"] = { ["E.90.lua"] = "return {" },
      ["net/E.91.lua"] = { ["net/E.91.lua"] = good },
    }) do
      local catalog = scratch.folder(files)
      for _, verb in ipairs({ "--offline", "list" }) do
        local run = patient:cli(verb, named, "--catalog", catalog)
        assert.same(
          { 0, "pinsh: These checks are broken, and judged nothing: " .. named .. "\n" },
          { run.code, run.stderr }
        )
        assert.equal(1, patient:cli(verb, named, "--catalog", catalog, "--strict", "--lang", "zh").code)
      end
      local text = patient:call({ checks = named }, { config = { catalog = catalog } }).text
      expect.contains(text, "Broken checks, which judged nothing: " .. named)
    end
    assert.equal(0, patient:cli("A", "C.1", "--offline", "--strict").code)
  end)

  it("gives the checks for Windows one line, and leaves them in the JSON", function()
    local page = patient:cli("A", "D", "--out", "r.md").stdout
    for _, text in ipairs({ page, fs.read(patient.work .. "/r.md"), patient:call({ checks = "A,D" }).text }) do
      expect.contains(text, "\nOnly for Windows, so not run: A.3, D.1")
      assert.equal(1, select(2, text:gsub("D%.1", "")))
    end
    assert.same({ "A.3", "D.1" }, patient:report("A", "D").undiagnosed)
  end)

  it("reads every kind of file as PowerShell 5 saves it", function()
    local function resave(name, content)
      local units = {}
      for _, code in utf8.codes("\u{FEFF}" .. (content or fs.read(patient.work .. "/" .. name)):gsub("\n", "\r\n")) do
        table.insert(units, string.pack("<I2", code))
      end
      return save(name, table.concat(units))
    end
    assert(fs.make_folders(patient.work .. "/mine/helpers"))
    resave("mine/helpers/word.lua", 'return "中文"')
    local finding = '{ verdict = "ok", detail = require("helpers.word") .. probe.env("HOME") }'
    resave(
      "mine/x.lua",
      'return { id = "E.90", level = "low", title = "",\nrun = function(probe) return ' .. finding .. " end }"
    )
    local config = resave("c.json", '{ "$schema": "x.json",\n"doctor": { "catalog": "mine" } }')
    local first = patient:report("E.90", "--config", config, "--record", "m.json", "--out", "r.md")
    assert.equal("中文" .. patient.home, first.results[1].detail)
    assert.same(first.results, patient:report("E.90", "--config", config, "--replay", resave("m.json")).results)
    assert.equal("[]\n", patient:cli("diff", resave("r.json"), "r.json", "--json").stdout)
    assert.equal(0, patient:cli("A.1", "--out", resave("r.md")).code)
    expect.contains(
      patient:cli("--config", save("gbk.json", '"\xD6\xD0"')).stderr,
      "gbk.json: it is not saved as UTF-8"
    )
  end)

  it("lists the checks without running them", function()
    local checks = json.decode(patient:cli("list", "--json").stdout)
    assert.equal(28, #checks)
    for _, check in ipairs(checks) do
      assert.truthy(check.about and not check.problem, check.id)
    end
    assert.matches(
      "C  网络与配置\n  C.1   高    npm 能连上软件源",
      patient:cli("list", "--lang", "zh").stdout
    )
    assert.same({}, patient.registry.requests)
  end)

  it("explains a check and a path", function()
    assert.matches("A.1  ok .*Creates .dsh%-doctor%-probe.*accepts writes", patient:cli("explain", "a.1").stdout)
    assert.equal("warn", patient:report("explain", "../x", "--sandbox-mode", "workspace-write").verdict)
  end)

  it("shows what changed between two reports", function()
    patient:cli("A.1", "E.4", "E.5", "--out", "old.md")
    patient:script("py", "exit 1")
    patient:cli("A.1", "A.2", "E.5", "--out", "new.md")
    local page = patient:cli("diff", "old.json", "new.json").stdout
    assert.matches("A.2  %- +%->  ok .*E.4  ok +%->  %- .*E.5  ok +%->  warn .*%+ py is a stub.*3 changed", page)
    assert.equal("[]\n", patient:cli("diff", "old.json", "old.json", "--json").stdout)
  end)

  describe("--record and --replay", function()
    it("give the same results on a machine that has nothing", function()
      patient:script("python", "yes")
      local recorded = patient:report("--record", "machine.json", "--sandbox-mode", "workspace-write")
      assert.equal("recorded", json.decode(fs.read(patient.work .. "/machine.json")).origin)
      scratch.env({ PATH = patient.temp, HOME = patient.temp })
      local replayed = patient:report("--replay", "machine.json", "--workspace", patient.temp)
      recorded.generatedAt = replayed.generatedAt
      assert.same(recorded, replayed)
    end)

    it("hide a secret variable or setting from the check and the recording", function()
      scratch.env({ CORP_TOKEN_2 = "short" })
      assert(fs.write(patient.home .. "/.gitconfig", "[corp]\ntoken = short"))
      local catalog = doctor.catalog({
        ["E.90"] = [[local git = probe.read({ "git", "config", "--get", "corp.token" })
          return { verdict = "ok", detail = { probe.env("CORP_TOKEN_2"), git.stdout } }]],
      })
      assert.equal("*** ***", patient:report("E.90", "--catalog", catalog, "--record", "r.json").results[1].detail)
      assert.not_matches("short", fs.read(patient.work .. "/r.json"))
    end)

    it("leave undiagnosed only what was not recorded", function()
      patient:cli("A.1", "--record", "r.json")
      local report = patient:report("A.1", "A.2", "--replay", "r.json")
      assert.same({ "A.2" }, report.undiagnosed)
      assert.matches("the recording has no answer for home()", report.results[2].detail, 1, true)
    end)

    it("name what is wrong with a recording, and replace no other file", function()
      patient:cli("A.1", "--record", "r.json")
      local good = fs.read(patient.work .. "/r.json")
      for cause, damaged in pairs({
        ["not JSON"] = good:sub(1, 40),
        ["version must be 1"] = good:gsub('"version": 1', '"version": 2'),
        ["observations%[0%]"] = good:gsub('"member"', '"probe"'),
      }) do
        local run = patient:cli("--replay", save("bad.json", damaged))
        assert.equal(2, run.code)
        assert.matches("bad.json is not a usable recording: .*" .. cause, run.stderr)
      end
      assert.matches("is not replaced", patient:cli("A.1", "--record", save("notes.json", "{}")).stderr)
    end)
  end)
end)
