-- opencode's rules: `permission.bash` of its config files. The files are merged key by key, and the last match decides.
local Sources = require("pinsh.permissions.sources")
local env = require("pinsh.env")
local jsonc = require("pinsh.formats.jsonc")
local regex = require("pinsh.permissions.regex")
local rule = require("pinsh.permissions.rule")
local settings_folder = require("pinsh.settings_folder")
local strings = require("pinsh.strings")

local opencode = { title = "opencode" }

local FILE_NAMES = { "opencode.json", "opencode.jsonc" }
local DECISIONS = strings.set("deny ask allow")
local DEFAULT_AGENT = "build"

---A `permission` setting. It is a list, since the order of its keys matters.
---@alias pinsh.OpencodePermission { key: string, file: string, value: any, members?: pinsh.OpencodePermission }[]

---@class pinsh.OpencodeConfig
---@field permission pinsh.OpencodePermission
---@field agents { name: string, permission: pinsh.OpencodePermission }[]

---@param text string
---@param node? pinsh.JsoncNode
---@param file string
---@return pinsh.OpencodePermission
local function permission_at(text, node, file)
  if node and node.kind ~= "object" then
    return { { key = "*", file = file, value = jsonc.decode(text, node) } }
  end
  local permission = {}
  for index, member in ipairs(jsonc.members(text, node)) do
    local members = member.value.kind == "object" and permission_at(text, member.value, file) or nil
    local value = not members and jsonc.decode(text, member.value)
    permission[index] = { key = member.key, file = file, value = value, members = members }
  end
  return permission
end

---@param text string
---@param file string
---@return pinsh.OpencodeConfig
local function parse_config(text, file)
  local root, agents = jsonc.parse(text), {}
  for index, agent in ipairs(jsonc.members(text, jsonc.find(text, root, { "agent" }))) do
    local permission = permission_at(text, jsonc.find(text, agent.value, { "permission" }), file)
    agents[index] = { name = agent.key, permission = permission }
  end
  return { permission = permission_at(text, jsonc.find(text, root, { "permission" }), file), agents = agents }
end

---A key that both have keeps its place in the first, and takes its value from the second.
---@param first pinsh.OpencodePermission
---@param second pinsh.OpencodePermission
---@return pinsh.OpencodePermission
local function merged(first, second)
  local result, places = {}, {}
  for _, permission in ipairs({ first, second }) do
    for _, member in ipairs(permission) do
      places[member.key] = places[member.key] or #result + 1
      local old = result[places[member.key]]
      if old and old.members and member.members then
        member = { key = member.key, file = member.file, members = merged(old.members, member.members) }
      end
      result[places[member.key]] = member
    end
  end
  return result
end

---@param pattern string
---@return string source
local function source_of(pattern)
  local home = settings_folder.home()
  pattern = pattern:find("^~/") and home .. pattern:sub(2)
    or pattern:find("^%$HOME/") and home .. pattern:sub(6)
    or pattern
  return (rule.wildcard(pattern):gsub("\\%?", "."))
end

---@param sources pinsh.RuleSources
---@param permission pinsh.OpencodePermission
---@param tool string
---@return pinsh.ClientRuleList rules those for the tool, the last one first
local function rules_for(sources, permission, tool)
  local rules = {}
  local function add(key, pattern, member)
    local text = ('"%s": "%s"'):format(key, tostring(member.value))
    if not DECISIONS[member.value] then
      return sources:skip(member.file, text, "its value is not allow, deny or ask")
    end
    rules[#rules + 1] = sources:try(member.file, text, function()
      return rule.matching({ decision = member.value, text = text, file = member.file }, source_of(pattern))
    end)
  end
  for index = #permission, 1, -1 do
    local member = permission[index]
    local names_tool = sources:try(member.file, member.key, function()
      return regex.compile(source_of(member.key) .. "$")(tool)
    end)
    if names_tool and member.members then
      for inner = #member.members, 1, -1 do
        add(member.members[inner].key, member.members[inner].key, member.members[inner])
      end
    elseif names_tool then
      add(member.key, "*", member)
    end
  end
  return rules
end

---@param sources pinsh.RuleSources
---@param permission pinsh.OpencodePermission
---@return pinsh.ClientRuleList
local function shell_rules(sources, permission)
  local rules, ours = rules_for(sources, permission, "bash"), rules_for(sources, permission, "pinsh_win_bash")[1]
  rules.asks_for_win_bash = ours and ours.decision == "ask" and not ours.matches
  return rules
end

---@param sources pinsh.RuleSources
---@param configs pinsh.OpencodeConfig[] gets it
---@param file string
local function read_file(sources, configs, file)
  configs[#configs + 1] = sources:read(file, function(text)
    return parse_config(text, file)
  end)
end

---@param sources pinsh.RuleSources
---@param configs pinsh.OpencodeConfig[] gets them
---@param folder? string
local function read_folder(sources, configs, folder)
  if not folder then
    return
  end
  for _, name in ipairs(FILE_NAMES) do
    read_file(sources, configs, folder .. "/" .. name)
  end
end

---@param sources pinsh.RuleSources
---@param with_project boolean
---@return pinsh.OpencodeConfig[] configs in the order in which opencode merges them
local function read_configs(sources, with_project)
  local configs, user = {}, settings_folder.of("opencode")
  local folders = with_project and Sources.ancestors(sources.workspace) or {}
  read_file(sources, configs, user .. "/config.json")
  read_folder(sources, configs, user)
  if env.get("OPENCODE_CONFIG") then
    read_file(sources, configs, assert(env.get("OPENCODE_CONFIG")))
  end
  for _, folder in ipairs(folders) do
    read_folder(sources, configs, folder)
  end
  for index = #folders, 1, -1 do
    read_folder(sources, configs, folders[index] .. "/.opencode")
  end
  read_folder(sources, configs, settings_folder.home() .. "/.opencode")
  read_folder(sources, configs, env.get("OPENCODE_CONFIG_DIR"))
  for _, variable in ipairs({ { "OPENCODE_CONFIG_CONTENT", "%s" }, { "OPENCODE_PERMISSION", '{"permission": %s}' } }) do
    local name, value = variable[1], env.get(variable[1])
    configs[#configs + 1] = value
      and sources:try(name, "the rules", function()
        return parse_config(variable[2]:format(value), name)
      end)
  end
  return configs
end

---opencode does not tell pinsh which agent calls, so the rules of its default agent bind every one.
---@param sources pinsh.RuleSources
---@param configs pinsh.OpencodeConfig[]
---@return pinsh.ClientRuleList
local function combine(sources, configs)
  local general, of_agent = {}, {}
  for _, config in ipairs(configs) do
    general = merged(general, config.permission)
    for _, agent in ipairs(config.agents) do
      if agent.name == DEFAULT_AGENT then
        of_agent = merged(of_agent, agent.permission)
      elseif rules_for(sources, agent.permission, "bash")[1] then
        local why = "opencode does not tell pinsh which agent calls"
        sources:skip(agent.permission[1].file, ("the rules of the agent %s"):format(agent.name), why)
      end
    end
  end
  return shell_rules(sources, table.move(of_agent, 1, #of_agent, #general + 1, general))
end

---The rules without the project's are judged too, so that a project cannot allow what its user denies.
---@param sources pinsh.RuleSources
---@return pinsh.ClientRuleList[]
function opencode.read(sources)
  return { combine(sources, read_configs(sources, false)), combine(sources, read_configs(sources, true)) }
end

return opencode
