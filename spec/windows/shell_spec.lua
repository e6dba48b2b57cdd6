local async = require("pinsh.async")
local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local path = require("pinsh.path")
local scratch = require("spec.support.scratch")
local shell = require("spec.support.shell")
local uv = require("luv")

describe("win_bash on Windows #windows", function()
  local bash
  before_each(function()
    bash = shell.open()
  end)

  local function job(command, arguments)
    arguments = arguments or {}
    arguments.run_in_background = true
    return bash:call("job_output", { job_id = assert(bash:run(command, arguments).jobId), wait = true })
  end

  it("takes a workdir in each spelling, and shows C:/x", function()
    local sub = bash.work .. "/子 目录"
    assert(fs.make_folders(sub))
    assert.matches("^C:/", sub)
    for _, spelling in ipairs({ sub, (sub:gsub("/", "\\")), "/c" .. sub:sub(3), "c" .. sub:sub(2), ".\\子 目录" }) do
      assert.equal(sub .. "\n", bash:stdout("pwd -W", { workdir = spelling }))
    end
    assert.equal(bash.temp .. "\n", bash:stdout("pwd -W", { workdir = "/tmp" }))
    assert.equal(sub, bash:run("cd 子*").cwd)
    assert.equal("C:/", bash:run("cd /c").cwd)
  end)

  it("knows its folder under a short name, and in another letter case", function()
    for _, cwd in ipairs({ bash.temp_as_given, bash.work:upper() }) do
      local call = { cwd = cwd, session = cwd }
      assert.same({}, bash:run("true", { workdir = bash.home }, call).notices)
      expect.fields({ stdout = "ran\n", notices = {} }, bash:run("echo ran; exit", nil, call))
    end
  end)

  it("works, restores and runs jobs in a folder of over 260 characters, and removes it", function()
    local deep = ("/" .. ("d"):rep(60)):rep(5)
    local cwd = bash:run(('mkdir -p "$TMPDIR%s"; cd "$_"; echo x >file; exit'):format(deep)).cwd
    assert.equal(deep, cwd:sub(-#deep))
    expect.fields({ stdout = "x\n", cwd = cwd, shellRestarted = true }, bash:run("cat file"))
    assert.equal("x\n", job("cat file").stdout)
    bash:close()
    assert.same({}, bash:folders())
  end)

  it("gives Windows programs a UTF-8 console", function()
    assert.matches("65001", bash:stdout("chcp.com"))
    assert.matches("65001", job("chcp.com").stdout)
  end)

  it("keeps /tmp and the other's temp folder when the first of two sessions ends", function()
    local second = { session = "second" }
    bash:stdout('echo shared >/tmp/a; echo >"$TMPDIR/b"')
    bash:stdout('echo mine >"$TMPDIR/b"', nil, second)
    async.run(bash.engine.dispose, bash.engine, "spec")
    assert.equal("shared\nmine\nnew\n", bash:stdout('echo new >/tmp/c; cat /tmp/a "$TMPDIR/b" /tmp/c', nil, second))
    assert.equal("new\n", fs.read(bash.temp .. "/c"))
  end)

  it("gets 100 KB of backslashes to bash exactly, as a job too", function()
    local body = ([[a\\b \\\\ \" C:\测\ ']] .. "\n"):rep(5000)
    local command = "cat <<'END'\n" .. body .. "END"
    assert.is_true(#body > 100000 and body == bash:stdout(command))
    assert.is_true(body == job(command).stdout)
  end)

  it("restores a function that holds a CR", function()
    bash:run([[chomp() { local a=${1%$'\r'}; echo "$a" "${1%$'\r'}" $'<\r>'; }; exit]])
    assert.equal("x x <\r>\n", bash:stdout([[chomp $'x\r']]))
  end)

  describe("with /dev/stderr", function()
    it("loses nothing when the shell ends at once, in a job too", function()
      local command = "seq 3000 >/dev/stderr; echo out >/dev/stdout; echo last >/dev/stderr; exit 3"
      for _, result in ipairs({ bash:run(command), job(command), bash:run("sleep 99 & " .. command) }) do
        expect.fields({ stdout = "out\n", exitCode = 3 }, result)
        assert.matches("^1\n.*\n3000\nlast\n$", result.stderr)
      end
    end)

    it("does not take its own cat for a process of the user's", function()
      expect.fields({ stderr = "e\n", notices = {} }, bash:run("echo e >/dev/stderr; exit 1"))
      bash:run("echo e >/dev/stderr")
      expect.fields({ stderr = "f\n", notices = {} }, bash:run("echo f >/dev/stderr; exit 1"))
      local stopped = bash:interrupt("echo g >/dev/stderr")
      assert.equal("g\n", stopped.stderr)
      assert.not_matches("[Bb]ackground processes", stopped.text)
      expect.contains(bash:run("sleep 99 & echo e >/dev/stderr; exit").text, "background processes")
    end)

    it("loses nothing when it is stopped while its cat is still starting", function()
      local Relay = getmetatable(require("pinsh.shell.platform.windows.relay").new())
      scratch.replace(Relay, "prepare", function(prepare, ...)
        return (prepare(...):gsub("\\builtin cd /", "sleep 1; %0"))
      end)
      assert.equal("g\n", bash:interrupt("echo g >/dev/stderr").stderr)
    end)

    it("waits for a cat that is slow", function()
      local suspension = require("pinsh.core.suspension")
      local finish = bash:start([=[
        until [[ $cat ]]; do
          for p in /proc/[0-9]*; do [[ $p/exe -ef /usr/bin/cat ]] && cat=$(<$p/winpid); done 2>&-
        done
        echo $cat >cat; until [[ -e go ]]; do :; done; echo late >/dev/stderr; exit 1]=])
      local held = assert(suspension.start(assert(tonumber(bash:await("cat")))))
      fs.write(bash.work .. "/go", "")
      async.after(4000, function() -- longer than any wait for a process of the user's
        held:close()
      end)
      expect.fields({ stderr = "late\n", notices = {} }, finish())
    end)

    it("keeps $?, and leaves nothing for wait to hang on", function()
      bash:run("(exit 7)")
      expect.fields({ stderr = "7\n", notices = {} }, bash:run("echo $? >/dev/stderr; wait"))
      expect.fields({ stdout = "", stderr = "e\n" }, bash:run([[wait; jobs; node -e 'console.error("e")']]))
    end)

    it("in a script gives a hint that works", function()
      assert(fs.write(bash.work .. "/script", "echo e >/dev/stderr"))
      expect.contains(bash:run("bash script").text, "2>&1 | cat")
      assert.equal("e\n", bash:stdout("bash script 2>&1 | cat"))
    end)
  end)

  describe("after a redirection to nul", function()
    it("removes the file that the call made, and names /dev/null", function()
      for _, result in ipairs({
        bash:run("echo x 2>nul"),
        job("echo x 2> NUL"),
        bash:run("mkdir d; cd d; echo x 2>nul"),
      }) do
        assert.equal("x\n", result.stdout)
        expect.contains(result.text, "/dev/null")
      end
      assert.same({ { "d" }, {} }, { fs.list(bash.work), fs.list(bash.work .. "/d") })
    end)

    it("leaves a file that was there before", function()
      uv.fs_close(assert(uv.fs_open(path.literal(bash.work .. "/nul"), "w", fs.PRIVATE_FILE)))
      assert.same({}, bash:run("echo x 2>nul").notices)
      assert.same({ "nul" }, fs.list(bash.work))
    end)
  end)
end)
