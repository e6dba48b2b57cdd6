-- A command that is nowhere.
---@type pinsh.Rule
return {
  id = "not-installed",
  when = { output = "command not found" },
  fallback = true,
  hint = function(call, shell)
    local name, by_bash = require("helpers.missing").name(call, shell)
    local hint =
      "%s is neither in the pinned bash nor on PATH. dsh_env_doctor's check E.2 lists the tools that are missing"
    return by_bash and hint:format(name) or nil
  end,
}
