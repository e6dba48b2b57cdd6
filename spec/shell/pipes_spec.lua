local async = require("pinsh.async")
local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local program = require("spec.support.program")
local shell = require("spec.support.shell")

local BUILD = "(echo 'error: boom'; seq 300; exit 3)"

-- More than a pipe holds, so it ends only once pinsh's copier runs, however long that took to start.
local PIPEFUL = "seq 30000"

local function file_in(text)
  return fs.read((assert(text:match(" of it [isare]+ in (.-)[%).]+[:%]]"), text)))
end

describe("a pipeline whose earlier stage fails", function()
  local bash
  before_each(function()
    bash = shell.open()
  end)

  it("keeps bash's output and exit code, and a notice has the code, the hidden error and a file", function()
    local result = bash:run(BUILD .. " | tail -2")
    expect.fields({ stdout = "299\n300\n", stderr = "", exitCode = 0, pipeStatus = { 3, 0 } }, result)
    assert.equal(1, #result.notices)
    expect.contains(result.text, "`" .. BUILD .. "` failed with exit code 3")
    expect.contains(result.text, "error: boom\n")
    assert.equal(bash:run(BUILD).stdout, file_in(result.text))
    assert.is_nil(bash:run("true").pipeStatus)
  end)

  it("shows at most 2,000 bytes of what grep hid", function()
    local result = bash:run("(seq 50000; echo 'error: boom'; seq 50000; exit 2) | grep 49999")
    assert.equal("49999\n49999\n", result.stdout)
    expect.contains(result.text, "error: boom\n")
    assert.is_true(#result.notices[1]:match("\n(.*)") <= 2000)
    assert.equal(2 * 288894 + 12, #file_in(result.text))
  end)

  it("shows what was hidden inside a substitution too", function()
    local result = bash:run(('echo "last: $( %s | tail -1)"; echo on'):format(BUILD))
    expect.fields({ stdout = "last: 300\non\n", pipeStatus = { 3, 0 } }, result)
    expect.contains(result.notices[1], "\nerror: boom\n")
  end)

  it("names no file when nothing was hidden", function()
    local result = bash:run("(echo one; exit 3) | tail -5")
    assert.same({ "`(echo one; exit 3)` failed with exit code 3, before `| tail -5`." }, result.notices)
  end)

  for _, place in ipairs({
    "%s; echo after",
    "%s && echo after",
    "cd . && %s # why\n\n",
    "(%s)",
    "{ %s; } 2>&1",
    "x=$(%s)",
    'echo "`%s`"',
    "if %s; then :; fi",
    "! %s",
    "for i in 1 2; do %s; done",
    "f() { %s; }; f",
    "%s; (echo after)",
    "%s; echo a | while read; do :; done",
    "true | cat; %s; true | cat",
    "set -e; %s",
    "%s; exit",
    "cat <<END\n$(%s)\nEND",
    "cat <<END >/dev/null\ntext\nEND\n%s",
  }) do
    it("is found in " .. place, function()
      bash:run("fail() { return $1; }")
      for _, arguments in ipairs({ {}, { run_in_background = true, yieldMs = 60000 } }) do
        local result = bash:run(place:format("fail 3 | cat"), arguments)
        assert.same({ 3, 0 }, result.pipeStatus)
        assert.same({ "`fail 3` failed with exit code 3, before `| cat`." }, result.notices)
      end
    end)
  end

  it("is told apart from its neighbours, and pipeStatus is the last one's", function()
    local result = bash:run([[
      (echo 'error: one'; seq 9; exit 3) | tail -1; (seq 9) | tail -1
      true | (echo 'error: two'; seq 9; exit 4) | tail -1; true | cat]])
    expect.fields({ stdout = "9\n9\n9\n", pipeStatus = { 0, 4, 0 } }, result)
    assert.equal(2, #result.notices)
    assert.matches("^`%(echo 'error: one'.* code 3,.*error: one\n", result.notices[1])
    assert.matches("^`%(echo 'error: two'.* code 4,.*error: two\n", result.notices[2])
  end)

  it("is found behind an alias", function()
    bash:run("alias build='false -x'")
    expect.contains(bash:run("build all | cat; :").text, "`build all` failed with exit code 1")
  end)

  it("is still told when a later command times out", function()
    expect.contains(bash:interrupt(BUILD .. " | tail -1").text, "error: boom\n")
  end)

  it("gets the hints of any failure, from the hidden part too", function()
    local result = bash:run("(echo 'the input device is not a TTY'; seq 9; exit 1) | tail -1")
    expect.contains(result.text, "`terminal: true`")
  end)

  it("keeps to maxSpillBytes", function()
    local small = shell.open({ maxSpillBytes = 4096 })
    local result = small:run("(echo 'error: boom'; seq 50000; exit 3) | tail -1")
    expect.fields({ stdout = "50000\n", pipeStatus = { 3, 0 } }, result)
    expect.contains(result.text, "the first maxSpillBytes")
    assert.equal(4096, #file_in(result.text))
  end)
end)

describe("a pipeline", function()
  local bash
  before_each(function()
    bash = shell.open()
  end)

  for _, command in ipairs({
    "seq 9 | tail -1",
    "yes | head -1",
    "seq 900000 | grep -q 1",
    "echo a | grep b | cat",
    "(cd . && echo a | grep b) | cat; :",
    "for f in a b; do [ -e $f ] && echo $f; done | cat",
    "command -v absent | cat",
    "true | false",
    "false | cat & wait",
    "echo 'false | cat' >s; . ./s; true | cat; :",
    "(echo 'write error: Broken pipe' >&2; exit 1) | head -1",
  }) do
    it("adds nothing to " .. command, function()
      local result = bash:run(command)
      assert.same({}, result.notices)
      assert.is_nil(result.pipeStatus)
    end)
  end

  it("adds nothing when git's or xargs' 1 is an answer #linux", function()
    bash:stdout("git init -q . && echo a >a && git add a && echo b >a")
    assert.same(
      {},
      bash:run("git -C . diff --exit-code | cat; ls | xargs -n 1 grep z | cat; cmp a /dev/null | cat").notices
    )
    assert.same({ 128, 0 }, bash:run("git show absent | cat").pipeStatus)
  end)

  -- The same text is given to a plain bash.
  for _, command in ipairs({
    ': first; seq 3 | tail -1; echo "$? ${PIPESTATUS[*]} $_ $!"',
    ': last; (exit 3) | tail -1; echo "$? ${PIPESTATUS[*]} $_"',
    'f() { false | tail -1; }; f; echo "$? ${PIPESTATUS[*]}"; declare -f f',
    "seq 3 | while read -r n; do echo $n | grep 2; done; echo $?",
    "set -eu; false | tail -1; echo on; seq 3 | grep 4; echo off",
    "set -o pipefail; (exit 3) | tail -1; echo $?",
    "trap 'echo \"E $BASH_COMMAND\"' ERR; seq 3 | grep 4; echo on",
    "trap 'echo D' DEBUG; seq 3 | tail -1; echo on",
    "(trap 'echo bye' EXIT; seq 3 | tail -1); echo on",
    "seq 3 | tail -1; type -t tail; declare -F; trap; echo ${-//[^T]/}",
    "echo 'g() { :; }; f() { trap \"echo R\" RETURN; g; echo body; }' >s; . ./s; seq 3 | tail -1; f",
    "IFS=; seq 3 | tail -1; set -a; seq 3 | tail -1; env | grep __pin; echo on",
    "cat <<END | tail -1\none\ntwo | tail\nEND",
    "seq 3 |\n  # why\n  tail -1 >out; cat out",
    "tail() { echo mine; }; seq 3 | tail -1",
    'echo "${A:-$(seq 3 | tail -1)}" $(($(seq 4 | tail -1) + 1)) "${PWD+"$(seq 6 | grep 6)"}"; a=($(seq 7 | tail -2))',
    'x=$(cat <<END | tail -1\none\ntwo\nEND\n); while read -r y; do echo "$x $y"; done < <(seq 3 | tail -2)',
  }) do
    it("has the output and the exit code of plain bash in " .. command, function()
      local plain = bash:run('"$BASH" -c "$(cat)"', { stdin = command })
      expect.fields({ stdout = plain.stdout, stderr = plain.stderr, exitCode = plain.exitCode }, bash:run(command))
    end)
  end

  it("breaks the pipe at once when its filter has not read it #linux", function()
    bash:run("echo x >file; (sleep 1; echo late; echo >went-on) | grep x file")
    assert.same({ "file" }, fs.list(bash.work))
  end)

  it("shows only its own commands under set -x", function()
    local lines = {}
    for line in bash:run("set -x; seq 3 | tail -1; :").stderr:gmatch("[^\n]+") do
      table.insert(lines, line)
    end
    table.sort(lines)
    assert.same({ "++ :", "++ seq 3", "++ tail -1" }, lines)
  end)

  it("leaves nothing that a later call can see", function()
    local DUMP = 'set; trap; shopt -o; ls "$TMPDIR"/..'
    for _, ending in ipairs({ "", "; exit" }) do
      bash:run("seq 9 | tail -1; (seq 9 | grep 1)" .. ending)
      local dump = bash:stdout(DUMP)
      for _, trace in ipairs({ "__pinsh", "hidden-", "trace-", "functrace      \ton", "trap -- " }) do
        expect.lacks(dump, trace)
      end
    end
  end)

  it("leaves its codes in PIPESTATUS for the next call", function()
    bash:run("(exit 3) | cat")
    expect.fields({ stdout = "3 0 0\n", notices = {} }, bash:run("echo ${PIPESTATUS[*]} $?"))
    bash:run("! true | (exit 4)")
    assert.equal("0 4 0\n", bash:stdout("echo ${PIPESTATUS[*]} $?"))
    assert.equal("0\n", bash:stdout("echo ${PIPESTATUS[*]}"))
  end)

  it("that was slow and succeeded names the file in one line", function()
    local result = bash:run("(" .. PIPEFUL .. "; sleep 2.2) | tail -1")
    expect.fields({ stdout = "30000\n", exitCode = 0 }, result)
    assert.is_nil(result.pipeStatus)
    assert.matches("^[^\n]*$", result.notices[1])
    bash:stdout(PIPEFUL .. " >all")
    assert.equal(fs.read(bash.work .. "/all"), file_in(result.text))
  end)

  it("gives its output so far when it is stopped", function()
    local cancel = async.event()
    local finish = bash:start("(echo locked; sleep 99) | tail", nil, { cancel = cancel })
    program.eventually(function()
      for _, name in ipairs(fs.list_files(bash.temp)) do
        if name:find("hidden%-%d+$") and fs.read(bash.temp .. "/" .. name) == "locked\n" then
          return true
        end
      end
    end, "the copier's file")
    cancel:fire()
    local result = finish()
    expect.contains(result.text, "before `tail`:\nlocked")
    expect.lacks(result.text, "failed with")
    expect.lacks(result.text, "(no output)")
  end)

  for _, arguments in ipairs({ {}, { run_in_background = true } }) do
    it("is seen into by until, and tells its failure as a job", function()
      arguments["until"] = "ready"
      local command = "(echo 'error: boom'; echo ready; until [[ -e go ]]; do sleep .05; done; seq 9; exit 3) | tail -1"
      local result = bash:run(command, arguments)
      expect.fields({ status = "running", stdout = "" }, result)
      expect.contains(result.text, '"ready" was seen')
      expect.contains(result.text, "before `tail -1`:\nerror: boom\nready")
      assert(fs.write(bash.work .. "/go", ""))
      local ended = bash:call("job_output", { job_id = result.jobId, wait = true })
      expect.fields({ stdout = "9\n", exitCode = 0, pipeStatus = { 3, 0 } }, ended)
      assert.matches("exit code 3.*error: boom\n", ended.text)
    end)
  end
end)
