-- A program of another MSYS installation, such as the user's Git, started by its path.
---@type pinsh.Rule
return {
  id = "other-msys",
  when = { text = { "/usr/bin/", "\\usr\\bin\\" } },
  hint = function(_, shell)
    for _, command in ipairs(shell.commands()) do
      local program = command.file:find(".[/\\]usr[/\\]bin[/\\]") and shell.program(command.file, command)
      if program and program.foreign and not command.dialect then
        return require("helpers.spelling").other_msys((program.path:gsub("/", "\\")))
      end
    end
  end,
}
