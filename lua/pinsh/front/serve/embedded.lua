-- What core/engine.c runs for the C API: the messages of `pinsh serve`, through three functions.
local async = require("pinsh.async")
local config = require("pinsh.config")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local path = require("pinsh.path")
local rpc = require("pinsh.front.serve")

---@param config_json? string
---@param root? string
---@return pinsh.EngineOptions
local function engine_options(config_json, root)
  if not root or fs.type(root) ~= "directory" then
    errors.raise("INVALID_CONFIG", "the install root is not a folder: %s", root or "NULL")
  end
  return { config = config.parse(config_json or "{}", "the config"), root = path.resolve(assert(root)) }
end

---@param config_json? string
---@param root? string
---@param send fun(line: string)
---@return fun(line: string) receive
---@return fun(ends: string, size: integer) refuse for a message that does not fit in memory
---@return fun() close the loop runs dry after it
return function(config_json, root, send)
  local ok, options = errors.try(engine_options, config_json, root)
  if not ok then
    error(tostring(options), 0)
  end
  local server = rpc.new(options, send)
  async.on_fault(function(fault)
    server.peer:on_fault(fault)
    server.engine.log(fault)
  end)
  local function receive(line)
    server.peer:receive(line)
  end
  local function refuse(ends, size)
    server.peer:refuse(ends, size)
  end
  local function close()
    async.spawn(server.close, server)
  end
  return receive, refuse, close
end
