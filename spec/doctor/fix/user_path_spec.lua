local async = require("pinsh.async")
local expect = require("spec.support.expect")
local fixing = require("spec.support.fixing")
local fs = require("pinsh.fs")
local path = require("pinsh.path")
local powershell = require("spec.support.powershell")
local registry = require("pinsh.core.registry")
local scratch = require("spec.support.scratch")
local user = require("spec.support.windows_user")

local ODD = {
  [[%USERPROFILE%\bin]],
  [[C:\Bo's "tools"\]],
  [[C:\$Recycle\$(x)`n]],
  [[D:\中文 目录’]],
  "",
  ".",
  [[C:\100%]],
  [[ C:\x ]],
  [[\\?\C:\😀]],
}

describe("the fixes of the user PATH #windows", function()
  local world, bin, roaming, wanted

  before_each(function()
    world = user.world()
    bin, roaming = world.folder("Git/bin", "bash.exe"), world.folder("Roaming/npm", "dsh", "dsh.cmd", "dsh.ps1")
    wanted = world.folder("DSH", "dsh.cmd")
    scratch.env({ PATH = world.folder("Git/cmd", "git.exe") .. ";" .. path.parent(fixing.programs.pwsh) })
  end)

  it("B.2 appends bin to a long expandable PATH that has bin-old, and both undos restore every byte", function()
    local long = ([[%USERPROFILE%\it's $here\中文;]]):rep(80) .. bin .. "-old"
    user.set_path(user.EXPAND_SZ, long)
    local before = user.path()
    assert.equal("warn", world:check("B.2").verdict)

    local done = world:fix("B.2")
    assert.same({ "ok", "ok", long }, { done.result.verdict, done.result.applied.outcome, done.result.applied.before })
    expect.fields({ type = user.EXPAND_SZ, value = long .. ";" .. bin }, user.path())
    expect.refusal(world:confirm("B.2"), "E_FIX_PRECONDITION", "already")
    fixing.paste(done.undo)
    assert.same(before, user.path())

    assert.equal(0, world:approve("fix", "B.2").code)
    assert.equal(0, world:approve("undo", "B.2").code)
    assert.same(before, user.path())
  end)

  it("B.2 creates a PATH that is missing, and both undos remove it", function()
    local undo = world:fix("B.2").undo
    expect.fields({ type = user.EXPAND_SZ, value = bin }, user.path())
    fixing.paste(undo)
    assert.is_nil(user.path())
    world:fix("B.2")
    assert.equal(0, world:approve("undo", "B.2").code)
    assert.is_nil(user.path())
  end)

  it("B.2 goes before WSL's launcher on the user PATH, and so does its command when pasted", function()
    world.folder("Local/WindowsApps", "bash.exe")
    scratch.env({ LOCALAPPDATA = world.folder("Local") })
    local apps = [[%LOCALAPPDATA%\WindowsApps]]
    for _, rest in ipairs({ "", [[;C:\b;]] .. bin }) do
      local old = apps .. "-old;" .. apps .. rest
      user.set_path(user.EXPAND_SZ, old)
      local command = world:preview("fix", "B.2").commands[1]
      local done = world:fix("B.2")
      expect.contains(world.asked[#world.asked].reason, "starts WSL's launcher")
      assert.same(
        { "ok", apps .. "-old;" .. bin .. ";" .. apps .. rest },
        { done.result.applied.outcome, user.path().value }
      )
      local fixed = user.path()
      user.set_path(user.EXPAND_SZ, old)
      fixing.paste(command)
      assert.same(fixed, user.path())
      powershell.assert_portable({ command })
    end
  end)

  it("B.2 has no plan behind WSL's launcher on the machine's PATH", function()
    assert(fs.write("C:/windows/system32/bash.exe", ""))
    scratch.defer(function()
      fs.remove("C:/windows/system32/bash.exe")
    end)
    expect.refusal(world:confirm("B.2"), "E_FIX_PRECONDITION", "No user PATH comes before that")
    assert.is_nil(user.path())
  end)

  it("B.2 knows the entry however it is spelt", function()
    scratch.env({ GIT_HOME = world.folder("Git") })
    for _, entry in ipairs({ [[%git_home%\BIN\]], '"' .. bin .. '"', (bin:gsub("\\", "/")), [[%GIT_HOME%\usr\bin]] }) do
      user.set_path(user.EXPAND_SZ, "C:\\x;" .. entry)
      assert.equal("ok", world:check("B.2").verdict, entry)
    end
    user.set_path(user.SZ, [[%GIT_HOME%\bin]])
    assert.equal("warn", world:check("B.2").verdict)
  end)

  it("neither edits a PATH that is not clean text", function()
    for kind, data in pairs({ [1] = "a\0\0\xD8\0\0", [3] = "\1\2\3" }) do
      assert(registry.set("Environment", "Path", kind, data))
      assert.is_false(world:check("B.2").fix.autoApplicable)
      expect.refusal(world:confirm("B.2"), "E_FIX_PRECONDITION", "cannot safely be edited")
    end
  end)

  it("E.3 moves the wanted folder in front, so that real PowerShell finds the .cmd", function()
    user.set_path(user.EXPAND_SZ, [[C:\a;%APPDATA%\npm;C:\b;]] .. wanted .. ";")
    assert.equal("warn", world:check("E.3").verdict)
    assert.equal("ok", world:fix("E.3").result.verdict)
    assert.equal([[C:\a;]] .. wanted .. [[;%APPDATA%\npm;C:\b;]], user.path().value)
    local found =
      fixing.paste("$env:Path = [Environment]::GetEnvironmentVariable('Path', 'User'); (Get-Command dsh).Name")
    assert.matches("^dsh%.cmd", found)
  end)

  it("E.3 is not offered when no order helps", function()
    world.folder("Roaming/npm", "npm.cmd")
    local both, worse = world.folder("both", "dsh.cmd", "dsh.ps1"), world.folder("worse", "dsh.cmd", "npm.ps1")
    for _, other in ipairs({ both, worse }) do
      user.set_path(user.SZ, roaming .. ";" .. other)
      local result = world:check("E.3")
      assert.same({ "warn", false }, { result.verdict, result.fix.autoApplicable })
      expect.refusal(world:confirm("E.3"), "E_FIX_PRECONDITION", "D.1")
    end
  end)

  it("E.3 is ok when the machine's PATH, or a version manager's folder, has the command first", function()
    user.set_path(user.SZ, roaming .. ";" .. wanted)
    scratch.env({ PATH = world.folder("shims", "dsh.cmd") .. ";" .. roaming })
    assert.equal("ok", world:check("E.3").verdict)
    scratch.env({ PATH = roaming })
    assert(fs.write("C:/windows/dsh.cmd", ""))
    scratch.defer(function()
      fs.remove("C:/windows/dsh.cmd")
    end)
    assert.equal("ok", world:check("E.3").verdict)
  end)

  it("the printed commands write what the engine writes, and are all 5.1 syntax", function()
    user.set_path(user.SZ, roaming .. [[;C:\it's $x;%A%;]] .. wanted)
    for _, id in ipairs({ "B.2", "E.3" }) do
      local command, undo = world:check(id).fix.command, world:fix(id).undo
      local fixed = user.path()
      fixing.paste(undo .. "; " .. command)
      assert.same(fixed, user.path())
      powershell.assert_portable({ command, undo })
    end
  end)

  it("two at once lose nothing, and are undone in reverse order only", function()
    local original = roaming .. ";" .. wanted
    user.set_path(user.SZ, original)
    world:explain("B.2")
    world:explain("E.3")
    local first = async.run(async.map, { "B.2", "E.3" }, function(id)
      return world:try({ mode = "fix", fix = { id = id, confirm = true } })
    end)
    local winner, loser = table.unpack(first[1].text and { "B.2", "E.3" } or { "E.3", "B.2" })
    expect.refusal(first[1].text and first[2] or first[1], "E_FIX_PRECONDITION", "no longer")
    assert.equal("ok", world:confirm(loser).result.applied.outcome)
    assert.equal(wanted .. ";" .. roaming .. ";" .. bin, user.path().value)

    expect.contains(world:approve("undo", winner).stderr, "has been edited since")
    assert.equal(0, world:approve("undo", loser).code)
    assert.equal(0, world:approve("undo", winner).code)
    assert.equal(original, user.path().value)
  end)

  it("an engine killed at any step has changed nothing, or can undo it", function()
    user.set_path(user.EXPAND_SZ, "%A%")
    local before, step, lived, undone = user.path(), 0, false, 0
    while not lived and step < 50 do
      step = step + 1
      fs.remove(world.state)
      lived = world:approve_and_die(step, "fix", "B.2")
      if user.path().data ~= before.data then
        assert.equal(0, world:approve("undo", "B.2").code)
        undone = undone + 1
      end
      assert.same(before, user.path())
    end
    assert.is_true(lived and undone > 1)
  end)

  for seed = 1, 16 do
    it("fix then undo gives back a generated PATH, seed " .. seed, function()
      local pick, entries = fixing.picker(seed), {}
      for _, fixed in ipairs({ pick({ roaming, roaming .. "\\" }), wanted, pick(ODD) }) do
        for _ = 2, pick({ 1, 4, 60 }) do
          entries[#entries + 1] = pick(ODD)
        end
        entries[#entries + 1] = fixed
      end
      local id, kind = pick({ "B.2", "E.3" }), pick(2)
      user.set_path(kind, table.concat(entries, ";"))
      local before, done = user.path(), world:fix(id)
      assert.same({ "ok", kind }, { done.result.verdict, user.path().type })
      local moved = id == "B.2" and bin or wanted
      local function others(text)
        return ((text .. ";"):gsub(moved:gsub("%p", "%%%0") .. ";", ""):gsub(";+$", ""))
      end
      assert.equal(others(before.value), others(user.path().value))
      if seed % 4 == 0 then
        fixing.paste(done.undo)
      else
        assert.equal(0, world:approve("undo", id).code)
      end
      assert.same(before, user.path())
    end)
  end
end)
