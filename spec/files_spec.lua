local async = require("pinsh.async")
local fs = require("pinsh.fs")
local home = require("pinsh.home")
local lock = require("pinsh.lock")
local scratch = require("spec.support.scratch")
local uv = require("luv")

describe("listing a folder", function()
  it("gives all of a large one, and nothing of what is no folder", function()
    local files = {}
    for index = 1, 600 do
      files["测" .. index] = ""
    end
    local folder = scratch.folder(files)
    assert.same({ 600, {}, {} }, { #fs.list(folder), fs.list(folder .. "/测1"), fs.list(folder .. "/gone") })
  end)

  it("holds on to nothing", function()
    local function held()
      local count = 0
      for _ in pairs(debug.getregistry()) do
        count = count + 1
      end
      return count
    end
    local folder, before = scratch.folder({ file = "" }), held()
    for _ = 1, 1000 do
      fs.list(folder)
    end
    assert.is_true(held() < before + 10)
  end)
end)

describe("replacing a file", function()
  it("makes its folders, and leaves nothing else", function()
    local folder = scratch.folder() .. "/a/b"
    assert(fs.replace(folder .. "/file", "old"))
    assert(fs.replace(folder .. "/file", "new"))
    assert.equal("new", fs.read(folder .. "/file"))
    assert.same({ "file" }, fs.list(folder))
  end)

  it("keeps a link to it, and its permissions #linux", function()
    local folder = scratch.folder({ file = "old" })
    assert(fs.chmod(folder .. "/file", tonumber("640", 8)) and uv.fs_symlink("file", folder .. "/link"))
    assert(fs.replace(folder .. "/link", "new"))
    assert.equal("file", fs.read_link(folder .. "/link"))
    assert.equal("new", fs.read(folder .. "/file"))
    assert.equal(tonumber("640", 8), fs.stat(folder .. "/file").mode & tonumber("777", 8))
  end)

  it("keeps the old content on a full disk", function()
    local folder = scratch.folder({ file = "old" })
    scratch.replace(uv, "fs_write", function()
      return nil, "ENOSPC: no space left on device", "ENOSPC"
    end)
    assert.equal("ENOSPC", select(3, fs.replace(folder .. "/file", "new")))
    assert.equal("old", fs.read(folder .. "/file"))
    assert.same({ "file" }, fs.list(folder))
  end)
end)

describe("a digest with other work meanwhile", function()
  local file
  before_each(function()
    file = scratch.folder({ file = ("x"):rep(1 << 20) }) .. "/file"
  end)

  it("is the same digest, and the work is done once", function()
    local meanwhile = spy.new(function() end)
    assert.equal(fs.digest(file), fs.digest(file, meanwhile))
    assert.spy(meanwhile).was.called(1)
  end)

  it("says why a file cannot be read", function()
    assert.same({ fs.digest(file .. "-absent") }, { fs.digest(file .. "-absent", function() end) })
  end)

  it("raises what the work has raised", function()
    local problem = {}
    local _, raised = pcall(fs.digest, file, function()
      error(problem)
    end)
    assert.is_true(rawequal(problem, raised))
  end)
end)

describe("two files", function()
  it("are the same only if both can be read and every byte is equal", function()
    local long = ("x"):rep(1 << 16)
    local folder =
      scratch.folder({ a = long, b = long, longer = long .. "x", changed = long:sub(2) .. "y", empty = "" })
    assert.is_true(fs.same(folder .. "/a", folder .. "/b"))
    for _, name in ipairs({ "longer", "changed", "empty", "absent", "." }) do
      assert.is_false(fs.same(folder .. "/a", folder .. "/" .. name), name)
      assert.is_false(fs.same(folder .. "/" .. name, folder .. "/a"), name)
    end
    assert.is_false(fs.same(folder .. "/absent", folder .. "/absent"))
  end)
end)

describe("a lock", function()
  local name
  before_each(function()
    name = scratch.folder() .. "/new/lock"
  end)

  it("has one holder, and other tasks run while the next waits", function()
    local release = assert(lock.take(name))
    assert.equal("EBUSY", select(3, lock.take(name)))
    async.run(function()
      async.after(30, release)
      local _ <close> = assert(lock.take(name, { wait_ms = 60000 }))
    end)
    local _ <close> = assert(lock.take(name))
  end)

  it("is not waited for after a cancellation", function()
    local _ <close> = assert(lock.take(name))
    local cancel = async.event()
    async.after(30, function()
      cancel:fire()
    end)
    assert.equal("ECANCELED", select(3, async.run(lock.take, name, { wait_ms = 60000, cancel = cancel })))
  end)
end)

describe("the user's home", function()
  it("stands for a leading ~ alone", function()
    local world = scratch.world()
    assert.equal(world.home, home.expand("~"))
    assert.equal(world.home .. "/a", home.expand("~/a"))
    for _, name in ipairs({ "~a", "a/~", "~$report.docx", "" }) do
      assert.equal(name, home.expand(name))
    end
  end)

  it("is the home share while that is connected, as for Git #windows", function()
    local share = scratch.folder({ ["System32/file"] = "" })
    scratch.env({ HOME = false, HOMEDRIVE = share:sub(1, 2), HOMEPATH = share:sub(3) })
    assert.equal(share, home.user())
    assert.equal(share .. "\\a", home.expand("~\\a"))
    for _, unusable in ipairs({ "/disconnected", "/System32" }) do
      scratch.env({ HOMEPATH = share:sub(3) .. unusable })
      assert.equal(uv.os_homedir(), home.user())
    end
  end)
end)
