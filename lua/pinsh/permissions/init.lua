-- The deny and ask rules that a user keeps for an agent client's own shell, as a judge of win_bash's commands.
-- Each client has a module here, which reads its files into lists of rules. The strictest list's verdict holds.
local strings = require("pinsh.strings")

local permissions = {}

---@type string[] the clients whose rules pinsh can read
permissions.CLIENTS = { "codex", "claude", "gemini", "qwen", "opencode" }

local KNOWN = strings.set(table.concat(permissions.CLIENTS, " "))
local MOST_WORKSPACES = 32
local LONGEST_QUOTE, MOST_NOTICES = 300, 5
local VERBS = { deny = "denies this command", ask = "asks before this command" }

---@class pinsh.ClientVerdict
---@field decision "deny"|"ask"
---@field rule string
---@field reason string

---@alias pinsh.ClientJudge fun(words: string[]): pinsh.ClientVerdict?

---@class pinsh.ClientRules
---@field title string the client's
---@field sources pinsh.RuleSources
---@field lists pinsh.ClientRuleList[] only those that have a rule
---@field told table<string, true> the notices that have been given

---@type table<string, pinsh.ClientRules>, integer
local cache, cached = {}, 0

---@param client? string
---@return boolean
function permissions.can_read(client)
  return KNOWN[client] == true
end

---A project's files are anybody's text, so what is quoted from them is kept to one short line.
---@param text string
---@return string
local function quoted(text)
  text = text:gsub("%c", " ")
  local start = utf8.len(text) and strings.first_characters(text, LONGEST_QUOTE) or text:sub(1, LONGEST_QUOTE)
  return start .. (#start < #text and "..." or "")
end

---Leaves out what is no rule about commands. A denial of every command, with no exception before it, only turns the
---client's shell off. A question before every command is met if the client itself asks before each call of win_bash.
---@param list pinsh.ClientRuleList
---@return pinsh.ClientRuleList
local function binding(list)
  local kept, has_exception = {}, false
  for _, rule in ipairs(list) do
    local turns_shell_off = rule.decision == "deny" and not has_exception
    local is_met = rule.decision == "ask" and list.asks_for_win_bash
    if rule.matches or not (turns_shell_off or is_met) then
      table.insert(kept, rule)
    end
    has_exception = has_exception or rule.decision ~= "deny"
  end
  return kept
end

---@param client string
---@param workspace string
---@param previous? pinsh.ClientRules
---@return pinsh.ClientRules
local function read(client, workspace, previous)
  local reader = require("pinsh.permissions." .. client)
  local sources = require("pinsh.permissions.sources").new(workspace, previous and previous.sources)
  local lists = {}
  for _, list in ipairs(reader.read(sources)) do
    list = binding(list)
    lists[#lists + 1] = list[1] and list
  end
  return { title = reader.title, sources = sources, lists = lists, told = previous and previous.told or {} }
end

---Names the rules that could not be read, in one notice for each file and cause. None is given twice.
---@param rules pinsh.ClientRules
---@return string[]
local function new_notices(rules)
  local groups, by_cause = {}, {}
  for _, unread in ipairs(rules.sources.unread) do
    local cause = unread.file .. "\0" .. unread.why
    if not rules.told[cause .. unread.what] then
      rules.told[cause .. unread.what] = true
      if not by_cause[cause] then
        by_cause[cause] = { file = unread.file, why = unread.why }
        table.insert(groups, by_cause[cause])
      end
      table.insert(by_cause[cause], unread.what)
    end
  end
  local notices = {}
  for index, group in ipairs(groups) do
    if index > MOST_NOTICES then
      notices[index] = ("Further rules of %s could not be read either."):format(rules.title)
      break
    end
    notices[index] = ("%s's settings in %s bind win_bash except for %s: %s."):format(
      rules.title,
      quoted(group.file),
      quoted(table.concat(group, ", ")),
      quoted(group.why)
    )
  end
  return notices
end

---The same command with its program's bare name, as `C:/tools/Git.exe` is `git`.
---@param words string[]
---@return string[]? words nil when it is written so already
local function with_bare_program(words)
  local name = words[1]:match("^.*[/\\](.*)") or words[1]
  name = name:lower():gsub("%.exe$", ""):gsub("%.cmd$", ""):gsub("%.bat$", "")
  if name ~= words[1] then
    return table.move(words, 2, #words, 2, { name })
  end
end

---@param rules pinsh.ClientRules
---@param text? string
---@return pinsh.ClientJudge
local function new_judge(rules, text)
  local matches_text = {}
  return function(words)
    if not words[1] then
      return nil
    end
    local line, bare = table.concat(words, " "), with_bare_program(words)
    local bare_line = bare and table.concat(bare, " ")
    local function matches(rule)
      if not rule.matches or rule.matches(line, words) or bare and rule.matches(bare_line, bare) then
        return true
      elseif text and rule.spans_commands and rule.decision ~= "allow" and matches_text[rule] == nil then
        matches_text[rule] = rule.matches(text, words)
      end
      return matches_text[rule]
    end
    local strictest
    for _, list in ipairs(rules.lists) do
      for _, rule in ipairs(list) do
        if matches(rule) then
          if rule.decision == "deny" or rule.decision == "ask" and not strictest then
            strictest = rule
          end
          break
        end
      end
    end
    if not strictest then
      return nil
    end
    local name, message = quoted(strictest.text), strictest.message and " " .. quoted(strictest.message) or ""
    local reason = ("%s's rule %s, in %s, %s.%s"):format(
      rules.title,
      name,
      strictest.file,
      VERBS[strictest.decision],
      message
    )
    return { decision = strictest.decision, rule = name, reason = reason }
  end
end

---Gives the judge of one call. The files are read again only when a stat shows that one has changed.
---@param client? string as `pinsh setup` names it
---@param workspace string
---@param text? string the call's whole command, for rules such as `curl * | sh`
---@return pinsh.ClientJudge? judge nil when there is no rule
---@return string[] notices
function permissions.of(client, workspace, text)
  if not (client and KNOWN[client]) then
    return nil, {}
  end
  local key, notices = client .. " " .. workspace, {}
  local rules = cache[key]
  if not rules or rules.sources:have_changed() then
    cached = cached + (rules and 0 or 1)
    if cached > MOST_WORKSPACES then
      cache, cached = {}, 1
    end
    rules = read(client, workspace, rules)
    cache[key], notices = rules, new_notices(rules)
  end
  return rules.lists[1] and new_judge(rules, text), notices
end

return permissions
