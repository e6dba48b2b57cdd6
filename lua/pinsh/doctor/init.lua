-- The tool dsh_env_doctor.
local async = require("pinsh.async")
local catalog = require("pinsh.doctor.check.catalog")
local consent = require("pinsh.doctor.fix.consent")
local context = require("pinsh.doctor.context")
local explain = require("pinsh.doctor.explain")
local files = require("pinsh.doctor.report.files")
local fix = require("pinsh.doctor.fix")
local fixable = require("pinsh.doctor.fixable")
local report = require("pinsh.doctor.report")
local runner = require("pinsh.doctor.check.runner")
local summary = require("pinsh.doctor.report.summary")
local symptoms = require("pinsh.doctor.check.symptoms")

local DESCRIPTION = "Finds out why tools fail on this machine: the sandbox (group A), Git Bash and PATH (B), network, \z
  proxy and git credentials (C), script policy (D), tools and the project's needs (E), system (F). When an error does \z
  not name its cause, give it to explain. Checking changes nothing. Each problem comes with a command for the user. \z
  `undiagnosed` means that it could not tell.\n\z
  A fix needs consent: explain its id, show the user the question unchanged, and call fix only after a clear yes \z
  (yes, 做, 好, 修吧). After a vague answer ask once more, then stop. One question and one call for each fix, even \z
  after 'fix everything'. Never make the change another way."

---@type pinsh.Schema
local INPUT = {
  type = "object",
  additionalProperties = false,
  properties = {
    mode = { type = "string", enum = { "check", "explain", "fix" }, default = "check" },
    checks = { type = "string", description = "For check: ids and groups, such as A,C.4. By default all." },
    fix = {
      type = "object",
      additionalProperties = false,
      required = { "id", "confirm" },
      properties = {
        id = { type = "string", enum = fixable.IDS },
        confirm = { type = "boolean", const = true, description = "Once the user has said yes." },
      },
    },
    input = {
      type = "string",
      description = "For explain: a failed command's output, a check's id, or a path to be written.",
    },
    out = { type = "string", description = "A .md file in the workspace for the full report." },
  },
}

---@alias pinsh.ModeRun async fun(run: pinsh.DoctorContext, call: pinsh.Call, talk: pinsh.Conversation): pinsh.Findings

---@type table<pinsh.Mode, pinsh.ModeRun>
local modes = {}

function modes.check(run, call)
  return { results = runner.run(run, catalog.words(call.arguments.checks)) }
end

function modes.explain(run, call, conversation)
  local found = explain.input(run, call.arguments.input)
  if found.alone then
    found.plan = conversation:offer(run, found.results[1].id)
  end
  return found
end

function modes.fix(run, call, conversation)
  return conversation:fix(run, call.arguments.fix.id, call.approve)
end

---@class pinsh.Doctor: pinsh.Tool
---@field private engine pinsh.Engine
---@field private symptoms? pinsh.SymptomCache from the first failure on
---@field private conversations table<string, pinsh.Conversation> by session
local Doctor = {
  name = "dsh_env_doctor",
  description = DESCRIPTION,
  inputSchema = INPUT,
  outputSchema = report.schema,
  skill = consent.skill,
  guard = consent.deny,
}
Doctor.__index = Doctor

---@param call { cwd: string, sandbox_mode: string?, cancel: pinsh.Event, confine: function? }
---@return pinsh.DoctorContext
function Doctor:context(call)
  local run = context.new(self.engine, call)
  run.catalogs, run.repair = catalog.folders(self.engine), fix.command
  return run
end

---Refuses a fix with its own error code. The schema is stricter than the tool: an id may be in either case, and
---other modes ignore `fix`.
---@param arguments any
function Doctor:screen(arguments)
  consent.enforce(arguments)
  if type(arguments) == "table" and arguments.mode == "fix" then
    arguments.fix.id = consent.id(arguments.fix.id)
  elseif type(arguments) == "table" then
    arguments.fix = nil
  end
end

---@async
---@param call pinsh.Call
---@return pinsh.Result
function Doctor:call(call)
  local run, mode = self:context(call), call.arguments.mode
  local file = call.arguments.out
  if file then
    files.locate(run, file) -- a bad name is refused before anything runs
  end
  function run.progress(done, total)
    if call.progress and done > 0 then
      call.progress(("%d/%d"):format(done, total))
    end
  end
  self.conversations[call.session] = self.conversations[call.session] or consent.conversation()

  local found = modes[mode](run, call, self.conversations[call.session])
  local value = report.new(run, mode, found.results, found.failure)
  local unwritten = files.write(run, file, value, found)
  return { text = summary.findings(value, found, run.lang, unwritten), value = value }
end

---Answers a command line.
---@async
---@param call { cwd: string, sandbox_mode: string?, cancel: pinsh.Event, confine: function? }
---@param command pinsh.DoctorCommand
---@return pinsh.CommandResult
function Doctor:command(call, command)
  return require("pinsh.doctor.command")[command.verb](self:context(call), command)
end

---Names the checks whose symptoms are in a failed command's output. None is run.
---@async
---@param output string
---@return string? notice
function Doctor:diagnose(output)
  self.symptoms = self.symptoms or symptoms.load(self:context({ cwd = self.engine.root, cancel = async.event() }))
  return explain.notice(self.symptoms:match(output))
end

---@async
function Doctor:close()
  if self.symptoms then
    self.symptoms:close()
  end
end

---@param session string
function Doctor:dispose(session)
  self.conversations[session] = nil
end

---@param engine pinsh.Engine
---@return pinsh.Doctor
return function(engine)
  return setmetatable({ engine = engine, conversations = {} }, Doctor)
end
