-- The tool dsh_env_doctor.
local Conversation = require("pinsh.doctor.fix.conversation")
local catalog = require("pinsh.doctor.check.catalog")
local context = require("pinsh.doctor.context")
local explain = require("pinsh.doctor.explain")
local fix = require("pinsh.doctor.fix")
local guard = require("pinsh.doctor.fix.guard")
local out = require("pinsh.doctor.report.out")
local report = require("pinsh.doctor.report")
local runner = require("pinsh.doctor.check.runner")
local skill = require("pinsh.doctor.fix.skill")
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

---What a mode found. With `alone`, the text gives its one result in full, and then `extra`. An `account` replaces both.
---@class pinsh.Findings
---@field results pinsh.CheckResult[]
---@field alone? boolean
---@field about? string
---@field extra? string
---@field account? string

---@type table<string, async fun(run: pinsh.DoctorContext, call: pinsh.Call, talk: pinsh.Conversation): pinsh.Findings>
local modes = {}

function modes.check(run, call)
  return { results = runner.run(run, catalog.words(call.arguments.checks)) }
end

function modes.explain(run, call, conversation)
  local result, about = explain.subject(run, call.arguments.input)
  return { results = { result }, alone = true, about = about, extra = conversation:offer(run, result.id) }
end

function modes.fix(run, call, conversation)
  local result, account = conversation:fix(run, guard.id(call.arguments.fix.id), call.approve)
  return { results = { result }, account = account }
end

---@async
---@param engine pinsh.Engine
---@param call pinsh.Call
---@param conversation pinsh.Conversation
---@return pinsh.Result
local function examine(engine, call, conversation)
  local run, mode = context.new(engine, call), call.arguments.mode
  run.catalogs, run.repair = catalog.folders(engine), fix.command
  local file = call.arguments.out ~= "" and call.arguments.out or nil
  if file then
    out.locate(run, file) -- a bad name is refused before anything runs
  end
  run.progress = call.progress
    and function(done, total)
      return done > 0 and call.progress(("%d/%d"):format(done, total))
    end

  local found = modes[mode](run, call, conversation)
  local value = report.new(run, mode, found.results)
  local unwritten = out.write(run, file, value)
  local text = found.account and summary.account(value, run.lang, found.account, unwritten)
    or found.alone and summary.one(value, run.lang, found.about, unwritten)
    or summary.run(value, run.lang, unwritten)
  return { text = found.extra and text .. "\n\n" .. found.extra or text, value = value }
end

---@param engine pinsh.Engine
---@return pinsh.Tool
return function(engine)
  local conversations = {} ---@type table<string, pinsh.Conversation>
  return {
    name = "dsh_env_doctor",
    description = DESCRIPTION,
    inputSchema = INPUT,
    outputSchema = report.schema,
    skill = skill,
    guard = guard.deny,
    screen = function(_, arguments)
      guard.enforce(arguments)
    end,
    call = function(_, call)
      conversations[call.session] = conversations[call.session] or Conversation.new()
      return examine(engine, call, conversations[call.session])
    end,
    dispose = function(_, session)
      conversations[session] = nil
    end,
  }
end
