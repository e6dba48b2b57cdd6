-- The methods on background jobs. A read consumes nothing, so a host can fetch output ahead of its reader.
local errors = require("pinsh.errors")

local jobs = {}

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

---A host that names a job knows of it before the call that starts the job has been answered.
---@async
---@param server pinsh.RpcServer
---@param id string
local function wait_for_start(server, id)
  if server.starting[id] then
    server.starting[id]:wait()
  end
end

---@async
---@param server pinsh.RpcServer
---@param params table
---@param request pinsh.Request
---@return table
function jobs.read(server, params, request)
  local reading = {
    from = jobs.parse_cursor(params.from),
    wait_past = params.waitPast and jobs.parse_cursor(params.waitPast),
    cancel = request.cancel,
    max_text_bytes = server.max_text_bytes,
  }
  wait_for_start(server, params.job)
  local read = server.engine:read_job(params.session, params.job, reading)
  return { text = read.text, cursor = jobs.format_cursor(read.cursor), status = read.status, exitCode = read.exit_code }
end

---@async
---@param server pinsh.RpcServer
---@param params table
function jobs.kill(server, params)
  wait_for_start(server, params.job)
  server.engine:kill_job(params.session, params.job)
end

return jobs
