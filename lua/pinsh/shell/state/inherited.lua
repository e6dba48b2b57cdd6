-- Keeps the variables that a shell has inherited out of its checkpoints, for as long as no command changes them. Any
-- of them may be a secret, whatever its name.
--
-- Bash can tell "unchanged" only by the value, which must lie neither in a file nor in a variable that a command sees.
-- So before each save the shell is sent, on its pipe, code that lists the variables from inside a function:
--
--   test "${GH_TOKEN@a}${GH_TOKEN-}" = x'ghp_...' && local -x GH_TOKEN=__pinsh_inherited
--   declare -p
--
-- Reading the checkpoint puts the value back, in memory. A restored shell keeps the one that it has inherited itself.
local checkpoint = require("pinsh.shell.state.checkpoint")
local env = require("pinsh.env")
local quote = require("pinsh.shell.quote")
local strings = require("pinsh.strings")
local syntax = require("pinsh.shell.syntax")

local inherited = {}

local PLACEHOLDER = "__pinsh_inherited"

-- Bash acts on a change to these, even a local one. None is a secret.
local ACTED_ON = strings.set([[
  COLUMNS EXECIGNORE FUNCNEST GLOBIGNORE GLOBSORT HOME HOSTFILE IFS IGNOREEOF LANG LINES MAIL MAILCHECK MAILPATH OLDPWD
  OPTIND PATH POSIXLY_CORRECT POSIX_PEDANTIC SHLVL TERM TERMCAP TERMINFO TEXTDOMAIN TEXTDOMAINDIR TZ]])

---@param name string
---@return boolean
local function can_be_shadowed(name)
  local is_bash_own = ACTED_ON[name] or name:find("^LC_") or name:find("^HIST") or name:find("^BASH_")
  return name:find("^[%a_][%w_]*$") ~= nil and checkpoint.is_restored(name) and not is_bash_own
end

-- The array __pinsh is shadowed too, as it holds this code and the last argument of the command.
local LISTING = [[__pinsh_list() { \builtin unset -f __pinsh_list; %s \builtin local __pinsh; \builtin declare -p; }
__pinsh_list]]
local SHADOW = [[\builtin test "${%s@a}${%s-}" = x%s && \builtin local -x %s=%s;]]

---@class pinsh.Inherited
---@field code string for the shell before each save
---@field private values table<string, string> by name
local Inherited = {}
Inherited.__index = Inherited

---@param variables table<string, string> a shell's environment
---@param changes? pinsh.EnvConfig those of the config
---@return pinsh.Inherited
function inherited.new(variables, changes)
  local values, shadows = {}, {}
  for name, value in pairs(variables) do
    -- Those that pinsh itself sets are cheaper to save than to compare.
    if can_be_shadowed(name) and (env.get(name) == value or changes and changes[name]) then
      values[name] = value
      table.insert(shadows, SHADOW:format(name, name, quote(value), name, PLACEHOLDER))
    end
  end
  local code = shadows[1] and LISTING:format(table.concat(shadows)) or ""
  return setmetatable({ code = code, values = values }, Inherited)
end

---Whether this is how a checkpoint that has been read gives a variable that is still the inherited one.
---@param item pinsh.Item
---@param variables table<string, string> a shell's environment
---@return boolean
function inherited.is_unchanged(item, variables)
  local value = variables[item.name]
  return value ~= nil and item.text == ("declare -x %s=%s"):format(item.name, quote(value))
end

---@private
---@param saved pinsh.Checkpoint changed in place
function Inherited:fill(saved)
  saved.variables = saved.variables:gsub('%f[^\n\0]declare %-x ([%w_]+)="' .. PLACEHOLDER .. '"\n', function(name)
    return self.values[name] and ("declare -x %s=%s\n"):format(name, quote(self.values[name]))
  end)
end

---A shell that exits cannot read its pipe, so that checkpoint has the values, until it is read and removed a moment
---later. This spells them as `fill` does.
---@private
---@param at_exit pinsh.Checkpoint changed in place
function Inherited:respell(at_exit)
  local lines = {}
  for index, item in ipairs(checkpoint.variables(at_exit)) do
    local value, text = self.values[item.name], item.text
    local head, word = text:match("^([^=]*=)(.*)")
    local assigned = value and head and syntax.read("_=" .. word).commands[1].assignments[1]
    lines[index] = (assigned and assigned.text == "_=" .. value and head .. quote(value) or text) .. "\n"
  end
  at_exit.variables = table.concat(lines)
end

---As `checkpoint.read`, with the inherited values in their places.
---@param folder pinsh.Folder
---@param stamp string
---@return pinsh.Checkpoint?
function Inherited:read_checkpoint(folder, stamp)
  local saved = checkpoint.read(folder, stamp)
  if saved and stamp ~= checkpoint.EXIT_STAMP then
    self:fill(saved)
  elseif saved and next(self.values) then
    self:respell(saved)
  end
  return saved
end

return inherited
