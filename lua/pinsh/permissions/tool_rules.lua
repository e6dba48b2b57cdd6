-- Rules written as `Tool(pattern)` under `permissions.deny` and `permissions.ask`, as Claude Code and Qwen Code have.
local formats = require("pinsh.formats")
local rule = require("pinsh.permissions.rule")
local strings = require("pinsh.strings")

local tool_rules = {}

local WIN_BASH = strings.set("mcp__pinsh mcp__pinsh__* mcp__pinsh__win_bash")
local FILE_TOOLS = strings.set("Read Edit")
local FILES_UNSEEN = "pinsh cannot tell which files a command reads or writes"

---@class pinsh.ToolRuleDialect
---@field shells table<string, true> the names of the client's shell
---@field lists table<"deny"|"ask", string[][]> the key paths of each decision's lists
---@field source_of fun(pattern: string): string gives a regular expression, or raises BAD_SYNTAX

---@param sources pinsh.RuleSources
---@param dialect pinsh.ToolRuleDialect
---@param fields pinsh.ClientRule
---@return pinsh.ClientRule? rule nil when it is about another tool, or cannot be read
local function read_rule(sources, dialect, fields)
  local tool, rest = fields.text:match("^%s*([^%s(]*)%s*(.*)")
  local pattern = rest == "" and "" or rest:match("^%((.*)%)%s*$")
  if FILE_TOOLS[tool] and rest ~= "" then
    sources:skip(fields.file, fields.text, FILES_UNSEEN)
  elseif dialect.shells[tool] and not pattern then
    sources:skip(fields.file, fields.text, "its brackets do not enclose the pattern")
  elseif dialect.shells[tool] then
    return sources:try(fields.file, fields.text, function()
      return rule.matching(fields, (pattern == "" or pattern == "*") and ".*" or dialect.source_of(pattern))
    end)
  end
end

---A denial in any file comes before every question, and no `allow` overrides either.
---@param sources pinsh.RuleSources
---@param files string[]
---@param dialect pinsh.ToolRuleDialect
---@return pinsh.ClientRuleList[]
function tool_rules.read(sources, files, dialect)
  local found, asks_for_win_bash = { deny = {}, ask = {} }, false
  for _, file in ipairs(files) do
    local settings = sources:json(file)
    for _, decision in ipairs({ "deny", "ask" }) do
      for _, keys in ipairs(dialect.lists[decision]) do
        for _, text in ipairs(rule.strings(formats.dig(settings, keys))) do
          local list = found[decision]
          list[#list + 1] = read_rule(sources, dialect, { decision = decision, text = text, file = file })
          asks_for_win_bash = asks_for_win_bash or decision == "ask" and WIN_BASH[text] == true
        end
      end
    end
  end
  local list = rule.joined(found.deny, found.ask)
  list.asks_for_win_bash = asks_for_win_bash
  return { list }
end

return tool_rules
