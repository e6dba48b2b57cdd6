-- One rule of a client, in the form that all clients' rules are brought into.
local json = require("pinsh.json")
local regex = require("pinsh.permissions.regex")

local rule = {}

---@class pinsh.ClientRule
---@field decision "deny"|"ask"|"allow" `allow` only makes an exception to the rules after it
---@field text string as the user wrote it
---@field file string
---@field message? string the user's own explanation
---@field matches? fun(line: string, words: string[]): any absent when it matches every command
---@field spans_commands? boolean it has an operator or a quote, which only the whole text of a call can match

---The first rule that matches a command decides.
---@class pinsh.ClientRuleList
---@field [integer] pinsh.ClientRule
---@field asks_for_win_bash? boolean the client has been told to ask before each call of win_bash

---@param value any
---@return string[] strings those of a list, or the value itself if it is one
function rule.strings(value)
  local strings = {}
  for _, item in ipairs(json.type(value) == "array" and value or { value }) do
    if type(item) == "string" then
      table.insert(strings, item)
    end
  end
  return strings
end

---Gives a rule a pattern that must match the whole line of a command. Raises BAD_SYNTAX.
---@param fields pinsh.ClientRule
---@param source string a regular expression
---@return pinsh.ClientRule
function rule.matching(fields, source)
  if source == ".*" then
    return fields
  end
  fields.spans_commands = source:find("\\[|;&<>`\"']") ~= nil or source:find("\\$\\(", 1, true) ~= nil
  -- In the whole text, such a rule may match from any command on, up to the end of any.
  local around = fields.spans_commands and "(.*[;&|\n] *)?%s *($|[;&|\n])" or "%s$"
  fields.matches = regex.compile(around:format(source))
  return fields
end

---@param pattern string in which `*` stands for any text, and a last ` *` for any further arguments or none
---@return string source of a regular expression
function rule.wildcard(pattern)
  return (regex.escape(pattern):gsub("\\%*", ".*"):gsub(" %.%*$", "( .*)?"))
end

---@param ... pinsh.ClientRule[]
---@return pinsh.ClientRuleList
function rule.joined(...)
  local joined = {}
  for _, list in ipairs({ ... }) do
    table.move(list, 1, #list, #joined + 1, joined)
  end
  return joined
end

return rule
