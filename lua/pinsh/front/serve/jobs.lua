-- The methods on background jobs. A read consumes nothing, so a host can fetch output ahead of its reader.
local errors = require("pinsh.errors")

local jobs = {}

-- A waiting read answers no more often than this, however fast the job writes.
local PACE_MS = 50

---@param cursor? string
---@return pinsh.Cursor
function jobs.parse_cursor(cursor)
  local stdout, stderr = (cursor or "0:0"):match("^(%d+):(%d+)$")
  local position = { stdout = math.tointeger(tonumber(stdout)), stderr = math.tointeger(tonumber(stderr)) }
  if not (position.stdout and position.stderr) then
    errors.raise("INVALID_PARAMS", "A cursor must be one that job/read has given.")
  end
  return position
end

---@param cursor pinsh.Cursor
---@return string
function jobs.format_cursor(cursor)
  return ("%d:%d"):format(cursor.stdout, cursor.stderr)
end

---@async
---@param server pinsh.RpcServer
---@param params table
---@return pinsh.Job
local function find(server, params)
  -- A host that names a job knows of it before the call that starts it has been answered.
  local starting = server.starting[params.job]
  if starting then
    starting:wait()
  end
  return (server.engine:mount("win_bash") --[[@as pinsh.Shell]]):job(params.session, params.job)
end

---@async
---@param server pinsh.RpcServer
---@param params table
---@param request pinsh.Request
---@return table
function jobs.read(server, params, request)
  local from, seen = jobs.parse_cursor(params.from), params.waitPast and jobs.parse_cursor(params.waitPast)
  local job = find(server, params)
  local looked_at
  while seen and not job.ended:wait(PACE_MS, request.cancel) and not request.cancel.fired do
    if job:progress() ~= looked_at and job:has_news(seen) then
      break
    end
    looked_at = job:progress()
  end
  local result, cursor = job:read(from, { max_text_bytes = server.max_text_bytes })
  job.end_told = job.ended.fired
  return {
    text = (cursor.stdout > from.stdout or cursor.stderr > from.stderr) and result.text or "",
    cursor = jobs.format_cursor(cursor),
    status = job.status,
    exitCode = job.exit_code,
  }
end

---@async
---@param server pinsh.RpcServer
---@param params table
function jobs.kill(server, params)
  find(server, params):kill()
end

return jobs
