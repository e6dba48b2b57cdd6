-- The signs that a command wanted a terminal.
local lists = require("helpers.lists")

local terminal = {}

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
local FULL_SCREEN = lists.set("emacs htop nano nvim top vi vim watch")

---@param call pinsh.RuleCall
---@param shell pinsh.RuleShell
---@return boolean
function terminal.was_wanted(call, shell)
  if call.waitedForKey or lists.has_any(call.output:lower(), COMPLAINTS, true) then
    return true
  end
  for _, command in ipairs(shell.commands()) do
    if FULL_SCREEN[command.program] then
      return true
    end
  end
  return false
end

return terminal
