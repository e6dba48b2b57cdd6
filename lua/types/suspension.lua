---@meta pinsh.core.suspension
local suspension = {}

---@class pinsh.core.Suspension
local Suspension = {}

---Windows only: holds a process still.
---@param pid integer
---@return pinsh.core.Suspension? suspension
---@return string program the path of its executable, or else the problem
---@return "x86"|"x64"|"arm64" processor for which it was built
function suspension.start(pid) end

function Suspension:resume() end

---Resumes too. Until then, no other process can get the same id.
function Suspension:close() end

return suspension
