-- Commands for the user to type.
local commands = {}

---One line that runs each of the commands once, in PowerShell and in sh alike.
---@param list string[]
---@return string
function commands.join(list)
  local distinct, listed = {}, {}
  for _, command in ipairs(list) do
    if not listed[command] then
      listed[command] = true
      table.insert(distinct, command)
    end
  end
  return table.concat(distinct, "; ")
end

return commands
