-- The output that goes into a filter such as `tail`. core/tee.c copies it to a file, which is read only if need be.
local async = require("pinsh.async")
local fs = require("pinsh.fs")
local quote = require("pinsh.shell.quote")
local stream = require("pinsh.shell.output.stream")

local hidden = {}

local BLOCK_BYTES, BLOCKS_AT_ONCE, POLL_MS = 256 << 10, 16, 20

-- The filter reads from the copier, and the copier from the pipe. The `cd` is for Windows, which starts no program in a
-- very deep folder.
local REDIRECTION = " < <({ \\builtin cd /; \\builtin exec -c %s --tee %s %d; } 2>/dev/null)"

---@class pinsh.HiddenOutput
---@field filter string the stage that hides it
---@field private file string
---@field private setup pinsh.BashSetup
---@field private spills pinsh.Spills
---@field private copy? pinsh.Stream what has been read of the file
---@field private offset integer
local Hidden = {}
Hidden.__index = Hidden

---@param filter string
---@param setup pinsh.BashSetup
---@param spills pinsh.Spills
---@return pinsh.HiddenOutput
function hidden.new(filter, setup, spills)
  local file = setup.folder:new_name("hidden")
  return setmetatable({ filter = filter, file = file, setup = setup, spills = spills, offset = 0 }, Hidden)
end

---@return string code to put after the filter's words
function Hidden:redirection()
  return REDIRECTION:format(quote(self.setup.helper), quote(self.file), self.setup.config.maxSpillBytes)
end

---@return integer bytes that have been kept so far
function Hidden:size()
  local stat = fs.stat(self.file)
  return stat and stat.size or 0
end

---@return boolean capped the file has stopped at maxSpillBytes
function Hidden:is_capped()
  return self:size() >= self.setup.config.maxSpillBytes
end

---@return integer? ms that the pipeline's last run took; nil before it has ended
function Hidden:duration()
  return math.tointeger(tonumber(fs.read(self.file .. ".ms") or ""))
end

---@private
---@return pinsh.Stream
function Hidden:stream()
  self.copy = self.copy
    or stream.new(
      "stdout",
      stream.capture(self.setup.config, "stdout", function()
        self.copy:save()
      end),
      self.spills
    )
  return self.copy
end

---Reads some of what is new in the file.
---@private
---@return boolean more is left
function Hidden:read_some()
  local file = fs.open(self.file, "r")
  local _ <close> = file and fs.closer(file)
  for _ = 1, BLOCKS_AT_ONCE do
    local block = file and fs.read_block(file, BLOCK_BYTES, self.offset) or ""
    if block == "" then
      return false
    end
    self.offset = self.offset + #block
    self:stream().capture:feed(block)
  end
  return true
end

---@async
---@return pinsh.Stream stream with all that the file has now
function Hidden:read()
  local wanted = self:size()
  while self:read_some() and self.offset < wanted do
    async.sleep(0)
  end
  return self:stream()
end

---Calls `on_seen` once when the output that comes from now on has this text.
---@param text string
---@param encoding? pinsh.Encoding
---@param on_seen fun()
---@return pinsh.Stopper
function Hidden:watch(text, encoding, on_seen)
  local watch = self:stream():watch(text, self.offset, encoding, on_seen)
  local stop_reading = async.after(POLL_MS, function()
    self:read_some()
  end, POLL_MS)
  return async.stopper(function()
    stop_reading()
    watch()
  end)
end

---Removes the copier's files. A spill file that has been named stays.
function Hidden:close()
  if self.copy then
    self.copy:finish()
  end
  async.after(0, function() -- after the answer, as a large file takes a while
    fs.unlink(self.file)
    fs.unlink(self.file .. ".ms")
  end)
end

return hidden
