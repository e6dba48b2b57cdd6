-- A session's spill files, within their allowance: the oldest go to make room.
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")

local spills = {}

local ALLOWANCE_IN_FILES = 4
local BYTES_GIVEN_BACK = 1 << 20 -- by a file that has filled the disk, which the shell needs for its checkpoints

---@class pinsh.Spill
---@field path? string absent once it is gone, or if it could not be made
---@field size integer bytes in it
---@field problem? string why it is absent or has stopped short, unless that is its limit
---@field package file? integer while it is being written
---@field package capture? pinsh.core.Capture

---@class pinsh.Spills
---@field limit integer per file
---@field private folder fun(): pinsh.Folder
---@field private files pinsh.Spill[] oldest first
---@field private made integer
---@field private size integer
local Spills = {}
Spills.__index = Spills

---@param limit integer per file
---@param folder fun(): pinsh.Folder asked at the first spill, which most sessions never have
---@return pinsh.Spills
function spills.new(limit, folder)
  return setmetatable({ limit = limit, folder = folder, files = {}, made = 0, size = 0 }, Spills)
end

---Stops writing a file.
---@param spill pinsh.Spill
function spills.finish(spill)
  if spill.file then
    spill.capture:stop_spill()
    fs.close(spill.file)
    spill.file, spill.capture = nil, nil
  end
end

---@private
---@param spill pinsh.Spill
---@param size integer
function Spills:resize(spill, size)
  self.size, spill.size = self.size - spill.size + size, size
end

---@private
---@param spill pinsh.Spill
---@param reason string
function Spills:drop(spill, reason)
  spills.finish(spill)
  fs.unlink(spill.path)
  self:resize(spill, 0)
  spill.path, spill.problem = nil, reason
  for index, each in ipairs(self.files) do
    if each == spill then
      table.remove(self.files, index)
      break
    end
  end
end

---Counts what has been written to a file, and makes room for it.
---@private
---@param spill pinsh.Spill
function Spills:count(spill)
  local _, written, problem = spill.capture:sizes()
  if problem and written <= BYTES_GIVEN_BACK then
    return self:drop(spill, problem)
  elseif problem then
    written = fs.truncate(spill.file, written - BYTES_GIVEN_BACK) and written - BYTES_GIVEN_BACK or written
    spill.problem = problem
    spills.finish(spill)
  end
  self:resize(spill, written)
  while self.size > ALLOWANCE_IN_FILES * self.limit do
    self:drop(self.files[self.files[1] == spill and 2 or 1], "it was removed to make room for newer output")
  end
end

---Takes note if a command has removed the file.
---@param spill pinsh.Spill
function Spills:check(spill)
  if spill.path and fs.type(spill.path) ~= "file" then
    self:drop(spill, "its file was removed")
  end
end

---@param folder string which a command may have removed
---@param path string
---@return integer? file, string? problem
local function create(folder, path)
  local file, problem, code = fs.open(path, "wx")
  if code == "ENOENT" and fs.make_folders(folder) then
    return fs.open(path, "wx")
  end
  return file, problem
end

---Starts saving a capture that is still whole.
---@param name string of the stream
---@param capture pinsh.core.Capture
---@return pinsh.Spill
function Spills:start(name, capture)
  if self.limit == 0 then
    return { size = 0, problem = "maxSpillBytes is 0" }
  end
  local made, folder = errors.try(self.folder)
  if not made then
    return { size = 0, problem = folder.message }
  end
  self.made = self.made + 1
  local path = ("%s/%d.%s"):format(folder.path, self.made, name)
  local file, problem = create(folder.path, path)
  if not file then
    return { size = 0, problem = problem }
  end
  local spill = { path = path, file = file, capture = capture, size = 0 }
  table.insert(self.files, spill)
  capture:spill(file, self.limit, function()
    self:count(spill)
  end)
  self:count(spill)
  return spill
end

return spills
