---@meta pinsh.core.system

---@class pinsh.core.system
---@field platform "linux"|"win32"
---@field arch "x64"|"arm64"
---@field version string pinsh's own
local system = {}

---@class pinsh.core.InputReader
---@field stop fun(self: pinsh.core.InputReader)

---Reads the executable's stdin on the loop, for as long as the reader is kept.
---@param on_input fun(block?: string) nil at the end of input
---@return pinsh.core.InputReader? reader, string? problem
function system.read_input(on_input) end

---@param pid integer
---@return boolean
function system.process_exists(pid) end

---Whether so many bytes could be allocated now.
---@param bytes integer
---@return boolean
function system.has_memory(bytes) end

---Hands the C library's free memory back to the system.
function system.release_memory() end

---Sets who hears of an error in a callback.
---@param handler fun(problem: string)
function system.on_fault(handler) end

return system
