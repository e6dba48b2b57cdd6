-- What a long output shows of its failures.
local expect = require("spec.support.expect")
local failure = require("pinsh.shell.output.failure")
local fed = require("spec.support.streams")
local numbers = require("spec.support.numbers")

local NOISE = numbers(1, 1500, "compiling part %d of the project\n")

local function failed(output, settings)
  local shown = fed.show(output, "", { failed = true }, settings)
  fed.assert_true_to(output, shown)
  return (shown:gsub("\n%d+: ", "\n"))
end

--- Words without digits, which make lines that are not alike.
local function word(number)
  return (
    tostring(number):gsub("%d", function(digit)
      return ({ "ba", "ce", "di", "fo", "gu", "ha", "je", "ki", "lo", "mu" })[digit + 1]
    end)
  )
end

describe("a failure in a long output", function()
  for name, block in pairs({
    rustc = "error[E0308]: mismatched types\n --> src/a.rs:2:5\n  |\n1 | fn f() -> u8 {\n  |           -- expected\n"
      .. '2 |     "x"\n  |     ^^^ expected `u8`, found `&str`\n',
    TAP = "not ok 7 - adds\n  ---\n  error: |-\n    Values differ:\n\n    1 !== 2\n\n"
      .. "  expected: 2\n  actual: 1\n  ...\n",
    Go = "--- FAIL: TestSum (0.00s)\n    sum_test.go:9: got 1, want 2\n",
    Mocha = "  1) cart\n       adds:\n\n      AssertionError: 1 == 2\n      at Context.it (test/a.js:3:9)\n",
    Vitest = " FAIL  a.test.js > adds\nAssertionError: expected 1 to be 2\n\n- Expected\n+ Received\n\n- 2\n+ 1\n\n"
      .. " ❯ a.test.js:3:9\n",
    ["a runner with a prefix"] = "web:test: \nweb:test:   ● adds\nweb:test: \nweb:test:     Expected: 2\n"
      .. ("web:test:       - a line\nweb:test:       + another\n"):rep(20)
      .. "web:test:       at a.js:3:9\n",
  }) do
    it("is shown as a whole block: " .. name, function()
      expect.contains(failed(NOISE .. block .. NOISE), (block:gsub("^web:test: \n", "")))
    end)
  end

  it("has its first frame in the project, however deep that is", function()
    local trace = "java.lang.IllegalStateException: closed\n"
      .. numbers(1, 120, "\tat org.springframework.beans.factory.Factory.create(Factory.java:%d)\n")
      .. "\tat shop.Cart.open(Cart.java:12)\n"
    local shown = failed(NOISE .. trace .. NOISE, { maxTextBytes = 4000 })
    assert.matches("IllegalStateException: closed\n.*\tat shop.Cart.open", shown)
  end)

  it("has the file that it is listed under", function()
    local warnings = numbers(1, 600, "  %d:7  warning  'error' is never used  no-unused-vars\n")
    local shown = failed("a.js\n" .. warnings .. "\nb.js\n" .. warnings .. "  9:1  error  no x  no-undef\n" .. warnings)
    assert.matches("\nb.js\n.*9:1  error  no x", shown)
  end)

  it("is not crowded out by many of another kind, whatever their titles", function()
    local function fixture_errors(first)
      local blocks = {}
      for number = first, first + 299 do
        table.insert(
          blocks,
          ("  ● %s\n\n    Error: the store is closed\n\n      at a.js:1:1\n\n"):format(word(number))
        )
      end
      return table.concat(blocks)
    end
    local real = "  ● adds\n\n    Expected: 2\n    Received: 1\n"
    local shown = failed(fixture_errors(1) .. real .. "\n" .. fixture_errors(301))
    expect.contains(shown, real)
    assert.is_true(#shown < 10000)
  end)

  it("is one of forty distinct ones that are all shown", function()
    local blocks = {}
    for number = 1, 40 do
      blocks[number] = ("a.c:1:1: error: no %s here\n    1 | int x = y;\n      |         ^\n"):format(word(number))
    end
    local shown = failed(NOISE .. table.concat(blocks, numbers(1, 50, "compiling part %d of the project\n")) .. NOISE)
    for _, block in ipairs(blocks) do
      expect.contains(shown, block)
    end
  end)

  it("is one of a few that are all shown, though they differ only in names and numbers", function()
    local output = {}
    for number = 1, 5 do
      output[number] = ("  ● case %d\n\n    Expected: %d\n    Received: 0\n\n"):format(number, number) .. NOISE
    end
    assert.equal(5, select(2, failed(table.concat(output)):gsub("Received: 0", "")))
  end)

  it("does not hide a line that only mentions one", function()
    local shown = failed(NOISE .. "ERROR in step one\n" .. NOISE .. "the upload was refused\n" .. NOISE)
    assert.matches("ERROR in step one.*the upload was refused", shown)
  end)

  it("is never a passing test or a note", function()
    local passing = numbers(1, 900, "test error::fails_%d ... ok\n")
    local notes = numbers(1, 900, "a.h:%d:1: note: candidate failed: error: no conversion\n")
    local shown = failed(passing .. "test price ... FAILED\n" .. passing .. notes .. NOISE)
    expect.contains(shown, "cut: 897 passing lines ...]\ntest price ... FAILED\n")
    assert.is_true(select(2, shown:gsub("note:", "")) <= 6)
  end)

  it("is counted in the mark of a cut that hides it", function()
    expect.contains(failed(numbers(1, 2000, "a.c:%d: error: no such name\n")), " failure lines ...]")
  end)

  it("is found at any size, with its block", function()
    for _, count in ipairs({ 3000, 60000, 400000 }) do
      local half, alike = numbers(1, count), numbers(1, count // 10, "a.c:%d: error: one of many\n")
      local panic, tap = "thread 'main' panicked at src/a.rs:2:5:\nno rate\n", "not ok 4 - adds\n  actual: 1\n"
      local shown = failed(half .. alike .. panic .. alike .. half .. tap .. half)
      expect.contains(shown, panic)
      expect.contains(shown, tap)
    end
  end)

  it("is not a word in source code, after a success", function()
    local code = '  throw new Error("no");\nerror: string;\n} catch (IOException: e) {\n// FAILED once\n'
    local shown = fed.show(NOISE .. code .. NOISE .. "error: real\n" .. NOISE, "", { failed = false })
    assert.same({ "3005: error: real" }, { shown:match("\n(%d+: [^\n]*)"), shown:match("\n%d+: .*\n(%d+: [^\n]*)") })
  end)
end)

describe("a longer output without a failure", function()
  it("never shows less than a third of the budget", function()
    for _, has_failed in ipairs({ true, false }) do
      for _, count in ipairs({ 500, 800, 1500, 4000, 40000 }) do
        local shown = fed.show(numbers(1, count, "row %d " .. ("x"):rep(50) .. "\n"), "", { failed = has_failed })
        assert.is_true(#shown > 8000)
      end
    end
  end)

  it("shows most of one line that is a little too long", function()
    assert.is_true(#fed.show(("x"):rep(30000), "", { failed = false }) > 20000)
  end)
end)

describe("the failure of a stream, in a few bytes", function()
  local function failure_of(output, shown)
    local streams, _, config = fed.open()
    streams[1].capture:feed(output)
    return failure.text(streams[1], { config = config, bytes = 2000, shown = shown })
  end

  it("is its blocks, without what the reader has", function()
    local shown = failure_of(NOISE .. "error: boom\n  in a.c\n" .. NOISE .. "error: last\n", "error: last\n")
    assert.matches("^[^\n]*cut[^\n]*\n1501: error: boom\n1502:   in a.c\n[^\n]*cut[^\n]*$", shown)
  end)

  it("leaves out an ending that the reader has", function()
    assert.equal("error: boom\n  in a.c", failure_of("error: boom\n  in a.c\nstopped\nbye\n", "stopped\nbye\n"))
  end)

  it("is nothing if the reader has it all", function()
    assert.is_nil(failure_of("error: boom\n", "error: boom\n"))
    assert.is_nil(failure_of(NOISE .. "error: boom\n  in a.c\n", "error: boom\n  in a.c\n"))
    assert.is_nil(failure_of("", nil))
  end)

  it("is its last lines if no failure is known", function()
    assert.equal("it broke\nfor good", failure_of("it broke\nfor good\n"))
    assert.matches("\nit broke$", failure_of(NOISE .. "it broke\ndone\n", "done\n"))
  end)

  it("stays within its bytes", function()
    local errors = {}
    for number = 1, 300 do
      errors[number] = ("error: %s\n%s"):format(word(number), ("  " .. ("y"):rep(number * 9) .. "\n"):rep(3))
    end
    assert.is_true(#failure_of(table.concat(errors)) <= 2000)
    assert.is_true(#failure_of(("z"):rep(300000)) <= 2000)
  end)
end)
