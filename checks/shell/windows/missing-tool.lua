-- A tool that the payload lacks, but that the user's Git has, or that one line installs.
local INSTALL_LINES = { jq = "winget install jqlang.jq" }

-- Git has these as Windows programs, which run from any shell.
local NATIVE_FOLDERS = { "ucrt64/bin", "mingw64/bin", "clangarm64/bin" }

---@param name string
---@param root string of Git for Windows
---@param shell pinsh.RuleShell
---@return string? hint
local function in_git(name, root, shell)
  for _, folder in ipairs(NATIVE_FOLDERS) do
    local file = shell.file(("%s/%s/%s.exe"):format(root, folder, name))
    if file and file.type then
      return ("Git for Windows has %s. Run it as: %s ..."):format(name, require("helpers.wording").quote(file.path))
    end
  end
  local file = shell.file(("%s/usr/bin/%s.exe"):format(root, name))
  if file and file.type then
    return require("helpers.spelling").other_msys((file.path:gsub("/", "\\")))
  end
end

---@type pinsh.Rule
return {
  id = "missing-tool",
  when = { output = { "command not found", "env: " } },
  hint = function(call, shell)
    local name, by_bash = require("helpers.missing").name(call, shell)
    if not name or require("helpers.spelling").advice(name, by_bash, shell) then
      return nil
    end
    for _, git in ipairs(shell.installs("git")) do
      local folder = git.folder:gsub("\\", "/")
      local hint = in_git(name, folder .. "/..", shell) or in_git(name, folder .. "/../..", shell)
      if hint then
        return hint
      end
    end
    local line = INSTALL_LINES[name]
    return line and ("%s is not installed. Ask the user before you install it with: %s"):format(name, line)
  end,
}
