-- The Store's stub exits with 9009, of which bash keeps the low byte. Its message is localised, or absent.
---@type pinsh.Rule
return {
  id = "store-python",
  when = { program = { "python", "python3" }, exitCode = 9009 % 256 },
  fallback = true,
  hint = "this python is the Microsoft Store's stub. Try py, or run dsh_env_doctor's check E.5",
}
