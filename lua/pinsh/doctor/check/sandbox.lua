-- Runs one check in a process of its own, and believes nothing that comes back until it is validated.
local CheckProcess = require("pinsh.doctor.check.process")
local async = require("pinsh.async")
local errors = require("pinsh.errors")
local facts = require("pinsh.doctor.probe.members")
local schema = require("pinsh.schema")

local sandbox = {}

local MOST_QUESTIONS = 256
local STRING, BOOLEAN = { type = "string" }, { type = "boolean" }
local LEVEL = { enum = { "info", "low", "medium", "high" } }

---@return pinsh.Schema
local function closed(required, properties)
  return { type = "object", additionalProperties = false, required = required, properties = properties }
end

local DECLARATION = closed(
  { "id", "level", "title" },
  { id = STRING, level = LEVEL, title = STRING, about = STRING, windowsOnly = BOOLEAN }
)

local FINDING = closed({ "verdict", "detail" }, {
  verdict = { enum = { "ok", "warn", "fail", "undiagnosed" } },
  detail = STRING,
  evidence = STRING,
  level = LEVEL,
  fix = closed({ "command" }, {
    command = STRING,
    risk = { enum = { "low", "medium", "high" }, default = "low" },
    needsAdmin = { type = "boolean", default = false },
    autoApplicable = { type = "boolean", default = false },
    note = STRING,
  }),
})

---How far a check got. It has a finding or an error, unless only its declaration was wanted.
---@class pinsh.CheckOutcome
---@field declaration? { id: string, level: pinsh.Level, title: string, about: string?, windowsOnly: boolean? }
---@field finding? { verdict: pinsh.Verdict, detail: string, evidence: string?, level: pinsh.Level?, fix: table? }
---@field error? pinsh.Error
---@field line? integer where it was last seen

---@param rules pinsh.Schema
---@param name string
local function validated(rules, value, name)
  local ok, checked, problem = pcall(schema.check, rules, value, name)
  return ok and checked or errors.raise("E_BAD_CHECK", "%s is not valid: %s", name, problem or "it has a stray value")
end

---Answers the questions side by side. The first one without an answer ends the check.
---@async
---@param outcome pinsh.CheckOutcome
local function answer_all(questions, answer, outcome)
  return async.map(questions, function(question)
    local ok, value = errors.try(answer, outcome.declaration.id, question.member, question.args)
    if not ok then
      outcome.line = math.tointeger(question.line)
      error(value)
    end
    return value
  end)
end

---@async
---@param context pinsh.DoctorContext
---@param entry pinsh.CatalogEntry
---@param answer? function
---@param outcome pinsh.CheckOutcome filled in as the check goes
local function converse(context, entry, answer, outcome)
  local process <close> = CheckProcess.start(context)
  process:send({ source = entry.source, lang = context.lang, platform = context.platform, members = facts })
  local asked = 0
  while not outcome.finding do
    local message = process:receive()
    outcome.line = math.tointeger(message.line) or outcome.line
    if message.problem then
      local line, problem = tostring(message.problem):match("^check:(%d+): (.*)")
      outcome.line = math.tointeger(tonumber(line)) or outcome.line
      errors.raise("E_BAD_CHECK", problem or tostring(message.problem))
    elseif message.declaration then
      outcome.declaration = validated(DECLARATION, message.declaration, "the check")
      if outcome.declaration.id:upper() ~= entry.id then
        errors.raise("E_BAD_CHECK", 'its id must be the first in the file, written as `id = "%s"`', entry.id)
      elseif not answer then
        return
      elseif outcome.declaration.windowsOnly and context.platform ~= "windows" then
        errors.raise("E_WINDOWS_ONLY", "it applies only to Windows")
      end
      outcome.declaration.id = entry.id
    elseif outcome.declaration and message.questions then
      asked = asked + #message.questions
      if asked > MOST_QUESTIONS then
        outcome.line = math.tointeger(message.questions[1].line)
        errors.raise("E_BAD_CHECK", "it made over %d probe calls", MOST_QUESTIONS)
      end
      process:send(answer_all(message.questions, answer, outcome))
    elseif outcome.declaration and message.finding then
      outcome.finding = validated(FINDING, message.finding, "its finding")
    end
  end
end

---@async
---@param context pinsh.DoctorContext
---@param entry pinsh.CatalogEntry
---@param answer? async fun(id: string, member: any, args: any): any without it, the check is only loaded
---@return pinsh.CheckOutcome
function sandbox.run(context, entry, answer)
  if entry.problem then
    return { error = errors.new("E_BAD_CHECK", entry.problem) }
  end
  local outcome = {}
  local ok, problem = errors.try(converse, context, entry, answer, outcome)
  outcome.error = not ok and problem or nil
  return outcome
end

return sandbox
