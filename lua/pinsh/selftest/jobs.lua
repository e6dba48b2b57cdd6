-- Trials of jobs, of handing a call over, and of terminals.
local fs = require("pinsh.fs")
local rig = require("pinsh.selftest.rig")
local uv = require("luv")

local UNTIL_GO = "until [ -e go ]; do sleep .05; done; rm go"

---A terminal job, driven as an agent would.
---@class pinsh.TrialTerminal
---@field on pinsh.Rig
---@field value table the last answer
---@field text string
local Terminal = {}
Terminal.__index = Terminal

---@async
---@param on pinsh.Rig
---@param command string
---@param awaited? string
---@return pinsh.TrialTerminal
local function open_terminal(on, command, awaited)
  local arguments = { command = command, terminal = true, yieldMs = rig.PATIENCE_MS, ["until"] = awaited }
  local value, text = on:call("win_bash", arguments)
  return setmetatable({ on = on, value = value, text = text }, Terminal)
end

---@async
---@param text string
---@param ... string keys
function Terminal:type(text, ...)
  local arguments = { job_id = self.value.jobId, text = text, keys = ... and { ... }, timeout_ms = rig.PATIENCE_MS }
  self.value, self.text = self.on:call("job_input", arguments)
end

---Fails the trial unless the last answer shows this, and the job then waits for input, works, or has ended.
---@async
---@param state "waiting"|"running"|"completed"
---@param shown string
function Terminal:expect(state, shown)
  local seen = self.value.waitingForInput and "waiting" or self.value.status
  local holds = seen == state and self.value.stdout:find(shown, 1, true)
  if not holds and seen == "running" then
    self.on:give_up(("%s and %s, got: %s"):format(shown, state, self.text))
  end
  self.on.expect(holds, ("%s and %s"):format(shown, state), self.text)
end

---@type pinsh.Trial[]
return {
  {
    title = "A job has the session's state",
    ---@async
    run = function(on)
      on:prints("mkdir -p sub; cd sub; A=1; f() { echo 2; }", "")
      local value, text = on:finish(on:run("echo ${PWD##*/} $A; f; A=3", { run_in_background = true }).jobId)
      on.expect(value.stdout == "sub 1\n2\n", "the folder, the variable and the function", text)
      on:prints("echo $A", "1\n")
    end,
  },
  {
    title = "A slow call goes on as a job",
    ---@async
    run = function(on)
      on:prints("A=1", "")
      local command = ("A=2; echo ready; %s; echo $A; exit 3"):format(UNTIL_GO)
      local value, text = on:call("win_bash", { command = command, ["until"] = "ready", yieldMs = rig.PATIENCE_MS })
      on.expect(value.status == "running" and value.stdout == "ready\n", "a job that has said ready", text)
      on:prints("echo $A", "1\n")
      fs.write(on.work .. "/go", "")
      value, text = on:finish(value.jobId)
      on.expect(value.stdout == "2\n" and value.exitCode == 3, "the rest of its output, and exit code 3", text)
    end,
  },
  {
    title = "A job's & lives until job_kill",
    ---@async
    run = function(on)
      local command = ("{ %s; echo >alive; sleep 99; } &"):format(UNTIL_GO)
      local id = on:run(command, { run_in_background = true }).jobId
      on:finish(id)
      fs.write(on.work .. "/go", "")
      on:await_file("alive")
      on:call("job_kill", { job_id = id })
    end,
  },
  {
    -- These do not look like prompts, so only the system can tell that they are.
    title = "A terminal takes a line and a secret",
    ---@async
    run = function(on)
      local terminal = open_terminal(on, [[read -p 'name ' a; read -sp 'secret ' b; echo "$a ${#b}"]])
      terminal:expect("waiting", "name")
      local started = uv.hrtime()
      terminal:type("测 é", "enter")
      local ms = (uv.hrtime() - started) / 1e6
      terminal:expect("waiting", "secret")
      terminal:type("hidden", "enter")
      terminal:expect("completed", "测 é 6")
      on.expect(not terminal.text:find("hidden"), "no secret", terminal.text)
      return ("%.0f ms an exchange"):format(ms)
    end,
  },
  {
    title = "A terminal repaints, and takes arrows",
    ---@async
    run = function(on)
      local menu = [[printf 'one\n'; read -rsn3 key; printf '\e[A\e[2K%s\n' "key ${key: -1}"; read -rsn1]]
      local terminal = open_terminal(on, menu)
      terminal:expect("waiting", "one")
      terminal:type("", "down")
      terminal:expect("waiting", "key B")
      on.expect(not terminal.value.stdout:find("one"), "only the new frame", terminal.text)
    end,
  },
  {
    title = "A terminal drives cmd",
    windows_only = true,
    ---@async
    run = function(on)
      local terminal = open_terminal(on, '"$COMSPEC" //d')
      terminal:expect("waiting", ">")
      terminal:type("set /a 6*7007", "enter")
      terminal:expect("waiting", "42042")
      terminal:type("exit 5", "enter")
      on.expect(terminal.value.exitCode == 5, "exit code 5", terminal.text)
    end,
  },
  {
    title = "Ctrl-C on a terminal runs a trap",
    ---@async
    run = function(on)
      local terminal = open_terminal(on, "trap 'echo handled; exit' INT; echo working; " .. UNTIL_GO, "working")
      terminal:expect("running", "working")
      terminal:type("", "ctrl-c")
      terminal:expect("completed", "handled")
    end,
  },
  {
    title = "Ctrl-C stops a Windows program",
    windows_only = true,
    ---@async
    run = function(on)
      local terminal = open_terminal(on, '"$SYSTEMROOT/System32/ping.exe" -n 999 127.0.0.1', "127.0.0.1")
      terminal:expect("running", "127.0.0.1")
      terminal:type("", "ctrl-c")
      terminal:expect("completed", "")
    end,
  },
}
