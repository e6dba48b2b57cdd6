-- A command that is there, in a spelling or a folder that bash does not try.
---@type pinsh.Rule
return {
  id = "command-not-found",
  when = { output = { "command not found", "env: ", "is not recognized" } },
  hint = function(call, shell)
    local name, by_bash = require("helpers.missing").name(call, shell)
    return name and require("helpers.spelling").advice(name, by_bash, shell)
  end,
}
