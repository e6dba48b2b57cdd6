-- `explain`: one check in full, or what the session's mode says about writing to a path.
local containment = require("pinsh.doctor.probe.containment")
local context = require("pinsh.doctor.context")
local errors = require("pinsh.errors")
local quote = require("pinsh.doctor.quote")
local result = require("pinsh.doctor.check.result")
local runner = require("pinsh.doctor.check.runner")
local text = require("pinsh.doctor.text")

local explain = {}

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

---@async
---@param run pinsh.DoctorContext
---@param input? string a check's id, or a path
---@return pinsh.Findings
function explain.input(run, input)
  if not (input or ""):find("%S") then
    errors.raise("E_EXPLAIN_NEEDS_INPUT", "explain needs an input: a check's id, such as C.4, or a path.")
  end
  local id = assert(input):match("^%s*(%a%.%d+)%s*$")
  if not id then
    return { results = { policy(run, assert(input)) }, alone = true }
  end
  return { results = runner.run(run, { id }), alone = true, about = runner.describe(run, { id })[1].about }
end

return explain
