local json = require("pinsh.json")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local text = require("pinsh.core.text")
local xterm = require("spec.support.xterm")

describe("the ANSI renderer", function()
  for name, case in pairs({
    ["drops CSI, OSC, DCS and the rest"] = { "\27[1;31ma\27]8;;u\27\\b\27]0;t\7c\27Pq#0\27\\d\27(B\27=e", "abcde" },
    ["shows the last frame of a repainted line"] = { "10%\r50%\r100%\nnext", "100%\nnext" },
    ["keeps what a shorter frame leaves"] = { "loading\rok", "okading" },
    ["erases to the end of the line"] = { "loading\r\27[Kok", "ok" },
    ["erases the whole line"] = { "loading\27[2K\27[Gok", "ok" },
    ["steps back over whole characters"] = { "aé\bb", "ab" },
    ["takes a wide character for two columns"] = { "测试\rab", "ab试" },
    ["reads CRLF as a line end"] = { "a\r\nb\r\r\nc\r", "a\nb\nc" },
    ["keeps tabs and trailing spaces"] = { "\27[0ma\tb \n", "a\tb \n" },
    ["drops other control characters"] = { "a\7\127b", "ab" },
    ["shows a NUL"] = { "a\0b", "a␀b" },
    ["keeps any number of combining marks"] = { "\27[me" .. ("\u{301}"):rep(40), "e" .. ("\u{301}"):rep(40) },
    ["shows the last frame of several lines"] = { "log\na 1\nb 1\n\27[2Aa 2\nb 2\nend\n", "log\na 2\nb 2\nend\n" },
    ["shows nothing of a display that erases itself"] = { "log\na\nb\27[2K\27[A\27[2K\27[Gend\n", "log\nend\n" },
    ["repaints from a saved cursor"] = { "log\n\0277a 1\nb 1\n\0278a 2\nb 2\n", "log\na 2\nb 2\n" },
    ["repaints from the top without reaching earlier lines"] = { "log\n\27[H1\n1\n\27[H2\n2\n", "log\n2\n2\n" },
    ["stays on the first line when a display began before the text"] = { "b 1\n\27[2Aa 2\nb 2\n", "a 2\nb 2\n" },
    ["ignores a cursor that was never saved"] = { "a\n\0278b", "a\nb" },
    ["loses only the line of an unfinished string"] = { "a\27]0;never ends\nb\27[", "a\nb" },
  }) do
    it(name, function()
      assert.equal(case[2], text.render(case[1]))
    end)
  end

  it("loses nothing to a clear, however it is spelled", function()
    local clears = { "[H\27[2J\27[3J", "[2J\27[H", "[H\27[J", "[1;1H\27[0J", "[2J", "c", "[?1049h", "[?1049l" }
    for _, clear in ipairs(clears) do
      assert.equal("a\nb\nc\nd", text.render(("a\nb\27%sc\n\27%sd"):format(clear, clear)), clear)
    end
    assert.equal("a\nb\nc", text.render("a\nb\n\27[999A\27[Jc"))
  end)

  it("keeps every line of a long log above a display", function()
    local lines, painted = {}, {}
    for number = 1, 1000 do
      lines[number] = ("\tline %d \n"):format(number)
      painted[number] = lines[number] .. "working\n\27[A\27[K"
    end
    assert.equal(table.concat(lines), text.render(table.concat(painted)))
  end)

  it("cannot be made to add many more blanks than the text has bytes", function()
    for _, output in ipairs({ ("\27[999Cx"):rep(5000), ("\27[199Bx\27c"):rep(5000) }) do
      assert.is_true(#text.render(output) <= 2 * #output + 1024)
    end
  end)

  it("measures a line in columns", function()
    assert.equal(8, text.width("a测✅e\u{301}é─"))
  end)

  -- The renderer is the same C on both systems, and the tools below are Linux's.
  describe("agrees with xterm.js #linux", function()
    local function assert_agreement(outputs)
      local cases = {}
      for index, output in ipairs(outputs) do
        cases[index] = { output = output }
      end
      for index, shown in ipairs(xterm.show(cases)) do
        local output = outputs[index]
        assert.equal(xterm.trimmed(shown.text), xterm.trimmed(text.render(output)), json.encode(output))
      end
    end

    it("on random repaints", function()
      math.randomseed(4)
      local pieces = { "a", "bc", "def ", "é", "测", "\r", "\b", "\n", "\r\n", "\27[0m", "\27]0;t\7" }
      for _, sequence in ipairs({ "K", "1K", "2K", "G", "4G", "2C", "D", "3D", "2X", "?25l", "2A", "B", "F", "J" }) do
        pieces[#pieces + 1] = "\27[" .. sequence
      end
      local outputs = {}
      for index = 1, 300 do
        outputs[index] = xterm.random_output(pieces, 40)
      end
      assert_agreement(outputs)
    end)

    it("on what git, curl, dd and ninja paint on a terminal", function()
      local world, outputs = scratch.world(), {}
      for index, command in ipairs({
        "git init -q a && seq 300 | (cd a && xargs touch && git add .) && "
          .. "git -C a -c user.name=n -c user.email=e commit -qm m && git clone --progress --no-local a b",
        "head -c 9000000 /dev/zero >big && curl --limit-rate 20M -o c file://$PWD/big && curl -# -o c file://$PWD/big",
        "(echo; sleep 1.2; echo) | dd of=/dev/null bs=1 status=progress",
        [[printf 'rule t\n command = touch $out\nbuild long-name: t\nbuild z: t long-name\n' >build.ninja && ninja]],
      }) do
        scratch.env({ TERM = "xterm", SHELL = "/bin/sh" })
        local painted = program.run(
          { "script", "-qec", "stty cols 200; " .. command, "/dev/null" },
          { cwd = world.work }
        )
        assert.equal(0, painted.code, painted.stdout)
        assert.matches("\r[^\r\n]", painted.stdout)
        outputs[index] = painted.stdout
      end
      assert_agreement(outputs)
    end)
  end)
end)
