-- The program of a lasting sandbox (see sandbox.lua): it keeps loaded scripts, and calls their functions.
local guest = require("pinsh.script.guest")

local loaded = {} ---@type table<integer, table>

---@param script table
---@return table data its fields, but for the functions
---@return table<string, true> functions the names of those
local function describe(script)
  local data, functions = {}, {}
  for key, value in pairs(script) do
    if type(value) == "function" then
      functions[key] = true
    else
      data[key] = value
    end
  end
  return data, functions
end

---@param request { slot: integer, source: string?, name: string?, args: any[], host: string, members: string[] }
local function serve(request)
  if request.source then
    loaded[request.slot] = guest.load(request.source)
  end
  local script = loaded[request.slot]
  if type(script) ~= "table" then
    error("the file must return a table", 0)
  elseif not request.name then
    return guest.send({ result = { describe(script) } })
  end
  local args = request.args
  args[#args + 1] = guest.host(request.host, request.members)
  guest.send({ line = guest.line_defined(script[request.name]) })
  guest.send({ result = { (script[request.name](table.unpack(args))) } })
end

return function(read, write)
  guest.connect(read, write)
  while true do
    guest.map({ guest.receive() }, serve)
  end
end
