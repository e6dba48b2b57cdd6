-- config_schema.lua LUA_FOLDER OUTPUT: writes the config's JSON Schema, for editors.
-- The build machine's plain Lua runs it, since a cross build cannot run the engine. The schema is plain data, so
-- every module that it does not come from is left empty.
local folder, output = ...

local Array = {}
local modules = {
  ["pinsh.json"] = {
    array = function(items)
      return setmetatable(items or {}, Array)
    end,
  },
}

local function load_module(name)
  if name:find("%.config$") then
    local globals = setmetatable({ require = load_module }, { __index = _G })
    return assert(loadfile(("%s/%s.lua"):format(folder, name:gsub("%.", "/")), "t", globals))()
  end
  return modules[name] or {}
end

local function encode(value, indent)
  if type(value) == "string" then
    return '"' .. value:gsub('[\\"]', "\\%0"):gsub("\n", "\\n") .. '"'
  elseif type(value) ~= "table" then
    return tostring(value)
  end
  local items, is_array = {}, getmetatable(value) == Array or value[1] ~= nil
  for key, item in (is_array and ipairs or pairs)(value) do
    table.insert(items, is_array and encode(item, indent) or encode(key) .. ": " .. encode(item, indent .. "  "))
  end
  if is_array then
    return "[" .. table.concat(items, ", ") .. "]"
  end
  table.sort(items)
  return items[1] and "{" .. indent .. "  " .. table.concat(items, "," .. indent .. "  ") .. indent .. "}" or "{}"
end

local schema = load_module("pinsh.config").schema
schema["$schema"] = "https://json-schema.org/draft/2020-12/schema"
local file <close> = assert(io.open(output, "wb"))
assert(file:write(encode(schema, "\n"), "\n"))
