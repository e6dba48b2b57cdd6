-- What win_bash says beside a command's own output.
local notice = {}

local LATE_BYTES = 2048

notice.CANCELLED = "The call was cancelled, and its processes were ended. The output so far is shown."
notice.NOT_RUN = "The command was not run, as it was meant for another directory. Send it again if it suits this one."

---@param limit integer
---@return string
function notice.timed_out(limit)
  return ("The command timed out after %d ms, and its processes were ended. The output so far is shown."):format(limit)
end

---@param wanted string
---@param cwd string
---@return string
function notice.stranded(wanted, cwd)
  return ("The shell could not go back to %s, and is now in %s."):format(wanted, cwd)
end

---@param late pinsh.Stream
---@return string
function notice.late(late)
  local view = late:view(nil, 0, LATE_BYTES)
  local cut = view.dropped > 0 and (", without its first %d bytes"):format(view.dropped) or ""
  return ("Late %s, written between calls by an earlier command%s:\n%s"):format(
    view.name,
    cut,
    (view.rendered:gsub("\n$", ""))
  )
end

return notice
