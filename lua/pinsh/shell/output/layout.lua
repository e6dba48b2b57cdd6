-- The layout of the text that a model reads.
local layout = {}

---@class pinsh.Draft
---@field stdout? string
---@field screen? string what a terminal still shows
---@field stderr? string
---@field ran? boolean so that it is worth saying if there is no output
---@field has_output? boolean though none of it is shown
---@field status? string
---@field new_shell? boolean
---@field notices string[]

---@param line string
---@return string
function layout.notice(line)
  return "[win_bash: " .. line .. "]"
end

---@param text string
---@param part string
---@return string text with the part on a line of its own
local function add(text, part)
  return (text == "" or text:byte(-1) == 10) and text .. part or text .. "\n" .. part
end

---@param content pinsh.Draft
---@return string
function layout.compose(content)
  local text = (content.stdout or "") .. (content.screen or "")
  if (content.stderr or "") ~= "" then
    text = add(text, "[stderr]\n" .. content.stderr)
  end
  if text == "" and content.ran and not content.has_output then
    text = "(no output)"
  end
  if content.status then
    text = add(text, "[" .. content.status .. "]")
  end
  if content.new_shell then
    text = add(text, "[new shell]")
  end
  for _, line in ipairs(content.notices) do
    text = add(text, layout.notice(line))
  end
  return text
end

return layout
