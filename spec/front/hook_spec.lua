-- pinsh hook claude, with the server that reads what it adds. The clients lane has the real Claude Code run it.
local env = require("pinsh.env")
local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local mcp = require("spec.support.mcp")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")

describe("pinsh hook claude", function()
  local world, worktree

  local function folder(name, git_file)
    assert(fs.make_folders(name))
    assert(not git_file or fs.write(name .. "/.git", git_file))
    return name
  end

  local function run(stdin, project)
    local variables = env.with({ CLAUDE_PROJECT_DIR = project or world.work })
    return program.run({ "pinsh", "hook", "claude" }, { stdin = stdin, env = variables })
  end

  --- The arguments that Claude Code sends once the hook has run.
  local function hooked(input, cwd, agent, project)
    local result = run(json.encode({ tool_input = input, cwd = cwd, agent_id = agent }), project)
    assert.same({ 0, "" }, { result.code, result.stderr })
    if result.stdout == "" then
      return input
    end
    local output = json.decode(result.stdout).hookSpecificOutput
    assert.same({ "PreToolUse" }, { output.hookEventName, output.permissionDecision })
    return output.updatedInput
  end

  before_each(function()
    world = scratch.world()
    worktree = folder(world.work .. "/.claude/worktrees/a", "gitdir: " .. world.work .. "/.git/worktrees/a\r\n")
  end)

  it("leaves the main agent's call alone anywhere in the project's own checkout", function()
    local input = { command = "ls" }
    local submodule = folder(world.work .. "/module", "gitdir: ../.git/modules/module\n")
    for _, cwd in ipairs({ world.work, folder(world.work .. "/sub"), submodule }) do
      assert.equal(input, hooked(input, cwd))
    end
    assert.equal(input, hooked(input, worktree, nil, folder(worktree .. "/package")))
  end)

  it("keeps every argument as it is, and replaces a caller that the model has made up", function()
    local input = { command = "echo 测\n", timeoutMs = 5, keys = json.array(), _caller = { agent = "other" } }
    local expected = '{"_caller":{},"command":"echo 测\\n","keys":[],"timeoutMs":5}'
    assert.equal(expected, json.encode(hooked(input, world.work)))
  end)

  it("gives a subagent a shell and jobs of its own, and takes each agent to its checkout", function()
    local client = mcp.connect({ cwd = world.work, name = "claude-code" })
    local function bash(command, ...)
      return client:text(hooked({ command = command .. '; echo "$who in ${PWD##*/}"' }, ...))
    end
    assert.equal("parent in work\n", bash("who=parent", world.work))
    assert.equal(" in a\n", bash(":", folder(worktree .. "/deep"), "child"))
    assert.equal("(no jobs)", client:text(hooked({}, worktree, "child"), nil, "job_list"))
    assert.equal("parent in work\n", bash(":", world.work))
    expect.contains(bash(":", folder(world.home .. "/elsewhere")), "parent in elsewhere\n")
    assert.matches("^WORKDIR_NOT_FOUND", bash(":", world.home .. "/gone"))
    expect.contains(bash(":", world.work), "parent in work\n")
  end)

  it("names bad input, with a code that does not block the call", function()
    for _, stdin in ipairs({ "", "{", "[]", '{"cwd":"/"}', '{"tool_input":{}}' }) do
      local result = run(stdin)
      assert.same({ 1, "" }, { result.code, result.stdout })
      expect.contains(result.stderr, "PreToolUse event")
    end
  end)
end)
