-- A session's spill files, within their allowance: the oldest go to make room.
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local uv = require("luv")

local spills = {}

local ALLOWANCE_IN_FILES = 4

---@class pinsh.Spill
---@field path? string absent once dropped, or if it could not be made
---@field problem? string why it could not
---@field package file? integer while it is being written
---@field package capture? pinsh.core.Capture
---@field package size integer the limit while it is being written

---@class pinsh.Spills
---@field limit integer per file
---@field private folder fun(): pinsh.Folder
---@field private files pinsh.Spill[] from `first` to `last`
---@field private first integer
---@field private last integer
---@field private size integer
local Spills = {}
Spills.__index = Spills

---@param limit integer per file
---@param folder fun(): pinsh.Folder asked at the first spill, which most sessions never have
---@return pinsh.Spills
function spills.new(limit, folder)
  return setmetatable({ limit = limit, folder = folder, files = {}, first = 1, last = 0, size = 0 }, Spills)
end

---Stops writing a file, and gives back the room that it did not use.
---@param spill pinsh.Spill
---@param written integer
function Spills:finish(spill, written)
  if spill.file then
    uv.fs_close(spill.file)
    self.size = self.size - spill.size + written
    spill.size, spill.file, spill.capture = written, nil, nil
  end
end

---@private
function Spills:drop_oldest()
  local oldest = self.files[self.first]
  self.files[self.first], self.first = nil, self.first + 1
  if oldest.capture then
    oldest.capture:stop_spill()
  end
  self:finish(oldest, 0)
  fs.remove(oldest.path)
  self.size = self.size - oldest.size
  oldest.path, oldest.problem = nil, "it was removed to make room for newer output"
end

---Starts saving a capture, from its beginning.
---@param name string of the stream
---@param capture pinsh.core.Capture
---@param size? integer of the whole stream, if it has ended
---@return pinsh.Spill
function Spills:start(name, capture, size)
  size = math.min(size or self.limit, self.limit)
  local made, folder = errors.try(self.folder)
  if self.limit == 0 or not made then
    return { size = 0, problem = made and "maxSpillBytes is 0" or folder.message }
  end
  while self.size + size > ALLOWANCE_IN_FILES * self.limit do
    self:drop_oldest()
  end
  local path = ("%s/%d.%s"):format(folder.path, self.last + 1, name)
  local file, problem = uv.fs_open(path, "w", fs.PRIVATE_FILE)
  if not file then
    return { size = 0, problem = problem }
  end
  capture:spill(file, size)
  self.last, self.size = self.last + 1, self.size + size
  self.files[self.last] = { path = path, file = file, capture = capture, size = size }
  return self.files[self.last]
end

return spills
