-- cmd reads the arguments of a batch file as code. MSYS puts quotes only around one that has a space.
local HINT = "cmd reads a batch file's arguments, so it took the %s in %s as its own syntax. %s"

---@type pinsh.Rule
return {
  id = "batch-argument",
  when = { text = { ".cmd", ".bat", ".CMD", ".BAT" } },
  hint = function(_, shell)
    local wording = require("helpers.wording")
    for _, command in ipairs(shell.commands()) do
      local stem, ending = command.file:match("^(.+)%.(%a+)$")
      if not command.dialect and stem and (ending:lower() == "cmd" or ending:lower() == "bat") then
        for _, argument in ipairs(command.arguments) do
          local special = not argument.text:find('[%s"\0]') and argument.text:match("[%^&|<>]")
          if special then
            -- npm and others put a script for bash beside each batch file.
            local advice = shell.program(stem, command) and ("Run %s instead."):format(wording.quote(stem))
              or ("Pass it in a variable, with its quotes: ARG=%s %s %%ARG%%"):format(
                wording.quote('"' .. wording.head(argument.text) .. '"'),
                wording.quote(command.file)
              )
            return HINT:format(special, wording.excerpt(argument.text), advice)
          end
        end
      end
    end
  end,
}
