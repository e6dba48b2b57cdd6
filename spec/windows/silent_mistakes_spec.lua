-- Mistakes that Windows lets pass without an error. Each is made for real, and then the advice of its hint is followed.
local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local shell = require("spec.support.shell")
local uv = require("luv")

local function add_to_path(folder)
  scratch.env({ PATH = uv.os_getenv("PATH", 32768) .. ";" .. folder:gsub("/", "\\") })
end

describe("a mistake that gives no error on Windows #windows", function()
  local bash
  before_each(function()
    bash = shell.open()
  end)

  local function write(name, content)
    assert(fs.make_folders((bash.work .. "/" .. name):match("^(.*)/")) and fs.write(bash.work .. "/" .. name, content))
  end

  local function only_hint(command)
    local result = bash:run(command)
    assert.equal(1, #result.notices, result.text)
    return result.notices[1], result
  end

  local function assert_works(command, stdout)
    local result = bash:run(command)
    assert.same({ stdout, {} }, { result.stdout:match("([^\r\n]*)%s*$"), result.notices }, result.text)
  end

  it("is named when ln -s has made a copy", function()
    write("dir/file", "old")
    assert.matches("made link a copy.* mklink //J '.*\\link' '.*\\dir'$", (only_hint("ln -s dir link")))
    local advice = only_hint("mkdir into; ln -s ../dir/file into/file"):match("hard link: (.*)")
    assert_works(("rm into/file; %s; echo new >dir/file; cat into/file"):format(advice), "new")
    assert.same({}, bash:run("ln -s dir/file link/file").notices)
  end)

  it("is named when cmd has read the argument of a batch file", function()
    write("t.cmd", '@node -p "process.argv[1]" -- %*\r\n')
    for _, argument in ipairs({ "pkg@^1.2.0", "a&ver", "a|ver" }) do
      local hint, result = only_hint(("./t.cmd '%s'"):format(argument))
      assert.not_equal(argument .. "\n", result.stdout)
      assert_works(hint:match("quotes: (.*)"), argument)
    end
    assert_works("./t.cmd 'a & b'", "a & b")
    expect.contains(only_hint("npm.cmd --version 'pkg@^1'"), "Run npm instead")
  end)

  it("is named when a program gets its arguments in the system's code page", function()
    local narrow = ("'%s/bin/describe-error.exe' 2"):format(program.root)
    assert.matches(
      "^describe%-error gets its arguments in code page %d+.* '你好' did not",
      (only_hint(narrow .. " '你好'"))
    )
    write("你好.txt", "")
    assert.same({}, bash:run(narrow .. " 你好.txt").notices)
    assert_works("node -p 'process.argv[1]' 你好", "你好")
    assert_works("python -c 'import sys; print(sys.argv[1])' 你好", "你好")
    assert_works("echo 你好 | cat", "你好")
  end)

  it("is named when it is another shell's syntax", function()
    for command, advice in pairs({
      ["mkdir -p %APPDATA%/x"] = '"$APPDATA"',
      ['echo "%userprofile%"'] = '"$USERPROFILE"',
      ["set A=1 && node -v"] = "export A=",
      ["cd /d C:/windows"] = "leave out the /d",
      ["echo $env:PATH"] = "Write $PATH",
    }) do
      expect.contains(only_hint(command), advice)
    end
    for _, command in ipairs({
      "cmd //c echo %APPDATA%",
      "echo '%APPDATA% $env:A'",
      "printf %s%d%s a 1 b",
      "set -- A=1",
    }) do
      assert.same({}, bash:run(command).notices, command)
    end
  end)

  it("is named when an npm script is written for sh", function()
    write("package.json", [[{"scripts": {"a": "FOO=1 node -p process.env.FOO", "b": "echo $OS", "c": "node -p 1"}}]])
    local run = "npm.cmd run --no-update-notifier "
    local setting = only_hint(run .. "a"):match("does not know FOO=1%. Put (%S+) before")
    assert_works(setting .. " " .. run .. "a", "1")
    expect.contains(only_hint(run .. "b"), "does not know $OS")
    assert_works(run .. "c", "1")
  end)

  it("is named when an exit code is too large for bash, in a job too", function()
    for code, said in pairs({
      ["256"] = "code 256, which bash sees as 0.",
      ["-1"] = "code -1, which bash sees as 127.",
      ["0xC0000409 | 0"] = "code 0xC0000409 (abort() or a failed security check), which bash sees as 127.",
    }) do
      local hint, result = only_hint(("node -e 'process.exit(%s)'"):format(code))
      assert.equal("node.exe exited with " .. said, hint)
      assert.equal(tonumber(said:match("(%d+)%.$")), result.exitCode)
    end
    assert.same({}, bash:run("node -e 'process.exit(255)'").notices)
    expect.contains(only_hint("node -e 'process.exit(256)'; exit"), "code 256")
    local id = bash:run("node -e 'process.exit(512)'", { run_in_background = true }).jobId
    expect.contains(bash:call("job_output", { job_id = id, wait = true }).text, "code 512")
  end)

  it("is named when a container is given the id of nobody", function()
    local hint, result = only_hint('docker() { echo "$3"; }; docker run -u "$(id -u)" image')
    assert.equal("4294967295\n", result.stdout)
    expect.contains(hint, "`id -u` is 4294967295")
    assert_works("docker run -u 1000 image sh -c 'echo $(id -u)'", "1000")
  end)

  it("is named when a stopped call has left git's lock", function()
    write("repo/.git/HEAD", "")
    assert.not_matches("lock", bash:interrupt("cd repo").text)
    local advice = bash:interrupt("cd repo; >.git/index.lock").text:match("remove it: (rm '.-')")
    assert.equal("HEAD\n", bash:stdout(advice .. "; ls repo/.git"))
  end)

  -- A real machine may have these tools on its saved PATH.
  describe("but a tool that the payload lacks #wine", function()
    it("is found in the user's Git", function()
      local git = scratch.folder({ ["cmd/git.exe"] = "", ["usr/bin/x"] = "", ["ucrt64/bin/x"] = "", ["etc/x"] = "" })
      local payload = program.root .. "/share/pinsh/payload/win32-x64/usr/bin/"
      assert(fs.copy(payload .. "cygpath.exe", git .. "/usr/bin/perl.exe"))
      assert(fs.copy(payload .. "msys-2.0.dll", git .. "/usr/bin/msys-2.0.dll"))
      assert(fs.copy(program.pinsh, git .. "/ucrt64/bin/openssl.exe"))
      scratch.env({ PATH = (git .. "/cmd;C:/windows/system32"):gsub("/", "\\") })
      assert_works(only_hint("perl -v"):match("Run it as: (.*)%.%.%.") .. ("-u '%s/etc'"):format(git), "/etc")
      assert.matches(
        "^pinsh %d",
        bash:stdout(only_hint("openssl version"):match("Run it as: (.*)%.%.%.") .. "--version")
      )
      expect.contains(only_hint("absent-tool"), "neither in the pinned bash nor on PATH")
    end)

    it("gets its install line", function()
      scratch.env({ PATH = "C:\\windows\\system32" })
      expect.contains(only_hint("echo {} | jq ."), "winget install jqlang.jq")
    end)

    it("is found as a script with no ending, in a folder that is new on PATH", function()
      bash:run(":")
      add_to_path(scratch.folder({ fresh = "#!/bin/sh\necho hi" }))
      assert_works(only_hint("fresh"):match("export .*") .. "; fresh", "hi")
    end)
  end)
end)
