-- npm, pnpm and yarn run a package's scripts in cmd, whichever shell started them. Each first prints the script.
local HINT = "Unless it is told otherwise, %s runs a script in cmd, which does not know %s. "
  .. "Put npm_config_script_shell=bash before the command"

local SH_SYNTAX =
  { "^[%a_][%w_]*=%S*", "[&;] *([%a_][%w_]*=%S*)", "%f[%w]export [%w_]+", "%$[%a_({][%w_]*}?", "/dev/null" }

---@type pinsh.Rule
return {
  id = "script-in-cmd",
  when = { program = { "npm", "pnpm", "yarn", "npm.cmd", "pnpm.cmd", "yarn.cmd" }, output = { "> ", "$ " } },
  hint = function(call, shell)
    local is_set = shell.variable("npm_config_script_shell", call.command) or shell.text():find("script.shell")
    -- The line before the script's names the package, or yarn.
    local output = "\n" .. call.output
    local script = output:match("\n> [^\n]*\n> (%C+)") or output:match("\nyarn run v[^\n]*\n%$ (%C+)")
    if is_set or not script or script:find("cross%-env") then
      return nil
    end
    for _, pattern in ipairs(SH_SYNTAX) do
      local found = script:gsub('"[^"]*"', '""'):match(pattern)
      if found then
        return HINT:format(call.command.program, require("helpers.wording").excerpt(found))
      end
    end
  end,
}
