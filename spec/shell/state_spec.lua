local async = require("pinsh.async")
local checkpoint = require("pinsh.shell.state.checkpoint")
local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local program = require("spec.support.program")
local quote = require("pinsh.shell.quote")
local scratch = require("spec.support.scratch")
local shell = require("spec.support.shell")

local BUILD = [[
mkdir -p a/b; cd a; pushd b >/dev/null; set -- one 'two words'
plain='x  y'; export shared=$'line\nbreak'; declare -A map=([k 1]=v); list=(1 '2 3'); declare -ri fixed=7
declare -n ref=plain; unset INHERITED; export -n DEMOTED; umask 027; shopt -s extglob nullglob; set -o pipefail
greet() { case $1 in +(a)) echo "hi $1";; esac; }; export -f greet; alias ll='echo "it'\''s ll"']]

local DUMP = [[
declare -p plain shared map list fixed ref DEMOTED; echo "${INHERITED-unset} $# $2"; declare -pf greet; alias; ll
dirs -l; umask; echo $BASHOPTS $SHELLOPTS]]

describe("the state of a win_bash session", function()
  it("carries over between calls, with $? and history", function()
    local bash = shell.open()
    bash:run("mkdir sub; cd sub; A=1; f() { echo f; }; alias l='echo l'; shopt -s nullglob; umask 077; (exit 7)")
    local result = bash:run("echo $? $A *.none; f; l; umask; history")
    expect.fields({ cwd = bash.work .. "/sub", shellRestarted = false, notices = {} }, result)
    assert.matches("^7 1\nf\nl\n0077\n +1  mkdir sub", result.stdout)
  end)

  it("keeps $? ahead of a long command and of a workdir", function()
    local bash = shell.open()
    bash:run("(exit 7)")
    assert.equal("7\n", bash:run("echo $?; (exit 8) #" .. ("-"):rep(1000)).stdout)
    assert.equal("8\n", bash:stdout("echo $?", { workdir = bash.home }))
  end)

  for _, command in ipairs({
    "change",
    "aliased",
    "A=new",
    "true; A=new :",
    "for A in new; do true; done",
    "true ${B:=1} && read A <<<new",
    "$RUN A=new",
    "kill -USR1 $$",
    '"$BASH" -c "kill -USR1 $$"; true',
  }) do
    it("is saved after " .. command .. ", which does not look as if it changed anything", function()
      local bash = shell.open()
      local trap = command:find("USR1") and "trap change USR1" or ""
      bash:run("set -o posix; A=old RUN=export; change() { A=new; }; alias aliased=A=new; " .. trap)
      bash:run("true")
      bash:run(command)
      bash:run("true")
      bash:run("kill -9 $$")
      assert.equal("new\n", bash:stdout("echo $A"))
    end)
  end

  it("is not shared between sessions", function()
    local bash = shell.open()
    bash:run('A=1; cd ..; echo >"$TMPDIR/mine"')
    expect.fields({ stdout = "\n", cwd = bash.work }, bash:run('echo $A; ls "$TMPDIR"', nil, { session = "other" }))
  end)

  local endings = {
    exit = function(bash)
      bash:run("exit 3")
    end,
    ["a failure under set -e"] = function(bash)
      bash:run("set -e; false")
    end,
    ["an unset variable under set -u"] = function(bash)
      bash:run("set -u; echo $nothing")
    end,
    ["a timeout"] = function(bash)
      assert.is_true(bash:run("sleep 99", { timeoutMs = 100 }).timedOut)
    end,
    ["a cancellation"] = function(bash)
      expect.fields({ exitCode = 130, timedOut = false }, bash:interrupt("plain=lost"))
    end,
    ["a crash"] = function(bash)
      bash:run("plain=lost; kill -9 $$")
    end,
  }
  for name, ending in pairs(endings) do
    it("survives " .. name, function()
      local bash = shell.open()
      scratch.env({ INHERITED = "1", DEMOTED = "1" })
      bash:stdout(BUILD)
      local before = bash:run(DUMP)
      ending(bash)
      local after = bash:run(DUMP)
      expect.fields({ stdout = before.stdout, stderr = "", cwd = before.cwd, shellRestarted = true }, after)
      expect.fields({ shellRestarted = false, notices = {} }, bash:run(":"))
    end)
  end

  it("survives a cancellation that comes before the last call's checkpoint is written", function()
    local bash = shell.open()
    bash:run('for i in {1..3000}; do eval "f$i() { echo $i; }"; done')
    local cancel = async.event()
    local first, second = bash:start("A=1"), bash:start("sleep 99", nil, { cancel = cancel })
    first()
    async.run(async.sleep, 0)
    cancel:fire()
    second()
    assert.equal("1\n3000\n", bash:stdout("echo $A; f3000"))
  end)

  it("names what a call lost, in that call, and nothing else", function()
    local bash = shell.open()
    assert.same({}, bash:run("A=1; exit 5").notices)
    expect.fields({ stdout = "5 1\n", notices = {}, shellRestarted = true }, bash:run("echo $? $A"))
    assert.equal(1, #bash:run("sleep 99", { timeoutMs = 500 }).notices)
    assert.equal(1, #bash:run("echo $(sleep 99) 4>log", { timeoutMs = 500 }).notices)
    local lost = bash:interrupt("A=2; B=1; f() { :; }; cd ..").notices[2]
    expect.contains(lost, "Lost: this call's changes to the directory, the variables A, B, the function f.")
    bash:run("trap : INT; exec 3>log; ulimit -n 200")
    expect.contains(
      bash:run("sleep 99 & exit").text,
      "Lost: the trap INT; the open descriptor 3; ulimit settings; the background processes that this call started."
    )
    expect.contains(bash:run("kill -9 $$").text, "Lost: any change that this call made")
  end)

  it("names a lost descriptor, however it was opened", function()
    local bash = shell.open()
    local function lost_after(command)
      bash:stdout(command)
      return bash:run("exit").text:match("Lost: (.-)%.%]")
    end
    assert.equal("the open descriptors 200, 4", lost_after("set -f; exec 200>lock 4</dev/null"))
    assert.equal("the open descriptor $log", lost_after("exec {log}>>log {closed}>log; exec {closed}>&-"))
    assert.is_nil(lost_after("(exec 3>log 201>lock); exec 5>log; exec 5>&-"))
    assert.equal("*\n", bash:stdout("echo *"))
    assert.equal("the open descriptor $CAT", lost_after("coproc CAT { cat; }"))
    bash:stdout("exec 6>log")
    expect.contains(bash:run("kill -9 $$").text, "; any open descriptor.")
  end)

  it("names a lost trap that the stop itself has used", function()
    local bash = shell.open()
    bash:run("trap : TERM")
    expect.contains(bash:interrupt(":").text, "Lost: the trap TERM.")
  end)

  for _, switch in ipairs({ "set -o posix", "export POSIXLY_CORRECT=1" }) do
    it("is kept as well after " .. switch, function()
      local bash = shell.open()
      bash:run("my-task() { echo task; }; A=1; " .. switch)
      expect.contains(bash:interrupt("A=2").text, "Lost: this call's changes to the variable A.")
      assert.equal("1\n", bash:stdout("echo $A"))
      expect.fields({ stderr = "", notices = {} }, bash:run("A=3; exit"))
      assert.equal("3\ntask\n", bash:stdout("[[ -o posix ]] && echo $A; set +o posix; my-task"))
      bash:run("trap 'echo asked' TERM; " .. switch)
      assert.equal("asked\n", bash:interrupt(":").stdout)
    end)
  end

  it("keeps its history through a new shell", function()
    local bash = shell.open()
    bash:run("echo one")
    bash:run("exit")
    assert.matches("^ +1  echo one\n +2  exit\n +3  history\n$", bash:stdout("history"))
  end)

  it("keeps a value that its attributes would change or refuse", function()
    local bash = shell.open()
    bash:run("k=1; v=08; declare -i v; a=(09 'x[$(touch ran)]'); declare -ai a; l=ABC; declare -lrx l")
    local before = bash:stdout("declare -p k v a l")
    bash:run("exit")
    expect.fields({ stdout = before, notices = {} }, bash:run("declare -p k v a l; ls"))
  end)

  it("loses only the item that cannot be restored, and names it", function()
    local bash = shell.open()
    bash:run("A=1; a() { echo a; }; b() { echo b; }; c() { cat <<'END'\nd () \n{ \nEND\n}; exit")
    expect.fields({ stdout = "d () \n{ \n", notices = {} }, bash:run("c; unset -f c; exit"))
    local saved = bash.engine.mounted.win_bash.sessions.spec.supervisor.saved
    saved.functions = saved.functions:gsub("echo a", "fi")
    saved.variables = 'declare -n bad="not a name"\n' .. saved.variables
    local result = bash:run("echo $A; b")
    assert.equal("1\nb\n", result.stdout)
    assert.same({ "This could not be restored: the variable bad, the function a." }, result.notices)
  end)

  it("survives a shell that is killed between calls", function()
    local bash = shell.open()
    bash:run("A=1") -- in a call of its own, as the kill may tear the next one's checkpoint
    bash:run("(until [[ -e go ]]; do sleep .05; done; kill -9 $$) &")
    assert(fs.write(bash.work .. "/go", ""))
    program.eventually(function()
      return bash.engine.mounted.win_bash.sessions.spec.supervisor.shell.ending
    end)
    local result = bash:run("echo $A")
    assert.equal("1\n", result.stdout)
    expect.contains(result.text, "ended between calls")
  end)

  it("survives whatever its variables hold", function()
    local bash = shell.open()
    math.randomseed(7)
    local pieces = {
      "'",
      '"',
      "\\",
      "\n",
      "$",
      "`",
      "!",
      " ",
      "\t",
      "\r",
      "(",
      ")",
      "]",
      "=",
      "é",
      "测",
      "\1",
      "\255",
      "a",
      "\ndeclare -- UID=",
    }
    local function word()
      local chosen = {}
      for index = 1, math.random(1, 12) do
        chosen[index] = pieces[math.random(#pieces)]
      end
      return quote(table.concat(chosen))
    end
    for _ = 1, 4 do
      local lines = { "declare -A map; list=()" }
      for index = 1, 25 do
        lines[#lines + 1] = ("v%d=%s; list[%d]=%s; key=%s; map[$key]=%s"):format(
          index,
          word(),
          index * 3,
          word(),
          word(),
          word()
        )
        lines[#lines + 1] = ("alias a%d=%s; f%d() { echo %s; }"):format(index, word(), index, word())
      end
      bash:stdout(table.concat(lines, "\n"))
      local dump = 'declare -p ${!v@} list; alias; for i in {1..25}; do f$i; done; echo ${#map[@]} "${map[$key]}"'
      local before = bash:stdout(dump)
      bash:run("exit")
      assert.equal(before, bash:stdout(dump))
    end
  end)

  it("falls back to the older checkpoint when the newer is torn", function()
    local bash = shell.open()
    bash:run("A=old")
    bash:run("A=new")
    local killed = bash:run([=[for f in "$TMPDIR"/../bash-*/state.[01]; do mapfile -d '' s <"$f"
        [[ ${s[*]} == *A=\"new* ]] && printf '%s\0' "${s[@]:0:8}" >"$f"; done; kill -9 $$]=])
    expect.contains(killed.text, "the changes of its last calls")
    assert.equal("old\n", bash:stdout("echo $A"))
  end)

  it("takes a large checkpoint that is half written for none", function()
    local folder = { path = scratch.folder({ ["state.1"] = ")1\0" .. ("x"):rep(4 << 20) }) }
    assert.is_nil(checkpoint.read(folder, ")1"))
  end)

  it("gives a clean shell, once, when the checkpoint cannot be restored", function()
    local bash = shell.open()
    bash:run("A=1; f() { echo body; }; exit")
    local supervisor = bash.engine.mounted.win_bash.sessions.spec.supervisor
    supervisor.saved.aliases = "exit"
    local result = bash:run("echo ${A-clean}")
    assert.equal("clean\n", result.stdout)
    expect.contains(result.text, "could not be restored")
    assert.same({}, bash:run(":").notices)
  end)

  it("is dropped, with the temp files, by reset", function()
    local bash = shell.open()
    bash:run('A=1; cd ..; echo >"$TMPDIR/t"')
    local result = bash:run('echo ${A-clean}; ls "$TMPDIR"', { reset = true })
    expect.fields({ stdout = "clean\n", cwd = bash.work, shellRestarted = true }, result)
  end)

  it("ends with the shell when restoreState is false", function()
    local bash = shell.open({ restoreState = false })
    expect.contains(bash:run('A=1; cd ..; echo >"$TMPDIR/t"; exit').text, "The next call gets a clean shell")
    local result = bash:run('echo ${A-clean}; ls "$TMPDIR"')
    expect.fields({ stdout = "clean\n", cwd = bash.work, shellRestarted = true }, result)
  end)
end)
