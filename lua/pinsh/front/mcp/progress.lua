-- Progress reports of a call, for a client that asks for them.
local async = require("pinsh.async")
local jsonrpc = require("pinsh.front.transport.jsonrpc")

local progress = {}

-- Some clients give up on a call that has reported nothing for half a minute.
local HEARTBEAT_MS = 10000

---Passes a tool's progress on, and reports by itself while the tool is quiet.
---@param peer pinsh.Peer
---@param context pinsh.McpContext
---@return fun(message: string)? report
---@return pinsh.Stopper? heartbeat
function progress.start(peer, context)
  local token, reports = context.meta.progressToken, 0
  if not jsonrpc.is_id(token) then
    return nil
  end
  local function report(message)
    reports = reports + 1
    if not context.request.cancel.fired then
      peer:notify("notifications/progress", { progressToken = token, progress = reports, message = message })
    end
  end
  local reports_at_last_beat = 0
  local function beat()
    if reports == reports_at_last_beat then
      report("waiting")
    end
    reports_at_last_beat = reports
  end
  return report, async.after(HEARTBEAT_MS, beat, HEARTBEAT_MS)
end

return progress
