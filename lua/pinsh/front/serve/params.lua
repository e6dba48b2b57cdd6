-- What each method takes. docs/embedding.md describes them, and a released field never changes its meaning.
local json = require("pinsh.json")
local sandbox_modes = require("pinsh.sandbox_modes")

---@param properties table<string, pinsh.Schema>
---@param ... string the required ones
---@return pinsh.Schema
local function object(properties, ...)
  return { type = "object", properties = properties, required = { ... }, additionalProperties = false }
end

local TEXT = { type = "string" }
local TEXTS = { type = "array", items = TEXT, default = json.array() }
local SESSION = { type = "string", default = "default" }
local ARGUMENTS = { default = {} } -- the tool itself judges them
local MODE = { enum = sandbox_modes.ALL }

---@type table<string, pinsh.Schema>
return {
  initialize = object({
    protocol = { type = "integer", minimum = 1 },
    config = {},
    configDir = TEXT,
    host = TEXT,
    offers = TEXTS,
    jobs = { type = "boolean", default = true },
    maxTextBytes = { type = "integer", minimum = 4096 },
  }, "protocol"),
  list = object({}),
  mount = object({ tool = TEXT }, "tool"),
  call = object({
    tool = TEXT,
    arguments = ARGUMENTS,
    session = SESSION,
    cwd = TEXT,
    followCwd = { type = "boolean" },
    sandboxMode = MODE,
    from = TEXT,
  }, "tool"),
  cancel = object({ id = {} }, "id"),
  dispose = object({ session = SESSION }),
  guard = object({ tool = TEXT, arguments = ARGUMENTS }, "tool"),
  diagnose = object({ output = TEXT, cwd = TEXT }, "output"),
  visibility = object({ tools = TEXTS, sandboxMode = MODE }),
  ["job/read"] = object({ session = SESSION, job = TEXT, from = TEXT, waitPast = TEXT }, "job"),
  ["job/kill"] = object({ session = SESSION, job = TEXT }, "job"),
}
