-- What the verbs of `pinsh doctor` have in common: printing, and the files around a run.
local Page = require("pinsh.doctor.report.page")
local containment = require("pinsh.doctor.probe.containment")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local out = require("pinsh.doctor.report.out")
local pages = require("pinsh.doctor.report.terminal")
local path = require("pinsh.path")
local recording = require("pinsh.doctor.probe.recording")
local report = require("pinsh.doctor.report")
local screen = require("pinsh.front.screen")
local terminal = require("pinsh.front.terminal")
local text = require("pinsh.doctor.text")

local shared = {}

---Prints `value` under --json, and otherwise the page that `draw` fills.
---@param run pinsh.DoctorContext
---@param args table
---@param value any
---@param draw fun(page: pinsh.Page)
function shared.show(run, args, value, draw)
  if args.json then
    return terminal.print(json.encode(value, true))
  end
  local page = Page.new(run.lang, screen.style())
  draw(page)
  terminal.print(page:text())
end

---The run as --record or --replay makes it.
---@param run pinsh.DoctorContext
---@param args table
---@return pinsh.DoctorContext
local function observed(run, args)
  local changes = {}
  if args.replay then
    local replay = recording.load(args.replay)
    changes =
      { replay = replay, platform = replay.platform, sandboxMode = replay.sandboxMode, workspace = replay.workspace }
  elseif args.record then
    if fs.type(args.record) and not errors.try(recording.load, args.record) then
      errors.raise("USAGE", "%s exists and is not a recording, so it is not replaced.", args.record)
    end
    changes.recording = recording.new(run)
  end
  return setmetatable(changes, { __index = run })
end

---Makes a report of what `examine` finds, with live progress, saves the files that were asked for, and prints it.
---@async
---@param run pinsh.DoctorContext
---@param args table
---@param mode "check"|"explain"|"fix"
---@param examine async fun(run: pinsh.DoctorContext): pinsh.CheckResult[]
---@param draw fun(page: pinsh.Page, value: pinsh.Report)
---@return integer code
function shared.report(run, args, mode, examine, draw)
  for _, file in ipairs(args.out and { out.locate(run, args.out) } or {}) do
    if args.record and file == containment.resolve(args.record, path.resolve(".")) then
      errors.raise("USAGE", "--out writes %s too. Give --record another name.", args.record)
    end
  end
  local subject, status = observed(run, args), screen.status_line()
  function subject.progress(done, total, running)
    status(done < total and text.render(pages.progress(done, total, running), run.lang) or "")
  end
  local value = report.new(subject, mode, examine(subject))

  local unwritten = out.write(run, args.out, value)
  shared.show(run, args, value, function(page)
    draw(page, value)
    if value.reportPath ~= "" then
      page:row(page:say({ en = "Report: {1}", zh = "报告：{1}", value.reportPath }))
    end
  end)
  if unwritten then
    terminal.warn(text.render(unwritten, run.lang))
  end
  if subject.recording then
    local saved, problem = fs.write(args.record, subject.recording:encode())
    if not saved then
      errors.raise("E_OUT_UNWRITABLE", "The recording was not saved: %s", problem)
    end
  end
  return value.verdict == "fail" and 1 or 0
end

return shared
