-- A job: a command that runs with no time limit, in a bash of its own or in one that a call has handed over.
local async = require("pinsh.async")
local bash = require("pinsh.shell.bash")
local platform = require("pinsh.shell.platform")
local render = require("pinsh.shell.output.result")
local uv = require("luv")
local waiting = require("pinsh.shell.jobs.waiting")

local job = {}

-- How long a key waits for the program to read what was typed before it.
local KEY_PATIENCE_MS = 100

-- Where the system cannot tell who reads a terminal, an unfinished line that stays is taken for a prompt.
local QUIET_MS, UNEXPECTED_QUIET_MS = 300, 2000

-- A host's waiting read is answered no more often than this, however fast the job writes.
local PACE_MS = 50

---@alias pinsh.Cursor { stdout: integer, stderr: integer }

---@class pinsh.JobParts
---@field id string
---@field label string
---@field jobs pinsh.Jobs its session's
---@field shell pinsh.Bash which is running the command
---@field review pinsh.Review
---@field cwd string
---@field encoding? pinsh.Encoding
---@field display? pinsh.Display for a terminal

---@class pinsh.Job: pinsh.JobParts
---@field status "running"|"completed"|"killed"
---@field exit_code? integer
---@field ended pinsh.Event
---@field cursor? pinsh.Cursor how far the tools have shown its output
---@field end_told? boolean some reader knows that it has ended
---@field active_at integer when its terminal last had output or input
---@field package streams pinsh.Stream[]
---@field package notices string[]
---@field package killed? boolean
local Job = {}
Job.__index = Job

---@param parts pinsh.JobParts
---@return pinsh.Job
function job.new(parts)
  local self = setmetatable(parts, Job) --[[@as pinsh.Job]]
  self.status, self.ended, self.active_at = "running", async.event(), uv.now()
  self.streams, self.notices = self.shell:current_exchange().streams, {}
  return self
end

---Takes charge of the shell: when the command ends, so does the shell, and then the job.
function Job:follow()
  async.spawn(function()
    local shell, exchange = self.shell, self.shell:current_exchange()
    exchange.done:wait()
    local ending = shell:stop(exchange.report and exchange.report.status or bash.KILLED)
    if self.display then
      self.display:finish()
    end
    local code = self.killed and bash.KILLED or exchange.report and exchange.report.status or ending.code
    if not self.killed then
      self.review(self.notices, { streams = self.streams, exit_code = code, cwd = self.cwd })
    end
    self.jobs.survivors:adopt(shell)
    self.status, self.exit_code, self.review = self.killed and "killed" or "completed", code, nil
    self.ended:fire()
  end)
end

---Ends the job with all that its command started, unless it has ended.
---@async
function Job:kill()
  if self.shell:is_running() then
    self.killed = true
    self.shell:stop(bash.KILLED)
  end
  self.ended:wait()
  self.end_told = true
end

---@return integer bytes of output so far
function Job:progress()
  if self.display then
    return self.display:bytes()
  end
  return self.streams[1].capture:sizes() + self.streams[2].capture:sizes()
end

---@param cursor pinsh.Cursor
---@return boolean news a read from there would show something
function Job:has_news(cursor)
  if not self.display then
    return self:progress() > cursor.stdout + cursor.stderr
  end
  return self:progress() > cursor.stderr and select(2, self:read(cursor, {})).stderr > cursor.stderr
end

---Calls `on_seen` when the output that the tools have not shown has this text.
---@param text string
---@param on_seen fun()
---@return pinsh.Stopper
function Job:watch(text, on_seen)
  if self.display then
    return self.display:watch(text, self.cursor, on_seen)
  end
  return waiting.watch(self.streams, text, self.cursor, self.encoding, on_seen)
end

---@return boolean
function Job:wants_input()
  if not self.display or not self.shell:is_running() then
    return false
  end
  local reading, polling = self.shell:wants_input()
  if reading or polling then
    self.shell:drain()
    -- A REPL may have a timer running behind its prompt, as Node's has to save its history.
    return reading or self.display:cursor_line():find("^>+ $") ~= nil
  elseif reading == false and platform.terminal.is_sure then
    return false
  end
  local line, quiet = self.display:cursor_line(), uv.now() - self.active_at
  if reading == nil then
    return quiet >= QUIET_MS and line:find("%S") ~= nil
  end
  return quiet >= UNEXPECTED_QUIET_MS and line:find("[>:?$#]%s?$") ~= nil
end

---Types into the terminal. Keys go one at a time, as many programs take what comes in one read for a paste.
---@async
---@param text string
---@param keys string[]
function Job:type(text, keys)
  local shell, display = self.shell, assert(self.display)
  if text ~= "" then
    shell:type((text:gsub("\r?\n", "\r")))
  end
  local reads = true
  for index, key in ipairs(keys) do
    local deadline = uv.now() + KEY_PATIENCE_MS
    while reads and (index > 1 or text ~= "") and shell:is_running() and not self:wants_input() do
      async.sleep(1)
      reads = uv.now() < deadline
    end
    shell:type(display:key(key))
  end
  self.active_at = uv.now()
end

---@return string
function Job:summary()
  return self.status == "completed" and ("completed, exit code %d"):format(self.exit_code) or self.status
end

---Reads the output after `cursor`. Nothing is used up: the same cursor can be read again.
---@param cursor? pinsh.Cursor
---@param rendering { max_text_bytes?: integer, max_text_lines?: integer, status?: string, notices?: string[] }
---@return pinsh.Result
---@return pinsh.Cursor cursor for the next read
function Job:read(cursor, rendering)
  local what = rendering --[[@as pinsh.Rendering]]
  what.config, what.notices = self.jobs.setup.config, what.notices or {}
  table.move(self.notices, 1, #self.notices, #what.notices + 1, what.notices)
  if self.display then
    return self.display:read(cursor, what)
  end
  what.streams, what.encoding, what.from = self.streams, self.encoding, cursor
  return render.result(what)
end

---@class pinsh.JobReading
---@field from pinsh.Cursor
---@field wait_past? pinsh.Cursor first wait until there is more than this, or the job has ended
---@field cancel pinsh.Event
---@field max_text_bytes? integer

---@class pinsh.JobPage
---@field text string empty if nothing is new
---@field cursor pinsh.Cursor
---@field status string
---@field exit_code? integer

---@async
---@param reading pinsh.JobReading
---@return pinsh.JobPage
function Job:read_for_host(reading)
  local from, looked_at = reading.from, nil
  while reading.wait_past and not self.ended:wait(PACE_MS, reading.cancel) and not reading.cancel.fired do
    if self:progress() ~= looked_at and self:has_news(reading.wait_past) then
      break
    end
    looked_at = self:progress()
  end
  local result, cursor = self:read(from, { max_text_bytes = reading.max_text_bytes })
  self.end_told = self.ended.fired
  local is_new = cursor.stdout > from.stdout or cursor.stderr > from.stderr
  return { text = is_new and result.text or "", cursor = cursor, status = self.status, exit_code = self.exit_code }
end

---@param value table
---@return table value with the fields that tell of this job
function Job:describe(value)
  value.jobId, value.label, value.status, value.exitCode = self.id, self.label, self.status, self.exit_code
  return value
end

---A tool's answer: the output that no tool has shown yet, and how the job stands.
---@param call pinsh.Call
---@param waited pinsh.Waited
---@param notices string[]
---@return pinsh.Result
function Job:answer(call, waited, notices)
  local wants_input = self.status == "running" and (waited.wants_input or self:wants_input())
  local status = { self.id .. ": " .. self:summary() }
  if wants_input then
    table.insert(status, "waiting for job_input")
  end
  if waited.text then
    table.insert(status, waiting.verdict(waited))
  end
  local result, cursor = self:read(self.cursor, {
    max_text_bytes = call.max_text_bytes,
    max_text_lines = call.max_text_lines,
    status = table.concat(status, ", "),
    notices = notices,
  })
  -- The answer to a cancelled call is never seen, so its output stays unread.
  if not call.cancel.fired then
    self.cursor, self.end_told, result.cursor = cursor, self.ended.fired, cursor
  end
  self:describe(result.value)
  if self.display then
    result.value.waitingForInput = wants_input
  end
  return result
end

return job
