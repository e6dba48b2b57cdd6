-- Inert commands take a shorter way through the shell, which must not show.
local expect = require("spec.support.expect")
local shell = require("spec.support.shell")

describe("an inert command", function()
  local function opened(first)
    local bash = shell.open()
    bash:stdout(first or ":")
    return bash
  end

  for _, command in ipairs({
    "echo out; echo err >&2; false",
    "true\n\nno-such-program",
    "echo $LINENO\necho $LINENO $-",
    "echo $_",
    "ls /dev/fd/3?",
    "echo lost >&31",
    "echo *.none\necho after",
    "echo a >no/such/folder",
    "cat",
    "false | true | cat",
    "! true",
    "echo 'é' # comment",
    "echo " .. ("long "):rep(150),
  }) do
    it("gives what an ordinary call gives: " .. command:sub(1, 40), function()
      local bash, results = opened("shopt -s failglob"), {}
      for index, written in ipairs({ command, command .. " # (ordinary)" }) do
        bash:run(": before")
        local result = bash:run(written)
        local after = bash:stdout('echo "$? ${PIPESTATUS[*]} $_"')
        results[index] = { result.exitCode, result.stdout, result.stderr, result.pipeStatus or false, after }
      end
      assert.same(results[2], results[1])
    end)
  end

  it("leaves the aliases, the directory and the history to the calls after it", function()
    local bash = opened("mkdir sub; cd sub; alias hi='echo hi'")
    expect.fields({ cwd = bash.work .. "/sub", exitCode = 1 }, bash:run("false"))
    assert.equal("alias\n", bash:stdout("type -t hi"))
    bash:run("true")
    assert.matches("expand_aliases", bash:stdout("echo $BASHOPTS"))
    assert.matches("^hi\n.* false\n.* true\n", bash:stdout("hi; history"))
  end)

  it("passes on an exported BASHOPTS whole, and nothing of ours under set -a", function()
    local bash = opened("set -a")
    assert.equal("", bash:stdout("bash -c 'declare -f'"))
    bash:run("set +a; export BASHOPTS")
    assert.matches("on", bash:stdout("bash -c 'shopt expand_aliases'"))
  end)

  it("does not get the stdin of the one before", function()
    local bash = opened()
    bash:stdout("true", { stdin = "unread" })
    assert.equal("", bash:stdout("cat"))
  end)
end)
