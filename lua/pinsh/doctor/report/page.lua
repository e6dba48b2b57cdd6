-- Lines for a terminal: styled, aligned and wrapped, in either language.
local columns_of = require("pinsh.core.text").width
local report = require("pinsh.doctor.report")
local text = require("pinsh.doctor.text")

local styles = { fail = "1;31", warn = "33", undiagnosed = "35", ok = "32", bold = "1", dim = "2", command = "36" }
local INDENT = "      "
local NEVER_FIRST = "，。；：、）？！"

---The pieces between which a line may break: words with their spaces, and single wide characters.
---@param value string
---@return string[]
local function pieces(value)
  local list, open = {}, false
  for char in value:gmatch(utf8.charpattern) do
    local narrow = columns_of(char) < 2
    if #list > 0 and (open and narrow or char == " " or NEVER_FIRST:find(char, 1, true)) then
      list[#list] = list[#list] .. char
    else
      table.insert(list, char)
    end
    open = narrow and char ~= " " or char == "（"
  end
  return list
end

---Breaks one line into lines of at most `width` columns. A longer word stays whole.
---@param value string
---@param width integer
---@return string[]
local function wrap(value, width)
  local lines = { "" }
  for _, piece in ipairs(pieces(value)) do
    if lines[#lines] ~= "" and columns_of(lines[#lines] .. piece:gsub(" $", "")) > width then
      lines[#lines] = lines[#lines]:gsub(" $", "")
      table.insert(lines, "")
    end
    lines[#lines] = lines[#lines] .. piece
  end
  return lines
end

---Lines under construction.
---@class pinsh.TerminalPage
---@field lang pinsh.Lang
---@field width integer
---@field colour boolean
---@field private lines string[]
local Page = {}
Page.__index = Page

---@param lang pinsh.Lang
---@param style { width: integer, colour: boolean }
---@return pinsh.TerminalPage
function Page.new(lang, style)
  return setmetatable({ lang = lang, width = style.width, colour = style.colour, lines = {} }, Page)
end

---One line's worth of `value`, styled, and padded to `width` columns.
---@param value pinsh.Text
---@param style? string
---@param width? integer
---@return string
function Page:say(value, style, width)
  local said = text.printable_line(text.render(value, self.lang))
  said = said .. (" "):rep((width or 0) - columns_of(said))
  return self.colour and style and ("\27[%sm%s\27[0m"):format(styles[style], said) or said
end

---The columns that the widest of `values` takes.
---@param values table<any, pinsh.Text>
---@return integer
function Page:widest(values)
  local width = 0
  for _, value in pairs(values) do
    width = math.max(width, columns_of(self:say(value)))
  end
  return width
end

---@param verdict pinsh.Verdict
---@return string
function Page:verdict(verdict)
  return self:say(report.verdict_names[verdict], verdict, self:widest(report.verdict_names))
end

---@param ... string cells from `say`
function Page:row(...)
  self.lines[#self.lines + 1] = table.concat({ ... }, "  ")
end

---@param value pinsh.Text
---@param style? string
---@param mark? string starts every line
---@param indent? string
function Page:paragraph(value, style, mark, indent)
  mark, indent = mark or "", indent or INDENT
  for _, line in ipairs(wrap(self:say(value), self.width - #indent - #mark)) do
    self:row(indent .. self:say(mark .. line, style))
  end
end

---Alone on its line and never wrapped, so that it can be pasted.
---@param command string
function Page:command(command)
  self:row(INDENT .. "  " .. self:say(command, "command"))
end

---Lists `items` under the names of their groups, in the order in which the groups first appear.
---@param items { id: string, group: string }[]
---@param add fun(item: any, id: string) adds the lines of one item, whose id comes padded
function Page:groups(items, add)
  local order, members, ids = {}, {}, {}
  for index, item in ipairs(items) do
    if not members[item.group] then
      members[item.group] = {}
      table.insert(order, item.group)
    end
    table.insert(members[item.group], item)
    ids[index] = item.id
  end
  local id_width = self:widest(ids)
  for _, group in ipairs(order) do
    self:row(self:say({ en = "{1}  {2}", group, report.group_names[group] }, "bold"))
    for _, item in ipairs(members[group]) do
      add(item, self:say(item.id, nil, id_width))
    end
    self:row()
  end
end

---@return string
function Page:text()
  return (table.concat(self.lines, "\n"):gsub("\n$", ""))
end

return Page
