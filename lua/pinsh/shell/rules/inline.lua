-- Runs a rule's file inside the engine, where that is safe and saves a process: a shipped rule, which gets the same
-- globals as in the sandbox, and a deployer's file that only builds a table.
local catalog = require("pinsh.script.catalog")
local errors = require("pinsh.errors")

local inline = {}

local MAX_INSTRUCTIONS = 500000000
local MAX_DATA_INSTRUCTIONS, MAX_DATA_KIB = 20000, 1024

-- As in script/guest.lua. A spec runs each shipped rule in the sandbox too.
local PURE = {
  assert = assert,
  error = error,
  ipairs = ipairs,
  math = math,
  next = next,
  pairs = pairs,
  pcall = pcall,
  select = select,
  string = string,
  table = table,
  tonumber = tonumber,
  tostring = tostring,
  type = type,
  utf8 = utf8,
}
local WITH_PURE = { __index = PURE }

local function stop()
  error("it ran for too long", 2)
end

---Calls a shipped rule's function, which may not wait. Raises SCRIPT_FAILED.
---@param action function
---@return any
function inline.call(action, ...)
  local thread = coroutine.create(action)
  debug.sethook(thread, stop, "", MAX_INSTRUCTIONS)
  local ok, result = coroutine.resume(thread, ...)
  if not ok then
    errors.raise("SCRIPT_FAILED", tostring(result))
  end
  return result
end

---Raises SCRIPT_FAILED.
---@param script pinsh.ScriptFile a shipped one
---@return any returned
function inline.load(script)
  local globals, helpers = setmetatable({}, WITH_PURE), {}
  function globals.require(module)
    if not helpers[module] then
      local helper = catalog.helper(script, module)
      helpers[module] = assert(load(helper.source or error(helper.problem, 2), "=" .. helper.file, "t", globals))()
    end
    return helpers[module]
  end
  local chunk, problem = load(script.source, "=" .. script.file, "t", globals)
  return inline.call(chunk or errors.raise("SCRIPT_FAILED", problem or ""))
end

---Reads a deployer's file, as long as it calls nothing and stays small. Raises SCRIPT_FAILED for a syntax error.
---@param script pinsh.ScriptFile
---@return table? rule nil if only the sandbox may load it. Its functions must never be called here.
function inline.read_data(script)
  local chunk, problem = load(script.source, "=" .. script.file, "t", {})
  local thread = coroutine.create(chunk or errors.raise("SCRIPT_FAILED", problem or ""))
  local instructions, calls, memory = 0, 0, collectgarbage("count")
  debug.sethook(thread, function(event)
    instructions, calls = instructions + 1, calls + (event == "count" and 0 or 1)
    assert(calls <= 1 and instructions <= MAX_DATA_INSTRUCTIONS and collectgarbage("count") - memory <= MAX_DATA_KIB)
  end, "c", 1)
  local ok, rule = coroutine.resume(thread)
  return ok and type(rule) == "table" and rule or nil
end

return inline
