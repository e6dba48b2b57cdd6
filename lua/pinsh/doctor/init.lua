-- The tool dsh_env_doctor.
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

local DESCRIPTION = 'Finds out why tools fail on this machine: the sandbox (group A), Git Bash (B), the network, \z
  proxy and git credentials (C), PowerShell\'s policy (D), installed tools (E), installers and disks (F). Use it when \z
  an error does not name its cause. Checking changes nothing and needs no approval. Every problem comes with a \z
  command for the user. `undiagnosed` means that it could not tell, not that something is broken.\n\z
  B.2, C.4, D.1 and E.3 can be fixed, with consent: call explain, show the user its question unchanged, and call fix \z
  only after a clear yes (yes, 做, 好, 修吧). After a no, leave it. After a vague answer ask once more, then say that \z
  you have no consent and stop. "Fix everything" still means one question and one call for each. Never make the \z
  change another way.'

---@type pinsh.Schema
local INPUT = {
  type = "object",
  additionalProperties = false,
  properties = {
    mode = {
      type = "string",
      enum = { "check", "explain", "fix" },
      default = "check",
      description = "check runs the checks. explain shows one check in full, or whether a path may be written. "
        .. "fix applies the plan that explain gave.",
    },
    checks = { type = "string", description = 'For check: "all" (default), or ids and groups, such as "A,C.4".' },
    fix = {
      type = "object",
      additionalProperties = false,
      required = { "id", "confirm" },
      description = "For fix.",
      properties = {
        id = { type = "string", description = "B.2, C.4, D.1 or E.3." },
        confirm = { type = "boolean", description = "true, once the user has said yes to the question." },
      },
    },
    input = { type = "string", description = "For explain: a check's id, or a path." },
    out = {
      type = "string",
      description = "A .md file in the workspace for the full report. A .json twin goes beside it.",
    },
  },
}

---@type table<pinsh.Mode, async fun(run: pinsh.DoctorContext, call: pinsh.Call, talk: pinsh.Conversation): pinsh.Findings>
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
  return conversation:fix(run, consent.id(call.arguments.fix.id), call.approve)
end

---@class pinsh.Doctor: pinsh.Tool
---@field private engine pinsh.Engine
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

---@param arguments any
function Doctor:screen(arguments)
  consent.enforce(arguments)
end

---@async
---@param call pinsh.Call
---@return pinsh.Result
function Doctor:call(call)
  local run, mode = self:context(call), call.arguments.mode
  local file = call.arguments.out ~= "" and call.arguments.out or nil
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
  local value = report.new(run, mode, found.results)
  local unwritten = files.write(run, file, value, found)
  return { text = summary.findings(value, found, run.lang, unwritten), value = value }
end

---Answers a command line.
---@async
---@param call { cwd: string, sandbox_mode: string?, cancel: pinsh.Event }
---@param command pinsh.DoctorCommand
---@return pinsh.CommandResult
function Doctor:command(call, command)
  return require("pinsh.doctor.command")[command.verb](self:context(call), command)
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
