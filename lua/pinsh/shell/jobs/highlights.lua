-- What stands out on a screen by its look alone, such as a menu's choice. Plain text would not show it.
local strings = require("pinsh.strings")

local highlights = {}

local MOST_HIGHLIGHTS, LONGEST_CHARACTERS = 6, 60
local MOST_ODD_ITEMS = 2 -- the choice, and a title that lines up with the list
local HELP_ROWS = 3 -- that a menu may have between its list and the cursor

---@class pinsh.Highlight
---@field row integer
---@field text string

---A row as an item of a list.
---@class pinsh.ListItem: pinsh.Highlight
---@field lead string what comes before its first word, such as an indent or a pointer
---@field span pinsh.core.Span in which that word starts

---@param text string
---@return string
local function tidy(text)
  local words = text:gsub("│", " "):gsub(" +", " "):gsub("^ ", ""):gsub(" $", "")
  local first = utf8.len(words) and strings.first_characters(words, LONGEST_CHARACTERS) or words
  return first == words and words or first .. "…"
end

---@param text string
---@return integer? position of the first letter or digit; U+2000 to U+2FFF are pointers, boxes and bullets
local function first_word(text)
  return (text:gsub("\xE2..", "..."):find("[%w\xC3-\xEF]"))
end

---@param row integer
---@param spans pinsh.core.Span[]
---@return pinsh.ListItem?
local function as_item(row, spans)
  local lead = ""
  for index, span in ipairs(spans) do
    local start = first_word(span.text)
    if start then
      local text = span.text:sub(start)
      for later = index + 1, #spans do
        text = text .. spans[later].text
      end
      return { row = row, text = text, lead = lead .. span.text:sub(1, start - 1), span = span }
    end
    lead = lead .. span.text
  end
end

---Groups the rows that follow each other with the same lead. An item with a pointer is thus in no list, and needs none.
---@param rows pinsh.core.Span[][]
---@return pinsh.ListItem[][]
local function lists_of(rows)
  local lists, previous = {}, nil
  for row, spans in ipairs(rows) do
    local item = as_item(row, spans)
    if item and previous and item.lead == previous.lead then
      table.insert(lists[#lists], item)
    elseif item then
      table.insert(lists, { item })
    end
    previous = item
  end
  return lists
end

---@param list pinsh.ListItem[]
---@return pinsh.ListItem[] items that do not look like most of the list
local function odd_items(list)
  local votes, usual = {}, nil
  for _, item in ipairs(list) do
    local style = item.span.style
    local is_quiet = style == 0 or item.span.dim
    votes[style] = (votes[style] or (is_quiet and 0.5 or 0)) + 1 -- of two items, the quiet one is not the choice
    if not usual or votes[style] > votes[usual] then
      usual = style
    end
  end
  local odd = {}
  for _, item in ipairs(list) do
    if item.span.style ~= usual then
      table.insert(odd, item)
    end
  end
  return votes[usual] > 1 and #odd <= MOST_ODD_ITEMS and odd or {}
end

---@param rows pinsh.core.Span[][]
---@return table<integer, boolean> rare the backgrounds that have words on a row or two, except the one with the most
local function rare_backgrounds(rows)
  local row_counts, last_rows, sizes, usual = {}, {}, {}, nil
  for row, spans in ipairs(rows) do
    for _, span in ipairs(spans) do
      local background = span.background
      if first_word(span.text) then
        row_counts[background] = (row_counts[background] or 0) + (last_rows[background] == row and 0 or 1)
        last_rows[background], sizes[background] = row, (sizes[background] or 0) + #span.text
        usual = usual and sizes[usual] >= sizes[background] and usual or background
      end
    end
  end
  local rare = {}
  for background, count in pairs(row_counts) do
    rare[background] = count <= MOST_ODD_ITEMS and background ~= usual and background ~= 0
  end
  return rare
end

---@param spans pinsh.core.Span[]
---@param index integer
---@return boolean is_cursor it is one character of a word, as when a program draws its own cursor
local function is_drawn_cursor(spans, index)
  local before, after = spans[index - 1], spans[index + 1]
  local in_word = before and before.text:find("%w$") or after and after.text:find("^%w")
  return in_word and utf8.len(spans[index].text) == 1 or false
end

---Spans in reverse video; and while a program takes single keys, also those on a rare background, as a dialog's chosen
---button is, and the underlined ones on the cursor's row.
---@param rows pinsh.core.Span[][]
---@param state pinsh.core.ScreenState
---@return pinsh.Highlight[]
local function marked_spans(rows, state)
  local marked, rare = {}, rare_backgrounds(rows)
  local takes_keys = state.cursor_hidden or state.alternate
  for row, spans in ipairs(rows) do
    local open -- the highlight that the span before belongs to
    for index, span in ipairs(spans) do
      local is_marked = span.reverse or takes_keys and (rare[span.background] or span.underline and row == state.row)
      if is_marked and open then
        open.text = open.text .. span.text
      elseif is_marked and first_word(span.text) and not is_drawn_cursor(spans, index) then
        open = { row = row, text = span.text }
        table.insert(marked, open)
      else
        open = nil
      end
    end
  end
  return marked
end

---Adds the odd items of each list that may be a menu, unless their row has a highlight already.
---@param found pinsh.Highlight[]
---@param rows pinsh.core.Span[][]
---@param state pinsh.core.ScreenState
local function add_choices(found, rows, state)
  local marked_rows = {}
  for _, highlight in ipairs(found) do
    marked_rows[highlight.row] = true
  end
  for _, list in ipairs(lists_of(rows)) do
    if state.alternate or list[#list].row + HELP_ROWS >= state.row then
      for _, item in ipairs(odd_items(list)) do
        if not marked_rows[item.row] then
          table.insert(found, item)
        end
      end
    end
  end
end

---@param screen pinsh.core.Screen
---@param used_rows integer of the screen that is shown
---@return pinsh.Highlight[] found none if there are so many that they are mere decoration
function highlights.find(screen, used_rows)
  local state, rows = screen:state(), {}
  for row = 1, used_rows do
    rows[row] = screen:spans(row)
  end
  local found = marked_spans(rows, state)
  local at_prompt = not state.cursor_hidden and not state.alternate and screen:cursor_line():find("%S")
  if not at_prompt then
    add_choices(found, rows, state)
  end
  for _, highlight in ipairs(found) do
    highlight.text = tidy(highlight.text)
  end
  return #found <= MOST_HIGHLIGHTS and found or {}
end

return highlights
