-- A Windows program with a plain `main` gets its arguments in the system's code page, with ? for what that lacks.
local HINT = "%s gets its arguments in code page %d, not UTF-8, so %s did not arrive as written. Pass such text %s"
local NOT_ASCII = "[\128-\255]"

-- Other programs get the general advice.
local ADVICE = { curl = "through `stdin`, with --data-binary @-, and percent-encode it in a URL." }

---@type pinsh.Rule
return {
  id = "narrow-argument",
  when = {},
  hint = function(_, shell)
    if not shell.text():find(NOT_ASCII) then
      return nil
    end
    for _, command in ipairs(shell.commands()) do
      for _, argument in ipairs(command.arguments) do
        -- A file's name needs no particular encoding, and one that is lost gets an error of its own.
        local is_text = argument.raw:find(NOT_ASCII) and not (shell.file(argument.text, command) or {}).type
        local code_page = is_text and not command.wrapper and shell.codePage(command.file, command)
        if code_page then
          local advice = ADVICE[command.program] or "through `stdin` or a file."
          return HINT:format(command.program, code_page, require("helpers.wording").excerpt(argument.raw), advice)
        end
      end
    end
  end,
}
