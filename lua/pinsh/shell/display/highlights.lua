-- What stands out on a screen by its look alone, such as a menu's choice. Plain text would not show it.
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
---@field look pinsh.core.Span the span in which that word starts

---@param text string
---@return string
local function tidy(text)
  local words = text:gsub(" +", " "):gsub("^ ", ""):gsub(" $", "")
  local cut = utf8.len(words) and utf8.offset(words, LONGEST_CHARACTERS + 1)
  return cut and cut <= #words and words:sub(1, cut - 1) .. "…" or words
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
      return { row = row, text = text, lead = lead .. span.text:sub(1, start - 1), look = span }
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
    local style = item.look.style
    local is_quiet = style == 0 or item.look.dim
    votes[style] = (votes[style] or (is_quiet and 0.5 or 0)) + 1 -- of two items, the quiet one is not the choice
    if not usual or votes[style] > votes[usual] then
      usual = style
    end
  end
  local odd = {}
  for _, item in ipairs(list) do
    if item.look.style ~= usual and not item.look.reverse then
      table.insert(odd, item)
    end
  end
  return votes[usual] > 1 and #odd <= MOST_ODD_ITEMS and odd or {}
end

---@param rows pinsh.core.Span[][]
---@param state pinsh.core.ScreenState
---@return pinsh.Highlight[] spans in reverse video, and the underlined ones of a choice within one row
local function marked_spans(rows, state)
  local marked = {}
  for row, spans in ipairs(rows) do
    local takes_keys = state.cursor_hidden and row == state.row
    for _, span in ipairs(spans) do
      if (span.reverse or takes_keys and span.underline) and first_word(span.text) then
        table.insert(marked, { row = row, text = span.text })
      end
    end
  end
  return marked
end

---@param screen pinsh.core.Screen
---@param used_rows integer of the page that is shown
---@return pinsh.Highlight[] found none if there are so many that they are mere decoration
function highlights.find(screen, used_rows)
  local state, rows = screen:state(), {}
  for row = 1, used_rows do
    rows[row] = screen:spans(row)
  end
  local found = marked_spans(rows, state)
  local at_prompt = not state.cursor_hidden and not state.alternate and screen:cursor_line():find("%S")
  for _, list in ipairs(at_prompt and {} or lists_of(rows)) do
    if state.alternate or list[#list].row + HELP_ROWS >= state.row then
      for _, item in ipairs(odd_items(list)) do
        table.insert(found, item)
      end
    end
  end
  for _, highlight in ipairs(found) do
    highlight.text = tidy(highlight.text)
  end
  return #found <= MOST_HIGHLIGHTS and found or {}
end

return highlights
