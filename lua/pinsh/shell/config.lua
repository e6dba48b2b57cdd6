-- The `shell` section of the config.

---@class pinsh.ShellConfig
---@field timeoutMs integer
---@field maxTextBytes? integer
---@field maxStdoutBytes? integer
---@field maxStderrBytes? integer
---@field maxSpillBytes integer
---@field enableRunInBackground boolean
---@field restoreState boolean
---@field stopByInjection boolean
---@field syncWithLiangShen boolean
---@field replacePwsh boolean
---@field description? string
---@field startup? string
---@field yieldMs? integer
---@field rules? string[]
---@field disable? string[]
---@field env? pinsh.EnvConfig
---@field secrets? boolean|string[]
---@field rescue boolean
---@field log? string

---@return pinsh.Schema
local function integer(default, minimum, maximum, description)
  return { type = "integer", default = default, minimum = minimum, maximum = maximum, description = description }
end

---@return pinsh.Schema
local function on_by_default(description)
  return { type = "boolean", default = true, description = description }
end

---@type pinsh.Schema
return {
  type = "object",
  additionalProperties = false,
  default = {},
  properties = {
    timeoutMs = integer(300000, 1000, 3600000, "The longest that one call may run."),
    -- These three have their defaults in budget.lua, as it matters which of them were set.
    maxTextBytes = integer(nil, 1024, 2097152, "The most text that the model gets from a call; 24000 by default."),
    maxStdoutBytes = integer(nil, 1024, 1048576, "How much of the end of stdout a result has; 131072 by default."),
    maxStderrBytes = integer(nil, 1024, 524288, "How much of the end of stderr a result has; 32768 by default."),
    maxSpillBytes = integer(268435456, 0, 1 << 40, "The most of one stream that is saved to a file."),
    enableRunInBackground = on_by_default("Offer background jobs, where the host can keep them."),
    restoreState = on_by_default("Give a new shell the state and temp files of the one that ended."),
    stopByInjection = on_by_default("On Windows, a stop starts a thread in each native program to ask it to end."),
    syncWithLiangShen = on_by_default("Register only where the host declares the agent preset liangshen."),
    replacePwsh = on_by_default("Hide the host's pwsh tool from sessions that win_bash serves."),
    yieldMs = integer(nil, 1, 3600000, "After this long, a call that gives no timeoutMs goes on as a job."),
    startup = { type = "string", description = "Bash that runs once in each clean shell." },
    rules = { type = "array", items = { type = "string" }, description = "More folders of rules. A later id wins." },
    disable = { type = "array", items = { type = "string" }, description = "The ids of rules to turn off." },
    env = {
      type = "object",
      additionalProperties = { type = { "string", "null" } },
      description = "Variables for commands: a value sets one, and null removes it. A name to remove may hold *.",
    },
    secrets = {
      type = { "array", "boolean" },
      items = { type = "string" },
      description = "Further names of variables whose values are hidden from the model, or false to hide none.",
    },
    rescue = on_by_default("Keep a copy of the uncommitted files that rm or git removes or overwrites."),
    log = { type = "string", description = "A file that gets one line of JSON for each call." },
    description = { type = "string", description = "Replaces the tool description that the model reads." },
  },
}
