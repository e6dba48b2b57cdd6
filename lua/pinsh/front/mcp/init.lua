-- The Model Context Protocol, for one client. Older revisions begin with `initialize`; from 2026-07-28 on, each
-- request names its own revision.
local Inputs = require("pinsh.front.mcp.inputs")
local Threads = require("pinsh.front.mcp.threads")
local Workspace = require("pinsh.front.mcp.workspace")
local async = require("pinsh.async")
local call = require("pinsh.front.mcp.call")
local clients = require("pinsh.front.mcp.clients")
local errors = require("pinsh.errors")
local json = require("pinsh.json")
local jsonrpc = require("pinsh.front.transport.jsonrpc")
local listing = require("pinsh.front.mcp.listing")
local system = require("pinsh.core.system")
local tools = require("pinsh.tools")

local mcp = {}

local STATELESS_REVISION = "2026-07-28"
local HANDSHAKE_REVISIONS = { "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05" }
local REVISIONS = { STATELESS_REVISION, table.unpack(HANDSHAKE_REVISIONS) }
local REVISION_WITH_BATCHES = "2025-03-26"
local META = "io.modelcontextprotocol/"
local SERVER_INFO = { name = "pinsh", version = system.version }
local CAPABILITIES = { tools = {} }

---@class pinsh.McpServer: pinsh.Server
---@field engine pinsh.Engine
---@field sandbox_mode string
---@field workspace pinsh.Workspace
---@field client pinsh.ClientHabits from `initialize`
---@field client_capabilities table from `initialize`
---@field threads pinsh.Threads
---@field inputs pinsh.Inputs
---@field warmed? pinsh.Event once the first shell has been started ahead of its call, or has failed to
---@field refusals table<string, pinsh.Error> of the tools that did not mount
local Server = {}
Server.__index = Server

---What a request says of itself.
---@class pinsh.McpContext
---@field request pinsh.Request
---@field params table
---@field meta table
---@field stateless boolean
---@field client pinsh.ClientHabits
---@field capabilities table the client's
---@field instead? table the result of a call that stopped to ask the client for something

---@param value any
---@return table
local function object(value)
  return json.type(value) == "object" and value or {}
end

---Mounts the tools when they are first needed: a client may start the server only to ask for its revisions.
---@return pinsh.Tool[]
function Server:mount()
  for _, name in ipairs(tools.NAMES) do
    if not self.refusals[name] then
      local ok, refusal = errors.try(self.engine.mount, self.engine, name)
      if not ok and not self.refusals[name] then -- another request may have waited for the same mount
        self.refusals[name] = refusal
        self.engine.log(("%s is not available: %s"):format(name, refusal))
      end
    end
  end
  local mounted = {}
  for _, name in ipairs(tools.NAMES) do
    if self.engine.mounted[name] then
      table.insert(mounted, self.engine.mounted[name])
    end
  end
  if self.engine.mounted.win_bash and self.engine.has_jobs then
    for _, name in ipairs(tools.JOB_NAMES) do
      table.insert(mounted, self.engine:mount(name))
    end
  end
  return mounted
end

---Verifies the payload and starts the first shell while the client is busy with the answer, so that no call waits.
---Nothing may run before the mode and the workspace are known, and some clients tell those only with a call.
---@param client pinsh.ClientHabits
function Server:warm(client)
  if self.warmed or client.names_mode then
    return
  end
  local warmed = async.event()
  self.warmed = warmed
  async.spawn(function()
    async.sleep(0)
    self.workspace:wait()
    self.engine:warm(Threads.FIRST_SESSION, self.workspace.folder, self.sandbox_mode)
    warmed:fire()
  end)
end

---Takes the client's word that its roots can be asked for, or have changed.
function Server:list_roots()
  if self.workspace:follows_roots(self.client_capabilities) then
    self.workspace:list_roots(self.peer)
    self:warm(self.client)
  end
end

-- Each takes the server, the params and a pinsh.McpContext, and gives the result.
local METHODS = {}

function METHODS:initialize(params)
  local agreed = HANDSHAKE_REVISIONS[1]
  for _, revision in ipairs(HANDSHAKE_REVISIONS) do
    agreed = revision == params.protocolVersion and revision or agreed
  end
  self.client = clients.calling_itself(object(params.clientInfo).name)
  self.client_capabilities = object(params.capabilities)
  self.peer.takes_batches = agreed == REVISION_WITH_BATCHES
  if not self.workspace:follows_roots(self.client_capabilities) then
    self:warm(self.client)
  end
  return {
    protocolVersion = agreed,
    capabilities = CAPABILITIES,
    serverInfo = SERVER_INFO,
    instructions = listing.INSTRUCTIONS,
  }
end

function METHODS.ping() end

METHODS["notifications/initialized"] = Server.list_roots
METHODS["notifications/roots/list_changed"] = Server.list_roots

METHODS["server/discover"] = function(_, _, context)
  context.stateless = true
  return {
    supportedVersions = REVISIONS,
    capabilities = CAPABILITIES,
    instructions = listing.INSTRUCTIONS,
    ttlMs = 0,
    cacheScope = "private",
  }
end

METHODS["notifications/cancelled"] = function(self, params)
  self.peer:cancel(params.requestId, true)
end

METHODS["tools/list"] = function(self, _, context)
  local listed = listing.of(self:mount(), context.client)
  if not self.workspace:follows_roots(context.capabilities) then
    self:warm(context.client)
  end
  return context.stateless and { tools = listed, ttlMs = 0, cacheScope = "private" } or { tools = listed }
end

---@async
METHODS["tools/call"] = function(self, _, context)
  return call.answer(self, context)
end

---@async
---@param method string
---@param params table
---@param request pinsh.Request
---@return table
function Server:handle(method, params, request)
  local meta = object(params._meta)
  local revision = meta[META .. "protocolVersion"]
  if revision ~= nil and revision ~= STATELESS_REVISION then
    local data = { supported = REVISIONS, requested = type(revision) == "string" and revision or json.type(revision) }
    error(errors.new("UNSUPPORTED_PROTOCOL_VERSION", "Unsupported protocol version", data))
  end
  local context = {
    request = request,
    params = params,
    meta = meta,
    stateless = revision ~= nil,
    client = revision and clients.calling_itself(object(meta[META .. "clientInfo"]).name) or self.client,
    capabilities = revision and object(meta[META .. "clientCapabilities"]) or self.client_capabilities,
  }
  local result = METHODS[method](self, params, context) or {}
  if context.stateless then
    result.resultType, result._meta = result.resultType or "complete", { [META .. "serverInfo"] = SERVER_INFO }
  end
  return result
end

---@async
function Server:close()
  self.peer:close()
  if self.warmed then
    self.warmed:wait()
  end
  self.engine:close()
end

---@param options pinsh.EngineOptions
---@param start { sandbox_mode: string, workspace: string? } from the command line
---@param send fun(line: string)
---@return pinsh.McpServer
function mcp.new(options, start, send)
  options.has_jobs = options.config.shell.enableRunInBackground
  options.offers_doctor = true
  local engine = tools.new(options)
  local self = setmetatable({
    engine = engine,
    sandbox_mode = start.sandbox_mode,
    workspace = Workspace.new(start.workspace),
    client = clients.calling_itself(nil),
    client_capabilities = {},
    refusals = {},
    threads = Threads.new(engine),
  }, Server)
  local methods = {}
  for method in pairs(METHODS) do
    ---@async
    methods[method] = function(params, request)
      return self:handle(method, params, request)
    end
  end
  self.peer = jsonrpc.new(methods, send)
  self.peer.no_id = nil -- MCP leaves out an id that cannot be read
  self.inputs = Inputs.new(self.peer)
  return self
end

return mcp
