local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local serve = require("spec.support.serve")
local shell = require("spec.support.shell")
local system = require("pinsh.core.system")
local terminal = require("spec.support.terminal")
local uv = require("luv")

describe("a terminal job", function()
  local bash, job
  before_each(function()
    bash = shell.open()
  end)

  local function open(command, arguments)
    job = terminal(bash, command, arguments)
    return job
  end

  it("has a terminal and the session's state, and gives nothing back", function()
    bash:run("A=1; f() { echo f; }; mkdir d; cd d; export VISUAL=mine")
    local command =
      "[[ -t 0 && -t 1 && -t 2 ]] && echo $A $(f) ${PWD##*/} $TERM $VISUAL ${GIT_EDITOR-none}; A=2; exit 3"
    open(command):ends(3, "1 f d xterm-256color mine none\n")
    assert.equal("1 dumb\n", bash:stdout("echo $A $TERM"))
  end)

  it("shows nothing before the command's own output", function()
    assert.equal("first\n", open("echo first").result.stdout)
  end)

  it("returns at each prompt, and a secret is not shown", function()
    open([[read -p 'Name? ' n; sleep .3; read -sp 'Password: ' p; echo "$n ${#p}"]]):asks("Name?")
    job:send("测 $(x)", "enter"):asks("Password:")
    job:send("hunter2\n"):ends(0, "测 $(x) 7")
    expect.lacks(job.result.text, "hunter2")
  end)

  it("is not taken to want input while it works", function()
    expect.fields(
      { status = "running", waitingForInput = false },
      open("printf working; sleep 99", { yieldMs = 500 }).result
    )
  end)

  it("refuses input once it has ended, as a job on pipes does", function()
    open(":")
    expect.refusal(job:send("x").result, "JOB_NOT_INTERACTIVE", "has ended")
    job.id = bash:run("sleep 99", { run_in_background = true }).jobId
    expect.refusal(job:send("x").result, "JOB_NOT_INTERACTIVE", "no terminal")
  end)

  it("drives Node's REPL", function()
    open("node"):asks(">")
    job:send("6 * 7", "enter"):asks("42")
    job:send("", "ctrl-d"):ends(0)
  end)

  -- On Windows that depends on how soon Node stops reading.
  it("is not taken to want input once its questions are over #linux", function()
    local script = [[const line = readline.createInterface(process.stdin, process.stdout);
      line.question("Go? ", () => { line.close(); setTimeout(() => console.log("finished"), 1200) })]]
    open(("node -e '%s'"):format(script)):asks("Go?")
    job:send("y", "enter"):ends(0, "finished")
  end)

  it("runs a server's handler at ctrl-c", function()
    local server = [[process.on("SIGINT", () => { console.log("closing"); process.exit(0) })
      http.createServer().listen(0, "127.0.0.1", () => console.log("listening"))]]
    expect.fields(
      { waitingForInput = false },
      open(("node -e '%s'"):format(server), { ["until"] = "listening" }).result
    )
    -- MSYS reports a Windows program that got Ctrl-C as ended by it, whatever its own code.
    job:send("", "ctrl-c"):ends(system.platform == "win32" and 130 or 0, "closing")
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
    open("node menu.js"):asks("> apple\n  pear\n  plum")
    expect.lacks(job:send("", "down", "down", "up"):asks("  apple\n> pear\n  plum").result.text, "> plum")
    job:send("", "enter"):ends(0, "chose pear")
  end)

  it("types each Enter by itself, so that a program that knows a paste takes it", function()
    local script = [[process.stdin.setRawMode(true); const reads = []; console.log("ready");
      process.stdin.on("data", (read) => {
        if (read == "q") { console.log(reads.map((each) => each == "\r" ? "enter" : /\r/.test(each) ? "paste" : "")
          .filter(Boolean).join()); process.exit() }
        reads.push(String(read)) })]]
    open(("node -e '%s'"):format(script)):asks("ready")
    job:send("abc\n"):send("d\r\ne\n"):send("q"):ends(0, "enter,enter,enter\n")
  end)

  describe("with until", function()
    local function type_until(text, wanted, ms)
      return bash:call("job_input", { job_id = job.id, text = text, ["until"] = wanted, timeout_ms = ms or 60000 })
    end

    it("does not take the echo of the typing for the text", function()
      open("PS1='$ ' bash --norc"):asks("$")
      local result = type_until("until [[ -e go ]]; do sleep .05; done; echo DONE\n", "DONE", 500)
      expect.contains(result.text, '"DONE" was not seen')
      assert(fs.write(bash.work .. "/go", ""))
      expect.contains(bash:call("job_output", { job_id = job.id, ["until"] = "DONE" }).text, '"DONE" was seen')
      assert.matches('\nOVER\n.*"OVER" was seen', type_until("sleep .5; echo OVER\n", "OVER").text)
    end)

    it("does not take the second echo of a line that was typed while a REPL was busy #linux", function()
      open("PS1='$ ' bash --norc"):asks("$")
      type_until("echo bu''sy; until [[ -e go ]]; do sleep .05; done\n", "busy")
      expect.contains(type_until("sleep 1; echo DONE\n", "DONE", 200).text, '"DONE" was not seen')
      assert(fs.write(bash.work .. "/go", ""))
      local result = bash:call("job_output", { job_id = job.id, ["until"] = "DONE" })
      assert.matches('%$ sleep 1; echo DONE\nDONE\n.*"DONE" was seen', result.text)
    end)

    it("sees an answer that repeats what was typed, shown or hidden", function()
      open([[read a; sleep .4; echo "$a"; read -s b; echo "got $b"; read]]):asks("")
      assert.matches('^abc\nabc\n.*"abc" was seen', type_until("abc\n", "abc").text)
      expect.contains(type_until("xyz\n", "xyz").text, '"xyz" was seen')
    end)

    it("goes on waiting while a server reads keys", function()
      local server = [[process.stdin.setRawMode(true).resume(); setTimeout(() => console.log("ready in 1 s"), 1500)]]
      local result = open(("node -e '%s'"):format(server), { ["until"] = "ready in" }).result
      expect.contains(result.text, '"ready in" was seen')
    end)
  end)

  it("never blocks on input that is not read", function()
    open("sleep 99", { yieldMs = 100 })
    local typed = { job_id = job.id, text = ("line\n"):rep(100000), keys = { "enter", "tab" }, timeout_ms = 50 }
    expect.fields({ status = "running", waitingForInput = false }, bash:call("job_input", typed))
    assert.equal("killed", bash:call("job_kill", { job_id = job.id }).status)
  end)

  -- Wine has none of these programs.
  describe("on Linux #linux", function()
    it("drives Python's REPL and pdb", function()
      open("python3 -q"):asks(">>>")
      job:send("import time; time.sleep(.3); 6 * 7", "enter"):asks("42\n>>>")
      job:send("", "ctrl-d"):ends(0)
      assert(fs.write(bash.work .. "/bug.py", "x = 41\nprint(x + 1)\n"))
      open("python3 -m pdb bug.py"):asks("(Pdb)")
      job:send("n", "enter"):asks("-> print(x + 1)")
      job:send("p x", "enter"):asks("41\n(Pdb)")
      job:send("q", "enter"):ends(0)
    end)

    it("drives npm init", function()
      open("npm init --offline --no-update-notifier"):asks("package name:")
      job:send("demo", "enter"):asks("version:")
      for _ = 1, 15 do
        if job.result.status == "running" then
          job:send("", "enter")
        end
      end
      job:ends(0)
      expect.contains(fs.read(bash.work .. "/package.json"), '"name": "demo"')
    end)

    it("drives git add -p, and git's editor", function()
      bash:stdout(
        [[git init -q . && git config user.name n && git config user.email n@example.com
        git config core.editor vi; seq 30 >f; git add f; git commit -qm one; sed -i 's/^2$/two/; s/^29$/last/' f]]
      )
      open("git add -p"):asks("+two")
      expect.lacks(job:send("y", "enter"):asks("+last").result.stdout, "+two")
      job:send("n", "enter"):ends(0)
      open("git commit"):asks("Please enter the commit message")
      job:send("iSpell two", "escape"):asks("Spell two")
      job:send(":wq", "enter"):ends(0, "1 file changed")
      assert.equal("Spell two\n M f\n", bash:stdout("git log -1 --format=%s; git status --short"))
    end)

    it("is named in a hint when a command fails or hangs for want of one", function()
      expect.contains(bash:run("vi x", { timeoutMs = 500 }).text, "`terminal: true`")
      expect.contains(bash:run("read x </dev/tty").text, "`terminal: true`")
      expect.lacks(bash:run("ls absent").text, "terminal")
    end)

    it("says when a line is too long for a program that reads whole lines", function()
      open('read a; read b; read c; echo "${#a} ${#b} ${#c}."; python3 -q'):asks("")
      assert.same({}, job:send(("x"):rep(4095) .. "\n").result.notices)
      expect.contains(job:send(("x"):rep(4096) .. "\n").result.text, "line of 4096 bytes was cut to its first 4095")
      assert.same({}, job:send(("x"):rep(3000)).result.notices)
      expect.contains(job:send(("x"):rep(3000), "enter"):asks("4095 4095 4095.").result.text, "line of 6000 bytes")
      assert.same({}, job:send(("len('%s')\n"):format(("x"):rep(5000))):asks("5000").result.notices)
    end)

    it("says that its end hangs up a background process, and lets one live that ignores that", function()
      open("sleep 99 &"):ends(0)
      expect.contains(job.result.text, "A terminal closes with its command")
      open("trap '' HUP; sleep 99 & echo $!"):ends(0)
      expect.contains(job.result.text, "has left processes running")
      local pid = tonumber(job.result.stdout)
      assert.is_true(shell.is_running(pid))
      bash:call("job_kill", { job_id = job.id })
      assert.is_false(shell.is_running(pid))
    end)

    it("stays bounded under a flood", function()
      expect.fields({ status = "running", waitingForInput = false }, open("yes", { yieldMs = 300 }).result)
      job:send("", "ctrl-c"):ends(130)
      assert.is_true(#job.result.text <= 24000)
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
