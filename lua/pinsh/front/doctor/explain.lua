-- pinsh doctor explain ID_OR_PATH
local errors = require("pinsh.errors")
local explain = require("pinsh.doctor.explain")
local fix = require("pinsh.doctor.fix")
local pages = require("pinsh.doctor.report.terminal")
local question = require("pinsh.doctor.fix.question")
local shared = require("pinsh.front.doctor.shared")

---@type pinsh.DoctorVerb
return function(run, words, args)
  if #words > 1 then
    errors.raise("USAGE", "explain takes one check's id or one path.")
  end
  local result, about, plan
  return shared.report(run, args, "explain", function(subject)
    result, about = explain.subject(subject, words[1])
    plan = not args.replay and fix.plan_if_any(run, result.id)
    return { result }
  end, function(page)
    pages.explanation(page, result, about)
    if plan then
      page:row("\n" .. question.describe(plan, run.lang))
    end
  end)
end
