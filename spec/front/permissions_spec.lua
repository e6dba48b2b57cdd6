-- The rules that users keep for their clients' own shells. The clients lane compares them with the real clients.
local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local permissions = require("pinsh.permissions")
local regex = require("pinsh.permissions.regex")
local scratch = require("spec.support.scratch")
local strings = require("pinsh.strings")
local uv = require("luv")

describe("a client's own rules", function()
  local world, client
  before_each(function()
    world = scratch.world()
    assert(fs.make_folders(world.work .. "/.git"))
    scratch.env({ USERPROFILE = world.home })
    for _, name in ipairs(strings.words("CODEX_HOME CLAUDE_CONFIG_DIR CLAUDE_PROJECT_DIR GEMINI_CLI_HOME QWEN_HOME")) do
      scratch.env({ [name] = false })
    end
  end)

  local function save(file, content)
    file = file:gsub("^~", world.home):gsub("^%./", world.work .. "/")
    assert(fs.replace(file, type(content) == "string" and content or json.encode(content)))
    return file
  end

  local function verdict(line, workspace)
    local judge = permissions.of(client, workspace or world.work, line)
    return judge and judge(strings.words(line:match("^[^|]*")))
  end

  --- Takes the lines that get each decision.
  local function decides(expected, workspace)
    for decision, lines in pairs(expected) do
      for _, line in ipairs(lines) do
        assert.equal(decision, (verdict(line, workspace) or { decision = "allow" }).decision, line)
      end
    end
  end

  local function notices()
    return table.concat(select(2, permissions.of(client, world.work)), "\n")
  end

  local function using(name)
    before_each(function()
      client = name
    end)
  end

  it("are none for a user without any, and for a client whose rules pinsh cannot read", function()
    for _, name in ipairs({ "claude", "gemini", "qwen", "opencode", "copilot" }) do
      assert.same({ nil, {} }, { permissions.of(name, world.work) })
    end
  end)

  describe("in Claude Code", function()
    using("claude")
    local function deny(...)
      return { permissions = { deny = { ... } } }
    end

    it("match as wildcards, prefixes and exact commands", function()
      local denied =
        deny("Bash(rm *)", "Bash(git push:*)", "Bash(make)", "Bash(git * main)", "Bash(ls*)", "Bash(wc \\*)")
      save("~/.claude/settings.json", denied)
      decides({
        deny = {
          "rm",
          "rm -rf x",
          "/bin/rm x",
          "C:\\bin\\RM.exe x",
          "git push",
          "make",
          "git merge main",
          "lsof",
          "wc *",
        },
        allow = { "rmdir x", "git pushy", "make all", "git merge main2", "echo rm x", "wc x" },
      })
      local reason = "Claude Code's rule Bash(rm *), in %s/.claude/settings.json, denies this command."
      assert.same({ decision = "deny", rule = "Bash(rm *)", reason = reason:format(world.home) }, verdict("rm x"))
    end)

    it("put a denial before a question, whatever is allowed", function()
      save("~/.claude/settings.json", { permissions = { ask = { "Bash(git *)" }, allow = { "Bash" } } })
      save("./.claude/settings.local.json", deny("Bash(git push *)"))
      decides({ deny = { "git push" }, ask = { "git log" }, allow = { "ls" } })
    end)

    it("match the whole text when they have a pipe", function()
      save("./.claude/settings.json", deny("Bash(curl * | sh)"))
      decides({ deny = { "curl x | sh", "cd /; curl x | sh && ls" }, allow = { "curl x", "curl x | shuf" } })
    end)

    it("hold in a subfolder and in a worktree", function()
      save("./.claude/settings.local.json", deny("Bash(rm *)"))
      local worktree = scratch.folder({ [".git"] = ("gitdir: %s/.git/worktrees/w\n"):format(world.work) })
      decides({ deny = { "rm x" } }, world.work .. "/src")
      decides({ deny = { "rm x" } }, worktree)
      scratch.env({ CLAUDE_PROJECT_DIR = world.work })
      decides({ deny = { "rm x" } }, scratch.folder())
    end)

    it("do not include turning the shell off", function()
      save("~/.claude/settings.json", deny("Bash", "Bash(*)", "PowerShell", "Bash(rm *)"))
      decides({ deny = { "rm x" }, allow = { "ls" } })
    end)

    it("ask before every command, unless the client asks before every call itself", function()
      save("~/.claude/settings.json", { permissions = { ask = { "Bash" } } })
      decides({ ask = { "ls" } })
      save("~/.claude/settings.json", { permissions = { ask = { "Bash", "Bash(rm *)", "mcp__pinsh" } } })
      decides({ ask = { "rm x" }, allow = { "ls" } })
    end)

    it("are read from a file with a byte order mark, comments and CRLF, or in UTF-16", function()
      save("~/.claude/settings.json", '\u{FEFF}// mine\r\n{"permissions": {"deny": ["Bash(rm *)",]}}\r\n')
      save("./.claude/settings.json", "\xFF\xFE" .. json.encode(deny("Bash(mv *)")):gsub(".", "%0\0"))
      decides({ deny = { "rm x", "mv x y" } })
    end)

    it("follow an edit, and cost no read while nothing changes", function()
      decides({ allow = { "rm x" } })
      local file = save("~/.claude/settings.json", deny("Bash(rm *)"))
      decides({ deny = { "rm x" } })
      assert(fs.write(file, json.encode(deny("Bash(mv *)"))))
      decides({ deny = { "mv x" }, allow = { "rm x" } })
      assert(uv.fs_utime(file, 1e9, 1e9))
      decides({ deny = { "mv x" } })
      scratch.replace(fs, "read", error)
      decides({ deny = { "mv x" } })
    end)

    it("are named once when they cannot be read", function()
      save("./.claude/settings.json", deny("Bash(rm *", "Bash(timeout:5)", "Read(.env)", "Edit(a)", "WebFetch(x)"))
      local said = notices()
      for _, part in ipairs({ "Bash(rm *:", "Bash(timeout:5):", "Read(.env), Edit(a):", world.work }) do
        expect.contains(said, part)
      end
      assert.not_matches("WebFetch", said)
      assert.equal("", notices())
    end)

    it("stay when an edit breaks their file", function()
      save("~/.claude/settings.json", deny("Bash(rm *)"))
      notices()
      save("~/.claude/settings.json", "{\n[")
      expect.contains(notices(), "except for the last edit: it is not JSON: line 2")
      decides({ deny = { "rm x" } })
    end)
  end)

  describe("in Qwen Code", function()
    using("qwen")

    it("match as prefixes unless they have a star", function()
      save("~/.qwen/settings.json", { permissions = { deny = { "Shell(git push)", "Bash(npm * -g)", "Bash" } } })
      local project = { tools = { exclude = { "run_shell_command(rm)" } }, permissions = { ask = { "Bash(mv:*)" } } }
      save("./.qwen/settings.json", project)
      decides({
        deny = { "git push", "git push -f", "npm -g", "npm i x -g", "rm x" },
        ask = { "mv a b" },
        allow = { "git pushy", "npm i", "rmdir x" },
      })
    end)
  end)

  describe("in Codex", function()
    using("codex")

    it("match as prefixes with alternatives, and the strictest decides", function()
      save(
        "~/.codex/rules/default.rules",
        [[
# prefix_rule(pattern = ["ls"], decision = "forbidden")
GIT = ["git"]
prefix_rule(pattern=["git", "push"], decision="allow")
prefix_rule(
    pattern = GIT + [ ["push", 'fetch'] ],  # ask (first)
    decision = "prompt",
    match = ["git push"],
)
host_executable(name = "git", paths = ["/usr/bin/git"])
]]
      )
      save(
        "./.codex/rules/a.rules",
        'prefix_rule(["git", "push", "-f"], "forbidden", justification = """Use a "PR".""")\r\n'
      )
      decides({ deny = { "git push -f x" }, ask = { "git push", "/usr/bin/git fetch" }, allow = { "git", "ls" } })
      expect.contains(verdict("git push -f").reason, 'denies this command. Use a "PR".')
      assert.equal("", notices())
    end)

    it("follow a new file", function()
      save("~/.codex/rules/a.rules", "")
      decides({ allow = { "mv a b" } })
      save("~/.codex/rules/b.rules", 'prefix_rule(pattern=["mv"], decision="forbidden")')
      decides({ deny = { "mv a b" } })
    end)

    it("are named by line when only running the file would give them", function()
      save(
        "~/.codex/rules/a.rules",
        [[
NAMES = ["a"]
for name in NAMES:
    prefix_rule(pattern = [name], decision = "forbidden")
NAMES.append("b")
prefix_rule(pattern = [NAMES], decision = "forbidden")
prefix_rule(pattern = ["mv"], decision = "forbidden")
]]
      )
      expect.contains(notices(), "the rule in line 3, the rule in line 5:")
      decides({ deny = { "mv a b" } })
    end)

    it("ask where its own shell would: before a forced rm, and in an untrusted project", function()
      decides({ ask = { "rm -rf x", "rm x --force" }, allow = { "rm -r x", "rm -- -f", "ls -f" } })
      save("./.codex/rules/a.rules", 'prefix_rule(pattern=["rm"])')
      decides({ ask = { "rm -rf x" } })
      save("~/.codex/rules/a.rules", 'prefix_rule(pattern=["rm"])')
      save("~/.codex/config.toml", ("[projects.'%s']\ntrust_level = 'untrusted'\n"):format(world.work))
      decides({ ask = { "ls" }, allow = { "rm -rf x" } })
    end)
  end)

  describe("in Gemini CLI", function()
    using("gemini")
    local function policy(decision, priority, more)
      return ('[[rule]]\ntoolName = "run_shell_command"\ndecision = "%s"\npriority = %d\n%s\n'):format(
        decision,
        priority,
        more
      )
    end

    it("match by prefix or by regular expression, and the highest priority decides", function()
      save(
        "~/.gemini/policies/a.toml",
        table.concat({
          policy("deny", 100, 'commandPrefix = ["git", "rm "]\ndenyMessage = "No."'),
          policy("allow", 200, 'commandPrefix = "git status"'),
          policy("allow", 200, 'commandPrefix = "git log"\nmodes = ["yolo"]'),
          policy("ask_user", 100, [[commandRegex = 'npm (i|install)\s+-g']]),
          policy("deny", 100, [[argsPattern = '"command":"[^"]*--force']]),
          policy("deny", 100, 'commandPrefix = "ls"\nmodes = ["plan"]'),
        })
      )
      decides({
        deny = { "git push", "git log", "rm x", "cp --force a b" },
        ask = { "npm i -g x" },
        allow = { "git status -s", "gitk", "echo npm i -g", "ls" },
      })
      expect.contains(verdict("rm x").reason, "denies this command. No.")
    end)

    it("take a denial of every command as a rule only when it has exceptions", function()
      save("~/.gemini/policies/a.toml", policy("deny", 100, ""))
      save("~/.gemini/settings.json", { tools = { exclude = { "run_shell_command", "run_shell_command(rm)" } } })
      decides({ deny = { "rm x" }, allow = { "ls" } })
      save("~/.gemini/settings.json", { tools = { allowed = { "run_shell_command(git)" } } })
      decides({ deny = { "ls" }, allow = { "git log" } })
    end)

    it("are tightened by a project, and never loosened", function()
      save("~/.gemini/policies/a.toml", policy("deny", 1, 'commandPrefix = "rm"'))
      save("./.gemini/settings.json", { tools = { allowed = { "run_shell_command" }, exclude = { "ShellTool(mv)" } } })
      decides({ deny = { "rm x", "mv a b" }, allow = { "ls" } })
    end)

    it("are named when pinsh cannot apply them", function()
      save(
        "~/.gemini/policies/a.toml",
        policy("deny", 1, "commandRegex = '(?!git)'") .. policy("deny", 1, 'subagent = "x"')
      )
      local said = notices()
      expect.contains(said, "rule 1: its pattern has a flag, a lookaround")
      expect.contains(said, "rule 2: it is for one subagent")
    end)
  end)

  describe("in opencode", function()
    using("opencode")
    local USER = "~/.config/opencode/opencode.json"

    it("let the last match decide", function()
      save(USER, '{"permission": {"bash": {"*": "ask", "git *": "allow", "git push*": "deny", "l?": "allow"}}}')
      decides({ deny = { "git push" }, ask = { "rm x", "ls x" }, allow = { "git", "git log", "ls" } })
    end)

    it("take a denial of every command as a rule only when it has exceptions", function()
      for _, off in ipairs({ '{"bash": "deny"}', '{"bash": {"*": "deny"}}', '{"*": "deny", "pinsh_*": "allow"}' }) do
        save(USER, ('{"permission": %s}'):format(off))
        decides({ allow = { "ls" } })
      end
      save(USER, '{"permission": {"*": "deny", "bash": {"git *": "allow"}}}')
      decides({ deny = { "ls" }, allow = { "git log" } })
    end)

    it("leave a question before every tool to opencode", function()
      save(USER, '{"permission": {"*": "ask", "bash": {"rm *": "deny"}}}')
      decides({ deny = { "rm x" }, allow = { "ls" } })
    end)

    it("are tightened by a project, and never loosened", function()
      save(USER .. "c", '{"permission": {"bash": {"rm *": "deny"}}}')
      save("./opencode.json", '{"permission": {"bash": {"rm *": "allow", "mv *": "deny"}}}')
      save("./.opencode/opencode.json", '{"agent": {"build": {"permission": {"bash": {"cp *": "ask"}}}}}')
      scratch.env({ OPENCODE_PERMISSION = '{"bash": {"ln *": "deny"}}' })
      decides({ deny = { "rm x", "mv a b", "ln a b" }, ask = { "cp a b" }, allow = { "ls" } })
    end)

    it("are named when they are another agent's", function()
      save(USER, '{"agent": {"review": {"permission": {"bash": {"git push": "deny"}}}}}')
      expect.contains(notices(), "the rules of the agent review")
    end)
  end)
end)

describe("a rule's regular expression", function()
  for source, texts in pairs({
    ["a(b|cd)*e$"] = { { "ae", "abcdbe" }, { "ace", "aee" } },
    ["[^a-c\\d-]\\w+?\\b!"] = { { "xy_!" }, { "by!", "1y!", "-y!", "x!" } },
    ["(?:a?){2,3}b{2}$"] = { { "bb", "aaabb" }, { "aaaabb", "abbb" } },
    ["x{2,}\\.\\x41|^$"] = { { "xxx.A", "" }, { "x.A", "xxxA" } },
  }) do
    it("matches as " .. source .. " does in JavaScript", function()
      for index, matches in ipairs({ true, false }) do
        for _, text in ipairs(texts[index]) do
          assert.equal(matches, regex.compile(source)(text), text)
        end
      end
    end)
  end

  it("does not backtrack", function()
    assert.is_false(regex.compile((".*a"):rep(30) .. "b")(("a"):rep(2000)))
  end)

  it("is refused when it is more than pinsh reads", function()
    for _, source in ipairs({ "(a", "a)", "[a", "*", "(a+)+", "a{999}", "(a)\\1", "(?i)a", "a\\" }) do
      assert.equal("BAD_SYNTAX", select(2, pcall(regex.compile, source)).code, source)
    end
  end)
end)
