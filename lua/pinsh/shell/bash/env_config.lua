-- The config's `shell.env`: names to values, or to null to remove them. A name to remove may hold `*`.
local env = require("pinsh.env")
local json = require("pinsh.json")

local env_config = {}

---@alias pinsh.EnvConfig table<string, string|lightuserdata>

---@param name string
---@return boolean
local function is_pattern(name)
  return name:find("*", 1, true) ~= nil
end

---@param name string
---@param value string|lightuserdata
---@return string? problem
local function entry_problem(name, value)
  if name == "" or name:find("[=%c ]") then
    return "is not a variable's name, which cannot be empty or hold =, a space or a control character"
  elseif type(value) == "string" and is_pattern(name) then
    return "has a value, but a name with * can only be removed, with null"
  elseif type(value) == "string" and value:find("\0", 1, true) then
    return "has a NUL in its value"
  end
end

---What the schema cannot tell.
---@param changes pinsh.EnvConfig
---@return string? problem
function env_config.problem(changes)
  local spellings = {}
  for name, value in pairs(changes) do
    local problem, other = entry_problem(name, value), spellings[env.key(name)]
    if other and changes[other] ~= value then
      problem = ("is the same name as %s on Windows, with another value"):format(json.encode(other))
    end
    if problem then
      return ("shell.env: %s %s"):format(json.encode(name), problem)
    end
    spellings[env.key(name)] = name
  end
end

---@param name string
---@param pattern string
---@return boolean
local function matches(name, pattern)
  local first, middle, last = pattern:match("^([^*]*)(.*%*)(.*)$")
  local from = #first + 1
  for part in middle:gmatch("[^*]+") do
    from = (name:find(part, from, true) or #name + 1) + #part
  end
  local last_from = #name - #last + 1
  return name:sub(1, #first) == first and last_from >= from and name:sub(last_from) == last
end

---Removes the variables that match a name with `*`.
---@param variables table<string, string>
---@param changes pinsh.EnvConfig
function env_config.remove_matches(variables, changes)
  for pattern in pairs(changes) do
    if is_pattern(pattern) then
      for name in pairs(variables) do
        if matches(env.key(name), env.key(pattern)) then
          variables[name] = nil
        end
      end
    end
  end
end

---@param changes pinsh.EnvConfig
---@return table<string, string|false> changes those without `*`, for env.change
function env_config.exact(changes)
  local exact = {}
  for name, value in pairs(changes) do
    if not is_pattern(name) then
      exact[name] = type(value) == "string" and value
    end
  end
  return exact
end

return env_config
