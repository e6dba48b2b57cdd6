---@meta pinsh.core.inspect

---Windows' services and listening ports. On POSIX both fail with "ENOTSUP".
local inspect = {}

---@param name string
---@return pinsh.Service? service
---@return string? problem
---@return string? code "ENOENT" when there is no such service
function inspect.service(name) end

---@param port integer
---@return pinsh.PortOwner? owner without its `name`
---@return string? problem
---@return string? code "ENOENT" when nothing listens
function inspect.port(port) end

return inspect
