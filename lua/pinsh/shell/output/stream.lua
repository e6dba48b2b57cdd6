-- One output stream of one command: its end in memory, and a spill file once that is not all of it.
local async = require("pinsh.async")
local budget = require("pinsh.shell.output.budget")
local captures = require("pinsh.core.capture")
local fs = require("pinsh.fs")
local spills = require("pinsh.shell.output.spills")
local text = require("pinsh.core.text")
local vocabulary = require("pinsh.shell.output.vocabulary")

local stream = { NAMES = { "stdout", "stderr" } }

local LAST_LINE_BYTES, BINARY_SAMPLE_BYTES = 200, 2048

---@class pinsh.Stream
---@field name "stdout"|"stderr"
---@field capture pinsh.core.Capture
---@field private spills? pinsh.Spills absent when the stream is copied elsewhere
---@field private spill? pinsh.Spill
---@field private searches? table<pinsh.core.Search, true> the open watches
---@field private ended? boolean
local Stream = {}
Stream.__index = Stream

---The end of a stream, as far as it is in memory.
---@class pinsh.View
---@field name "stdout"|"stderr"
---@field text string with its escapes
---@field rendered string made when it is first asked for
---@field dropped integer bytes before the text, that this reader has not seen
---@field stop integer the offset just past it
---@field lossy boolean some bytes were not text
local View = {}

function View:__index(field)
  if field == "rendered" then
    self.rendered = text.render(self.text)
    return self.rendered
  end
end

---How much of a stream is in a file.
---@class pinsh.SpillLocation
---@field path? string
---@field saved integer bytes in it
---@field unsaved integer bytes of the stream that it lacks
---@field problem? string why it lacks them

---Makes the capture that takes a pipe's output, for one stream after another.
---@param config pinsh.ShellConfig
---@param name "stdout"|"stderr"
---@param on_full? fun() must call `save` on the stream that is being captured, if there is one
---@return pinsh.core.Capture
function stream.capture(config, name, on_full)
  local capture
  capture = captures.new(budget.kept_bytes(config, name), on_full and function()
    capture:index_failures(vocabulary.of(config).words)
    on_full()
  end)
  return capture
end

---@param name "stdout"|"stderr"
---@param capture pinsh.core.Capture
---@param session_spills? pinsh.Spills
---@return pinsh.Stream
function stream.new(name, capture, session_spills)
  return setmetatable({ name = name, capture = capture, spills = session_spills }, Stream)
end

---Starts the spill file, unless there is one, or the capture has dropped something and it is too late.
function Stream:save()
  if self.spills and self.spill then
    self.spills:check(self.spill)
  end
  if self.spills and not (self.spill and self.spill.path) and self.capture:is_whole() then
    self.spill = self.spills:start(self.name, self.capture)
    if self.ended then
      spills.finish(self.spill)
    end
  end
end

---Saves the stream, however short, and says how far that has worked.
---@return pinsh.SpillLocation
function Stream:location()
  self:save()
  local spill = self.spill or { size = 0, problem = "there is no spill file" }
  local unsaved = self.capture:sizes() - spill.size
  return { path = spill.path, saved = spill.size, unsaved = unsaved, problem = spill.problem or "maxSpillBytes" }
end

---Makes sure of a file with the whole stream. An open stream goes on into it.
---@return string? path
---@return string? problem why there is no such file
function Stream:file()
  local found = self:location()
  if found.path and found.unsaved == 0 then
    return found.path
  end
  return nil, self.spill and self.spill.problem or found.path and "it is larger than maxSpillBytes" or found.problem
end

---Ends the stream. Whatever the capture receives from now on is not part of it.
function Stream:finish()
  if self.ended then
    return
  end
  self.capture:abandon()
  while self.searches and next(self.searches) do
    self:unwatch((next(self.searches)))
  end
  if self.spill then
    spills.finish(self.spill)
  end
  self.capture, self.ended = self.capture:take(), true
end

---@return string? line the last one with anything on it, as it shows now
function Stream:last_line()
  local shown = text.render((text.decode((self.capture:read(0, LAST_LINE_BYTES, nil, true)))))
  return shown:match("([^\n]*%S)%s*$")
end

---@param encoding? pinsh.Encoding
---@param from? integer
---@param most? integer
---@param secrets? pinsh.Secrets while the stream is open, what may be the start of one is left for the next view
---@return pinsh.View
function Stream:view(encoding, from, most, secrets)
  local bytes, offset = self.capture:read(from, most, encoding, not self.ended)
  local decoded, lossy = text.decode(bytes, encoding)
  local held = secrets and not self.ended and secrets:unfinished(decoded) or 0
  if held > 0 and bytes:sub(-held) == decoded:sub(-held) then
    bytes, decoded = bytes:sub(1, -held - 1), decoded:sub(1, -held - 1)
  end
  local view =
    { name = self.name, text = decoded, dropped = offset - (from or 0), stop = offset + #bytes, lossy = lossy }
  return setmetatable(view, View)
end

---The end of a long binary stream is of no use as text, and a large one keeps the host busy for milliseconds.
---@return integer? bytes of its end that are worth reading, if that is less than is in memory
function Stream:useful_bytes()
  local kept, dropped = self.capture:read(0)
  if dropped == 0 or utf8.len(kept) then
    return nil
  end
  local text_before, text_after = text.find_binary(kept)
  return math.max(text_before, text_after) < BINARY_SAMPLE_BYTES // 2 and BINARY_SAMPLE_BYTES or nil
end

---Opens the spill file for reading, if it has anything that is no longer in memory.
---@return integer? file
---@return pinsh.Stopper? closer
function Stream:open_spill()
  local file = self.spill and self.spill.path and not self.capture:is_whole() and fs.open(self.spill.path, "r") or nil
  return file, file and fs.closer(file)
end

---@private
---@param search? pinsh.core.Search
function Stream:unwatch(search)
  if search and self.searches[search] then
    self.searches[search] = nil
    self.capture:unwatch(search)
  end
end

---@class pinsh.StreamWatch: pinsh.Stopper
---@field seen boolean true as soon as the text has come, a moment before `on_seen` is called

---Calls `on_seen` once when the rendered stream from offset `from` on has `wanted` in it: now if it has already, and
---else from the loop, even if the stream ends in between.
---@param wanted string plain text
---@param from? integer
---@param encoding? pinsh.Encoding
---@param on_seen fun()
---@return pinsh.StreamWatch
function Stream:watch(wanted, from, encoding, on_seen)
  local search, stop_timer
  local watch = async.stopper(function()
    self:unwatch(search)
    if stop_timer then
      stop_timer()
    end
  end) --[[@as pinsh.StreamWatch]]
  do
    local file, _ <close> = self:open_spill()
    search = self.capture:watch(wanted, from or 0, encoding, file, function()
      self:unwatch(search)
      watch.seen, stop_timer = true, async.after(0, on_seen)
    end)
  end
  watch.seen = not search
  if search then
    self.searches = self.searches or {}
    self.searches[search] = true
  else
    on_seen()
  end
  return watch
end

return stream
