local expect = require("spec.support.expect")
local fixing = require("spec.support.fixing")
local fs = require("pinsh.fs")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local uv = require("luv")

local function git(...)
  return program.run({ "git", ... }, { cwd = "/" }).stdout
end

local function helpers()
  return git("config", "--get-regexp", "helper$")
end

describe("the fix of C.4", function()
  it("lets the good helper serve the host again", function()
    local world = fixing.world(fixing.BROKEN)
    local function fill()
      local options = { cwd = world.work, stdin = "url=https://example.test\n" }
      return program.run({ "git", "credential", "fill" }, options).stdout
    end
    assert.equal("", fill())
    local done = world:fix("C.4")
    expect.contains(fill(), "username=good")
    expect.contains(done.text, "fixed and re-checked")
    expect.fields({ id = "C.4", outcome = "ok" }, done.result.applied)
    assert.same({ "fix", "ok" }, { done.value.mode, done.value.verdict })
  end)

  it("is what the check's own command does when pasted", function()
    local world = fixing.world(fixing.BROKEN)
    local undo = world:fix("C.4").undo
    local fixed = fs.read(world.gitconfig)
    fixing.paste(undo)
    fixing.paste(world:check("C.4").fix.command)
    assert.equal(fixed, fs.read(world.gitconfig))
  end)

  it("has gh set its hosts up again, once for github.com and its gists", function()
    local world = fixing.world(
      ((fixing.BROKEN .. fixing.BROKEN:gsub("example.test", "gist.example.test")):gsub("example.test", "github.com"))
    )
    world:install("gh", 'echo "$*" >> "$HOME/calls"\n' .. fixing.GH)
    assert.equal("ok", world:fix("C.4").result.verdict)
    assert.equal("auth setup-git --hostname github.com\n", fs.read(world.home .. "/calls"))
    assert.equal("\n!gh auth git-credential\n", git("config", "--get-all", "credential.https://github.com.helper"))
  end)

  it("keeps gh away from a host that has a working helper, and keeps that helper's reset line", function()
    local world =
      fixing.world('[credential "https://h.test"]\nhelper =\nhelper = /gone/gh auth git-credential\nhelper = store\n')
    world:install("gh", fixing.GH)
    assert.equal("ok", world:fix("C.4").result.verdict)
    assert.equal("\nstore\n", git("config", "--get-all", "credential.https://h.test.helper"))
  end)

  it("keeps a reset line that hides a dead helper of the system's", function()
    local world = fixing.world("[credential]\nhelper =\nhelper = gone\n")
    world:write("../system-gitconfig", "[credential]\nhelper = manager-gone\n")
    assert.equal("ok", world:fix("C.4").result.verdict)
    assert.equal("credential.helper manager-gone\ncredential.helper \n", helpers())
  end)

  it("removes only the reset line that served the dead helper, so the system's stays off", function()
    local kept = "[credential]\r\n\thelper = # not the system's\r\n\thelper = cache\r\n"
    for _, reset in ipairs({ "helper =", 'Helper=""', "[other]\nhelper =\n[credential]\nhelper =" }) do
      local original = kept .. reset .. "\nhelper = gone\n"
      local world = fixing.world(original)
      world:write("../system-gitconfig", "[credential]\nhelper = store\n")
      assert.equal("pinsh doctor fix C.4", world:check("C.4").fix.command)
      assert.equal("ok", world:fix("C.4").result.applied.outcome)
      assert.equal("store\n\ncache\n", git("config", "--get-all", "credential.helper"))
      assert.equal(kept, fs.read(world.gitconfig):sub(1, #kept))
      assert.equal(0, world:approve("undo", "C.4").code)
      assert.equal(original, fs.read(world.gitconfig))
    end
  end)

  it("keeps both reset lines when it cannot tell which is which", function()
    local world = fixing.world("[credential] helper =\nhelper = cache\nhelper =\nhelper = gone\n")
    assert.equal("ok", world:fix("C.4").result.applied.outcome)
    assert.equal("\ncache\n\n", git("config", "--get-all", "credential.helper"))
  end)

  it("keeps a hard link, through the fix, a failure and the undo", function()
    local world = fixing.world(fixing.BROKEN)
    local twin = world.home .. "/dotfiles-git"
    assert(fs.link(world.gitconfig, twin))
    local before = world:snapshot(world.home)
    assert.equal("pinsh doctor fix C.4", world:check("C.4").fix.command)
    for outcome, gh in pairs({ ok = fixing.GH, failed = "exit 1" }) do
      world:install("gh", gh)
      assert.equal(outcome, world:fix("C.4").result.applied.outcome)
      expect.lacks(fs.read(twin), "/gone/")
      assert.same({ fs.stat(twin).ino, 2 }, { fs.stat(world.gitconfig).ino, fs.stat(twin).nlink })
      assert.equal(0, world:approve("undo", "C.4").code)
      assert.same(before, world:snapshot(world.home))
      assert.equal(fs.stat(twin).ino, fs.stat(world.gitconfig).ino)
    end
  end)

  it("mends a hard link in the undo of a fix that was killed", function()
    local world = fixing.world(fixing.BROKEN)
    assert(fs.link(world.gitconfig, world.home .. "/twin"))
    local before = world:snapshot(world.home)
    world:install("gh", fixing.GH .. "kill -9 $PPID")
    assert.equal(137, world:approve("fix", "C.4").code)
    assert.equal(0, world:approve("undo", "C.4").code)
    assert.same(before, world:snapshot(world.home))
    assert.equal(2, fs.stat(world.gitconfig).nlink)
  end)

  it("keeps the very file if it is another user's, and has no plan if it may not write that", function()
    local world = fixing.world(fixing.BROKEN)
    local held = assert(fs.open(world.gitconfig, "r"))
    scratch.defer(fs.closer(held))
    scratch.replace(uv, "getuid", function(getuid)
      return getuid() + 1
    end)
    assert.equal("ok", world:fix("C.4").result.applied.outcome)
    assert.equal(fs.fstat(held).ino, fs.stat(world.gitconfig).ino)

    world:write(".gitconfig", fixing.BROKEN)
    scratch.replace(fs, "access", function(access, name, mode)
      return mode ~= "W" and access(name, mode)
    end)
    expect.refusal(world:confirm("C.4"), "E_FIX_PRECONDITION", "cannot be written in place")
  end)

  it("is turned off with its check", function()
    expect.refusal(fixing.world(fixing.BROKEN, { disable = { "c" } }):confirm("C.4"), "E_FIX_NOT_ALLOWED", "turned off")
  end)

  it("leaves other scopes alone, and says that they still fail", function()
    local world = fixing.world("[credential]\nhelper = gone\n")
    world:write("../system-gitconfig", "[credential]\nhelper = manager-gone\n")
    local result = world:fix("C.4").result
    assert.same({ "ok", "fail", false }, { result.applied.outcome, result.verdict, result.fix.autoApplicable })
    assert.equal("credential.helper manager-gone\n", helpers())
  end)

  it("edits through a link, an include and the XDG file, and undo restores them all", function()
    local world = fixing.world()
    world:write("dotfiles/git", "[include]\npath = ~/more\n[credential]\nhelper = gone\nhelper = gone\n")
    world:write("more", "[credential]\nhelper = /also/gone\n")
    world:write(".config/git/config", "[credential]\nhelper = lost\n")
    assert(uv.fs_symlink("dotfiles/git", world.gitconfig))
    local before = world:snapshot(world.home)
    assert.equal("ok", world:fix("C.4").result.verdict)
    assert.equal("", helpers())
    assert.equal(0, world:approve("undo", "C.4").code)
    assert.same(before, world:snapshot(world.home))
  end)

  it("follows GIT_CONFIG_GLOBAL, for gh too", function()
    local world = fixing.world("# not in use\n")
    scratch.env({ GIT_CONFIG_GLOBAL = world:write("elsewhere", fixing.BROKEN) })
    world:install("gh", fixing.GH)
    assert.same({ world.home .. "/elsewhere" }, world:preview("fix", "C.4").touches)
    fixing.paste(world:fix("C.4").undo)
    assert.equal(fixing.BROKEN, fs.read(world.home .. "/elsewhere"))
  end)
end)

describe("a fix that fails", function()
  it("is not retried, shows stderr, and says what changed and how to take it back", function()
    local world = fixing.world(fixing.BROKEN)
    world:install("gh", 'echo x >> "$HOME/calls"; printf "You are not logged in.\\nRun gh auth login." >&2; exit 4')
    local done = world:fix("C.4")
    assert.same(
      { "fail", "failed", "x\n" },
      { done.result.verdict, done.result.applied.outcome, (fs.read(world.home .. "/calls")) }
    )
    assert.equal("You are not logged in.\nRun gh auth login.\n(exit code 4)", done.result.evidence)
    for _, part in ipairs({ "tried and failed", "Command 2 of 2", "gh auth login", "Changed: " .. world.home }) do
      expect.contains(done.text, part)
    end
    assert.equal(done.undo, done.result.fix.command)
    assert.equal(0, world:approve("undo", "C.4").code)
    assert.equal(fixing.BROKEN, fs.read(world.gitconfig))
  end)

  it("before it changed anything says so, and keeps no journal", function()
    local world = fixing.world(fixing.BROKEN)
    world:write(".gitconfig.lock", "")
    local done = world:fix("C.4")
    expect.contains(done.result.evidence, "could not lock config file")
    expect.contains(done.text, "Nothing was changed.")
    assert.is_nil(done.undo)
    assert.same({ "lock" }, fs.list(world.state .. "/doctor/journal"))
  end)

  it("its re-check is a failure though every command ran", function()
    local world = fixing.world(fixing.BROKEN)
    world:install("gh", (fixing.GH:gsub("!gh", "!/gone/again")))
    local done = world:fix("C.4")
    assert.equal("failed", done.result.applied.outcome)
    expect.contains(done.text, "the re-check did not pass")
    expect.contains(done.text, "/gone/again")
  end)
end)
