-- Git prints the bytes of a name that is not ASCII in octal, which no other command takes.
---@type pinsh.Rule
return {
  id = "git-quoted-names",
  when = { program = "git", output = { "\\30", "\\31", "\\32", "\\33", "\\34", "\\35", "\\36" } },
  hint = function(call)
    return require("helpers.git").quoted_name_hint(call)
  end,
}
