local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local scratch = require("spec.support.scratch")
local shell = require("spec.support.shell")

describe("win_bash, given input that breaks other agent shells,", function()
  local bash
  before_each(function()
    bash = shell.open()
  end)

  it("gives a command that reads the end of input at once", function()
    assert.equal("got=\n", bash:stdout('read x; echo "got=$x"'))
    assert.equal("", bash:stdout("cat"))
  end)

  for _, broken in ipairs({ 'echo "a', "fi", "[[ a ==", "echo $(ls", "f() {", "echo `a", "echo ${a", "(" }) do
    it("reports the syntax error in " .. broken .. " and keeps its state", function()
      bash:run("A=1")
      local result = bash:run(broken)
      assert.equal(2, result.exitCode)
      assert.matches("^bash: ", result.stderr)
      for _ = 1, 3 do
        assert.equal("1 2\n", bash:stdout('f() { echo "$(echo 2)"; }; echo $A $(f)'))
      end
    end)
  end

  it("lives through the deep quoting that aborts bash 5.2.15 after an unclosed $(", function()
    bash:run("echo $(ls")
    assert.equal("x\n", bash:stdout("echo " .. ('"${a:-'):rep(15) .. "x" .. ('}"'):rep(15)))
  end)

  it("keeps a shell in POSIX mode after exit code 2", function()
    bash:run("set -o posix; (exit 2)")
    expect.fields({ stdout = "2\n", shellRestarted = false }, bash:run("echo $?"))
  end)

  it("stops at a failure under set -e, and keeps the state", function()
    expect.fields({ stdout = "", exitCode = 1 }, bash:run("A=1; set -euo pipefail; false; echo NO"))
    expect.fields(
      { stdout = "1\n", shellRestarted = true },
      bash:run("false; echo $A $unset $(shopt -qo pipefail && echo on)")
    )
  end)

  it("does not end the shell when the left of && fails under set -e", function()
    assert.equal(1, bash:run("set -e; false && true").exitCode)
    expect.fields({ stdout = "on\n", shellRestarted = false }, bash:run("false; echo on"))
  end)

  it("returns at exit though a child holds the pipes", function()
    bash:run("mkdir sub; cd sub; A=1")
    assert.equal(3, bash:run("sleep 9999 & exit 3").exitCode)
    expect.fields({ stdout = "1\n", cwd = bash.work .. "/sub" }, bash:run("echo $A"))
  end)

  it("keeps a temp folder that the shell was working in", function()
    bash:run('cd "$(mktemp -d)"; touch a; set -e; false')
    assert.equal("a\n", bash:stdout("ls"))
  end)

  -- Reads /proc; the Windows lane counts processes its own way.
  it("ends every process at a timeout, in whatever group #linux", function()
    bash:run(":")
    local result = bash:run("echo p; timeout 99 sh -c 'echo $$ >pid; exec sleep 99' | cat", { timeoutMs = 2000 })
    expect.fields({ stdout = "p\n", timedOut = true, exitCode = 124 }, result)
    assert.is_false(shell.is_running(tonumber(bash:await("pid"))))
  end)

  it("returns while a background loop goes on writing", function()
    expect.contains(bash:stdout("(while :; do echo t; sleep .1; done) & echo ok"), "ok\n")
  end)

  it("shows only the command under set -x and set -v, for one call", function()
    expect.fields({ stdout = "hi\n", stderr = "++ echo hi\n" }, bash:run("set -x; echo hi"))
    expect.fields({ stdout = "hi\n", stderr = "echo hi\n" }, bash:run("set -v\necho hi"))
    expect.fields({ stdout = "hi\n", stderr = "" }, bash:run("echo hi"))
    expect.fields({ stderr = "++ exit 4\n", exitCode = 4 }, bash:run("set -x; exit 4"))
  end)

  it("has nothing of its own in a dump of the shell's state", function()
    bash:run("set -a; :", { workdir = bash.home })
    for _, arguments in ipairs({ {}, { workdir = bash.home, stdin = "in" } }) do
      for _, padding in ipairs({ "", (" "):rep(2000) }) do
        local dump =
          bash:stdout("set; declare -p; declare -f; alias; trap; trap -p EXIT; echo end" .. padding, arguments)
        assert.matches("\nend\n$", dump)
        expect.lacks(dump, "__pinsh")
        expect.lacks(dump, "builtin")
        expect.contains(dump, "\nOPTERR=1\n")
      end
    end
  end)

  it("lists the user's traps as they were set, and still saves its state at exit", function()
    assert.equal("trap -- 'echo bye' EXIT\nbye\n", bash:stdout("trap 'echo bye' EXIT; trap"))
    assert.same({}, bash:run("A=1; exit").notices)
    assert.equal("1\n", bash:stdout("trap; echo $A"))
  end)

  for _, command in ipairs({ "mkdir d", "mkdir 'd' # it's", "for x in d; do mkdir $x; done", "cd .\nfalse d\n" }) do
    it("has the last argument in $_ after " .. command, function()
      bash:run(command)
      assert.equal("d\n", bash:stdout("echo $_"))
    end)
  end

  for command, stdout in pairs({
    ["cat <<END\nopen"] = "open\n",
    ["echo a\\"] = "a\\\n",
    ["echo a &&"] = "",
    ["echo a | # b"] = "",
    ["for x in a"] = "",
    ["f()"] = "",
  }) do
    it("adds nothing to the unfinished " .. command, function()
      local result = bash:run(command)
      assert.equal(stdout, result.stdout)
      expect.lacks(result.stderr, "__pinsh")
      assert.equal(stdout == "" and 2 or 0, result.exitCode)
      assert.equal("\n", bash:stdout("echo $_"))
    end)
  end

  it("keeps a chatty child's output out of its frames, however long the path", function()
    local deep = ("/" .. ("d"):rep(50)):rep(3)
    for _, folder in ipairs({ "", deep }) do
      bash:run(("mkdir -p .%s; cd .%s; while :; do echo tick; done &"):format(folder, folder))
      for _ = 1, 50 do
        expect.fields({ cwd = bash.work .. folder, exitCode = 0 }, bash:run("true"))
      end
      bash:run("kill $!; wait")
    end
  end)

  -- Windows cannot delete the folder of a running process.
  it("follows a directory that was made again, and names one that is gone #linux", function()
    bash:run("mkdir d; cd d")
    bash:run('rm -r "$PWD"; mkdir "$PWD"; touch "$PWD/new"')
    assert.equal("new\n" .. bash.work .. "\n", bash:stdout("ls; echo $OLDPWD"))
    fs.remove(bash.work .. "/d")
    expect.contains(bash:run("ls").text, "/d no longer exists")
    assert(fs.make_folders(bash.work .. "/d/newer"))
    expect.fields({ stdout = "newer\n", notices = {} }, bash:run("ls"))
  end)

  -- Windows has no line break in a name.
  it("reports a directory with a line break #linux", function()
    assert.equal(bash.work .. "/a\nb", bash:run("mkdir $'a\\nb'; cd $'a\\nb'").cwd)
  end)

  it("runs DEBUG and ERR traps for the command alone", function()
    assert.equal("", bash:stdout("trap 'echo D' DEBUG"))
    assert.equal("D\nx\n", bash:stdout("trap 'echo D' DEBUG; echo x"))
    assert.equal("E\n", bash:run("trap 'echo E' ERR; false").stdout)
  end)

  for _, sabotage in ipairs({
    "printf(){ :; }",
    "builtin(){ :; }",
    "mapfile(){ :; }; pwd(){ :; }; declare(){ :; }; set(){ :; }",
    "alias eval=false builtin=false",
    "alias fi=x if=x then=x",
    "alias '{'=x",
    "alias '}'=x '[['=x '!'=x",
    "set -r",
    "enable -n printf",
    "enable -n mapfile",
    "PATH=",
    "IFS=0",
    "readonly IFS PWD",
    "exec 1>&-",
    "exec 2>&- 0<&- 31>&- 32>&- 33<&-",
    "exec >file",
    "set -n",
    "set -t",
    "set -aCfk",
    "set -o posix",
    "set -o history -H",
    "unset PWD LINENO BASHOPTS",
    "break; continue; return",
    "exec true",
    "shift 1 2",
    "readonly TMOUT=1",
    "command(){ :; }",
    "exec(){ :; }; read(){ :; }",
    "unset OPTERR",
    "readonly OPTERR",
    "declare -i OPTERR",
    "declare -l OPTERR",
    "exec 30<&- <.",
  }) do
    it("works in the call after " .. sabotage, function()
      bash:run("A=kept")
      bash:run(sabotage)
      for _, command in ipairs({ "echo $A '!'", "echo ${A} '!'" }) do -- an inert one, and an ordinary one
        expect.fields({ stdout = "kept !\n", exitCode = 0, timedOut = false }, bash:run(command))
      end
    end)
  end

  it("declares variables at top level", function()
    bash:run("declare -A m=([k]=v)")
    assert.equal("v\n", bash:stdout("echo ${m[k]}"))
  end)

  it("names the command's own line in an error", function()
    bash:run(":\n:\n:")
    assert.equal("bash: line 2: nope: command not found\n", bash:run("true\nnope").stderr)
    expect.contains(bash:run(("true\n"):rep(500) .. "nope").stderr, "line 501: nope")
  end)

  it("passes a command byte for byte", function()
    assert.equal([[a\\b != ]], bash:stdout([[printf %s 'a\\b != ']]))
    local body = ("a\\b 'q' \"$x\" `c` 测试 \1\127!\n"):rep(40000)
    bash:stdout("cat >doc <<'END'\n" .. body .. "END")
    assert.is_true(body == fs.read(bash.work .. "/doc"))
  end)

  it("reads CRLF as LF when every line break is one", function()
    assert.equal("a\nb\n", bash:stdout("echo a\r\necho b\r\n"))
  end)

  -- MSYS bash drops every CR that it reads as code.
  it("keeps any other CR #linux", function()
    assert.equal("a\rb\n", bash:stdout("cat <<'END'\na\rb\nEND"))
    assert.equal("a\r\nb\n", bash:stdout("echo a\r\necho b\n"))
  end)

  it("refuses NUL and a command over 16 MiB before anything runs", function()
    expect.refusal(bash:run("echo \0"), "INVALID_ARGS", "NUL")
    expect.refusal(bash:run((":"):rep((16 << 20) + 1)), "INVALID_ARGS", "16 MiB")
  end)

  it("can write to /dev/stderr and /dev/stdout", function()
    expect.fields({ stdout = "b\n", stderr = "a\n" }, bash:run("echo a >/dev/stderr; echo b >/dev/stdout"))
  end)

  it("lives through kill 0 and kill -9 $$", function()
    bash:run("A=1")
    assert.is_true(bash:run("kill 0; sleep 9").exitCode > 128)
    assert.is_true(bash:run("kill -9 $$").exitCode > 128)
    assert.equal("1\n", bash:stdout("echo $A"))
  end)

  it("announces that its directory is gone before it runs in another", function()
    bash:stdout("mkdir d; cd d; rmdir ../d")
    expect.contains(bash:run("exit").text, "/d no longer exists")
    expect.fields({ stdout = "ran\n", cwd = bash.work, notices = {} }, bash:run("echo ran"))
  end)

  it("runs nothing when its directory went unannounced", function()
    bash:run("mkdir d; cd d; exit")
    fs.remove(bash.work .. "/d")
    local result = bash:run("echo >ran")
    expect.fields({ exitCode = 1, cwd = bash.work }, result)
    expect.contains(result.text, "was not run")
    assert.same({}, fs.list(bash.work))
  end)

  -- git is not to be had under Wine.
  it("fails git commit and rebase -i at once, naming the editor #linux", function()
    bash:stdout(
      "git init -q . && git config user.name n && git config user.email n@example.com && touch a && git add a"
    )
    local result = bash:run("git commit")
    assert.equal(1, result.exitCode)
    expect.contains(result.stderr, "win_bash: no editor can open here")
    expect.contains(bash:run("git commit -qm one && git rebase -i --root").stderr, "set GIT_SEQUENCE_EDITOR")
    expect.contains(bash:run("git credential fill <<<url=https://example.invalid").stderr, "prompts disabled")
  end)

  it("works with its home, temp root and workdir under awkward names", function()
    local awkward = shell.open(nil, { parent = scratch.folder() .. "/测试 o'é $x" })
    awkward:stdout('echo h >"$HOME/h"; echo t >"$TMPDIR/t"; A=1; echo w >w; exit 0', { workdir = awkward.home })
    local result = awkward:run('cat ~/h "$TMPDIR/t" ~/w; echo $A; cat' .. (" "):rep(500), { stdin = "in" })
    expect.fields({ stdout = "h\nt\nw\n1\nin", cwd = awkward.work }, result)
  end)

  -- Windows cannot delete the folder of a running process.
  it("keeps its state when a command empties the temp root #linux", function()
    bash:run(("A=1; rm -rf '%s'/*"):format(bash.temp))
    expect.fields({ stdout = "1\n", shellRestarted = false }, bash:run('echo $A >"$TMPDIR/a"; cat "$TMPDIR/a"'))
    bash:run("exit")
    assert.equal("1\n", bash:stdout("echo $A"))
  end)
end)
