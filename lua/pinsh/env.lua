-- Environments as tables of names and values. os.getenv is not UTF-8 on Windows, where names also ignore case.
local system = require("pinsh.core.system")
local uv = require("luv")

local env = {}

local IGNORES_CASE = system.platform == "win32"

---@param name string
---@return string? value nil when unset or empty
function env.get(name)
  local value = uv.os_getenv(name, 32768)
  return value ~= "" and value or nil
end

---@param name string
---@return string key the same for all spellings that the system takes for one name
function env.key(name)
  return IGNORES_CASE and name:upper() or name
end

---@param variables table<string, string>
---@param name string
---@return string? value nil when unset or empty
function env.find(variables, name)
  local key = env.key(name)
  for other, value in pairs(variables) do
    if value ~= "" and env.key(other) == key then
      return value
    end
  end
end

---@param variables table<string, string> changed in place
---@param changes table<string, string|false> false removes a name
---@return table<string, string> variables
function env.change(variables, changes)
  local spellings = {}
  for name in pairs(variables) do
    spellings[env.key(name)] = name
  end
  for name, value in pairs(changes) do
    variables[spellings[env.key(name)] or name] = nil
    variables[name] = value or nil
  end
  return variables
end

---The process's environment with changes.
---@param changes? table<string, string|false> false removes a name
---@return table<string, string>
function env.with(changes)
  return env.change(uv.os_environ(), changes or {})
end

---@param variables table<string, string>
---@return string[] lines sorted, as NAME=value
function env.lines(variables)
  local lines = {}
  for name, value in pairs(variables) do
    lines[#lines + 1] = name .. "=" .. value
  end
  table.sort(lines)
  return lines
end

return env
