-- The words by which output is read, gathered from the rules that have any. docs/output.md describes each field.
local captures = require("pinsh.core.capture")

local vocabulary = {}

-- The class that each field's words give a line.
local CLASSES = {
  failures = "failure",
  titles = "failure",
  mentions = "mention",
  passes = "pass",
  notes = "note",
  harmless = "plain",
}

vocabulary.FIELDS =
  { "failures", "titles", "mentions", "passes", "notes", "harmless", "libraries", "code", "reads", "filters" }

---@class pinsh.Vocabulary
---@field words pinsh.core.Words
---@field is_title fun(line: string): boolean it names a failure, whose cause follows
---@field is_code fun(line: string): boolean it looks like source code
---@field libraries string[] parts of the paths and names that are not the project's
---@field reads string[] commands whose output is the text that was asked for
---@field filters string[] commands that pick such a text out of any output

local loaders = setmetatable({}, { __mode = "k" }) ---@type table<pinsh.ShellConfig, fun(): table[]>
local loaded = setmetatable({}, { __mode = "k" }) ---@type table<pinsh.ShellConfig, pinsh.Vocabulary>

---@param rule table whose fields are lists of strings
---@return string? problem why one of its words cannot be used
function vocabulary.problem(rule)
  for _, field in ipairs(vocabulary.FIELDS) do
    local is_matched = rule[field] and (CLASSES[field] or field == "code")
    local unusable = is_matched and select(2, captures.words({ plain = rule[field] }))
    if unusable then
      local problem = "`%s` has %q, but a word needs 2 to 100 bytes, and cannot hold a control character"
      return problem:format(field, unusable)
    end
  end
end

---@param list string[]
---@param more? string[]
local function append(list, more)
  table.move(more or {}, 1, #(more or {}), #list + 1, list)
end

---@param list string[]
---@return fun(line: string): boolean has_any
local function finder(list)
  local words = assert(captures.words({ note = list }))
  return function(line)
    return words:classify(line) == "note"
  end
end

---@param rules table[]
---@return pinsh.Vocabulary
local function compile(rules)
  local lists, by_class = {}, {}
  for _, field in ipairs(vocabulary.FIELDS) do
    lists[field] = {}
    for _, rule in ipairs(rules) do
      append(lists[field], rule[field])
    end
  end
  for field, class in pairs(CLASSES) do
    by_class[class] = by_class[class] or {}
    append(by_class[class], lists[field])
  end
  return {
    words = assert(captures.words(by_class)),
    is_title = finder(lists.titles),
    is_code = finder(lists.code),
    libraries = lists.libraries,
    reads = lists.reads,
    filters = lists.filters,
  }
end

---Says where the rules of a config come from. Most sessions never have output long enough to need them.
---@param config pinsh.ShellConfig
---@param load fun(): table[] called at most once. It may not yield, and gives only rules without a `problem`.
function vocabulary.use(config, load)
  loaders[config] = load
end

---@param config pinsh.ShellConfig
---@return pinsh.Vocabulary
function vocabulary.of(config)
  loaded[config] = loaded[config] or compile(loaders[config] and loaders[config]() or {})
  return loaded[config]
end

return vocabulary
