local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local shell = require("spec.support.shell")

local function as_job()
  return { run_in_background = true, yieldMs = 60000 }
end

describe("a call ends as a script does:", function()
  local bash
  before_each(function()
    bash = shell.open()
  end)

  it("its trap on EXIT runs at its end, with its output and its status, and is gone", function()
    local result = bash:run([[A=1; trap 'echo "it'\''s over: $?"; echo e >&2; A=2' EXIT; echo first; (exit 3)]])
    expect.fields({ stdout = "first\nit's over: 3\n", stderr = "e\n", exitCode = 3, notices = {} }, result)
    expect.fields({ stdout = "3 2\n", shellRestarted = false }, bash:run("echo $? $A; trap"))
    expect.fields({ stdout = "", notices = {} }, bash:run("A=3; exit"))
    assert.equal("3\n", bash:stdout("echo $A"))
  end)

  it("a trap that puts a file back cannot overwrite a later edit", function()
    bash:stdout("echo old >a; cat a >b; trap 'cat b >a' EXIT")
    bash:stdout("echo edited >a")
    bash:run("set -e; false")
    assert.equal("edited\n", fs.read(bash.work .. "/a"))
  end)

  for name, command in pairs({
    ["a sourced script"] = [[echo "trap 'echo bye' EXIT" >s; . ./s]],
    ["a function"] = "f() { trap 'echo bye' 0; }; f",
    ["a command that bash drops the rest of"] = "trap 'echo bye' EXIT; shift 1 2 2>/dev/null",
    ["a command with a syntax error"] = "trap 'echo bye' EXIT\nfi",
    ["a command that exits"] = "trap 'echo bye' EXIT; exit 4",
    ["a command that fails under set -e"] = "set -e; trap 'echo bye' EXIT; false",
    ["a command in POSIX mode"] = "set -o posix; trap 'echo bye' EXIT",
  }) do
    it("the trap of " .. name .. " runs once", function()
      assert.equal("bye\n", bash:run(command).stdout)
      assert.equal("", bash:run(":").stdout)
      assert.equal("", bash:run("exit").stdout)
    end)
  end

  it("the trap runs in the call's workdir, and writes where the command did", function()
    assert.equal("", bash:stdout("exec >log; trap 'echo bye' EXIT", { workdir = bash.home }))
    assert.equal("bye\n", fs.read(bash.home .. "/log"))
  end)

  it("a trap that exits gives the exit code, and the state is kept", function()
    expect.fields({ exitCode = 5, notices = {} }, bash:run("A=1; trap 'B=2; exit 5' EXIT"))
    expect.fields({ stdout = "", exitCode = 1 }, bash:run("set -e; C=3; trap 'false; echo no' EXIT"))
    assert.equal("1 2 3\n", bash:stdout("echo $A $B $C"))
  end)

  it("a job's trap runs when the job ends", function()
    assert.equal("first\nbye\n", bash:run("trap 'echo bye' EXIT; echo first", as_job()).stdout)
    local handed = bash:run("trap 'echo bye' EXIT; until [[ -e go ]]; do sleep .05; done", { yieldMs = 0 })
    assert(fs.write(bash.work .. "/go", ""))
    assert.equal("bye\n", bash:call("job_output", { job_id = handed.jobId, wait = true }).stdout)
  end)

  it("traps on ERR, DEBUG and RETURN last one call, with -E and -T, and others stay", function()
    bash:run("set -ET; trap 'echo E' ERR; trap 'echo R' RETURN; trap : INT; trap 'echo D' DEBUG")
    assert.equal("trap -- ':' SIGINT\n\n", bash:stdout("f() { :; }; f; false; trap; echo ${-//[^ET]/}"))
    assert.equal("the trap INT", bash:run("trap : ERR; exit").text:match("Lost: (.-)%.%]"))
  end)

  local STATE = [[shopt -qo pipefail && echo pipefail; printf '%q\n' "${IFS-unset}"]]

  for _, strict in ipairs({
    [[set -euo pipefail; IFS=$'\n\t']],
    "set -o pipefail -o nounset; unset IFS",
    "set -eo pipefail; IFS=,; set +e",
    "set -eo pipefail; IFS=,; false",
    "echo 'set -eo pipefail; IFS=,' >s; . ./s",
  }) do
    it("pipefail and IFS lapse after " .. strict, function()
      local plain = bash:stdout(STATE)
      bash:run(strict)
      assert.equal(plain, bash:run(STATE, as_job()).stdout)
      bash:run(strict)
      assert.equal(1, #bash:interrupt(":").notices)
      assert.equal(plain, bash:stdout(STATE))
      bash:run(strict)
      bash:run(strict)
      assert.equal(plain, bash:stdout(STATE))
      assert.equal("found\n", bash:stdout("seq 900000 | head -1 >/dev/null && echo found"))
    end)
  end

  it("pipefail and IFS stay when their call was not strict, also past one that is", function()
    bash:run("set -o pipefail; IFS=:")
    bash:run("set -e; set +o pipefail; IFS=,")
    assert.equal("pipefail\n:\n", bash:stdout(STATE))
    bash:run("IFS=.")
    assert.equal("pipefail\n.\n", bash:stdout(STATE))
  end)

  for _, ending in ipairs({ "exit 1", "set -e; false", "echo ${nothing?}" }) do
    it("a function's locals never become the session's after " .. ending, function()
      bash:run("set -- one; kept=global; fixed=global; list=(1 2); declare -n ref=kept")
      bash:run(([[
        g() { local kept=inner fresh=1 hidden; local -r fixed=local; local -n pointer=kept; made=1; %s; }
        f() { local IFS=, kept=outer list=(x); g arguments; }
        kept=changed; hidden=global; TEMPORARY=1 f]]):format(ending))
      local result = bash:run(
        [[
        echo "$1 ${#IFS} $kept $fixed ${list[*]} $ref $hidden $made"; declare -p kept fresh pointer TEMPORARY 2>&-]]
      )
      assert.equal('one 3 changed global 1 2 changed global 1\ndeclare -- kept="changed"\n', result.stdout)
    end)
  end

  it("locals are not named as lost when a call is stopped in a function", function()
    bash:run("f() { local A=1; echo >interrupt-me; while :; do :; done; }")
    assert.equal(1, #bash:interrupt("f").notices)
  end)

  it("an alias with the name of a keyword costs no state, and stays an alias", function()
    bash:run("alias fi='echo alias' if=x then=x '[['=x; A=1")
    expect.fields({ stdout = "alias\n", notices = {} }, bash:run("B=2; fi; exit"))
    expect.fields({ stdout = "alias 1 2\n", notices = {} }, bash:run("fi $A $B"))
    assert.equal("alias 1\n", bash:run("fi $A", as_job()).stdout)
  end)

  it("expand_aliases stays as it was set", function()
    bash:run("shopt -u expand_aliases")
    assert.equal(1, bash:run("shopt -q expand_aliases; exit").exitCode)
    assert.equal(1, bash:run("shopt -q expand_aliases").exitCode)
  end)

  it("set -r lasts one call, and the notice says why", function()
    bash:run("A=1")
    local result = bash:run("set -r; A=2; echo ran")
    expect.fields({ stdout = "ran\n", exitCode = 0 }, result)
    expect.contains(result.text, "`set -r` lasts one call")
    expect.lacks(result.text, "its last calls")
    expect.fields({ stdout = "1\n", notices = {} }, bash:run("cd .; echo $A"))
  end)

  it("words that only look like commands bring no notice", function()
    assert.same({}, bash:run("echo 'a; top of file'; false").notices)
    bash:run("echo ulimit -n 9; (ulimit -n 99); : <<END\nexec 3>log; coproc cat\nEND")
    assert.same({}, bash:run("exit").notices)
    expect.lacks(bash:run("echo 'exec 3>log'; kill -9 $$").text, "descriptor")
  end)
end)

describe("an engine with few descriptors #linux", function()
  local function exec_with(limit)
    local world = scratch.world()
    local argv = { "prlimit", "--nofile=" .. limit, program.pinsh, "exec", "-c", "echo ran" }
    return program.run(argv, { cwd = world.work })
  end

  it("raises its shell's soft limit, or else names the cause", function()
    assert.equal("ran\n", exec_with("32:1024").stdout)
    expect.contains(exec_with("32:32").stderr, "a shell needs 33 descriptors, and ulimit -n is 32")
  end)
end)

describe("what shell.startup set", function()
  it("stays, through a call that changes it and through a new shell", function()
    local bash = shell.open({ startup = "set -Eeuo pipefail; IFS=:; trap 'echo E' ERR" })
    local CHECK = 'f() { false; :; }; f; shopt -qo pipefail && echo $IFS. "$IFS"'
    bash:run("set -e +E +o pipefail; IFS=,; trap - ERR")
    assert.equal("E\n . :\n", bash:run(CHECK).stdout)
    assert.same({}, bash:run("exit").notices)
    assert.equal("E\n . :\n", bash:run(CHECK).stdout)
    assert.equal("E\n . :\n", bash:run(CHECK, as_job()).stdout)
  end)

  for _, restoreState in ipairs({ true, false }) do
    it(("has its trap on EXIT run once, at reset or the end (restoreState %s)"):format(restoreState), function()
      local bash = shell.open({ startup = "A=startup; trap 'echo $A >>~/ended' EXIT", restoreState = restoreState })
      local function ended()
        return fs.read(bash.home .. "/ended")
      end
      assert.equal("own\n", bash:stdout("trap 'echo own' EXIT; A=first"))
      assert.is_nil(ended())
      bash:run("A=second", { reset = true })
      assert.equal("first\n", ended())
      bash:run("exit")
      assert.equal("first\n", ended())
      bash:close()
      assert.equal("first\nsecond\n", ended())
    end)
  end
end)
