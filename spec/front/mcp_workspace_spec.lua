-- Where the shells of pinsh mcp start, and how they follow their client.
local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local mcp = require("spec.support.mcp")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local system = require("pinsh.core.system")

local WHERE = "echo ${PWD##*/}"

--- As VS Code writes it, with a drive's colon escaped too.
local function uri(folder)
  local escaped = folder:gsub("[^%w/]", function(character)
    return ("%%%02X"):format(character:byte())
  end)
  return "file:///" .. escaped:gsub("^/", "")
end

describe("the workspace of pinsh mcp", function()
  local world, roots
  local function folder(name)
    assert(fs.make_folders(world.work .. "/" .. name))
    return world.work .. "/" .. name
  end

  local function connect(options)
    options.cwd, options.capabilities = options.cwd or world.work, { roots = { listChanged = true } }
    options.replies = options.replies
      or {
        ["roots/list"] = function()
          local listed = json.array()
          for index, root in ipairs(roots) do
            listed[index] = { uri = root }
          end
          return { result = { roots = listed } }
        end,
      }
    return mcp.connect(options)
  end

  local function change_roots(client, ...)
    roots = { ... }
    if not client.stateless then
      client.peer:post({ method = "notifications/roots/list_changed" })
    end
  end

  before_each(function()
    world, roots = scratch.world(), {}
  end)

  for _, revision in ipairs({ "2024-11-05", "2025-11-25", "2026-07-28" }) do
    it("is the first root, where shell.startup runs too, and moves with it, under " .. revision, function()
      assert(fs.write(world.work .. "/config.json", json.encode({ shell = { startup = ": >started" } })))
      local first, second = folder("a 需求 #1%"), folder("second")
      roots = { uri(first), uri(second) }
      local client = connect({ revision = revision, args = { "--config", "config.json" } })
      client:request("tools/list")
      local text = client:call("kept=yes; " .. WHERE)
      assert.equal(("a 需求 #1%%\n[win_bash: New shell, started in %s.]"):format(first), text)
      assert.same({ "file" }, { fs.type(first .. "/started"), fs.type(world.work .. "/started") })

      change_roots(client, uri(second))
      local moved = "[win_bash: The workspace is now %s, so the shell moved there before this command.]"
      assert.equal("yes\nsecond\n" .. moved:format(second), (client:call("echo $kept; " .. WHERE)))
      assert.equal("work\n", (client:call("cd ..; " .. WHERE)))
      change_roots(client, uri(second) .. "/")
      assert.equal("work\n", (client:call(WHERE)))
      expect.contains(client:call({ command = WHERE, reset = true }), "second\n")
    end)
  end

  it("takes along a job, and a shell that has yet to be replaced", function()
    local client = connect({})
    client:call("kept=yes; exit")
    change_roots(client, uri(folder("second")))
    expect.contains(client:call("echo $kept; " .. WHERE), "yes\nsecond\n")
    change_roots(client, uri(folder("third")))
    local job = { command = "echo $kept; " .. WHERE, run_in_background = true, ["until"] = "third" }
    expect.contains(client:call(job), "yes\nthird\n")
  end)

  it("skips a root that is no folder here, and takes a bare path", function()
    roots = { "https://example.test/a", uri(world.work .. "/gone"), "relative", "file:///a%00", folder("bare") }
    assert.equal("bare\n", connect({}):text(WHERE))
  end)

  it("is where pinsh started, if the client lists no root or answers with an error", function()
    assert.equal("work\n", connect({}):text(WHERE))
    for _, reply in ipairs({ { error = { code = -32601, message = "no" } }, { result = { roots = 5 } } }) do
      local function answer()
        return reply
      end
      assert.equal("work\n", connect({ replies = { ["roots/list"] = answer } }):text(WHERE))
    end
  end)

  it("does not wait for ever for the roots, and follows a late answer #linux", function()
    local client = connect({ replies = {} })
    assert.equal("work\n", client:text(WHERE))
    client.peer:post({ id = client.peer.asked[1].id, result = { roots = { { uri = uri(folder("late")) } } } })
    expect.contains(client:call(WHERE), "late\n")
  end)

  it("is --workspace, whatever the roots", function()
    roots = { uri(folder("root")) }
    folder("chosen")
    local client = connect({ args = { "--workspace", "chosen" } })
    assert.same({ "chosen\n", {} }, { client:text(WHERE), client:asked("roots/list") })
    local run = program.run({ "pinsh", "mcp", "--workspace", "missing" }, { cwd = world.work })
    assert.equal(2, run.code)
    expect.contains(run.stderr, "--workspace must be a folder")
  end)

  it("is named by each thread's first result only, with a warning if it is the home or a root folder", function()
    local client = mcp.connect({ cwd = world.home })
    assert.matches("^INVALID_ARGS", (client:call({})))
    expect.contains(client:call(":"), ("started in %s. That is the home folder, so cd"):format(world.home))
    assert.equal("(no output)", (client:call(":")))
    expect.contains(client:call(":", { ["vscode.conversationId"] = "another" }), "New shell, started in")
    local root = system.platform == "win32" and world.home:sub(1, 3) or "/"
    expect.contains(mcp.connect({ cwd = root }):call(":"), "That is a root folder")
  end)
end)
