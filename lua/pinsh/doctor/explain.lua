-- `explain`: one check in full, the cause of a failed command, or what the session's mode says of a write to a path.
local containment = require("pinsh.doctor.probe.containment")
local context = require("pinsh.doctor.context")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local quote = require("pinsh.doctor.quote")
local report = require("pinsh.doctor.report")
local result = require("pinsh.doctor.check.result")
local runner = require("pinsh.doctor.check.runner")
local strings = require("pinsh.strings")
local symptoms = require("pinsh.doctor.check.symptoms")
local text = require("pinsh.doctor.text")

local explain = {}

local LARGEST_OUTPUT = 16 << 20
local LONGEST_PATH = 4096
local COMPLAINTS = { "error", "fatal", "failed", "cannot", "not", "no", "denied", "unable", "invalid", "missing" }
-- Lua patterns for one word that a failure printed: a code, an exception, a signal, a line of JSON or markup, a URL.
local ERROR_WORDS =
  { "^E%u%u%u+$", "^ERR_[%u_]+$", "^%a*Error$", "^Killed$", "^Terminated$", "^Aborted$", '^[[{<].*[">]', "^%a%w+://" }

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

---Nothing is written to find out.
---@param run pinsh.DoctorContext
---@param name string
---@return pinsh.CheckResult
local function policy(run, name)
  local inside = containment.holds(run.workspace, name)
  local target = context.native(containment.resolve(name, run.workspace))
  local verdict, why = rule(run.sandboxMode, inside)
  local where = inside and { en = "{1} is inside the workspace.", zh = "{1} 在工作区内。", target }
    or { en = "{1} is outside the workspace.", zh = "{1} 在工作区外。", target }
  local note = {
    en = "Write in the workspace, or ask the user for a wider mode.",
    zh = "请写入工作区，或请用户放宽沙箱模式。",
  }
  local go = (run.platform == "windows" and "Set-Location -LiteralPath " or "cd ")
    .. quote.on(run.platform, run.workspace)
  return result.new(run, { id = "POLICY", group = "A", file = "" }, {
    declaration = {
      id = "POLICY",
      level = "info",
      title = text.render({ en = "A write to this path", zh = "写入此路径" }, run.lang),
    },
    finding = {
      verdict = verdict,
      detail = text.render({ why, where }, run.lang),
      fix = verdict == "warn" and result.advice(go, text.render(note, run.lang)) or nil,
    },
  })
end

---@param line string
---@return boolean
local function complains(line)
  for _, word in ipairs(COMPLAINTS) do
    if (" " .. line:lower() .. " "):find("[ (]" .. word .. "[ .,!)]") then
      return true
    end
  end
  return line:find(":%s") ~= nil or line:find("[.:!]$") ~= nil
end

---Whether an input that is no id names a file. "maybe" leaves it to the symptoms: with none, it does.
---@param run pinsh.DoctorContext
---@param input string
---@return "yes"|"no"|"maybe"
local function names_a_file(run, input)
  local one_word, fits = not input:find("%s"), #input <= LONGEST_PATH
  if input:find("[\r\n]") or not (fits or one_word) then
    return "no"
  elseif fits and fs.lstat(containment.resolve(input, run.workspace)) then
    return "yes"
  elseif one_word and strings.has_any(input, ERROR_WORDS) then
    return "no"
  elseif one_word then
    return input:find("[/\\]") and "yes" or "maybe"
  end
  local spaces_only_in_folders = input:find("^%S*[/\\]") and input:find("[/\\]%S*$")
  if (spaces_only_in_folders or input:find("^%.[/\\]")) and not input:find(":%s") then
    return "maybe"
  end
  local has_form = input:find("[/\\]") or input:find("%S%.%w+$")
  return has_form and not complains(input) and "maybe" or "no"
end

---Runs the checks that a failure points to, and says what came of it.
---@async
---@param run pinsh.DoctorContext
---@param ids string[] the best match first
---@return pinsh.Findings
local function failure(run, ids)
  if #ids == 0 then
    local none = {
      en = "No check has a symptom in this text, so none was run and the cause is unknown. It may lie in the project; \z
        if you suspect the machine, run all the checks. If the text is a path, start it with ./",
      zh = "没有哪项检查的症状出现在这段文本中，因此没有运行检查，原因未知。问题可能出在项目本身；\z
        如果怀疑是机器的问题，请运行全部检查。如果这段文本是路径，请以 ./ 开头。",
    }
    return { results = {}, failure = { conclusion = none, causes = {}, others = {} } }
  end
  local results, by_id, causes, others = runner.run(run, ids), {}, {}, {}
  for _, found in ipairs(results) do
    by_id[found.id] = found
  end
  local all_ok = true
  for _, id in ipairs(ids) do
    table.insert(result.found_fault(by_id[id]) and causes or others, by_id[id])
    all_ok = all_ok and by_id[id].verdict == "ok"
  end

  local conclusion
  if causes[1] then
    conclusion = {
      en = "Cause confirmed: the output matches {1}, which found this fault.",
      zh = "已确认原因：输出与 {1} 的症状相符，检查也发现了这个问题。",
      table.concat(report.ids(causes), ", "),
    }
  else
    conclusion = {
      en = "No cause was confirmed: the output matches {1}, which {2} in {3}.",
      zh = "未能确认原因：输出与 {1} 的症状相符，但在 {3} 中{2}。",
      table.concat(ids, ", "),
      all_ok and { en = "found nothing wrong", zh = "没有发现问题" }
        or { en = "could not tell", zh = "无法判断" },
      run.workspace,
    }
  end
  return { results = results, failure = { conclusion = conclusion, causes = causes, others = others } }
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
  if id then
    return { results = runner.run(run, { id }), alone = true, about = runner.describe(run, { id })[1].about }
  end
  local is_file = names_a_file(run, input)
  local ids = is_file == "yes" and {} or symptoms.match(runner.describe(run), input)
  if is_file == "no" or ids[1] then
    return failure(run, ids)
  end
  return { results = { policy(run, input) }, alone = true }
end

return explain
