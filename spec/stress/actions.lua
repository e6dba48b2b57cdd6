-- What the stress spec does to a session, and the model that each answer is checked against.
-- An action sends its calls, and gives a function that checks their answers. Those run in the order of sending.
local assert = require("luassert")

local actions = {}

-- Changes a variable, a function and the directory, and prints what it found.
local STEP = 'echo "$me $n ${PWD##*/} $(f)"; ((++n)); eval "f() { echo f$n; }"; cd ../d$((n % 3))'
local QUICK_STEP = 'echo "$me $n ${PWD##*/} f$n"; ((++n)); eval "f() { echo f$n; }"; cd ../d$((n % 3))'
local SHOW = 'echo "$me $n ${PWD##*/} $(f)"'
local SPOIL = "n=spoiled; me=spoiled; unset -f f; cd /"

local Model = {}
Model.__index = Model

--- `world.disk_full` says when a refusal, or a loss that is announced, is right too.
function actions.session(host, world, name)
  local self = setmetatable({ host = host, world = world, name = name, n = 0 }, Model)
  host:bash(("me=%s; n=0; f() { echo f0; }; cd d0"):format(name), { session = name, cwd = world.work })
  return self
end

function Model:send(arguments)
  return self.host:start(arguments, { session = self.name })
end

function Model:tool(tool, arguments)
  return assert(self.host:request("call", { tool = tool, arguments = arguments, session = self.name })).value
end

function Model:state()
  return ("%s %d d%d f%d\n"):format(self.name, self.n, self.n % 3, self.n)
end

--- The value of a call, without a chatty child's lines. It is nil if the call was rightly refused.
function Model:value(id)
  local result, problem = self.host:answer(id)
  if problem and self.world.disk_full and problem.data.code == "TEMP_UNAVAILABLE" then
    return nil
  end
  local value = assert(result, problem and problem.message).value
  value.stdout, value.text = value.stdout:gsub("tick\n", ""), result.text
  return value
end

--- A full disk may cost the latest steps, if the answer says so. The next state that is shown tells how many.
function Model:heed_losses(value)
  self.unsaved = self.unsaved or value.text:find("state cannot be saved", 1, true)
  local announced = self.world.disk_full and value.text:find("Lost: any change", 1, true)
    or self.unsaved and value.text:find("the changes of its last calls", 1, true)
  if announced or self.unsure then
    local shown = math.tointeger(tonumber(value.stdout:match("^%w+ (%d+) ")))
    self.n, self.unsure = math.min(shown or self.n, self.n), announced or not shown
  end
end

function Model:expect(value, expected)
  expected.cwd = not self.unsure and ("%s/d%d"):format(self.world.work, self.n % 3) or nil
  for name, wanted in pairs(expected) do
    if wanted ~= value[name] then
      error(("%s: %s is %q, not %q, in:\n%s"):format(self.name, name, value[name], wanted, value.text:sub(-800)))
    end
  end
end

local function stepping(step, ending, exit_code)
  return function(model)
    local id = model:send(step .. "; " .. ending)
    return function()
      local value = model:value(id)
      if value then
        model:heed_losses(value)
        local found = model:state()
        model.n = model.n + 1
        model:expect(value, { stdout = found, exitCode = exit_code })
      end
    end
  end
end

actions.plain = stepping(QUICK_STEP, ":", 0)
actions.whole_state = stepping(STEP, ":", 0)

local function spoiling(arguments, expected)
  return function(model)
    local id = model:send(arguments())
    return function()
      local value = model:value(id)
      if value then
        model:heed_losses(value)
        model:expect(value, expected)
      end
    end
  end
end

local function cancel(model)
  local id, at_once = model:send(SPOIL .. "; sleep 99"), math.random(2) == 1
  if at_once then
    model.host:post({ method = "cancel", params = { id = id } })
  end
  return function()
    model.host:post({ method = "cancel", params = { id = id } })
    local result, problem = model.host:answer(id)
    if result then
      result.value.text = result.text
      model:heed_losses(result.value)
      model:expect(result.value, { exitCode = 130 })
    elseif not (model.world.disk_full and problem.data.code == "TEMP_UNAVAILABLE") then
      assert.equal("CANCELLED", problem.data.code)
    end
  end
end

--- A job that shows the state and spoils its own copy. `finish` ends it, and gives the rest of its output.
local function job(arguments, rest, finish)
  return function(model)
    arguments.command = ("%s; %s; %s"):format(SHOW, SPOIL, rest)
    local id = model:send(arguments)
    return function()
      local value = model:value(id)
      if value then
        local shown = finish(model, value)
        value.stdout = (value.stdout .. shown):gsub("tick\n", "")
        model:heed_losses(value)
        model:expect(value, { stdout = model:state() .. "end\n" })
      end
    end
  end
end

local function kill(model, value)
  assert.equal("killed", model:tool("job_kill", { job_id = value.jobId }).status)
  return model:tool("job_output", { job_id = value.jobId }).stdout
end

local function collect(model, value)
  if not value.jobId then
    return "" -- it ended before the hand-over
  end
  local read = model:tool("job_output", { job_id = value.jobId, wait = true })
  assert.same({ "completed", 5 }, { read.status, read.exitCode })
  return read.stdout
end

local function answer_prompt(model, value)
  assert.is_true(value.waitingForInput, value.text)
  local typed = model:tool("job_input", { job_id = value.jobId, text = "end", keys = { "enter" } })
  return typed.stdout .. (typed.status == "running" and collect(model, value) or "")
end

--- Those that end a shell, start one, or leave a process.
actions.rough = {
  actions.whole_state,
  stepping(STEP, "exit 3", 3),
  stepping(STEP, "set -e; false", 1),
  stepping(STEP, "seq 30000 >&2 #" .. ("long"):rep(400), 0),
  stepping(STEP, "for _ in {1..300}; do echo tick; done &", 0),
  stepping(STEP, "sleep 1 &", 0),
  cancel,
  spoiling(function()
    return SPOIL .. "; sleep 99 & kill -9 $$"
  end, { exitCode = 137 }),
  spoiling(function()
    return { command = SPOIL .. "; timeout 99 sleep 99 | cat", timeoutMs = math.random(20) }
  end, { exitCode = 124, timedOut = true }),
  job({ run_in_background = true, ["until"] = "end\n" }, "sleep 99 & echo end; wait", kill),
  job({ ["until"] = "end\n" }, "echo end; sleep 99", kill),
  job({ run_in_background = true }, "echo end; exit 5", collect),
  job({ terminal = true, yieldMs = 120000 }, "read; exit 5", answer_prompt),
}

return actions
