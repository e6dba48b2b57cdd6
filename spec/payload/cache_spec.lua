-- Wine keeps no labels, so these specs answer for the one call that reads a descriptor. All above it is real.
local expect = require("spec.support.expect")
local fixture = require("spec.payload.fixture")
local fs = require("pinsh.fs")
local integrity = require("pinsh.payload.integrity")
local path = require("pinsh.path")
local scratch = require("spec.support.scratch")
local security = require("pinsh.core.security")
local uv = require("luv")

local LOW_FOLDER, LOW_FILE = "S:(ML;OICI;NW;;;LW)", "S:AI(ML;ID;NW;;;LW)"
local UNREADABLE = false

describe("the choice of a cache", function()
  local world, labels

  before_each(function()
    world, labels = fixture.open(), {}
    local read = security.descriptor
    scratch.defer(function()
      security.descriptor = read
    end)
    function security.descriptor(name)
      if labels[name] == UNREADABLE then
        return nil, "operation not permitted", "EPERM"
      end
      local text, problem = read(name)
      return text and (labels[name] or text), problem
    end
    assert(fs.make_folders(world.state) and fs.make_folders(world.isolated))
  end)

  local function expect_isolated(reason)
    local result = world:prepare()
    assert.equal(world.isolated, result.root:sub(1, #world.isolated))
    assert.is_true(fixture.is_whole(result.root))
    assert.equal(1, #result.warnings)
    expect.contains(result.warnings[1], reason)
    return result
  end

  it("starts with the home's cache", function()
    local result = world:prepare()
    local root = world.cache .. "/" .. result.key
    local bash = root .. "/" .. fixture.BASH
    assert.same({ source = world.source, root = root, bash = bash, key = result.key, warnings = {} }, result)
    assert.is_true(fixture.is_whole(root))
    assert.same({}, fs.list(world.isolated))
  end)

  it("escapes a Low package by the copy, and minds no High label on the volume", function()
    labels[world.source .. "/" .. fixture.BASH] = LOW_FILE
    labels[world.top:match("^[^/]*/")] = "S:P(ML;OINPIO;NW;;;HI)"
    assert.same({}, world:prepare().warnings)
  end)

  it("writes nothing under a Low ancestor", function()
    labels[world.state] = LOW_FOLDER
    expect_isolated(world.state .. " has a Low integrity label, (ML;OICI;NW;;;LW)")
    assert.same({}, fs.list(world.state))
  end)

  it("does not reuse a copy that has since been labelled", function()
    local first = world:prepare()
    labels[first.bash] = LOW_FILE
    expect_isolated(first.bash .. " has a Low")
  end)

  it("does not run a copy that came out Low", function()
    local first = world:prepare()
    fs.remove(world.cache)
    labels[first.bash] = LOW_FILE
    expect_isolated(first.bash .. " has a Low")
  end)

  it("skips a root whose label is unreadable or malformed", function()
    labels[world.state] = UNREADABLE
    expect_isolated("cannot be read (operation not permitted)")
    labels[world.state] = "S:(ML;;NW;;;"
    expect_isolated("malformed SDDL: expected a SID or its alias at byte 13")
  end)

  it("skips a home that cannot be written", function()
    assert(fs.write(world.state .. "/win-bash", "a file in the way"))
    expect_isolated("The cache in " .. world.state .. "/win-bash is not used: E")
  end)

  it("skips a cache from which the system starts no program, and names the cause", function()
    scratch.replace(security, "may_start", function(may_start, name)
      if name:find(world.state, 1, true) then
        return nil, "AppLocker forbids the program", "EBLOCKED"
      end
      return may_start(name)
    end)
    expect_isolated("programs may not run from there: AppLocker forbids the program")
  end)

  it("asks the system only about a new copy, when the caller will come back after a failed start", function()
    local asked = 0
    scratch.replace(security, "may_start", function()
      asked = asked + 1
      return true
    end)
    local prepare = require("pinsh.payload").prepare
    prepare(world.options, { trust_copy = true })
    prepare(world.options, { trust_copy = true })
    assert.equal(1, asked)
    prepare(world.options)
    assert.equal(2, asked)
  end)

  it("asks the system about a program without running it", function()
    assert.is_true(security.may_start(require("spec.support.program").pinsh))
    assert.equal("ENOENT", select(3, security.may_start(world.work .. "/absent.exe")))
  end)

  -- Wine cannot make links.
  it("judges the folders behind a link #linux", function()
    assert(fs.make_folders(world.work .. "/home") and uv.fs_symlink(world.work .. "/home", world.top .. "/link"))
    scratch.env({ PINSH_HOME = world.top .. "/link" })
    labels[world.work] = LOW_FOLDER
    expect_isolated(world.work .. " has a Low")
  end)

  it("gives each home an isolated cache of its own, by default in the user's data folder", function()
    labels[world.state] = LOW_FOLDER
    local first = world:prepare().root
    assert.equal(first, world:prepare().root)
    scratch.env({ PINSH_HOME = world.state .. "/other" })
    assert.not_equal(first, expect_isolated("Low").root)
    scratch.env({ DSH_WIN_BASH_RUNTIME_HOME = false, LOCALAPPDATA = world.home, XDG_STATE_HOME = world.home })
    expect.contains(world:prepare().root, world.home .. "/pinsh-runtime/")
  end)

  describe("with no usable cache", function()
    before_each(function()
      labels[world.state], labels[world.isolated] = LOW_FOLDER, UNREADABLE
    end)

    it("runs the packaged tree, with a warning", function()
      local result = world:prepare()
      expect.fields({ root = world.source, bash = world.source .. "/" .. fixture.BASH }, result)
      assert.equal(3, #result.warnings)
      expect.contains(result.warnings[3], "can block an update")
    end)

    it("runs it when its own label is unreadable, and says so", function()
      labels[world.source .. "/" .. fixture.BASH] = UNREADABLE
      local result = world:prepare()
      assert.equal(world.source, result.root)
      expect.contains(result.warnings[4], "may be unable to write the workspace")
    end)

    it("refuses to mount a Low bash, and names pwsh", function()
      local bash = world.source .. "/" .. fixture.BASH
      labels[bash] = LOW_FILE
      local engine = require("pinsh.tools").new({ root = world.options.root, config = require("pinsh.config").check() })
      local _, refusal = pcall(engine.mount, engine, "win_bash")
      expect.refusal(refusal, "unsafe-integrity", bash, world.state, "DSH_WIN_BASH_RUNTIME_HOME", "pwsh")
      assert.same({}, engine.mounted)
    end)
  end)

  for text, verdict in pairs({
    ["O:BAD:(A;;FA;;;LW)"] = "safe",
    ["S:(AU;SA;FA;;;LW)(ML;;NW;;;ME)"] = "safe",
    ["S:NO_ACCESS_CONTROL"] = "safe",
    ["S:(ML;;NW;;;S-1-16-8192)"] = "safe",
    ['D:(XA;;FA;;;WD;(a == "S:(ML;;NW;;;LW)"))'] = "safe",
    ["S:(ML;;NW;;;S-1-16-8191)"] = "low",
    ["S:(ML;;NW;;;S-1-16-0)"] = "low",
    ["D:(A;;FA;;;WD)S:(ML;;NW;;;HI)(ML;OICIIO;0x1;;;LW)"] = "low",
    ["S:(ML;;NW;;;WD)"] = "unknown",
  }) do
    it(("takes %s for %s"):format(text, verdict), function()
      labels[world.top] = text
      local fault = integrity.check_along(path.resolve("not/there/yet", world.work))
      assert.equal(verdict, fault and (fault.low and "low" or "unknown") or "safe")
    end)
  end
end)
