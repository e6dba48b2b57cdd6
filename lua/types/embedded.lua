---@meta pinsh.core.embedded
local embedded = {}

---Gives a file that was compiled in.
---@param name string its path below lua/, such as "pinsh/shell/bash/scripts/after.bash"
---@return string
function embedded.read(name) end

return embedded
