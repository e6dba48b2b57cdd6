-- One tools/call: from what the request says to a call of the engine, and from its result to the answer.
local caller = require("pinsh.front.mcp.caller")
local elicitation = require("pinsh.front.mcp.elicitation")
local errors = require("pinsh.errors")
local json = require("pinsh.json")
local permissions = require("pinsh.permissions")
local progress = require("pinsh.front.mcp.progress")
local sandbox_modes = require("pinsh.sandbox_modes")
local uv = require("luv")

local call = {}

-- The job tools work on what win_bash has started, wherever that was.
local NEEDS_WORKSPACE = { win_bash = true, dsh_env_doctor = true }

---Under workspace-write a command may run outside the sandbox, if the user allows it.
---@param mode string
---@param thread pinsh.Thread
---@param context pinsh.McpContext
---@return "ask"|"allowed"|nil
local function leave_sandbox(mode, thread, context)
  if mode == "workspace-write" and elicitation.is_offered(context.capabilities) then
    return thread.may_leave_sandbox and "allowed" or "ask"
  end
end

---@param server pinsh.McpServer
---@param context pinsh.McpContext
---@param thread pinsh.Thread
---@param leaves_sandbox boolean the user is to be asked about that, whatever else the question is about
---@return async fun(request: table): pinsh.Approval, string?
local function approver(server, context, thread, leaves_sandbox)
  ---@async
  return function(request)
    local subject = context.params.name == "dsh_env_doctor" and "fix" or leaves_sandbox and "sandbox" or "command"
    local approval, why_not, for_session = elicitation.ask(server.inputs, context, subject, request)
    if for_session and subject == "sandbox" then
      thread.may_leave_sandbox = true
    end
    return approval, why_not
  end
end

---The rules that the user keeps for the client's own shell, for the tools that take a command.
---@param context pinsh.McpContext
---@param cwd string
---@param thread pinsh.Thread is told of the rules that cannot be read
---@return pinsh.ClientJudge? judge
local function client_rules(context, cwd, thread)
  local name, arguments = context.params.name, context.params.arguments
  if name ~= "win_bash" and name ~= "job_input" then
    return nil
  end
  local text = type(arguments) == "table" and (arguments.command or arguments.text)
  local judge, notices = permissions.of(context.client.name, cwd, type(text) == "string" and text or nil)
  thread:tell(notices)
  return judge
end

---@async
---@param server pinsh.McpServer
---@param context pinsh.McpContext
---@return pinsh.Result? result nil if the client is asked for something first
local function run(server, context)
  local name, client, workspace = context.params.name, context.client, server.workspace
  local received_at = uv.now()
  if server.refusals[name] then
    error(server.refusals[name])
  end
  server.engine:mount(name) -- so that an unknown tool costs no thread its shell
  if NEEDS_WORKSPACE[name] then
    workspace:update(server.inputs, context)
  end
  if context.instead then
    return nil
  end
  local who = caller.of(context)
  local thread <close> = server.threads:enter(who.thread)
  local report, _ <close> = progress.start(server.peer, context)
  local cwd = who.worktree or workspace.folder
  local mode = who.sandbox_mode and sandbox_modes.narrower(who.sandbox_mode, server.sandbox_mode) or server.sandbox_mode
  local leave = leave_sandbox(mode, thread, context)
  local judge = client_rules(context, cwd, thread)
  local notices = name == "win_bash" and thread:notices(cwd) or nil
  local result = server.engine:call(name, {
    arguments = json.type(context.params.arguments) == "null" and {} or context.params.arguments,
    session = thread.session,
    cwd = cwd,
    follows_cwd = true,
    sandbox_mode = mode,
    leave_sandbox = leave,
    cancel = context.request.cancel,
    max_text_bytes = client.max_text_bytes,
    max_text_lines = client.max_text_lines,
    max_wait_ms = client.max_wait_ms,
    received_at = received_at,
    notices = notices,
    permissions = judge,
    progress = report,
    approve = approver(server, context, thread, leave == "ask"),
  })
  if notices and not context.request.cancel.fired then
    thread:mark_told(notices)
  end
  return result
end

---@async
---@param server pinsh.McpServer
---@param context pinsh.McpContext
---@return table result
function call.answer(server, context)
  if type(context.params.name) ~= "string" then
    errors.raise("INVALID_PARAMS", "name must be the name of a tool.")
  end
  local ok, result = errors.try(run, server, context)
  if context.instead then
    return context.instead
  elseif not ok and result.code == "UNKNOWN_TOOL" then
    error(result)
  end
  return {
    content = { { type = "text", text = ok and result.text or tostring(result) } },
    isError = not ok,
    structuredContent = ok and not context.client.text_only and server.engine:plain_value(result) or nil,
  }
end

return call
