-- pinsh selftest: a pass or fail table, in Markdown, to paste into a bug report.
local async = require("pinsh.async")
local rig = require("pinsh.selftest.rig")
local selftest = require("pinsh.selftest")
local system = require("pinsh.core.system")
local terminal = require("pinsh.front.cli.terminal")
local text = require("pinsh.core.text")
local uv = require("luv")

local ROW = "| %-7s | %-37s | %6s | %s"

-- An agent that runs it may give up after a minute.
local DEFAULT_SECONDS = "55"

---Output and paths as one harmless line of a table.
---@param detail? string
---@return string
local function cell(detail)
  return (text.render((text.decode(detail or ""))):gsub("%s+", " "):gsub("[|<`]", "\\%0"))
end

---@type pinsh.Command
return {
  declare = function(command)
    command:option("--seconds", "Stop after this long.", DEFAULT_SECONDS):convert(function(given)
      return given:find("^[1-9]%d?%d?%d?$") and tonumber(given) or nil, "--seconds must be from 1 to 9999"
    end)
    command:flag("--strict", "Exit 1 also if a row was not run, as a release does.")
  end,

  ---@async
  run = function(args, options)
    local os, stop, counts = uv.os_uname(), async.event(), { pass = 0, fail = 0, ["not run"] = 0 }
    local _ <close> = terminal.on_termination(stop)
    terminal.print(
      ("pinsh %s on %s-%s, %s %s\n"):format(
        system.version,
        system.platform,
        system.arch,
        system.platform == "win32" and os.version or os.sysname,
        os.release
      )
    )
    terminal.print(ROW:format("Result", "Trial", "ms", "Detail"))
    terminal.print(ROW:format(("-"):rep(7), ("-"):rep(37), "-----:", "------"))
    local too_slow = false
    selftest.run(options, args.seconds * 1000, stop, function(result)
      too_slow = too_slow or result.detail == rig.TOO_SLOW
      counts[result.verdict] = counts[result.verdict] + 1
      local verdict = result.verdict == "fail" and "FAIL" or result.verdict
      terminal.print((ROW:format(verdict, result.title, result.ms, cell(result.detail)):gsub(" +$", "")))
    end)
    terminal.print(("\n%d passed, %d failed, %d not run"):format(counts.pass, counts.fail, counts["not run"]))
    if too_slow then
      terminal.print("This machine was too slow for some rows. Try again when it is idle, or with --seconds 300.")
    end
    return (counts.fail > 0 or stop.fired or args.strict and counts["not run"] > 0) and 1 or 0
  end,
}
