---@meta pinsh.core.security

local security = {}

---The file's owner, group, DACL and integrity label. It is empty on POSIX, which has none of them.
---@param path string
---@return string? sddl
---@return string? message
---@return string? code such as "ENOENT"
function security.descriptor(path) end

---The Windows access mask that this process is granted on the file. "ENOTSUP" on POSIX.
---@param path string
---@return integer? mask
---@return string? message
---@return string? code
function security.rights(path) end

---Whether the system would start the program. None of it runs.
---@param path string
---@return true? allowed
---@return string? message
---@return string? code "EBLOCKED" when antivirus or a policy forbids it
function security.may_start(path) end

return security
