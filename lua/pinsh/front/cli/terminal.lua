-- The executable's own streams: results go to stdout, diagnostics to stderr.
local async = require("pinsh.async")
local fs = require("pinsh.fs")
local uv = require("luv")

local terminal = { STDOUT = 1, STDERR = 2 }

---@param line string
function terminal.print(line)
  fs.write_all(terminal.STDOUT, line .. "\n")
end

---@param line string
function terminal.warn(line)
  fs.write_all(terminal.STDERR, "pinsh: " .. line .. "\n")
end

---Fires `event` when the process is told to end, instead of ending it, until stopped.
---@param event pinsh.Event
---@return pinsh.Stopper
function terminal.on_termination(event)
  local signals = {}
  for index, name in ipairs({ "sigterm", "sigint", "sighup" }) do
    signals[index] = assert(uv.new_signal())
    signals[index]:start(name, function()
      event:fire()
    end)
  end
  return async.stopper(function()
    while signals[1] do
      table.remove(signals):close()
    end
  end)
end

return terminal
