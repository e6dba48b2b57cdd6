-- The words that tell what a line of output is.
local captures = require("pinsh.core.capture")
local config = require("pinsh.config")
local expect = require("spec.support.expect")
local fed = require("spec.support.streams")
local fs = require("pinsh.fs")
local numbers = require("spec.support.numbers")
local program = require("spec.support.program")
local rules = require("pinsh.shell.rules")
local scratch = require("spec.support.scratch")
local shell = require("spec.support.shell")
local vocabulary = require("pinsh.shell.output.vocabulary")

local function shipped()
  return vocabulary.of(select(3, fed.open()))
end

--- The shortest line that has a word.
local function line_with(word)
  return (word:gsub("^%^", ""):gsub("%$$", ""):gsub("%%d", "12"):gsub(" $", " it"):gsub("^ ", "it "))
end

describe("a word", function()
  for word, lines in pairs({
    ["broken:"] = { ["a BROKEN: b"] = true, ["unbroken: b"] = false, ["src/broken: b"] = false, ["broken::a"] = false },
    Broken = { ["VeryBroken"] = true, broken = false, ["Broken.java"] = false, Broken_a = false, ["Broken."] = true },
    ["^no go"] = { ["  no go"] = true, ["so no go"] = false, ["no good"] = false },
    ["bad$"] = { ["it is bad  "] = true, ["bad news"] = false },
    ["E%d: "] = { ["E404: a"] = true, ["E: a"] = false },
    ["坏了"] = { ["它坏了吗"] = true },
  }) do
    it("is matched as the manual says: " .. word, function()
      for line, matches in pairs(lines) do
        assert.equal(matches and "failure" or "plain", captures.words({ failure = { word } }):classify(line), line)
      end
    end)
  end

  it("is found among lines that differ from its own only in a digit", function()
    local words, capture = captures.words({ failure = { "E401" } }), captures.new(1 << 20)
    local filler = ("status E200 of the request\n"):rep(9000)
    capture:index_failures(words)
    capture:feed(filler .. "status E401 of the request\n" .. filler)
    assert.equal(1, #capture:excerpt(0, (capture:sizes()), nil, nil, 0, 0, words):find("failure"))
  end)

  it("is refused if it is too short, too long or has a control character", function()
    for _, word in ipairs({ "x", "^x$", "%d", ("x"):rep(101), "a\nb" }) do
      expect.contains(vocabulary.problem({ passes = { "fine", word } }), "`passes` has")
    end
  end)
end)

describe("the shipped words", function()
  local CLASSES = {
    failures = "failure",
    titles = "failure",
    mentions = "mention",
    passes = "pass",
    notes = "note",
    harmless = "plain",
  }

  local function each_word(action)
    for _, rule in ipairs(rules.new({ root = program.root, config = config.check({}) }):vocabulary()) do
      for field, class in pairs(CLASSES) do
        for _, word in ipairs(rule[field] or {}) do
          action((field == "mentions" and "it " or "") .. line_with(word), class, field)
        end
      end
    end
  end

  it("each give a line their class", function()
    local known, count = shipped(), 0
    each_word(function(line, class, field)
      assert.equal(class, known.words:classify(line), line)
      assert.is_true(field ~= "titles" or known.is_title(line), line)
      count = count + 1
    end)
    assert.is_true(count > 150)
  end)

  it("are each found in a flood, plain or in colour, at an odd or an even offset", function()
    local words, filler = shipped().words, numbers(1, 30000, "%d ......\n")
    each_word(function(line, class)
      if class == "failure" or class == "mention" then
        for _, written in ipairs({ line, "\n\27[1;31m" .. line .. "\27[m\r" }) do
          local capture = captures.new(1 << 20)
          capture:index_failures(words)
          capture:feed(filler .. written .. "\n" .. filler)
          local excerpt, totals = capture:excerpt(0, (capture:sizes()), nil, nil, 0, 0, words)
          assert.same({ 2, line }, { #totals.gaps, excerpt:entry(excerpt:find(class)[1] or 1).text })
          excerpt:free()
          capture:free()
        end
      end
    end)
  end)

  for class, lines in pairs({
    failure = {
      "CONFLICT (content): Merge conflict in a.c",
      "./a.go:5:2: undefined: total",
      "  ● cart › adds",
      " × a.test.js > adds 3ms",
      " ERR_PNPM_OUTDATED_LOCKFILE  Cannot install",
      "'tsc' is not recognized as an internal or external command,",
      "bash: line 1:  4021 Killed                  node big.js",
      "Killed",
      "Tests: 1 failed, 0 errors: FAILED",
      "a.c:1:1: error: bad note: yes",
      "make: *** [Makefile:5: app] Error 1",
    },
    pass = { "test error::fails ... ok", "    ✓ reports an Error: x (2 ms)", "a.py::test_FAILED PASSED   [ 5%]" },
    note = { "a.h:1:1: note: error: x", "warning: unused variable `error`", "  ● Console" },
    plain = { "cc -Werror error.c", "Failures: 0, Errors: 0", "ok=3 failed=0", "# FAIL:  0", "default errors_seen" },
  }) do
    it("know a line that is of the class " .. class, function()
      local words = shipped().words
      for _, line in ipairs(lines) do
        assert.equal(class, words:classify(line), line)
      end
    end)
  end
end)

describe("a deployer's words", function()
  it("are used at any size #linux", function()
    local folder = scratch.folder()
    assert(
      fs.write(folder .. "/corp.lua", 'return { id = "corp-build", failures = { "BROKEN:" }, passes = { "FINE:" } }')
    )
    local bash = shell.open({ rules = { folder } })
    for _, count in ipairs({ 1000, 50000 }) do
      local passing = ("seq -f 'FINE: step %%.0f raised no ERROR' %d"):format(count)
      local shown = bash:run(("%s; echo 'BROKEN: the mirror'; %s; false"):format(passing, passing)).text
      expect.contains(shown, (" passing lines ...]\n%d: BROKEN: the mirror\n"):format(count + 1))
      assert.is_true(#shown < 1000)
    end
  end)

  it("can take the place of shipped ones", function()
    local output = numbers(1, 9000) .. "CONFLICT in a.c\n" .. numbers(1, 9000)
    expect.contains(fed.show(output, ""), "CONFLICT")
    expect.lacks(fed.show(output, "", nil, { disable = { "output-shells" } }), "CONFLICT")
  end)
end)
