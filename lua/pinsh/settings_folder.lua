-- Where each agent client keeps its user's settings.
local env = require("pinsh.env")
local home = require("pinsh.home")
local path = require("pinsh.path")
local system = require("pinsh.core.system")
local uv = require("luv")

local settings_folder = {}

---@type table<string, { default: string, variable?: string, below?: string }> in `~`, or below the variable's folder
local FOLDERS = {
  codex = { default = "/.codex", variable = "CODEX_HOME" },
  claude = { default = "/.claude", variable = "CLAUDE_CONFIG_DIR" },
  [".claude.json"] = { default = "", variable = "CLAUDE_CONFIG_DIR" },
  gemini = { default = "/.gemini", variable = "GEMINI_CLI_HOME", below = "/.gemini" },
  qwen = { default = "/.qwen", variable = "QWEN_HOME" },
  opencode = { default = "/.config/opencode", variable = "XDG_CONFIG_HOME", below = "/opencode" },
  copilot = { default = "/.copilot", variable = "COPILOT_HOME" },
  cursor = { default = "/.cursor" },
  vscode = system.platform == "win32"
      and { default = "/AppData/Roaming/Code/User", variable = "APPDATA", below = "/Code/User" }
    or { default = "/.config/Code/User", variable = "XDG_CONFIG_HOME", below = "/Code/User" },
}

---On Windows the clients go by the profile, whatever HOME says.
---@return string
function settings_folder.home()
  return path.resolve(uv.os_homedir() or "/")
end

---@param name string a client's, or ".claude.json" for the folder of that file, which is not Claude Code's own
---@return string
function settings_folder.of(name)
  local folder = FOLDERS[name]
  local chosen = folder.variable and env.get(folder.variable)
  return path.resolve(
    chosen and home.expand(chosen) .. (folder.below or "") or settings_folder.home() .. folder.default
  )
end

return settings_folder
