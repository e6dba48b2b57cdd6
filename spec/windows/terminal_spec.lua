local async = require("pinsh.async")
local core = require("pinsh.core.process")
local piped_bash = require("spec.windows.piped_bash")
local program = require("spec.support.program")
local system = require("pinsh.core.system")

local function terminal(command)
  return piped_bash.start({ argv = { piped_bash.path, "--norc", "-c", command }, columns = 120, rows = 30 })
end

local function await_waiting(bash)
  local waits = pcall(program.eventually, function()
    return bash.child:wants_input()
  end)
  assert(waits, "it never wanted input: " .. bash.output)
end

local function answer(bash, keys)
  await_waiting(bash)
  bash.child:write(keys)
  assert.is_false((bash.child:wants_input()))
end

local function never_waits(bash)
  for _ = 1, 100 do
    assert.is_false((bash.child:wants_input()))
    async.run(async.sleep, 3)
  end
end

describe("a terminal on Windows #windows", function()
  it("gives the child's last output, and then its exit code", function()
    local bash = terminal("[[ -t 0 && -t 1 && -t 2 ]] && for i in {1..300}; do echo 行$i; done; echo last >&2; exit 7")
    assert.equal(7, bash:exit_code())
    assert.matches("行300.*last", bash.output_at_exit)
    assert.same({ true, false }, { bash.child:all_ended(), (bash.child:wants_input()) })
  end)

  it("lists the child under its own id, without the helper", function()
    local bash = terminal('read -r id </proc/$$/winpid; echo "id$id."; read -r')
    local id = tonumber(bash:await("id(%d+)%."))
    assert.same({ id, { id } }, { bash.child:pid(), bash.child:list() })
    bash.child:kill()
    assert.equal(137, bash:exit_code())
  end)

  it("does not start without its program or its helper", function()
    local function problem(argv, helper)
      local options = { argv = argv, helper = helper, env = {}, columns = 80, rows = 24 }
      options.stdout, options.stderr, options.on_exit = error, error, error
      return select(3, core.start(options))
    end
    assert.equal("ENOENT", problem({ "C:/missing.exe" }, program.pinsh))
    assert.equal("ENOENT", problem({ piped_bash.path }, "C:/missing.exe"))
    assert.equal("EINVAL", problem({ piped_bash.path }))
  end)

  it("takes lines, hidden lines and the end of input for MSYS", function()
    local bash = terminal('read -r a; read -rs b; read -r || echo "got:$a:${#b}:end"')
    answer(bash, "测试x\127\r")
    answer(bash, "secret\r")
    answer(bash, "\4")
    assert.equal(0, bash:exit_code())
    assert.matches("got:测试:6:end", bash.output)
    assert.not_matches("secret", bash.output)
  end)

  it("takes arrows and control keys for a Windows program", function()
    local bash = terminal([[node -e '
      const names = []; readline.emitKeypressEvents(process.stdin); process.stdin.setRawMode(true);
      process.stdin.on("keypress", (_, key) => {
        if (names.push(key.name) == 8) { console.log(names.join()); process.exit() }
      })']])
    for _, key in ipairs({ "\27[A", "\27[B", "\27[D", "\t", "\127", "\4", "\3", "\r" }) do
      answer(bash, key)
    end
    bash:await("up,down,left,tab,backspace,d,c,return")
  end)

  for _, pause_ms in ipairs({ 20, 300 }) do
    it(("knows that a slow reader, which looks every %d ms, wants input"):format(pause_ms), function()
      local bash = terminal(
        ([[node -e '
        process.stdin.setRawMode(true).on("data", () => process.exit(6));
        setInterval(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, %d))'; exit]]):format(
          pause_ms
        )
      )
      answer(bash, "x")
      assert.equal(6, bash:exit_code())
    end)
  end

  for name, session in pairs({
    ["Node's REPL"] = { "node", "6 * 7007\r", "process.exit(5)\r" },
    cmd = { "cmd", "set /a 6*7007\r", "exit 5\r" },
    pwsh = { "pwsh -NoLogo -NoProfile", "6 * 7007\r", "exit 5\r" },
  }) do
    it("drives " .. name, function()
      local bash = terminal(session[1] .. "; exit")
      answer(bash, session[2])
      bash:await("42042")
      answer(bash, session[3])
      assert.equal(5, bash:exit_code())
    end)
  end

  it("runs a Windows program's handler at Ctrl-C", function()
    local bash = terminal([[node -e '
      process.on("SIGINT", () => { console.log("handled"); process.exit(4) });
      console.log("serving"); setInterval(() => {}, 1000)'; exit]])
    bash:await("serving")
    never_waits(bash)
    bash.child:write("\3")
    bash:exit_code()
    assert.matches("handled", bash.output)
  end)

  it("interrupts an MSYS program at Ctrl-C", function()
    local bash = terminal("trap 'echo handled; exit 4' INT; echo sleeping; sleep 999")
    bash:await("sleeping")
    never_waits(bash)
    bash.child:write("\3")
    assert.equal(4, bash:exit_code())
    assert.matches("handled", bash.output)
  end)

  it("closes with input unread and output flooding, and leaves nothing", function()
    local bash = terminal("while :; do echo flood; done")
    bash.child:write(("x"):rep(1 << 16))
    bash:await("flood")
    local pid = bash.child:pid()
    bash.child:close()
    assert.is_false(system.process_exists(pid))
  end)
end)

describe("a hidden console on Windows #windows", function()
  it("tells when a program reads it", function()
    local bash = piped_bash.start()
    bash:run(":")
    never_waits(bash)
    assert.same({ bash.child:pid() }, bash.child:list())
    bash.child:write("pwsh -NoProfile -Command 'Read-Host -AsSecureString' </dev/null\n")
    await_waiting(bash)
  end)

  it("is not looked for in a child that has none", function()
    assert.is_nil((piped_bash.start({ own_console = false }).child:wants_input()))
  end)
end)
