-- What the terminal can show, if the output goes to one.
local env = require("pinsh.env")
local fs = require("pinsh.fs")
local terminal = require("pinsh.front.cli.terminal")
local uv = require("luv")

local screen = {}

local WIDEST = 110 -- longer lines are hard to read

---@param stream integer
---@return integer? columns nil unless it is a terminal that takes escape sequences
local function columns_of(stream)
  -- On Windows, opening it is also what turns escape sequences on.
  local tty = uv.guess_handle(stream) == "tty" and env.get("TERM") ~= "dumb" and uv.new_tty(stream, false)
  if tty then
    local columns = tty:get_winsize()
    tty:close()
    return columns and columns > 0 and columns or 80
  end
end

---How to lay out stdout. A file or a pipe gets neither colour nor wrapped lines.
---@return { width: integer, colour: boolean }
function screen.style()
  local columns = columns_of(terminal.STDOUT)
  return {
    width = columns and math.min(columns - 1, WIDEST) or math.maxinteger,
    colour = columns ~= nil and not env.get("NO_COLOR"),
  }
end

---A line on stderr that each call repaints, and that "" erases. Off a terminal it shows nothing.
---@return fun(line: string)
function screen.status_line()
  local columns = columns_of(terminal.STDERR)
  return function(line)
    if columns then
      -- With wrapping off, a line that is too long cannot leave a row behind.
      fs.write_all(terminal.STDERR, "\r\27[?7l" .. line .. "\27[?7h\27[K")
    end
  end
end

return screen
