-- The clients that `pinsh setup` knows: where each keeps its servers, and what pinsh's entry needs there.
local clients = {}

---@class pinsh.SetupClient
---@field name string of its program
---@field title string
---@field folder { variable: string, below?: string, default: string } of its settings: the variable's, or else in `~`
---@field files string[] the first of these that exists in the folder, or else the first
---@field format "jsonc"|"toml"
---@field servers string the key above each server's entry
---@field one_list? boolean the entry's `command` holds the arguments too
---@field fields? table<string, any> the rest of a new entry
---@field expands? string a pattern for what it would replace in the entry's strings
---@field names_its_mode? boolean it tells pinsh its sandbox mode with each call
---@field approve? string how to let pinsh's tools run without asking
---@field ask? string how to make it ask, for a client that by default does not
---@field own_shell_off string

---@type pinsh.SetupClient[]
clients.ALL = {
  {
    name = "codex",
    title = "Codex",
    names_its_mode = true,
    folder = { variable = "CODEX_HOME", default = "/.codex" },
    files = { "config.toml" },
    format = "toml",
    servers = "mcp_servers",
    approve = 'add default_tools_approval_mode = "approve" under [mcp_servers.pinsh]',
    own_shell_off = "add shell_tool = false under [features]",
  },
  {
    name = "claude",
    title = "Claude Code",
    folder = { variable = "CLAUDE_CONFIG_DIR", default = "" },
    files = { ".claude.json" },
    format = "jsonc",
    servers = "mcpServers",
    fields = { type = "stdio" },
    expands = "%${",
    approve = 'add "mcp__pinsh" to permissions.allow in ~/.claude/settings.json',
    own_shell_off = 'add "Bash" to permissions.deny in ~/.claude/settings.json',
  },
  {
    name = "gemini",
    title = "Gemini CLI",
    folder = { variable = "GEMINI_CLI_HOME", below = "/.gemini", default = "/.gemini" },
    files = { "settings.json" },
    format = "jsonc",
    servers = "mcpServers",
    expands = "%$[%w_{]",
    approve = 'add "trust": true to mcpServers.pinsh',
    own_shell_off = 'add "run_shell_command" to tools.exclude',
  },
  {
    name = "qwen",
    title = "Qwen Code",
    folder = { variable = "QWEN_HOME", default = "/.qwen" },
    files = { "settings.json" },
    format = "jsonc",
    servers = "mcpServers",
    fields = { alwaysLoadTools = true }, -- or the model has to search for the tools first
    expands = "%$[%w_{]",
    approve = 'add "trust": true to mcpServers.pinsh',
    own_shell_off = 'add "run_shell_command" and "monitor" to tools.disabled',
  },
  {
    name = "opencode",
    title = "opencode",
    folder = { variable = "XDG_CONFIG_HOME", below = "/opencode", default = "/.config/opencode" },
    files = { "opencode.json", "opencode.jsonc" },
    format = "jsonc",
    servers = "mcp",
    one_list = true,
    fields = { type = "local" },
    expands = "{%a+:",
    ask = 'add "pinsh_*": "ask" under permission',
    own_shell_off = 'add "bash": "deny" under permission',
  },
}

return clients
