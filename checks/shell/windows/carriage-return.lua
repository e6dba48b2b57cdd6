-- MSYS bash drops each CR from the code that it reads.
---@type pinsh.Rule
return {
  id = "carriage-return",
  when = { text = "\r" },
  hint = "This bash drops carriage returns from a command, even in quotes and here-documents. Write $'\\r' for one",
}
