---@meta pinsh.core.text
local text = {}

---@alias pinsh.Encoding "utf-8"|"gbk"|"shift_jis"|"windows-1252"|"utf-16le"

---@param bytes string
---@param encoding? pinsh.Encoding UTF-8 by default
---@return string text
---@return boolean lossy bad bytes became U+FFFD
function text.decode(bytes, encoding) end

---Drops escapes and control characters, shows a NUL as U+2400, and leaves what repaints itself at its last frame.
---@param output string UTF-8
---@return string
function text.render(output) end

---@param line string UTF-8
---@return integer columns that it takes on a terminal
function text.width(line) end

---@param bytes string
---@return integer before how many bytes of text come before the binary data; all, if there is none
---@return integer after how many come after it
function text.find_binary(bytes) end

return text
