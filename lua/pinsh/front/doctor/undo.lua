-- pinsh doctor undo ID [--preview | --approve DIGEST]
local consent = require("pinsh.front.doctor.consent")
local fix = require("pinsh.doctor.fix")
local question = require("pinsh.doctor.fix.question")
local shared = require("pinsh.front.doctor.shared")
local text = require("pinsh.doctor.text")
local undo = require("pinsh.doctor.fix.undo")

local ENDINGS = {
  ok = { en = "Undone: {1} is as it was before the fix.", zh = "已撤销：{1} 已恢复到修复之前的样子。" },
  rejected = { en = "Rejected, so {1} was left as it is.", zh = "已拒绝，{1} 保持不变。" },
  cancelled = { en = "Cancelled, so {1} was left as it is.", zh = "已取消，{1} 保持不变。" },
}

---@type pinsh.DoctorVerb
return function(run, words, args)
  local id = consent.id("undo", words)
  if not args.preview then
    fix.require_mode(run, "undo " .. id)
  end
  local plan = undo.plan(id)
  local value = { id = id, digest = plan.digest, commands = plan.commands, touches = plan.touches }
  local description = question.describe_undo(plan, run.lang)
  if args.preview then
    return consent.preview(run, args, "undo", value, description)
  end

  local answer = consent.ask(run, args, { reason = description, digest = plan.digest }, question.ASK_UNDO)
  value.outcome = answer == "allowed-once" and (undo.apply(plan) and "ok" or consent.refuse_stale(run)) or answer
  shared.show(run, args, value, function(page)
    local ending = ENDINGS[value.outcome]
    page:row(text.lines({ { en = ending.en, zh = ending.zh, table.concat(plan.touches, ", ") } }, run.lang))
  end)
  return value.outcome == "ok" and 0 or 1
end
