-- Seeded chaos against one `pinsh serve`. PINSH_STRESS_CALLS makes it a soak, which reports its progress.
local actions = require("spec.stress.actions")
local env = require("pinsh.env")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local serve = require("spec.support.serve")
local uv = require("luv")

local SOAK_CALLS = math.tointeger(tonumber(env.get("PINSH_STRESS_CALLS")))
local BATCH = 50

--- A short run is rough throughout, and a long one about once in this many calls.
local function calls_per_rough_one(calls)
  return math.min(2 + calls // 1000, 50)
end

--- Runs batches of actions. `between` is called before each, with the number of calls so far.
local function stir(host, world, size, between)
  for index = 0, 2 do
    assert(fs.make_folders(world.work .. "/d" .. index))
  end
  local sessions = {}
  for index = 1, size.sessions do
    sessions[index] = actions.session(host, world, "s" .. index)
  end
  math.randomseed(11)
  for done = 0, size.calls - 1, BATCH do
    between(done)
    local checks = {}
    for index = 1, BATCH do
      local is_rough = math.random(calls_per_rough_one(size.calls)) == 1
      local action = is_rough and actions.rough[math.random(#actions.rough)] or actions.plain
      checks[index] = action(sessions[math.random(#sessions)])
    end
    for _, check in ipairs(checks) do
      check()
    end
  end
  between(size.calls)
  for _, session in ipairs(sessions) do
    actions.whole_state(session)()
    host:request("dispose", { session = session.name })
  end
  assert.same({}, host.answers)
end

local function config_file()
  local rules = scratch.folder(actions.RULES)
  local config = json.encode({ shell = { maxSpillBytes = 200000, rules = { rules } } })
  return scratch.folder({ config = config }) .. "/config"
end

--- Has the engine start what it keeps for good, such as the sandbox of the rules.
local function warm_up(host)
  host:bash("printf ''", { session = "first" })
  host:request("dispose", { session = "first" })
end

local function report_progress(host, done)
  if SOAK_CALLS and done % (SOAK_CALLS // 10) == 0 then
    local status = fs.read(("/proc/%d/status"):format(host.child:pid())) or ""
    io.stderr:write(("%d calls %s\n"):format(done, status:match("VmRSS:%s*(%d+ kB)") or ""))
  end
end

--- The processes whose environment names this folder, other than the engine.
local function processes_of(folder, engine)
  local found = {}
  for _, pid in ipairs(fs.list("/proc")) do
    local variables = pid:find("^%d+$") and fs.read("/proc/" .. pid .. "/environ") or ""
    if tonumber(pid) ~= engine and variables:find(folder .. "/pinsh-", 1, true) then
      table.insert(found, pid)
    end
  end
  return found
end

describe("under stress, pinsh.exe #windows", function()
  it("answers each call once and rightly, and leaves no process or folder", function()
    local world, host = scratch.world(), serve("--config", config_file())
    warm_up(host)
    local lasting = {}
    for _, pid in ipairs(host.child:list(true)) do
      lasting[pid] = true
    end
    stir(host, world, { calls = SOAK_CALLS or BATCH, sessions = 4 }, function(done)
      report_progress(host, done)
    end)
    local tasks = program.run({ "tasklist", "/fo", "csv", "/nh" }).stdout
    for _, pid in ipairs(host.child:list(true)) do
      -- Wine starts its desktop as a child of the first program that needs one.
      local name = tasks:match(('"([^"]+)","%d"'):format(pid))
      assert(lasting[pid] or name == "explorer.exe", name)
    end
    assert.same({}, fs.list(world.temp))
  end)
end)

describe("under stress, the engine #linux", function()
  it("answers each call once and rightly, and leaves no process, descriptor or folder", function()
    local world = scratch.world()
    local on_small_disk = 'mount -t tmpfs -o size=48m tmpfs "$TMPDIR" && exec "$0" serve --config "$1"'
    local config = config_file()
    local host =
      serve({ "/usr/bin/unshare", "--map-root-user", "--mount", "sh", "-c", on_small_disk, program.pinsh, config })
    warm_up(host)
    local proc = "/proc/" .. host.child:pid()
    local temp, open_before = proc .. "/root" .. world.temp, #fs.list(proc .. "/fd")
    local children = ("%s/task/%d/children"):format(proc, host.child:pid())
    local lasting = fs.read(children)

    local calls = SOAK_CALLS or 600
    stir(host, world, { calls = calls, sessions = 20 }, function(done)
      report_progress(host, done)
      world.disk_full = done < calls and done // BATCH % math.min(calls // 100, 200) == 3
      if world.disk_full then
        assert.equal("ENOSPC", select(3, fs.write(temp .. "/filler", ("x"):rep(48 << 20))))
      else
        fs.unlink(temp .. "/filler")
      end
    end)

    assert.same({}, processes_of(world.temp, host.child:pid()))
    assert.same({}, fs.list(temp))
    assert.equal(open_before, #fs.list(proc .. "/fd"))
    assert.equal(lasting, fs.read(children))
  end)

  it("takes its shell along, and leaves only what the next start clears, when killed during a checkpoint", function()
    local world = scratch.world()
    local host = serve()
    host:bash('for i in {1..5000}; do eval "f$i() { :; }"; done')
    host:bash("sleep 9999 &")
    uv.kill(host.child:pid(), "sigkill")
    host:exit_code()
    program.eventually(function()
      return not processes_of(world.temp)[1]
    end, "the shell's end")
    host.child:close() -- until now it was a zombie, whose pid is in use
    assert.equal("ok\n", program.run({ "pinsh", "exec", "-c", "echo ok" }).stdout)
    assert.same({}, fs.list(world.temp))
  end)

  it("keeps its time limits for a client that stops reading, and ends when told to", function()
    local world = scratch.world()
    local call = [[{"id":%d,"method":"call","params":{"tool":"win_bash","arguments":{"command":"%s","timeoutMs":%d}}}]]
    local calls = {
      call:format(1, "seq 100000", 60000),
      call:format(2, "sleep 99", 50),
      call:format(3, "echo $PPID >engine", 60000),
    }
    local script = [[mkfifo in out; exec 3<>in 4<>out; "$0" serve <in >out & printf '%s\n' "$@" >in
      until [ -s engine ]; do sleep .05; done; kill $!; wait $!]]
    assert.equal(0, program.run({ "sh", "-c", script, program.pinsh, table.unpack(calls) }, { cwd = world.work }).code)
    assert.same({}, fs.list(world.temp))
  end)
end)
