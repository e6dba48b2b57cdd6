-- A text that a command reads is shown in pages.
local expect = require("spec.support.expect")
local fed = require("spec.support.streams")
local fs = require("pinsh.fs")
local numbers = require("spec.support.numbers")
local reading = require("pinsh.shell.output.reading")
local scratch = require("spec.support.scratch")
local shell = require("spec.support.shell")
local syntax = require("pinsh.shell.syntax")
local vocabulary = require("pinsh.shell.output.vocabulary")

local SOURCE = numbers(1, 1500, '  if (bad) throw new Error("case %d failed: error: 测试");\n')

local function read(output, what, settings)
  what = what or {}
  what.failed, what.request = false, { script = syntax.read("cat file") }
  return fed.show(output, "", what, settings)
end

describe("a command", function()
  for command, reads in pairs({
    ["cat a"] = true,
    ["cd src && sed -n 1,900p a; echo ---; cat b"] = true,
    ["git -C repo diff HEAD~1"] = true,
    ['for f in *.c; do echo "$f"; cat "$f"; done'] = true,
    ["cat $(find . -name a) | sort"] = true,
    ["npm view vite --json | jq .versions"] = true,
    ["git push"] = false,
    ["make | cat"] = false,
    ["cat a | node check.js"] = false,
    ["cat a; make"] = false,
    ["tail -n 5000 log"] = false,
    ["echo a"] = false,
  }) do
    it((reads and "reads: " or "does not read: ") .. command, function()
      assert.equal(reads, (reading.is_reader(syntax.read(command), vocabulary.of(select(3, fed.open())))))
    end)
  end
end)

describe("a text that was asked for", function()
  it("fills the budget from its start, however long it is", function()
    for _, times in ipairs({ 1, 30 }) do
      local output = SOURCE:rep(times)
      local shown = read(output)
      local page = shown:match("^(.-)%[%.%.%. lines")
      assert.is_true(#page > 23000 and #shown <= 24000 and output:sub(1, #page) == page)
      fed.assert_true_to(output, shown:match("^(.-)%[win_bash"))
      expect.lacks(shown, "look like errors")
    end
  end)

  it("stays within any budget", function()
    math.randomseed(5)
    for _ = 1, 40 do
      local bytes, lines = math.random(1024, 24000), math.random(30, 1500)
      local long = ("é"):rep(math.random(0, 30000)) .. "\n"
      local output = numbers(1, math.random(0, 300), "diff --git a/%d b/file\n") .. long .. SOURCE
      local shown = read(output, { max_text_bytes = bytes, max_text_lines = lines })
      assert.is_true(#shown <= bytes and select(2, shown:gsub("\n", "")) < lines and utf8.len(shown) ~= nil)
      fed.assert_true_to(output, shown:match("^(.-)%[win_bash"))
    end
  end)

  it("is read whole by the commands that it gives #linux", function()
    local bash = shell.open()
    for _, text in ipairs({ SOURCE, numbers(1, 6000) }) do
      assert(fs.write(bash.work .. "/a.js", text))
      local shown = bash:run("cat a.js").text
      local pages, file = { shown:match("^(.-)%[%.%.%. lines") }, shown:match("`sed %-n %d+,%d+p (%S+)`")
      for range in shown:match("The next page[^\n]*"):gmatch("%d+,%d+p") do
        table.insert(pages, bash:run(("sed -n %s %s"):format(range, file)).text)
      end
      assert.is_true(text == table.concat(pages))
    end
  end)

  it("fills the budget with one long line, and says how it goes on #linux", function()
    local bash, line = shell.open(), numbers(1, 40000, "测%d,")
    assert(fs.write(bash.work .. "/a.json", line))
    local shown = bash:run("cat a.json").text
    local first, second = shown:match("^(.-)%[%.%.%. "), bash:run(shown:match("goes on with `(.-)`")).text:sub(1, -2)
    assert.is_true(#first > 22000 and #second > 22000 and line:sub(1, #first + #second) == first .. second)
    expect.contains(shown, "测40000,\n")
  end)

  it("keeps the few lines around a long one", function()
    local shown = read("match 1\n" .. ("x"):rep(300000) .. "\nmatch 3\n")
    assert.matches("^match 1\nx+%[%.%.%. %d+ bytes of line 2 cut %.%.%.%]x+\nmatch 3\n", shown)
    assert.is_true(#shown > 23000)
  end)

  it("names the files that a diff leaves out", function()
    local parts = {}
    for index, name in ipairs({ "a.c", "b.c", "dir/c d.c", "e.c" }) do
      parts[index] = ("diff --git a/%s b/%s\n"):format(name, name) .. numbers(1, index == 3 and 99999 or 999, "+%d\n")
    end
    expect.contains(read(table.concat(parts)), "not shown: dir/c d.c (line 2001), e.c (line 102001).]")
  end)

  it("counts those files if they are too many to name", function()
    assert.matches("%) and %d+ more%.%]", (read(numbers(1, 3000, "diff --git a/x b/file%d\n+a\n"))))
  end)

  it("names the errors of a log that is too long for pages", function()
    local shown = read(numbers(1, 99999) .. "error: x\n" .. numbers(1, 99999))
    expect.contains(shown, "look like errors:\n100000: error: x]")
  end)

  it("gives no command when there is no file", function()
    local shown = read(SOURCE, nil, { maxSpillBytes = 0 })
    expect.lacks(shown, "sed")
    assert.is_true(#shown > 23000)
  end)

  it("shows no part of a secret on either side of a page's end #linux", function()
    local bash, secret = shell.open(), "sk-" .. numbers(10, 30, "Q%d")
    scratch.env({ SHOP_API_KEY = secret })
    assert(fs.write(bash.work .. "/a", ("key=" .. secret .. ";"):rep(3000)))
    local shown = bash:run("cat a").text
    expect.lacks(shown:match("^[^\n]*"), "Q")
    expect.lacks(bash:run(shown:match("goes on with `(.-)`")).text:match("^[^\n]*"), "Q")
  end)

  it("is shortened as any output when its command fails, but not for the 1 of diff", function()
    for command, stderr in pairs({ ["cat a b"] = "cat: b: no\n", ["make | grep a"] = "", ["diff a b"] = "" }) do
      local shown = fed.show(numbers(1, 9000), stderr, { failed = true, request = { script = syntax.read(command) } })
      assert.equal(command ~= "diff a b", shown:find("\n9000\n") ~= nil)
    end
  end)
end)
