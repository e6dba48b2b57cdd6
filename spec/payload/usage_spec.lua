local fixture = require("spec.payload.fixture")
local fs = require("pinsh.fs")
local program = require("spec.support.program")
local serve = require("spec.support.serve")
local uv = require("luv")

describe("an older copy of the payload", function()
  local world, older, record

  local function last_used(days_ago)
    local time = os.time() - days_ago * 24 * 60 * 60
    assert(uv.fs_utime(record, time, time))
  end

  --- The payload of the build under test is another one than the fixture's.
  local function start_newer()
    assert.equal(0, program.run({ "pinsh", "payload", "status" }).code)
  end

  before_each(function()
    world = fixture.open()
    older = program.run({ "pinsh", "payload", "status", "--payload", world.source }).stdout:match("root +([^\n]+)")
    record = world.state .. "/win-bash/used/runtime-" .. older:sub(-16)
  end)

  it("stays for 30 days after its last use, and then goes without a trace", function()
    assert(fs.write(world.cache .. "/notes", "not a copy"))
    last_used(29)
    start_newer()
    assert.is_true(fixture.is_whole(older))
    last_used(31)
    start_newer()
    assert.is_nil(fs.type(older))
    assert.equal(1, #fs.list(world.state .. "/win-bash/used"))
    assert.equal("file", fs.type(world.cache .. "/notes"))
  end)

  it("is given 30 more days by each use", function()
    last_used(31)
    program.run({ "pinsh", "payload", "status", "--payload", world.source })
    start_newer()
    assert.is_true(fixture.is_whole(older))
  end)

  it("stays while an engine uses it, however long ago that started", function()
    serve({ program.pinsh, "serve", "--payload", world.source }):request("mount", { tool = "win_bash" })
    last_used(400)
    start_newer()
    assert.is_true(fixture.is_whole(older))
  end)

  it("is given 30 days when there is no record of it", function()
    assert(fs.unlink(record) and uv.fs_utime(older .. "/checksums.sha256", 0, 0))
    start_newer()
    assert.is_true(fixture.is_whole(older))
    last_used(31)
    start_newer()
    assert.is_nil(fs.type(older))
  end)
end)
