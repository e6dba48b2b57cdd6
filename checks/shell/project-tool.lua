-- A tool that the project has installed, and that only npm's scripts have on PATH.
---@type pinsh.Rule
return {
  id = "project-tool",
  when = { output = "command not found" },
  hint = function(call, shell)
    return require("helpers.missing").project_tool_hint(call, shell)
  end,
}
