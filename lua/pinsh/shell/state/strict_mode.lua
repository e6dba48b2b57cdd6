-- `pipefail` and IFS lapse with a call that has set -e or -u, as `set -euo pipefail; IFS=$'\n\t'` heads a script.
local checkpoint = require("pinsh.shell.state.checkpoint")
local strings = require("pinsh.strings")

local strict_mode = {}

---What the two were before such a call.
---@class pinsh.Lapse
---@field pipefail boolean
---@field ifs? string its declaration, unless it was unset

---@param effects pinsh.Effects of a call's text
---@param flags string its shell's $- as it ended
---@return boolean
function strict_mode.was_set(effects, flags)
  return effects.options.errexit or effects.options.nounset or flags:find("[eu]") ~= nil
end

---@param before pinsh.Checkpoint
---@return pinsh.Lapse
function strict_mode.lapse_to(before)
  local lapse = { pipefail = before.options:find("pipefail", 1, true) ~= nil }
  for _, item in ipairs(checkpoint.variables(before)) do
    lapse.ifs = item.name == "IFS" and item.text or lapse.ifs
  end
  return lapse
end

---@param lapse pinsh.Lapse
---@return string code for a shell that has lived on
function strict_mode.code(lapse)
  local declaration = lapse.ifs and "; \\builtin " .. lapse.ifs or ""
  return ("\\builtin set %so pipefail; \\builtin unset -v IFS%s"):format(lapse.pipefail and "-" or "+", declaration)
end

---@param lapse pinsh.Lapse
---@param saved pinsh.Checkpoint changed in place
function strict_mode.apply(lapse, saved)
  local lines = { lapse.ifs and lapse.ifs .. "\n" }
  for _, item in ipairs(checkpoint.variables(saved)) do
    if item.name ~= "IFS" then
      table.insert(lines, item.text .. "\n")
    end
  end
  saved.variables = table.concat(lines)
  local options = strings.words((saved.options:gsub("pipefail", ""):gsub(":", " ")))
  table.insert(options, lapse.pipefail and "pipefail" or nil)
  table.sort(options)
  saved.options = table.concat(options, ":")
end

return strict_mode
