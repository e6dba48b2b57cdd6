local async = require("pinsh.async")
local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local path = require("pinsh.path")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local shell = require("spec.support.shell")
local system = require("pinsh.core.system")
local uv = require("luv")

describe("a win_bash session", function()
  it("refuses every mode but full access before anything exists, and names the way on", function()
    local bash = shell.open(nil, { host = "dsh" })
    for _, mode in ipairs({ "read-only", "workspace-write", "other", false }) do
      for _, background in ipairs({ false, true }) do
        local refusal = bash:run("echo >ran", { run_in_background = background }, { sandbox_mode = mode })
        expect.refusal(refusal, "SANDBOX_UNSUPPORTED", mode or "unknown", "`pwsh`")
      end
    end
    assert.same({ {}, {} }, { bash:folders(), fs.list(bash.work) })
  end)

  it("names the argument at fault", function()
    local bash = shell.open()
    expect.refusal(bash:call("win_bash", {}), "INVALID_ARGS", "command is required")
    expect.refusal(bash:call("win_bash", "{"), "INVALID_ARGS", "must be an object")
    expect.refusal(bash:run(":", { timeoutMs = "5s" }), "INVALID_ARGS", "timeoutMs must be an integer")
    expect.refusal(bash:run(":", { encoding = "ebcdic" }), "INVALID_ARGS", "encoding must be one of")
    expect.refusal(bash:run(":", { sandbox_permissions = "x" }), "INVALID_ARGS", "sandbox_permissions")
  end)

  it("clamps a call's time limit to the configured one", function()
    expect.contains(shell.open({ timeoutMs = 1000 }):run("sleep 99", { timeoutMs = 99000 }).text, "after 1000 ms")
  end)

  it("runs one command in a workdir, and goes back", function()
    local bash = shell.open()
    bash:run("mkdir -p a/b c; cd c; cd ../a")
    expect.fields({ stdout = "b\n", cwd = bash.work .. "/a" }, bash:run("echo ${PWD##*/}; cd /", { workdir = "b" }))
    assert.equal("a c\n", bash:stdout("echo ${PWD##*/} ${OLDPWD##*/}"))
    assert.equal(bash.work .. "/a", bash:run("exit", { workdir = "~" }).cwd)
    expect.refusal(bash:run("echo >ran", { workdir = "absent" }), "WORKDIR_NOT_FOUND", bash.work .. "/a/absent")
    expect.refusal(bash:run(":", { workdir = ("a/"):rep(50000) }), "WORKDIR_NOT_FOUND", "A path of ")
    assert.equal("b\n", bash:stdout("ls"))
  end)

  it("gives a command its stdin, for that call only", function()
    local bash = shell.open()
    assert.equal("a\0测\r\n", bash:stdout("cat", { stdin = "a\0测\r\n" }))
    assert.equal("one\n", bash:stdout("read x; echo $x", { stdin = "one\ntwo\n" }))
    assert.equal("", bash:stdout("cat"))
  end)

  it("runs its calls in order, and drops a cancelled one from the queue", function()
    local bash, cancel = shell.open(), async.event()
    local first = bash:start("until [[ -e go ]]; do sleep .05; done; A=1")
    local dropped, rest = bash:start("A=dropped", nil, { cancel = cancel }), {}
    for index = 1, 300 do
      rest[index] = bash:start("echo $((++A))")
    end
    cancel:fire()
    assert.equal("CANCELLED", dropped().code)
    assert.equal("other\n", bash:stdout("echo other; echo >go", nil, { session = "other" }))
    assert.equal(0, first().exitCode)
    for index, finish in ipairs(rest) do
      assert.equal(index + 1 .. "\n", finish().stdout)
    end
  end)

  it("answers its calls and removes its folder when it is disposed of", function()
    local bash = shell.open()
    bash:run(":", nil, { session = "other" })
    local running, queued = bash:start("echo so far; echo >ready; sleep 99"), bash:start(":")
    bash:await("ready")
    async.run(bash.engine.dispose, bash.engine, "spec")
    expect.fields({ stdout = "so far\n", exitCode = 130 }, running())
    assert.equal("CANCELLED", queued().code)
    assert.equal(1, #bash:folders())
    bash:close()
    assert.same({}, bash:folders())
  end)

  it("has pinsh's environment, made safe for a reader who cannot answer", function()
    local bash = shell.open()
    local startup = scratch.folder({ rc = "echo sourced" }) .. "/rc"
    scratch.env({ GIVEN = "测", PAGER = "less", TERM = "xterm", LC_ALL = "C", LANG = false, BASH_ENV = startup })
    local shown =
      bash:stdout('echo $GIVEN ${#GIVEN} $PAGER $GIT_PAGER $TERM $MSYSTEM $PYTHONIOENCODING $WSL_UTF8; bash -c ""')
    assert.equal("测 1 cat cat dumb MSYS utf-8 1\n", shown)
    -- On Windows, TMP stays the user's own, as MSYS makes it /tmp for all its processes.
    local tmp = system.platform == "win32" and "../temp" or "$TMPDIR"
    bash:stdout(("[[ $TMP -ef %s && $TEMP -ef $TMP && ${TMPDIR##*/} == tmp && ~ -ef ../home ]]"):format(tmp))
    expect.contains(bash:run("$EDITOR file").stderr, "no-editor-can-open")
  end)

  it("never runs a bash that is first on PATH, at any depth", function()
    local bash, fake = shell.open(), scratch.folder()
    for _, name in ipairs({ "bash", "sh" }) do
      assert(fs.write(fake .. "/" .. name, "#!/bin/sh\necho fake", { mode = tonumber("755", 8) }))
    end
    scratch.env({ PATH = fake .. path.list_separator .. uv.os_getenv("PATH", 32768) })
    assert.equal("1\n2\n3\n", bash:stdout("echo 1; bash -c 'echo 2'; sh -c 'echo 3'"))
  end)

  -- Windows has no such modes, and Wine makes no links.
  it("keeps its folder private, and sweeps only those of dead processes, following no link #linux", function()
    local bash, precious = shell.open(), scratch.folder({ file = "" })
    local dead = program.run({ "sh", "-c", "echo $$" }).stdout:match("%d+")
    for _, name in ipairs({ dead .. "-aaaaaa", "1-aaaaaa", "kept-oldold", "kept-newnew" }) do
      assert(fs.make_folders(("%s/pinsh-%s/tmp"):format(bash.temp, name)))
    end
    assert(uv.fs_symlink(precious, ("%s/pinsh-%s-aaaaaa/tmp/link"):format(bash.temp, dead)))
    assert(uv.fs_symlink(precious, ("%s/pinsh-%s-linked"):format(bash.temp, dead)))
    assert(uv.fs_utime(bash.temp .. "/pinsh-kept-oldold", 0, os.time() - 25 * 3600))
    assert.equal("700\n", bash:stdout('stat -c %a "$TMPDIR/.."'))
    bash:close()
    assert.same({ "pinsh-1-aaaaaa", ("pinsh-%s-linked"):format(dead), "pinsh-kept-newnew" }, bash:folders())
    assert.same({ "file" }, fs.list(precious))
  end)

  it("names a temp root that it cannot write, while other sessions go on", function()
    local bash, file = shell.open(), scratch.folder({ file = "" }) .. "/file"
    bash:run("A=1")
    scratch.env({ TMPDIR = file, TMP = file, TEMP = file })
    expect.refusal(bash:run(":", nil, { session = "other" }), "TEMP_UNAVAILABLE", file, "pwsh")
    assert.equal("1\n", bash:stdout("echo $A"))
  end)

  -- Reads /proc.
  it("starts no process for a call #linux", function()
    local bash = shell.open()
    local children_faults = "read -ra stat </proc/$$/stat; echo ${stat[10]}"
    local before = bash:stdout(children_faults)
    bash:run("false")
    bash:run(": " .. ("long "):rep(1000), { workdir = bash.home, stdin = "text" })
    assert.same({ "0\n", "0\n" }, { before, bash:stdout(children_faults) })
  end)
end)
