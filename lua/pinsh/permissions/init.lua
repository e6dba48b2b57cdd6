-- The deny and ask rules that a user keeps for an agent client's own shell.
local permissions = {}

---@type string[] the clients whose rules pinsh can read
permissions.CLIENTS = {}

---@param client? string
---@return boolean
function permissions.can_read(client)
  for _, name in ipairs(permissions.CLIENTS) do
    if name == client then
      return true
    end
  end
  return false
end

return permissions
