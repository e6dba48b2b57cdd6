local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")

describe("the command line", function()
  local world
  before_each(function()
    world = scratch.world()
  end)

  local function pinsh(...)
    return program.run({ "pinsh", ... }, { cwd = world.work })
  end

  it("runs each -c in one shell, and exits with the last code", function()
    local result = pinsh("exec", "-c", "A=1; echo one; false", "-c", "echo $A >&2; (exit 7)")
    assert.same({ stdout = "one\n", stderr = "1\n", code = 7 }, result)
    assert.same({}, fs.list(world.temp))
  end)

  it("passes both streams through whole and raw", function()
    local result = pinsh("exec", "-c", [[printf '\e[1m\377'; yes | head -c 3000000; yes | head -c 100000 >&2]])
    assert.is_true(result.stdout == "\27[1m\255" .. ("y\n"):rep(1500000) and result.stderr == ("y\n"):rep(50000))
  end)

  -- Needs the system's sh.
  it("stops a command whose reader has gone #linux", function()
    assert.equal("y\n", program.run({ "sh", "-c", '"$0" exec -c yes | head -n 1', program.pinsh }).stdout)
  end)

  it("exits 124 at a timeout, and says so on stderr", function()
    local result = pinsh("exec", "--timeout-ms", "100", "-c", "sleep 99")
    expect.fields({ stdout = "", code = 124 }, result)
    assert.matches("\npinsh: The command timed out after 100 ms", "\n" .. result.stderr)
  end)

  it("prints one result a line with --json, and keeps the spill files", function()
    local lines = pinsh("exec", "--json", "-c", "echo one", "-c", "yes | head -c 200000").stdout:gmatch("[^\n]+")
    expect.fields({ stdout = "one\n", notices = {}, cwd = world.work }, json.decode(lines()))
    local spill = json.decode(lines()).stdoutSpillPath
    pinsh("exec", "-c", ":")
    assert.equal(200000, #fs.read(spill))
  end)

  it("takes its settings from --config", function()
    local file = scratch.folder({ c = '{"shell": {"restoreState": false}}' }) .. "/c"
    assert.equal("clean\n", pinsh("exec", "--config", file, "-c", "A=1; exit", "-c", "echo ${A-clean}").stdout)
  end)

  it("exits 1 on a refusal, with its code", function()
    local result = pinsh("exec", "--sandbox-mode", "read-only", "-c", "echo ran")
    expect.fields({ stdout = "", code = 1 }, result)
    assert.matches("^pinsh: SANDBOX_UNSUPPORTED: ", result.stderr)
  end)

  for cause, argv in pairs({
    ["unknown command 'nope'"] = { "nope" },
    ["missing option '-c'"] = { "exec" },
    ["--timeout-ms must be"] = { "exec", "-c", ":", "--timeout-ms", "soon" },
    ["--sandbox-mode must be"] = { "mcp", "--sandbox-mode", "all" },
    ["absent.json"] = { "mcp", "--config", "absent.json" },
  }) do
    it("exits 2 on wrong usage: " .. cause, function()
      local result = pinsh(table.unpack(argv))
      expect.fields({ stdout = "", code = 2 }, result)
      expect.contains(result.stderr, cause)
    end)
  end

  it("has help and a version", function()
    expect.contains(pinsh("exec", "--help").stdout, "--timeout-ms")
    assert.matches("^pinsh %d+%.%d+%.%d+\n$", pinsh("--version").stdout)
  end)

  it("prints help when it is given nothing, or asked for it", function()
    local help = pinsh("--help").stdout
    assert.same({ stdout = help, stderr = "", code = 0 }, pinsh())
    assert.same({ stdout = help, stderr = "", code = 0 }, pinsh("help"))
    assert.equal(pinsh("exec", "--help").stdout, pinsh("help", "exec").stdout)
  end)

  it("offers completions, which work in bash", function()
    assert(fs.write(world.work .. "/complete", pinsh("completion", "bash").stdout))
    local asking = ". ./complete; COMP_WORDS=(pinsh exec --time); COMP_CWORD=2; _pinsh; echo ${COMPREPLY[*]}"
    assert.equal("--timeout-ms\n", pinsh("exec", "-c", asking).stdout)
    expect.contains(pinsh("completion", "zsh").stdout, "#compdef pinsh")
    expect.contains(pinsh("completion", "fish").stdout, "-l timeout-ms")
  end)

  describe("with a pinsh.json in the state folder", function()
    before_each(function()
      assert(fs.replace(world.state .. "/pinsh.json", '{"shell": {"env": {"FROM": "state"}}}'))
    end)

    it("reads it, unless another file is named", function()
      assert.equal("state\n", pinsh("exec", "-c", "echo $FROM").stdout)
      local other = scratch.folder({ c = "{}" }) .. "/c"
      assert.equal("\n", pinsh("exec", "--config", other, "-c", "echo $FROM").stdout)
    end)

    it("names it when it is broken, and keeps serve and help going", function()
      assert(fs.replace(world.state .. "/pinsh.json", "{"))
      local result = pinsh("mcp")
      assert.equal(2, result.code)
      expect.contains(result.stderr, world.state .. "/pinsh.json is not JSON")
      assert.equal(0, pinsh("serve").code)
      assert.equal(0, pinsh("help").code)
    end)
  end)

  it("loads no Lua from the folder that it runs in", function()
    assert(fs.write(world.work .. "/argparse.lua", "os.exit(9)"))
    scratch.env({ LUA_INIT = "os.exit(9)", LUA_PATH = "./?.lua" })
    assert.equal(0, pinsh("exec", "-c", ":").code)
  end)
end)
