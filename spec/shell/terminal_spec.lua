local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local serve = require("spec.support.serve")
local shell = require("spec.support.shell")
local system = require("pinsh.core.system")
local uv = require("luv")

-- Far longer than any exchange, so that one that waited it out would show as not waiting for input.
local PATIENCE_MS = 60000

describe("a terminal job", function()
  local bash, job_id
  before_each(function()
    bash = shell.open()
  end)

  local function open(command, arguments)
    arguments = arguments or {}
    arguments.terminal, arguments.yieldMs = true, arguments.yieldMs or PATIENCE_MS
    local result = bash:run(command, arguments)
    job_id = assert(result.jobId, result.message)
    return result
  end

  local function send(text, ...)
    return bash:call("job_input", { job_id = job_id, text = text, keys = ... and { ... }, timeout_ms = PATIENCE_MS })
  end

  local function asks(result, part)
    expect.fields({ status = "running", waitingForInput = true }, result)
    expect.contains(result.stdout, part)
    return result
  end

  local function ends(result, code, part)
    expect.fields({ status = "completed", exitCode = code, waitingForInput = false }, result)
    expect.contains(result.stdout, part or "")
  end

  it("has a terminal and the session's state, and gives nothing back", function()
    bash:run("A=1; f() { echo f; }; mkdir d; cd d; export VISUAL=mine")
    local command =
      "[[ -t 0 && -t 1 && -t 2 ]] && echo $A $(f) ${PWD##*/} $TERM $VISUAL ${GIT_EDITOR-none}; A=2; exit 3"
    ends(open(command), 3, "1 f d xterm-256color mine none\n")
    assert.equal("1 dumb\n", bash:stdout("echo $A $TERM"))
  end)

  it("shows nothing before the command's own output", function()
    assert.equal("first\n", open("echo first").stdout)
  end)

  it("returns at each prompt, and a secret is not shown", function()
    asks(open([[read -p 'Name? ' n; sleep .3; read -sp 'Password: ' p; echo "$n ${#p}"]]), "Name?")
    asks(send("测 $(x)", "enter"), "Password:")
    local last = send("hunter2\n")
    ends(last, 0, "测 $(x) 7")
    expect.lacks(last.text, "hunter2")
  end)

  it("is not taken to want input while it works", function()
    expect.fields({ status = "running", waitingForInput = false }, open("printf working; sleep 99", { yieldMs = 500 }))
  end)

  it("refuses input once it has ended, as a job on pipes does", function()
    open(":")
    expect.refusal(send("x"), "JOB_NOT_INTERACTIVE", "has ended")
    job_id = bash:run("sleep 99", { run_in_background = true }).jobId
    expect.refusal(send("x"), "JOB_NOT_INTERACTIVE", "no terminal")
  end)

  it("drives Node's REPL", function()
    asks(open("node"), ">")
    asks(send("6 * 7", "enter"), "42")
    ends(send("", "ctrl-d"), 0)
  end)

  -- On Windows that depends on how soon Node stops reading.
  it("is not taken to want input once its questions are over #linux", function()
    local script = [[const line = readline.createInterface(process.stdin, process.stdout);
      line.question("Go? ", () => { line.close(); setTimeout(() => console.log("finished"), 1200) })]]
    asks(open(("node -e '%s'"):format(script)), "Go?")
    ends(send("y", "enter"), 0, "finished")
  end)

  it("runs a server's handler at ctrl-c", function()
    local server = [[process.on("SIGINT", () => { console.log("closing"); process.exit(0) })
      http.createServer().listen(0, "127.0.0.1", () => console.log("listening"))]]
    expect.fields({ waitingForInput = false }, open(("node -e '%s'"):format(server), { ["until"] = "listening" }))
    -- MSYS reports a Windows program that got Ctrl-C as ended by it, whatever its own code.
    ends(send("", "ctrl-c"), system.platform == "win32" and 130 or 0, "closing")
  end)

  it("shows a menu as it stands, and takes arrow keys", function()
    assert(fs.write(
      bash.work .. "/menu.js",
      [[const items = ["apple", "pear", "plum"]; let at = 0;
      const draw = () => console.log(items.map((item, i) => "\x1b[2K" + (i == at ? "> " : "  ") + item).join("\n"));
      require("readline").emitKeypressEvents(process.stdin); process.stdin.setRawMode(true); draw();
      process.stdin.on("keypress", (_, { name }) => {
        if (name == "return") { console.log("chose " + items[at]); process.exit(0); }
        at += name == "down" ? 1 : -1; process.stdout.write("\x1b[3A"); draw();
      });]]
    ))
    asks(open("node menu.js"), "> apple\n  pear\n  plum")
    expect.lacks(asks(send("", "down", "down", "up"), "  apple\n> pear\n  plum").text, "> plum")
    ends(send("", "enter"), 0, "chose pear")
  end)

  it("never blocks on input that is not read", function()
    open("sleep 99", { yieldMs = 100 })
    local typed = { job_id = job_id, text = ("line\n"):rep(100000), keys = { "enter", "tab" }, timeout_ms = 50 }
    expect.fields({ status = "running", waitingForInput = false }, bash:call("job_input", typed))
    assert.equal("killed", bash:call("job_kill", { job_id = job_id }).status)
  end)

  -- Wine has none of these programs.
  describe("on Linux #linux", function()
    it("drives Python's REPL and pdb", function()
      asks(open("python3 -q"), ">>>")
      asks(send("import time; time.sleep(.3); 6 * 7", "enter"), "42\n>>>")
      ends(send("", "ctrl-d"), 0)
      assert(fs.write(bash.work .. "/bug.py", "x = 41\nprint(x + 1)\n"))
      asks(open("python3 -m pdb bug.py"), "(Pdb)")
      asks(send("n", "enter"), "-> print(x + 1)")
      asks(send("p x", "enter"), "41\n(Pdb)")
      ends(send("q", "enter"), 0)
    end)

    it("drives npm init", function()
      asks(open("npm init --offline --no-update-notifier"), "package name:")
      local result = asks(send("demo", "enter"), "version:")
      for _ = 1, 15 do
        result = result.status == "running" and send("", "enter") or result
      end
      ends(result, 0)
      expect.contains(fs.read(bash.work .. "/package.json"), '"name": "demo"')
    end)

    it("drives git add -p, and git's editor", function()
      bash:stdout(
        [[git init -q . && git config user.name n && git config user.email n@example.com
        git config core.editor vi; seq 30 >f; git add f; git commit -qm one; sed -i 's/^2$/two/; s/^29$/last/' f]]
      )
      asks(open("git add -p"), "+two")
      expect.lacks(asks(send("y", "enter"), "+last").stdout, "+two")
      ends(send("n", "enter"), 0)
      asks(open("git commit"), "Please enter the commit message")
      asks(send("iSpell two", "escape"), "Spell two")
      ends(send(":wq", "enter"), 0, "1 file changed")
      assert.equal("Spell two\n M f\n", bash:stdout("git log -1 --format=%s; git status --short"))
    end)

    it("is named in a hint when a command fails or hangs for want of one", function()
      expect.contains(bash:run("vi x", { timeoutMs = 500 }).text, "`terminal: true`")
      expect.contains(bash:run("read x </dev/tty").text, "`terminal: true`")
      expect.lacks(bash:run("ls absent").text, "terminal")
    end)

    it("stays bounded under a flood", function()
      expect.fields({ status = "running", waitingForInput = false }, open("yes", { yieldMs = 300 }))
      local last = send("", "ctrl-c")
      ends(last, 130)
      assert.is_true(#last.text <= 24000)
    end)

    it("is one of 16 at once, and all go when the engine is killed", function()
      local world, host, pids = scratch.world(), serve(), {}
      for index = 1, 16 do
        local command = "set -m; nohup sleep 99 &>/dev/null & echo $$ $!; read"
        local value = host:answer(host:start({ command = command, terminal = true }, { cwd = world.work })).value
        pids[2 * index - 1], pids[2 * index] = value.stdout:match("(%d+) (%d+)")
      end
      assert.equal(
        "BACKGROUND_UNAVAILABLE",
        select(2, host:answer(host:start({ command = ":", terminal = true }))).data.code
      )
      uv.kill(host.child:pid(), "sigkill")
      for _, pid in ipairs(pids) do
        assert.is_true(program.eventually(function()
          return not shell.is_running(tonumber(pid))
        end))
      end
    end)
  end)
end)
