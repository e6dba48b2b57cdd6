-- Lays text out in terminal columns, where a Chinese character takes two.
local columns = {}

local wide_ranges = {
  { 0x1100, 0x115F },
  { 0x2E80, 0xA4CF },
  { 0xAC00, 0xD7A3 },
  { 0xF900, 0xFAFF },
  { 0xFE30, 0xFE6F },
  { 0xFF00, 0xFF60 },
  { 0xFFE0, 0xFFE6 },
  { 0x1F300, 0x1FAFF },
  { 0x20000, 0x3FFFD },
}
local never_first = "，。；：、）？！"

---@param code integer
---@return integer
local function cells(code)
  for _, range in ipairs(wide_ranges) do
    if code <= range[2] then
      return code >= range[1] and 2 or 1
    end
  end
  return 1
end

---@param value string
---@return integer
function columns.width(value)
  local width = 0
  for _, code in utf8.codes(value) do
    width = width + cells(code)
  end
  return width
end

---@param value string
---@param width integer
---@return string
function columns.pad(value, width)
  return value .. (" "):rep(width - columns.width(value))
end

---The pieces between which a line may break: words with their spaces, and single wide characters.
---@param value string
---@return string[]
local function pieces(value)
  local list, open = {}, false
  for _, code in utf8.codes(value) do
    local char, narrow = utf8.char(code), cells(code) == 1
    if #list > 0 and (open and narrow or char == " " or never_first:find(char, 1, true)) then
      list[#list] = list[#list] .. char
    else
      list[#list + 1] = char
    end
    open = narrow and char ~= " " or char == "（"
  end
  return list
end

---Breaks one line into lines of at most `width` columns. A longer word stays whole.
---@param value string
---@param width integer
---@return string[]
function columns.wrap(value, width)
  local lines = { "" }
  for _, piece in ipairs(pieces(value)) do
    if lines[#lines] ~= "" and columns.width(lines[#lines] .. piece:gsub(" $", "")) > width then
      lines[#lines] = lines[#lines]:gsub(" $", "")
      lines[#lines + 1] = ""
    end
    lines[#lines] = lines[#lines] .. piece
  end
  return lines
end

return columns
