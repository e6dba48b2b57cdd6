-- Path patterns: `*` and `?` within a name, `{a,b}` for either, and `**` for any number of folders.
local errors = require("pinsh.errors")
local system = require("pinsh.core.system")

local glob = {}

local IGNORES_CASE = system.platform == "win32"
local LONGEST_PATTERN, MOST_ALTERNATIVES = 4096, 64
local ONE_CHARACTER = "[^\x80-\xBF][\x80-\xBF]*"

---One name of a pattern. The step without `test` or `deep` is its end.
---@class pinsh.GlobStep
---@field test? fun(name: string): boolean
---@field deep? boolean it is `**`
---@field next? pinsh.GlobStep

---How far each alternative of a pattern has got along a path.
---@class pinsh.Glob
---@field [integer] pinsh.GlobStep
---@field matched? boolean the path so far is a match
---@field open? boolean a longer path may be one

---@param pattern string
---@param into string[]
---@return string[] alternatives without braces
local function expand(pattern, into)
  local first, choices, past = pattern:match("(){([^{},]*,[^{}]*)}()")
  if not first then
    table.insert(into, pattern)
    return #into <= MOST_ALTERNATIVES and into
      or errors.raise("INVALID_ARGS", "a pattern's braces may give %d alternatives", MOST_ALTERNATIVES)
  end
  for choice in (choices .. ","):gmatch("([^,]*),") do
    expand(pattern:sub(1, first - 1) .. choice .. pattern:sub(past), into)
  end
  return into
end

---Each piece between two stars is taken at its first place, so that no pattern backtracks.
---@param pattern string
---@return fun(name: string): boolean
local function name_test(pattern)
  local ending = pattern:match("^%*([^*?]+)$") -- the usual kind, which a search tries on every file
  if ending then
    return function(name)
      return name:find(ending, -#ending, true) ~= nil
    end
  end
  local pieces = {}
  for piece in (pattern .. "*"):gmatch("([^*]*)%*+") do
    table.insert(pieces, (piece:gsub("[^%w?]", "%%%0"):gsub("%?", ONE_CHARACTER)))
  end
  if pattern:find("%*$") then
    table.insert(pieces, "")
  end
  pieces[1] = "^" .. pieces[1]
  pieces[#pieces] = pieces[#pieces] .. "$"
  return function(name)
    local last = 0 ---@type integer?
    for _, piece in ipairs(pieces) do
      last = select(2, name:find(piece, last + 1))
      if not last then
        return false
      end
    end
    return true
  end
end

---@param state pinsh.Glob
---@param step pinsh.GlobStep
local function enter(state, step)
  if not step.next then
    state.matched = true
    return
  end
  for _, present in ipairs(state) do
    if present == step then
      return
    end
  end
  state.open = true
  table.insert(state, step)
  if step.deep then
    enter(state, step.next)
  end
end

---@param pattern string with forward slashes
---@return pinsh.Glob
function glob.start(pattern)
  if #pattern > LONGEST_PATTERN then
    errors.raise("INVALID_ARGS", "a pattern may have %d bytes", LONGEST_PATTERN)
  end
  local state = {}
  for _, alternative in ipairs(expand(IGNORES_CASE and pattern:lower() or pattern, {})) do
    local first = {}
    local step = first
    for name in alternative:gmatch("[^/]+") do
      if name ~= "." then
        step.deep, step.test, step.next = name == "**", name_test(name), {}
        step = step.next
      end
    end
    enter(state, first)
  end
  return state
end

---@param state pinsh.Glob
---@param name string the path's next name
---@param shallow? boolean `**` does not pass through it
---@return pinsh.Glob
function glob.advance(state, name, shallow)
  local advanced = {}
  name = IGNORES_CASE and name:lower() or name
  for _, step in ipairs(state) do
    if not step.deep then
      if step.test(name) then
        enter(advanced, step.next)
      end
    elseif not shallow then
      enter(advanced, step)
    end
  end
  return advanced
end

---Whether the path is a match if `name` is its last. It makes no new state, so it is the cheap way to try a file.
---@param state pinsh.Glob
---@param name string
---@return boolean
function glob.ends_with(state, name)
  name = IGNORES_CASE and name:lower() or name
  for index = 1, #state do
    local step = state[index]
    if not step.next.next and step.test(name) then
      return true
    end
  end
  return false
end

---@param pattern string
---@param name string a path with forward slashes
---@return boolean
function glob.matches(pattern, name)
  local state = glob.start(pattern)
  for part in name:gmatch("[^/]+") do
    state = glob.advance(state, part)
  end
  return state.matched == true
end

---@param pattern string with forward slashes
---@return string folder its leading folders that have no wildcard, with their last slash
---@return string rest
function glob.split(pattern)
  local folder = pattern:match("^[^*?{]*/") or ""
  return folder, pattern:sub(#folder + 1)
end

return glob
