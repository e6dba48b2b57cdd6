local config = require("pinsh.config")
local displays = require("pinsh.shell.jobs.display")
local fs = require("pinsh.fs")
local scratch = require("spec.support.scratch")
local spills = require("pinsh.shell.output.spills")

local Reader = {}
Reader.__index = Reader

local function open()
  local self = setmetatable({ config = config.check({}, "spec").shell, replies = {}, outputs = 0 }, Reader)
  local folder = { path = scratch.folder() }
  local files = spills.new(self.config.maxSpillBytes, function()
    return folder
  end)
  self.display = displays.new(self.config, files, {
    reply = function(bytes)
      table.insert(self.replies, bytes)
    end,
    on_output = function()
      self.outputs = self.outputs + 1
    end,
  })
  scratch.defer(function()
    self.display:finish()
  end)
  return self
end

--- Writes as through a terminal's driver, which puts a CR before each line feed.
function Reader:write(output)
  self.display.sink((output:gsub("\n", "\r\n")))
end

function Reader:peek()
  return self.display:read(self.cursor, { config = self.config, notices = {} })
end

--- Writes, and reads what is new. Every read is also checked against the promises about cursors.
function Reader:after(output)
  self:write(output)
  local old = self.cursor or { stdout = 0, stderr = 0 }
  local result, cursor = self:peek()
  assert.same({ result, cursor }, { self:peek() })
  assert.is_true(cursor.stdout >= old.stdout and cursor.stderr >= old.stderr)
  assert.equal(result.value.stdout == "", cursor.stdout == old.stdout and cursor.stderr == old.stderr)
  self.cursor = cursor
  return result.value.stdout, result
end

local function numbers(first, last)
  local lines = {}
  for number = first, last do
    table.insert(lines, number .. "\n")
  end
  return table.concat(lines)
end

describe("a terminal's display", function()
  it("shows a prompt, and then only the exchange", function()
    local reader = open()
    assert.equal("", (reader:after("")))
    assert.equal("Python\n>>> ", (reader:after("\27[1mPython\27[m\n>>> ")))
    assert.equal(">>> ", reader.display:cursor_line())
    assert.equal(">>> 1+1\n2\n>>> ", (reader:after("1+1\n2\n>>> ")))
    assert.equal("", (reader:after("\27[?25l\r>>> \27[?25h")))
  end)

  it("does not repeat a prompt whose answer is not echoed", function()
    local reader = open()
    reader:after("Password: ")
    assert.equal("", (reader:after("\n")))
    assert.equal("ok\n", (reader:after("ok\n")))
  end)

  it("gives every line once, wherever the reads fall as it scrolls", function()
    math.randomseed(11)
    local reader, next_number = open(), 1
    for _ = 1, 60 do
      local lines = numbers(next_number, next_number + math.random(0, 120))
      next_number = tonumber(lines:match("(%d+)\n$")) + 1
      assert.equal(lines, (reader:after(lines)))
    end
    reader.display:finish()
    assert.equal("", (reader:after("")))
  end)

  it("takes a line that is printed again for a new one", function()
    local reader = open()
    for _, count in ipairs({ 1, 1, 48, 3, 70, 1 }) do
      assert.equal(("y\n"):rep(count), (reader:after(("y\n"):rep(count))))
    end
  end)

  it("keeps an old cursor good while newer ones are made", function()
    local reader = open()
    reader:after("first\n")
    for number = 1, 100 do
      reader:write(number .. "\n")
      assert.equal(numbers(1, number), reader:peek().value.stdout)
    end
  end)

  it("joins a wrapped line, also across the top of the screen", function()
    local line = ("测试 word "):rep(1500) .. "end\n"
    assert.equal(line, (open():after(line)))
  end)

  it("takes characters and sequences that are split between writes", function()
    local reader = open()
    for byte in ("\27[31m测\27]0;title\27\\é🙂"):gmatch(".") do
      reader:write(byte)
    end
    assert.equal("测é🙂", (reader:after("")))
  end)

  it("shows a repainted menu whole, without what is above it", function()
    local reader = open()
    reader:after("log\n? Pick\n  a\n> b\n  c\n")
    assert.equal("? Pick\n  a\n  b\n> c\n", (reader:after("\27[4A\27[2B  b\n> c\n")))
  end)

  it("shows only the last frame of a display", function()
    local reader, frames = open(), { "start\n\n\n" }
    for percent = 1, 100 do
      table.insert(frames, ("\27[2A\27[Ka %d%%\n\27[Kb %d%%\n"):format(percent, percent))
    end
    assert.equal("start\na 100%\nb 100%\n", (reader:after(table.concat(frames))))
  end)

  it("keeps what came before a clear, but not the frames between clears", function()
    for _, clear in ipairs({ "\27[H\27[2J\27[3J", "\27[2J\27[H", "\27[H\27[J", "\27c" }) do
      local reader = open()
      assert.equal("before\nframe 2\n", (reader:after(("before\n%sframe 1\n%sframe 2\n"):format(clear, clear))))
      assert.equal("frame 3\n", (reader:after(clear .. "frame 3\n")))
    end
  end)

  it("finds nothing new when a console paints the same screen again", function()
    local reader = open()
    reader:after("\27[2J\27[Hone\ntwo\n> ")
    assert.equal("", (reader:after("\27[?25l\27[Hone\27[K\ntwo    \27[K\n>\27[K\27[3;3H\27[?25h")))
    assert.equal("> x\n", (reader:after("\27[Hone\27[K\27[2;1Htwo\27[K\27[3;1H> x\27[4;1H")))
  end)

  it("shows a full-screen program's page whenever it changes, and nothing of it afterwards", function()
    local reader = open()
    reader:after("$ ")
    local first = reader:after("vi\n\27[?1049h\27[Hone\ntwo\27[H")
    assert.equal("$ vi\n[full screen, cursor at row 1, column 1]\none\ntwo", first)
    assert.equal("", (reader:after("\27[Hone\27[H")))
    assert.equal("[full screen, cursor at row 2, column 1]\none\ntwo", (reader:after("\n")))
    assert.equal("one\n", (reader:after("\27[?1049lone\n")))
  end)

  describe("names a menu's choice that is marked only", function()
    local function menu(chosen, mark)
      local lines = { "Pick one:\n" }
      for index, name in ipairs({ "apple", "banana", "cherry" }) do
        table.insert(lines, ("  %s%s\27[m\n"):format(index == chosen and mark or "", name))
      end
      return table.concat(lines)
    end

    for name, mark in pairs({
      ["by reverse video"] = "\27[7m",
      ["by colour"] = "\27[36m",
      ["by a background"] = "\27[48;2;0;0;90m",
      ["in bold"] = "\27[1m",
    }) do
      it(name, function()
        local reader, plain = open(), "Pick one:\n  apple\n  banana\n  cherry\n"
        assert.equal(plain .. "[highlighted: apple]", (reader:after(menu(1, mark))))
        assert.equal(plain .. "[highlighted: banana]", (reader:after("\27[4A" .. menu(2, mark))))
        assert.equal("", (reader:after("\27[4A" .. menu(2, mark))))
      end)
    end
  end)

  it("says nothing of colour where a pointer marks the choice, or at a prompt", function()
    assert.equal("  a\n❯ b\n  c\n", (open():after("\27[?25l  a\n\27[36m❯ b\27[m\n  c\n")))
    assert.equal("a\nb\nc\n$ ", (open():after("a\n\27[31mb\27[m\nc\n$ ")))
  end)

  it("shows a dialog without its margins, and names its chosen button", function()
    local function dialog(ok, cancel)
      return ("\27[20;80H\27[47m│ Save it? │\27[21;80H│ %sOk\27[47m %sNo\27[47m    │"):format(ok, cancel)
    end
    local reader, plain = open(), "[full screen]\n│ Save it? │\n│ Ok No    │\n"
    reader:write("\27[?1049h\27[?25l")
    assert.equal(plain .. "[highlighted: Ok]", (reader:after(dialog("\27[41m", ""))))
    assert.equal(plain .. "[highlighted: No]", (reader:after(dialog("", "\27[41m"))))
  end)

  it("does not take a cursor that a program draws for a choice", function()
    assert.equal("name: vite", (open():after("\27[?25lname: \27[7mv\27[27mite")))
  end)

  it("answers queries", function()
    local reader = open()
    reader:write("ab\27[6n\27[c\27[18t\27]11;?\7")
    assert.same({ "\27[1;3R\27[?1;2c\27[8;50;200t\27]11;rgb:0000/0000/0000\7" }, reader.replies)
    assert.equal(1, reader.outputs)
  end)

  it("stops answering a flood of queries", function()
    local reader = open()
    for _ = 1, 2000 do
      reader:write(("\27[6n"):rep(500))
    end
    assert.is_true(#table.concat(reader.replies) < 1100000)
  end)

  it("sends the arrow keys that the program asks for", function()
    local reader = open()
    assert.same({ "\27[A", "\r" }, { reader.display:key("up"), reader.display:key("enter") })
    reader:write("\27[?1h")
    assert.equal("\27OA", reader.display:key("up"))
  end)

  it("saves a flood, with the last screen, to its spill file", function()
    local reader = open()
    for thousand = 0, 99 do
      reader:write(numbers(thousand * 1000 + 1, thousand * 1000 + 1000))
    end
    reader.display:finish()
    local shown, result = reader:after("")
    assert.matches("\n100000\n$", shown)
    assert.is_true(numbers(1, 100000) == fs.read(result.value.stdoutSpillPath))
  end)

  describe("watches", function()
    local function watch(reader, text, typed)
      local seen = { count = 0 }
      seen.stop = reader.display:watch(text, reader.cursor, function()
        seen.count = seen.count + 1
      end, typed and { text = typed, screen = reader.display:text() })
      return seen
    end

    it("for text across writes and colours, once", function()
      local reader = open()
      local seen = watch(reader, "ready in")
      reader:write("\27[32mrea")
      assert.equal(0, seen.count)
      reader:write("dy\27[m in 3 ms\n")
      reader:write("ready in\n")
      assert.equal(1, seen.count)
    end)

    it("for text that is already there and unread, on the screen or above it", function()
      local reader = open()
      reader:write("early\n" .. numbers(1, 50000) .. "late")
      assert.same({ 1, 1 }, { watch(reader, "early").count, watch(reader, "late").count })
      reader:after("")
      assert.same({ 0, 0 }, { watch(reader, "early").count, watch(reader, "late").count })
    end)

    it("for the next prompt, and not the one that was typed at", function()
      local reader = open()
      reader:after(">>> ")
      local seen = watch(reader, ">>> ")
      reader:write("work()\n" .. numbers(1, 200))
      assert.equal(0, seen.count)
      reader:write(">>> ")
      assert.equal(1, seen.count)
    end)

    it("for text that scrolls by within one write", function()
      local reader = open()
      local seen = watch(reader, "needle")
      reader:write(numbers(1, 50000) .. "needle\n" .. numbers(1, 50000))
      assert.equal(1, seen.count)
    end)

    it("for text that does not start inside a word", function()
      local reader = open()
      local seen = watch(reader, "ready in")
      reader:write("already in use\n" .. numbers(1, 100))
      assert.same({ 0, 0 }, { seen.count, watch(reader, "ready in").count })
      reader:write("[ready in")
      assert.equal(1, seen.count)
    end)

    it("past the echo of each typed line, as it is repainted and scrolls off", function()
      local reader = open()
      reader:after("? Run: ")
      local seen = watch(reader, "DONE", "echo DONE\nsay DONE DONE\n")
      for _, output in ipairs({ "echo DO", "NE", "\r✔ Run: echo DONE\n", "> say DONE", " DONE\n", numbers(1, 100) }) do
        reader:write(output)
        assert.equal(0, seen.count)
      end
      reader:write("echo DONE")
      assert.equal(1, seen.count)
    end)

    it("a full screen", function()
      local reader = open()
      local seen = watch(reader, "INSERT")
      reader:write("\27[?1049h\27[50H-- INSERT --")
      assert.equal(1, seen.count)
    end)

    it("until it is stopped", function()
      local reader = open()
      local seen = watch(reader, "x")
      seen.stop()
      reader:write("x")
      assert.equal(0, seen.count)
    end)
  end)
end)
