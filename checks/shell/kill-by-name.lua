-- Asks before processes are ended by a name that the agent's host, or pinsh, runs under.
---@type pinsh.Rule
return {
  id = "kill-by-name",
  when = { program = { "pkill", "killall", "kill", "taskkill", "tskill", "wmic", "stop-process", "spps" } },
  ask = function(call, shell)
    return require("helpers.kills").disaster(call, shell)
  end,
}
