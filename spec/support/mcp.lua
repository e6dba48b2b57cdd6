-- A client of `pinsh mcp` in a spec's world.
local peer = require("spec.support.peer")
local program = require("spec.support.program")

local META = "io.modelcontextprotocol/"

local mcp = {}

--- The text of a result without the notice with which a thread's first result names its directory.
function mcp.without_greeting(text)
  return (text:gsub("%[win_bash: New shell, started in [^\n]*%]\n?", ""))
end

local Client = {}
Client.__index = Client

--- Sends a request as the client's revision has it. A stateless client answers `input_required` from `replies`.
function Client:request(method, params)
  if not self.stateless then
    return self.peer:request(method, params)
  end
  params = params or {}
  local meta = {
    [META .. "protocolVersion"] = "2026-07-28",
    [META .. "clientInfo"] = self.info,
    [META .. "clientCapabilities"] = self.capabilities,
  }
  for key, value in pairs(params._meta or {}) do
    meta[key] = value
  end
  params._meta = meta
  while true do
    local result, problem = self.peer:request(method, params)
    if not (result and result.inputRequests) then
      return result, problem
    end
    params.requestState, params.inputResponses = result.requestState, {}
    for key, question in pairs(result.inputRequests) do
      table.insert(self.peer.asked, question)
      params.inputResponses[key] = self.peer.replies[question.method](question.params).result
    end
  end
end

--- Calls a tool, win_bash by default, with arguments or just a command. Gives the text and the whole result.
function Client:call(arguments, meta, tool)
  arguments = type(arguments) == "string" and { command = arguments } or arguments
  local result = assert(self:request("tools/call", { name = tool or "win_bash", arguments = arguments, _meta = meta }))
  return result.content[1].text, result
end

--- The same, for a spec that is not about the greeting.
function Client:text(...)
  return mcp.without_greeting((self:call(...)))
end

--- The params of each request of this method that pinsh has made.
function Client:asked(method)
  local found = {}
  for _, message in ipairs(self.peer.asked) do
    found[#found + 1] = message.method == method and message.params or nil
  end
  return found
end

--- options: cwd, name, args, revision, capabilities, and replies (as a peer's).
function mcp.connect(options)
  local self = setmetatable({
    peer = peer({ program.pinsh, "mcp", table.unpack(options.args or {}) }, options.cwd),
    info = { name = options.name or "any" },
    capabilities = options.capabilities or {},
    stateless = options.revision == "2026-07-28",
  }, Client)
  self.peer.replies = options.replies or {}
  if not self.stateless then
    local revision = options.revision or "2025-11-25"
    self.handshake = self.peer:request(
      "initialize",
      { protocolVersion = revision, clientInfo = self.info, capabilities = self.capabilities }
    )
    self.peer:post({ method = "notifications/initialized" })
  end
  return self
end

return mcp
