-- What a request tells of who makes the call: which thread of the client, in which sandbox mode, and where.
local path = require("pinsh.path")
local sandbox_modes = require("pinsh.sandbox_modes")

-- The argument in which `pinsh hook` passes on what a client tells only its hooks: `{ agent, worktree }`.
local caller = { HOOK_ARGUMENT = "_caller" }

---@class pinsh.Caller
---@field thread string empty if the call names none
---@field sandbox_mode? string
---@field worktree? string a checkout of its own, in which it works instead of the workspace

---@param value any
---@return string?
local function text(value)
  return type(value) == "string" and value or nil
end

---@param meta table
---@return string?
local function sandbox_mode(meta)
  local turn = meta["x-codex-turn-metadata"]
  local mode = type(turn) == "table" and text(turn.sandbox_mode) or nil
  -- An external sandbox is around Codex itself, and so around pinsh too.
  return mode == "external-sandbox" and sandbox_modes.FULL_ACCESS or mode
end

---Reads a tools/call, and takes the hook's argument out of it.
---@param context pinsh.McpContext
---@return pinsh.Caller
function caller.of(context)
  local meta, arguments = context.meta, context.params.arguments
  local found = { thread = text(meta.threadId) or text(meta["vscode.conversationId"]) or "" }
  found.sandbox_mode = sandbox_mode(meta)
  local hooked = context.client.has_hook and type(arguments) == "table" and arguments[caller.HOOK_ARGUMENT]
  if type(hooked) == "table" then
    arguments[caller.HOOK_ARGUMENT] = nil
    found.thread = text(hooked.agent) or found.thread
    found.worktree = text(hooked.worktree) and path.resolve(hooked.worktree)
  end
  return found
end

return caller
