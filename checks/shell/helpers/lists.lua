-- Sets of words, and searches for one of several patterns.
local lists = {}

---@param text string
---@return table<string, true> words as keys
function lists.set(text)
  local set = {}
  for word in text:gmatch("%S+") do
    set[word] = true
  end
  return set
end

---@param text string
---@param patterns string[]
---@param plain? boolean they are plain texts
---@return boolean
function lists.has_any(text, patterns, plain)
  for _, pattern in ipairs(patterns) do
    if text:find(pattern, 1, plain) then
      return true
    end
  end
  return false
end

return lists
