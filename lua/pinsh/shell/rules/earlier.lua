-- Hints on a command that has ended: the system's own, and that it wanted a terminal.
local platform = require("pinsh.shell.platform")
local programs = require("pinsh.shell.rules.programs")
local strings = require("pinsh.strings")

local rules = {}

local REVIEWED_BYTES = 4096

local WANTED_TERMINAL =
  "This command seems to need a terminal. Run it with `terminal: true`, and answer it with job_input."

-- What programs say, in lower case, when they have none.
local COMPLAINTS = {
  "not a terminal",
  "not to a terminal",
  "not from a terminal",
  "not a tty",
  "not an interactive terminal",
  "no tty",
  "/dev/tty",
  "no-terminal-in-win_bash",
  "terminal is required",
  "requires a terminal",
  "must have a tty",
  "must be run from a terminal",
  "must be connected to a terminal",
  "error opening terminal",
  "failed tty get",
  "inappropriate ioctl for device",
  "raw mode is not supported",
  "terminal prompts disabled",
  "force closed the prompt",
  "eof when reading a line",
  "bdbquit",
}

-- Programs that draw a screen until a key ends them.
local FULL_SCREEN = strings.set("emacs htop nano nvim top vi vim watch")

---@param streams pinsh.Stream[]
---@return string text the end of each
local function ends_of(streams)
  local ends = {}
  for index, output in ipairs(streams) do
    ends[index] = output:view(nil, math.max(output.capture:sizes() - REVIEWED_BYTES, 0), REVIEWED_BYTES).rendered
  end
  return table.concat(ends, "\n")
end

---@param script pinsh.Script
---@param output string
---@return boolean
local function wanted_terminal(script, output)
  if strings.has_any(output:lower(), COMPLAINTS, true) then
    return true
  end
  for _, command in ipairs(programs.of(script)) do
    if FULL_SCREEN[command.name] then
      return true
    end
  end
  return false
end

---@class pinsh.Ending
---@field streams pinsh.Stream[]
---@field exit_code integer
---@field cwd string
---@field read_console? boolean it was stopped while it waited for a key

---@alias pinsh.Review async fun(notices: string[], ending: pinsh.Ending) for when a command has ended

---What the rules know of a command before it runs.
---@class pinsh.RuleContext
---@field request pinsh.ShellRequest
---@field cwd string where it starts
---@field state pinsh.StateView
---@field program string the pinned bash
---@field offers_jobs boolean
---@field diagnose async fun(failure: pinsh.Failure): string? a notice on why a command failed

---Call it before the command runs.
---@param context pinsh.RuleContext
---@return pinsh.Review
function rules.prepare(context)
  local request = context.request
  local function variable(name)
    return context.state:exported(name)
  end
  local system_review = platform.review(request.command, context.cwd, variable, context.program)
  return function(notices, ending)
    system_review(notices, ending.streams, ending.exit_code, ending.cwd)
    if ending.exit_code == 0 or not ending.streams[1] then
      return
    end
    local output = ends_of(ending.streams)
    if context.offers_jobs and (ending.read_console or wanted_terminal(request.script, output)) then
      table.insert(notices, WANTED_TERMINAL)
    end
    local failure = { output = output, command = request.command, cwd = context.cwd, variable = variable }
    local diagnosis = context.diagnose(failure)
    if diagnosis then
      table.insert(notices, diagnosis)
    end
  end
end

return rules
