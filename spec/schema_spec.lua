local json = require("pinsh.json")
local schema = require("pinsh.schema")

local RULES = {
  type = "object",
  additionalProperties = false,
  required = { "name" },
  properties = {
    name = { type = "string" },
    count = { type = "integer", minimum = 1, maximum = 9, default = 3 },
    ratio = { type = "number", minimum = 0 },
    mode = { type = "string", enum = { "fast", "safe" } },
    version = { const = 1 },
    code = { type = { "integer", "null" } },
    tags = { type = "array", items = { type = "string" }, default = json.array() },
    env = { type = "object", additionalProperties = { type = "string" } },
    limits = { type = "object", default = {}, properties = { strict = { type = "boolean", default = false } } },
  },
}

local function check(source)
  return schema.check(RULES, assert(json.decode(source)), "the input")
end

describe("a schema", function()
  it("fills in defaults, nested and false ones too", function()
    local filled = '{"count":3,"limits":{"strict":false},"name":"a","tags":[]}'
    assert.equal(filled, json.encode(check('{"name":"a"}')))
  end)

  it("gives a copy, so that neither the value nor a default can be changed through it", function()
    local value = { name = "a" }
    table.insert(schema.check(RULES, value, "the input").tags, "changed")
    assert.same({ name = "a" }, value)
    assert.same({}, check('{"name":"a"}').tags)
  end)

  it("takes null for a field that is left out, unless null is one of its types", function()
    local checked = check('{"name":"a","count":null,"mode":null,"code":null}')
    assert.same({ 3, nil, json.null }, { checked.count, checked.mode, checked.code })
  end)

  it("takes an integer for a number, 2.0 for an integer, and the ends of a range", function()
    local checked = check('{"name":"a","ratio":0,"count":9.0}')
    assert.same({ 0, "integer" }, { checked.ratio, math.type(checked.count) })
  end)

  for source, problem in pairs({
    ["[]"] = "the input must be an object, not []",
    ["{}"] = "name is required",
    ['{"name":null}'] = "name is required",
    ['{"name":1}'] = "name must be a string, not 1",
    ['{"name":"a","count":1.5}'] = "count must be an integer, not 1.5",
    ['{"name":"a","count":"2"}'] = 'count must be an integer, not "2"',
    ['{"name":"a","count":10}'] = "count must be from 1 to 9, not 10",
    ['{"name":"a","ratio":-1}'] = "ratio must be at least 0, not -1",
    ['{"name":"a","mode":"Fast"}'] = 'mode must be one of "fast", "safe", not "Fast"',
    ['{"name":"a","version":2}'] = "version must be 1, not 2",
    ['{"name":"a","code":"x"}'] = 'code must be an integer or null, not "x"',
    ['{"name":"a","tags":{}}'] = "tags must be an array, not {}",
    ['{"name":"a","tags":["x",null]}'] = "tags[1] must be a string, not null",
    ['{"name":"a","env":{"A":1}}'] = "env.A must be a string, not 1",
    ['{"name":"a","limits":{"strict":0}}'] = "limits.strict must be a boolean, not 0",
    ['{"name":"a","nmae":1}'] = '"nmae" is not a known field (known: code, count, env,',
    ['{"name":["' .. ("x"):rep(60) .. '"]}'] = "name must be a string, not a long array",
  }) do
    it("says of " .. source:sub(1, 40) .. " what is wrong", function()
      local checked, said = check(source)
      assert.is_nil(checked)
      assert.equal(problem, said:sub(1, #problem))
    end)
  end
end)
