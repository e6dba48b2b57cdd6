-- Texts in the user's language, and made safe to show. Pure, because it also runs inside a check's sandbox.
local strings = require("pinsh.strings")

local text = {}

---@alias pinsh.Lang "en"|"zh"

---Resolves `value` to a string. What fills a template is never read as a template itself.
---@param value pinsh.Text
---@param lang pinsh.Lang
---@return string
function text.render(value, lang)
  if type(value) == "string" or type(value) == "number" then
    return tostring(value)
  end
  if type(value) ~= "table" then
    error(("a text must be a string or a table, not %s"):format(type(value)), 0)
  end
  local template = value[lang] or value.en or value.zh
  if template then
    return (
      template:gsub("{(%d)}", function(index)
        local item = value[tonumber(index)]
        return item and text.render(item, lang)
      end)
    )
  end
  local parts = {}
  for _, item in ipairs(value) do
    local part = text.render(item, lang)
    if part ~= "" then
      table.insert(parts, part)
    end
  end
  return table.concat(parts, lang == "zh" and "" or " ")
end

---`value` with line breaks kept, and every other control character made harmless, so that text from a
---machine or a check cannot steer the terminal or page that shows it.
---@param value string
---@return string
function text.printable_lines(value)
  value = value:gsub("\r\n", "\n"):gsub("\t", " "):gsub("[%c\127]", function(control)
    return control ~= "\n" and "\u{FFFD}" or nil
  end)
  -- C1 controls, then the line separators and direction overrides.
  return (
    value
      :gsub("\xC2[\x80-\x9F]", "\u{FFFD}")
      :gsub("\xE2\x80[\xA8-\xAE]", "\u{FFFD}")
      :gsub("\xE2\x81[\xA6-\xA9]", "\u{FFFD}")
  )
end

---As `printable_lines`, on one line.
---@param value string
---@return string
function text.printable_line(value)
  return (text.printable_lines(value):gsub("\n+", " "))
end

---One line for each text, whatever the values in it hold.
---@param lines pinsh.Text[]
---@param lang pinsh.Lang
---@return string
function text.lines(lines, lang)
  local rendered = {}
  for index, line in ipairs(lines) do
    rendered[index] = text.printable_line(text.render(line, lang))
  end
  return table.concat(rendered, "\n")
end

---At most `limit` characters of valid UTF-8, the last of them an ellipsis if any were dropped.
---@param value string
---@param limit integer
---@return string
function text.cut(value, limit)
  return strings.first_characters(value, limit) == value and value
    or strings.first_characters(value, limit - 1) .. "…"
end

return text
