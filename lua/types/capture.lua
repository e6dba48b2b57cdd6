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

---@alias pinsh.core.LineClass "plain"|"mention"|"failure"|"note"|"pass"

---The words that tell what a line is.
---@class pinsh.core.Words
local Words = {}

---@param line string rendered
---@return pinsh.core.LineClass
function Words:classify(line) end

---@param words table<pinsh.core.LineClass, string[]>
---@return pinsh.core.Words?
---@return string? unusable the first word that is too short or too long, or has a control character
function capture.words(words) end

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

---Starts to note where the failures are, unless it has started or the stream is no longer whole.
---@param words pinsh.core.Words
function Capture:index_failures(words) end

---A line, a run of one line, a stretch of binary data, or under a large budget a few short lines in a row.
---@class pinsh.core.Entry
---@field text string rendered, without the last line feed. Of a very long line, only its start
---@field ending? string the end of such a line
---@field size integer of the whole text, or of the data
---@field first integer the number of its first line in the raw stream
---@field last integer
---@field lines integer in its text
---@field times integer that its text came in a row
---@field class pinsh.core.LineClass
---@field shape integer the same for lines that differ only in names and numbers
---@field alike integer how many lines of the excerpt have that shape
---@field passes integer passing lines of the excerpt up to here, its own included
---@field failures integer likewise
---@field ended? boolean by a line feed
---@field after_gap? boolean the lines before it were not read
---@field headless? boolean its own beginning was not read
---@field binary? boolean

---The lines that were read of a stream.
---@class pinsh.core.Excerpt
local Excerpt = {}

---@param index integer from 1
---@return pinsh.core.Entry?
function Excerpt:entry(index) end

---@param class pinsh.core.LineClass
---@return integer[] indexes of the entries of that class
---@return integer[] shapes
function Excerpt:find(class) end

---@return string text all of it, which is the stream's only if there is no gap, no binary data and no very long line
function Excerpt:text() end

function Excerpt:free() end

---@class pinsh.core.ExcerptTotals
---@field count integer of entries
---@field size integer of the rendered text that was read
---@field lines integer
---@field gaps integer[] the entries that come after lines that were not read
---@field binary? boolean some of it is binary data
---@field lossy? boolean some of the text had bad bytes

---Reads the start and the end of a part of the stream, and the lines around its failures. The work is bounded.
---@param from integer
---@param stop integer
---@param encoding? pinsh.Encoding
---@param file? integer the spill, open for reading
---@param budget integer the most bytes that the reader can be shown
---@param whole integer a part of up to so many bytes has every line read
---@param words? pinsh.core.Words without them every line is plain
---@return pinsh.core.Excerpt
---@return pinsh.core.ExcerptTotals
function Capture:excerpt(from, stop, encoding, file, budget, whole, words) end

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
