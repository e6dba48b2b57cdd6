-- A background job: one command in a pinned bash of its own, with no time limit.
local async = require("pinsh.async")
local errors = require("pinsh.errors")
local folder = require("pinsh.shell.folder")
local launch = require("pinsh.shell.launch")
local platform = require("pinsh.shell.platform")
local render = require("pinsh.shell.render")
local stream = require("pinsh.shell.stream")
local wrapper = require("pinsh.shell.wrapper")

local job = {}

local KILLED = 137

---@class pinsh.Job
---@field id string
---@field label string
---@field status "running"|"completed"|"killed"
---@field exit_code? integer
---@field ended pinsh.Event
---@field cursor? table<string, integer> how far job_output has read
---@field package encoding? pinsh.Encoding
---@field package config pinsh.ShellConfig
---@field package folder pinsh.Folder
---@field package streams pinsh.Stream[]
---@field package child? pinsh.core.Process
---@field package started? boolean bash has got as far as the command, or has ended
---@field package notices string[]
local Job = {}
Job.__index = Job

---@package
---@param session pinsh.Session
---@param request pinsh.ShellInput
function Job:launch(session, request)
  self.folder:repair()
  local cwd, relay, stderr = assert(request.workdir), platform.relay(self.folder, { 1, 2 }), self.streams[2].capture
  local lines = wrapper.job(self.folder, request, relay)
  local review = platform.review(request.command, cwd, nil, session.program)
  stderr:expect(wrapper.JOB_STARTED, function()
    stderr:take():free()
    self.started = true
  end)
  self.child = launch({
    relay = relay,
    bash = session.program,
    env = session.config.env,
    folder = self.folder,
    cwd = cwd,
    stdout = self.streams[1].capture,
    stderr = stderr,
    on_exit = function(code)
      if self.child then
        self.child:drain() -- what a relay passed on after the shell's end
        review(self.notices, self.streams, code, cwd)
        self:finish("completed", code)
      end
    end,
  })
  self.child:write(lines)
  self.child:end_input()
end

---@param session pinsh.Session
---@param request pinsh.ShellInput with its workdir
---@param about {id: string, label: string, encoding?: pinsh.Encoding}
---@return pinsh.Job
function job.start(session, request, about)
  local self = setmetatable({ id = about.id, label = about.label, encoding = about.encoding, status = "running" }, Job)
  self.ended, self.streams, self.notices, self.folder = async.event(), {}, {}, folder.new()
  self.config = session.config
  for index, name in ipairs(stream.NAMES) do
    local tail = stream.capture(session.config, name, function()
      self.streams[index]:save()
    end)
    self.streams[index] = stream.new(name, tail, session.spills)
  end
  local ok, problem = errors.try(self.launch, self, session, request)
  if not ok then
    self.folder:remove()
    error(problem)
  end
  return self
end

---@package
---@param status "completed"|"killed"
---@param code integer
function Job:finish(status, code)
  assert(self.child):close()
  self.status, self.exit_code, self.child, self.started = status, code, nil, true
  for _, output in ipairs(self.streams) do
    output:finish()
  end
  self.folder:remove()
  self.ended:fire()
end

---Ends the job with its whole tree, unless it has ended.
function Job:kill()
  if self.child then
    self.child:kill()
    self.child:drain()
    self:finish("killed", KILLED)
  end
end

---@return integer bytes of output so far
function Job:progress()
  return self.started and self.streams[1].capture:sizes() + self.streams[2].capture:sizes() or 0
end

---@return string
function Job:summary()
  return self.status == "completed" and ("completed, exit code %d"):format(self.exit_code) or self.status
end

---Reads the output after `cursor`. Nothing is used up: the same cursor can be read again.
---@param cursor? table<string, integer>
---@param max_text_bytes? integer
---@param status? string a line to put after the output
---@return pinsh.Result
---@return table<string, integer> cursor for the next read
function Job:read(cursor, max_text_bytes, status)
  return render.result({
    config = self.config,
    streams = self.started and self.streams or {},
    notices = self.notices,
    status = status,
    encoding = self.encoding,
    from = cursor,
    max_text_bytes = max_text_bytes,
  })
end

return job
