-- Locks between tasks and between processes. The system lets go of one when its process ends, however that happens.
local async = require("pinsh.async")
local core = require("pinsh.core.lock")
local fs = require("pinsh.fs")
local path = require("pinsh.path")

local lock = {}

local PAUSE_MS = 20

---@class pinsh.LockOptions
---@field wait_ms? integer how long to wait for another holder; not at all by default
---@field shared? boolean held together with other shared holders
---@field cancel? pinsh.Event ends the wait

---Takes the lock that the file `name` stands for, making the file and its folders. Other tasks run while it waits.
---@param name string absolute, with forward slashes
---@param options? pinsh.LockOptions
---@return pinsh.Stopper? release
---@return string? problem
---@return string? code "EBUSY" when the wait ran out, "ECANCELED", or a file error
function lock.take(name, options)
  options = options or {}
  local file
  local made, problem, code = fs.make_folders(path.parent(name))
  if made then
    file, problem, code = fs.open(name, "a+") -- Windows cannot lock a file that is open only to append
  end
  if not file then
    return nil, problem, code
  end
  local release, ms_left = fs.closer(file), options.wait_ms or 0
  while true do
    local taken
    taken, problem, code = core.try(file, options.shared)
    if taken then
      return release
    elseif options.cancel and options.cancel.fired then
      problem, code = "cancelled while waiting for " .. name, "ECANCELED"
    elseif not problem and ms_left <= 0 then
      problem, code = "another pinsh holds " .. name, "EBUSY"
    end
    if problem then
      release()
      return nil, problem, code
    end
    async.pause(PAUSE_MS)
    ms_left = ms_left - PAUSE_MS
  end
end

return lock
