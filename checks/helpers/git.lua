-- git's settings, as git itself reads them in the workspace.
local git = {}

---@class helpers.GitSetting
---@field scope string "system", "global", "local", "worktree" or "command"
---@field file? string
---@field key string its first and last parts in lower case
---@field value string

---The settings whose key matches, in config order, so that the last of a key is the one that counts.
---@param probe pinsh.Probe
---@param regexp string
---@return helpers.GitSetting[] settings none without git
---@return string? complaint what git said, if it cannot read its config
function git.settings(probe, regexp)
  local ran = probe.read({ "git", "config", "--null", "--show-origin", "--show-scope", "--get-regexp", regexp })
  local settings = {}
  for scope, origin, key, value in ran.stdout:gmatch("([^\0]*)\0([^\0]*)\0([^\0\n]*)\n?([^\0]*)\0") do
    table.insert(settings, { scope = scope, file = origin:match("^file:(.*)"), key = key, value = value })
  end
  -- 1 means that no key matched.
  return settings, ran.found and ran.exitCode > 1 and ran.stderr or nil
end

---As `settings`, without those that a later one overrides.
---@param probe pinsh.Probe
---@param regexp string
---@return helpers.GitSetting[] settings
---@return string? complaint
function git.effective(probe, regexp)
  local all, complaint = git.settings(probe, regexp)
  local last, effective = {}, {}
  for _, setting in ipairs(all) do
    last[setting.key] = setting
  end
  for _, setting in ipairs(all) do
    if last[setting.key] == setting then
      table.insert(effective, setting)
    end
  end
  return effective, complaint
end

---The option of `git config` for the file that has a setting. An included file is reached only by its name, and git
---names a repository's own files relative to its top folder.
---@param probe pinsh.Probe
---@param setting { scope: string, file: string? }
---@return string
function git.file_option(probe, setting)
  local absolute = setting.file and setting.file:find("^%a?:?[/\\]")
  return absolute and "--file " .. probe.quote(setting.file) or "--" .. setting.scope
end

---The command that removes a setting, or shows where it comes from if no file has it.
---@param probe pinsh.Probe
---@param setting helpers.GitSetting
---@return string
function git.removal(probe, setting)
  local key = setting.key:find("^[%w.]+$") and setting.key or probe.quote(setting.key)
  if setting.scope == "command" then
    return "git config --show-origin --get " .. key
  end
  return ("git config %s --unset-all %s"):format(git.file_option(probe, setting), key)
end

---@param probe pinsh.Probe
---@return pinsh.Output output the folder of the workspace's repository, or why git cannot use it
function git.open_repository(probe)
  return probe.read({ "git", "rev-parse", "--absolute-git-dir" })
end

---@param probe pinsh.Probe
---@return string[] urls of the workspace's remotes
function git.remotes(probe)
  local urls = {}
  for index, setting in ipairs((git.settings(probe, [[^remote\..*\.(push)?url$]]))) do
    urls[index] = setting.value
  end
  return urls
end

return git
