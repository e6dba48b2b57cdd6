local json = require("pinsh.json")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local text = require("pinsh.core.text")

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
    ["loses only the line of an unfinished string"] = { "a\27]0;never ends\nb\27[", "a\nb" },
  }) do
    it(name, function()
      assert.equal(case[2], text.render(case[1]))
    end)
  end

  it("cannot be made to add many more blanks than the text has bytes", function()
    local output = ("\27[999Cx"):rep(5000)
    assert.is_true(#text.render(output) <= 2 * #output + 1024)
  end)

  -- The renderer is the same C on both systems, and the tools below are Linux's.
  describe("agrees with xterm.js #linux", function()
    local function assert_agreement(outputs)
      local function trimmed(screen)
        return (screen:gsub(" +\n", "\n"):gsub("%s+$", ""))
      end
      local oracle = program.run({ "node", "spec/clients/terminal.mjs" }, { stdin = json.encode(outputs) })
      local screens = assert(json.decode(oracle.stdout), oracle.stderr)
      for index, output in ipairs(outputs) do
        assert.equal(trimmed(screens[index]), trimmed(text.render(output)), json.encode(output))
      end
    end

    it("on random repaints", function()
      math.randomseed(4)
      local pieces = { "a", "bc", "def ", "é", "测", "\r", "\b", "\n", "\r\n", "\27[0m", "\27]0;t\7" }
      for _, sequence in ipairs({ "K", "1K", "2K", "G", "4G", "2C", "D", "3D", "2X", "?25l" }) do
        pieces[#pieces + 1] = "\27[" .. sequence
      end
      local outputs = {}
      for index = 1, 300 do
        outputs[index] = ""
        for _ = 1, math.random(40) do
          outputs[index] = outputs[index] .. pieces[math.random(#pieces)]
        end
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
