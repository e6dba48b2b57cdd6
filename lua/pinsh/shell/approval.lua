-- Asks the user before a command runs. A call that leaves its host's sandbox needs that, and so does one that a rule
-- asks about; a call that does both gets one question.
local errors = require("pinsh.errors")
local messages = require("pinsh.shell.notices")
local sha256 = require("pinsh.core.sha256")

local approval = {}

-- Nobody reads more than this before answering.
local MAX_SHOWN_BYTES = 64 << 10

-- A client may show only as much of a question as fits its window, and not say so.
local SCREEN_LINES, SCREEN_BYTES = 12, 1000
local LAST_LINE = "[end]"
local MAY_BE_CUT = "This is long. If you do not see " .. LAST_LINE .. " below it, at the left edge, a part is hidden."

local LEAVES_SANDBOX = "It will run outside the sandbox, with all your rights."
local NOT_APPROVED = "In the sandbox mode %s, win_bash runs only with the user's approval, and none was given. \z
  Nothing was run."
local TOO_LONG = "Nothing was run: the user has to approve this call, and over %d KiB is too much to show. \z
  Write long text to a file another way."

---What the user is asked about: a command, or what is typed to a job.
---@class pinsh.Action
---@field command string for a job, its label
---@field cwd? string
---@field stdin? string
---@field typed? string
---@field keys? string[]

---@param character string
---@return string
local function escaped(character)
  return ("<U+%04X>"):format(utf8.codepoint(character))
end

-- Control characters, and those that are invisible or turn the text around, could hide a part of a command.
local HIDING = {
  "[\0-\8\11-\31\127]",
  "\xC2[\x80-\x9F]",
  "\xE2\x80[\x8B-\x8F\xA8-\xAE]",
  "\xE2\x81[\xA0-\xAF]",
  "\u{FEFF}",
}

---A heading with the text under it, indented so that no line of it can pass for ours.
---@param heading string
---@param text string
---@return string
local function section(heading, text)
  for _, pattern in ipairs(HIDING) do
    text = text:gsub(pattern, escaped)
  end
  local indented, feeds = text:gsub("\n", "\n  ")
  return feeds == 0 and ("%s: %s"):format(heading, text)
    or ("%s (%d lines):\n  %s"):format(heading, feeds + 1, indented)
end

---@param action pinsh.Action
---@param leaves_sandbox boolean
---@param reason? string
---@return string
local function question(action, leaves_sandbox, reason)
  local types = action.typed ~= nil
  local lines = { types and "Type this to a running job?" or "Run this command?" }
  if leaves_sandbox then
    lines[1] = lines[1] .. " " .. LEAVES_SANDBOX
  end
  local function add(heading, text)
    if text and text ~= "" then
      table.insert(lines, section(heading, text))
    end
  end
  add("Reason", reason)
  add("Folder", action.cwd)
  add(types and "Job" or "Command", action.command)
  add("Input", action.typed or action.stdin)
  add("Keys", table.concat(action.keys or {}, ", "))
  local text = table.concat(lines, "\n")
  if #text > SCREEN_BYTES or select(2, text:gsub("\n", "")) > SCREEN_LINES then
    return (text:gsub("\n", "\n" .. MAY_BE_CUT .. "\n", 1)) .. "\n" .. LAST_LINE
  end
  return text
end

---Returns if the call needs no approval or has got it, and raises otherwise.
---@async
---@param call pinsh.Call
---@param action pinsh.Action
---@param reason? string why a rule asks
function approval.require(call, action, reason)
  local leaves_sandbox = call.leave_sandbox == "ask"
  if not (leaves_sandbox or reason) then
    return
  end
  local code = reason and "COMMAND_DENIED" or "SANDBOX_UNSUPPORTED"
  if #action.command + #(action.typed or action.stdin or "") > MAX_SHOWN_BYTES then
    errors.raise(code, TOO_LONG, MAX_SHOWN_BYTES >> 10)
  end
  local answer, why_not = "unavailable", nil
  if call.approve then
    local text = question(action, leaves_sandbox, reason)
    answer, why_not = call.approve({ reason = text, digest = sha256.text(text) })
  end
  if call.cancel.fired then
    errors.raise("CANCELLED", messages.CANCELLED_EARLY)
  elseif answer == "allowed-once" then
    return
  elseif not reason then
    errors.raise(code, NOT_APPROVED, call.sandbox_mode)
  end
  local why = answer == "unavailable" and "nobody can be asked here" or "none was given"
  local detail = answer == "unavailable" and why_not and " " .. why_not or ""
  errors.raise(code, "%s This needs the user's approval, and %s.%s Nothing was run.", reason, why, detail)
end

return approval
