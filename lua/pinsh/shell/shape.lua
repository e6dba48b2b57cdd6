-- What the text of a command suggests. It is a guess, so a wrong answer may cost a nicety, and never a result.
local shape = {}

local MAX_BYTES = 4096

-- How each word changes the number of compound commands that are open.
local NESTING = { ["if"] = 1, fi = -1, case = 1, esac = -1, done = -1 }
for _, word in ipairs({ "for", "while", "until", "select" }) do
  NESTING[word] = 1
end

---@param text string
---@param set string a pattern for one character
---@return integer
local function count(text, set)
  return select(2, text:gsub(set, ""))
end

---Whether a line that is put after the command would be a command of its own, and unseen.
---@param command string
---@return boolean
function shape.can_be_followed(command)
  if #command > MAX_BYTES or command:find("<<", 1, true) or command:find("set%s+%-%a*[vo]") then
    return false
  elseif not command:find("[^%w%s_./=:,+-]") and not command:find("\n", 1, true) then
    return not NESTING[command:match("%a*")] and not command:find("^%s*function")
  end
  local bare = command:gsub("\\.", ""):gsub("'[^']*'", "x"):gsub('"[^"]*"', "x"):gsub("%f[%S]#[^\n]*", "")
  local open = count(bare, "[({]") - count(bare, "[)}]")
  for word in bare:gmatch("%f[%w_./-]%l+%f[%s;&|)\0]") do
    open = open + (NESTING[word] or 0)
  end
  local ending = bare:reverse():match("%S.?") or ""
  return open == 0 and not (bare:find("['\"`]") or ending:find("^[|\\]") or ending == "&&" or ending == ")(")
end

---Whether it lists traps, and does not look as if it might need ours to save its changes.
---@param command string
---@return boolean
function shape.lists_traps(command)
  if not command:find("trap", 1, true) or command:find("%f[%w]exit%f[%W]") or command:find("set%s+%-%a*[eu]") then
    return false
  end
  for arguments in command:gmatch("%f[%w_./-]trap%f[%s;&|)>`\0][ \t]*(.?.?)") do
    if arguments == "" or arguments:find("^[\n;&|)>`#]") or arguments:find("^%-[pP]") or arguments:find("^%d>") then
      return true
    end
  end
  return false
end

---@param command string
---@return boolean
function shape.sets_ulimit(command)
  return command:find("ulimit", 1, true) ~= nil and command:find("ulimit%s[%s%a-]*%f[%w][%du]") ~= nil
end

---Notes the descriptors that a command opens or closes for good: `exec 200>lock`, `{log}>&-`, or a coprocess's.
---@param command string
---@param open table<string, true> changed in place: by number, or by the name of the variable that has the number
function shape.follow_descriptors(command, open)
  if command:find("exec", 1, true) then
    for word, target in command:gmatch("%s([%w_{}]+)[<>]+(&?%-?)") do
      local name = word:match("^[3-9]$") or word:match("^%d%d+$") or word:match("^{([%a_][%w_]*)}$")
      if name then
        open[name] = target ~= "&-" or nil
      end
    end
  end
  if command:find("coproc", 1, true) then
    open[command:match("coproc%s+([%a_][%w_]*)%s*[{(]") or "COPROC"] = true
  end
end

return shape
