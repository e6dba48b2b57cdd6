-- Asks the person at the terminal for a yes or a no.
local async = require("pinsh.async")
local fs = require("pinsh.fs")
local terminal = require("pinsh.front.cli.terminal")
local uv = require("luv")

local prompt = {}

local STDIN = 0
local TRIES = 2

---@type table<string, pinsh.Approval>
local ANSWERS = {
  yes = "allowed-once",
  y = "allowed-once",
  ["做"] = "allowed-once",
  ["好"] = "allowed-once",
  ["修吧"] = "allowed-once",
  no = "rejected",
  n = "rejected",
  ["不做"] = "rejected",
  ["不"] = "rejected",
}

---Only a terminal is asked, so that nothing piped in can pass for consent. Two vague answers are a no.
---@async
---@param description string
---@param question string
---@param cancel pinsh.Event
---@return pinsh.Approval
function prompt.confirm(description, question, cancel)
  -- libuv reads a Windows console as UTF-8, whatever its code page.
  local tty = uv.guess_handle(STDIN) == "tty" and uv.new_tty(STDIN, true)
  if not tty then
    return "unavailable"
  end
  local _ <close> = async.stopper(function()
    tty:close()
  end)
  local typed, ended, arrived = "", false, async.event()
  tty:read_start(function(_, block)
    typed, ended = typed .. (block or ""), not block
    arrived:fire()
  end)

  fs.write_all(terminal.STDERR, description .. "\n")
  for _ = 1, TRIES do
    fs.write_all(terminal.STDERR, question .. " ")
    while not typed:find("\n") do
      arrived = async.event()
      if ended or not arrived:wait(nil, cancel) then
        fs.write_all(terminal.STDERR, "\n")
        return "cancelled"
      end
    end
    local line
    line, typed = typed:match("^(.-)\n(.*)$")
    local answer = ANSWERS[line:lower():match("^%s*(.-)%s*$")]
    if answer then
      return answer
    end
  end
  return "rejected"
end

return prompt
