local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local numbers = require("spec.support.numbers")
local shell = require("spec.support.shell")

describe("the output of win_bash", function()
  it("has the two streams apart, and every field", function()
    local bash = shell.open()
    assert.same({
      stdout = "out",
      stderr = "err\n",
      exitCode = 3,
      cwd = bash.work,
      timedOut = false,
      shellRestarted = false,
      stdoutTruncated = false,
      stderrTruncated = false,
      stdoutLostHead = false,
      stderrLostHead = false,
      frameOverflow = false,
      notices = {},
      sandbox = { mode = "danger-full-access" },
      text = "out\n[stderr]\nerr\n[exit code: 3]",
    }, bash:run("printf out; echo err >&2; (exit 3)"))
    assert.equal("(no output)", bash:run(":").text)
  end)

  it("keeps escapes in the streams and drops them from the text", function()
    local result = shell.open():run([[printf '\e[1mbold\e[0m\r\n10%%\r100%%\n']])
    expect.fields({ stdout = "\27[1mbold\27[0m\r\n10%\r100%\n", text = "bold\n100%\n" }, result)
  end)

  it("may look like the start of a marker", function()
    assert.equal("a\30)\30", shell.open():stdout([[printf 'a\36)\36']]))
  end)

  it("shows the end of a long stream, and saves all of it for the session", function()
    local bash, all = shell.open({ maxStdoutBytes = 1024, maxStderrBytes = 1024 }), numbers(50000)
    local result = bash:run("seq 50000; seq 1000 >&2")
    expect.fields(
      { stdout = all:sub(-1024), stdoutTruncated = true, stdoutLostHead = true, frameOverflow = false },
      result
    )
    assert.equal(numbers(1000), fs.read(result.stderrSpillPath))
    local cut = "[win_bash: stdout was truncated where marked (%d bytes of output). All of it is in %s]"
    assert.equal(cut:format(#all, result.stdoutSpillPath), result.text:match("[^\n]*$"))
    bash:run('rm -rf "$TMPDIR"/*; exit')
    bash:run(":", { reset = true })
    assert.is_true(all == fs.read(result.stdoutSpillPath))
  end)

  for command, right in pairs({
    ["echo match 1; printf '%300000s\\n' x; echo match 2"] = { 4000, "^match 1\n.*\nmatch 2\n" },
    ["printf '[%1000000s,%1000000s]' 1 2"] = { 4000, "^%[ .* 2%]\n" },
    ['cat "$BASH"'] = { 400, "^%[win_bash: stdout is binary[^\n]*$" },
    ["echo a; yes 'warning: old' | head -n 3000; echo b"] = { 600, "^a\nwarning: old\n[^\n]* 3000 times[^\n]*\nb\n" },
    ["seq 49999; echo 'error: x'; seq 100000"] = { 4000, "^1\n.*\n50000: error: x\n.*\n100000\n" },
  }) do
    it("is short, and has what matters: " .. command, function()
      local bash = shell.open()
      local job = { job_id = bash:run(command, { run_in_background = true }).jobId, wait = true }
      local of_job = bash:call("job_output", job).text:gsub("%[job%-1: [^\n]*\n", "")
      for _, text in ipairs({ bash:run(command).text, of_job }) do
        assert.matches(right[2], text)
        assert.is_true(#text < right[1])
        assert.equal("file", fs.type(text:match("All of it is in (.*)%]$")))
      end
    end)
  end

  it("has the first and the last of a compiler's 301 errors #linux", function()
    local source = "seq -f 'int function_%.0f(void) { return missing; }' 301 >many.c"
    local text = shell.open():run(source .. "; cc -fsyntax-only -fdiagnostics-color=always many.c").text
    assert.matches("many.c:1:%d+: error: .*many.c:301:%d+: error: .*stderr was truncated", text)
  end)

  it("cuts no character and no escape sequence in half", function()
    local bash = shell.open({ maxStdoutBytes = 1024 })
    assert.equal(("测"):rep(341), bash:stdout("printf '测%.0s' {1..1000}"))
    assert.equal("end", bash:stdout([[printf '\e]0;'; printf 'x%.0s' {1..3000}; printf '\aend']]))
  end)

  it("fits a host's limit on text, with its notices whole", function()
    local result = shell.open():run("seq 20000; seq 5000 >&2; false", nil, { max_text_bytes = 4000 })
    assert.is_true(#result.text <= 4000)
    expect.contains(result.text, "20000\n[stderr]\n")
    expect.contains(result.text, "5000\n[exit code: 1]\n")
    expect.contains(result.text, "[win_bash: stdout was truncated")
    assert.is_true(numbers(20000) == fs.read(result.stdoutSpillPath))
  end)

  it("is never guessed: bad bytes are marked, and saved raw", function()
    local result = shell.open():run([[printf '\xb2\xe2\xca\xd4 ok']])
    assert.matches("^\u{FFFD}.* ok$", result.stdout)
    expect.contains(result.notices[1], "`encoding`")
    assert.equal("\xb2\xe2\xca\xd4 ok", fs.read(result.stdoutSpillPath))
  end)

  for encoding, sample in pairs({
    gbk = { [[\xc4\xbf\xc2\xbc]], "目录" },
    shift_jis = { [[\x95\x5c\\]], "表\\" },
    ["windows-1252"] = { [[\x80\xe9]], "€é" },
    ["utf-16le"] = { [[h\0\x4b\x6d\x3d\xd8\x00\xde]], "h测😀" },
  }) do
    it("is decoded as " .. encoding .. " when asked", function()
      local result = shell.open():run(("printf '%s'"):format(sample[1]), { encoding = encoding })
      expect.fields({ stdout = sample[2], notices = {} }, result)
    end)
  end

  it("that comes between calls is a bounded notice on the next one", function()
    local bash = shell.open()
    bash:run("(until [[ -e go ]]; do sleep .05; done; seq 5000; echo oops >&2; echo >done) &")
    assert(fs.write(bash.work .. "/go", ""))
    bash:await("done")
    local result = bash:run("echo mine")
    expect.fields({ stdout = "mine\n", stderr = "", stdoutTruncated = false }, result)
    assert.matches("^Late stdout.*without its first %d+ bytes %(all in .*%):\n.*5000$", result.notices[1])
    assert.matches("^Late stderr.*\noops$", result.notices[2])
    assert.is_true(#result.text < 3000)
  end)
end)
