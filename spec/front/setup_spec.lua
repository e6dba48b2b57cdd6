-- pinsh setup on its own. The clients lane runs it with the real clients.
local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")

local FILES = {
  codex = ".codex/config.toml",
  claude = ".claude.json",
  gemini = ".gemini/settings.json",
  qwen = ".qwen/settings.json",
  opencode = ".config/opencode/opencode.json",
}

describe("pinsh setup", function()
  local world, bin
  before_each(function()
    world, bin = scratch.world(), scratch.folder()
    scratch.env({ USERPROFILE = world.home, CODEX_HOME = false, CLAUDE_CONFIG_DIR = false })
    scratch.env({ GEMINI_CLI_HOME = false, QWEN_HOME = false, PATH = bin })
  end)

  local function setup(...)
    local run = program.run({ "pinsh", "setup", ... }, { cwd = world.work })
    run.said = run.stdout .. run.stderr
    return run
  end

  local function file(client)
    return world.home .. "/" .. FILES[client]
  end

  --- PINSH in a file's text stands for the path of the executable.
  local function save(client, text)
    assert(fs.replace(file(client), (text:gsub("PINSH", function()
      return program.pinsh
    end))))
  end

  local function saved(client)
    return (assert(fs.read(file(client))):gsub(program.pinsh:gsub("%p", "%%%0"), "PINSH"))
  end

  local function after(client, text, ...)
    save(client, text)
    local run = setup(client, "--yes", ...)
    assert.equal(0, run.code, run.said)
    return saved(client)
  end

  it("registers, proves it with a call, says what it left alone, and changes nothing the second time", function()
    local run = setup("qwen", "--yes")
    assert.equal(0, run.code, run.said)
    assert.matches("bash %d+%.%d+.* answered", run.stdout)
    expect.contains(run.stdout, "outside any sandbox")
    expect.contains(run.stdout, '"trust": true')
    local entry = { command = program.pinsh, args = { "mcp" }, alwaysLoadTools = true }
    assert.same({ mcpServers = { pinsh = entry } }, json.decode(fs.read(file("qwen"))))
    expect.contains(setup("qwen").stdout, "already registered")
    assert.matches("^qwen +set up ", setup().stdout)
  end)

  it("prints each client's block, and with --print or without a yes it changes nothing", function()
    local exe = program.pinsh
    assert.equal(
      ('[mcp_servers.pinsh]\ncommand = "%s"\nargs = ["mcp"]\n'):format(exe),
      setup("codex", "--print").stdout
    )
    local opencode = json.decode(setup("opencode", "--print").stdout)
    assert.same({ mcp = { pinsh = { type = "local", command = { exe, "mcp" } } } }, opencode)
    local claude = json.decode(setup("claude", "--print").stdout)
    assert.same({ type = "stdio", command = exe, args = { "mcp" } }, claude.mcpServers.pinsh)
    local unasked = setup("gemini")
    assert.equal(1, unasked.code)
    expect.contains(unasked.stderr, "--yes")
    assert.same({}, fs.list(world.home))
    expect.contains(setup().stdout, "No client was found")
    assert.equal(2, setup("cursor").code)
  end)

  it("keeps every byte of commented JSON, and takes out just what it put in", function()
    local before = '\u{FEFF}// top\r\n{\r\n\t"a": "// no } comment", /* b */\r\n\t"mcpServers": {\r\n'
      .. '\t\t"other": { "command": "x" } // mine\r\n\t},\r\n}\r\n'
    assert.equal(
      '\u{FEFF}// top\r\n{\r\n\t"a": "// no } comment", /* b */\r\n\t"mcpServers": {\r\n'
        .. '\t\t"other": { "command": "x" }, // mine\r\n'
        .. '\t\t"pinsh": {\r\n\t\t\t"command": "PINSH",\r\n\t\t\t"args": ["mcp"]\r\n\t\t}\r\n\t},\r\n}\r\n',
      after("gemini", before)
    )
    assert.equal(before, after("gemini", saved("gemini"), "--remove"))
  end)

  it("keeps every byte of TOML, and takes out just what it put in", function()
    local before = '# top\r\nnote = """\r\n[mcp_servers.pinsh]\r\n"""\r\n[mcp_servers."a.b"] # mine\r\n'
      .. "args = [\r\n  ']', # last\r\n]\r\nsince = 2026-01-02 03:04:05\r\n"
    assert.equal(before .. '\r\n[mcp_servers.pinsh]\r\ncommand = "PINSH"\r\nargs = ["mcp"]\r\n', after("codex", before))
    assert.equal(before, after("codex", saved("codex"), "--remove"))
  end)

  it("mends the path of an entry that is there, and keeps its options, settings and comments", function()
    assert(fs.write(world.work .. "/my.json", "{}"))
    local toml =
      "[mcp_servers.pinsh]\ncommand = %s # moved\nargs = ['mcp', '--config', 'my.json']\ntool_timeout_sec = 9\n"
    assert.equal(toml:format('"PINSH"'), after("codex", toml:format([['C:\old\pinsh.exe']])))
    local jsonc = '{"mcpServers": {"pinsh": {"trust": true, /* mine */ "command": "%s", "args": ["mcp"]}}}'
    assert.equal(jsonc:format("PINSH"), after("gemini", jsonc:format("/old/pinsh")))
  end)

  it("keeps the comments of an entry that it removes", function()
    local toml = '[mcp_servers.pinsh] # one\ncommand = "x"\n[mcp_servers.pinsh.env]\nA = "1" # two\n[b]\nc = 1\n'
    assert.equal("# one\n# two\n[b]\nc = 1\n", after("codex", toml, "--remove"))
    local jsonc = '{"mcp": {"a": {}, "pinsh": { // one\n"command": ["x"]}}}'
    assert.equal('{"mcp": {"a": {} // one\n}}', after("opencode", jsonc, "--remove"))
  end)

  for cause, case in pairs({
    ["line 2 should have a comma"] = { "gemini", '{"a": 1\n"b": 2}' },
    ['it has "mcpServers" twice'] = { "gemini", '{"mcpServers": {}, "mcpServers": {}}' },
    ["is not an object"] = { "gemini", '{"mcpServers": null}' },
    ["not saved as UTF-8"] = { "qwen", "\xFF\xFE{\0}\0" },
    ["no more than 200 levels"] = { "qwen", ("["):rep(100000) },
    ["started another way"] = { "claude", '{"mcpServers": {"pinsh": {"command": "npx", "args": ["pinsh", "mcp"]}}}' },
    ["would lose a comment"] = { "opencode", '{"mcp": {"pinsh": {"command": ["/old", /* why */ "mcp"]}}}' },
    ["a table such as"] = { "codex", 'mcp_servers = { other = { command = "x" } }\n' },
    ["line 1 should have a closing quote"] = { "codex", 'model = "x\n' },
  }) do
    it("prints the block and leaves the file, when " .. cause, function()
      save(case[1], case[2])
      local run = setup(case[1], "--yes")
      assert.same({ 1, case[2] }, { run.code, saved(case[1]) })
      expect.contains(run.stderr, cause)
      expect.contains(run.stdout, "Merge this into " .. file(case[1]))
      expect.contains(run.stdout, program.pinsh)
    end)
  end

  it("refuses a path that the client would expand", function()
    assert(fs.write(world.work .. "/$HOME.json", "{}"))
    expect.contains(setup("gemini", "--yes", "--config", "$HOME.json").stderr, "would not read")
    assert.same({}, fs.list(world.home))
  end)

  it("follows the client's own variable, and opencode's other file name", function()
    scratch.env({ CODEX_HOME = world.work })
    expect.contains(setup("codex", "--print").stderr, world.work .. "/config.toml")
    assert(fs.replace(file("opencode") .. "c", "{}"))
    expect.contains(setup("opencode", "--print").stderr, "opencode.jsonc")
  end)

  it("pins a bash when there is none #linux", function()
    scratch.env({ PATH = bin .. ":/bin" })
    local run = setup("codex", "--yes", "--payload", world.work .. "/pinned")
    assert.matches("^Pinned .*answered", run.stdout)
    expect.contains(saved("codex"), ('"--payload", "%s/pinned"'):format(world.work))
  end)
end)
