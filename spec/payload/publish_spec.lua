local async = require("pinsh.async")
local expect = require("spec.support.expect")
local fixture = require("spec.payload.fixture")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local process = require("pinsh.process")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local sha256 = require("pinsh.core.sha256")
local uv = require("luv")

describe("the published copy", function()
  local world, first
  before_each(function()
    world = fixture.open()
    first = world:prepare()
  end)

  local function expect_only_a_good_copy()
    assert.is_true(fixture.is_whole(first.root))
    assert.same({ first.key, "lock" }, fs.list(world.cache))
  end

  it("is reused as it is", function()
    assert(fs.write(first.root .. "/witness", ""))
    assert.same(first, world:prepare())
    assert.equal("file", fs.type(first.root .. "/witness"))
  end)

  for damage, name in pairs({ changed = fixture.BASH, added = "usr/bin/version.dll" }) do
    it(("is rebuilt when a file was %s"):format(damage), function()
      assert(fs.write(first.root .. "/" .. name, "evil"))
      assert.same(first, world:prepare())
      assert.not_equal("evil", fs.read(first.root .. "/" .. name))
      expect_only_a_good_copy()
    end)
  end

  it("is rebuilt when it was deleted, or a file stands in its place", function()
    fs.remove(world.state)
    assert.same(first, world:prepare())
    assert(fs.remove(first.root) and fs.write(first.root, ""))
    assert.same(first, world:prepare())
    expect_only_a_good_copy()
  end)

  -- Windows has no such bit.
  it("is executable even when the package lost that bit #linux", function()
    assert(uv.fs_chmod(first.bash, fs.PRIVATE_FILE))
    assert.is_true(uv.fs_access(world:prepare().bash, "X"))
  end)

  it("is made from a package with paths past 260 characters #windows", function()
    local name = "share/" .. ("long/"):rep(50) .. "COPYING"
    world:write(name, "text")
    world:write("checksums.sha256", table.concat(world.lines) .. sha256.text("text") .. "  " .. name)
    -- Wine lacks the limit.
    for call, module in pairs({ fs_stat = uv, fs_open = uv, file = sha256 }) do
      scratch.replace(module, call, function(original, file, ...)
        return original(#file >= 260 and file:sub(1, 4) ~= [[\\?\]] and "C:/absent/too-long" or file, ...)
      end)
    end
    local result = world:prepare()
    assert.same({}, result.warnings, result.message)
    assert.equal("text", fs.read(result.root .. "/" .. name))
  end)

  it("is never made from a file that changed after it was verified", function()
    fs.remove(world.cache)
    scratch.replace(uv, "fs_mkdir", function(mkdir, name, mode)
      assert(fs.write(world.source .. "/" .. fixture.BASH, "evil"))
      return mkdir(name, mode)
    end)
    expect.refusal(world:prepare(), "checksum-mismatch", fixture.BASH)
    assert.same({ "lock" }, fs.list(world.cache))
  end)

  it("leaves nothing on a full disk, and says so", function()
    fs.remove(world.cache)
    scratch.replace(uv, "fs_write", function()
      return nil, "ENOSPC: no space left on device", "ENOSPC"
    end)
    local result = world:prepare()
    assert.equal(world.source, result.root)
    expect.contains(result.warnings[1], "no space left on device")
    assert.same({ "lock" }, fs.list(world.cache))
  end)

  it("gives way to the isolated cache when a damaged one cannot be moved", function()
    assert(fs.write(first.bash, "evil"))
    scratch.replace(uv, "fs_rename", function(rename, from, to)
      if from == first.root then
        return nil, "EPERM: a program in it is running", "EPERM"
      end
      return rename(from, to)
    end)
    local result = world:prepare()
    expect.contains(result.root, world.isolated)
    expect.contains(result.warnings[1], "EPERM")
  end)

  it("is made under a lock on a readable file, as Windows demands and Wine does not", function()
    local readable
    scratch.replace(require("pinsh.core.lock"), "try", function(try, file)
      readable = uv.fs_read(file, 1, 0) == ""
      return try(file)
    end)
    fs.remove(world.cache)
    assert.same(first, world:prepare())
    assert.is_true(readable)
  end)

  it("is used at once while someone else publishes, and digested only where it was installed", function()
    local _ <close> = assert(require("pinsh.lock").take(world.cache .. "/lock"))
    assert(fs.make_folders(world.cache .. "/partial"))
    local digested = {}
    scratch.replace(fs, "digest", function(digest, name)
      table.insert(digested, name:sub(1, #world.source))
      return digest(name)
    end)
    scratch.replace(async, "pause", error)
    assert.same(first, world:prepare())
    assert.same({ world.source, world.source, world.source }, digested)
    assert.equal("directory", fs.type(world.cache .. "/partial"))
  end)

  it("lets the engine answer while it waits to publish, and then runs calls in their order", function()
    local release <close> = assert(require("pinsh.lock").take(world.cache .. "/lock"))
    local engine = require("pinsh.tools").new({ root = program.root, config = require("pinsh.config").check() })
    local order, shells = {}, {}
    async.run(function()
      async.after(50, release)
      async.map({ 1, 2, 3, 4, 5 }, function(number)
        shells[engine:mount("win_bash")] = true
        table.insert(order, number)
      end)
      engine:close()
    end)
    assert.same({ 1, 2, 3, 4, 5 }, order)
    assert.is_nil(next(shells, (next(shells))))
  end)

  it("is the same good one for publishers that race to mend it", function()
    assert(fs.write(first.bash, "evil"))
    local results = async.run(async.map, { 1, 2, 3, 4, 5, 6 }, function()
      return process.run({ argv = { program.pinsh, "payload", "status", "--json", "--payload", world.source } })
    end)
    for _, result in ipairs(results) do
      assert.same(first, json.decode(result.stdout), result.stderr)
    end
    expect_only_a_good_copy()
  end)

  it("is whole or absent wherever its publisher is killed, and the next one clears up", function()
    local step, code = 0, nil
    while code ~= 0 do
      step = step + 1
      assert(step < 50 and fs.write(first.bash, "damaged"))
      local script = "spec/payload/dying_publisher.lua"
      local result = program.run({ uv.exepath(), script, world.options.root, tostring(step) })
      code = result.code
      assert.equal("", result.stderr)
      assert.is_true(not fs.type(first.root) or fs.read(first.bash) == "damaged" or fixture.is_whole(first.root))
      assert.same(first, world:prepare())
      expect_only_a_good_copy()
    end
    assert.is_true(step > 6)
  end)
end)
