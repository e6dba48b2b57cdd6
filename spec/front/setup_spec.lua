-- pinsh setup on its own. The clients lane runs it with the real clients.
local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local toml = require("pinsh.formats.toml")

local FILES = {
  codex = ".codex/config.toml",
  claude = ".claude.json",
  gemini = ".gemini/settings.json",
  qwen = ".qwen/settings.json",
  opencode = ".config/opencode/opencode.json",
  copilot = ".copilot/mcp-config.json",
  cursor = ".cursor/mcp.json",
  hooks = ".claude/settings.json",
}

describe("pinsh setup", function()
  local world, bin
  before_each(function()
    world, bin = scratch.world(), scratch.folder()
    scratch.env({ USERPROFILE = world.home, CODEX_HOME = false, CLAUDE_CONFIG_DIR = false })
    scratch.env({ GEMINI_CLI_HOME = false, QWEN_HOME = false, COPILOT_HOME = false, APPDATA = false, PATH = bin })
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
    expect.contains(
      setup("codex", "--print").stdout,
      ('[mcp_servers.pinsh]\ncommand = "%s"\nargs = ["mcp"]\n'):format(exe)
    )
    local opencode = json.decode(setup("opencode", "--print").stdout)
    assert.same({ mcp = { pinsh = { type = "local", command = { exe, "mcp" } } } }, opencode)
    local claude = json.decode(setup("claude", "--print").stdout)
    assert.same({ type = "stdio", command = exe, args = { "mcp" }, alwaysLoad = true }, claude.mcpServers.pinsh)
    local copilot = json.decode(setup("copilot", "--print").stdout)
    assert.same({ type = "local", command = exe, args = { "mcp" }, tools = { "*" } }, copilot.mcpServers.pinsh)
    local stdio = { pinsh = { type = "stdio", command = exe, args = { "mcp" } } }
    assert.same({ mcpServers = stdio }, json.decode(setup("cursor", "--print").stdout))
    local vscode = setup("vscode", "--print")
    assert.same({ servers = stdio }, json.decode(vscode.stdout))
    expect.contains(vscode.stderr, "/Code/User/mcp.json")
    local unasked = setup("gemini")
    assert.equal(1, unasked.code)
    expect.contains(unasked.stderr, "--yes")
    assert.same({}, fs.list(world.home))
    expect.contains(setup().stdout, "No client was found")
    assert.equal(2, setup("notepad").code)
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
    local block = setup("codex", "--print").stdout:gsub("\n", "\r\n")
    after("codex", before)
    assert.equal(before .. "\r\n" .. block, fs.read(file("codex")))
    assert.equal(before, after("codex", saved("codex"), "--remove"))
  end)

  it("mends the path of an entry that is there, and keeps its options, settings and comments", function()
    assert(fs.write(world.work .. "/my.json", "{}"))
    local text =
      "[mcp_servers.pinsh]\ncommand = %s # moved\nargs = ['mcp', '--config', 'my.json']\ntool_timeout_sec = 9\n"
    expect.contains(after("codex", text:format([['C:\old\pinsh.exe']])), text:format('"PINSH"'))
    local jsonc = '{"mcpServers": {"pinsh": {"trust": true, /* mine */ "command": "%s", "args": ["mcp"]}}}'
    assert.equal(jsonc:format("PINSH"), after("gemini", jsonc:format("/old/pinsh")))
  end)

  it("keeps the comments of an entry that it removes", function()
    local text = '[mcp_servers.pinsh] # one\ncommand = "x"\n[mcp_servers.pinsh.env]\nA = "1" # two\n[b]\nc = 1\n'
    assert.equal("# one\n# two\n[b]\nc = 1\n", after("codex", text, "--remove"))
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
    ['as ["/opt/with-proxy","mcp"]'] = {
      "qwen",
      '{"mcpServers": {"pinsh": {"command": "/opt/with-proxy", "args": ["mcp"]}}}',
    },
    ["not a program with arguments"] = { "cursor", '{"mcpServers": {"pinsh": {"url": "x", "args": ["mcp"]}}}' },
    ["it has mcp_servers.pinsh twice"] = {
      "codex",
      "[mcp_servers.pinsh]\ncommand = 'pinsh'\nargs = ['mcp']\n[mcp_servers.pinsh]\n",
    },
    ["would lose a comment"] = { "opencode", '{"mcp": {"pinsh": {"command": ["/old/pinsh", /* why */ "mcp"]}}}' },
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

  it("says whether the user's own rules bind win_bash", function()
    expect.contains(setup("copilot", "--yes").stdout, "Copilot CLI's own shell do not apply")
    expect.contains(setup("gemini", "--yes").stdout, "own shell bind win_bash too")
  end)

  it("shows the command that it replaces, and leaves a script that is named pinsh", function()
    local text = '{"mcpServers": {"pinsh": {"command": "%s", "args": ["mcp"]}}}'
    save("gemini", text:format("/old/pinsh"))
    expect.contains(setup("gemini").stdout, '["/old/pinsh","mcp"]')
    assert(fs.write(bin .. "/pinsh", "#!/bin/sh\n"))
    save("gemini", text:format(bin .. "/pinsh"))
    expect.contains(setup("gemini", "--yes").stderr, bin .. "/pinsh")
    assert.equal(text:format(bin .. "/pinsh"), saved("gemini"))
  end)

  it("changes an entry's mode when one is given, and keeps it otherwise", function()
    local text = '{"mcpServers": {"pinsh": {"command": "PINSH", "args": ["mcp"%s]}}}'
    local read_only = text:format(', "--sandbox-mode=read-only"')
    assert.equal(read_only, after("gemini", read_only))
    assert.equal(text:format(""), after("gemini", read_only, "--sandbox-mode", "danger-full-access"))
    local changed = after("gemini", read_only, "--sandbox-mode", "workspace-write")
    assert.equal(text:format(', "--sandbox-mode", "workspace-write"'), changed)
  end)

  it("finds, mends and removes an entry in any of opencode's files", function()
    local other, text = file("opencode") .. "c", '{"mcp": {"pinsh": {"type": "local", "command": ["%s", "mcp"]}}}'
    assert(fs.replace(other, text:format("/old/pinsh")))
    assert.equal("{}", after("opencode", "{}"))
    assert.equal(text:format(program.pinsh), fs.read(other))
    assert.matches("^opencode +set up .*jsonc", setup().stdout)
    assert.equal('{"mcp": {}}', after("opencode", text:format("PINSH"), "--remove"))
    assert.equal('{"mcp": {}}', fs.read(other))
  end)

  it("says that an entry is turned off, and leaves it so", function()
    save("opencode", '{"mcp": {"pinsh": {"enabled": false, "command": ["PINSH", "mcp"]}}}')
    expect.contains(setup("opencode", "--yes").stdout, "turned off")
    assert.is_false(json.decode(saved("opencode")).mcp.pinsh.enabled)
  end)

  describe("for Codex", function()
    local ENTRY = '[mcp_servers.pinsh]\ncommand = "PINSH"\nargs = ["mcp"]\n'
    local function entry_after(text, ...)
      return toml.decode(toml.parse(after("codex", text, ...))).mcp_servers.pinsh
    end

    it("turns its prompt off for the tools that pinsh asks about, and not for the doctor", function()
      local off = { approval_mode = "approve" }
      assert.same({ win_bash = off, job_input = off, job_kill = off }, entry_after("").tools)
    end)

    it("keeps the user's own choice of prompts", function()
      assert.is_nil(entry_after(ENTRY .. 'default_tools_approval_mode = "prompt"\n').tools)
      for _, choice in ipairs({
        '[mcp_servers.pinsh.tools.win_bash]\napproval_mode = "prompt"\n[other]\n',
        'tools.win_bash.approval_mode = "prompt"',
      }) do
        local tools = entry_after(ENTRY .. choice).tools
        assert.same({ "prompt", "approve" }, { tools.win_bash.approval_mode, tools.job_input.approval_mode })
      end
    end)

    it("adds the variables to those that the user passes on", function()
      local names = entry_after(ENTRY .. 'env_vars = [\n  "MINE", # why\n  "JAVA_HOME",\n]\n').env_vars
      assert.same({ "MINE", "JAVA_HOME", "SSH_AUTH_SOCK" }, { table.unpack(names, 1, 3) })
      for _, kept in ipairs({ "# why", '"HTTPS_PROXY"', '"VIRTUAL_ENV"', '"CODEX_HOME"' }) do
        expect.contains(saved("codex"), kept)
      end
      expect.contains(setup("codex").stdout, "already registered")
    end)

    it("keeps the value of every kind of string", function()
      local text = '[mcp_servers.pinsh]\ncommand = "PINSH"\nargs = ["mcp", "--sandbox-mode", "read-only", '
        .. [["\U0001F600\u00e9\e\x7f", """]]
        .. "\na\\\n  b\"\"\"\", '''c\\d''']\n"
      local args = entry_after(text, "--sandbox-mode", "workspace-write").args
      assert.same({ "mcp", "--sandbox-mode", "workspace-write", "😀é\27\127", 'ab"', "c\\d" }, args)
    end)
  end)

  describe("for Claude Code", function()
    local MINE = '{\n  "hooks": {\n    "PreToolUse": [\n      { "matcher": "Bash", "hooks": [] }\n    ]\n  }\n}\n'

    it("adds the hook beside the user's own, once, and takes it out again", function()
      save("hooks", MINE)
      after("claude", "{}")
      local ours = json.decode(saved("hooks")).hooks.PreToolUse[2]
      assert.same({ matcher = "mcp__pinsh__.*", hooks = { { type = "command", command = "PINSH hook claude" } } }, ours)
      local once = saved("hooks")
      save("hooks", (once:gsub("PINSH", "/old/pinsh")))
      after("claude", saved("claude"))
      assert.equal(once, saved("hooks"))
      after("claude", saved("claude"), "--remove")
      assert.equal(MINE, saved("hooks"))
    end)

    it("adds no hook with --no-hook, or when nobody agrees", function()
      after("claude", "{}", "--no-hook")
      local run = setup("claude")
      assert.equal(0, run.code)
      expect.contains(run.stdout, "The hook was not added")
      assert.is_nil(fs.type(file("hooks")))
    end)

    it("gives a path that a shell would split as a program with arguments", function()
      local empty = require("pinsh.front.cli.setup.jsonc").open("")
      local text = require("pinsh.front.cli.setup.hook").write(empty, "C:/Program Files/$x/pinsh.exe").text
      local handler = { type = "command", command = "C:/Program Files/$x/pinsh.exe", args = { "hook", "claude" } }
      assert.same({ handler }, json.decode(text).hooks.PreToolUse[1].hooks)
    end)

    it("registers pinsh even if the hook's file is broken, and says so", function()
      save("hooks", "{")
      local run = setup("claude", "--yes")
      assert.same({ 1, "{" }, { run.code, saved("hooks") })
      expect.contains(run.stdout, "Merge this into " .. file("hooks"))
      expect.contains(saved("claude"), "PINSH")
    end)
  end)
end)
