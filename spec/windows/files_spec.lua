-- Where Windows is stricter than Wine, or libuv differs there, the spec puts that behaviour into luv's call.
local disk = require("pinsh.doctor.facts.files").members.disk
local fs = require("pinsh.fs")
local scratch = require("spec.support.scratch")
local stores = require("pinsh.doctor.fix.stores")
local uv = require("luv")

describe("a file on Windows #windows", function()
  local folder, file
  before_each(function()
    folder = scratch.folder({ file = "old" })
    file = folder .. "/file"
  end)

  it("is replaced once the program that held it lets go", function()
    local held = assert(uv.fs_open(file, "r", 0))
    scratch.replace(uv, "sleep", function()
      held = held and uv.fs_close(held) and nil
    end)
    stores.write(stores.file(file), { bytes = "new" })
    assert.is_nil(held)
    assert.equal("new", fs.read(file))
  end)

  it("is waited for longer than a scan takes, while other tasks run", function()
    local async = require("pinsh.async")
    local release, waited_ms = fs.closer(assert(fs.open(file, "r"))), 0
    scratch.replace(async, "sleep", function(sleep, ms)
      waited_ms = waited_ms + ms
      if waited_ms == 10000 then
        async.after(0, release)
      end
      return sleep(0)
    end)
    assert.is_true(async.run(fs.replace, file, "new"))
    assert.is_true(waited_ms >= 10000)
  end)

  it("is left as it was when that program never does", function()
    local held = assert(uv.fs_open(file, "r", 0))
    scratch.replace(uv, "sleep", function() end)
    local replaced, problem = pcall(stores.write, stores.file(file), { bytes = "new" })
    uv.fs_close(held)
    assert.is_false(replaced)
    assert.equal("E_IO", problem.code)
    assert.equal("old", fs.read(file))
    assert.same({ "file" }, fs.list(folder))
  end)

  it("goes with its folder even if it has no status, as a Unix socket has none", function()
    scratch.replace(uv, "fs_lstat", function(lstat, name)
      return not name:find("file$") and lstat(name) or nil
    end)
    assert.is_true(fs.remove(folder))
  end)

  it("has its device when the status of a path gives 0 for that", function()
    scratch.replace(uv, "fs_stat", function()
      return { dev = 0 }
    end)
    scratch.replace(uv, "fs_fstat", function(fstat, descriptor)
      return { dev = fstat(descriptor).type == "directory" and 7 }
    end)
    assert.equal(7, disk.observe({ context = {}, workspace = function() end }, folder).device)
  end)
end)
