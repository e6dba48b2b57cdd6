-- A text that was asked for and does not fit: its first page, and how to read the next ones from the spill file.
local budget = require("pinsh.shell.output.budget")
local captures = require("pinsh.core.capture")
local excerpts = require("pinsh.shell.output.excerpt")
local marks = require("pinsh.shell.output.shorten.marks")
local shorten = require("pinsh.shell.output.shorten")
local strings = require("pinsh.strings")
local vocabulary = require("pinsh.shell.output.vocabulary")

local pages = {}

local NOTICE_BYTES = 300 -- that a page leaves for a notice which its call may get
local MARK_BYTES = 60
local END_OF_LINE = 200 -- that is shown of a line which fills a page
local SHARE_AFTER_LINE = 1 / 4 -- that the lines after such a line may take, if that is enough for them all
local PAGES_AHEAD = 4
local DIFF_BYTES, NAMES_SHARE = 4 << 20, 1 / 12
local MANY_PAGES, MOST_ERRORS, KEPT_OF_ERROR = 8, 3, 200

---@param index integer
---@param excerpt pinsh.Excerpt
---@param room pinsh.Room
---@return string text
---@return pinsh.Room needed
local function entry_text(excerpt, index, room)
  local text, lines =
    marks.entry(excerpt:at(index), { longest = room.bytes, kept = room.bytes }, index == excerpt.count)
  return text, { bytes = #text, lines = lines }
end

---@param excerpt pinsh.Excerpt
---@param first integer
---@param room pinsh.Room
---@return string[] texts of the entries from `first` on that fit whole
---@return pinsh.Room left
local function whole_entries(excerpt, first, room)
  local texts, left = {}, room
  for index = first, excerpt.count do
    local text, needed = entry_text(excerpt, index, room)
    if excerpt:at(index).after_gap or excerpt:at(index).size > room.bytes or not budget.within(left, needed) then
      break
    end
    table.insert(texts, text)
    left = { bytes = left.bytes - needed.bytes, lines = left.lines - needed.lines }
  end
  return texts, left
end

---@class pinsh.Page
---@field text string
---@field last integer the last entry that it has
---@field clipped? { index: integer, bytes: integer } a line of which it has only the first so many bytes

---A line that no page can hold fills what is left of this one.
---@param excerpt pinsh.Excerpt
---@param room pinsh.Room
---@param full pinsh.Room of a page by itself
---@return pinsh.Page
local function first_page(excerpt, room, full)
  local texts, left = whole_entries(excerpt, 1, { bytes = room.bytes - MARK_BYTES, lines = room.lines - 1 })
  local page = { last = #texts }
  local long = page.last < excerpt.count and excerpt:at(page.last + 1)
  local is_long = long and not long.after_gap and (long.size > full.bytes or page.last == 0)
  if long and is_long and left.bytes > 2 * MARK_BYTES and left.lines > 1 then
    local index, spare = page.last + 1, budget.part(left, SHARE_AFTER_LINE)
    local rest = whole_entries(excerpt, index + 1, spare)
    rest = index + #rest == excerpt.count and rest or {}
    local kept = left.bytes - #table.concat(rest) - MARK_BYTES
    local clipping = { longest = 0, kept = kept, back = math.min(END_OF_LINE, kept // 8) }
    table.insert(texts, marks.entry(long, clipping, index == excerpt.count) .. table.concat(rest))
    page.last, page.clipped = index + #rest, { index = index, bytes = #marks.ends(long, clipping) }
  end
  if page.last < excerpt.count then
    local before = page.last > 0 and excerpt:at(page.last) or nil
    table.insert(texts, marks.gap(before, { first = excerpt:at(excerpt.count).last + 1 }))
  end
  page.text = table.concat(texts)
  return page
end

---@param excerpt pinsh.Excerpt
---@param first integer
---@param full pinsh.Room
---@return string[] ranges of lines for `sed`, each of which fits a page or is one long line
local function next_ranges(excerpt, first, full)
  local ranges = {}
  while #ranges < PAGES_AHEAD and first <= excerpt.count and not excerpt:at(first).after_gap do
    local last, needed = first - 1, { bytes = 0, lines = 0 }
    while last < excerpt.count and not excerpt:at(last + 1).after_gap do
      local entry = excerpt:at(last + 1)
      needed.bytes, needed.lines =
        needed.bytes + (entry.size + 1) * entry.times, needed.lines + entry.lines * entry.times
      if last >= first and not budget.within(full, needed) then
        break
      end
      last = last + 1
    end
    table.insert(ranges, ("%d,%dp"):format(excerpt:at(first).first, excerpt:at(last).last))
    first = last + 1
  end
  return ranges
end

---@param text string
---@param at integer
---@param secrets? pinsh.Secrets
---@return integer bytes at most `at`, after which the text can be cut without splitting a character or a secret
local function safe_cut(text, at, secrets)
  local front, hidden = strings.first_bytes(text, at), secrets and secrets:hide_excerpt(text)
  while
    secrets
    and front ~= ""
    and secrets:hide_excerpt(front) .. secrets:hide_excerpt(text:sub(#front + 1)) ~= hidden
  do
    front = strings.first_bytes(front, #front - MARK_BYTES)
  end
  return #front
end

---@param excerpt pinsh.Excerpt
---@param clipped { index: integer, bytes: integer }
---@param full pinsh.Room
---@return string range of bytes for `cut`
local function next_bytes(excerpt, clipped, full)
  local text, shown = excerpt:exact_entry(clipped.index).text, excerpt:at(clipped.index).text:sub(1, clipped.bytes)
  local start = safe_cut(text, clipped.bytes, excerpt.secrets)
  while excerpt.secrets and #excerpt.secrets:hide(text:sub(1, start)) > #shown do
    start = safe_cut(text, start - MARK_BYTES, excerpt.secrets)
  end
  return ("%d-%d"):format(start + 1, safe_cut(text, start + full.bytes, excerpt.secrets))
end

---@param path string
---@return string
local function as_word(path)
  return path:find("^[%w/:._-]+$") and path or strings.sh_word(path)
end

---@param excerpt pinsh.Excerpt
---@param page pinsh.Page
---@param options pinsh.PageOptions
---@param full pinsh.Room
---@return string[] sentences
local function directions(excerpt, page, options, full)
  local sentences, file = {}, as_word(options.path)
  if page.clipped and (options.encoding or "utf-8") == "utf-8" then
    local line, range = excerpt:at(page.clipped.index).first, next_bytes(excerpt, page.clipped, full)
    table.insert(sentences, ("Line %d goes on with `sed -n %dp %s | cut -b %s`."):format(line, line, file, range))
  end
  local ranges = next_ranges(excerpt, page.last + 1, full)
  if ranges[1] then
    local later = ranges[2] and ", then " .. table.concat(ranges, ", ", 2) or ""
    local sentence = "The next page is `sed -n %s %s`%s; the last line is %d."
    table.insert(sentences, sentence:format(ranges[1], file, later, excerpt:at(excerpt.count).last))
  end
  return sentences
end

local diff_headers ---@type pinsh.core.Words?

---@param stream pinsh.Stream
---@param options pinsh.PageOptions
---@return { name: string, line: integer }[] files of a diff, each with the line where it starts
---@return boolean is_all
local function diff_files(stream, options)
  diff_headers = diff_headers or captures.words({ note = { "^diff -" } })
  local read =
    { bytes = 0, whole = DIFF_BYTES, words = diff_headers, encoding = options.encoding, config = options.config }
  local diff <close>, files = excerpts.read(stream, read), {}
  for _, index in ipairs((diff:find("note"))) do
    local header = diff:at(index)
    local name = header.text:match('^diff %-%-git .* "?b/(.-)"?$') or header.text:match("^diff %-.* (%S+)$")
    if name then
      table.insert(files, { name = name, line = header.first })
    end
  end
  return files, not diff.gaps[1]
end

---@param files { name: string, line: integer }[]
---@param is_all boolean
---@param after integer the last line that is shown
---@param most integer bytes
---@return string?
local function files_left_out(files, is_all, after, most)
  local names, is_named, more = {}, {}, 0
  for _, file in ipairs(files) do
    if file.line > after and not is_named[file.name] then
      local name = ("%s (line %d)"):format(file.name, file.line)
      is_named[file.name], most = true, most - #name - #", "
      if most >= 0 then
        table.insert(names, name)
      else
        more = more + 1
      end
    end
  end
  local others = (more > 0 or not is_all) and (" and %s%d more"):format(is_all and "" or "at least ", more) or ""
  return names[1] and ("The diffs of these files are not shown: %s%s."):format(table.concat(names, ", "), others)
end

---A log can be far too long to be read in pages, and is then read for its errors.
---@param excerpt pinsh.Excerpt
---@param page pinsh.Page
---@param known pinsh.Vocabulary
---@return string?
local function later_errors(excerpt, page, known)
  local lines, is_told = {}, {}
  local indexes, shapes = excerpt:find("failure")
  for position, index in ipairs(indexes) do
    if #lines < MOST_ERRORS and index > page.last and not is_told[shapes[position]] then
      local entry = excerpt:at(index)
      is_told[entry.shape] = true
      if entry.text:find("^%S") and not known.is_code(entry.text) then
        local text = entry.size > KEPT_OF_ERROR and marks.clipped(entry, { longest = 0, kept = KEPT_OF_ERROR })
        table.insert(lines, ("%d: %s"):format(entry.first, text or entry.text))
      end
    end
  end
  return lines[1] and "Further on, these lines look like errors:\n" .. table.concat(lines, "\n")
end

---@class pinsh.PageOptions
---@field allowed pinsh.Room for the output of the next call
---@field size integer of the stream
---@field path? string of a file that has it
---@field config pinsh.ShellConfig
---@field encoding? pinsh.Encoding

---@param stream pinsh.Stream
---@param excerpt pinsh.Excerpt
---@param room pinsh.Room for the page and its notices
---@param options pinsh.PageOptions
---@return string text
---@return string[] notices
function pages.first(stream, excerpt, room, options)
  local folded = shorten.folded(excerpt, room, { longest = room.bytes, kept = room.bytes })
  if folded then
    return folded, {}
  end
  local full = { bytes = options.allowed.bytes - NOTICE_BYTES, lines = options.allowed.lines - 2 }
  local page = first_page(excerpt, room, full)
  local is_diff = page.text:find("^diff %-") or page.text:find("\ndiff %-")
  local files, is_all = {}, true
  if is_diff then
    files, is_all = diff_files(stream, options)
  end
  local function notices_of(shown)
    local notices, last = {}, shown.last > 0 and excerpt:at(shown.last).last or 0
    local has_lines = options.path and options.encoding ~= "utf-16le" -- which `sed` would split
    local sentences = has_lines and directions(excerpt, shown, options, full) or {}
    notices[1] = sentences[1] and table.concat(sentences, " ")
    notices[#notices + 1] = files_left_out(files, is_all, last, math.floor(room.bytes * NAMES_SHARE))
    local is_log = not is_diff and options.size > MANY_PAGES * full.bytes and room.bytes > MANY_PAGES * NOTICE_BYTES
    notices[#notices + 1] = is_log and later_errors(excerpt, shown, vocabulary.of(options.config)) or nil
    return notices
  end
  -- The notices depend on where the page ends, and that on the room which they leave.
  local notices, left = notices_of(page), room
  repeat
    left = budget.least({ bytes = left.bytes - MARK_BYTES, lines = left.lines }, budget.without_notices(room, notices))
    page = first_page(excerpt, left, full)
    notices = notices_of(page)
  until budget.holds(budget.without_notices(room, notices), page.text) or page.last == 0
  return page.text, notices
end

return pages
