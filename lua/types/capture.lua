---@meta pinsh.core.capture
local capture = {}

---One stream's output: its end in memory and, if asked, its beginning in a file.
---@class pinsh.core.Capture
local Capture = {}

---@param limit integer how many bytes of the end to keep
---@param on_full? fun() called just before the first byte is dropped: the last moment for `spill`
---@return pinsh.core.Capture
function capture.new(limit, on_full) end

---@param text string
---@return integer
function capture.count_feeds(text) end

---Watches for one frame: the marker, a trailer and a NUL. The bytes after it are delivered once `on_frame` returns.
---@param marker string whose first byte does not occur in it again
---@param on_frame fun(trailer: string)
function Capture:expect(marker, on_frame) end

---Stops watching, and delivers bytes that were held back as the possible start of the marker.
function Capture:abandon() end

---Takes bytes as if from a pipe.
---@param bytes string
function Capture:feed(bytes) end

---@return boolean whole all of the stream is still in memory, as `spill` needs
function Capture:is_whole() end

---Writes the stream from its beginning to a file, which stays the caller's to close.
---@param file integer
---@param limit integer
---@param on_spill? fun() called after each later write to the file, and after the one that fails
function Capture:spill(file, limit, on_spill) end

function Capture:stop_spill() end

---@return integer total, integer spilled, string? spill_problem
function Capture:sizes() end

---What is kept from offset `from` on. A cut splits no character or escape sequence.
---@param from? integer
---@param most? integer keep only this much of the end
---@param encoding? pinsh.Encoding
---@param open? boolean more may come: leave out an unfinished character or sequence at the end
---@return string bytes, integer offset
function Capture:read(from, most, encoding, open) end

---A line, a run of one line, a few short lines in a row, or a stretch of binary data.
---@class pinsh.core.Entry
---@field text string rendered, without the last line feed. Of a line of over 2000 bytes, maybe only 1000 from each end
---@field size integer of the whole text, or of the data
---@field first integer the number of its first line in the raw stream
---@field last integer
---@field lines integer in its text
---@field times integer that its text came in a row
---@field ended? boolean by a line feed
---@field headless? boolean it follows the gap, which has its beginning
---@field binary? boolean
---@field alarm? "strong"|"weak" how much it looks like an error

---@class pinsh.core.Excerpt
---@field entries pinsh.core.Entry[] a budget's worth or more from each end
---@field gap? integer lines are missing after so many entries
---@field alarms pinsh.core.Entry[] single lines that look like errors, and next to them those that explain them
---@field size integer of all the rendered text, unless there is a gap
---@field lines integer
---@field lossy? boolean some of the text had bad bytes

---What a reader with a budget could be shown of a part of the stream. The work is bounded, however long the part.
---@param from integer
---@param stop integer
---@param encoding? pinsh.Encoding
---@param file? integer the spill, open for reading
---@param most_bytes integer
---@param most_lines integer
---@return pinsh.core.Excerpt
function Capture:excerpt(from, stop, encoding, file, most_bytes, most_lines) end

---@class pinsh.core.Search

---Searches the rendered stream for plain text: what has come since `from` now, and the rest as it comes.
---@param text string
---@param from integer
---@param encoding? pinsh.Encoding
---@param file? integer the spill, open for reading; not used after this call
---@param on_seen fun() called from inside a delivery, where it must call `unwatch` and may start no watch
---@return pinsh.core.Search? search nothing if the text is there already
function Capture:watch(text, from, encoding, file, on_seen) end

---@param search pinsh.core.Search
function Capture:unwatch(search) end

---Moves all that it holds into a new capture, and starts afresh. The watches stay.
---@return pinsh.core.Capture
function Capture:take() end

---Forgets everything now: the collector does not see this memory, and would be slow to.
function Capture:free() end

return capture
