-- The session: where it runs, in which mode, and with which variables.
local context = require("pinsh.doctor.context")
local env = require("pinsh.env")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local git = require("pinsh.doctor.facts.git")
local home = require("pinsh.home")
local json = require("pinsh.json")
local path = require("pinsh.path")
local redact = require("pinsh.doctor.probe.redact")
local token = require("pinsh.core.token")
local uv = require("luv")

---@type table<string, pinsh.Fact>
local members = {}

members.platform = {
  names = true,
  observe = function(machine)
    return machine.context.platform
  end,
}

members.host = {
  names = true,
  observe = function(machine)
    return machine.context.host
  end,
}

members.sandbox_mode = {
  names = true,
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
  names = true,
  observe = function(machine)
    return machine.context.workspace
  end,
}

members.home = {
  names = true,
  observe = function()
    local folder = home.user()
    if not (folder and path.is_absolute(folder)) then
      folder = uv.os_homedir()
    end
    if not (folder and path.is_absolute(folder)) then
      errors.raise("E_PROBE_FAILED", "this user has no home folder")
    end
    return context.native(path.resolve(assert(folder)))
  end,
}

---@param value? string
---@param name string
---@return string?
local function conceal_variable(value, name)
  return value and redact.is_secret_variable(name) and redact.MASK or value
end

members.env = {
  params = { "string" },
  conceal = conceal_variable,
  vet = function(_, value, name)
    return conceal_variable(value, name)
  end,
  observe = function(machine, name)
    local variable = machine.context.variable
    -- Programs are looked up on the engine's own PATH, which on Windows also has another form than bash's.
    if not variable or name:upper() == "PATH" then
      return env.get(name)
    end
    local value = variable(name)
    return value ~= "" and value or nil
  end,
}

-- It is the run's input, not a fact of the machine, so no recording keeps it.
members.failure = {
  pure = true,
  observe = function(machine)
    return machine.context.failure
  end,
}

members.token = {
  observe = function()
    local described, problem = token.describe()
    return described or errors.raise("E_PROBE_FAILED", "the process token cannot be read: %s", problem)
  end,
}

---The folders that pinsh's own bash may run from.
members.payload_folders = {
  names = true,
  observe = function(machine)
    local cache, source = require("pinsh.payload.cache"), require("pinsh.payload.source")
    local folders = json.array()
    for _, folder in ipairs({ source.folder(machine.context.engine), table.unpack(cache.folders()) }) do
      if fs.type(folder) then
        table.insert(folders, context.native(folder))
      end
    end
    return folders
  end,
}

---Has pinsh's own bash run a subshell, as `git_bash_fork` does with Git's. It takes the copy that sessions start, if
---there is one.
members.payload_fork = {
  observe = function(machine)
    local cache, source = require("pinsh.payload.cache"), require("pinsh.payload.source")
    local verified, tree = errors.try(source.verify, machine.context.engine)
    if not verified then
      return nil
    end
    local bash = tree.source .. "/" .. tree.program
    for _, folder in ipairs(cache.folders()) do
      local copy = ("%s/runtime/%s/%s"):format(folder, tree.manifest.key, tree.program)
      if fs.same(copy, bash) then
        bash = copy
        break
      end
    end
    return git.try_fork(machine, bash)
  end,
}

---The engine's own fix as a line to paste, so that a check offers it exactly when there is a plan.
members.repair = {
  params = { "string" },
  observe = function(machine, id)
    return machine.context.repair(machine, id)
  end,
}

return { members = members }
