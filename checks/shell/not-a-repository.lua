-- Git ran in another directory than the agent believes.
---@type pinsh.Rule
return {
  id = "not-a-repository",
  when = { program = "git", failed = true, output = "not a git repository (or any" },
  hint = function(call, shell)
    return require("helpers.git").directory_hint(call, shell)
  end,
}
