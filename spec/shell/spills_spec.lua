local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local numbers = require("spec.support.numbers")
local peer = require("spec.support.peer")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local shell = require("spec.support.shell")
local spills = require("pinsh.shell.output.spills")
local stream = require("pinsh.shell.output.stream")

describe("spill files", function()
  it("are named with what they lack", function()
    local result = shell.open({ maxStdoutBytes = 1024, maxSpillBytes = 5000 }):run("seq 10000")
    assert.is_true(result.frameOverflow)
    assert.equal(numbers(10000):sub(1, 5000), fs.read(result.stdoutSpillPath))
    expect.contains(
      result.text,
      ("Its last %d bytes could not be saved (maxSpillBytes)"):format(#numbers(10000) - 5000)
    )
  end)

  it("go, oldest first, past four times the limit", function()
    local bash, kept = shell.open({ maxStdoutBytes = 1024, maxSpillBytes = 5000 }), {}
    for index = 1, 6 do
      kept[index] = bash:run("seq 10000").stdoutSpillPath
    end
    for index, file in ipairs(kept) do
      kept[index] = fs.type(file) or "gone"
    end
    assert.same({ "gone", "gone", "file", "file", "file", "file" }, kept)
  end)

  it("stay while running jobs have written little", function()
    local bash = shell.open()
    local early = bash:run("seq 40000").stdoutSpillPath
    for _, name in ipairs({ "one", "two" }) do
      bash:run(("seq 40000; seq 40000 >&2; echo >%s; sleep 30"):format(name), { run_in_background = true })
      bash:await(name)
    end
    bash:run("seq 40000")
    assert.is_true(numbers(40000) == fs.read(early))
  end)

  it("stay within the allowance while several streams grow", function()
    local folder, streams = { path = scratch.folder() }, {}
    local files = spills.new(10000, function()
      return folder
    end)
    for index = 1, 6 do
      streams[index] = stream.new("stdout", stream.capture({ maxStdoutBytes = 1024 }, "stdout"), files)
      streams[index]:save()
    end
    for round = 1, 10 do
      for _, output in ipairs(streams) do
        output.capture:feed(("x"):rep(1000))
        local total = 0
        for _, name in ipairs(fs.list(folder.path)) do
          total = total + fs.stat(folder.path .. "/" .. name).size
        end
        assert.is_true(total <= 40000 and (round > 6 or #fs.list(folder.path) == 6))
      end
    end
    assert.same({ nil, "it was removed to make room for newer output" }, { streams[1]:file() })
    assert.equal(("x"):rep(10000), fs.read(streams[6]:file()))
    for _, output in ipairs(streams) do
      output:finish()
    end
  end)

  it("are made on request for a short stream that has ended, and again if removed", function()
    local folder = { path = scratch.folder() .. "/spills" }
    local files = spills.new(10000, function()
      return folder
    end)
    local output = stream.new("stdout", stream.capture({}, "stdout"), files)
    output.capture:feed("short")
    output:finish()
    for _ = 1, 2 do
      assert.equal("short", fs.read(output:file()))
      fs.remove(folder.path)
    end
  end)

  it("are not named once a command has removed them, and are made again afterwards #linux", function()
    local bash = shell.open()
    local result = bash:run('seq 200000; until rm "$TMPDIR"/../*.stdout 2>/dev/null; do sleep .05; done')
    expect.fields({ frameOverflow = true }, result)
    assert.is_nil(result.stdoutSpillPath)
    assert.matches("^1\n2\n.*\n200000\n.*It could not be saved %(its file was removed%)", result.text)
    assert.is_true(numbers(50000) == fs.read(bash:run('rm -r "${TMPDIR%/*}"; seq 50000').stdoutSpillPath))
    assert.is_true(numbers(50000) == fs.read(bash:run("seq 50000").stdoutSpillPath))
  end)

  -- Mounts a small file system.
  it("that fill the disk say so, and leave the shell room to go on #linux", function()
    local mount = 'mount -t tmpfs -o size=3m none "$TMPDIR" && exec "$0" serve'
    local unshare = { program.find("unshare"), "--map-root-user", "--mount", "sh", "-c", mount, program.pinsh }
    local server = peer(unshare, scratch.world().work)
    local function run(command)
      return server:request("call", { tool = "win_bash", arguments = { command = command } })
    end
    local saved, file = run("seq 900000").text:match("%(no space left on device%); the first (%d+) are in (.*)%]$")
    assert.equal(saved .. "\n", run("wc -c <" .. file).text)
    for _ = 1, 3 do
      assert.matches("^1\n.*\n900000\n.*It could not be saved %(no space left on device%)", run("seq 900000").text)
    end
    assert.equal("50000\n", run("wc -l <" .. run("seq 50000").value.stdoutSpillPath).text)
  end)
end)
