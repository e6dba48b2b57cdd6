-- Bash expands the variables in PowerShell code that stands in double quotes.

-- Bash has no variables of these names, or means something else by them.
local OWN_VARIABLES = " _ args env error false lastexitcode matches null pid profile psitem psversiontable true "

---@param name string
---@param words pinsh.WrittenWord[]
---@param shell pinsh.RuleShell
---@return boolean
local function is_bash_variable(name, words, shell)
  for _, word in ipairs(words) do
    if word.raw == name or word.raw:sub(1, #name + 1) == name .. "=" then
      return true
    end
  end
  return name ~= "_" and shell.variable(name) ~= nil
end

---@type pinsh.Rule
return {
  id = "expanded-powershell",
  when = { program = { "powershell", "pwsh" }, text = "$" },
  hint = function(_, shell)
    local words = shell.words()
    for _, word in ipairs(words) do
      local code = (word.program == "pwsh" or word.program == "powershell") and word.text or ""
      for name, after in code:gmatch("\0([^\0]*)\0()") do
        local is_assigned = code:find("^ ?= ?[^=]", after) or code:find("^ in ", after)
        local is_powershell = name ~= "" and (is_assigned or OWN_VARIABLES:find(" " .. name:lower() .. " ", 1, true))
        if is_powershell and not is_bash_variable(name, words, shell) then
          return ("bash expanded $%s before PowerShell saw it. Put PowerShell's code in single quotes"):format(name)
        end
      end
    end
  end,
}
