-- The session: where it runs, in which mode, and with which variables.
local context = require("pinsh.doctor.context")
local env = require("pinsh.env")
local errors = require("pinsh.errors")
local path = require("pinsh.path")
local redact = require("pinsh.doctor.probe.redact")
local token = require("pinsh.core.token")
local uv = require("luv")

---@type table<string, pinsh.Fact>
local members = {}

members.platform = {
  observe = function(machine)
    return machine.context.platform
  end,
}

members.host = {
  observe = function(machine)
    return machine.context.host
  end,
}

members.sandbox_mode = {
  observe = function(machine)
    return machine.context.sandboxMode
  end,
}

members.confined = {
  observe = function(machine)
    return context.is_confined(machine.sandbox_mode())
  end,
}

members.workspace = {
  observe = function(machine)
    return machine.context.workspace
  end,
}

members.home = {
  observe = function(machine)
    -- Git and Git Bash follow HOME on Windows too, where it is set.
    local home = machine.env("HOME")
    home = home and path.is_absolute(home) and home or uv.os_homedir()
    if not (home and path.is_absolute(home)) then
      errors.raise("E_PROBE_FAILED", "this user has no home folder")
    end
    return context.native(path.resolve(assert(home)))
  end,
}

members.env = {
  params = { "string" },
  conceal = function(value, name)
    -- A variable's name often goes on after the telling word, as in GH_TOKEN_2.
    for past in name:gmatch("%w()%f[%W]") do
      if value and redact.is_secret(name:sub(1, past - 1)) then
        return redact.MASK
      end
    end
    return value
  end,
  observe = function(_, name)
    return env.get(name)
  end,
}

members.token = {
  observe = function()
    local described, problem = token.describe()
    return described or errors.raise("E_PROBE_FAILED", "the process token cannot be read: %s", problem)
  end,
}

return { members = members }
