local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")

describe("pinsh paths", function()
  it("names files that are there", function()
    local world, listed = scratch.world(), {}
    for name, place in program.run({ "pinsh", "paths" }).stdout:gmatch("(%S+) +([^\n]+)\n") do
      listed[name] = place
      assert.is_truthy(name == "home" or fs.type(place), place)
    end
    assert.equal(world.state, listed.home)
    assert.equal("file", fs.type(listed.testing .. "/pinsh_busted.lua"))
    assert.equal("file", fs.type(listed.types .. "/probe.lua"))
  end)

  it("prints one path alone, for a script", function()
    local result = program.run({ "pinsh", "paths", "types" })
    expect.fields({ code = 0, stdout = program.root .. "/share/pinsh/types\n" }, result)
    expect.contains(program.run({ "pinsh", "paths", "other" }).stderr, "testing")
  end)
end)
