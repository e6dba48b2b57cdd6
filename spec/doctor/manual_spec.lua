local Patient = require("spec.support.patient")
local expect = require("spec.support.expect")
local facts = require("pinsh.doctor.probe").members
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")

describe("the manual", function()
  local guide = assert(fs.read("docs/writing-checks.md"))

  it("takes a deployer from an empty folder to passing specs and true verdicts, with the installed package", function()
    local files, busted, path = {}, program.find("busted"), os.getenv("PATH")
    for name, content in guide:gmatch("Save this as%s`(.-)`.-```%l+\n(.-)```") do
      files[name] = content
    end
    files["web/package-lock.json"] = '{ "packages": { "a": { "resolved": "https://elsewhere.example/a.tgz" } } }'
    files["spec/misuse_spec.lua"] = [[local judge = require("pinsh_busted").catalog("company")
      it("replays", function() assert.equal("warn", judge("E.90", "spec/no-bundle.json").verdict) end)
      it("raises", function()
        assert.error_matches(function() judge("E.90", {}) end, "no answer for env")
        assert.error_matches(function() judge("E.99", {}) end, "no check or group")
        assert.error_matches(function() judge("E.92", {}, { options = { a = 1 } }) end, "broken")
      end)]]
    local folder, root = scratch.folder(files), scratch.folder() .. "/o'p t"
    assert.equal(0, program.run({ "cmake", "--install", program.root, "--prefix", root }).code)
    assert.truthy(
      fs.type(root .. "/share/pinsh/types/probe.lua") and fs.type(root .. "/share/pinsh/config.schema.json")
    )

    local patient = Patient.new()
    scratch.env({ PATH = root .. "/bin:" .. path, PINSH = root })
    program.run({ "sh", "-c", guide:match("pinsh doctor [^\n]*%-%-record[^\n]*") .. " --offline" }, { cwd = folder })
    scratch.env({ PATH = path })
    local specs = program.run({ "sh", "-c", busted .. guide:match("\nbusted( [^\n]*)") }, { cwd = folder })
    expect.contains(specs.stdout, "7 successes / 0 failures / 0 errors")

    assert(fs.make_folders(patient.home .. "/.corp"))
    assert(fs.write(patient.home .. "/.corp/policy.json", '{ "node": ">=12" }'))
    local argv = { root .. "/bin/pinsh", "doctor", "C.90,E.92,E.93", "--config", "company.json", "--json", "--strict" }
    local run = program.run(argv, { cwd = folder })
    local results = json.decode(run.stdout).results
    assert.same(
      { 0, "undiagnosed", "warn", "ok" },
      { run.code, results[1].verdict, results[2].verdict, results[3].verdict }
    )
    assert.equal("corp-setup relock 'web/package-lock.json'", results[2].fix.command)
  end)

  it("names every member of Probe", function()
    for _, member in ipairs(facts) do
      assert.matches("`" .. member .. "(", guide, 1, true)
    end
  end)

  it("has every check, at its level", function()
    local page = fs.read("docs/checks.md")
    for _, check in ipairs(json.decode(program.run({ "pinsh", "doctor", "list", "--json" }).stdout)) do
      assert.matches(("| %s | %s |"):format(check.id, check.level), page, 1, true)
    end
  end)
end)
