-- Keeps the secrets that a shell has inherited out of its checkpoints, for as long as no command changes them.
--
-- Bash can tell "unchanged" only by the value, which must lie neither in a file nor in a variable that a command sees.
-- So before each save the shell is sent, on its pipe, code that lists the variables from inside a function:
--
--   test "${GH_TOKEN@a}${GH_TOKEN-}" = x'ghp_...' && local -x GH_TOKEN=__pinsh_inherited
--   declare -p
--
-- Reading the checkpoint puts the value back, in memory. A restored shell keeps the one that it has inherited itself.
local checkpoint = require("pinsh.shell.state.checkpoint")
local quote = require("pinsh.shell.quote")
local secret_variables = require("pinsh.shell.safety.secret_variables")
local syntax = require("pinsh.shell.syntax")

local inherited_secrets = {}

local PLACEHOLDER = "__pinsh_inherited"

-- The array __pinsh is shadowed too, as it holds this code and the last argument of the command.
local LISTING = [[__pinsh_list() { \builtin unset -f __pinsh_list; %s \builtin local __pinsh; \builtin declare -p; }
__pinsh_list]]
local SHADOW = [[\builtin test "${%s@a}${%s-}" = x%s && \builtin local -x %s=%s;]]

---@class pinsh.InheritedSecrets
---@field code string for the shell before each save; empty if it has no secrets
---@field private values table<string, string> by name
local InheritedSecrets = {}
InheritedSecrets.__index = InheritedSecrets

---@param variables table<string, string> a shell's environment
---@param config pinsh.ShellConfig
---@return pinsh.InheritedSecrets
function inherited_secrets.new(variables, config)
  local values, shadows = {}, {}
  for name, value in pairs(variables) do
    if name:find("^[%a_][%w_]*$") and secret_variables.has_any(name, value, config) then
      values[name] = value
      table.insert(shadows, SHADOW:format(name, name, quote(value), name, PLACEHOLDER))
    end
  end
  local code = shadows[1] and LISTING:format(table.concat(shadows)) or ""
  return setmetatable({ code = code, values = values }, InheritedSecrets)
end

---Whether this is how a checkpoint that has been read gives a secret that is still the inherited one.
---@param item pinsh.Item
---@param inherited table<string, string>
---@return boolean
function inherited_secrets.is_unchanged(item, inherited)
  local value = inherited[item.name]
  return value ~= nil and item.text == ("declare -x %s=%s"):format(item.name, quote(value))
end

---@private
---@param saved pinsh.Checkpoint changed in place
function InheritedSecrets:fill(saved)
  for name, value in pairs(self.values) do
    local _, last = saved.variables:find(('declare -x %s="%s"\n'):format(name, PLACEHOLDER), 1, true)
    if last then
      saved.variables = saved.variables:sub(1, last - #PLACEHOLDER - 3) .. quote(value) .. saved.variables:sub(last)
    end
  end
end

---A shell that exits cannot read its pipe, so that checkpoint has the values, until it is read and removed a moment
---later. This spells them as `fill` does.
---@private
---@param at_exit pinsh.Checkpoint changed in place
function InheritedSecrets:respell(at_exit)
  local lines = {}
  for index, item in ipairs(checkpoint.variables(at_exit)) do
    local value, text = self.values[item.name], item.text
    local head, word = text:match("^([^=]*=)(.*)")
    local assigned = value and head and syntax.read("_=" .. word).commands[1].assignments[1]
    lines[index] = (assigned and assigned.text == "_=" .. value and head .. quote(value) or text) .. "\n"
  end
  at_exit.variables = table.concat(lines)
end

---As `checkpoint.read`, with the secrets in their places.
---@param folder pinsh.Folder
---@param stamp string
---@return pinsh.Checkpoint?
function InheritedSecrets:read_checkpoint(folder, stamp)
  local saved = checkpoint.read(folder, stamp)
  if saved and stamp ~= checkpoint.EXIT_STAMP then
    self:fill(saved)
  elseif saved and next(self.values) then
    self:respell(saved)
  end
  return saved
end

return inherited_secrets
