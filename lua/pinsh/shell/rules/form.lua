-- What a rule's file may hold, and whether its `when` matches a call.
local strings = require("pinsh.strings")
local syntax = require("pinsh.shell.syntax")
local vocabulary = require("pinsh.shell.output.vocabulary")

local form = {}

-- The words that shape long output. docs/output.md says what each list means.
local VOCABULARY = strings.set(table.concat(vocabulary.FIELDS, " "))

local AFTER_THE_CALL = strings.set("exitCode failed output")

-- The most letters that `-abc` may have to count as `-a -b -c`.
local MAX_BUNDLE = 4

---@param value any
---@return boolean
local function is_text(value)
  return type(value) == "string" and value ~= ""
end

---@param value any
---@param is_item fun(item: any): boolean
---@return boolean
local function is_list(value, is_item)
  local count = 0
  for _, item in pairs(type(value) == "table" and value or {}) do
    count = count + 1
    if not is_item(item) then
      return false
    end
  end
  return count > 0 and count == #value
end

---@param value any
---@return boolean
local function is_choice(value)
  return is_text(value) or is_list(value, is_text)
end

local CHOICE = { is_choice, "a text or a list of texts" }

---@type table<string, { [1]: (fun(value: any): boolean), [2]: string }>
local CONDITIONS = {
  program = CHOICE,
  text = CHOICE,
  output = CHOICE,
  words = {
    function(value)
      return is_list(value, is_choice)
    end,
    "a list, each item of which is a text or a list of texts",
  },
  failed = {
    function(value)
      return type(value) == "boolean"
    end,
    "true or false",
  },
  exitCode = {
    function(value)
      return math.type(value) == "integer"
    end,
    "a whole number",
  },
  platform = {
    function(value)
      return value == "windows" or value == "linux"
    end,
    '"windows" or "linux"',
  },
}

---@param rule table
---@return string? problem
local function when_problem(rule)
  if type(rule.when) ~= "table" then
    return "it needs a table `when`, which may be empty to match every call"
  end
  for key, value in pairs(rule.when) do
    if not CONDITIONS[key] then
      local known = "program, words, text, platform, failed, exitCode and output"
      return ("`when` has no condition %q; it takes %s"):format(tostring(key), known)
    elseif not CONDITIONS[key][1](value) then
      return ("when.%s must be %s"):format(key, CONDITIONS[key][2])
    elseif AFTER_THE_CALL[key] and (rule.deny or rule.ask) then
      return ("when.%s is known only after the call, so it cannot go with deny or ask"):format(key)
    end
  end
end

---@param rule any what a rule's file returned
---@return boolean
function form.has_vocabulary(rule)
  for key in pairs(VOCABULARY) do
    if rule[key] then
      return true
    end
  end
  return false
end

---@param rule any what a rule's file returned
---@return string? problem
function form.problem(rule)
  if type(rule) ~= "table" then
    return "the file must return a table"
  end
  for key, value in pairs(rule) do
    if key == "deny" or key == "ask" or key == "hint" then
      if not is_text(value) and type(value) ~= "function" then
        return key .. " must be a text or a function"
      end
    elseif VOCABULARY[key] then
      if not is_list(value, is_text) then
        return key .. " must be a list of texts"
      end
    elseif key ~= "id" and key ~= "when" and key ~= "fallback" then
      return ("a rule has no field %q"):format(tostring(key))
    end
  end
  if rule.deny or rule.ask or rule.hint then
    return when_problem(rule) or vocabulary.problem(rule)
  end
  return (rule.when or not form.has_vocabulary(rule)) and "it needs deny, ask or hint" or vocabulary.problem(rule)
end

---@param choice any a text, or a list of texts
---@return string[]
local function list_of(choice)
  return type(choice) == "table" and choice or { choice }
end

---@param choice string|string[]
---@param test fun(item: string, subject: any): any
---@param subject any
---@return boolean
local function any(choice, test, subject)
  for _, item in ipairs(list_of(choice)) do
    if test(item, subject) then
      return true
    end
  end
  return false
end

---@param when pinsh.When
---@return table<string, true>? programs those that it names, spelt as a command has them
function form.programs(when)
  local names = when.program
  if not names then
    return nil
  end
  local programs = {}
  for _, name in ipairs(list_of(names)) do
    programs[syntax.program_name({ text = name, raw = name })] = true
  end
  return programs
end

---@param word string
---@return string? letters of a word such as `-rf`
local function bundle(word)
  return #word <= MAX_BUNDLE + 1 and word:match("^%-(%a+)$") or nil
end

---Whether a word is among the arguments. `--mode` is also found in `--mode=x`, and `-rf` in `-fr` or `-f -r`.
---@param wanted string
---@param command pinsh.RuleCommand
---@return boolean
local function has_word(wanted, command)
  local missing, is_long = bundle(wanted), wanted:find("^%-%-.")
  for _, word in ipairs(command.words) do
    if word == wanted or is_long and word:sub(1, #wanted + 1) == wanted .. "=" then
      return true
    elseif command.dialect and word:lower() == wanted:lower() then
      return true
    elseif missing and bundle(word) then
      missing = missing:gsub("[" .. bundle(word) .. "]", "")
    end
  end
  return missing == ""
end

---@param when pinsh.When
---@param command pinsh.RuleCommand
---@return boolean
function form.matches_words(when, command)
  for _, choice in ipairs(when.words or {}) do
    if not any(choice, has_word, command) then
      return false
    end
  end
  return true
end

---@param wanted string
---@param text string
---@return integer?
local function is_in(wanted, text)
  return (text:find(wanted, 1, true))
end

---@param when pinsh.When
---@param text string of the whole command
---@return boolean
function form.matches_text(when, text)
  return not when.text or any(when.text, is_in, text)
end

---@param when pinsh.When
---@param output string in lower case
---@return boolean
function form.matches_output(when, output)
  return not when.output or any(when.output, function(wanted)
    return is_in(wanted:lower(), output)
  end)
end

return form
