-- What readers have seen of a screen, so that they are shown only what differs. The texts are compared, and not the
-- writes, since a Windows console paints again what has not changed.
local snapshots = {}

local REMEMBERED = 32

---A screen as it was at one moment.
---@class pinsh.Snapshot
---@field bytes integer how many the program had written
---@field offset integer how much text had scrolled off
---@field rows string[] of the main screen
---@field text string those rows
---@field full_screen? string what a full-screen program shows
---@field heading? string the line that goes above it
---@field highlights pinsh.Highlight[]
---@field scrolled string the first text to scroll off since, which is these rows as they ended up

---@class pinsh.Snapshots
---@field private kept pinsh.Snapshot[] the one that was used longest ago comes first
local Snapshots = {}
Snapshots.__index = Snapshots

---@return pinsh.Snapshots
function snapshots.new()
  return setmetatable({ kept = {} }, Snapshots)
end

---@private
---@param bytes integer
---@return pinsh.Snapshot?
function Snapshots:take(bytes)
  for index, snapshot in ipairs(self.kept) do
    if snapshot.bytes == bytes then
      return table.remove(self.kept, index)
    end
  end
end

---@param snapshot pinsh.Snapshot
function Snapshots:remember(snapshot)
  self:take(snapshot.bytes)
  table.insert(self.kept, snapshot)
  if #self.kept > REMEMBERED then
    table.remove(self.kept, 1)
  end
end

---What the reader with this cursor has seen. One that is forgotten has seen an empty screen, and so misses nothing.
---@param cursor? pinsh.Cursor
---@return pinsh.Snapshot
function Snapshots:seen_by(cursor)
  local bytes, offset = cursor and cursor.stderr or 0, cursor and cursor.stdout or 0
  local snapshot = self:take(bytes)
  table.insert(self.kept, snapshot)
  return snapshot or { bytes = bytes, offset = offset, rows = {}, text = "", highlights = {}, scrolled = "" }
end

---@param scrolled string text that has just left the screen
function Snapshots:add_scrolled(scrolled)
  for _, snapshot in ipairs(self.kept) do
    local wanted = #snapshot.text + 2 - #snapshot.scrolled -- enough to see how its last line goes on
    if wanted > 0 then
      snapshot.scrolled = snapshot.scrolled .. scrolled:sub(1, wanted)
    end
  end
end

---@return integer size of the beginning that two strings share
local function shared_size(one, other)
  local size = 0
  while size < #one and one:byte(size + 1) == other:byte(size + 1) do
    size = size + 1
  end
  return size
end

---Where a terminal's text first differs from what was seen. Offsets count from the start of all its text.
---@class pinsh.ScreenChange
---@field line integer the offset of the first line that differs
---@field byte integer the offset of the first byte that does
---@field repainted boolean text was replaced, and not only added

---@param seen pinsh.Snapshot
---@param now pinsh.Snapshot
---@return pinsh.ScreenChange
function snapshots.compare(seen, now)
  local text = seen.scrolled
  if seen.offset + #text == now.offset then
    text = text .. now.text
  end
  local at = 0
  for old, ending in seen.text:gmatch("([^\n]*)(\n?)") do
    local new = text:match("[^\n]*", at + 1)
    local shared = shared_size(old, new)
    local lost = old:find("[^ ]", shared + 1) ~= nil
    if lost or new:find("[^ ]", shared + 1) or old .. ending == "" then
      return { line = seen.offset + at, byte = seen.offset + at + shared, repainted = lost or ending ~= "" }
    end
    at = math.min(at + #new + 1, #text)
  end
  return { line = seen.offset + at, byte = seen.offset + at, repainted = false }
end

return snapshots
