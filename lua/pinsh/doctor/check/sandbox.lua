-- Runs one check in a process of its own, and believes nothing that comes back until it is validated.
local async = require("pinsh.async")
local catalog = require("pinsh.doctor.check.catalog")
local core = require("pinsh.core.process")
local errors = require("pinsh.errors")
local json = require("pinsh.json")
local probe = require("pinsh.doctor.probe")
local schema = require("pinsh.schema")
local uv = require("luv")
local wire = require("pinsh.doctor.check.wire")

local sandbox = {}

local LARGEST_MESSAGE = 2 << 20
local MOST_QUESTIONS = 256
local MOST_SYMPTOMS, SHORTEST_SYMPTOM, LONGEST_SYMPTOM = 64, 4, 400
local DEEPEST_OPTION = 8
local STRING, BOOLEAN = { type = "string" }, { type = "boolean" }
local SCALARS = { boolean = "boolean", number = "number", string = "string" }
local LEVEL = { enum = { "info", "low", "medium", "high" } }

---@return pinsh.Schema
local function closed(required, properties)
  return { type = "object", additionalProperties = false, required = required, properties = properties }
end

local DECLARATION = closed({ "id", "level", "title" }, {
  id = STRING,
  level = LEVEL,
  title = STRING,
  about = STRING,
  windowsOnly = BOOLEAN,
  symptoms = { type = "array", items = STRING },
  options = { type = "object" },
})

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

---What a check says of itself, in the run's language.
---@class pinsh.Declaration
---@field id string
---@field level pinsh.Level
---@field title string
---@field about? string
---@field windowsOnly? boolean
---@field symptoms? string[]
---@field options? table the defaults

---How far a check got. It has a finding or an error, unless only its declaration was wanted.
---@class pinsh.CheckOutcome
---@field declaration? pinsh.Declaration
---@field finding? { verdict: pinsh.Verdict, detail: string, evidence: string?, level: pinsh.Level?, fix: table? }
---@field error? pinsh.Error
---@field line? integer where it was last seen

---A check's own process, as a channel of messages. Whatever goes wrong with it is raised as E_BAD_CHECK.
---@class pinsh.CheckProcess
---@field private child pinsh.core.Process
---@field private context pinsh.DoctorContext
---@field private unread string
---@field private news pinsh.Event
---@field private exit_code? integer
---@field private ms_left integer of its own time; waiting for the engine is not counted
local CheckProcess = {}
CheckProcess.__index = CheckProcess

---@param context pinsh.DoctorContext
---@return pinsh.CheckProcess
function CheckProcess.start(context)
  local self = { context = context, unread = "", news = async.event(), ms_left = context.limits.check_ms }
  local child, problem = core.start({
    argv = { context.executable, "--check-vm" },
    env = {},
    stdout = function(block)
      self.unread = #self.unread < 2 * LARGEST_MESSAGE and self.unread .. block or self.unread
      self.news:fire()
    end,
    stderr = function() end,
    on_exit = function(code)
      self.exit_code = code
      self.news:fire()
    end,
  })
  self.child = child or errors.raise("E_PROBE_FAILED", "%s did not start: %s", context.executable, problem)
  return setmetatable(self, CheckProcess)
end

---@param message table
function CheckProcess:send(message)
  self.child:write(wire.encode(message))
end

---@private
---@return table? message the next, if all of it has arrived
function CheckProcess:take()
  local size = #self.unread >= wire.HEADER and wire.size(self.unread)
  if size and size > LARGEST_MESSAGE then
    errors.raise("E_BAD_CHECK", "it sent over %d MiB at once", LARGEST_MESSAGE >> 20)
  elseif not size or #self.unread < wire.HEADER + size then
    return nil
  end
  local ok, message = pcall(wire.decode, self.unread:sub(wire.HEADER + 1, wire.HEADER + size))
  self.unread = self.unread:sub(wire.HEADER + size + 1)
  return ok and type(message) == "table" and message or errors.raise("E_BAD_CHECK", "it sent a damaged message")
end

---@async
---@return table
function CheckProcess:receive()
  while true do
    local message = self:take()
    if self.context.cancel.fired then
      errors.raise("CANCELLED", "the run was stopped")
    elseif message then
      return message
    elseif self.exit_code then
      errors.raise("E_BAD_CHECK", "its process ended with code %d", self.exit_code)
    elseif self.ms_left <= 0 then
      errors.raise("E_BAD_CHECK", "it was still running after %g s", self.context.limits.check_ms / 1000)
    end
    local started = uv.now()
    self.news = async.event()
    self.news:wait(self.ms_left, self.context.cancel)
    self.ms_left = self.ms_left - (uv.now() - started)
  end
end

function CheckProcess:__close()
  self.child:close()
end

---@param rules pinsh.Schema
---@param name string
local function validated(rules, value, name)
  local ok, checked, problem = pcall(schema.check, rules, value, name)
  return ok and checked or errors.raise("E_BAD_CHECK", "%s is not valid: %s", name, problem or "it has a stray value")
end

---@param entry pinsh.CatalogEntry
---@param declared any
---@return pinsh.Declaration
local function accept_declaration(entry, declared)
  if type(declared) == "table" and type(declared.symptoms) == "table" and next(declared.symptoms) == nil then
    declared.symptoms = nil
  end
  local declaration = validated(DECLARATION, declared, "the check")
  if declaration.id:upper() ~= entry.id then
    errors.raise("E_BAD_CHECK", 'its id must be the first in the file, written as `id = "%s"`', entry.id)
  elseif not pcall(json.encode, declaration.options) then
    errors.raise("E_BAD_CHECK", "its options must be values that a JSON config could give")
  end
  for index, symptom in ipairs(declaration.symptoms or {}) do
    if index > MOST_SYMPTOMS or #symptom:gsub("[%s|]", "") < SHORTEST_SYMPTOM or #symptom > LONGEST_SYMPTOM then
      local rule = "it may list %d symptoms, each of %d to %d bytes"
      errors.raise("E_BAD_CHECK", rule, MOST_SYMPTOMS, SHORTEST_SYMPTOM, LONGEST_SYMPTOM)
    end
  end
  declaration.id = entry.id
  return declaration
end

---A value from the config as a check can take it: without nulls.
---@param value any
---@param depth integer
local function plain(value, depth)
  if type(value) ~= "table" then
    return value
  elseif depth > DEEPEST_OPTION then
    errors.raise("E_BAD_OPTIONS", "they are nested over %d deep", DEEPEST_OPTION)
  end
  local copy = {}
  for key, item in pairs(value) do
    if item ~= json.null then
      copy[key] = plain(item, depth + 1)
    end
  end
  return copy
end

---The second argument of `run`. A check that declares defaults takes only those names, each with its default's type.
---@param given table
---@param defaults? table
---@return table
local function options_of(given, defaults)
  local options = plain(given, 1)
  if not defaults then
    return options
  end
  local rules = closed(nil, {})
  for name, default in pairs(defaults) do
    rules.properties[name] = { type = SCALARS[type(default)] }
  end
  local checked, problem = schema.check(rules, options, "they")
  options = checked or errors.raise("E_BAD_OPTIONS", "%s", problem)
  for name, default in pairs(defaults) do
    if options[name] == nil then
      options[name] = default
    elseif type(options[name]) ~= type(default) then
      errors.raise("E_BAD_OPTIONS", "%s must be a list or an object", name)
    end
  end
  return options
end

---Answers the questions side by side. The first one without an answer ends the check.
---@async
---@param outcome pinsh.CheckOutcome
local function answer_all(questions, answer, outcome)
  return async.map(questions, function(question)
    local ok, value, problem = errors.try(answer, outcome.declaration.id, question.member, question.args)
    if not ok then
      outcome.line = math.tointeger(question.line)
      error(value)
    end
    return { value = value, problem = problem }
  end)
end

---@async
---@param context pinsh.DoctorContext
---@param entry pinsh.CatalogEntry
---@param answer? function
---@param outcome pinsh.CheckOutcome filled in as the check goes
local function converse(context, entry, answer, outcome)
  local process <close> = CheckProcess.start(context)
  process:send({ source = entry.source, lang = context.lang, platform = context.platform, members = probe.members })
  local asked = 0
  while not outcome.finding do
    local message = process:receive()
    outcome.line = math.tointeger(message.line) or outcome.line
    if message.problem then
      local line, problem = tostring(message.problem):match("^check:(%d+): (.*)")
      outcome.line = math.tointeger(tonumber(line)) or outcome.line
      errors.raise("E_BAD_CHECK", problem or tostring(message.problem))
    elseif message.helper then
      process:send(catalog.helper(entry, message.helper))
    elseif message.declaration then
      outcome.declaration = accept_declaration(entry, message.declaration)
      local options = options_of(entry.options or {}, outcome.declaration.options)
      if next(entry.options or {}) and not message.takes_options then
        errors.raise("E_BAD_OPTIONS", "the check takes none")
      elseif not answer then
        return
      elseif outcome.declaration.windowsOnly and context.platform ~= "windows" then
        errors.raise("E_WINDOWS_ONLY", "it applies only to Windows")
      end
      process:send(options)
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
---@param answer? async fun(id: string, member: any, args: any): any, any without it, the check is only loaded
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
