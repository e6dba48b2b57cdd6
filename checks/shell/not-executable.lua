-- A script that lacks its execute bit.
---@type pinsh.Rule
return {
  id = "not-executable",
  when = { platform = "linux", output = ": Permission denied" },
  hint = function(call, shell)
    return require("helpers.missing").not_executable_hint(call, shell)
  end,
}
