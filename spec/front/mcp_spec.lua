local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local peer = require("spec.support.peer")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local shell = require("spec.support.shell")
local uv = require("luv")

describe("pinsh mcp", function()
  local world
  before_each(function()
    world = scratch.world()
  end)

  local function start(...)
    return peer({ program.pinsh, "mcp", ... }, world.work)
  end

  local function call(arguments)
    return { name = "win_bash", arguments = arguments }
  end

  local function bash(server, command, timeout)
    local result = assert(server:request("tools/call", call({ command = command, timeoutMs = timeout })))
    return result.structuredContent, result.content[1].text
  end

  for kind, revision in pairs({ v1 = false, ["v2-legacy"] = "2025-11-25", ["v2-auto"] = "2026-07-28" }) do
    it("serves the official client " .. kind .. ", with progress and cancellation", function()
      local run = program.run(
        { "node", program.checkout .. "/spec/clients/mcp.mjs", kind, program.pinsh },
        { cwd = world.work }
      )
      assert.equal("", run.stderr)
      local seen = json.decode(run.stdout)
      expect.fields(
        { server = "pinsh", revision = revision or nil, progress = "working", cancelled = "rejected" },
        seen
      )
      assert.same({ "win_bash", "dsh_env_doctor", "job_output", "job_input", "job_list", "job_kill" }, seen.tools)
      local text = ("bold\n[exit code: 3]\n[win_bash: New shell, started in %s.]"):format(world.work)
      expect.fields({ isError = false, content = { { type = "text", text = text } } }, seen.failure)
      expect.fields({ stdout = "bold", exitCode = 3 }, seen.failure.structuredContent)
      assert.is_true(seen.refusal.isError)
      assert.matches("^WORKDIR_NOT_FOUND: ", seen.refusal.content[1].text)
      expect.fields({ stdout = "测\n", shellRestarted = true }, seen.afterCancel.structuredContent)
      expect.fields({ stdout = "from a job\n", status = "completed" }, seen.job.structuredContent)
    end)
  end

  it("agrees on each revision that it knows", function()
    local server = start()
    for offered, agreed in pairs({
      ["2024-11-05"] = "2024-11-05",
      ["2025-06-18"] = "2025-06-18",
      ["1999"] = "2025-11-25",
    }) do
      assert.equal(agreed, server:request("initialize", { protocolVersion = offered }).protocolVersion)
    end
    local _, problem = server:request("ping", { _meta = { ["io.modelcontextprotocol/protocolVersion"] = "2099" } })
    assert.same({ -32022, "2026-07-28" }, { problem.code, problem.data.supported[1] })
    assert.equal(6, #server:request("tools/list").tools)
  end)

  -- git, CMake and a compiler are not to be had under Wine.
  it("keeps its directory and variables through a real piece of work #linux", function()
    local server = start()
    local function step(command, exit_code, timeout)
      local value, text = bash(server, command, timeout)
      assert.equal(exit_code, value.exitCode, text)
      assert.equal(world.work .. "/hello", value.cwd)
      return text
    end
    step(
      [[
mkdir hello && cd hello && git init -q
export GIT_AUTHOR_NAME=n GIT_AUTHOR_EMAIL=e GIT_COMMITTER_NAME=n GIT_COMMITTER_EMAIL=e
BUILD=$(mktemp -d); build() { cmake --build "$BUILD"; }
printf '%s\n' 'cmake_minimum_required(VERSION 3.20)' 'project(hello C)' 'add_executable(hello main.c)' >CMakeLists.txt
cat >main.c <<'END'
#include <stdio.h>
int main(void) { printf("hello\n") }
END
git add . && git commit -qm 'Say hello']],
      0
    )
    step('cmake -S . -B "$BUILD" -G Ninja', 0)
    expect.contains(step("set -e; build; echo built", 1), "main.c:2")
    step([[sed -i 's/) }/); }/' main.c]], 0)
    expect.contains(step("sleep 99", 124, 200), "timed out")
    expect.contains(step('build && "$BUILD/hello"', 0), "hello\n")
    assert.equal("Mend it\nSay hello\n", step("git commit -qam 'Mend it' && git log --format=%s", 0))
  end)

  it("answers each bad message with its cause, and goes on", function()
    local server = start()
    bash(server, "A=1")
    for line, expected in pairs({
      ["{"] = { "no id", -32700, "JSON" },
      ["\255"] = { "no id", -32700, "UTF-8" },
      ["[1]"] = { "no id", -32600, "one JSON object" },
      [("["):rep(65) .. ("]"):rep(65)] = { "no id", -32700, "nested over 64" },
      ['"' .. ("x"):rep(32 << 20) .. '"'] = { "no id", -32600, "32 MiB" },
      ['{"jsonrpc":"2.0","id":"big","params":"' .. ("x"):rep(32 << 20) .. '"}'] = { "big", -32600, "32 MiB" },
      ['{"params":' .. ("["):rep(64) .. ("]"):rep(64) .. ',"id":"deep"}'] = { "deep", -32700, "nested over 64" },
      ['{"params":"\\ud83d","jsonrpc":"2.0","id":77}'] = { 77, -32700, "unicode escape" },
      ['{"id":{},"method":"ping"}'] = { "no id", -32600, "id" },
      ['{"id":1e999,"method":"ping"}'] = { "no id", -32600, "finite number" },
      ['{"id":"a","method":5}'] = { "a", -32600, "method" },
      ['{"id":"a","method":"nope"}'] = { "a", -32601, '"nope"' },
      ['{"id":"a","method":"tools/call","params":"x"}'] = { "a", -32602, "params" },
      ['{"id":"a","method":"tools/call","params":{"name":1}}'] = { "a", -32602, "name" },
      ['{"id":"a","method":"tools/call","params":{"name":"nope"}}'] = { "a", -32602, '"nope"' },
    }) do
      server.child:write(line .. "\r\n")
      local _, problem = server:answer(expected[1])
      assert.equal(expected[2], problem.code)
      expect.contains(problem.message, expected[3])
    end
    local wrong = server:request("tools/call", call({ command = 5 }))
    assert.same({ true, "INVALID_ARGS: command must be a string, not 5." }, { wrong.isError, wrong.content[1].text })
    assert.equal("1\n", bash(server, "echo $A").stdout)
  end)

  it("applies the mode rule to --sandbox-mode", function()
    local refusal = start("--sandbox-mode", "workspace-write"):request("tools/call", call({ command = ":" }))
    assert.is_true(refusal.isError)
    assert.matches("^SANDBOX_UNSUPPORTED: ", refusal.content[1].text)
  end)

  it("offers no win_bash after a refused payload, and logs one line", function()
    local server = start("--payload", scratch.folder())
    local listed = server:request("tools/list").tools
    assert.same({ 1, "dsh_env_doctor" }, { #listed, listed[1].name })
    assert.matches("^missing%-binary: ", server:request("tools/call", call({ command = ":" })).content[1].text)
    assert.matches("^pinsh: win_bash is not available: missing%-binary[^\n]*\n$", server.stderr)
    server.stderr = ""
  end)

  for _, ending in ipairs({ "the end of stdin", "sigterm", "sigint", "sighup" }) do
    -- Sends signals and reads /proc.
    it("ends its shell and jobs, and removes their folders, at " .. ending .. " #linux", function()
      local server = start()
      server:request("tools/call", call({ command = "echo $$ >job; sleep 99", run_in_background = true }))
      server:send("tools/call", call({ command = "sleep 99 & echo $! >call; wait" }))
      local pids = {}
      for index, name in ipairs({ "job", "call" }) do
        pids[index] = program.eventually(function()
          return tonumber(fs.read(world.work .. "/" .. name) or "")
        end)
      end
      if ending:find("^sig") then
        uv.kill(server.child:pid(), ending)
      else
        server.child:end_input()
      end
      assert.equal(0, server:exit_code())
      assert.same({ false, false, {} }, { shell.is_running(pids[1]), shell.is_running(pids[2]), fs.list(world.temp) })
    end)
  end

  -- Mounts a small file system.
  it("names a full disk, and goes on #linux", function()
    local mount = 'mount -t tmpfs -o size=256k none "$TMPDIR" && exec "$0" mcp'
    local server =
      peer({ program.find("unshare"), "--map-root-user", "--mount", "sh", "-c", mount, program.pinsh }, world.work)
    bash(server, "A=1")
    local flooded, text = bash(server, "seq 200000")
    expect.fields({ exitCode = 0, frameOverflow = true }, flooded)
    expect.contains(text, "200000\n")
    expect.contains(text, "no space left on device")
    bash(server, 'head -c 1M /dev/zero >"$TMPDIR/filler"')
    local long = server:request("tools/call", call({ command = ": " .. ("x"):rep(100000) }))
    assert.matches("^TEMP_UNAVAILABLE: .*no space left on device", long.content[1].text)
    assert.equal("1\n", bash(server, 'echo $A; rm "$TMPDIR/filler"; exit').stdout)
    assert.equal("1\n", bash(server, "echo $A").stdout)
  end)
end)
