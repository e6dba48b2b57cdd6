-- What win_bash says of a call, beside the command's own output.
local notices = {}

local LAST_LINES_BYTES = 600

notices.CANCELLED = "The call was cancelled, and its processes were ended. The output so far is shown."
notices.CANCELLED_EARLY = "The call was cancelled before it ran."
notices.NOT_RUN = "The command was not run, as it was meant for another directory. Send it again if it suits this one."
notices.TIMEOUT_IGNORED = "timeoutMs was ignored, as a job has no time limit. job_kill ends it."

---@param limit integer
---@param can_yield boolean
---@return string
function notices.timed_out(limit, can_yield)
  local advice = can_yield and " With yieldMs, a slow command goes on as a job instead." or ""
  return ("The command timed out after %d ms, and its processes were ended.%s"):format(limit, advice)
end

---@param name string of the parameter
---@param limit integer
---@return string
function notices.lowered(name, limit)
  return ("%s was lowered to %d, the most that one call may take here."):format(name, limit)
end

---@param wanted string
---@param cwd string
---@return string
function notices.stranded(wanted, cwd)
  return ("The shell could not go back to %s, and is now in %s."):format(wanted, cwd)
end

---The end of a stream for a notice to quote, from the start of a line where it has one.
---@param output pinsh.Stream
---@param bytes integer
---@param encoding? pinsh.Encoding
---@param secrets pinsh.Secrets
---@return string lines without the last line feed
---@return boolean is_cut
function notices.last_lines(output, bytes, encoding, secrets)
  local view = output:view(encoding, 0, bytes)
  local lines = view.dropped > 0 and view.rendered:match("\n(.+)") or view.rendered
  return secrets:hide_excerpt(lines):gsub("\n$", ""), view.dropped > 0
end

---@param output pinsh.Stream
---@param encoding? pinsh.Encoding
---@param secrets pinsh.Secrets
---@return string?
local function end_of(output, encoding, secrets)
  if output.capture:sizes() == 0 then
    return nil
  end
  local file, problem = output:file()
  local where = file and "all in " .. file or "not saved whole, as " .. problem
  local lines = notices.last_lines(output, LAST_LINES_BYTES, encoding, secrets)
  return ("The end of its %s (%s):\n%s"):format(output.name, where, lines)
end

---For the call after one that was cancelled, whose answer a client drops.
---@param label string of its command
---@param outcome pinsh.Outcome
---@param encoding? pinsh.Encoding
---@param secrets pinsh.Secrets
---@return string
function notices.unanswered(label, outcome, encoding, secrets)
  local fate = outcome.job and "It runs as " .. outcome.job.id
    or outcome.interrupted and "Its processes were ended"
    or ("It had ended with code %d"):format(outcome.exit_code)
  local parts = { ("An earlier call was cancelled: `%s`. %s."):format(label, fate) }
  for _, output in ipairs(outcome.streams) do
    local lines = end_of(output, encoding, secrets)
    if lines then
      table.insert(parts, lines)
    end
  end
  return table.concat(parts, "\n")
end

return notices
