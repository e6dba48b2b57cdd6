-- Rules in a real session. `touch` stands in for a dangerous program.
local Process = require("pinsh.script.process")
local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local rules = require("spec.support.rules")
local scratch = require("spec.support.scratch")
local shell = require("spec.support.shell")

local NO_TOUCH = 'return { id = "no-touch", when = { program = "touch", words = { "x" } }, deny = "Leave x alone." }'

local function assert_denied(result, part)
  assert.equal("COMMAND_DENIED", result.code, result.text)
  expect.contains(result.message, part)
end

describe("a guard", function()
  it("denies with its text, and nothing of the call has run or changed", function()
    local bash = rules.open({ ["a.lua"] = NO_TOUCH })
    bash:run("kept=1; (exit 7)")
    for _, arguments in ipairs({ {}, { reset = true }, { run_in_background = true }, { terminal = true } }) do
      local refusal = bash:run("echo >before; kept=2; touch x", arguments)
      assert_denied(refusal, "")
      assert.equal("Leave x alone. (rule no-touch) Nothing was run.", refusal.message)
    end
    assert.equal("7 1\n", bash:stdout("echo $? $kept"))
    assert.same({ {}, "(no jobs)" }, { fs.list(bash.work), bash:call("job_list", {}).text })
  end)

  it("sees through the session's variables, aliases and functions, also in the shell after a timeout", function()
    local bash = rules.open({ ["a.lua"] = NO_TOUCH })
    assert(fs.write(bash.work .. "/lib", 'sourced() { touch "$1"; }'))
    bash:stdout([[p=$'touch\nx'; list=(touch 'x'); alias t='touch'; f() { g "$@"; }; g() { touch $2; }; . ./lib]])
    for _ = 1, 2 do
      for _, command in ipairs({ "$p", '"${list[@]}"', "t x", "f a x", "sourced x" }) do
        assert_denied(bash:run(command), "Leave x alone.")
      end
      bash:interrupt(":")
    end
    assert.equal("", bash:stdout("f() { :; }; f a x"))
    assert.equal(127, bash:run("g a x", { reset = true }).exitCode)
  end)

  it("sees the first function or alias of a session, however it came about", function()
    for _, definition in ipairs({ "t() { touch x; }", ". ./lib", "$(echo .) ./lib", "BASH_ALIASES[t]='touch x'" }) do
      local bash = rules.open({ ["a.lua"] = NO_TOUCH })
      assert(fs.write(bash.work .. "/lib", "t() { touch x; }"))
      for _, command in ipairs({ "true", "true", definition, "true" }) do
        bash:stdout(command)
      end
      assert_denied(bash:run("t"), "Leave x")
    end
  end)

  it("sees what shell.startup defines, in a first call of any kind", function()
    local library = scratch.folder({ lib = "sourced() { touch x; }" }) .. "/lib"
    local startup = ("alias t='touch x'; . '%s'"):format(library)
    for _, arguments in ipairs({ {}, { run_in_background = true }, { reset = true } }) do
      local bash = rules.open({ ["a.lua"] = NO_TOUCH }, { startup = startup })
      assert_denied(bash:run("sourced", arguments), "Leave x")
      assert_denied(bash:run("t", arguments), "Leave x")
    end
  end)

  it("sees what a shell gets as stdin, and refuses a text that is too deep to read", function()
    local bash = rules.open({ ["a.lua"] = NO_TOUCH })
    assert_denied(bash:run("bash", { stdin = "touch x\n" }), "Leave x")
    assert_denied(bash:run(("( "):rep(70) .. "touch x" .. (" )"):rep(70)), "nested too deeply")
  end)

  it("asks once, with the command, its folder and every reason", function()
    local bash = rules.open({
      ["a.lua"] = 'return { when = { program = "echo" }, ask = "It is loud." }',
      ["b.lua"] = 'return { when = { words = { "hi" } }, ask = "It greets" }',
    })
    local yes, no = rules.answering("allowed-once"), rules.answering("rejected")
    assert.equal("hi\nhi\n", bash:stdout("echo hi; echo hi", nil, yes))
    assert.equal(1, #yes.questions)
    for _, part in ipairs({ "echo hi; echo hi", bash.work, "It is loud. (rule a) It greets. (rule b)" }) do
      expect.contains(yes.questions[1], part)
    end
    assert_denied(bash:run("echo >x", nil, no), "It is loud.")
    assert_denied(bash:run("echo >x"), "nobody can be asked")
    assert.same({}, fs.list(bash.work))
  end)

  it("that denies wins over one that asks, and so does a client's rule", function()
    local bash = rules.open({ ["a.lua"] = 'return { when = {}, ask = "Always." }', ["b.lua"] = NO_TOUCH })
    local yes = rules.answering("allowed-once")
    assert_denied(bash:run("touch x", nil, yes), "Leave x")
    function yes.permissions(words)
      return words[1] == "touch" and { decision = "deny", rule = "Bash(touch *)", reason = "Denied." } or nil
    end
    assert_denied(bash:run("env A=1 touch y", nil, yes), "Denied.")
    assert.same({}, yes.questions)
  end)

  it("judges each line that is typed to a shell on a terminal #linux", function()
    local bash = rules.open({ ["a.lua"] = NO_TOUCH })
    local id = bash:run("bash --norc", { terminal = true }).jobId
    local function type_in(text, keys, wanted)
      return bash:call("job_input", { job_id = id, text = text, keys = keys, ["until"] = wanted })
    end
    assert_denied(type_in("touch x\n"), "Leave x")
    type_in("name=x\n")
    assert_denied(type_in("touch $name", { "enter" }), "Leave x")
    type_in("touch \\\n")
    assert_denied(type_in("x\n"), "Leave x")
    type_in("", { "ctrl-c" })
    type_in("tou")
    type_in("ch xy", { "backspace" })
    assert_denied(type_in("", { "enter" }), "Leave x")
    type_in("z; echo $((6 * 7))\n", nil, "42")
    assert.same({ "xz" }, fs.list(bash.work))
  end)

  it("leaves alone what is typed to another program #linux", function()
    local bash = rules.open({ ["a.lua"] = NO_TOUCH })
    local id = bash:run("read -r line; echo got $line", { terminal = true }).jobId
    expect.contains(bash:call("job_input", { job_id = id, text = "touch x\n", ["until"] = "got" }).text, "got touch x")
  end)
end)

describe("a deployer's function", function()
  local started
  before_each(function()
    started = 0
    scratch.replace(Process, "start", function(start, ...)
      started = started + 1
      return start(...)
    end)
  end)

  it("runs only after a match, in one lasting process without io or os", function()
    local bash = rules.open({
      ["a.lua"] = [[local count = 0
        return { when = { program = "echo" }, deny = function(call, shell)
          count = count + 1
          if call.command.words[1] == "no" then
            return table.concat({ count, type(io), type(os), shell.variable("A", call.command), shell.text() }, " ")
          end
        end }]],
      ["b.lua"] = NO_TOUCH,
    })
    bash:stdout("true")
    assert_denied(bash:run("touch x"), "Leave x")
    assert.equal(0, started)
    assert.equal("yes\n", bash:stdout("echo yes"))
    assert_denied(bash:run("A=b echo no"), "2 nil nil b A=b echo no")
    assert.equal(1, started)
  end)

  it("may use helpers, its own and the shipped ones", function()
    local bash = rules.open({
      ["a.lua"] = [[local name, wording = require("helpers.name"), require("helpers.wording")
        return { when = { program = name }, deny = function() return wording.quote("a b") end }]],
      ["helpers/name.lua"] = 'return "touch"',
    })
    assert_denied(bash:run("touch x"), "'a b'")
  end)

  for body, problem in pairs({
    ['error("oops")'] = "a.lua:1: oops",
    ["while true do end"] = "still running after 2 s",
    ["return true"] = "must give a text or nil",
    ["return shell.file()"] = "shell.file needs a text",
  }) do
    it("refuses as a guard after " .. body, function()
      local rule = 'return { when = { program = "touch" }, ask = function(_, shell) %s end }'
      local bash = rules.open({ ["a.lua"] = rule:format(body) })
      assert_denied(bash:run("touch x", nil, rules.answering("allowed-once")), problem)
      assert.equal("", bash:stdout("true"))
    end)
  end

  it("is logged once if it fails as a hint", function()
    local bash = rules.open({ ["a.lua"] = 'return { when = {}, hint = function() error("oops") end }' })
    assert.same({ {}, {} }, { bash:run("true").notices, bash:run("true").notices })
    assert.same({ "The rule a failed: a.lua:1: oops" }, bash.log)
  end)
end)

describe("the catalog of rules", function()
  for source, problem in pairs({
    ['return { when = { program = "a" } deny = "x" }'] = "a.lua:1: '}' expected",
    ['return { when = { programme = "a" }, deny = "x" }'] = 'no condition "programme"',
    ['return { when = { program = "a" }, denny = "x" }'] = 'no field "denny"',
    ['return { when = { words = "push" }, deny = "x" }'] = "when.words must be a list",
    ['return { when = { failed = true }, ask = "x" }'] = "only after the call",
    ['return { deny = "x" }'] = "needs a table `when`",
    ['os.exit() return { when = {}, deny = "x" }'] = "global 'os'",
    ['local s = "x" while true do s = s .. s end return { deny = s }'] = "memory",
    [""] = "must return a table",
  }) do
    it("refuses every command until this is mended: " .. source, function()
      local bash = rules.open({ ["a.lua"] = source })
      assert_denied(bash:run("true"), problem)
      assert(fs.write(bash.folder .. "/a.lua", NO_TOUCH))
      assert.equal("", bash:stdout("true"))
    end)
  end

  it("only logs a hint that does not load", function()
    local bash = rules.open({ ["a.lua"] = 'return { when = {}, hint = "x"' })
    assert.same({ "", "", 1 }, { bash:stdout("true"), bash:stdout("true"), #bash.log })
  end)

  it("takes a file with a byte order mark and CRLF, and passes over a spec", function()
    local bash = rules.open({ ["A.LUA"] = "\u{FEFF}-- x\r\n" .. NO_TOUCH .. "\r\n", ["a_spec.lua"] = "it()" })
    assert_denied(bash:run("touch x"), "Leave x")
  end)

  it("lets a later id replace an earlier one, and shell.disable turn one off", function()
    local command = "echo 'not a tty' >&2; false"
    assert.equal(1, #shell.open():run(command).notices)
    assert.same({}, shell.open({ disable = { "needs-terminal", "lost-backslash", "output-go" } }):run(command).notices)
    local own = rules.open({ ["a.lua"] = 'return { id = "needs-terminal", when = { failed = true }, hint = "Ours." }' })
    assert.same({ "Ours." }, own:run(command).notices)
  end)

  it("names a misspelt id, and a folder that is missing", function()
    expect.refusal(shell.open({ disable = { "needs-termnial" } }):run("true"), "INVALID_CONFIG", "needs-termnial")
    expect.refusal(shell.open({ rules = { "/no/such" } }):run("true"), "INVALID_CONFIG", "/no/such")
  end)
end)

describe("a hint", function()
  local LOGIN = 'return { when = { failed = true, output = { "E401", "E403" } }, hint = "Log in." }'

  it("follows a failure with its text, in a call, behind a filter and in a job", function()
    local bash = rules.open({ ["a.lua"] = LOGIN })
    assert.same({ "Log in." }, bash:run("echo npm e403 >&2; false").notices)
    assert.same({ {}, {} }, { bash:run("echo E401").notices, bash:run("echo E404; false").notices })
    expect.contains(bash:run("(echo E401; echo more; exit 1) | tail -1").text, "Log in.")
    local id = bash:run("echo E401; false", { run_in_background = true }).jobId
    expect.contains(bash:call("job_output", { job_id = id, wait = true }).text, "Log in.")
  end)

  it("takes the doctor's place, unless it is a fallback", function()
    local bash = rules.open({
      ["a.lua"] = LOGIN,
      ["b.lua"] = 'return { when = { exitCode = 3 }, fallback = true, hint = "Perhaps." }',
    })
    function bash.engine.diagnose(_, failure)
      return failure.output:find("known") and "The doctor's." or nil
    end
    assert.same({ "Log in." }, bash:run("echo E401 known; (exit 3)").notices)
    assert.same({ "The doctor's." }, bash:run("echo known; (exit 3)").notices)
    assert.same({ "Perhaps." }, bash:run("(exit 3)").notices)
  end)
end)
