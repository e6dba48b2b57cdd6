local json = require("pinsh.json")
local process = require("pinsh.core.process")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local screens = require("pinsh.core.screen")
local xterm = require("spec.support.xterm")

--- The page that is shown, after what has scrolled off it.
local function show(case)
  local screen = screens.new(case.columns, case.rows)
  local scrolled = screen:write(case.output)
  local state = screen:state()
  local text = state.alternate and table.concat(screen:rows("alternate")) or scrolled .. table.concat(screen:rows())
  return { text = xterm.trimmed(text), row = state.row, column = state.column }
end

describe("a terminal's screen", function()
  for name, case in pairs({
    ["repeats nothing before any text"] = { "\27[5bx\27[2b", "xxx" },
    ["skips a sequence with too many parameters"] = { "\27[" .. ("1;"):rep(500) .. "Hx", "x" },
    ["skips a string of any length"] = { "\27P" .. ("q"):rep(100000) .. "\27\\x", "x" },
    ["takes NUL for padding"] = { "a\0\0b", "ab" },
    ["draws lines"] = { "\27(0lqk\27(Bq", "┌─┐q" },
    ["keeps the lines that are scrolled away on request"] = { "a\r\nb\27[2S", "a\nb" },
  }) do
    it(name, function()
      assert.equal(case[2], show({ output = case[1], columns = 10, rows = 4 }).text)
    end)
  end

  describe("agrees with xterm.js #linux", function()
    local function assert_agreement(cases)
      for index, shown in ipairs(xterm.show(cases)) do
        shown.text = xterm.trimmed(shown.text)
        assert.same(shown, show(cases[index]), json.encode(cases[index].output:sub(-2000)))
      end
    end

    local function random_cases(start, pieces, controls)
      for control in controls:gmatch("%S+") do
        table.insert(pieces, "\27" .. control)
      end
      math.randomseed(11)
      local cases = {}
      for index = 1, 300 do
        cases[index] = { output = start .. xterm.random_output(pieces, 50), columns = 12, rows = 5 }
      end
      return cases
    end

    it("on random lines that wrap and scroll", function()
      local pieces =
        { "a", "bcd", "efghijk ", "é", "e\u{301}", "测", "试验", "\r", "\r\n", "\n", "\27[7m", "\27[K" }
      assert_agreement(random_cases("", pieces, ""))
    end)

    it("on random moves and erasures", function()
      local controls = "[A [2B [3C [D [E [F [5G [H [3;4H [9;99H [2d [K [1K [2K [2X [2@ [3P [I [Z D E [4h [4l"
      assert_agreement(random_cases("\27[?7l", { "a", "bcd", "efghijk ", "\r", "\n", "\b", "\t" }, controls))
    end)

    it("on random scrolling in a full screen", function()
      local controls = "[2;4r [1;3r [r [L [2M [S [2T M D [A [3B [H [4;2H [2J [J [1J 7 8"
      assert_agreement(random_cases("\27[?1049h\27[?7l", { "a", "bcd", "efghijk ", "\r", "\r\n" }, controls))
    end)

    --- Runs a command on a terminal. Each step is text to wait for and keys to type; it gives a case for each.
    local function record(command, steps)
      local world = scratch.world()
      local screen, output, cases = screens.new(80, 24), "", {}
      local function take(block)
        output = output .. block
        screen:write(block)
      end
      local child <close> = assert(process.start({
        argv = { program.find("sh"), "-c", command },
        columns = 80,
        rows = 24,
        env = { "TERM=xterm-256color", "LANG=C.UTF-8", "HOME=" .. world.home, "PATH=" .. os.getenv("PATH") },
        cwd = world.work,
        stdout = take,
        stderr = take,
        on_exit = function() end,
      }))
      for _, step in ipairs(steps) do
        program.eventually(function()
          local page = table.concat(screen:rows(screen:state().alternate and "alternate" or "main"))
          return page:find(step[1], 1, true) and utf8.len(output)
        end, step[1])
        table.insert(cases, { output = output, columns = 80, rows = 24 })
        child:write(step[2] or "")
      end
      return cases
    end

    it("on vi", function()
      assert_agreement(record("seq 200 >f; vi -u NONE -N f", {
        { '"f"', "5Gddonew 测试 " .. ("long "):rep(30) .. "end\27" },
        { "end", "\6\5\5\25" },
        { "40", "Gkk3x:set number\r" },
        { "200 200", ":wq\r" },
      }))
    end)

    it("on less", function()
      assert_agreement(record("seq -f 'line %g' 200 | less; echo after", {
        { "line 23", " " },
        { "line 46", "kkk/150\r" },
        { "line 160", "q" },
        { "after" },
      }))
    end)

    it("on npm init", function()
      assert_agreement(record("npm init --no-update-notifier", {
        { "package name:", "nmae\27[D\27[D\127\27[Cm\r" },
        { "version:", "\r" },
        { "description:", ("word "):rep(20) .. "\27[H测\r" },
        { "entry point:" },
      }))
    end)

    it("on a menu", function()
      assert_agreement(record("whiptail --menu Fruit 12 40 3 a apple b banana c cherry; echo ' chosen'", {
        { "Cancel", "\27OB\27OB\r" },
        { "c chosen" },
      }))
    end)
  end)
end)
