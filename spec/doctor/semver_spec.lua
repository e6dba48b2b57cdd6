local json = require("pinsh.json")
local program = require("spec.support.program")
local satisfies = require("pinsh.doctor.facts.semver").members.satisfies.observe

local ORACLE = [[
const semver = require("semver");
const { versions, ranges } = JSON.parse(require("fs").readFileSync(0, "utf8"));
const answer = (range) => (version) => semver.validRange(range) === null ? "?" : +semver.satisfies(version, range);
console.log(JSON.stringify(ranges.map((range) => versions.map(answer(range)).join(""))));
]]

local function words(text)
  local list = {}
  for word in text:gmatch("[^,]+") do
    table.insert(list, word)
  end
  return list
end

describe("probe.satisfies", function()
  it("agrees with npm's semver #linux", function()
    local versions =
      words("0.0.0,0.0.1,0.0.2,0.1.0,0.1.2,0.2.0,1.0.0,1.1.0,v1.1.2,1.1.10,1.2.0,2.0.0,2.1.1+b.1,3.0.0,10.0.0,\z
      1.1.2-0,1.1.2-2,1.1.2-10,1.1.2-rc,1.1.2-rc.1,1.1.2-rc.1.x,1.1.2-rc.b,1.2.0-rc.1,2.0.0-0,0.0.1-a")
    local bounds =
      words("0,1,2,0.0,0.1,1.1,1.x,1.1.x,1.X.*,*,x,0.0.1,0.1.2,1.1.2,v2.0.0,1.1.2-rc.1,1.1.2-2,0.0.1-a,2.1.1+z")
    local ranges = words(" ,||,latest,1.2.3.4,01.2,>=,>>1,1 -2,1.2-rc,^1 && ^2,>=1;<2,1.1.2-01,lts/*,>=1 || ,1 - 2 - 3")
    local simple = {}
    for _, bound in ipairs(bounds) do
      for _, operator in ipairs({ "", "=", "<", "<=", ">", ">=", "~", "~>", "^", ">= ", "^ " }) do
        table.insert(simple, operator .. bound)
        table.insert(ranges, operator .. bound)
      end
      for _, other in ipairs(bounds) do
        table.insert(ranges, bound .. " - " .. other)
      end
    end
    math.randomseed(14)
    for _ = 1, 600 do
      local a, b, c = simple[math.random(#simple)], simple[math.random(#simple)], simple[math.random(#simple)]
      table.insert(ranges, (math.random(2) == 1 and "%s  %s||%s" or " %s || %s\t%s"):format(a, b, c))
    end

    local input = json.encode({ versions = versions, ranges = ranges })
    local ran = program.run({ "node", "-e", ORACLE }, { cwd = "spec/support/managers", stdin = input })
    local expected, differences = assert(json.decode(ran.stdout), ran.stderr), {}
    for index, range in ipairs(ranges) do
      local answers = ""
      for _, version in ipairs(versions) do
        local met = satisfies(nil, version, range)
        answers = answers .. (met == nil and "?" or met and "1" or "0")
      end
      if answers ~= expected[index] then
        differences[range] = answers .. " for " .. expected[index]
      end
    end
    assert.same({}, differences)
  end)

  it("takes a version as a program prints it, and says what is invalid", function()
    assert.is_true(satisfies(nil, "v20.1.0\r\n", ">=20"))
    assert.same({ nil, "it is not a version" }, { satisfies(nil, "20", ">=20") })
    assert.same({ nil, "it is not a version" }, { satisfies(nil, ("9"):rep(30) .. ".0.0", "*") })
    assert.same({ nil, "it is not a range" }, { satisfies(nil, "20.0.0", "newest") })
  end)
end)
