---@meta pinsh.core.screen
local screen = {}

---A terminal's screen, of a fixed size. Rows and columns count from 1. Bytes that are not UTF-8 are kept as they are.
---@class pinsh.core.Screen
local Screen = {}

---@class pinsh.core.ScreenState
---@field row integer of the cursor
---@field column integer
---@field alternate boolean the alternate page is shown, as by a full-screen program
---@field cursor_hidden boolean
---@field application_keys boolean

---Text that has one look.
---@class pinsh.core.Span
---@field text string
---@field style integer the same for the same look, and 0 for plain text
---@field background integer the same for the same colour, and 0 for none
---@field reverse boolean
---@field dim boolean
---@field underline boolean

---@param columns integer
---@param rows integer
---@return pinsh.core.Screen
function screen.new(columns, rows) end

---Takes a program's output, which may be cut anywhere.
---@param bytes string
---@return string scrolled the text that has left the main page
---@return string answers to the program's queries, at most 1 KB
function Screen:write(bytes) end

---The rows up to the cursor or the last text. Each ends with a line feed, unless it is the last or wraps.
---@param page? "main"|"alternate" main by default
---@return string[]
function Screen:rows(page) end

---The highest row of the main page that the cursor has come back up to, as it does to repaint.
---@param since integer how many bytes had been written before
---@return integer? row
function Screen:first_revisited(since) end

---@param row integer of the page that is shown
---@return pinsh.core.Span[]
function Screen:spans(row) end

---@return string text of the cursor's row, up to the cursor
function Screen:cursor_line() end

---@return pinsh.core.ScreenState
function Screen:state() end

return screen
