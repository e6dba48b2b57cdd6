-- `explain`: one check in full, the cause of a failed command, or what the session's mode says of a write to a path.
local containment = require("pinsh.doctor.probe.containment")
local context = require("pinsh.doctor.context")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local quote = require("pinsh.doctor.quote")
local readable = require("pinsh.doctor.probe.readable")
local report = require("pinsh.doctor.report")
local result = require("pinsh.doctor.check.result")
local runner = require("pinsh.doctor.check.runner")
local symptoms = require("pinsh.doctor.check.symptoms")
local text = require("pinsh.doctor.text")

local explain = {}

local LARGEST_OUTPUT = 16 << 20

local NO_SYMPTOM = {
  en = "No check has a symptom in this text, so the cause is unknown. It may lie in the project; if you suspect the \z
    machine, run all the checks. If the text is a path, start it with ./",
  zh = "没有哪项检查的症状出现在这段文本中，因此原因未知。问题可能出在项目本身；\z
    如果怀疑是机器的问题，请运行全部检查。如果这段文本是路径，请以 ./ 开头。",
}
local UNRELATED = { en = "This is not tied to the output.", zh = "此问题与这段输出没有关联。" }

---@param mode string
---@param inside boolean
---@return pinsh.Verdict, pinsh.Text
local function rule(mode, inside)
  if mode == "danger-full-access" then
    return "ok",
      { en = "danger-full-access allows a write anywhere.", zh = "danger-full-access 允许写入任何位置。" }
  elseif mode == "read-only" then
    return "warn", { en = "read-only denies every write.", zh = "read-only 拒绝一切写入。" }
  elseif mode ~= "workspace-write" then
    return "undiagnosed", { en = "The host gave no sandbox policy.", zh = "宿主没有提供沙箱策略。" }
  elseif inside then
    return "ok", { en = "workspace-write allows a write there.", zh = "workspace-write 允许写入该位置。" }
  end
  return "warn",
    {
      en = "workspace-write denies a write there, unless it is the host's temp folder.",
      zh = "workspace-write 拒绝写入该位置，除非它是宿主的临时目录。",
    }
end

---A result that comes from no check.
---@param run pinsh.DoctorContext
---@param id string
---@param group string
---@param title pinsh.Text
---@param finding table
---@return pinsh.CheckResult
local function own_result(run, id, group, title, finding)
  local declaration = { id = id, level = "info", title = text.render(title, run.lang) }
  return result.new(run, { id = id, group = group, file = "" }, { declaration = declaration, finding = finding })
end

---What the session's mode says of a write to `name`. Nothing is written to find out.
---@param run pinsh.DoctorContext
---@param name string
---@return pinsh.CheckResult
local function policy(run, name)
  local inside = readable.is_in_workspace(run, name)
  local target = context.native(readable.resolve(run, name))
  local verdict, why = rule(run.sandboxMode, inside)
  local where = inside and { en = "{1} is inside the workspace.", zh = "{1} 在工作区内。", target }
    or { en = "{1} is outside the workspace.", zh = "{1} 在工作区外。", target }
  local note = {
    en = "Write in the workspace, or ask the user for a wider mode.",
    zh = "请写入工作区，或请用户放宽沙箱模式。",
  }
  local go = (run.platform == "windows" and "Set-Location -LiteralPath " or "cd ")
    .. quote.on(run.platform, run.workspace)
  local title = { en = "The mode allows a write to this path", zh = "沙箱模式允许写入此路径" }
  return own_result(run, "POLICY", "A", title, {
    verdict = verdict,
    detail = text.render({ why, where }, run.lang),
    fix = verdict == "warn" and result.advice(go, text.render(note, run.lang)) or nil,
  })
end

---Whether an input is a path. "maybe" is one that begins as a path and has spaces, so that a symptom in it decides.
---@param run pinsh.DoctorContext
---@param input string
---@return "yes"|"no"|"maybe"
local function names_a_file(run, input)
  local is_rooted = input:find("^[.~]?%.?[/\\]") or input:find("^%a:[/\\]")
  if input:find("[\r\n]") then
    return "no"
  elseif is_rooted and not input:find("%s") then
    return "yes"
  elseif #input > containment.LONGEST_PATH then
    return "no"
  elseif not readable.is_foreign_share(run, input) and fs.lstat(containment.resolve(input, run.workspace)) then
    return "yes"
  end
  return is_rooted and not input:find(":%s") and "maybe" or "no"
end

---@param run pinsh.DoctorContext
---@param found pinsh.Explanation
---@param named string[] the checks that have a symptom in the output
---@return pinsh.Text
local function conclusion(run, found, named)
  if found.causes[1] then
    return {
      en = "Cause confirmed: the output matches {1}, which found this fault.",
      zh = "已确认原因：输出与 {1} 的症状相符，检查也发现了这个问题。",
      table.concat(report.ids(found.causes), ", "),
    }
  elseif #named == 0 then
    return NO_SYMPTOM
  end
  local outcome = found.unrelated[1]
      and { en = "found nothing that it is about", zh = "没有发现与之相关的问题" }
    or { en = "found nothing wrong", zh = "没有发现问题" }
  for _, other in ipairs(found.others) do
    if other.verdict ~= "ok" then
      outcome = { en = "could not tell", zh = "无法判断" }
    end
  end
  return {
    en = "No cause was confirmed: the output matches {1}, which {2} in {3}.",
    zh = "未能确认原因：输出与 {1} 的症状相符，但在 {3} 中{2}。",
    table.concat(named, ", "),
    outcome,
    run.workspace,
  }
end

---The advice of the shell's rules, as the only result. Nothing was observed, so it is not a verdict on the machine.
---@param run pinsh.DoctorContext
---@param hint string
---@return pinsh.Findings
local function hinted(run, hint)
  local title = { en = "The text is a known error", zh = "这段文本是已知的错误" }
  local only = own_result(run, "HINT", "F", title, { verdict = "undiagnosed", detail = hint })
  local said = {
    en = "No check confirmed a cause, but this error is known: {1}",
    zh = "没有检查确认原因，但这是已知的错误：{1}",
    hint,
  }
  return { results = { only }, failure = { conclusion = said, causes = {}, unrelated = {}, others = {} } }
end

---Runs the checks that a failure points to, and says what came of it.
---@async
---@param run pinsh.DoctorContext
---@param output string plain
---@param matches pinsh.Match[]
---@return pinsh.Findings
local function failure(run, output, matches)
  local by_id, notes = {}, {}
  if matches[1] then
    local all
    run.failure = symptoms.excerpt(output, matches)
    all, notes = runner.run(run, report.ids(matches))
    for _, each in ipairs(all) do
      by_id[each.id] = each
    end
  end
  local found, results, named = { causes = {}, unrelated = {}, others = {} }, {}, {}
  for _, match in ipairs(matches) do
    local each = by_id[match.id]
    local list = notes[match.id].confirms and found.causes or report.is_fault(each) and found.unrelated or found.others
    if list == found.unrelated then
      -- Some clients show the model the report, and not the text.
      each.fix = result.advice(context.command(run, "explain " .. each.id), text.render(UNRELATED, run.lang))
    end
    if not (match.weak and list == found.others) then
      table.insert(list, each)
      table.insert(results, each)
    end
    if not match.weak then
      table.insert(named, match.id)
    end
  end
  local hint = not (found.causes[1] or run.replay) and run.advise and run.advise(symptoms.excerpt(output, matches))
  if hint then
    return hinted(run, hint)
  end
  found.conclusion = conclusion(run, found, named)
  return { results = results, failure = found }
end

---For a spec: what one check makes of the output in a written recording.
---@async
---@param run pinsh.DoctorContext
---@param id string
---@return pinsh.Findings
local function written_failure(run, id)
  local output, checks = symptoms.plain(run.replay.failure), runner.describe(run, { id })
  local match = symptoms.match(checks, output)[1]
    or errors.raise("INVALID_ARGS", "%s", checks[1].problem or ("The failure has no symptom or clue of %s."):format(id))
  match.weak = false -- so that its result is shown, whatever that is
  return failure(run, output, { match })
end

---@async
---@param run pinsh.DoctorContext
---@param input? string a check's id, the output of a failed command, or a path
---@return pinsh.Findings
function explain.input(run, input)
  input = input or ""
  if #input > LARGEST_OUTPUT then
    errors.raise("INVALID_ARGS", "explain takes at most %d MiB. Give it the end of the output.", LARGEST_OUTPUT >> 20)
  elseif not input:find("%S") then
    local needed = "explain needs an input: a failed command's output, a check's id such as C.4, or a path."
    errors.raise("E_EXPLAIN_NEEDS_INPUT", needed)
  end
  local id = input:match("^%s*(%a%.%d+)%s*$")
  if id and run.replay and run.replay.failure then
    return written_failure(run, id)
  elseif id then
    local results, notes = runner.run(run, { id })
    local about, printed = runner.describe(run, { id })[1].about, (notes[id:upper()] or {}).printed
    return { results = results, alone = true, about = about, printed = printed }
  end
  local is_file = names_a_file(run, input)
  if is_file ~= "yes" and input:find("^%s*[A-Fa-f]%s*$") then
    return { results = runner.run(run, { input:match("%a") }), by_name = true }
  elseif is_file ~= "yes" then
    local output = symptoms.plain(input)
    local matches = symptoms.match(runner.describe(run), output)
    if is_file == "no" or matches[1] then
      return failure(run, output, matches)
    end
  end
  return { results = { policy(run, input) }, alone = true }
end

return explain
