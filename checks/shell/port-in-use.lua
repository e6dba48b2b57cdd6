-- The port that a server wanted is held by one of the session's own jobs.
---@type pinsh.Rule
return {
  id = "port-in-use",
  when = { failed = true, output = { "EADDRINUSE", "already in use", "each socket address" } },
  hint = function(call, shell)
    return require("helpers.jobs").port_hint(call, shell)
  end,
}
