-- Trials of what a result says: the failure behind a pipe, the end of a call, and long output.
local fs = require("pinsh.fs")

---@type pinsh.Trial[]
return {
  {
    title = "A failure behind | tail is shown",
    ---@async
    run = function(on)
      local value, text = on:run("(echo 'error:' boom; seq 300; exit 3) | tail -2")
      on.expect(value.stdout == "299\n300\n" and value.exitCode == 0, "the output and code of plain bash", text)
      on.expect(value.pipeStatus and value.pipeStatus[1] == 3 and text:find("error: boom"), "3 and the error", text)
      on:prints("echo ${PIPESTATUS[*]}", "3 0\n")
    end,
  },
  {
    title = "An exit trap runs as its call ends",
    ---@async
    run = function(on)
      on:prints("set -euo pipefail; trap 'echo last' EXIT; echo first", "first\nlast\n")
      on:prints("false | true; echo $?; exit", "0\n")
    end,
  },
  {
    title = "A failure in long output is shown",
    ---@async
    run = function(on)
      local _, text = on:run("seq 40000; echo 'a.c:1:2: error:' boom; seq 40000; false")
      on.expect(text:find("a.c:1:2: error: boom", 1, true), "the error line", text)
    end,
  },
  {
    title = "A long file is read in pages",
    ---@async
    run = function(on)
      local lines = {}
      for number = 1, 8000 do
        lines[number] = ("line %d\n"):format(number)
      end
      on.expect(fs.write(on.work .. "/long.txt", table.concat(lines)), "to write a file", on.work)
      local _, text = on:run("cat long.txt")
      local next_line = tonumber(text:match("`sed %-n (%d+),%d+p "))
      on.expect(next_line and text:find(lines[next_line - 1], 1, true), "a page, and the command for the next", text)
    end,
  },
}
