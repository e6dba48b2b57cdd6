---@meta pinsh.core.sha256
local sha256 = {}

---@param bytes string
---@return string digest lower-case hex
function sha256.text(bytes) end

---@param path string
---@param meanwhile? fun() is called once, while another thread hashes the file. It may not yield.
---@return string? digest, string? problem, string? code
function sha256.file(path, meanwhile) end

---Whether both files can be read and have the same bytes.
---@param first string
---@param second string
---@return boolean
function sha256.same(first, second) end

return sha256
