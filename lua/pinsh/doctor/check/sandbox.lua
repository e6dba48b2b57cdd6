-- Runs one check in a process of its own, and believes nothing that comes back until it is validated.
local Process = require("pinsh.script.process")
local errors = require("pinsh.errors")
local json = require("pinsh.json")
local probe = require("pinsh.doctor.probe")
local schema = require("pinsh.schema")

local sandbox = {}

local CODES = { SCRIPT_FAILED = "E_BAD_CHECK", SCRIPT_TIMEOUT = "E_BAD_CHECK", SANDBOX_FAILED = "E_PROBE_FAILED" }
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

---@async
---@param context pinsh.DoctorContext
---@param entry pinsh.CatalogEntry
---@param task pinsh.ScriptTask without `answer`, the check is only loaded
---@param outcome pinsh.CheckOutcome filled in as the check goes
local function converse(context, entry, task, outcome)
  local process <close> = Process.start(context.executable, "pinsh.doctor.check.guest")
  process:send({ source = entry.source, lang = context.lang, platform = context.platform, members = probe.members })
  local loaded = process:receive(task)
  outcome.declaration = accept_declaration(entry, loaded.declaration)
  local options = options_of(entry.options or {}, outcome.declaration.options)
  if next(entry.options or {}) and not loaded.takes_options then
    errors.raise("E_BAD_OPTIONS", "the check takes none")
  elseif not task.answer then
    return
  elseif outcome.declaration.windowsOnly and context.platform ~= "windows" then
    errors.raise("E_WINDOWS_ONLY", "it applies only to Windows")
  end
  process:send(options)
  outcome.finding = validated(FINDING, process:receive(task).finding, "its finding")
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
  ---@type pinsh.ScriptTask
  local task = { script = entry, ms = context.limits.check_ms, cancel = context.cancel, host = "probe" }
  task.most_calls = MOST_QUESTIONS
  task.answer = answer and function(member, args) ---@async
    return answer(entry.id, member, args)
  end
  local outcome = {}
  local ok, problem = errors.try(converse, context, entry, task, outcome)
  outcome.line = task.line
  outcome.error = not ok and errors.new(CODES[problem.code] or problem.code, problem.message) or nil
  return outcome
end

return sandbox
