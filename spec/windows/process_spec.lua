local async = require("pinsh.async")
local core = require("pinsh.core.process")
local env = require("pinsh.env")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local piped_bash = require("spec.windows.piped_bash")
local process = require("pinsh.process")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local system = require("pinsh.core.system")
local uv = require("luv")

local LUA = program.root .. "/bin/pinsh-lua.exe"

local function script(source)
  return scratch.folder({ ["script.lua"] = source }) .. "/script.lua"
end

describe("a child on Windows #windows", function()
  it("gets each argument as it was given", function()
    math.randomseed(3)
    local pieces = { "a", " ", "\t", "\n", '"', "\\", "\\\\", "'", "*", "%PATH%", "^", "&", "测试", "😀", "/c" }
    local arguments = { "" }
    for index = 2, 300 do
      arguments[index] = ""
      for _ = 1, math.random(5) do
        arguments[index] = arguments[index] .. pieces[math.random(#pieces)]
      end
    end
    local argv = { "node", "-p", "JSON.stringify(process.argv.slice(1))", table.unpack(arguments) }
    assert.same(arguments, json.decode(program.run(argv).stdout))
  end)

  it("gets SystemRoot, WINDIR and PATHEXT when the host stripped them, and keeps those that it has", function()
    local source = [[for _, name in ipairs({ "SystemRoot", "WINDIR", "PATHEXT", "名字" }) do
      print(require("pinsh.env").get(name))
    end]]
    local result = program.run({ LUA, script(source) }, { env = { windir = "C:\\mine", ["名字"] = "值" } })
    local root, rest = result.stdout:match("^([^\n]*)\n(.*)$")
    assert.equal(env.get("SystemRoot"):lower(), root:lower())
    assert.matches("^C:\\mine\n%.COM;%.EXE;%.BAT;%.CMD[^\n]*\n值\n$", rest)
  end)

  it("is not a batch file, unless the caller has written the command line", function()
    local batch = scratch.folder({ ["tool.CMD"] = "@echo %1" }) .. "/tool.CMD"
    assert.equal("EINVAL", select(3, async.run(process.run, { argv = { batch, "a&b" } })))
    assert.equal("a\r\n", program.run({ batch }, { command_line = ('"%s" a'):format(batch:gsub("/", "\\")) }).stdout)
  end)

  it("keeps a crash's whole exit code", function()
    assert.equal(0xC0000142, program.run({ LUA, script("os.exit(0xC0000142)") }).code)
  end)

  it("that is MSYS is known to have been given an exit code that it cannot pass on", function()
    local bash = piped_bash.start()
    bash:run(("for code in 3 256 -1 0xC0000409; do '%s' '%s' $code; done"):format(LUA, script("os.exit(arg[1] + 0)")))
    bash:run("(exit 1); bash -c 'exit 2'")
    bash:run("node -e 'child_process.spawnSync(process.execPath, [`-e`, `process.exit(300)`])'")
    local codes = {}
    for index, exit in ipairs(bash.child:take_wide_exits()) do
      assert.matches("pinsh%-lua%.exe$", exit.program)
      codes[index] = exit.code
    end
    assert.same({ 256, 0xFFFFFFFF, 0xC0000409 }, codes)
    assert.same({}, bash.child:take_wide_exits())
  end)

  -- The signal shows which way MSYS waits, without a clock.
  it("that is MSYS blocks on its stdin if asked to, unless it reads with a time limit", function()
    local bash = piped_bash.start({ blocking_input = true })
    local signal = "{ sleep .2; kill -USR1 $$; sleep .2; echo sent; } &"
    bash.child:write(("trap 'echo taken' USR1; %s read -r\n"):format(signal))
    bash:await("sent")
    assert.not_matches("taken", bash.output)
    bash.child:write("\n")
    bash:await("taken")
    bash.child:write("{ sleep .2; kill -KILL $$; } & read -r -t 9999\n")
    assert.equal(137, bash:exit_code())
  end)

  describe("that is started by hand", function()
    local function start(source, on_stdout)
      local child = assert(core.start({
        argv = { LUA, script(source) },
        env = env.lines(env.with()),
        stdout = on_stdout,
        stderr = error,
        on_exit = function() end,
      }))
      scratch.defer(function()
        child:close()
      end)
      return child
    end

    it("has its waiting output drained without the loop", function()
      local written, output = scratch.folder() .. "/written", ""
      local source = "io.write(('x'):rep(50000)):flush(); require('pinsh.fs').write(%q, ''); io.read()"
      local child = start(source:format(written), function(block)
        output = output .. block
      end)
      repeat
        uv.sleep(5)
      until fs.type(written)
      child:drain()
      assert.equal(50000, #output)
    end)

    it("loses no byte to drains at any moment", function()
      local blocks, expected = {}, {}
      for line = 1, 20000 do
        expected[line] = line .. "\n"
      end
      local child = start("for line = 1, 20000 do print(line) end", function(block)
        blocks[#blocks + 1] = block
      end)
      while system.process_exists(child:pid()) do
        child:drain()
      end
      child:drain()
      assert.equal(table.concat(expected), table.concat(blocks))
    end)

    it("leaves the thread pool free, however many are silent", function()
      for _ = 1, 6 do
        start("io.read()", error)
      end
      local found
      uv.fs_stat(LUA, function(_, stat)
        found = stat.type
      end)
      assert.equal(
        "file",
        program.eventually(function()
          return found
        end)
      )
    end)

    it("can be closed while a write to it is blocked", function()
      local child = start("require('luv').sleep(99000)", error)
      local pid = child:pid()
      child:write(("x"):rep(1 << 20))
      child:close()
      assert.is_false(system.process_exists(pid))
    end)
  end)
end)
