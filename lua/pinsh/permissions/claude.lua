-- Claude Code's rules: `Bash(rm *)` under `permissions.deny` or `permissions.ask` of its settings files.
local Sources = require("pinsh.permissions.sources")
local env = require("pinsh.env")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local path = require("pinsh.path")
local rule = require("pinsh.permissions.rule")
local settings_folder = require("pinsh.settings_folder")
local strings = require("pinsh.strings")
local system = require("pinsh.core.system")
local tool_rules = require("pinsh.permissions.tool_rules")

local claude = { title = "Claude Code" }

local MANAGED = system.platform == "win32" and "C:/Program Files/ClaudeCode" or "/etc/claude-code"
local PARAMETERS = strings.set("command description timeout run_in_background dangerouslyDisableSandbox")

---@type pinsh.ToolRuleDialect
local DIALECT = {
  shells = strings.set("Bash PowerShell"),
  lists = { deny = { { "permissions", "deny" } }, ask = { { "permissions", "ask" } } },
  source_of = function(pattern)
    local parameter, value = pattern:match("^([%a_]+):(.*)")
    if PARAMETERS[parameter] and value ~= "*" then
      errors.raise("BAD_SYNTAX", "it is about a parameter of Claude Code's own tool")
    end
    -- `\*` is a plain star, so it is hidden as a NUL while the others become wildcards.
    pattern = pattern:gsub("\\([()\\*])", { ["("] = "(", [")"] = ")", ["\\"] = "\\", ["*"] = "\0" })
    return (rule.wildcard((pattern:gsub(" ?:%*$", " *"))):gsub("\0", "\\*"))
  end,
}

---@param root string of a repository
---@return string? folder the main checkout, if `root` is a linked worktree
local function main_checkout(root)
  local link = fs.type(root .. "/.git") == "file" and fs.read(root .. "/.git", 4096) or ""
  local main = path.slashed(link):match("^gitdir: (.*)/%.git/worktrees/")
  return main and path.resolve(main, root)
end

---@param sources pinsh.RuleSources
---@return pinsh.ClientRuleList[]
function claude.read(sources)
  local files = sources:list(MANAGED .. "/managed-settings.d", ".json")
  table.insert(files, MANAGED .. "/managed-settings.json")
  table.insert(files, settings_folder.of("claude") .. "/settings.json")
  local seen = {}
  -- The folder that Claude Code started in still counts after it has entered a worktree.
  for _, start in ipairs({ sources.workspace, env.get("CLAUDE_PROJECT_DIR") }) do
    local folders = Sources.project_folders(path.resolve(start))
    folders[#folders + 1] = main_checkout(folders[1])
    for _, folder in ipairs(folders) do
      if not seen[folder] then
        seen[folder] = true
        table.insert(files, folder .. "/.claude/settings.json")
        table.insert(files, folder .. "/.claude/settings.local.json")
      end
    end
  end
  return tool_rules.read(sources, files, DIALECT)
end

return claude
