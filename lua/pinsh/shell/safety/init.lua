-- Wraps each call of a tool: refuses arguments that hold a secret's mark, hides secrets in the answer, and logs it.
local errors = require("pinsh.errors")
local secrets = require("pinsh.shell.safety.secrets")

local safety = {}

local LOGGED = { win_bash = true, job_input = true }

-- The arguments that a command could write to a file.
local WRITTEN = { "command", "stdin", "text" }

local MARK_REFUSAL = "Nothing was run, as `%s` has %s in it. That mark stands for a secret in what you read, and would "
  .. "be written in its place. Files and variables have the real value: use $%s, or edit around it."

---@param call pinsh.Call
---@param hidden pinsh.Secrets
local function refuse_marks(call, hidden)
  for _, name in ipairs(WRITTEN) do
    local mark = call.arguments[name] and hidden:mark_in(call.arguments[name])
    if mark then
      call.verdict = { decision = "deny" }
      errors.raise("INVALID_ARGS", MARK_REFUSAL, name, mark, mark:match("(%S+)%]$"))
    end
  end
end

---@generic T
---@param value T
---@param hidden pinsh.Secrets
---@return T copy with the secrets in all of its texts hidden
local function hide_all(value, hidden)
  if type(value) == "string" then
    return hidden:hide(value)
  elseif type(value) ~= "table" then
    return value
  end
  local copy = setmetatable({}, getmetatable(value))
  for key, item in pairs(value) do
    copy[key] = hide_all(item, hidden)
  end
  return copy
end

---Hides the secrets in what a call tells its host while it runs.
---@param call pinsh.Call
---@param hidden pinsh.Secrets
local function filter_messages(call, hidden)
  local progress, approve, open_job = call.progress, call.approve, call.open_job
  call.progress = progress and function(message)
    progress(hidden:hide_excerpt(message))
  end
  ---@async
  call.approve = approve and function(request)
    return approve(hide_all(request, hidden))
  end
  ---@async
  call.open_job = open_job and function(label)
    return open_job(hidden:hide_excerpt(label))
  end
end

---@async
---@param tool pinsh.Tool
---@param call pinsh.Call
---@param hidden pinsh.Secrets
---@return pinsh.Result
local function run(tool, call, hidden)
  refuse_marks(call, hidden)
  filter_messages(call, hidden)
  local result = tool:call(call)
  -- Output was dealt with before it was cut. This is for whatever else a tool says.
  result.text = hidden:hide(result.text)
  return result
end

---Calls a tool whose arguments are valid.
---@async
---@param engine pinsh.Engine
---@param tool pinsh.Tool
---@param call pinsh.Call
---@return pinsh.Result
function safety.call(engine, tool, call)
  local config, finish = engine.config.shell, nil
  if LOGGED[tool.name] and (config.log or "") ~= "" then
    engine.call_log = engine.call_log or require("pinsh.shell.safety.log").new(config, engine.log)
    finish = engine.call_log:start(tool.name, call)
  end
  local hidden = secrets.of(config)
  local ok, result = errors.try(run, tool, call, hidden)
  if finish then
    finish(ok and result.value or nil, not ok and result or nil)
  end
  if not ok then
    result.message = hidden:hide(result.message)
    error(result)
  end
  return result
end

---A result's value for a front that may show it to a model: with the streams as they read, and without secrets.
---@param engine pinsh.Engine
---@param result pinsh.Result
---@return table
function safety.plain_value(engine, result)
  local value = result.value
  value.stdout, value.stderr = nil, nil
  for name, plain in pairs(result.plain or {}) do
    value[name] = plain
  end
  local hidden = secrets.of(engine.config.shell)
  return hidden:any() and hide_all(value, hidden) or value
end

return safety
