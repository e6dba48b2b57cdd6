-- The agent clients that pinsh knows, and all that differs between them over MCP. docs/clients.md gives the same in
-- words. Where each keeps its settings is in cli/setup/clients.lua.
local strings = require("pinsh.strings")

local clients = {}

---How a client takes a tool's result. Each limit lies a margin under the client's own.
---@class pinsh.ClientHabits
---@field name? string pinsh's own name for it
---@field calls_itself? string[] patterns for the name in its `clientInfo`
---@field text_only? boolean it would show the model `structuredContent`, instead of the text or beside it
---@field checks_arguments? boolean it would itself refuse an argument that the schema does not list
---@field names_mode? boolean it names its sandbox mode with each call, so nothing may run before the first
---@field has_hook? boolean `pinsh hook` may have added to a call's arguments
---@field tool_meta? table the `_meta` of each listed tool
---@field max_text_bytes? integer
---@field max_text_lines? integer
---@field max_wait_ms? integer absent if it has no time limit, or starts it anew at each progress report

-- For the many clients that give up after a minute.
local UNDER_A_MINUTE_MS = 50000

---@type pinsh.ClientHabits[]
local KNOWN = {
  {
    name = "codex",
    calls_itself = { "^codex%-mcp%-client" },
    text_only = true,
    names_mode = true,
    max_text_bytes = 11500,
    max_wait_ms = 285000,
  },
  {
    name = "claude",
    calls_itself = { "^claude%-code" },
    text_only = true,
    has_hook = true,
    tool_meta = { ["anthropic/alwaysLoad"] = true }, -- or the model has to search for the tools first
    max_text_bytes = 40000,
    max_wait_ms = 110000, -- after 120 s it goes on without the answer, and its next call would wait behind this one
  },
  { name = "copilot", calls_itself = { "^copilot%-cli" }, text_only = true, max_text_bytes = 19000 },
  {
    name = "gemini",
    calls_itself = { "^gemini%-cli" },
    checks_arguments = true,
    max_text_bytes = 39000,
    max_wait_ms = 585000,
  },
  {
    name = "qwen",
    calls_itself = { "^qwen%-c" },
    text_only = true,
    checks_arguments = true,
    max_text_bytes = 24000,
    max_wait_ms = 585000,
  },
  { name = "opencode", calls_itself = { "^opencode" }, max_text_bytes = 49000, max_text_lines = 1950 },
  {
    name = "vscode",
    calls_itself = { "^Visual Studio Code", "^Code %- OSS" },
    text_only = true,
    max_text_bytes = 8000,
  },
  { name = "cursor", calls_itself = { "^cursor%-vscode", "^Cursor$" }, text_only = true, max_wait_ms = 285000 },
  {
    name = "cline",
    calls_itself = { "^Cline$", "^@cline/" },
    text_only = true,
    max_text_bytes = 7500,
    max_wait_ms = UNDER_A_MINUTE_MS,
  },
  {
    name = "kimi",
    calls_itself = { "^kimi%-code" },
    text_only = true,
    max_text_bytes = 49000,
    max_wait_ms = UNDER_A_MINUTE_MS,
  },
  { name = "zed", calls_itself = { "^Zed$" }, text_only = true, max_wait_ms = UNDER_A_MINUTE_MS },
  { name = "claude-desktop", calls_itself = { "^claude%-ai$" }, text_only = true, max_wait_ms = UNDER_A_MINUTE_MS },
}

---@type pinsh.ClientHabits
local UNKNOWN = {}

---@param name any from a `clientInfo`
---@return pinsh.ClientHabits
function clients.calling_itself(name)
  if type(name) ~= "string" then
    return UNKNOWN
  end
  for _, client in ipairs(KNOWN) do
    if strings.has_any(name, client.calls_itself) then
      return client
    end
  end
  return UNKNOWN
end

return clients
