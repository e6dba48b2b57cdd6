-- The agent clients that pinsh knows, and all that differs between them. docs/clients.md gives the same in words.
local sandbox_modes = require("pinsh.sandbox_modes")

local clients = {}

---How a client takes a tool's result. Each limit lies a margin under the client's own.
---@class pinsh.ClientHabits
---@field calls_itself? string a pattern for the name in its `clientInfo`
---@field text_only? boolean it would show the model `structuredContent`, instead of the text or beside it
---@field checks_arguments? boolean it would itself refuse an argument that the schema does not list
---@field max_text_bytes? integer
---@field max_text_lines? integer
---@field max_wait_ms? integer
---@field sandbox_mode? fun(meta: table): any reads the mode that it names in a request's `_meta`

---Where a client keeps its servers, for `pinsh setup`.
---@class pinsh.Client: pinsh.ClientHabits
---@field name string of its program
---@field title string
---@field folder { variable: string, below?: string, default: string } of its settings: the variable's, or else in `~`
---@field files string[] the first of these that exists in the folder, or else the first
---@field format "jsonc"|"toml"
---@field servers string the key above each server's entry
---@field one_list? boolean the entry's `command` holds the arguments too
---@field fields? table<string, any> the rest of a new entry
---@field expands? string a pattern for what it would replace in the entry's strings
---@field add string[] the arguments of its own command that adds a server, up to the program
---@field dashes_after_program? boolean
---@field remove? string[]
---@field approve? string how to let pinsh's tools run without asking
---@field ask? string how to make it ask, for a client that by default does not
---@field own_shell_off string

---@type pinsh.Client[]
clients.ALL = {
  {
    name = "codex",
    title = "Codex",
    calls_itself = "^codex%-mcp%-client",
    text_only = true,
    max_text_bytes = 11500,
    max_wait_ms = 285000,
    sandbox_mode = function(meta)
      local turn = meta["x-codex-turn-metadata"]
      local mode = type(turn) == "table" and turn.sandbox_mode or nil
      -- An external sandbox is around Codex itself, and so around pinsh too.
      return mode == "external-sandbox" and sandbox_modes.FULL_ACCESS or mode
    end,
    folder = { variable = "CODEX_HOME", default = "/.codex" },
    files = { "config.toml" },
    format = "toml",
    servers = "mcp_servers",
    add = { "mcp", "add", "pinsh", "--" },
    remove = { "mcp", "remove", "pinsh" },
    approve = 'add default_tools_approval_mode = "approve" under [mcp_servers.pinsh]',
    own_shell_off = "add shell_tool = false under [features]",
  },
  {
    name = "claude",
    title = "Claude Code",
    calls_itself = "^claude%-code",
    text_only = true,
    max_text_bytes = 40000,
    max_wait_ms = 1785000,
    folder = { variable = "CLAUDE_CONFIG_DIR", default = "" },
    files = { ".claude.json" },
    format = "jsonc",
    servers = "mcpServers",
    fields = { type = "stdio" },
    expands = "%${",
    add = { "mcp", "add", "--scope", "user", "pinsh", "--" },
    remove = { "mcp", "remove", "--scope", "user", "pinsh" },
    approve = 'add "mcp__pinsh" to permissions.allow in ~/.claude/settings.json',
    own_shell_off = 'add "Bash" to permissions.deny in ~/.claude/settings.json',
  },
  {
    name = "gemini",
    title = "Gemini CLI",
    calls_itself = "^gemini%-cli",
    checks_arguments = true,
    max_text_bytes = 39000,
    max_wait_ms = 585000,
    folder = { variable = "GEMINI_CLI_HOME", below = "/.gemini", default = "/.gemini" },
    files = { "settings.json" },
    format = "jsonc",
    servers = "mcpServers",
    expands = "%$[%w_{]",
    add = { "mcp", "add", "--scope", "user", "pinsh" },
    dashes_after_program = true,
    remove = { "mcp", "remove", "--scope", "user", "pinsh" },
    approve = 'add "trust": true to mcpServers.pinsh',
    own_shell_off = 'add "run_shell_command" to tools.exclude',
  },
  {
    name = "qwen",
    title = "Qwen Code",
    calls_itself = "^qwen%-c",
    text_only = true,
    checks_arguments = true,
    max_text_bytes = 24000,
    max_wait_ms = 585000,
    folder = { variable = "QWEN_HOME", default = "/.qwen" },
    files = { "settings.json" },
    format = "jsonc",
    servers = "mcpServers",
    fields = { alwaysLoadTools = true }, -- or the model has to search for the tools first
    expands = "%$[%w_{]",
    add = { "mcp", "add", "--scope", "user", "pinsh" },
    dashes_after_program = true,
    remove = { "mcp", "remove", "--scope", "user", "pinsh" },
    approve = 'add "trust": true to mcpServers.pinsh',
    own_shell_off = 'add "run_shell_command" and "monitor" to tools.disabled',
  },
  {
    name = "opencode",
    title = "opencode",
    calls_itself = "^opencode",
    max_text_bytes = 49000,
    max_text_lines = 1950,
    -- It has no max_wait_ms, as each progress report starts its time limit anew.
    folder = { variable = "XDG_CONFIG_HOME", below = "/opencode", default = "/.config/opencode" },
    files = { "opencode.json", "opencode.jsonc" },
    format = "jsonc",
    servers = "mcp",
    one_list = true,
    fields = { type = "local" },
    expands = "{%a+:",
    add = { "mcp", "add", "pinsh", "--" },
    ask = 'add "pinsh_*": "ask" under permission',
    own_shell_off = 'add "bash": "deny" under permission',
  },
}

---@type pinsh.ClientHabits
local UNKNOWN = {}

---@param name any from a `clientInfo`
---@return pinsh.ClientHabits
function clients.calling_itself(name)
  for _, client in ipairs(clients.ALL) do
    if type(name) == "string" and name:find(client.calls_itself) then
      return client
    end
  end
  return UNKNOWN
end

return clients
