-- A terminal job of win_bash, driven as an agent would: one call for each exchange.
local expect = require("spec.support.expect")

-- Far longer than any exchange, so that one that waited it out would show as not waiting for input.
local PATIENCE_MS = 60000

local Terminal = {}
Terminal.__index = Terminal

function Terminal:send(text, ...)
  local arguments = { job_id = self.id, text = text, keys = ... and { ... }, timeout_ms = PATIENCE_MS }
  self.result = self.bash:call("job_input", arguments)
  return self
end

--- Asserts that the last answer shows `part`, and that the job then wants input.
function Terminal:asks(part)
  expect.contains(self.result.stdout or self.result.message, part)
  expect.fields({ status = "running", waitingForInput = true }, self.result)
  return self
end

--- Asserts that the last answer has the job's end.
function Terminal:ends(code, part)
  expect.fields({ status = "completed", exitCode = code, waitingForInput = false }, self.result)
  expect.contains(self.result.stdout, part or "")
  return self
end

--- Starts `command` in a shell of spec.support.shell.
return function(bash, command, arguments)
  arguments = arguments or {}
  arguments.terminal, arguments.yieldMs = true, arguments.yieldMs or PATIENCE_MS
  local result = bash:run(command, arguments)
  return setmetatable({ bash = bash, id = assert(result.jobId, result.message), result = result }, Terminal)
end
