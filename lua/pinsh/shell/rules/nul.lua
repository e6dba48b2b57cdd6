-- `2>nul` is cmd's spelling. Bash makes a real file of that name, which Explorer and most programs cannot delete.
local fs = require("pinsh.fs")
local path = require("pinsh.path")

local nul = {}

local REMOVED = "Here `%s` is a file, not a device, so the one that this made was removed. Redirect to /dev/null."

---@param commands pinsh.SimpleCommand[]
---@return string? name as it was written
local function redirected_name(commands)
  for _, command in ipairs(commands) do
    for _, redirection in ipairs(command.redirections) do
      if redirection.target.text:lower() == "nul" and not redirection.operator:find("^<<") then
        return redirection.target.text
      end
    end
  end
end

---@param commands pinsh.SimpleCommand[]
---@param start_cwd string
---@return (fun(cwd: string): string?)? remove for after the command, if it redirects to nul; gives a notice
function nul.watch(commands, start_cwd)
  local name = redirected_name(commands)
  if not name then
    return nil
  end
  local existed, started = fs.lstat(path.literal(start_cwd .. "/" .. name)), os.time()
  return function(cwd)
    local removed = false
    for _, folder in ipairs({ start_cwd, cwd }) do
      local file = path.literal(folder .. "/" .. name)
      local stat = fs.lstat(file)
      -- Nobody looked beforehand in a folder that the command moved to, so there the file's age has to tell.
      local has_moved = not fs.same_place(folder, start_cwd)
      local new = stat and (has_moved and stat.birthtime.sec >= started or not has_moved and not existed)
      removed = new and fs.unlink(file) or removed
    end
    return removed and REMOVED:format(name) or nil
  end
end

return nul
