local async = require("pinsh.async")
local doctor = require("spec.support.doctor")
local expect = require("spec.support.expect")
local fixing = require("spec.support.fixing")
local fs = require("pinsh.fs")
local git = require("pinsh.doctor.facts.git")
local machine = require("pinsh.doctor.probe.machine")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")

-- There is no git under Wine.
describe("C.4 with real git #linux", function()
  local function section(url, ...)
    return ("[credential%s]\n"):format(url and ' "' .. url .. '"' or "")
      .. "helper = "
      .. table.concat({ ... }, "\nhelper = ")
      .. "\n"
  end

  for _, case in ipairs({
    { "ok", "no helper", "" },
    { "ok", "a reset line alone", section(nil, "") },
    { "ok", "a helper of git's own, with options", section(nil, "store --file ~/x") },
    { "ok", "a script, which cannot be judged", section(nil, '"!f() { /gone; }; f"', "!echo username=bo", "!$HOME/x") },
    { "ok", "an alias", section(nil, "mine") .. "[alias]\ncredential-mine = !true\n" },
    { "ok", "a dead helper that a reset clears", section(nil, "gone", "", "store") },
    { "warn", "a working helper after a dead one", section(nil, "gone", "store") },
    { "warn", "a generic helper after a host's dead one", section("https://a.test", "gone") .. section(nil, "store") },
    {
      "warn",
      "a wildcard's helper after it",
      section("https://x.a.test/r", "gone") .. section("https://*.A.test/", "store"),
    },
    { "fail", "a working helper only before a dead one", section(nil, "store", "gone") },
    { "fail", "a working helper for one host only", section(nil, "gone") .. section("https://a.test", "", "store") },
    {
      "fail",
      "a working helper for another host",
      section("https://a.test", "gone") .. section("https://a.test.x", "store"),
    },
    {
      "fail",
      "a working helper for a sibling path",
      section("https://a.test/bin", "gone") .. section("https://a.test/b", "store"),
    },
    { "fail", "a reset and a dead gh after a good helper", fixing.BROKEN },
    { "fail", "a dead helper named through git", section(nil, "!git credential-gone") },
    { "undiagnosed", "a key without a value, which is no reset", "[credential]\nhelper\n" },
    { "undiagnosed", "a config that git cannot read", "[credential\n" },
  }) do
    it(("is %s with %s"):format(case[1], case[2]), function()
      assert.equal(case[1], fixing.world(case[3]):check("C.4").verdict)
    end)
  end

  it("fails manager-core, and names the file", function()
    local world = fixing.world("\u{FEFF}[Credential]\r\n\tHELPER = manager-core\r\n")
    local result = world:check("C.4")
    assert.same({ "fail", true }, { result.verdict, result.fix.autoApplicable })
    expect.contains(result.detail, "git-credential-manager-core, named in " .. world.gitconfig)
  end)

  it("is ok with only a system helper that exists, and never runs a helper", function()
    local world = fixing.world()
    world:install("git-credential-manager", 'echo ran > "$HOME/ran"')
    world:write("../system-gitconfig", section(nil, "manager", "!~/../bin/git-credential-manager"))
    local before = world:snapshot()
    assert.equal("ok", world:check("C.4").verdict)
    assert.same(before, world:snapshot())
  end)

  it("does not count a file that cannot be executed", function()
    local world = fixing.world(section(nil, "!~/helper"))
    world:write("helper", "")
    assert.equal("fail", world:check("C.4").verdict)
  end)

  it("gives a working command, and no fix, for the system's and a repository's helpers", function()
    local world = fixing.world()
    local system = world:write("../system-gitconfig", section(nil, "gone"))
    program.run({ "git", "init", world.work })
    fixing.paste(([[cd "$HOME/../work" && git config credential.helper %q]]):format("/lost it"))
    for _, needs_admin in ipairs({ true, false }) do
      local fix = world:check("C.4").fix
      expect.fields({ autoApplicable = false, needsAdmin = needs_admin }, fix)
      fixing.paste(fix.command)
    end
    assert.same({ "ok", "" }, { world:check("C.4").verdict, (fs.read(system)) })
  end)

  it("is undiagnosed, with the command, in a read-only session", function()
    local result = fixing.world(fixing.BROKEN):call({ checks = "C.4" }, { mode = "read-only" }).result
    assert.equal("undiagnosed", result.verdict)
    assert.matches("^git config", result.fix.command)
  end)

  it("is undiagnosed without git", function()
    local world = fixing.world()
    scratch.env({ PATH = world.work })
    assert.equal("undiagnosed", world:check("C.4").verdict)
  end)
end)

describe("C.4 on Windows", function()
  local function judge(helper)
    helper.key, helper.state, helper.program = "credential.helper", "dead", "git-credential-manager-core"
    return doctor.judge(
      "C.4",
      { { "credential_helpers", gives = { helper } }, { "repair", "C.4" }, { "workspace", gives = [[C:\it's]] } }
    )
  end

  it("gives the command for each place that the fix leaves alone", function()
    local system = judge({
      scope = "system",
      file = "C:/Program Files/Git/etc/gitconfig",
      value = "manager-core",
      effect = "breaks",
    })
    assert.same({ "fail", true }, { system.verdict, system.fix.needsAdmin })
    expect.contains(
      judge({ scope = "local", file = ".git/config", value = "x token=***", effect = "backed-up" }).fix.command,
      "--local --edit"
    )
    assert.matches("the environment", judge({ scope = "command", value = "manager-core", effect = "breaks" }).detail)
  end)

  it("reads a helper's path as Git's shell does", function()
    for value, expected in pairs({
      [ [[!'C:\Program Files\GitHub CLI\gh.exe' auth git-credential]] ] = [[C:\Program Files\GitHub CLI\gh.exe]],
      [ [[!"C:/Program Files (x86)/x.exe"]] ] = "C:/Program Files (x86)/x.exe",
      [ [[C:/Program\ Files/x.exe --flag]] ] = "C:/Program Files/x.exe",
      ["C:/Program Files/x.exe"] = "C:/Program",
      [ [[!"C:\tools\x.exe"]] ] = [[C:\tools\x.exe]],
      [ [[C:\tools\x.exe]] ] = "C:toolsx.exe",
      ["C:/PROGRA~1/x.exe"] = "C:/PROGRA~1/x.exe",
    }) do
      assert.equal(expected, git.parse_helper(value, [[C:\Users\bo]], true).program)
    end
  end)
end)

describe("the helpers of Git for Windows #windows", function()
  it("are found in its own folders, which are not on PATH, and by MSYS paths", function()
    local root =
      scratch.folder({ ["mingw64/bin/git-credential-manager.exe"] = "", ["usr/bin/git-credential-script"] = "" })
    local drive = root:gsub("^(%a):", "/%1"):gsub(" ", "\\ ") -- git gives the value to sh
    for value, state in pairs({
      manager = "working",
      script = "working",
      ["/mingw64/bin/git-credential-manager"] = "working",
      [drive .. "/mingw64/bin/git-credential-manager.exe"] = "working",
      ["!'" .. root:gsub("/", "\\") .. "\\mingw64\\bin\\git-credential-manager.exe' get"] = "working",
      ["manager-core"] = "dead",
      ["/mingw64/bin/gone"] = "dead",
      ["!'" .. root .. "/GitHub CLI/gh.exe' auth git-credential"] = "dead",
    }) do
      local here = machine.new(doctor.context({}))
      -- Written, since there is no git under Wine.
      function here.read(argv)
        local config = "system\0file:C:/gitconfig\0credential.helper\n" .. value .. "\0"
        return doctor.output(0, argv[2] == "config" and config or root .. "/mingw64/libexec/git-core\n")
      end
      assert.equal(state, async.run(here.credential_helpers)[1].state, value)
    end
  end)
end)
