-- Gemini CLI's rules: its policy files, and the `tools` lists of its settings. The highest priority decides.
local Sources = require("pinsh.permissions.sources")
local env = require("pinsh.env")
local errors = require("pinsh.errors")
local formats = require("pinsh.formats")
local home = require("pinsh.home")
local json = require("pinsh.json")
local path = require("pinsh.path")
local regex = require("pinsh.permissions.regex")
local rule = require("pinsh.permissions.rule")
local settings_folder = require("pinsh.settings_folder")
local strings = require("pinsh.strings")

local gemini = { title = "Gemini CLI" }

local SHELLS = strings.set("run_shell_command ShellTool")
local DECISIONS = { deny = "deny", ask_user = "ask", allow = "allow" }
local STRICTNESS = { deny = 3, ask = 2, allow = 1 }

-- Gemini CLI's own priorities, in thousandths: a tier's base, to which a policy adds its number.
local WORKSPACE, USER, ADMIN = 3000, 4000, 5000
local TOOL_LISTS = {
  { key = "exclude", decision = "deny", priority = USER + 400 },
  { key = "confirmationRequired", decision = "ask", priority = USER + 350 },
  { key = "allowed", decision = "allow", priority = USER + 300 },
  { key = "core", decision = "allow", priority = USER + 250 },
}
-- A list that allows only some commands denies the rest, this much below its own priority.
local NARROWING = 10

---@class pinsh.GeminiRule: pinsh.ClientRule
---@field priority number

---@class pinsh.GeminiRules: pinsh.ClientRuleList
---@field [integer] pinsh.GeminiRule

---@param value any
---@return table<string, true>
local function set_of(value)
  return strings.set(table.concat(rule.strings(value), " "))
end

---@param fields pinsh.GeminiRule
---@param prefixes string[]
---@return pinsh.GeminiRule
local function matching_prefixes(fields, prefixes)
  local sources = {}
  for index, prefix in ipairs(prefixes) do
    sources[index] = regex.escape(prefix:match("^.*%S") or "")
  end
  return rule.matching(fields, ("(%s)(\\s.*)?"):format(table.concat(sources, "|"))) --[[@as pinsh.GeminiRule]]
end

---Gemini CLI matches a regular expression against the call's arguments as JSON, with a NUL around each argument.
---@param fields pinsh.GeminiRule
---@param source string
---@return pinsh.GeminiRule
local function matching_arguments(fields, source)
  local starts_with = regex.compile(source)
  fields.spans_commands = source:find("[;&<>`]") ~= nil or source:find("\\|", 1, true) ~= nil
  function fields.matches(line)
    local argument = '"command":' .. json.encode(line)
    return starts_with("{\0" .. argument .. "\0}") or starts_with("{" .. argument .. "}")
  end
  return fields
end

---pinsh is not told the approval mode or the subagent. So a rule that has such a condition may tighten, but not allow.
---@param policy table one [[rule]]
---@param fields pinsh.GeminiRule
---@return pinsh.GeminiRule? rule nil when it does not concern the shell. Raises BAD_SYNTAX.
local function policy_rule(policy, fields)
  local tools, modes = set_of(policy.toolName), set_of(policy.modes)
  local prefixes, pattern = rule.strings(policy.commandPrefix), policy.commandRegex or policy.argsPattern
  -- A rule for every tool, whatever its arguments, already binds win_bash in Gemini CLI itself.
  local for_any_tool = (tools["*"] or not policy.toolName) and (prefixes[1] or pattern)
  local only_while_planning = modes.plan and #rule.strings(policy.modes) == 1
  if
    policy.mcpName
    or policy.toolAnnotations
    or only_while_planning
    or not (tools.run_shell_command or for_any_tool)
  then
    return nil
  elseif
    fields.decision == "allow" and (policy.subagent or policy.interactive ~= nil or next(modes) and not modes.default)
  then
    return nil
  elseif not fields.decision then
    errors.raise("BAD_SYNTAX", "its decision is not allow, deny or ask_user")
  elseif policy.subagent then
    errors.raise("BAD_SYNTAX", "it is for one subagent, and Gemini CLI does not tell pinsh which one calls")
  elseif prefixes[1] then
    fields.text = "commandPrefix = " .. json.encode(policy.commandPrefix)
    return matching_prefixes(fields, prefixes)
  elseif type(pattern) == "string" then
    fields.text = ("%s = '%s'"):format(policy.commandRegex and "commandRegex" or "argsPattern", pattern)
    return matching_arguments(fields, (policy.commandRegex and '\\{\\x00"command":"(%s)' or ".*(%s)"):format(pattern))
  end
  return fields
end

---@param sources pinsh.RuleSources
---@param place string a folder of policy files, or one such file
---@param tier integer
---@param found pinsh.GeminiRules gets them
local function read_policies(sources, place, tier, found)
  for _, file in ipairs(sources:list(place, ".toml")) do
    local policies = (sources:toml(file) or {}).rule
    for index, policy in ipairs(json.type(policies) == "array" and policies or {}) do
      policy = type(policy) == "table" and policy or {}
      local fields = {
        decision = DECISIONS[policy.decision],
        text = 'toolName = "run_shell_command"',
        file = file,
        message = rule.strings(policy.denyMessage or policy.deny_message)[1],
        priority = tier + math.min(tonumber(policy.priority) or 0, 999),
      }
      found[#found + 1] = sources:try(file, "rule " .. index, function()
        return policy_rule(policy, fields)
      end)
      local tools = set_of(policy.toolName)
      if policy.mcpName == "pinsh" and (tools["*"] or tools.win_bash) and fields.decision == "ask" then
        found.asks_for_win_bash = true
      end
    end
  end
end

---@param sources pinsh.RuleSources
---@param file string
---@param found pinsh.GeminiRules gets them
---@return any settings
local function read_settings(sources, file, found)
  local settings = sources:json(file)
  for _, list in ipairs(TOOL_LISTS) do
    for _, text in ipairs(rule.strings(formats.dig(settings, { "tools", list.key }))) do
      local tool, prefix = text:match("^([%w_]+)%((.*)%)$")
      local fields = { decision = list.decision, text = text, file = file, priority = list.priority }
      if SHELLS[text] then
        table.insert(found, fields)
      elseif SHELLS[tool] then
        found[#found + 1] = sources:try(file, text, function()
          return matching_prefixes(fields, { prefix })
        end)
        if list.decision == "allow" then
          local only = ("only the commands of tools.%s"):format(list.key)
          table.insert(found, { decision = "deny", text = only, file = file, priority = list.priority - NARROWING })
        end
      end
    end
  end
  return settings
end

---@param found pinsh.GeminiRules
---@return pinsh.ClientRuleList
local function by_priority(found)
  local sorted = rule.joined(found)
  table.sort(sorted, function(first, second)
    ---@cast first pinsh.GeminiRule
    ---@cast second pinsh.GeminiRule
    if first.priority ~= second.priority then
      return first.priority > second.priority
    end
    return STRICTNESS[first.decision] > STRICTNESS[second.decision]
  end)
  sorted.asks_for_win_bash = found.asks_for_win_bash
  return sorted
end

---@param sources pinsh.RuleSources
---@param settings_file string
---@param folder string
---@param tier integer
---@param found pinsh.GeminiRules gets them
local function read_level(sources, settings_file, folder, tier, found)
  read_policies(sources, folder .. "/policies", tier, found)
  local settings = read_settings(sources, settings_file, found)
  for key, paths_tier in pairs({ policyPaths = USER, adminPolicyPaths = ADMIN }) do
    for _, place in ipairs(rule.strings(formats.dig(settings, { key }))) do
      read_policies(sources, path.resolve(home.expand(place), sources.workspace), paths_tier, found)
    end
  end
end

---The rules without the project's are judged too, so that a project cannot allow what its user denies.
---@param sources pinsh.RuleSources
---@return pinsh.ClientRuleList[]
function gemini.read(sources)
  local found = {}
  local system, user = Sources.system_folder("gemini-cli"), settings_folder.of("gemini")
  read_level(sources, env.get("GEMINI_CLI_SYSTEM_SETTINGS_PATH") or system .. "/settings.json", system, ADMIN, found)
  read_level(sources, user .. "/settings.json", user, USER, found)
  local without_project = by_priority(found)
  local project = sources.workspace .. "/.gemini"
  read_level(sources, project .. "/settings.json", project, WORKSPACE, found)
  return { without_project, by_priority(found) }
end

return gemini
