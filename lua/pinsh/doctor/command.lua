-- The verbs of `pinsh doctor`: what a person may ask of the doctor, which is more than a model may.
local Page = require("pinsh.doctor.report.page")
local catalog = require("pinsh.doctor.check.catalog")
local containment = require("pinsh.doctor.probe.containment")
local context = require("pinsh.doctor.context")
local errors = require("pinsh.errors")
local explain = require("pinsh.doctor.explain")
local files = require("pinsh.doctor.report.files")
local fix = require("pinsh.doctor.fix")
local fixable = require("pinsh.doctor.fixable")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local path = require("pinsh.path")
local recording = require("pinsh.doctor.probe.recording")
local report = require("pinsh.doctor.report")
local runner = require("pinsh.doctor.check.runner")
local terminal = require("pinsh.doctor.report.terminal")
local text = require("pinsh.doctor.text")
local undo = require("pinsh.doctor.fix.undo")
local wording = require("pinsh.doctor.fix.wording")

---A command line, and the ways to the terminal that it was typed at.
---@class pinsh.DoctorCommand
---@field verb "check"|"list"|"explain"|"diff"|"fix"|"undo"
---@field words string[] those after the verb
---@field out? string
---@field record? string
---@field replay? string
---@field strict? boolean a check that is broken or timed out is a failure
---@field preview? boolean
---@field approve? string a digest
---@field order? string the line that the pinsh outside the host's sandbox has sent
---@field style { width: integer, colour: boolean }
---@field status fun(line: string) repaints one line, which "" erases
---@field warn fun(line: string)
---@field confirm async fun(description: string, question: string): pinsh.Approval

---@class pinsh.CommandResult: pinsh.Result
---@field failed? boolean

---@type table<string, async fun(run: pinsh.DoctorContext, command: pinsh.DoctorCommand): pinsh.CommandResult>
local verbs = {}

---The run as --record or --replay makes it.
---@param run pinsh.DoctorContext
---@param command pinsh.DoctorCommand
---@return pinsh.DoctorContext
local function observed(run, command)
  local changes = {}
  if command.replay then
    local replay = recording.load(command.replay)
    changes =
      { replay = replay, platform = replay.platform, sandboxMode = replay.sandboxMode, workspace = replay.workspace }
  elseif command.record then
    if fs.type(command.record) and not errors.try(recording.load, command.record) then
      errors.raise("USAGE", "%s exists and is not a recording, so it is not replaced.", command.record)
    end
    changes.recording = recording.new(run)
  end
  function changes.progress(done, total, running)
    command.status(done < total and text.render(terminal.progress(done, total, running), run.lang) or "")
  end
  return setmetatable(changes, { __index = run })
end

---@param run pinsh.DoctorContext
---@param command pinsh.DoctorCommand
---@param ids? string of the checks that are broken
---@return boolean? failed
local function warn_of_broken(run, command, ids)
  if ids then
    local line = {
      en = "These checks are broken, and judged nothing: {1}",
      zh = "这些检查有误，未能作出判断：{1}",
      ids,
    }
    command.warn(text.lines({ line }, run.lang))
  end
  return ids and command.strict
end

---Makes a report of what `examine` finds, and saves the files that were asked for.
---@async
---@param run pinsh.DoctorContext
---@param command pinsh.DoctorCommand
---@param examine async fun(run: pinsh.DoctorContext): pinsh.Findings
---@return pinsh.CommandResult
local function reported(run, command, examine)
  if command.out then
    for _, file in ipairs({ files.locate(run, command.out) }) do
      if command.record and file == containment.resolve(command.record, path.resolve(".")) then
        errors.raise("USAGE", "--out writes %s too. Give --record another name.", command.record)
      end
    end
  end
  local subject = observed(run, command)
  local found = examine(subject)
  local value = report.new(subject, command.verb --[[@as pinsh.Mode]], found.results, found.failure)
  local _, broken = report.without(value.results, "broken")
  local _, timed_out = report.without(value.results, "timed_out")
  local failed = warn_of_broken(run, command, broken) or timed_out and command.strict or value.verdict == "fail"

  local unwritten = files.write(run, command.out, value, found)
  if unwritten then
    command.warn(text.render(unwritten, run.lang))
  end
  if subject.recording then
    local saved, problem = fs.write(command.record, subject.recording:encode())
    if not saved then
      command.warn("E_OUT_UNWRITABLE: The recording was not saved: " .. problem)
      failed = true
    end
  end
  local page = Page.new(run.lang, command.style)
  terminal.findings(page, value, found)
  return { text = page:text(), value = value, failed = failed }
end

---@param command pinsh.DoctorCommand
---@return string[]
local function wanted_checks(command)
  return catalog.words(table.concat(command.words, ","))
end

function verbs.check(run, command)
  if command.order then
    return { text = "", value = runner.serve(run, command.order) }
  end
  local wanted = wanted_checks(command)
  return reported(run, command, function(subject)
    return { results = runner.run(subject, wanted), by_name = #wanted > 0 }
  end)
end

function verbs.list(run, command)
  local checks, page = json.array(runner.describe(run, wanted_checks(command))), Page.new(run.lang, command.style)
  terminal.list(page, checks)
  local broken = {}
  for _, check in ipairs(checks) do
    if check.problem then
      table.insert(broken, check.id)
    end
  end
  local failed = warn_of_broken(run, command, broken[1] and table.concat(broken, ", "))
  return { text = page:text(), value = checks, failed = failed }
end

function verbs.explain(run, command)
  if #command.words > 1 then
    errors.raise("USAGE", "explain takes one id, path or text. Put an error's text in quotes, or pipe it in.")
  end
  return reported(run, command, function(subject)
    local found = explain.input(subject, command.words[1])
    local plan = found.alone and not command.replay and fix.plan_if_any(run, found.results[1].id)
    if plan then
      found.plan = wording.plan(plan, run.lang)
    end
    return found
  end)
end

function verbs.diff(run, command)
  if #command.words ~= 2 then
    errors.raise("USAGE", "diff takes two JSON reports: pinsh doctor diff OLD.json NEW.json")
  end
  local changes, page = files.diff(command.words[1], command.words[2]), Page.new(run.lang, command.style)
  terminal.diff(page, changes)
  return { text = page:text(), value = changes }
end

---@param command pinsh.DoctorCommand
---@return string id
local function fix_id(command)
  if #command.words ~= 1 then
    errors.raise("USAGE", "%s takes one id: %s.", command.verb, fixable.listed("or"))
  end
  local found = fixable.find(command.words[1]) or errors.raise("E_FIX_NOT_ALLOWED", fixable.NOT_ALLOWED)
  return found.id
end

---@param run pinsh.DoctorContext
---@param command pinsh.DoctorCommand
---@param value { id: string, digest: string }
---@param description string
---@return pinsh.CommandResult
local function preview(run, command, value, description)
  local line = context.command(run, ("%s %s --approve %s"):format(command.verb, value.id, value.digest))
  local way_on = { en = "To go ahead with exactly this: {1}", zh = "按此方案执行：{1}", line }
  return { text = description .. "\n\n" .. text.render(way_on, run.lang), value = value }
end

---@param run pinsh.DoctorContext
---@return any never
local function refuse_stale(run)
  local why = {
    en = "Nothing was changed, because what was approved is not the present plan. See that with --preview.",
    zh = "获得批准的不是当前的方案，因此没有做任何改动。请用 --preview 查看当前方案。",
  }
  return errors.raise("E_FIX_PRECONDITION", text.render(why, run.lang))
end

---Takes --approve, or asks at the terminal. Raises when the digest is another plan's, or there is no one to ask.
---@async
---@param run pinsh.DoctorContext
---@param command pinsh.DoctorCommand
---@param request { reason: string, digest: string }
---@param question pinsh.Text
---@return pinsh.Approval
local function ask(run, command, request, question)
  if command.approve then
    return command.approve:lower() == request.digest and "allowed-once" or refuse_stale(run)
  end
  local answer = command.confirm(request.reason, text.render(question, run.lang))
  if answer == "unavailable" then
    -- A model may be reading this, so it does not point to --approve.
    local why = {
      en = "Nothing was changed, because there is no terminal to ask on. The user can run this command in one.",
      zh = "没有可以提问的终端，因此没有做任何改动。用户可以在终端中运行这条命令。",
    }
    errors.raise("E_FIX_UNAVAILABLE", text.render(why, run.lang))
  end
  return answer
end

function verbs.fix(run, command)
  local id = fix_id(command)
  if command.preview then
    local plan = fix.plan(run, id)
    local value = { id = id, digest = plan.digest, commands = plan.commands, touches = plan.touches, undo = plan.undo }
    value.before = table.concat(plan.before, "\n")
    return preview(run, command, value, wording.plan(plan, run.lang))
  end
  local answer = reported(run, command, function()
    fix.require_mode(run, "fix " .. id)
    local found = fix.carry_out(run, fix.plan(run, id), function(request)
      return ask(run, command, request, wording.ASK_FIX)
    end)
    return found or refuse_stale(run)
  end)
  answer.failed = answer.failed or answer.value.results[1].applied.outcome ~= "ok"
  return answer
end

function verbs.undo(run, command)
  local id = fix_id(command)
  if not command.preview then
    fix.require_mode(run, "undo " .. id)
  end
  local plan = undo.plan(id)
  local value = { id = id, digest = plan.digest, commands = plan.commands, touches = plan.touches }
  local description = wording.undo(plan, run.lang)
  if command.preview then
    return preview(run, command, value, description)
  end
  value.outcome = ask(run, command, { reason = description, digest = plan.digest }, wording.ASK_UNDO)
  if value.outcome == "allowed-once" then
    value.outcome = undo.apply(plan) and "ok" or refuse_stale(run)
  end
  return { text = wording.undo_account(plan, value.outcome, run.lang), value = value, failed = value.outcome ~= "ok" }
end

return verbs
