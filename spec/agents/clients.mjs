// How to run each real client against the scripted model, with nothing that calls out. `args` runs it without a
// terminal and with everything approved. `interactive` runs it as it comes, and `prompts` are what it then asks.
import { globSync, readFileSync } from "node:fs";

const QUIET = {
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
};
const CLAUDE_OFF = [
  "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
  "DISABLE_TELEMETRY",
  "DISABLE_ERROR_REPORTING",
  "DISABLE_AUTOUPDATER",
];
const OPENCODE_OFF = [
  "AUTOUPDATE",
  "MODELS_FETCH",
  "DEFAULT_PLUGINS",
  "LSP_DOWNLOAD",
  "CLAUDE_CODE",
  "EXTERNAL_SKILLS",
];

const commented = (settings) => `// my settings\n${JSON.stringify(settings, null, 2)}\n`;

/** Claude Code's screen does not show this. Its log gets to the server's channels once it has the list of tools. */
const claudeHasListedTools = (home) =>
  globSync(`${home}/.cache/claude-cli-nodejs/*/mcp-logs-pinsh/*`).some((log) =>
    readFileSync(log, "utf8").includes("Channel notifications"),
  );

export const CLIENTS = {
  codex: {
    program: "@openai/codex-linux-x64/vendor/x86_64-unknown-linux-musl/bin/codex",
    file: ".codex/config.toml",
    settings: (url) => `# my settings
model = "mock"
model_provider = "mock"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false

[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"

[features]
apps = false
plugins = false
remote_plugin = false
daemon_auto_start = false
daemon_updates = false
`,
    env: () => ({ MOCK_KEY: "dummy" }),
    args: (message, mode = "danger-full-access") => [
      ...["exec", "--skip-git-repo-check", "-s", mode],
      ...["-c", 'mcp_servers.pinsh.default_tools_approval_mode="approve"', message],
    ],
    interactive: (message) => [message],
    prompts: {
      trust: { shows: /Trust this folder\?/, choose: "Trust and continue" },
      call: { shows: /Server: pinsh.*outside the sandbox.*enter to submit/s, choose: "Allow once" },
    },
    pinsh: (name, args) => ({ namespace: "mcp__pinsh", name, args }),
    ownShell: (cmd) => ({ name: "exec_command", args: { cmd, yield_time_ms: 30000 } }),
  },
  claude: {
    program: "@anthropic-ai/claude-code-linux-x64/claude",
    file: ".claude.json",
    settings: () =>
      JSON.stringify({
        note: "my settings",
        hasCompletedOnboarding: true,
        customApiKeyResponses: { approved: ["dummy"] },
      }),
    env: (url) => ({
      ANTHROPIC_API_KEY: "dummy",
      ANTHROPIC_BASE_URL: url,
      ...Object.fromEntries(CLAUDE_OFF.map((name) => [name, "1"])),
    }),
    args: (message) => ["-p", message, "--permission-mode", "default", "--allowedTools", "mcp__pinsh,Bash"],
    // A message on its command line is sent without waiting for any server.
    interactive: () => [],
    takesMessage: (screen, home) => /^❯/m.test(screen) && claudeHasListedTools(home),
    prompts: {
      trust: { shows: /Trust this folder\?/, choose: "Yes, I trust" },
      // By default a model on Anthropic's side judges each call. Without that one, the user is asked.
      noJudge: { shows: /enter to stay in auto mode/ },
      call: { shows: /pinsh — .*Do you want to proceed\?/s, choose: "Yes" },
    },
    pinsh: (name, args) => ({ name: `mcp__pinsh__${name}`, args }),
    ownShell: (command) => ({ name: "Bash", args: { command, description: "Runs it" } }),
  },
  copilot: {
    program: "@github/copilot-linux-x64/copilot",
    file: ".copilot/mcp-config.json",
    settings: () => JSON.stringify({ note: "my settings", mcpServers: {} }),
    env: (url) => ({
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_MODEL: "mock",
    }),
    args: (message) => ["--allow-all-tools", "-p", message],
    interactive: (message) => ["-i", message],
    prompts: {
      trust: { shows: /Do you trust the files/, choose: "Yes" },
      call: { shows: /Do you want to use this tool\?/, choose: "Yes" },
    },
    pinsh: (name, args) => ({ name: `pinsh-${name}`, args }),
    ownShell: (command) => ({ name: "bash", args: { command, description: "Runs it" } }),
  },
  gemini: {
    program: "@google/gemini-cli/bundle/gemini.js",
    file: ".gemini/settings.json",
    settings: () =>
      commented({
        ...QUIET,
        security: { auth: { selectedType: "gemini-api-key" } },
        model: { name: "gemini-3-pro-preview" },
      }),
    env: (url) => ({ GEMINI_API_KEY: "dummy", GOOGLE_GEMINI_BASE_URL: url }),
    args: (message) => ["--skip-trust", "--approval-mode", "yolo", "-p", message],
    // A message on its command line would be sent before the folder is trusted, and so without any MCP tool.
    interactive: () => [],
    takesMessage: (screen) => /1 MCP server.*Type your message/s.test(screen),
    prompts: {
      trust: { shows: /Do you trust the files(?!.*is restarting)/s, choose: "Trust folder" },
      call: { shows: /Allow execution of MCP tool/, choose: "Allow once" },
    },
    pinsh: (name, args) => ({ name: `mcp_pinsh_${name}`, args }),
    ownShell: (command) => ({ name: "run_shell_command", args: { command } }),
  },
  qwen: {
    program: "@qwen-code/qwen-code/cli-entry.js",
    file: ".qwen/settings.json",
    settings: () =>
      commented({
        ...QUIET,
        security: { auth: { selectedType: "openai" } },
        memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false },
      }),
    env: (url) => ({ OPENAI_API_KEY: "dummy", OPENAI_BASE_URL: `${url}/v1`, OPENAI_MODEL: "mock" }),
    args: (message) => ["--approval-mode", "yolo", "-p", message],
    interactive: (message) => ["-i", message],
    prompts: { call: { shows: /Allow execution of MCP tool/, choose: "Yes, allow once" } },
    pinsh: (name, args) => ({ name: `mcp__pinsh__${name}`, args }),
    ownShell: (command) => ({ name: "run_shell_command", args: { command, is_background: false } }),
  },
  opencode: {
    program: "opencode-linux-x64/bin/opencode",
    file: ".config/opencode/opencode.json",
    settings: (url) =>
      commented({
        $schema: "https://opencode.ai/config.json",
        autoupdate: false,
        share: "disabled",
        model: "mock/mock",
        enabled_providers: ["mock"],
        provider: {
          mock: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: `${url}/v1`, apiKey: "dummy" },
            models: { mock: { tool_call: true } },
          },
        },
      }),
    env: () => ({
      OPENCODE_PURE: "1",
      npm_config_offline: "true",
      ...Object.fromEntries(OPENCODE_OFF.map((name) => [`OPENCODE_DISABLE_${name}`, "1"])),
    }),
    args: (message) => ["run", "--title", "t", message],
    interactive: (message) => ["--prompt", message],
    prompts: {},
    pinsh: (name, args) => ({ name: `pinsh_${name}`, args }),
    ownShell: (command) => ({ name: "bash", args: { command, description: "Runs it" } }),
  },
};
