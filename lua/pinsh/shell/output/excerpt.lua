-- The lines that were read of a stream, from which the text of a long output is made.
local budget = require("pinsh.shell.output.budget")
local secrets = require("pinsh.shell.safety.secrets")

local excerpt = {}

local WHOLE_BYTES = 1 << 20 -- a shorter output has every line read

---@class pinsh.ExcerptOptions
---@field config pinsh.ShellConfig
---@field bytes integer the most that the reader can be shown
---@field from? integer
---@field stop? integer
---@field encoding? pinsh.Encoding
---@field whole? integer an output of up to so many bytes has every line read
---@field words? pinsh.core.Words without them every line is plain

---@class pinsh.Excerpt: pinsh.core.ExcerptTotals
---@field secrets? pinsh.Secrets absent if there are none
---@field package core pinsh.core.Excerpt
---@field package entries table<integer, pinsh.core.Entry> those that were asked for
local Excerpt = {}
Excerpt.__index = Excerpt

---@param stream pinsh.Stream
---@param options pinsh.ExcerptOptions
---@return pinsh.Excerpt
function excerpt.read(stream, options)
  local file, _ <close> = stream:open_spill()
  local from, stop = options.from or 0, options.stop or stream.capture:sizes()
  local core, totals = stream.capture:excerpt(
    from,
    stop,
    options.encoding,
    file,
    options.bytes,
    options.whole or WHOLE_BYTES,
    options.words
  )
  local self = totals --[[@as pinsh.Excerpt]]
  self.core, self.entries = core, {}
  self.secrets = secrets.of(options.config):any() and secrets.of(options.config) or nil
  return setmetatable(self, Excerpt)
end

---Hides the secrets of an entry before anything is cut from it, and their pieces where it has lost a part already.
---@private
---@param entry pinsh.core.Entry
---@param index integer
function Excerpt:hide_in(entry, index)
  local is_partial = entry.ending or entry.headless or not entry.ended and index < self.count
  local text = is_partial and self.secrets:hide_excerpt(entry.text) or self.secrets:hide(entry.text)
  entry.size, entry.text = entry.size + #text - #entry.text, text
  entry.ending = entry.ending and self.secrets:hide_excerpt(entry.ending)
end

---@param index integer from 1
---@return pinsh.core.Entry
function Excerpt:at(index)
  local entry = self.entries[index]
  if not entry then
    entry = self:exact_entry(index)
    if self.secrets then
      self:hide_in(entry, index)
    end
    self.entries[index] = entry
  end
  return entry
end

---@param index integer
---@return pinsh.core.Entry entry with its secrets, so not to be shown
function Excerpt:exact_entry(index)
  return assert(self.core:entry(index))
end

---@param class pinsh.core.LineClass
---@return integer[] indexes
---@return integer[] shapes
function Excerpt:find(class)
  return self.core:find(class)
end

---@param room pinsh.Room
---@return string? text all of the output, if it fits
function Excerpt:exact(room)
  if self.gaps[1] or self.binary or not budget.within(room, { bytes = self.size, lines = self.lines }) then
    return nil
  end
  local text = self.secrets and self.secrets:hide(self.core:text()) or self.core:text()
  return budget.holds(room, text) and text or nil
end

---@return boolean
function Excerpt:is_all_binary()
  return self.binary == true and self.count == 1
end

---Frees the lines now, as the collector does not see their memory.
function Excerpt:__close()
  self.core:free()
end

return excerpt
