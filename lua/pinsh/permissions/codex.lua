-- Codex's rules: the `prefix_rule` calls of its `rules/*.rules` files. `pinsh setup` turns Codex's own prompt for
-- win_bash off, so the two cases in which its shell asks even without a sandbox are rules here too.
local Sources = require("pinsh.permissions.sources")
local formats = require("pinsh.formats")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local rule = require("pinsh.permissions.rule")
local settings_folder = require("pinsh.settings_folder")

local codex = { title = "Codex" }

local DECISIONS = { forbidden = "deny", prompt = "ask", allow = "allow" }

---@type pinsh.ClientRule
local FORCED_RM = {
  decision = "ask",
  text = "rm -f",
  file = "its built-in rules",
  message = "An rm without -f needs no approval.",
  matches = function(_, words)
    if words[1] ~= "rm" then
      return false
    end
    for _, word in ipairs(words) do
      if word == "--" then
        return false
      elseif word == "--force" or word:find("^%-%a*f") then
        return true
      end
    end
  end,
}

---@param pattern any a list of words, each of which may be a list of alternatives
---@return (fun(line: string, words: string[]): boolean)? matches nil when it is no such list
local function prefix_test(pattern)
  if json.type(pattern) ~= "array" then
    return nil
  end
  local choices = {}
  for index, item in ipairs(pattern) do
    choices[index] = {}
    for _, word in ipairs(type(item) == "table" and item or { item }) do
      if type(word) ~= "string" then
        return nil
      end
      choices[index][word] = true
    end
  end
  return function(_, words)
    for index, allowed in ipairs(choices) do
      if not allowed[words[index]] then
        return false
      end
    end
    return true
  end
end

---@param text string
---@return pinsh.StarlarkCall[]
local function parse_rules(text)
  return require("pinsh.formats.starlark").calls(text, "prefix_rule")
end

---@param sources pinsh.RuleSources
---@param folder string
---@param found table<string, pinsh.ClientRule[]> gets them, by decision
local function read_folder(sources, folder, found)
  for _, file in ipairs(sources:list(folder .. "/rules", ".rules")) do
    for _, call in ipairs(sources:read(file, parse_rules) or {}) do
      local arguments = call.arguments or {}
      local pattern, decision =
        arguments.pattern or arguments[1], DECISIONS[arguments.decision or arguments[2] or "allow"]
      local matches = prefix_test(pattern)
      if matches and decision then
        local text, message = ("prefix_rule(%s)"):format(json.encode(pattern)), rule.strings(arguments.justification)[1]
        table.insert(
          found[decision],
          { decision = decision, text = text, file = file, message = message, matches = matches }
        )
      else
        sources:skip(file, "the rule in line " .. call.line, "pinsh reads only calls with plain lists and strings")
      end
    end
  end
end

---@param sources pinsh.RuleSources
---@param folders string[] of the project
---@return pinsh.ClientRule? rule if Codex's shell asks about every command here
local function distrust(sources, folders)
  local file = settings_folder.of("codex") .. "/config.toml"
  local config = sources:toml(file) or {}
  if config.approval_policy == "untrusted" then
    return { decision = "ask", text = 'approval_policy = "untrusted"', file = file }
  end
  for project, settings in pairs(json.type(config.projects) == "object" and config.projects or {}) do
    local is_untrusted = formats.dig(settings, { "trust_level" }) == "untrusted"
    if is_untrusted and (fs.same_place(project, folders[1]) or fs.same_place(project, folders[#folders])) then
      return { decision = "ask", text = 'trust_level = "untrusted"', file = file }
    end
  end
end

---The strictest rule decides. An `allow` lifts only the built-in questions, and only if it is not the project's.
---@param sources pinsh.RuleSources
---@return pinsh.ClientRuleList[]
function codex.read(sources)
  local found = { deny = {}, ask = {}, allow = {} }
  read_folder(sources, settings_folder.of("codex"), found)
  local folders = Sources.project_folders(sources.workspace)
  for _, folder in ipairs(folders) do
    read_folder(sources, folder .. "/.codex", { deny = found.deny, ask = found.ask, allow = {} })
  end
  return { rule.joined(found.deny, found.ask, found.allow, { FORCED_RM, distrust(sources, folders) }) }
end

return codex
