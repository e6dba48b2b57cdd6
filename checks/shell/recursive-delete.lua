-- Asks before a recursive delete of a root, a drive, the home, the workspace, or a folder above those.
---@type pinsh.Rule
return {
  id = "recursive-delete",
  when = { program = { "rm", "find", "rd", "rmdir", "del", "erase", "remove-item", "ri" } },
  ask = function(call, shell)
    return require("helpers.deletes").disaster(call, shell)
  end,
}
