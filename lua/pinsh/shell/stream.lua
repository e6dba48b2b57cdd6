-- One output stream of one command: its end in memory, and a spill file once that is not all of it.
local captures = require("pinsh.core.capture")
local text = require("pinsh.core.text")

local stream = { NAMES = { "stdout", "stderr" } }

local LAST_LINE_BYTES = 200

---@class pinsh.Stream
---@field name "stdout"|"stderr"
---@field capture pinsh.core.Capture
---@field private spills? pinsh.Spills absent when the stream is copied elsewhere
---@field private spill? pinsh.Spill
---@field private ended? boolean
local Stream = {}
Stream.__index = Stream

---What a reader is shown of a stream.
---@class pinsh.View
---@field name "stdout"|"stderr"
---@field text string with its escapes
---@field rendered string
---@field shown integer bytes of the stream
---@field dropped integer bytes before those, that this reader has not seen
---@field stop integer the offset just past them
---@field lossy boolean some bytes were not text
---@field path? string a spill file, given only when the text does not tell everything
---@field saved integer bytes in it
---@field unsaved integer bytes of the stream that it lacks
---@field problem? string why it lacks them, unless that is its limit

---Makes the capture that takes a pipe's output, for one stream after another.
---@param config pinsh.ShellConfig
---@param name "stdout"|"stderr"
---@param on_full? fun() must call `save` on the stream that is being captured, if there is one
---@return pinsh.core.Capture
function stream.capture(config, name, on_full)
  return captures.new(name == "stdout" and config.maxStdoutBytes or config.maxStderrBytes, on_full)
end

---@param name "stdout"|"stderr"
---@param capture pinsh.core.Capture
---@param spills? pinsh.Spills
---@return pinsh.Stream
function stream.new(name, capture, spills)
  return setmetatable({ name = name, capture = capture, spills = spills }, Stream)
end

---Starts the spill file, unless there is one. It must be called before the capture drops anything.
function Stream:save()
  if self.spills and not self.spill then
    local total = self.ended and self.capture:sizes() or nil
    self.spill = self.spills:start(self.name, self.capture, total)
    if self.ended then
      self:close_spill()
    end
  end
end

---Makes sure of a file with the whole stream, however short. An open stream goes on into it.
---@return string? path
---@return string? problem why there is no such file
function Stream:file()
  self:save()
  local total, saved, problem = self.capture:sizes()
  local spill = self.spill or { problem = "there is no spill file" }
  if spill.path and saved == total then
    return spill.path
  end
  return nil, spill.problem or problem or "it is larger than maxSpillBytes"
end

---@private
function Stream:close_spill()
  if self.spills and self.spill then
    self.spills:finish(self.spill, (select(2, self.capture:sizes())))
  end
end

---Ends the stream. Whatever the capture receives from now on is not part of it.
function Stream:finish()
  if not self.ended then
    self.capture:abandon()
    self.capture, self.ended = self.capture:take(), true
    self:close_spill()
  end
end

---@return string? line the last one with anything on it, as it shows now
function Stream:last_line()
  local shown = text.render((text.decode((self.capture:read(0, LAST_LINE_BYTES, nil, true)))))
  return shown:match("([^\n]*%S)%s*$")
end

---@param encoding? pinsh.Encoding
---@param from? integer
---@param most? integer
---@return pinsh.View
function Stream:view(encoding, from, most)
  local bytes, offset = self.capture:read(from, most, encoding, not self.ended)
  local decoded, lossy = text.decode(bytes, encoding)
  local view = {
    name = self.name,
    text = decoded,
    rendered = text.render(decoded),
    shown = #bytes,
    dropped = offset - (from or 0),
    stop = offset + #bytes,
    lossy = lossy,
    saved = 0,
    unsaved = 0,
  }
  if lossy or view.dropped > 0 then
    self:save()
    local total, saved, problem = self.capture:sizes()
    local spill = self.spill or {}
    view.path, view.problem = spill.path, spill.problem or problem
    view.saved = view.path and saved or 0
    view.unsaved = total - view.saved
  end
  return view
end

return stream
