-- The part of pinsh_busted that tries shell rules. The commands are judged, and never run.
local json = require("dkjson")
local path = require("pl.path")
local utils = require("pl.utils")

local rules = {}

---@class pinsh.TrialSettings
---@field output? string what the command printed; with this or `exitCode`, the result has `hints`
---@field exitCode? integer 1 if there is `output`
---@field platform? "windows"|"linux" this system unless given
---@field config? string a config file

local OPTIONS = { output = "--output", exitCode = "--exit-code", platform = "--platform", config = "--config" }

---@class pinsh.RuleTrial
---@field decision "allow"|"ask"|"deny"
---@field rule? string
---@field reason? string
---@field hints? { rule: string, text: string }[]

---@param executable string pinsh
---@param folder string of rules
---@return fun(command: string, settings?: pinsh.TrialSettings): pinsh.RuleTrial
function rules.judge(executable, folder)
  return function(command, settings)
    local argv = { executable, "rules", "check", "--json", "--rules", folder }
    for name, value in pairs(settings or {}) do
      table.insert(argv, (OPTIONS[name] or error("there is no setting " .. name, 2)) .. "=" .. value)
    end
    local line = utils.quote_arg(argv) .. " -- " .. utils.quote_arg(command)
    -- cmd.exe strips the first and the last quote of a line that starts with one.
    local _, _, stdout, stderr = utils.executeex(path.is_windows and "call " .. line or line)
    if stderr ~= "" then
      error(stderr, 2)
    end
    return assert(json.decode(stdout))
  end
end

return rules
