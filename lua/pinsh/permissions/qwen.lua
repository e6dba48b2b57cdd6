-- Qwen Code's rules: `Bash(rm *)` under `permissions.deny`, `permissions.ask` or `tools.exclude` of its settings files.
local Sources = require("pinsh.permissions.sources")
local env = require("pinsh.env")
local regex = require("pinsh.permissions.regex")
local settings_folder = require("pinsh.settings_folder")
local strings = require("pinsh.strings")
local tool_rules = require("pinsh.permissions.tool_rules")

local qwen = { title = "Qwen Code" }

---@type pinsh.ToolRuleDialect
local DIALECT = {
  shells = strings.set("Bash Shell ShellTool run_shell_command"),
  lists = { deny = { { "permissions", "deny" }, { "tools", "exclude" } }, ask = { { "permissions", "ask" } } },
  -- A pattern without a star is a prefix, and each star after a space may also stand for no word at all.
  source_of = function(pattern)
    pattern = pattern:find("*", 1, true) and pattern:gsub(":%*", " *") or pattern .. " *"
    return (regex.escape(pattern):gsub(" \\%*", "( .*)?"):gsub("\\%*", ".*"))
  end,
}

---@param sources pinsh.RuleSources
---@return pinsh.ClientRuleList[]
function qwen.read(sources)
  return tool_rules.read(sources, {
    env.get("QWEN_CODE_SYSTEM_SETTINGS_PATH") or Sources.system_folder("qwen-code") .. "/settings.json",
    settings_folder.of("qwen") .. "/settings.json",
    sources.workspace .. "/.qwen/settings.json",
  }, DIALECT)
end

return qwen
