---@meta pinsh.core.embedded
local embedded = {}

---Gives a file that was compiled in. A bash script comes without its comment lines and empty lines.
---@param name string its path below lua/, such as "pinsh/shell/bash/scripts/turn.bash"
---@return string
function embedded.read(name) end

return embedded
