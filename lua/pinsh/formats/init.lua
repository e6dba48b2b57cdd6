-- What the readers of other programs' settings share. They keep the place of each value, so that it can be edited.
local errors = require("pinsh.errors")

local formats = { MAX_DEPTH = 200 }

---@alias pinsh.KeyPath (string|integer)[] the keys and array indexes that lead to a value

---@param text string
---@return integer at the first byte after a byte order mark
function formats.start(text)
  return text:match("^\u{FEFF}()") or 1
end

---Raises BAD_SYNTAX.
---@param language string
---@param text string
---@param at integer
---@param expected string
---@return any never
function formats.fail(language, text, at, expected)
  local line = select(2, text:sub(1, at - 1):gsub("\n", "")) + 1
  return errors.raise("BAD_SYNTAX", "it is not %s: line %d should have %s", language, line, expected)
end

---@param value any decoded
---@param keys pinsh.KeyPath
---@return any value nil when the path leads nowhere
function formats.dig(value, keys)
  for _, key in ipairs(keys) do
    if type(value) ~= "table" then
      return nil
    end
    value = value[key]
  end
  return value
end

return formats
