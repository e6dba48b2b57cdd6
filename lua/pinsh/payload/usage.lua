-- Which copies in a cache are still wanted. Each has an empty record: its time is that of the copy's last use, and
-- every process that uses the copy holds a shared lock on it.
local fs = require("pinsh.fs")
local lock = require("pinsh.lock")
local path = require("pinsh.path")

local usage = {}

local UNUSED_SECONDS = 30 * 24 * 60 * 60
local SWEEP_WAIT_MS = 10000

---An engine uses one copy of each kind, until its Lua state is closed.
---@type table<string, pinsh.Stopper?>
local held = setmetatable({}, {
  __gc = function(releases)
    for _, release in pairs(releases) do
      release()
    end
  end,
})

---Outside the copy, since Windows cannot rename a folder that holds an open file.
---@param copy string CACHE/KIND/KEY
---@return string
local function record_of(copy)
  local folder = path.parent(copy)
  return ("%s/used/%s-%s"):format(path.parent(folder), path.name(folder), path.name(copy))
end

---@param folder string
---@return boolean
function usage.is_copy(folder)
  return path.name(folder):find("^" .. ("%x"):rep(16) .. "$") ~= nil
end

---Keeps a copy, which need not exist yet, from being swept while this engine lives. A cache that cannot be written
---cannot be swept either, so a failure does not matter.
---@param copy string
function usage.hold(copy)
  local kind = path.name(path.parent(copy))
  local _ <close> = held[kind]
  held[kind] = lock.take(record_of(copy), { shared = true, wait_ms = SWEEP_WAIT_MS })
  fs.touch(record_of(copy))
end

---@param copy string
local function remove_unless_held(copy)
  local record = record_of(copy)
  local release <close> = lock.take(record)
  -- The rename fails on Windows while a program runs from the folder, such as one that outlived its engine.
  local aside = record .. ".removed"
  if release and fs.remove(aside) and fs.rename(copy, aside, 0) then
    fs.unlink(record)
  else
    fs.touch(record)
  end
end

---Removes those copies beside `copy` that nothing has used for 30 days.
---@param copy string
function usage.sweep_beside(copy)
  local folder, records = path.parent(copy), path.parent(record_of(copy))
  for _, name in ipairs(fs.list(folder)) do
    local other = folder .. "/" .. name
    if other ~= copy and usage.is_copy(other) then
      local used = fs.stat(record_of(other))
      if not used then
        fs.write(record_of(other), "", { exclusive = true }) -- without a record, its 30 days start now
      elseif os.time() - used.mtime.sec > UNUSED_SECONDS then
        remove_unless_held(other)
      end
    end
  end
  for _, name in ipairs(fs.list(records)) do
    if name:find("%.removed$") then
      fs.remove(records .. "/" .. name)
    end
  end
end

return usage
