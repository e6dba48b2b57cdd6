-- How setup saves a client's file: while the client saves it too, and whoever owns it.
local File = require("pinsh.front.cli.setup.file")
local async = require("pinsh.async")
local errors = require("pinsh.errors")
local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local scratch = require("spec.support.scratch")
local uv = require("luv")

describe("a client's settings file", function()
  local folder, name
  before_each(function()
    folder = scratch.folder({ ["settings.json"] = '{"saves": 0}' })
    name = folder .. "/settings.json"
  end)

  local function add_ours(file)
    async.run(function()
      File.new(file or name):change(function(document)
        return document:set({ "ours" }, true)
      end)
    end)
  end

  --- The client saves its file each time that setup has written a draft, so many times.
  local function client_saves(times)
    local saves = 0
    scratch.replace(fs, "write", function(write, file, ...)
      if saves < times then
        saves = saves + 1
        assert(write(name, ('{"saves": %d}'):format(saves)))
      end
      return write(file, ...)
    end)
  end

  --- The client saves its file once, when setup first pauses.
  local function client_saves_in_a_pause()
    local saved = false
    scratch.replace(async, "pause", function()
      saved = saved or assert(fs.write(name, '{"saves": 1}'))
    end)
  end

  it("makes the edit again if the client saves over it at once", function()
    client_saves_in_a_pause()
    add_ours()
    assert.same({ saves = 1, ours = true }, json.decode(fs.read(name)))
  end)

  it("keeps what the client saved meanwhile", function()
    client_saves(3)
    add_ours()
    assert.same({ saves = 3, ours = true }, json.decode(fs.read(name)))
    assert.same({ "settings.json" }, fs.list(folder))
  end)

  it("keeps a file that the client made meanwhile", function()
    fs.remove(name)
    client_saves(1)
    add_ours()
    assert.same({ saves = 1, ours = true }, json.decode(fs.read(name)))
  end)

  it("gives up, and says why, if the client never stops", function()
    scratch.replace(async, "pause", function() end)
    client_saves(math.huge)
    expect.contains(select(2, errors.try(add_ours)).message, "keeps changing it")
    assert.is_nil(json.decode(fs.read(name)).ours)
  end)

  for _, half in ipairs({ "", '{"sav' }) do
    it("waits for the rest of a file that holds only " .. json.encode(half), function()
      assert(fs.write(name, half))
      client_saves_in_a_pause()
      add_ours()
      assert.same({ saves = 1, ours = true }, json.decode(fs.read(name)))
    end)
  end

  it("keeps a hard link", function()
    assert(fs.link(name, folder .. "/twin.json"))
    add_ours()
    assert.same({ saves = 0, ours = true }, json.decode(fs.read(folder .. "/twin.json")))
    assert.same({ "settings.json", "twin.json" }, fs.list(folder))
  end)

  it("keeps a symbolic link, also to a file that is not there yet #linux", function()
    assert(uv.fs_symlink("dotfiles/new.json", folder .. "/link.json"))
    add_ours(folder .. "/link.json")
    assert.equal("link", fs.lstat(folder .. "/link.json").type)
    assert.same({ ours = true }, json.decode(fs.read(folder .. "/dotfiles/new.json")))
  end)

  it("keeps the owner and the mode, and gives a new file to its folder's owner #linux", function()
    -- Only root can give a file away. For anyone else, this checks that the files stay their own.
    local owner = uv.getuid() == 0 and 4321 or uv.getuid()
    assert(uv.fs_chown(folder, owner, uv.getgid()))
    assert(uv.fs_chown(name, owner, uv.getgid()))
    assert(fs.chmod(name, tonumber("640", 8)))
    add_ours()
    add_ours(folder .. "/new/new.json")
    for _, made in ipairs({ name, folder .. "/new", folder .. "/new/new.json" }) do
      assert.equal(owner, fs.stat(made).uid, made)
    end
    assert.equal("100640", ("%o"):format(fs.stat(name).mode))
  end)
end)
