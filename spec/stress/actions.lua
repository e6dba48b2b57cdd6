-- What the stress spec does to a session, and the model that each answer is checked against.
-- An action sends its calls, and gives a function that checks their answers. Those run in the order of sending.
local assert = require("luassert")

local actions = {}

-- Prints the state: a variable, the directory, a function, and what must have lapsed.
local SHOW = '[[ -o pipefail ]] && echo pipefail; echo "$me $n ${PWD##*/} $(f) ${#IFS}"'
local CHANGE = '((++n)); eval "f() { echo f$n; }"; cd ../d$((n % 3))'
local STEP = SHOW .. "; " .. CHANGE
local QUICK_STEP = STEP:gsub("%$%(f%)", "f$n") -- without a fork
local FAILING_PIPELINE = "(echo 'error: boom'; seq 300; exit 3) | tail -1"
local SPOIL = "n=spoiled; me=spoiled; unset -f f; cd /"

-- The rules that the engine is given. One is data, and the others run in the sandbox.
actions.RULES = {
  ["plain.lua"] = 'return { id = "plain", when = { program = "forbidden" }, deny = "No." }',
  ["coded.lua"] = 'return { id = "coded", when = { program = "judged" }, deny = function() return "No." end }',
  ["lenient.lua"] = 'return { id = "lenient", when = { program = "printf" }, deny = function() end }',
}

local REMEMBERED = 8

local Model = {}
Model.__index = Model

--- `world.disk_full` says when a refusal, or a loss that is announced, is right too.
function actions.session(host, world, name)
  local self = setmetatable({ host = host, world = world, name = name, n = 0, sent = {}, recent = {} }, Model)
  host:bash(("me=%s; n=0; f() { echo f0; }; cd d0"):format(name), { session = name, cwd = world.work })
  return self
end

function Model:send(arguments)
  local id = self.host:start(arguments, { session = self.name })
  self.sent[id] = arguments.command or arguments
  return id
end

--- Waits for an answer, and keeps the last few with their commands to explain a failure.
function Model:answer(id)
  local result, problem = self.host:answer(id)
  local disk = self.world.disk_full and " (disk full)" or ""
  table.insert(
    self.recent,
    ("$ %s%s\n%s"):format(self.sent[id]:sub(-100), disk, (result and result.text or problem.message):sub(-600))
  )
  if #self.recent > REMEMBERED then
    table.remove(self.recent, 1)
  end
  self.sent[id] = nil
  return result, problem
end

function Model:tool(tool, arguments)
  return assert(self.host:request("call", { tool = tool, arguments = arguments, session = self.name })).value
end

function Model:state()
  return ("%s %d d%d f%d 3\n"):format(self.name, self.n, self.n % 3, self.n)
end

--- The value of a call, without a chatty child's lines. It is nil if the call was rightly refused.
function Model:value(id)
  local result, problem = self:answer(id)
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
  expected.pipeStatus = expected.pipeStatus or "none"
  value.pipeStatus = value.pipeStatus and table.concat(value.pipeStatus, " ") or "none"
  for name, wanted in pairs(expected) do
    if wanted ~= value[name] then
      error(
        ("%s: %s is %q, not %q, after:\n%s"):format(
          self.name,
          name,
          value[name],
          wanted,
          table.concat(self.recent, "\n")
        )
      )
    end
  end
end

--- A call whose changes stay. Its `ending` follows the step, and `outcome` may have what that `prints`, its
--- `pipeStatus`, and what the text `tells`.
local function stepping(step, ending, exit_code, outcome)
  outcome = outcome or {}
  return function(model)
    local id = model:send(step .. "; " .. ending)
    return function()
      local value = model:value(id)
      if value then
        model:heed_losses(value)
        local stdout = model:state() .. (outcome.prints or "")
        model.n = model.n + 1
        local is_untraced = model.world.disk_full and value.text:find("may have failed before a `|`", 1, true)
        local codes = not is_untraced and outcome.pipeStatus or nil
        model:expect(value, { stdout = stdout, exitCode = exit_code, pipeStatus = codes })
        assert(model.world.disk_full or value.text:find(outcome.tells or "", 1, true), value.text)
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
    local result, problem = model:answer(id)
    if result then
      result.value.text = result.text
      model:heed_losses(result.value)
      model:expect(result.value, { exitCode = 130 })
    elseif not (model.world.disk_full and problem.data.code == "TEMP_UNAVAILABLE") then
      assert.equal("CANCELLED", problem.data.code)
    end
  end
end

--- A denied call changes nothing, as the session's next call shows.
local function denied(program, arguments)
  return function(model)
    arguments.command, arguments.reset = SPOIL .. "; " .. program, math.random(2) == 1
    local id = model:send(arguments)
    return function()
      local result, problem = model:answer(id)
      assert.is_nil(result)
      if not (model.world.disk_full and problem.data.code == "TEMP_UNAVAILABLE") then
        assert.equal("COMMAND_DENIED", problem.data.code)
      end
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

local function kill_leftover(model, value)
  local read = model:tool("job_output", { job_id = value.jobId, wait = true })
  local notice = value.jobId:gsub("%p", "%%%0") .. " has left processes running" -- another job's may come with it
  assert.matches(notice, table.concat(read.notices))
  assert.equal("completed", model:tool("job_kill", { job_id = value.jobId }).status)
  assert.not_matches(notice, table.concat(model:tool("job_output", { job_id = value.jobId }).notices))
  return read.stdout
end

local function collect_pipeline(model, value)
  local read = model:tool("job_output", { job_id = value.jobId, wait = true })
  assert.same({ 0, { 3, 0 } }, { read.exitCode, read.pipeStatus })
  return read.stdout
end

local function answer_prompt(model, value)
  assert.is_true(value.waitingForInput, value.text)
  local typed = model:tool("job_input", { job_id = value.jobId, text = "end\n" })
  return typed.stdout .. (typed.status == "running" and collect(model, value) or "")
end

--- A call that ends with its text stays a call, unless the machine holds it up. The answer says which it was.
local function ends_at_text(model)
  local id = model:send({ command = STEP .. "; echo end", ["until"] = "end\n" })
  return function()
    local value = model:value(id)
    if value then
      model:heed_losses(value)
      local stdout = model:state() .. "end\n"
      model.n = model.n + (value.jobId and 0 or 1)
      model:expect(value, { stdout = stdout, exitCode = 0 })
    end
  end
end

local PIPED = { prints = "300\n", pipeStatus = "3 0", tells = "error: boom\n" }

--- Those that end a shell, start one, leave a process, or set what lasts one call.
actions.rough = {
  actions.whole_state,
  stepping(STEP, "exit 3", 3),
  stepping(STEP, "set -e; false", 1),
  stepping(STEP, "seq 30000 >&2 #" .. ("long"):rep(400), 0),
  stepping(STEP, "for _ in {1..300}; do echo tick; done &", 0),
  stepping(STEP, "sleep 1 &", 0),
  stepping(STEP, "g() { local n=spoiled IFS=,; exit 1; }; g", 1),
  stepping(STEP, FAILING_PIPELINE, 0, PIPED),
  stepping(STEP, FAILING_PIPELINE .. "; true | cat", 0, PIPED),
  stepping(STEP, "seq 90000 | head -1", 0, { prints = "1\n" }),
  stepping(STEP, "trap 'echo exit' EXIT", 0, { prints = "exit\n" }),
  stepping(STEP, "trap 'echo err' ERR; false", 1, { prints = "err\n" }),
  stepping(STEP, "false", 1),
  stepping(STEP, "set -euo pipefail; IFS=,", 0),
  stepping(STEP, "set -euo pipefail; IFS=,; false", 1),
  stepping(STEP, "printf allowed", 0, { prints = "allowed" }),
  denied("forbidden", {}),
  denied("echo $(judged)", {}),
  denied("forbidden", { run_in_background = true }),
  ends_at_text,
  cancel,
  spoiling(function()
    return "trap 'echo exit' EXIT; exit 3"
  end, { exitCode = 3, stdout = "exit\n" }),
  spoiling(function()
    return SPOIL .. "; sleep 99 & kill -9 $$"
  end, { exitCode = 137 }),
  spoiling(function()
    return { command = SPOIL .. "; timeout 99 sleep 99 | cat", timeoutMs = math.random(20) }
  end, { exitCode = 124, timedOut = true }),
  job({ run_in_background = true, ["until"] = "end\n" }, "sleep 99 & echo end; wait", kill),
  job({ ["until"] = "end\n" }, "echo end; sleep 99", kill),
  job({ ["until"] = "end\n", timeoutMs = 29000 }, "echo end; sleep 99", kill),
  job({ run_in_background = true }, "trap 'echo end' EXIT; exit 5", collect),
  job({ run_in_background = true }, "sleep 99 & echo end", kill_leftover),
  job({ run_in_background = true }, "(seq 9; echo end; exit 3) | tail -1", collect_pipeline),
  job({ terminal = true, yieldMs = 120000 }, "read; exit 5", answer_prompt),
}

return actions
