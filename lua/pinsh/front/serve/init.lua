-- The messages of `pinsh serve` and the C API. docs/embedding.md is their reference.
local config = require("pinsh.config")
local errors = require("pinsh.errors")
local host = require("pinsh.front.serve.host")
local jobs = require("pinsh.front.serve.jobs")
local json = require("pinsh.json")
local jsonrpc = require("pinsh.front.transport.jsonrpc")
local mount = require("pinsh.mount")
local path = require("pinsh.path")
local sandbox_modes = require("pinsh.sandbox_modes")
local schema = require("pinsh.schema")
local system = require("pinsh.core.system")
local tools = require("pinsh.tools")
local uv = require("luv")
local visibility = require("pinsh.mount.visibility")

local serve = {}

local PARAMS = require("pinsh.front.serve.params")
local PROTOCOL = 1

---@class pinsh.RpcServer: pinsh.Server
---@field engine pinsh.Engine
---@field host pinsh.Host
---@field mount pinsh.Mounter
---@field default_mode string for a call that names none
---@field max_text_bytes? integer
---@field starting table<string, pinsh.Event> jobs that the host has named, until their call is answered
---@field begun? boolean a method has been served, so it is too late for `initialize`
local Server = {}
Server.__index = Server

---@type table<string, async fun(server: pinsh.RpcServer, params: table, request: pinsh.Request): table?>
local methods = { call = require("pinsh.front.serve.call"), ["job/read"] = jobs.read, ["job/kill"] = jobs.kill }

---@param offers string[]
function Server:meet_host(offers)
  self.host = host.new(self.peer, offers)
  self.mount = mount.new(self.engine, self.host:roster())
  self.engine.diagnose_elsewhere = self.host:doctor()
end

function methods.initialize(server, params)
  if server.begun then
    errors.raise("INVALID_REQUEST", "initialize must come first, and only once.")
  end
  local engine = server.engine
  engine.config = params.config ~= nil and config.check(params.config) or engine.config
  if params.configDir then
    config.anchor(engine.config, path.resolve(params.configDir))
  end
  engine.host, engine.has_jobs = params.host, params.jobs
  server.max_text_bytes, server.begun = params.maxTextBytes, true
  server:meet_host(params.offers)
  if server.host.offers.log then
    engine.log = function(line)
      server.peer:notify("log", { message = line })
    end
  end
  if server.host.offers.confine then
    server.default_mode = "unknown" -- a host with a sandbox has to name each session's mode
  end
  return {
    protocol = math.min(params.protocol, PROTOCOL),
    version = system.version,
    pid = math.tointeger(uv.os_getpid()),
    configSchema = config.schema,
  }
end

function methods.mount(server, params)
  local tool, note = server.mount(params.tool)
  return {
    name = tool.name,
    description = tool.description,
    inputSchema = tool.inputSchema,
    outputSchema = tool.outputSchema,
    replaces = json.array(visibility.replaced_by(server.engine, tool.name)),
    guarded = tool.guard ~= nil,
    skill = tool.skill,
    note = note,
  }
end

function methods.list(server, _, request)
  local mounted, refused = json.array(), json.array()
  for _, name in ipairs(tools.NAMES) do
    local ok, result = errors.try(methods.mount, server, { tool = name }, request)
    table.insert(
      ok and mounted or refused,
      ok and result or { name = name, code = result.code, message = result.message }
    )
  end
  return { tools = mounted, refused = refused }
end

function methods.guard(server, params)
  local tool = server.mount(params.tool)
  return { deny = tool.guard and tool.guard(params.arguments) }
end

function methods.diagnose(server, params)
  return { notice = server.mount("dsh_env_doctor"):diagnose(params) }
end

function methods.visibility(server, params)
  local mode = params.sandboxMode or server.default_mode
  return { hide = json.array(visibility.hidden(server.engine, params.tools, mode)) }
end

function methods.cancel(server, params)
  server.peer:cancel(params.id)
end

function methods.dispose(server, params)
  server.engine:dispose(params.session)
end

---@async
function Server:close()
  self.peer:close()
  self.engine:close()
end

---@param options pinsh.EngineOptions
---@param send fun(line: string)
---@param default_mode? string
---@return pinsh.RpcServer
function serve.new(options, send, default_mode)
  local server = setmetatable({ starting = {}, default_mode = default_mode or sandbox_modes.FULL_ACCESS }, Server)
  local checked_methods = {}
  for name, method in pairs(methods) do
    checked_methods[name] = function(params, request)
      local checked, problem = schema.check(PARAMS[name], params, "params")
      if not checked then
        errors.raise("INVALID_PARAMS", "%s.", problem)
      end
      server.begun = server.begun or name ~= "initialize"
      return method(server, checked, request)
    end
  end
  server.peer = jsonrpc.new(checked_methods, send)
  server.engine = tools.new(options)
  server.engine.has_jobs = true
  server:meet_host({})
  return server
end

return serve
