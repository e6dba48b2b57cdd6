-- What Lua's string library lacks.
local strings = {}

---@param text string
---@return string[] words those between its spaces and line breaks
function strings.words(text)
  local words = {}
  for word in text:gmatch("%S+") do
    table.insert(words, word)
  end
  return words
end

---@param text string
---@return table<string, true> words as keys
function strings.set(text)
  local set = {}
  for word in text:gmatch("%S+") do
    set[word] = true
  end
  return set
end

---@param map table<string, any>
---@return string[]
function strings.sorted_keys(map)
  local keys = {}
  for key in pairs(map) do
    table.insert(keys, key)
  end
  table.sort(keys)
  return keys
end

---@param text string
---@param patterns string[]
---@param plain? boolean they are plain texts
---@return boolean
function strings.has_any(text, patterns, plain)
  for _, pattern in ipairs(patterns) do
    if text:find(pattern, 1, plain) then
      return true
    end
  end
  return false
end

---@param text string valid UTF-8
---@param count integer
---@return string beginning of at most so many characters
function strings.first_characters(text, count)
  return text:sub(1, (utf8.offset(text, count + 1) or #text + 1) - 1)
end

---Any text as one literal word of sh.
---@param text string
---@return string
function strings.sh_word(text)
  return "'" .. text:gsub("'", [['\'']]) .. "'"
end

---Fills in each `%NAME%`, as Windows does. A name without a value stays as it is.
---@param text string
---@param variable fun(name: string): string?
---@return string
function strings.expand_percent(text, variable)
  return (text:gsub("%%([^%%]+)%%", variable))
end

---@param text string
---@param at integer
---@return boolean
local function is_mid_character(text, at)
  return (text:byte(at) or 0) & 0xC0 == 0x80
end

---@param text string UTF-8
---@param most integer
---@return string beginning of at most so many bytes, in whole characters
function strings.first_bytes(text, most)
  while most > 0 and is_mid_character(text, most + 1) do
    most = most - 1
  end
  return text:sub(1, math.max(most, 0))
end

---@param text string UTF-8
---@param most integer
---@return string ending of at most so many bytes, in whole characters
function strings.last_bytes(text, most)
  local start = math.max(#text - most, 0) + 1
  while is_mid_character(text, start) do
    start = start + 1
  end
  return text:sub(start)
end

return strings
