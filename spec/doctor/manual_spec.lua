local Patient = require("spec.support.patient")
local facts = require("pinsh.doctor.probe").members
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")

describe("the manual", function()
  local guide = assert(fs.read("docs/writing-checks.md"))

  it("takes a deployer from an empty folder to a passing busted run", function()
    local files, busted, path = {}, program.find("busted"), os.getenv("PATH")
    for name, content in guide:gmatch("Save this as `(.-)`.-```%l+\n(.-)```") do
      files[name] = content
    end
    local folder = scratch.folder(files)
    Patient.new()
    scratch.env({ PATH = program.root .. "/bin:" .. path })
    program.run({ "sh", "-c", guide:match("pinsh doctor [^\n]*%-%-record[^\n]*") }, { cwd = folder })
    assert.matches("2 successes / 0 failures / 0 errors", program.run({ busted }, { cwd = folder }).stdout)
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
