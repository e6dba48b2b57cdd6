-- job_output, job_input, job_list and job_kill.
local errors = require("pinsh.errors")
local jobs = require("pinsh.shell.jobs")
local json = require("pinsh.json")
local layout = require("pinsh.shell.output.layout")
local limits = require("pinsh.shell.limits")

local MAX_TYPED_BYTES, MAX_KEYS = 1 << 20, 1000

local KEYS = { "enter", "tab", "escape", "backspace", "up", "down", "left", "right", "ctrl-c", "ctrl-d" }
local STRING = { type = "string" }
local UNTIL = { type = "string", description = "Wait for this text." }

---@param default integer
---@return pinsh.Schema
local function longest_wait(default)
  return { type = "integer", minimum = 0, description = ("Longest wait; default %d."):format(default) }
end

---@param properties table<string, pinsh.Schema>
---@return pinsh.Schema
local function parameters(properties)
  return {
    type = "object",
    properties = properties,
    required = properties.job_id and { "job_id" },
    additionalProperties = false,
  }
end

---@class pinsh.JobTool: pinsh.Tool
---@field shell pinsh.Shell

---Waits for a job, if `default_ms` is given, and answers with its new output.
---@async
---@param self pinsh.JobTool
---@param job pinsh.Job
---@param call pinsh.Call
---@param default_ms? integer
---@param notice? string
---@return pinsh.Result
local function answer(self, job, call, default_ms, notice)
  local notices, waited = { notice }, {}
  if default_ms then
    waited = job:wait(call, limits.granted(self.shell.config, call, "timeout_ms", default_ms, notices))
  end
  if not call.cancel.fired then
    jobs.mention_ended(self.shell:jobs(call.session), notices, job)
  end
  return job:answer(call, waited, notices)
end

---@async
---@param self pinsh.JobTool
---@param call pinsh.Call
---@return pinsh.Result
local function output(self, call)
  local arguments = call.arguments
  local waits = arguments.wait or arguments["until"] or arguments.timeout_ms
  return answer(self, self.shell:job(call.session, arguments.job_id), call, waits and limits.WAIT_MS or nil)
end

---@async
---@param self pinsh.JobTool
---@param call pinsh.Call
---@return pinsh.Result
local function input(self, call)
  local text, keys = call.arguments.text or "", call.arguments.keys or {}
  local job = self.shell:job(call.session, call.arguments.job_id)
  job:require_terminal()
  if #text > MAX_TYPED_BYTES or #keys > MAX_KEYS then
    errors.raise("INVALID_ARGS", "One call types at most %d MiB and %d keys.", MAX_TYPED_BYTES >> 20, MAX_KEYS)
  end
  if call.sandbox_mode ~= "unknown" then -- a host need not name the mode for a job's tools
    self.shell.check_mode(call)
  end
  job:admit_typing(call, text, keys)
  local notice = job:type(call, text, keys)
  return answer(self, job, call, limits.TERMINAL_WAIT_MS, notice)
end

---@param self pinsh.JobTool
---@param call pinsh.Call
---@return pinsh.Result
local function list(self, call)
  local lines, listed = {}, json.array()
  for index, job in ipairs(self.shell:jobs(call.session)) do
    lines[index], listed[index] = job:list()
  end
  return { text = lines[1] and table.concat(lines, "\n") or "(no jobs)", value = { jobs = listed } }
end

---@async
---@param self pinsh.JobTool
---@param call pinsh.Call
---@return pinsh.Result
local function kill(self, call)
  local job = self.shell:job(call.session, call.arguments.job_id)
  local notices = job:kill()
  jobs.mention_ended(self.shell:jobs(call.session), notices)
  return {
    text = layout.compose({ status = job.id .. ": " .. job:summary(), notices = notices }),
    value = job:describe({}),
  }
end

local TOOLS = {
  job_output = {
    description = "Read a win_bash job's new output. A wait ends with the job, at `until`, or else at a prompt.",
    inputSchema = parameters({
      job_id = STRING,
      wait = { type = "boolean" },
      ["until"] = UNTIL,
      timeout_ms = longest_wait(limits.WAIT_MS),
    }),
    call = output,
  },
  job_input = {
    description = "Type text, then keys, into a terminal job. Returns its new output when it ends or wants more.",
    inputSchema = parameters({
      job_id = STRING,
      text = STRING,
      keys = { type = "array", items = { type = "string", enum = KEYS } },
      ["until"] = UNTIL,
      timeout_ms = longest_wait(limits.TERMINAL_WAIT_MS),
    }),
    call = input,
  },
  job_list = { description = "List win_bash's jobs.", inputSchema = parameters({}), call = list },
  job_kill = {
    description = "End a win_bash job and its processes. Its output stays readable.",
    inputSchema = parameters({ job_id = STRING }),
    call = kill,
  },
}

---@param engine pinsh.Engine
---@param name string
---@return pinsh.Tool
return function(engine, name)
  local tool = { name = name, shell = engine:mount("win_bash"), outputSchema = { type = "object" } }
  return setmetatable(tool, { __index = TOOLS[name] })
end
