-- A git that is stopped on Windows may not get to remove its lock, and then every later git refuses to work.
local HINT = "git's index.lock is still there, and blocks git. If no other git is running there, remove it: rm %s"

-- The exit codes of a timeout, a cancellation and job_kill.
local STOPPED = { [124] = true, [130] = true, [137] = true, [143] = true }

---@param folder? string
---@param shell pinsh.RuleShell
---@return string? lock of the repository that the folder is in
local function find_lock(folder, shell)
  local root = require("helpers.folders").nearest_with(".git", folder, shell)
  local lock = root and shell.file(root .. "/.git/index.lock")
  return lock and lock.type and lock.path or nil
end

---@type pinsh.Rule
return {
  id = "git-lock",
  when = { failed = true },
  hint = function(call, shell)
    if not STOPPED[call.exitCode] then
      return nil
    end
    -- Even a call that names no git may have run one, through a script.
    local lock = find_lock(call.cwd, shell)
    for _, command in ipairs(shell.commands()) do
      local folder =
        shell.file(command.program == "git" and command.words[1] == "-C" and command.words[2] or ".", command)
      lock = lock or find_lock(folder and folder.path, shell)
    end
    return lock and HINT:format(require("helpers.wording").quote(lock))
  end,
}
