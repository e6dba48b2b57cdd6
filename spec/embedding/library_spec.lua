local fixing = require("spec.support.fixing")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")

local EXAMPLE = program.checkout .. "/docs/example"
local SANITIZED = fs.read(program.root .. "/CMakeCache.txt"):find("PINSH_SANITIZE:BOOL=ON", 1, true)
local CFLAGS = SANITIZED and "-fsanitize=address,undefined" or "-O2"

local function succeed(argv, options)
  local result = program.run(argv, options)
  assert(result.code == 0, ("%s exited %d: %s%s"):format(argv[1], result.code, result.stdout, result.stderr))
  return result
end

describe("the installed library", function()
  local world, root

  local function build_with_pkg_config(source)
    local script = 'cc "$CFLAGS" "$1" -o host -pthread $(pkg-config --cflags --libs pinsh) -Wl,-rpath,"$2/lib"'
    succeed({ "sh", "-c", script, "sh", source, root }, { cwd = world.work })
    return world.work .. "/host"
  end

  local function assert_greets(host)
    local second = succeed({ host, root }).stdout:match("^[^\n]+\n([^\n]+)\n$")
    assert.equal("hello world\n", json.decode(second).result.value.stdout)
  end

  before_each(function()
    world = scratch.world()
    root = scratch.folder() .. "/moved"
    succeed({ "cmake", "--install", program.root, "--prefix", world.home .. "/installed" })
    succeed({ "mv", world.home .. "/installed", root })
    succeed({ root .. "/bin/pinsh", "payload", "pin", "/bin/bash" })
    scratch.env({ CFLAGS = CFLAGS, PKG_CONFIG_PATH = root .. "/lib/pkgconfig" })
  end)

  it("builds the example host by its CMake package", function()
    succeed({ "cmake", "-G", "Ninja", "-S", EXAMPLE, "-B", world.work, "-DCMAKE_PREFIX_PATH=" .. root })
    succeed({ "cmake", "--build", world.work })
    assert_greets(world.work .. "/host")
  end)

  it("builds the example host by pkg-config", function()
    local host = build_with_pkg_config(EXAMPLE .. "/host.c")
    assert_greets(host)
    assert.matches("install root is not a folder: /nowhere", program.run({ host, "/nowhere" }).stderr)
  end)

  it("applies a fix when its host approves, and only then", function()
    local host = build_with_pkg_config(program.checkout .. "/spec/embedding/approving_host.c")
    local user = fixing.world(fixing.BROKEN)
    for _, case in ipairs({ { "rejected", "rejected" }, { "allowed-once", "ok" } }) do
      local asked, answer = succeed({ host, root, case[1] }, { cwd = user.work }).stdout:match("([^\n]+)\n([^\n]+)\n$")
      assert.matches("git config", json.decode(asked).params.reason)
      assert.equal(case[2], json.decode(answer).result.value.results[1].applied.outcome)
      assert.equal(case[2] ~= "ok", fs.read(user.gitconfig) == fixing.BROKEN)
    end
  end)

  -- The sanitizers reserve terabytes of address space, so there the limit is left out and each message must be served.
  it("answers a message for which there is no memory, and its host lives on", function()
    local host = build_with_pkg_config(program.checkout .. "/spec/embedding/bulky_host.c")
    local limit = SANITIZED and "--as=unlimited" or "--as=50000000"
    local sizes, refused = { "15000000", "12000000", "9000000", "6000000", "25000000", "5" }, 0
    -- With no room for an arena of its own, glibc would give the engine's thread a whole page for each small object.
    scratch.env({ MALLOC_ARENA_MAX = "1" })
    local lines = succeed({ "prlimit", limit, host, root, table.unpack(sizes) }).stdout:gmatch("[^\n]+")
    for _, size in ipairs(sizes) do
      local answer = json.decode(lines())
      if size == "5" or answer.result then
        assert.equal(size .. "\n", (answer.result or {}).text, json.encode(answer))
      elseif answer.error then
        assert.same({ 7, "OUT_OF_MEMORY" }, { answer.id, answer.error.data.code })
        refused = refused + 1
      else
        assert.same({ sent = false }, answer)
      end
    end
    assert.equal(not SANITIZED, refused > 0)
  end)

  it("runs two engines in one process, and leaves the host's signals, children, directory and output alone", function()
    local host = build_with_pkg_config(program.checkout .. "/spec/embedding/two_engines.c")
    local result = succeed({
      host,
      root,
      "cd /; own=$engine; touch ~/$own; until [ -e ~/first -a -e ~/second ]; do sleep 0.01; done",
      "echo $own in $PWD",
      "seq 1000",
      "yes | head -n 1; echo ${PIPESTATUS[0]}",
      "kill -KILL 0",
      "echo $own",
    }, { cwd = world.work })

    local lines = { host = {}, first = {}, second = {} }
    for who, line in result.stdout:gmatch("(%S*) ?([^\n]*)\n") do
      table.insert(assert(lines[who], "stray output: " .. who), who == "host" and line or json.decode(line))
    end
    for _, name in ipairs({ "first", "second" }) do
      assert.equal(name .. " in /\n", lines[name][2].result.value.stdout)
      assert.equal(name == "second", lines[name][3].result.value.stdoutTruncated)
      assert.equal("y\n141\n", lines[name][4].result.value.stdout)
      assert.equal(name .. "\n", lines[name][6].result.value.stdout)
    end
    assert.equal(7, #lines.first, "the call that was running at the close is answered")
    assert.equal("outlived\n", lines.second[7].result.value.stdout)
    assert.same({
      "while open: 0 signals changed, directory same",
      "after close: 0 signals changed, directory same",
      "refused: INVALID_CONFIG: the config: shell.timeoutMs must be from 1000 to 3600000, not 1",
      "own child: 42, other children: none",
    }, lines.host)
    assert.equal("", result.stderr)
    assert.same({}, fs.list(world.temp))
  end)
end)
