-- The environment that Windows has saved for this user, which may be newer and fuller than the one pinsh was given.
local registry = require("pinsh.core.registry")
local strings = require("pinsh.strings")

local saved_env = {}

---What a new terminal would get now. It is empty on Linux, and when Windows will not tell.
---@return table<string, string> values by upper-case name
---@return table<string, string> spellings of each upper-case name
function saved_env.read()
  local values, spellings = {}, {}
  for _, line in ipairs(registry.environment() or {}) do
    local name, value = line:match("^([^=]+)=(.*)$")
    if name then
      values[name:upper()], spellings[name:upper()] = value, name
    end
  end
  -- Wine leaves the user's own Path out.
  local own = registry.get("HKCU", "Environment", "Path")
  local folders = own
    and strings.expand_percent(tostring(own.value), function(name)
      return values[name:upper()]
    end)
  if folders and values.PATH and not values.PATH:find(folders, 1, true) then
    values.PATH = values.PATH .. ";" .. folders
  end
  return values, spellings
end

return saved_env
