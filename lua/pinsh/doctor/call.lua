-- A model's call of the doctor, from its arguments to its result.
local catalog = require("pinsh.doctor.check.catalog")
local explain = require("pinsh.doctor.explain")
local files = require("pinsh.doctor.report.files")
local report = require("pinsh.doctor.report")
local runner = require("pinsh.doctor.check.runner")
local summary = require("pinsh.doctor.report.summary")

---@alias pinsh.ModeRun async fun(run: pinsh.DoctorContext, call: pinsh.Call, talk: pinsh.Conversation): pinsh.Findings

---@type table<pinsh.Mode, pinsh.ModeRun>
local modes = {}

function modes.check(run, call)
  return { results = runner.run(run, catalog.words(call.arguments.checks)) }
end

function modes.explain(run, call, conversation)
  local found = explain.input(run, call.arguments.input)
  if found.alone then
    found.plan = conversation:offer(run, found.results[1].id)
  end
  return found
end

function modes.fix(run, call, conversation)
  return conversation:fix(run, call.arguments.fix.id, call.approve)
end

---@async
---@param run pinsh.DoctorContext
---@param call pinsh.Call
---@param conversation pinsh.Conversation
---@return pinsh.Result
return function(run, call, conversation)
  local mode, file = call.arguments.mode, call.arguments.out
  if file then
    files.locate(run, file) -- a bad name is refused before anything runs
  end
  function run.progress(done, total)
    if call.progress and done > 0 then
      call.progress(("%d/%d"):format(done, total))
    end
  end

  local found = modes[mode](run, call, conversation)
  local value = report.new(run, mode, found.results, found.failure)
  local unwritten = files.write(run, file, value, found)
  return { text = summary.findings(value, found, run.lang, unwritten, call.max_text_bytes), value = value }
end
