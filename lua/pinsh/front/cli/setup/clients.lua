-- The clients that `pinsh setup` knows: where each keeps its servers, and what pinsh's entry needs there.
local strings = require("pinsh.strings")

local clients = {}

---@class pinsh.SetupClient
---@field name string
---@field title string
---@field program? string its command, if that is not its name
---@field folder? string the name of its servers' folder in settings_folder.lua, if that is not its name
---@field files string[] those that it reads servers from
---@field servers string the key above each server's entry
---@field one_list? boolean the entry's `command` holds the arguments too
---@field fields? pinsh.EntryField[] the rest of the entry
---@field expands? string a pattern for what it would replace in the entry's strings
---@field has_hook? boolean
---@field names_its_mode? boolean it tells pinsh its sandbox mode with each call
---@field approve? string how to let pinsh's tools run without asking
---@field ask? string how to make it ask, for a client that by default does not
---@field own_shell_off? string

---A field is added if the entry lacks it.
---@class pinsh.EntryField
---@field keys string[]
---@field value any
---@field extends? boolean it is a list, whose items are also added to one that is there
---@field unless? string another field, with which the user has already made this choice

-- Codex gives a server only a few variables and those that the entry names, while its own shell gets nearly all.
local PASSED_BY_CODEX = strings.words([[
  SSH_AUTH_SOCK SSH_AGENT_PID GIT_SSH GIT_SSH_COMMAND
  HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy
  SSL_CERT_FILE SSL_CERT_DIR CURL_CA_BUNDLE GIT_SSL_CAINFO NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE
  JAVA_HOME MAVEN_HOME GRADLE_USER_HOME ANDROID_HOME DOTNET_ROOT
  VIRTUAL_ENV CONDA_PREFIX CONDA_DEFAULT_ENV PYENV_ROOT PYTHONPATH PIP_INDEX_URL
  NODE_OPTIONS NVM_DIR NVM_HOME NVM_SYMLINK PNPM_HOME VOLTA_HOME
  GOROOT GOPATH GOPROXY GOPRIVATE GOFLAGS CARGO_HOME RUSTUP_HOME
  CC CXX INCLUDE LIB LIBPATH LD_LIBRARY_PATH PKG_CONFIG_PATH VCPKG_ROOT
  XDG_CONFIG_HOME XDG_STATE_HOME CODEX_HOME PINSH_HOME
]])

---Turns Codex's own prompt for a tool off. It shows only the start of a command, and pinsh asks with all of it.
---@param tool string
---@return pinsh.EntryField
local function no_prompt_from_codex(tool)
  return { keys = { "tools", tool, "approval_mode" }, value = "approve", unless = "default_tools_approval_mode" }
end

---@type pinsh.SetupClient[]
clients.ALL = {
  {
    name = "codex",
    title = "Codex",
    files = { "config.toml" },
    servers = "mcp_servers",
    fields = {
      { keys = { "env_vars" }, value = PASSED_BY_CODEX, extends = true },
      no_prompt_from_codex("win_bash"),
      no_prompt_from_codex("job_input"),
      no_prompt_from_codex("job_kill"),
    },
    names_its_mode = true,
    own_shell_off = "add shell_tool = false under [features]",
  },
  {
    name = "claude",
    title = "Claude Code",
    folder = ".claude.json",
    files = { ".claude.json" },
    servers = "mcpServers",
    -- Without alwaysLoad, the model has to search for the tools first.
    fields = { { keys = { "type" }, value = "stdio" }, { keys = { "alwaysLoad" }, value = true } },
    expands = "%${",
    has_hook = true,
    approve = 'add "mcp__pinsh" to permissions.allow in ~/.claude/settings.json',
    own_shell_off = 'add "Bash" and "PowerShell" to permissions.deny in ~/.claude/settings.json',
  },
  {
    name = "gemini",
    title = "Gemini CLI",
    files = { "settings.json" },
    servers = "mcpServers",
    expands = "%$[%w_{]",
    approve = 'add "trust": true to mcpServers.pinsh',
    own_shell_off = 'add "run_shell_command" to tools.exclude',
  },
  {
    name = "qwen",
    title = "Qwen Code",
    files = { "settings.json" },
    servers = "mcpServers",
    fields = { { keys = { "alwaysLoadTools" }, value = true } },
    expands = "%$[%w_{]",
    approve = 'add "trust": true to mcpServers.pinsh',
    own_shell_off = 'add "run_shell_command" and "monitor" to tools.disabled',
  },
  {
    name = "opencode",
    title = "opencode",
    files = { "opencode.json", "opencode.jsonc", "config.json" },
    servers = "mcp",
    one_list = true,
    fields = { { keys = { "type" }, value = "local" } },
    expands = "{%a+:",
    ask = 'add "pinsh_*": "ask" under permission',
    own_shell_off = 'add "bash": "deny" under permission',
  },
  {
    name = "copilot",
    title = "Copilot CLI",
    files = { "mcp-config.json" },
    servers = "mcpServers",
    fields = { { keys = { "type" }, value = "local" }, { keys = { "tools" }, value = { "*" } } },
    expands = "%$[%w_{]",
    approve = "start it with --allow-tool pinsh",
    own_shell_off = "start it with --deny-tool shell",
  },
  {
    name = "vscode",
    title = "VS Code",
    program = "code",
    files = { "mcp.json" },
    servers = "servers",
    fields = { { keys = { "type" }, value = "stdio" } },
    expands = "%${",
  },
  {
    name = "cursor",
    title = "Cursor",
    files = { "mcp.json" },
    servers = "mcpServers",
    fields = { { keys = { "type" }, value = "stdio" } },
    expands = "%${",
  },
}

return clients
