---@meta pinsh.core.lock

local lock = {}

---Takes the lock of an open file without waiting. Closing the file, or the end of the process, releases it.
---@param descriptor integer
---@param shared? boolean with other shared holders
---@return boolean? taken false if someone else has it, nil on an error
---@return string? problem, string? code
function lock.try(descriptor, shared) end

return lock
