-- Gives the hints on a call that has ended. A failure gets a rule's advice or the doctor's, and not both.
local errors = require("pinsh.errors")
local form = require("pinsh.shell.rules.form")

local review = {}

local REVIEWED_BYTES = 16 << 10

---@class pinsh.Ending
---@field streams pinsh.Stream[]
---@field exit_code integer
---@field cwd string
---@field failed? boolean an earlier stage of a pipeline has, whatever the exit code
---@field hidden? pinsh.Stream[] what a filter kept of that stage's output from the model
---@field is_silent? boolean it printed nothing; the review works that out
---@field read_console? boolean it was stopped while it waited for a key
---@field wide_exits? pinsh.WideExit[]

---@param ending { exit_code: integer, failed: boolean? }
---@return boolean
local function has_failed(ending)
  return ending.failed or ending.exit_code ~= 0
end

---@param stream? pinsh.Stream
---@return boolean
local function has_output(stream)
  return stream ~= nil and stream.capture:sizes() > 0
end

---@param stream? pinsh.Stream
---@return string
local function tail(stream)
  return stream and stream:view(nil, 0, stream:useful_bytes() or REVIEWED_BYTES).rendered or ""
end

---@param command string
---@param ending { exit_code: integer, failed: boolean?, read_console: boolean?, wide_exits: pinsh.WideExit[]? }
---@param stdout string
---@param stderr string
---@return pinsh.RuleResult
function review.result(command, ending, stdout, stderr)
  local failed, output = has_failed(ending), stdout .. "\n" .. stderr
  -- An error message on the stdout of a command that went well is most likely a log that it showed.
  local is_merged = failed or command:find("2>&1", 1, true) or command:find("|&", 1, true)
  return {
    exitCode = ending.exit_code,
    failed = failed,
    output = output,
    errors = is_merged and stderr .. "\n" .. stdout or stderr,
    waitedForKey = ending.read_console or false,
    wideExits = ending.wide_exits or {},
  }
end

---@class pinsh.Hint
---@field rule string
---@field text string
---@field fallback? boolean

---@async
---@param case pinsh.Case
---@param ending { exit_code: integer, failed: boolean?, is_silent: boolean? }
---@param result fun(): pinsh.RuleResult is called only when a rule needs the output
---@return pinsh.Hint[] hints the fallbacks only if there is no other
function review.hints(case, ending, result)
  local hints, fallbacks, failed, lower = {}, {}, has_failed(ending), nil
  for _, entry in ipairs(case.catalog.hints) do
    local when = entry.when
    local matches = (when.failed == nil or when.failed == failed)
      and not (when.output and ending.is_silent)
      and (when.exitCode or ending.exit_code) == ending.exit_code
      and case:matches(entry)
    lower = lower or matches and when.output and result().output:lower()
    if matches and form.matches_output(when, lower or "") then
      local ok, text = errors.try(case.consult, case, entry, "hint", matches, result())
      if not ok then
        case.catalog:log(entry, text.message)
      elseif text then
        local fallback = entry.rule.fallback
        table.insert(fallback and fallbacks or hints, { rule = entry.id, text = text, fallback = fallback })
      end
    end
  end
  return hints[1] and hints or fallbacks
end

---@async
---@param case pinsh.Case
---@param notices string[]
---@param ending pinsh.Ending
function review.advise(case, notices, ending)
  local known
  local function result()
    if not known then
      local stdout = { tail(ending.streams[1]) }
      for _, stream in ipairs(ending.hidden or {}) do
        table.insert(stdout, tail(stream))
      end
      known = review.result(case.request.command, ending, table.concat(stdout, "\n"), tail(ending.streams[2]))
    end
    return known
  end
  ending.is_silent = not (
    ending.hidden and ending.hidden[1]
    or has_output(ending.streams[1])
    or has_output(ending.streams[2])
  )
  local hints = review.hints(case, ending, result)
  local is_open = has_failed(ending) and ending.streams[1] and (not hints[1] or hints[1].fallback)
  local diagnosis = is_open
    and case.diagnose
    and case.diagnose({
      output = result().output,
      command = case.request.command,
      cwd = case.cwd,
      variable = function(name)
        return case.state:exported(name)
      end,
    })
  for _, hint in ipairs(diagnosis and { { text = diagnosis } } or hints) do
    table.insert(notices, hint.text)
  end
end

return review
