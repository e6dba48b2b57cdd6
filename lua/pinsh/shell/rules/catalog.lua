-- Which rules there are, and how a function of one is called.
local errors = require("pinsh.errors")
local form = require("pinsh.shell.rules.form")
local inline = require("pinsh.shell.rules.inline")
local path = require("pinsh.path")
local scripts = require("pinsh.script.catalog")
local system = require("pinsh.core.system")

local catalog = { PLATFORM = system.platform == "win32" and "windows" or "linux" }

local FUNCTION_MS = 2000

---@type pinsh.ScriptKind
local RULE = {
  noun = "rule",
  setting = "shell.rules",
  identify = function(source, file)
    return source and scripts.declared_id(source, "[^\"'\n]+") or file:match("([^/]*)%.%a+$")
  end,
  resembles = function(source)
    return source:find("%f[%w_]when%s*=")
  end,
}

---@class pinsh.RuleEntry: pinsh.ScriptFile
---@field rule? pinsh.Rule nil if it has a `problem`
---@field when pinsh.When of a guard or a hint
---@field programs? table<string, true> those of its `when`
---@field shipped boolean
---@field path string of its file
---@field logged? boolean a failure of it is in the log

---@class pinsh.Catalog
---@field platform "windows"|"linux"
---@field entries pinsh.RuleEntry[] those that are on, in the order of their ids
---@field guards pinsh.RuleEntry[]
---@field hints pinsh.RuleEntry[]
---@field broken? pinsh.RuleEntry one that did not load, and may be a guard
---@field engine pinsh.EngineOptions
---@field private shipped string the folder of the shipped rules
---@field private sandbox? pinsh.Sandbox
local Catalog = {}
Catalog.__index = Catalog

---A catalog that is empty until `load` is called.
---@param engine pinsh.EngineOptions
---@param platform? "windows"|"linux" by default this system
---@return pinsh.Catalog
function catalog.new(engine, platform)
  local self = { engine = engine, shipped = engine.root .. "/share/pinsh/checks/shell", entries = {} }
  self.platform = platform or catalog.PLATFORM
  return setmetatable(self, Catalog)
end

---@private
---@return pinsh.Sandbox
function Catalog:process()
  self.sandbox = self.sandbox
    or require("pinsh.script.sandbox").new({
      executable = self.engine.root .. "/bin/pinsh" .. path.program_suffix,
      host = "shell",
      ms = FUNCTION_MS,
    })
  return self.sandbox
end

---Finds the files of the rules, and runs none.
---@private
---@param shipped string[] folders
---@param own? string[] the deployer's folders
---@return pinsh.RuleEntry[]
function Catalog:find(shipped, own)
  local folders, found = { table.unpack(shipped) }, {}
  for _, folder in ipairs(own or {}) do
    table.insert(folders, path.resolve(require("pinsh.home").expand(folder)))
  end
  for _, entry in ipairs(scripts.read(RULE, folders, { self.shipped .. "/windows", self.shipped .. "/output" })) do
    ---@cast entry pinsh.RuleEntry
    entry.shipped, entry.path = #entry.folders <= #shipped, entry.folders[1] .. "/" .. entry.file
    table.insert(found, not entry.file:lower():find("_spec%.lua$") and entry or nil)
  end
  return found
end

---Leaves out what `shell.disable` names. A misspelt id is an error, and one of the other system is not.
---@private
---@param entries pinsh.RuleEntry[]
---@return pinsh.RuleEntry[]
function Catalog:enabled(entries)
  local words = self.engine.config.shell.disable or {}
  local enabled, unknown = scripts.without(entries, words)
  if unknown then
    local all =
      self:find({ self.shipped, self.shipped .. "/windows", self.shipped .. "/output" }, self.engine.config.shell.rules)
    unknown = select(2, scripts.without(all, words))
  end
  if unknown then
    errors.raise("INVALID_CONFIG", "shell.disable names %q, which is the id of no rule.", unknown:sub(1, 80))
  end
  return enabled
end

---Stands in a deployer's rule for a function that lives in the sandbox. It is never called.
local function in_sandbox() end

---Raises SCRIPT_FAILED, or whatever else the sandbox raises.
---@async
---@private
---@param entry pinsh.RuleEntry
---@return pinsh.Rule
function Catalog:evaluate(entry)
  if entry.problem then
    errors.raise("SCRIPT_FAILED", "%s: %s", entry.file, entry.problem)
  end
  local rule = entry.shipped and inline.load(entry) or inline.read_data(entry)
  if not rule then
    local functions
    rule, functions = self:process():load(entry)
    for name in pairs(functions) do
      rule[name] = in_sandbox
    end
  end
  local problem = form.problem(rule)
    or rule.id and rule.id ~= entry.id and 'its id must be written out, as the first `id = "..."` in the file'
  if problem then
    errors.raise("SCRIPT_FAILED", "%s: %s", entry.file, problem)
  end
  return rule
end

---Logs the first failure of a rule.
---@param entry pinsh.RuleEntry
---@param message string
function Catalog:log(entry, message)
  if not entry.logged and self.engine.log then
    entry.logged = true
    self.engine.log(("The rule %s failed: %s"):format(entry.id, message))
  end
end

---Whether a file that did not load is surely no guard.
---@param source? string
---@return boolean
local function is_harmless(source)
  local function assigns(name)
    return (source or ""):find("%f[%w_]" .. name .. "[\"'%]]*%s*[=(]") ~= nil
  end
  return not (assigns("deny") or assigns("ask")) and (assigns("hint") or assigns("failures") or assigns("passes"))
end

---@async
---@private
---@param entry pinsh.RuleEntry gets its `rule`, or a `problem`
function Catalog:load_entry(entry)
  local ok, result = errors.try(self.evaluate, self, entry)
  entry.rule, entry.problem = ok and result or nil, not ok and result.message or nil
end

---Reads the rules, unless that is done. While a guard is broken it reads them again, so mending it needs no restart.
---@async
---@return pinsh.Catalog self
function Catalog:load()
  if self.guards and not self.broken then
    return self
  end
  local shipped = { self.shipped, self.platform == "windows" and self.shipped .. "/windows" or nil }
  local entries, guards, hints, broken = self:enabled(self:find(shipped, self.engine.config.shell.rules)), {}, {}, nil
  for _, entry in ipairs(entries) do
    self:load_entry(entry)
    local rule = entry.rule
    if not rule then
      broken = broken or not is_harmless(entry.source) and entry or nil
      entry.logged = self.guards ~= nil
      self:log(entry, entry.problem)
    elseif rule.when and (rule.when.platform or self.platform) == self.platform then
      entry.when, entry.programs = rule.when, form.programs(rule.when)
      table.insert(guards, (rule.deny or rule.ask) and entry or nil)
      table.insert(hints, rule.hint and entry or nil)
    end
  end
  self.entries, self.guards, self.hints, self.broken = entries, guards, hints, broken
  return self
end

---The rules that shape long output. The shipped ones are read only now; it never waits.
---@return pinsh.RuleEntry[]
function Catalog:vocabulary()
  local found, is_replaced = {}, {}
  for _, entry in ipairs(self.entries) do
    is_replaced[entry.id] = true
    table.insert(found, entry.rule and form.has_vocabulary(entry.rule) and entry or nil)
  end
  local shipped = scripts.without(self:find({ self.shipped .. "/output" }), self.engine.config.shell.disable or {})
  for _, entry in ipairs(shipped) do
    if not is_replaced[entry.id] then
      self:load_entry(entry)
      table.insert(found, entry)
    end
  end
  return found
end

---What a rule says for one of its actions. Raises if its function fails.
---@async
---@param entry pinsh.RuleEntry
---@param action "deny"|"ask"|"hint"
---@param arguments fun(): pinsh.RuleCall, pinsh.RuleShell
---@return string? text
function Catalog:text(entry, action, arguments)
  local text = assert(entry.rule)[action]
  if type(text) == "function" then
    local call, shell = arguments()
    if entry.shipped then
      text = inline.call(text, call, shell)
    else
      text = self:process():call(entry, action, { call }, shell)
    end
  end
  if text and (type(text) ~= "string" or text == "") then
    errors.raise("SCRIPT_FAILED", "%s: %s must give a text or nil", entry.file, action)
  end
  return text and (require("pinsh.core.text").decode(text)) or nil
end

---@async
function Catalog:close()
  if self.sandbox then
    self.sandbox:close()
  end
end

return catalog
