-- Both stdio fronts and the library, under more than a polite client sends.
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local jsonrpc = require("pinsh.front.transport.jsonrpc")
local peer = require("spec.support.peer")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local serve = require("spec.support.serve")

local SANITIZED = (fs.read(program.root .. "/CMakeCache.txt") or ""):find("PINSH_SANITIZE:BOOL=ON", 1, true)

describe("under pressure", function()
  local world
  before_each(function()
    world = scratch.world()
  end)

  describe("#linux", function()
    -- Each byte of these is two in JSON, so that the answers come to over 64 MiB.
    local FLOOD = [[head -c 400000 /dev/zero | tr '\0' '"']]

    local function slow_client(front)
      local script = program.checkout .. "/spec/clients/slow_reader.mjs"
      local run = program.run({ "node", script, program.pinsh, front, FLOOD }, { cwd = world.work })
      assert.equal("", run.stderr)
      return json.decode(run.stdout)
    end

    for _, front in ipairs({ "serve", "mcp" }) do
      it(front .. " answers a client that is far behind, and holds its new requests back in order", function()
        assert.same({ answers = 100, ranWhileBehind = false, order = "1 2 3 4 5 6 7 8" }, slow_client(front))
      end)
    end

    -- The sanitizers reserve terabytes of address space, so there the limit is left out and every message is served.
    it("serve answers each message for which there is no memory, and goes on", function()
      local host =
        serve({ program.find("prlimit"), SANITIZED and "--as=unlimited" or "--as=80000000", program.pinsh, "serve" })
      local function count(megabytes)
        local result, problem = host:answer(host:start({ command = "wc -c", stdin = ("x"):rep(megabytes * 1000000) }))
        return result and result.text or problem.data.code
      end
      host:bash("kept=yes")
      -- A message is served with about six times its size. Memory runs out at an earlier step for each larger one.
      for megabytes = 15, 31, 4 do
        assert.equal(SANITIZED and megabytes .. "000000\n" or "OUT_OF_MEMORY", count(megabytes))
        assert.equal("3000000\n", count(3))
      end
      assert.equal("yes\n", host:bash("echo $kept").stdout)
    end)
  end)

  it("when memory runs out in a callback, each running request fails once and is cancelled", function()
    local sent, cancelled = {}, 0
    local server = jsonrpc.new({
      wait = function(_, request)
        request.cancel:wait()
        cancelled = cancelled + 1
      end,
    }, function(line)
      table.insert(sent, json.decode(line).error.data.code)
    end)
    server:receive('{"id":1,"method":"wait"}')
    server:receive('{"id":2,"method":"wait"}')
    server:on_fault("some other fault")
    assert.same({}, sent)
    server:on_fault("not enough memory")
    assert.same({ { "OUT_OF_MEMORY", "OUT_OF_MEMORY" }, 2 }, { sent, cancelled })
  end)

  it("a number that JSON can write and a double cannot hold gets a clear error", function()
    local host = serve()
    host.child:write('{"jsonrpc":"2.0","id":-1e999,"method":"list"}\n')
    assert.equal("INVALID_REQUEST", select(2, host:answer(json.null)).data.code)
    host.child:write('{"id":1,"method":"call","params":{"tool":"win_bash","arguments":{"timeoutMs":1e999}}}\n')
    assert.matches("timeoutMs must be an integer", select(2, host:answer(1)).message)
    host.child:write('{"id":2,"method":"initialize","params":{"protocol":1,"config":{"shell":[1e999]}}}\n')
    assert.not_equal("INTERNAL", select(2, host:answer(2)).data.code)

    local server = peer({ program.pinsh, "mcp" }, world.work)
    server.child:write(
      '{"id":1,"method":"ping","params":{"_meta":{"io.modelcontextprotocol/protocolVersion":1e999}}}\n'
    )
    assert.equal(-32022, select(2, server:answer(1)).code)
  end)

  it("a message with too many items is refused under its id, wherever that stands", function()
    local server = peer({ program.pinsh, "mcp" }, world.work)
    local params = ('"params":{"id":9,"a":[%s0],"b":{"id":9}}'):format(("[],"):rep(30000))
    for id, form in ipairs({
      '{"id":1,"method":"ping",%s}',
      '{"jsonrpc": "2.0", "method": "ping", "id": 2, %s}',
      '{"method":"ping",%s,"id":3,"jsonrpc":"2.0"}',
    }) do
      server.child:write(form:format(params) .. "\n")
      assert.matches("over 50000 items", select(2, server:answer(id)).message)
    end
  end)

  it("an id past 2^53 comes back as it was written", function()
    local run = program.run({ "pinsh", "mcp" }, { stdin = '{"jsonrpc":"2.0","id":9007199254740993,"method":"ping"}\n' })
    assert.equal('{"id":9007199254740993,"jsonrpc":"2.0","result":{}}\n', run.stdout)
  end)
end)
