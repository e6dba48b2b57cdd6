-- Which of a host's tools the model is not offered.
local visibility = {}

---The host's tools that a mounted tool may stand in for.
---@param engine pinsh.Engine
---@param name string
---@return string[]
function visibility.replaced_by(engine, name)
  return name == "win_bash" and engine.mounted.win_bash and engine.config.shell.replacePwsh and { "pwsh" } or {}
end

---Pwsh is hidden only from a session that is offered win_bash, in a sandbox mode that lets win_bash run.
---@param engine pinsh.Engine
---@param offered string[] the tools that the session would be offered
---@param sandbox_mode? string
---@return string[]
function visibility.hidden(engine, offered, sandbox_mode)
  local shell = engine.mounted.win_bash --[[@as pinsh.Shell?]]
  for _, name in ipairs(offered) do
    if name == "win_bash" and shell and shell.serves(sandbox_mode) then
      return visibility.replaced_by(engine, name)
    end
  end
  return {}
end

return visibility
