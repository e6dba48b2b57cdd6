-- A release makes each thing, and today's build is given it. .ci/lanes/release.sh builds the releases.
local expect = require("spec.support.expect")
local fixing = require("spec.support.fixing")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local peer = require("spec.support.peer")
local program = require("spec.support.program")
local schema = require("pinsh.schema")
local scratch = require("spec.support.scratch")

local NEW = program.pinsh

local function succeed(argv, options)
  local result = program.run(argv, options)
  assert(result.code == 0, ("%s exited %d: %s%s"):format(argv[1], result.code, result.stdout, result.stderr))
  return result.stdout
end

local function by_key(list, key)
  local found = {}
  for _, item in ipairs(list) do
    found[key and item[key] or item] = item
  end
  return found
end

--- Every field that `old` has, at any depth, is in `new` with the same type. A parameter's description is wording.
local function assert_no_field_lost(old, new, name)
  assert.equal(json.type(old), json.type(new), name)
  for field, value in pairs(json.type(old) == "object" and old or {}) do
    if field ~= "description" or not name:find("Schema%.") then
      assert_no_field_lost(value, new[field], name .. "." .. field)
    end
  end
end

--- The schema `new` names every property and choice that `old` does, and allows every value.
local function assert_allows_as_much(old, new, name)
  assert(new, name .. " is gone")
  assert.same(old.type, new.type, name)
  assert.is_true((new.minimum or -math.huge) <= (old.minimum or -math.huge), name)
  assert.is_true((new.maximum or math.huge) >= (old.maximum or math.huge), name)
  for choice in pairs(by_key(old.enum or {})) do
    assert(not new.enum or by_key(new.enum)[choice], ("%s has lost %s"):format(name, choice))
  end
  for field, rules in pairs(old.properties or {}) do
    assert_allows_as_much(rules, new.properties[field], name .. "." .. field)
  end
  if old.items then
    assert_allows_as_much(old.items, new.items, name .. "[]")
  end
end

local function assert_subset(part, whole, problem)
  for item in pairs(by_key(part or {})) do
    assert(by_key(whole or {})[item], problem:format(item))
  end
end

local function describe_release(release)
  local OLD = release .. "/root/bin/pinsh"

  local function released(name)
    return assert(fs.read(release .. "/" .. name))
  end

  describe("left of the doctor:", function()
    local world

    before_each(function()
      local everything = os.getenv("PATH")
      world = fixing.world(fixing.BROKEN)
      scratch.env({ PATH = world.bin .. ":" .. everything })
    end)

    local function doctor(pinsh, ...)
      local run = program.run({ pinsh, "doctor", "--offline", "--json", ... }, { cwd = world.work })
      return assert(json.decode(run.stdout), run.stderr), run
    end

    local function approve(pinsh, verb)
      local digest = doctor(pinsh, verb, "C.4", "--preview").digest
      return succeed({ pinsh, "doctor", "--offline", verb, "C.4", "--approve", digest }, { cwd = world.work })
    end

    local function verdicts(report)
      local found = {}
      for _, result in ipairs(report.results) do
        found[result.id] = result.verdict
      end
      return found
    end

    it("its journal is undone", function()
      approve(OLD, "fix")
      assert.not_equal(fixing.BROKEN, fs.read(world.gitconfig))
      approve(NEW, "undo")
      assert.equal(fixing.BROKEN, fs.read(world.gitconfig))
    end)

    it("its journal stays good below a newer one", function()
      approve(OLD, "fix")
      local fixed = fs.read(world.gitconfig)
      world:write(".gitconfig", fixed .. "[credential]\nhelper = gone\n")
      approve(NEW, "fix")
      approve(NEW, "undo")
      world:write(".gitconfig", fixed)
      approve(NEW, "undo")
      assert.equal(fixing.BROKEN, fs.read(world.gitconfig))
    end)

    it("its report is compared with a new one, and replaced by it", function()
      doctor(OLD, "C.4", "--out", "old.md")
      approve(NEW, "fix")
      doctor(NEW, "C.4", "--out", "new.md")
      local changes = doctor(OLD, "diff", "old.json", "new.json")
      expect.contains(json.encode(changes), "C.4")
      assert.same(changes, (doctor(NEW, "diff", "old.json", "new.json")))
      doctor(NEW, "C.4", "--out", "old.md")
      assert.equal("ok", json.decode(fs.read(world.work .. "/old.json")).verdict)
    end)

    it("its report schema accepts today's report", function()
      local rules = assert(json.decode(released("root/share/pinsh/report.schema.json")))
      assert(schema.check(rules, doctor(NEW), "the report"))
    end)

    it("its recording gives the same verdicts by its own checks", function()
      local recorded = verdicts((doctor(OLD, "--record", "machine.json")))
      assert.equal("fail", recorded["C.4"])
      local checks = release .. "/root/share/pinsh/checks"
      expect.fields(recorded, verdicts((doctor(NEW, "--replay", "machine.json", "--catalog", checks))))
    end)

    it("its recording leaves undiagnosed each of today's checks that asks what it lacks, and no other", function()
      local recorded, lacking = verdicts((doctor(OLD, "--record", "machine.json"))), 0
      local replayed, run = doctor(NEW, "--replay", "machine.json")
      assert.same({ "", "fail" }, { run.stderr, verdicts(replayed)["C.4"] })
      for _, result in ipairs(replayed.results) do
        if result.detail:find("the recording has no answer", 1, true) then
          assert.equal("undiagnosed", result.verdict)
          lacking = lacking + 1
        elseif recorded[result.id] then
          assert.equal(recorded[result.id], result.verdict, result.id)
        end
      end
      assert.is_true(lacking > 0)
    end)

    it("its recording gives back what it holds", function()
      local check = 'return { id = "C.3", level = "low", title = "t", run = function(probe)\n'
        .. 'return { verdict = "ok", detail = probe.env("NO_PROXY") } end }'
      world:write("company/C.3.lua", check)
      scratch.env({ NO_PROXY = "corp.example" })
      doctor(OLD, "C.3", "--catalog", world.home .. "/company", "--record", "machine.json")
      scratch.env({ NO_PROXY = false })
      local replayed = doctor(NEW, "C.3", "--catalog", world.home .. "/company", "--replay", "machine.json")
      assert.equal("corp.example", replayed.results[1].detail)
    end)

    it("its checks judge this machine as they did", function()
      local checks = release .. "/root/share/pinsh/checks"
      expect.fields(verdicts((doctor(OLD))), verdicts((doctor(NEW, "--catalog", checks))))
    end)

    it("its manual's check and written recording work", function()
      local manual = released("source/docs/writing-checks.md")
      world:write("company/E.90-ca-bundle.lua", manual:match("```lua\n(.-)```"))
      local recording = world:write("with-bundle.json", manual:match('```json\n({\n  "format".-)```'))
      local catalog = world.home .. "/company"
      scratch.env({ NODE_EXTRA_CA_CERTS = false })
      assert.same({ ["E.90"] = "warn" }, verdicts((doctor(NEW, "E.90", "--catalog", catalog))))
      local replay = { "E.90", "--catalog", catalog, "--replay", recording }
      assert.same(doctor(OLD, table.unpack(replay)).results, doctor(NEW, table.unpack(replay)).results)
    end)

    it("its probe has lost no member", function()
      local types = released("source/lua/types/probe.lua") .. released("source/lua/types/probe_fixable.lua")
      local lines = {}
      for member in types:gmatch("@field ([%w_]+) fun") do
        table.insert(lines, ("assert(probe.%s, 'no %s')"):format(member, member))
      end
      assert.is_true(#lines > 30)
      local check = 'return { id = "E.90", level = "low", title = "t", run = function(probe)\n%s\n'
        .. 'return { verdict = "ok", detail = "all there" } end }'
      world:write("company/E.90.lua", check:format(table.concat(lines, "\n")))
      assert.equal("all there", doctor(NEW, "E.90", "--catalog", world.home .. "/company").results[1].detail)
    end)
  end)

  describe("promised to hosts:", function()
    local world, payload

    before_each(function()
      world = scratch.world()
      payload = world.home .. "/payload"
      succeed({ OLD, "payload", "pin", "/bin/bash", "--payload", payload })
    end)

    --- Both builds, on the payload that the release pinned, and the answers of each to `initialize`.
    local function start(command, hello)
      local old = peer({ OLD, command, "--payload", payload }, world.work)
      local new = peer({ NEW, command, "--payload", payload }, world.work)
      return old, new, assert(old:request("initialize", hello)), assert(new:request("initialize", hello))
    end

    local function assert_same_shape(old, new, method, params)
      local before, after = assert(old:request(method, params)), assert(new:request(method, params))
      assert_no_field_lost(before, after, method)
      return before, after
    end

    local function assert_tools_kept(old_tools, new_tools)
      assert.is_true(#old_tools >= 2)
      for name, old in pairs(by_key(old_tools, "name")) do
        local new = assert(by_key(new_tools, "name")[name], name .. " is gone")
        assert_allows_as_much(old.inputSchema, new.inputSchema, name)
        assert_subset(new.inputSchema.required, old.inputSchema.required, name .. " now requires %s")
        if old.outputSchema then
          assert_allows_as_much(old.outputSchema, new.outputSchema, name .. "'s result")
          assert_subset(old.outputSchema.required, new.outputSchema.required, name .. " may now leave out %s")
        end
      end
    end

    local CALLS = {
      { "win_bash", { command = "echo out; echo err >&2; (exit 3)" } },
      { "win_bash", { command = "seq 100000" } },
      { "win_bash", { command = "sleep 99", run_in_background = true } },
      { "dsh_env_doctor", { checks = "A.1" } },
    }

    it("no tool, parameter or field is lost over serve", function()
      local old, new, old_hello, new_hello = start("serve", { protocol = 1 })
      assert.same({ 1, 1 }, { old_hello.protocol, new_hello.protocol })
      local before, after = assert_same_shape(old, new, "list")
      assert_tools_kept(before.tools, after.tools)
      local job
      for _, call in ipairs(CALLS) do
        before, after = assert_same_shape(old, new, "call", { tool = call[1], arguments = call[2] })
        assert.same({ before.value.exitCode, before.value.jobId }, { after.value.exitCode, after.value.jobId })
        job = job or before.value.jobId
      end
      assert_same_shape(old, new, "job/kill", { job = job })
      assert_same_shape(old, new, "job/read", { job = job, from = "0:0" })
      assert_same_shape(old, new, "mount", { tool = "win_bash" })
      assert_same_shape(old, new, "visibility", { tools = { "pwsh", "win_bash" } })
      assert_same_shape(old, new, "dispose", { session = "default" })
    end)

    it("no tool, parameter or field is lost over MCP", function()
      local client = { name = "spec", version = "1" }
      local old, new = start("mcp", { protocolVersion = "2025-06-18", capabilities = {}, clientInfo = client })
      local before, after = assert_same_shape(old, new, "tools/list")
      assert_tools_kept(before.tools, after.tools)
      local job
      for _, call in ipairs(CALLS) do
        before = assert_same_shape(old, new, "tools/call", { name = call[1], arguments = call[2] })
        job = job or before.structuredContent.jobId
      end
      for _, name in ipairs({ "job_kill", "job_output" }) do
        before, after = assert_same_shape(old, new, "tools/call", { name = name, arguments = { job_id = job } })
        assert.equal(before.isError, after.isError)
      end
    end)

    it("its config means the same", function()
      local _, _, old_hello, new_hello = start("serve", { protocol = 1 })
      assert_allows_as_much(old_hello.configSchema, new_hello.configSchema, "config")
      local everything = {}
      for name, section in pairs(old_hello.configSchema.properties) do
        everything[name] = section.properties and {} -- "$schema" is no section
        for field, rules in pairs(section.properties or {}) do
          local default = new_hello.configSchema.properties[name].properties[field].default
          if default ~= nil then -- a field has none if setting it means more than its value does
            assert.same(rules.default, default, field)
          end
          everything[name][field] = rules.default
        end
      end
      everything.shell.maxStdoutBytes = 1 << 20
      local _, new = start("serve", { protocol = 1, config = everything })
      local result = new:request("call", { tool = "win_bash", arguments = { command = "seq 100000" } })
      expect.contains(result.text, "\n49999\n50000\n")
    end)

    it("no command or option is lost", function()
      local count = 0
      for command in succeed({ OLD, "--help" }):match("Commands:(.*)"):gmatch("\n   (%l+)") do
        local help = succeed({ NEW, command, "--help" })
        for option in succeed({ OLD, command, "--help" }):gmatch("%-%-%l[%l-]*") do
          expect.contains(help, option)
          count = count + 1
        end
      end
      assert.is_true(count > 20)
    end)

    local function assert_greets(host)
      scratch.env({ LD_LIBRARY_PATH = program.root .. "/lib" })
      expect.contains(succeed({ "ldd", host }), program.root .. "/lib/libpinsh.so")
      local second = succeed({ host, program.root }):match("^[^\n]+\n([^\n]+)\n$")
      assert.equal("hello world\n", json.decode(second).result.value.stdout)
    end

    it("its example host runs on today's library as it was compiled", function()
      assert_greets(release .. "/host")
    end)

    it("its example host compiles with today's header", function()
      local source, host = release .. "/source/docs/example/host.c", world.work .. "/host"
      succeed({
        "cc",
        "-Werror",
        source,
        "-o",
        host,
        "-pthread",
        "-Icore/include",
        "-L" .. program.root .. "/lib",
        "-lpinsh",
      })
      assert_greets(host)
    end)
  end)
end

for release in (os.getenv("RELEASES") or ""):gmatch("[^\n]+") do
  describe(("what %s #release"):format(release:match("[^/]*$")), function()
    describe_release(release)
  end)
end
