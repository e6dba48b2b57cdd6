-- The text of a result, from streams that are fed by hand.
local expect = require("spec.support.expect")
local fed = require("spec.support.streams")
local fs = require("pinsh.fs")
local numbers = require("spec.support.numbers")
local text = require("pinsh.core.text")

local assert_true_to, open, show = fed.assert_true_to, fed.open, fed.show

local function count_lines(shown)
  return select(2, shown:gsub("\n", "")) + 1
end

describe("output that fits", function()
  it("is exact up to the last byte and line, runs and long lines included", function()
    for _, output in ipairs({ ("x"):rep(24000), ("same\n"):rep(1500), numbers(1, 1500) }) do
      local shown, value = show(output)
      assert.is_true(shown == output)
      assert.is_nil(value.stdoutSpillPath)
      expect.contains(show(output .. "x"), "[win_bash: stdout was truncated")
    end
  end)

  it("may be megabytes of a line that repaints itself", function()
    local frames = numbers(1, 400000, "\r\27[Kfetched %d files")
    assert.equal("start\nfetched 400000 files\nend\n", (show("start\n" .. frames .. "\nend\n")))
  end)

  it("may be megabytes of a display of several lines", function()
    local frames = numbers(1, 60000, "\27[2A\27[Klayer: %d\n\27[Kwaiting\n")
    assert.equal("start\nlayer: 60000\nwaiting\nend\n", (show("start\na\nb\n" .. frames .. "end\n")))
  end)

  it("renders the same when it is read back in pieces", function()
    math.randomseed(1)
    local pieces = { "a", "测", " ", "\t", "\n", "\r\n", "\r", "\b", "\0", "\27[31m", "\27[K", "\27[2C", "\27]0;t\7" }
    for _ = 1, 4 do
      local output = {}
      for index = 1, 80000 do
        output[index] = pieces[math.random(#pieces)]
      end
      output = table.concat(output):gsub("\0\0+", "\0")
      assert.is_true(text.render(output) == show(output, "", nil, { maxTextBytes = 500000 }))
    end
  end)
end)

describe("output that does not fit", function()
  it("has its runs folded, and nothing else cut if that is enough", function()
    local long = ("x"):rep(5000) .. "\n"
    for _, times in ipairs({ 3000, 300000 }) do
      local shown = show("first\n" .. ("\27[33mwarning\27[m: old\n"):rep(times) .. long)
      local folded = "first\nwarning: old\n[... that line %d times in all, lines 2-%d ...]\n%s[win_bash: "
      assert.equal(folded:format(times, times + 1, long), shown:match("^.-%[win_bash: "))
    end
  end)

  it("has its long lines clipped, between characters", function()
    for _, count in ipairs({ 10000, 100000, 1000000 }) do
      local output = "match 1\n<" .. ("测"):rep(count) .. ">\nmatch 2\n"
      local shown, value = show(output)
      assert.is_true(#shown < 2000 and utf8.len(shown) ~= nil)
      assert_true_to(output, shown)
      assert.equal(1, #value.notices)
    end
  end)

  it("fills the budget when it is a little over, and is a glimpse when it is far past", function()
    local format = "line %d " .. ("x"):rep(50) .. "\n"
    local near, value = show(numbers(1, 500, format))
    assert.is_true(#near > 23500 and #near <= 24000)
    expect.fields({ stdout = numbers(1, 500, format), stdoutTruncated = false }, value)
    assert.is_true(value.stdout == fs.read(value.stdoutSpillPath))
    assert.is_true(#show(numbers(1, 5000, format)) < 8500)
  end)

  it("keeps an error from the middle of a flood, with its number", function()
    local half = numbers(1, 100000):rep(10)
    local shown = show(half .. "\27[1;31m\27[Kerror\27[m: x\n --> main.rs:2\n" .. half)
    expect.contains(shown, "-1000000 cut ...]\n1000001: error: x\n1000002:  --> main.rs:2\n[... lines 1000003-")
  end)

  it("finds an error that two reads have split", function()
    local streams, read = open()
    for _, piece in ipairs({ numbers(1, 300000), "a.c:1: e", "r", "ror", ": x\n", numbers(1, 100000) }) do
      streams[1].capture:feed(piece)
    end
    expect.contains(read(), "\n300001: a.c:1: error: x\n")
  end)

  it("finds an error among megabytes of lines that only look like one when cut", function()
    local streams, read = open()
    local half = numbers(1, 150000, "cc -Werror part_%d.c errors.h\n")
    local output = half .. "error: x\n" .. half
    for at = 1, #output, 1001 do
      streams[1].capture:feed(output:sub(at, at + 1000))
    end
    expect.contains(read(), "\n150001: error: x\n")
  end)

  it("keeps an error of another kind among hundreds that are alike", function()
    local alike = numbers(1, 2000, "a.c:%d: error: no such name, as this long message says\n")
    expect.contains(show(alike .. "b.c:1: error: odd one\n" .. alike), "\n2001: b.c:1: error: odd one\n")
  end)

  for _, line in ipairs({
    "a.cpp:5:20: error: 'x' was not declared",
    "a.ts(3,4): error TS2322: wrong type",
    "error[E0308]: mismatched types",
    "thread 'main' panicked at src/main.rs:2:5",
    "test parse::empty ... FAILED",
    "--- FAIL: TestParse (0.00s)",
    "E   assert 1 == 2",
    "not ok 451 - parses",
    "✖ parses (1.4ms)",
    "npm ERR! code ENOENT",
    "TypeError: x is not a function",
    "Caused by: java.io.IOException: disk",
    "a.o: undefined reference to `f'",
    "time=12:00 level=error msg=down",
    "fatal: not a git repository",
    "cp: cannot open 'x': Permission denied",
    "a.c:1:1: 错误：未声明",
  }) do
    it("takes for an error: " .. line, function()
      local harmless = numbers(1, 500, "cc -Werror -c error.c errors/on_error_%d.c thiserror: 0 failed, no error\n")
      local shown = show(harmless .. line .. "\n" .. harmless)
      assert.same({ "501: " .. line }, { shown:match("\n(%d+: [^\n]*)"), shown:match("\n%d+: .*\n(%d+: [^\n]*)") })
    end)
  end

  it("gives the place of a Python exception, which comes before it", function()
    local traceback = 'Traceback:\n  File "a.py", line 1\n    f()\n  File "b.py", line 9\n    raise x\nValueError: x\n'
    local shown = show(numbers(1, 9000) .. traceback .. numbers(1, 9000))
    expect.contains(shown, '9004:   File "b.py", line 9\n9005:     raise x\n9006: ValueError: x\n')
  end)

  it("has the numbers of the raw lines, after a display has collapsed many", function()
    local display = "a\nb\n" .. ("\27[2Aa\nb\n"):rep(500)
    expect.contains(show(display .. numbers(1, 5000) .. "error: x\n" .. numbers(1, 5000)), "\n6003: error: x\n")
  end)

  it("is read in its encoding", function()
    local wide = (numbers(1, 40000) .. "error: x\n" .. numbers(1, 40000)):gsub(".", "%0\0")
    expect.contains(show(wide, "", { encoding = "utf-16le" }), "\n40001: error: x\n")
    local shown, value = show(numbers(1, 200000, "\xc4\xbf\xc2\xbc %d\n"), "", { encoding = "gbk" })
    assert.matches("^目录 1\n.*\n目录 200000\n", shown)
    assert.equal(1, #value.notices)
  end)

  it("keeps both ends without a spill file", function()
    local shown = show(numbers(1, 200000), "", nil, { maxSpillBytes = 0 })
    assert_true_to(numbers(1, 200000), shown)
    assert.matches("^1\n2\n.*It could not be saved %(maxSpillBytes is 0%)", shown)
    shown = show("<" .. ("x"):rep(900000) .. ">", "", nil, { maxSpillBytes = 0 })
    assert.matches("^<x+%[%.%.%.%]\n%[%.%.%. line 1 cut %.%.%.%]\n%[%.%.%.%]x+>\n", shown)
  end)

  it("is read from a cursor with the numbers of the whole stream", function()
    local streams, read = open()
    streams[1].capture:feed(numbers(1, 50000))
    local cursor = select(3, read())
    streams[1].capture:feed(numbers(50001, 90000) .. "error: x\n" .. numbers(90002, 300000))
    for _ = 1, 2 do
      local shown = read({ from = cursor })
      assert.matches("^50001\n50002\n.*\n90001: error: x\n.*\n300000\n", shown)
      assert_true_to(fs.read(streams[1]:file()), "[... lines 1-50000 cut ...]\n" .. shown)
    end
  end)

  it("stays within any budget, with true marks, the status and the end of stderr", function()
    math.randomseed(2)
    local function random_output()
      local parts = {}
      for index = 1, math.random(0, 6) do
        local count = math.random(10 ^ math.random(4) // 1)
        parts[index] = ({
          numbers(1, count),
          numbers(1, count, "\27[32mok\27[m 测试 %d\r\n"),
          ("again and again\n"):rep(count),
          ("\n"):rep(count),
          ("é"):rep(count * 8) .. "\n",
          (("long "):rep(500) .. "\n"):rep(count % 20),
          numbers(1, count % 30, "error: number %d\n  at here\n"),
        })[math.random(7)]
      end
      return table.concat(parts)
    end
    for _ = 1, 50 do
      local stdout, stderr = random_output(), random_output() .. "the end\n"
      local bytes, lines = math.random(1024, 2 ^ math.random(11, 15) // 1), math.random(30, 1500)
      local shown = show(stdout, stderr, { status = "exit code: 7", max_text_bytes = bytes, max_text_lines = lines })
      assert.is_true(#shown <= math.min(bytes, 24000) and count_lines(shown) <= lines and utf8.len(shown) ~= nil)
      local shown_out, shown_err = shown:match("^(.-)%[stderr%]\n(.*the end\n)%[exit code: 7%]")
      assert_true_to(stdout, shown_out)
      assert_true_to(stderr, shown_err)
    end
  end)
end)

describe("the budget", function()
  local flood = numbers(1, 50000, "line %d of the flood\n")

  it("leaves a short stream whole beside a flood", function()
    expect.contains(show(flood, numbers(1, 700)), "[stderr]\n" .. numbers(1, 700))
    assert.equal(numbers(1, 700), show(numbers(1, 700), flood):match("^(.-)%[stderr%]"))
  end)

  it("clips notices that would crowd out the output", function()
    local late = "Late:\n" .. ("y\n"):rep(2000) .. "last"
    local shown = show("", "oops\n", { notices = { "Short.", late }, status = "exit code: 1", max_text_bytes = 4096 })
    assert.matches("^%[stderr%]\noops\n%[exit code: 1%]\n%[win_bash: Short%.%]\n%[win_bash: Late:\ny\n.*last%]$", shown)
    assert.is_true(#shown <= 4096 and count_lines(shown) <= 1500)
  end)

  it("keeps the last rows of a terminal's screen", function()
    local shown =
      show(flood, "", { screen = numbers(1, 50, "row %d " .. ("x"):rep(190) .. "\n"), max_text_bytes = 4096 })
    assert.matches("50000 of the flood\n%[%.%.%. the top of the screen is cut %.%.%.%]\nrow .*row 50 x+\n", shown)
    assert.is_true(#shown <= 4096)
  end)

  it("is maxTextBytes, with more lines for more bytes", function()
    assert.is_true(#show(flood, flood, nil, { maxTextBytes = 2000 }) <= 2000)
    assert.is_true(#show(flood, "", nil, { maxTextBytes = 150000 }) > 24000)
    assert.is_true(numbers(1, 6000) == show(numbers(1, 6000), "", nil, { maxTextBytes = 100000 }))
  end)

  it("is what a deployer has set for a stream, unless maxTextBytes is set too", function()
    local settings, output = { maxStdoutBytes = 131072 }, numbers(1, 20000)
    assert.is_true(output == show(output, "", nil, settings))
    assert.is_true(#show(flood, "", nil, settings) > 130000)
    assert.is_true(#show("", output, nil, settings) < 24000)
    assert.is_true(#show(output, "", { max_text_bytes = 49000 }, settings) <= 49000)
    assert.is_true(#show(output, "", nil, { maxStdoutBytes = 131072, maxTextBytes = 24000 }) <= 24000)
    assert.is_true(#show(numbers(1, 1000), "", nil, { maxStdoutBytes = 1024 }) < 1300)
  end)
end)

describe("binary output", function()
  local function noise(size)
    math.randomseed(size)
    return (("."):rep(size):gsub(".", function()
      return string.char(math.random(0, 255))
    end))
  end

  it("is one line, with its size and file", function()
    local program = "\127ELF" .. ("\0"):rep(90000) .. ("usage: a text inside\n"):rep(500) .. ("\0"):rep(90000)
    for _, data in ipairs({ noise(500), noise(200000), noise(100000):rep(30), ("\0"):rep(3000000), program }) do
      local shown, value = show(data)
      local notice = "[win_bash: stdout is binary (%d bytes), and is not shown. All of it is in %s]"
      assert.equal(notice:format(#data, value.stdoutSpillPath), shown)
      assert.is_true(data == fs.read(value.stdoutSpillPath))
    end
  end)

  it("gives the value only a sample, if it is too long for the value and would be garbled there", function()
    local data = noise(200000)
    local function value_of(bytes, config)
      return select(2, show(bytes, "", nil, config))
    end
    local sampled = value_of(data .. "\nthe end\n")
    expect.fields({ stdoutTruncated = true, frameOverflow = false }, sampled)
    assert.matches("\nthe end\n$", sampled.stdout)
    assert.is_true(#sampled.stdout < 3 * 2048)
    for _, longer in ipairs({
      value_of(data, { maxStdoutBytes = 131072 }),
      value_of(data:sub(1, 131072)),
      value_of(("text\n"):rep(40000) .. noise(10000)),
      value_of(data .. ("\ntext"):rep(2000)),
      (value_of(("\0"):rep(200000))),
    }) do
      assert.is_true(#longer.stdout > 130000)
    end
  end)

  it("leaves the text around it", function()
    local shown = show("before\n" .. ("\0"):rep(300000) .. "\nafter\n")
    assert.matches("^before\n%[%.%.%. binary data in line 2 %.%.%.%]\nafter\n%[win_bash: stdout was truncated", shown)
  end)

  it("is not text with NULs, separators or another encoding", function()
    assert.equal("a␀␀b", (show("a\0\0b")))
    assert.equal(("./a␀"):rep(500), (show(("./a\0"):rep(500))))
    expect.contains(show(("\xb2\xe2\xca\xd4\31\1\xfe\n"):rep(100)), "run it with `encoding` set")
    expect.contains(show("\xff\xfe" .. ("h\0i\0\r\0\n\0"):rep(100)), "run it with `encoding` set")
  end)
end)

describe("a diff", function()
  for diff, side in pairs({
    ["@@ -1,2 +1,2 @@\n-a\n-b\n+a\r\n+b\r\n"] = "new",
    ["\27[36m@@ -1 +1 @@\27[m\n\27[31m-a\r\27[m\n\27[32m+\27[m\27[32ma\27[m\n"] = "old",
    ["1c1\n< a\n---\n> a\r\n"] = "new",
    ["@@ -1 +1 @@\n-a\r\n+b\r\n"] = false,
    ["-a\n+a\r\n"] = false,
  }) do
    it((side and "gets a notice of CR: %q" or "gets none: %q"):format(diff), function()
      assert.equal(side or nil, show(diff):match("differ only in CR.* the (%a+) side has CRLF"))
    end)
  end
end)
