-- The Model Context Protocol, for one client. Older revisions begin with `initialize`; from 2026-07-28 on, each
-- request names its own revision.
local Elicitation = require("pinsh.front.mcp.elicitation")
local Threads = require("pinsh.front.mcp.threads")
local async = require("pinsh.async")
local clients = require("pinsh.front.mcp.clients")
local errors = require("pinsh.errors")
local json = require("pinsh.json")
local jsonrpc = require("pinsh.front.transport.jsonrpc")
local path = require("pinsh.path")
local sandbox_modes = require("pinsh.sandbox_modes")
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
-- Some clients give up on a call that has reported nothing for half a minute.
local HEARTBEAT_MS = 10000

-- Some clients list no tool until the model searches for it. Then this is all that the model knows of pinsh.
local INSTRUCTIONS = "Run shell commands with win_bash: a persistent bash that keeps its directory and variables, \z
  also through a timeout, and runs servers and prompts as jobs. When a tool fails and its error does not name the \z
  cause, call dsh_env_doctor."

local RUNS_ANYTHING = { readOnlyHint = false, destructiveHint = true, openWorldHint = true }
local ONLY_READS = { readOnlyHint = true, openWorldHint = false }
local ANNOTATIONS = {
  win_bash = RUNS_ANYTHING,
  job_input = RUNS_ANYTHING,
  job_output = ONLY_READS,
  job_list = ONLY_READS,
  job_kill = { readOnlyHint = false, destructiveHint = true, idempotentHint = true, openWorldHint = false },
  -- Its checks reach the network, `out` writes a file, and a fix replaces a setting.
  dsh_env_doctor = { readOnlyHint = false, destructiveHint = true, openWorldHint = true },
}

---@class pinsh.McpServer: pinsh.Server
---@field engine pinsh.Engine
---@field sandbox_mode string
---@field cwd string
---@field client pinsh.ClientHabits from `initialize`
---@field client_capabilities table from `initialize`
---@field threads pinsh.Threads
---@field elicitation pinsh.Elicitation
---@field warmed? pinsh.Event once the first shell has been started ahead of its call, or has failed to
---@field refusals table<string, pinsh.Error> of the tools that did not mount
local Server = {}
Server.__index = Server

---What a request says of itself.
---@class pinsh.McpContext
---@field request pinsh.Request
---@field meta table
---@field stateless boolean
---@field client pinsh.ClientHabits
---@field capabilities table the client's
---@field instead? table the result of a call that stopped to ask for approval

---@param value any
---@return table
local function object(value)
  return json.type(value) == "object" and value or {}
end

---A schema that lets a call with further arguments reach pinsh, which ignores some and explains the rest.
---@param rules pinsh.Schema
---@return pinsh.Schema
local function allowing_others(rules)
  return { type = rules.type, properties = rules.properties, required = rules.required }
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
  for _, name in ipairs(self.engine.mounted.win_bash and self.engine.has_jobs and tools.JOB_NAMES or {}) do
    table.insert(mounted, self.engine:mount(name))
  end
  return mounted
end

---Verifies the payload and starts the first shell while the client is busy with the answer, so that no call waits.
---A client that names its mode does so only with a call, and nothing may run before that.
---@param client pinsh.ClientHabits
function Server:warm(client)
  if self.warmed or client.sandbox_mode or self.sandbox_mode ~= sandbox_modes.FULL_ACCESS then
    return
  end
  local warmed = async.event()
  self.warmed = warmed
  async.spawn(function()
    async.sleep(0)
    local mounted, shell = errors.try(self.engine.mount, self.engine, "win_bash")
    if mounted then
      shell:warm(Threads.FIRST_SESSION, self.cwd)
    end
    warmed:fire()
  end)
end

---Passes a tool's progress on, if the client asked for it, and reports by itself while the tool is quiet.
---@param context pinsh.McpContext
---@return fun(message: string)? report
---@return pinsh.Stopper? heartbeat
function Server:progress_reporter(context)
  local token, reports = context.meta.progressToken, 0
  if not jsonrpc.is_id(token) then
    return nil
  end
  local function report(message)
    reports = reports + 1
    if not context.request.cancel.fired then
      self.peer:notify("notifications/progress", { progressToken = token, progress = reports, message = message })
    end
  end
  local reports_at_last_beat = 0
  local function beat()
    if reports == reports_at_last_beat then
      report("waiting")
    end
    reports_at_last_beat = reports
  end
  return report, async.after(HEARTBEAT_MS, beat, HEARTBEAT_MS)
end

---The narrower of the mode that pinsh was started with, and the one that the client names for this call.
---@param context pinsh.McpContext
---@return string
function Server:mode_of(context)
  local named = context.client.sandbox_mode and context.client.sandbox_mode(context.meta)
  return type(named) == "string" and sandbox_modes.narrower(named, self.sandbox_mode) or self.sandbox_mode
end

---@async
---@param params table
---@param context pinsh.McpContext
---@return pinsh.Result
function Server:call(params, context)
  local refusal = self.refusals[params.name]
  if refusal then
    error(refusal)
  end
  self.engine:mount(params.name) -- so that an unknown tool costs no thread its shell
  local client, named_thread = context.client, context.meta.threadId
  local thread <close> = self.threads:enter(type(named_thread) == "string" and named_thread or "")
  local progress, _ <close> = self:progress_reporter(context)
  return self.engine:call(params.name, {
    arguments = json.type(params.arguments) == "null" and {} or params.arguments,
    session = thread.session,
    cwd = self.cwd,
    sandbox_mode = self:mode_of(context),
    cancel = context.request.cancel,
    max_text_bytes = client.max_text_bytes,
    max_text_lines = client.max_text_lines,
    max_wait_ms = client.max_wait_ms,
    progress = progress,
    approve = self.elicitation:approver(self.peer, params, context),
  })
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
  self:warm(self.client)
  return {
    protocolVersion = agreed,
    capabilities = CAPABILITIES,
    serverInfo = SERVER_INFO,
    instructions = INSTRUCTIONS,
  }
end

function METHODS.ping() end

METHODS["server/discover"] = function(_, _, context)
  context.stateless = true
  return {
    supportedVersions = REVISIONS,
    capabilities = CAPABILITIES,
    instructions = INSTRUCTIONS,
    ttlMs = 0,
    cacheScope = "private",
  }
end

METHODS["notifications/cancelled"] = function(self, params)
  self.peer:cancel(params.requestId, true)
end

METHODS["tools/list"] = function(self, _, context)
  local listed = json.array()
  for index, tool in ipairs(self:mount()) do
    listed[index] = {
      name = tool.name,
      description = tool.description,
      inputSchema = context.client.checks_arguments and allowing_others(tool.inputSchema) or tool.inputSchema,
      annotations = ANNOTATIONS[tool.name],
    }
    if not context.client.text_only then
      listed[index].outputSchema = tool.outputSchema
    end
  end
  self:warm(context.client)
  return context.stateless and { tools = listed, ttlMs = 0, cacheScope = "private" } or { tools = listed }
end

---@async
METHODS["tools/call"] = function(self, params, context)
  if type(params.name) ~= "string" then
    errors.raise("INVALID_PARAMS", "name must be the name of a tool.")
  end
  local ok, result = errors.try(self.call, self, params, context)
  if context.instead then
    return context.instead
  elseif not ok and result.code == "UNKNOWN_TOOL" then
    error(result)
  end
  local answer = { content = { { type = "text", text = ok and result.text or tostring(result) } }, isError = not ok }
  if ok and not context.client.text_only then
    for name, plain in pairs(result.plain or {}) do
      result.value[name] = plain
    end
    answer.structuredContent = result.value
  end
  return answer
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
---@param sandbox_mode string
---@param send fun(line: string)
---@return pinsh.McpServer
function mcp.new(options, sandbox_mode, send)
  options.has_jobs = options.config.shell.enableRunInBackground
  options.offers_doctor = true
  local engine = tools.new(options)
  local self = setmetatable({
    engine = engine,
    sandbox_mode = sandbox_mode,
    cwd = path.resolve("."),
    client = clients.calling_itself(nil),
    client_capabilities = {},
    refusals = {},
    threads = Threads.new(engine),
    elicitation = Elicitation.new(),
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
  return self
end

return mcp
