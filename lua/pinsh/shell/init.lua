-- Mounts win_bash, if there is a pinned bash that is safe to start.
local errors = require("pinsh.errors")
local payload = require("pinsh.payload")

local function load_tool()
  return require("pinsh.shell.tool")
end

---@param engine pinsh.Engine
---@param how? pinsh.Preparation
---@return string program
local function prepare_bash(engine, how)
  local pinned = payload.prepare(engine, how)
  for _, warning in ipairs(pinned.warnings) do
    engine.log(warning)
  end
  return pinned.bash
end

---@param engine pinsh.Engine
---@return pinsh.Shell
return function(engine)
  local ok, program = errors.try(prepare_bash, engine, { trust_copy = true, meanwhile = load_tool })
  local tool = load_tool()
  if not ok then
    error(tool.with_way_on(engine, program))
  end
  return tool.new(engine, program, function()
    local found, other = errors.try(prepare_bash, engine)
    return found and other or nil
  end)
end
