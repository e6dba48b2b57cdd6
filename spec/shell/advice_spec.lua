-- The shipped hints of both systems, each after the real failure.
local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local program = require("spec.support.program")
local rules = require("spec.support.rules")
local shell = require("spec.support.shell")

local function hints_suite(open)
  local bash
  before_each(function()
    bash = open()
  end)

  local function only_hint(command)
    local result = bash:run(command)
    assert.equal(1, #result.notices, result.text)
    return result.notices[1]
  end

  local function assert_silent(command)
    assert.same({}, bash:run(command).notices, command)
  end

  it("names the session's job that holds a port, or may hold a file", function()
    local listen = [[node -e 'net.createServer().listen(%s, "127.0.0.1", function () {
      console.log("port", this.address().port, "up") })']]
    assert_silent("echo EBUSY >&2; false")
    local job = bash:run(listen:format(0), { run_in_background = true, ["until"] = "up", yieldMs = 60000 })
    local port = job.text:match("port (%d+) up")
    expect.contains(only_hint(listen:format(port)), ("Port %s is held by your own %s (node -e"):format(port, job.jobId))
    expect.contains(only_hint("echo Address already in use >&2; false " .. port), job.jobId)
    assert_silent("echo listen EADDRINUSE :::11 >&2; false")
    expect.contains(only_hint("echo 'EBUSY: resource busy or locked' >&2; false"), job.jobId)
  end)

  it("finds a tool in node_modules/.bin above the directory", function()
    assert(fs.make_folders(bash.work .. "/node_modules/.bin"))
    assert(fs.write(bash.work .. "/node_modules/.bin/mytool", ""))
    expect.contains(only_hint("mkdir src; cd src; mytool --fix"), "npx mytool")
  end)

  it("names python3 where there is no python #linux", function()
    bash:stdout("mkdir bin; touch bin/python3; chmod +x bin/python3; PATH=$PWD/bin")
    expect.contains(only_hint("python -V; echo done"), "it has python3")
    assert_silent("pip -V")
  end)

  it("tells a script without its execute bit from another refusal #linux", function()
    bash:stdout("echo 'echo hi' >'a b.sh'")
    local hint = only_hint("'./a b.sh'")
    assert.equal("hi\n", bash:stdout(hint:match("`(.*)`") .. "; './a b.sh'"))
    assert_silent("echo './a b.sh: Permission denied' >&2; './a b.sh'")
  end)

  it("decodes git's octal names, but not a file's own text #linux", function()
    bash:stdout("git init -q; echo >需求.md")
    for _, command in ipairs({ "status", "status -s", "add .; git diff --cached --stat", "ls-files" }) do
      expect.contains(only_hint("git " .. command), "需求.md in octal")
    end
    assert_silent("git -c core.quotepath=off status")
    assert_silent([[echo '"\351\234\200"' >a; git add a; git diff --cached a]])
  end)

  it("says where git found no repository #linux", function()
    bash:stdout("git init -q")
    local hint = only_hint("(cd / && git status)")
    assert.equal(("git ran in /, which is not inside a repository. The workspace, %s, is one."):format(bash.work), hint)
    expect.contains(only_hint("git status -s; git -C /usr log"), "git ran in /usr,")
    assert_silent("git -C / status || true")
  end)
end

describe("a shipped hint", function()
  hints_suite(shell.open)
end)

describe("a deployer's copy of a shipped hint, in the sandbox, #linux", function()
  hints_suite(function()
    local copies, folder = {}, program.checkout .. "/checks/shell/"
    for _, name in ipairs(fs.list(folder)) do
      copies[name] = name:find("%.lua$") and fs.read(folder .. name) or nil
    end
    return rules.open(copies)
  end)
end)
