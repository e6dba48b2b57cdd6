-- Runs one check in a process of its own, and believes nothing that comes back until it is validated.
local Process = require("pinsh.script.process")
local errors = require("pinsh.errors")
local json = require("pinsh.json")
local probe = require("pinsh.doctor.probe")
local schema = require("pinsh.schema")
local strings = require("pinsh.strings")

local sandbox = {}

local CODES = { SCRIPT_FAILED = "E_BAD_CHECK", SCRIPT_TIMEOUT = "E_TIMED_OUT", SANDBOX_FAILED = "E_PROBE_FAILED" }
local GUEST = "pinsh.doctor.check.guest"
local MOST_QUESTIONS, MOST_COSTLY_QUESTIONS, MOST_PRINTED = 10000, 256, 20
-- Each of these may start a program, connect, or search many folders.
local COSTLY = strings.set("glob listening port_owner read service speaks tls")
local MOST_SYMPTOMS, SHORTEST_SYMPTOM, LONGEST_SYMPTOM = 64, 4, 400
local DEEPEST_OPTION = 8
local SHARED_LOAD_MS = 200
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
  quick = BOOLEAN,
  symptoms = { type = "array", items = STRING },
  clues = { type = "array", items = STRING },
  options = { type = "object" },
})

local FINDING = closed({ "verdict", "detail" }, {
  verdict = { enum = { "ok", "warn", "fail", "undiagnosed" } },
  detail = STRING,
  evidence = STRING,
  explains = STRING,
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
---@field quick? boolean
---@field symptoms? string[]
---@field clues? string[]
---@field options? table the defaults

---How far a check got. It has a finding or an error, unless only its declaration was wanted.
---@class pinsh.CheckOutcome
---@field declaration? pinsh.Declaration
---@field finding? table as FINDING has it
---@field error? pinsh.Error
---@field line? integer where it was last seen
---@field printed? string[] its last lines
---@field read_failure? boolean it asked for `probe.failure()`

---@param rules pinsh.Schema
---@param name string
local function validated(rules, value, name)
  local ok, checked, problem = pcall(schema.check, rules, value, name)
  return ok and checked or errors.raise("E_BAD_CHECK", "%s is not valid: %s", name, problem or "it has a stray value")
end

---@param texts string[]
---@param field string
local function vet_symptoms(texts, field)
  for index, text in ipairs(texts) do
    if index > MOST_SYMPTOMS or #text:gsub("[%s|]", "") < SHORTEST_SYMPTOM or #text > LONGEST_SYMPTOM then
      local rule = "it may list %d %s, each of %d to %d bytes"
      errors.raise("E_BAD_CHECK", rule, MOST_SYMPTOMS, field, SHORTEST_SYMPTOM, LONGEST_SYMPTOM)
    end
  end
end

---@param entry pinsh.CatalogEntry
---@param declared any
---@return pinsh.Declaration
local function accept_declaration(entry, declared)
  for _, field in ipairs({ "symptoms", "clues" }) do
    if type(declared[field]) == "table" and next(declared[field]) == nil then
      declared[field] = nil -- the schema would take it for an object
    end
  end
  local declaration = validated(DECLARATION, declared, "the check")
  if declaration.id:upper() ~= entry.id then
    errors.raise("E_BAD_CHECK", 'its id must be the first in the file, written as `id = "%s"`', entry.id)
  elseif not pcall(json.encode, declaration.options) then
    errors.raise("E_BAD_CHECK", "its options must be values that a JSON config could give")
  end
  vet_symptoms(declaration.symptoms or {}, "symptoms")
  vet_symptoms(declaration.clues or {}, "clues")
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

---The check's next message, once the lines that it printed are taken out.
---@async
---@param process pinsh.ScriptProcess
---@param task pinsh.ScriptTask
---@param outcome pinsh.CheckOutcome
---@return table
local function receive(process, task, outcome)
  local message = process:receive(task)
  while message.printed do
    table.insert(outcome.printed, tostring(message.printed))
    if #outcome.printed > MOST_PRINTED then
      table.remove(outcome.printed, 1)
    end
    message = process:receive(task)
  end
  return message
end

---@async
---@param process pinsh.ScriptProcess
---@param context pinsh.DoctorContext
---@param task pinsh.ScriptTask without `answer`, the check is only loaded
---@param outcome pinsh.CheckOutcome filled in as the check goes
local function converse(process, context, task, outcome)
  local entry = task.script --[[@as pinsh.CatalogEntry]]
  local job = { source = entry.source, lang = context.lang, platform = context.platform, members = probe.members }
  job.load_only = not task.answer
  process:send(job)
  local loaded = receive(process, task, outcome)
  outcome.declaration = accept_declaration(entry, loaded.declaration)
  local options = options_of(entry.options or {}, outcome.declaration.options)
  if next(entry.options or {}) and not loaded.takes_options then
    errors.raise("E_BAD_OPTIONS", "the check takes none")
  elseif job.load_only then
    return
  elseif outcome.declaration.windowsOnly and context.platform ~= "windows" then
    errors.raise("E_WINDOWS_ONLY", "it applies only to Windows")
  end
  process:send(options)
  outcome.finding = validated(FINDING, receive(process, task, outcome).finding, "its finding")
end

---@alias pinsh.Answer async fun(id: string, member: any, args: any): any, any

---@async
---@param context pinsh.DoctorContext
---@param entry pinsh.CatalogEntry
---@param answer? pinsh.Answer without it, the check is only loaded
---@param shared? pinsh.ScriptProcess to use in place of one of its own
---@return pinsh.CheckOutcome
function sandbox.run(context, entry, answer, shared)
  if entry.problem then
    return { error = errors.new("E_BAD_CHECK", entry.problem) }
  end
  local outcome, costly = { printed = {} }, 0
  ---@async
  local function answer_one(member, args)
    costly = costly + (COSTLY[member] and 1 or 0)
    if costly > MOST_COSTLY_QUESTIONS then
      errors.raise("E_BAD_CHECK", "it asked for over %d programs, connections and searches", MOST_COSTLY_QUESTIONS)
    end
    outcome.read_failure = outcome.read_failure or member == "failure"
    return assert(answer)(entry.id, member, args)
  end
  ---@type pinsh.ScriptTask
  local task = { script = entry, ms = context.limits.check_ms, cancel = context.cancel, host = "probe" }
  task.answer, task.most_calls = answer and answer_one, MOST_QUESTIONS

  local ok, problem = errors.try(function() ---@async
    local own <close> = not shared and Process.start(context.executable, GUEST) or nil
    converse(assert(shared or own), context, task, outcome)
  end)
  outcome.line = task.line
  outcome.error = not ok and errors.new(CODES[problem.code] or problem.code, problem.message) or nil
  return outcome
end

---Loads checks one after another in a single process, which is far quicker than one for each. It stops before the
---first that fails, as an earlier one may be to blame.
---@async
---@param context pinsh.DoctorContext
---@param entries pinsh.CatalogEntry[]
---@return table<pinsh.CatalogEntry, pinsh.CheckOutcome> loaded
function sandbox.load_together(context, entries)
  local loaded, started, process = {}, errors.try(Process.start, context.executable, GUEST)
  if not started then
    return loaded
  end
  local _ <close> = process
  local hurried = setmetatable({ limits = { check_ms = SHARED_LOAD_MS } }, { __index = context })
  for _, entry in ipairs(entries) do
    local outcome = sandbox.run(hurried, entry, nil, process)
    if outcome.error and not entry.problem then
      break
    end
    loaded[entry] = outcome
  end
  return loaded
end

return sandbox
