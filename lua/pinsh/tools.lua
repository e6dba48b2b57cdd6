-- The engine as every front sees it: mount tools, list them, call them, and let go of sessions.
local async = require("pinsh.async")
local errors = require("pinsh.errors")
local json = require("pinsh.json")
local normalize = require("pinsh.arguments").normalize
local safety = require("pinsh.shell.safety")
local schema = require("pinsh.schema")

local tools = {}

-- A tool's module is a function from the engine to a pinsh.Tool. It raises a coded error to refuse the mount.
local MODULES = {
  win_bash = "pinsh.shell",
  dsh_env_doctor = "pinsh.doctor",
  job_output = "pinsh.shell.jobs.tools",
  job_input = "pinsh.shell.jobs.tools",
  job_list = "pinsh.shell.jobs.tools",
  job_kill = "pinsh.shell.jobs.tools",
}

tools.NAMES = { "win_bash", "dsh_env_doctor" }
-- A host that has job tools of its own is not told of these, and may still call them.
tools.JOB_NAMES = { "job_output", "job_input", "job_list", "job_kill" }

---@class pinsh.Tool
---@field name string
---@field description string
---@field inputSchema pinsh.Schema
---@field outputSchema pinsh.Schema
---@field call async fun(self: pinsh.Tool, call: pinsh.Call): pinsh.Result arguments are valid; raises to refuse
---@field screen? fun(self: pinsh.Tool, arguments: any) raises a more exact error than the schema would
---@field guard? fun(arguments: any): string? why a host should deny this call, if it should
---@field skill? {name: string, description: string, content: string} for a host that has skills
---@field diagnose? async fun(self: pinsh.Tool, failure: pinsh.Failure): string? what it knows of it, as a notice
---@field dispose? async fun(self: pinsh.Tool, session: string)
---@field close? async fun(self: pinsh.Tool)

---@class pinsh.Result
---@field text string what the model reads
---@field value table
---@field plain? table fields of `value` as a reader should see them, for a front that may show it to a model
---@field cursor? pinsh.Cursor how far it has shown a job's output

---A command that has failed.
---@class pinsh.Failure
---@field output string the end of it
---@field command string
---@field cwd string where it started
---@field variable fun(name: string): string? one that its shell had exported

---@alias pinsh.Approval "allowed-once"|"rejected"|"cancelled"|"unavailable"

---@class pinsh.Call
---@field arguments table
---@field session string
---@field cwd string the session's workspace
---@field follows_cwd? boolean when `cwd` is another than at the session's last call, its shell moves there
---@field sandbox_mode? string absent when the host knows none
---@field leave_sandbox? "ask"|"allowed" a command may run outside that sandbox: if the user approves, or as they have
---@field notices? string[] the front's own, for a result of win_bash
---@field cancel pinsh.Event
---@field max_text_bytes? integer the host cuts longer text
---@field max_text_lines? integer the host cuts text with more lines
---@field max_wait_ms? integer the host gives up on an answer that takes much longer
---@field received_at? integer `uv.now()` when the host began to wait
---@field read_from? pinsh.Cursor how far the host itself has shown the job that the call is about
---@field progress? fun(message: string) the tool may call it now and then while it runs
---@field rescue? pinsh.Copies of the uncommitted files that its command may destroy
---@field directory? string where its command started, for the log
---@field copy_to? integer[] descriptors that get a command's stdout and stderr in full, as they come
---@field approve? async fun(request: table): pinsh.Approval, string? absent when nobody can be asked
---@field confine? async fun(argv: string[]): string[] wraps a command in the session's sandbox
---@field permissions? pinsh.ClientJudge the client's own deny and ask rules
---@field verdict? pinsh.Decision what the guards decided, once they have
---@field open_job? async fun(label: string): string?, string? the host names a new job, or says why not

---@class pinsh.EngineOptions
---@field config pinsh.Config
---@field root string the install root, which holds bin/ and share/pinsh/
---@field payload? string a payload folder to use instead of the installed one
---@field host? string "dsh" in the DeepSeek Harness
---@field has_jobs? boolean the front can read and kill background jobs
---@field offers_doctor? boolean the model has the doctor, even before it is mounted
---@field keep_spills? boolean spill files outlive their session by a day
---@field log? fun(line: string) takes warnings

---@class pinsh.Engine: pinsh.EngineOptions
---@field diagnose_elsewhere? async fun(output: string, cwd: string): string? asks a host whose doctor is elsewhere
---@field call_log? pinsh.CallLog
---@field mounted table<string, pinsh.Tool>
---@field private mounters table<string, fun()> a first mount waits for its payload, and calls that come meanwhile queue
---@field log fun(line: string)
local Engine = {}
Engine.__index = Engine

---@param options pinsh.EngineOptions
---@return pinsh.Engine
function tools.new(options)
  local engine = { mounted = {}, mounters = {}, log = function() end }
  for key, value in pairs(options) do
    engine[key] = value
  end
  return setmetatable(engine, Engine)
end

---Gives a tool, registering it first if need be. A refusal is raised, and registers nothing.
---@param name string
---@return pinsh.Tool
function Engine:mount(name)
  if not MODULES[name] then
    errors.raise("UNKNOWN_TOOL", "There is no tool named %s.", json.encode(name:sub(1, 100)))
  end
  if not self.mounted[name] then
    self.mounters[name] = self.mounters[name]
      or async.shared(function()
        self.mounted[name] = require(MODULES[name])(self, name)
      end)
    self.mounters[name]()
  end
  return self.mounted[name]
end

---Validates the arguments and runs a tool, mounting it if need be. A refusal is raised.
---@async
---@param name string
---@param call pinsh.Call
---@return pinsh.Result
function Engine:call(name, call)
  local tool = self:mount(name)
  call.arguments = normalize(call.arguments, tool.inputSchema)
  if tool.screen then
    tool:screen(call.arguments)
  end
  local arguments, problem = schema.check(tool.inputSchema, call.arguments, "the arguments")
  call.arguments = arguments or errors.raise("INVALID_ARGS", "%s.", problem)
  call.cancel = call.cancel or async.event()
  return safety.call(self, tool, call)
end

---A result's value for a front that may show it to a model: with the streams as they read, and without secrets.
---@param result pinsh.Result
---@return table
function Engine:plain_value(result)
  return safety.plain_value(self, result)
end

---What the doctor knows of a failed command: the cause, or the checks that may find it. There is no notice if the
---model has no doctor. It never raises.
---@async
---@param failure pinsh.Failure
---@return string? notice
function Engine:diagnose(failure)
  local ok, notice = errors.try(function()
    if self.mounted.dsh_env_doctor or self.offers_doctor then
      return self:mount("dsh_env_doctor"):diagnose(failure)
    end
    return self.diagnose_elsewhere and self.diagnose_elsewhere(failure.output, failure.cwd)
  end)
  return ok and notice or nil
end

---What the shell's rules say of an error's text alone, for the doctor's `explain`. It never raises.
---@async
---@param output string
---@param cwd string
---@return string? hint
function Engine:advise(output, cwd)
  local rules = require("pinsh.shell.rules").new(self)
  local ok, hints = errors.try(rules.explain, rules, output, cwd)
  rules:close()
  return ok and hints[1] and hints[1].text or nil
end

---Starts a session's shell ahead of its first call, which meets any failure again.
---@async
---@param session string
---@param cwd string
---@param sandbox_mode? string
function Engine:warm(session, cwd, sandbox_mode)
  errors.try(function()
    local shell = self:mount("win_bash") --[[@as pinsh.Shell]]
    if shell.serves(sandbox_mode) then
      shell:warm(session, cwd)
    end
  end)
end

---@param session string
---@return boolean busy a call, a job or a background process of it is running
function Engine:is_busy(session)
  local shell = self.mounted.win_bash --[[@as pinsh.Shell?]]
  return shell ~= nil and shell:is_busy(session)
end

---Reads a job's output for a host that shows jobs itself. Nothing is used up, so the host can read ahead.
---@async
---@param session string
---@param id string
---@param reading pinsh.JobReading
---@return pinsh.JobPage
function Engine:read_job(session, id, reading)
  return (self:mount("win_bash") --[[@as pinsh.Shell]]):job(session, id):read_for_host(reading)
end

---@async
---@param session string
---@param id string
function Engine:kill_job(session, id)
  local shell = self:mount("win_bash") --[[@as pinsh.Shell]]
  shell:job(session, id):kill()
end

---Ends whatever a session has running, and removes its files.
---@async
---@param session string
function Engine:dispose(session)
  for _, name in ipairs(tools.NAMES) do
    local tool = self.mounted[name]
    if tool and tool.dispose then
      tool:dispose(session)
    end
  end
end

---Unregisters a tool, which ends its sessions.
---@async
---@param name string
function Engine:unmount(name)
  local tool = self.mounted[name]
  self.mounted[name] = nil
  if tool and tool.close then
    tool:close()
  end
end

---@async
function Engine:close()
  for _, name in ipairs(tools.NAMES) do
    self:unmount(name)
  end
end

return tools
