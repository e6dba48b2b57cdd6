-- One finding from the several faults that a check may see.
local commands = require("helpers.commands")

local faults = {}

---@class helpers.Fault: pinsh.Advice
---@field verdict? pinsh.Verdict "warn" unless given
---@field detail pinsh.Text
---@field evidence? string
---@field explains? string|false the part of the failure that ties this fault to it

---If any of the faults explains the failure, the rest are left out, so that the command mends only what failed.
---@param list helpers.Fault[]
---@return pinsh.Finding? finding nil if there is no fault
function faults.finding(list)
  local tied = {}
  for _, fault in ipairs(list) do
    if fault.explains then
      table.insert(tied, fault)
    end
  end
  list = tied[1] and tied or list
  if #list == 0 then
    return nil
  end

  local finding, remedies = { verdict = "warn", detail = {}, explains = list[1].explains or nil }, {}
  local fix = { command = "" }
  for index, fault in ipairs(list) do
    finding.detail[index], remedies[index] = fault.detail, fault.command
    finding.verdict = fault.verdict == "fail" and "fail" or finding.verdict
    finding.evidence = finding.evidence or fault.evidence
    fix.needsAdmin, fix.risk, fix.note =
      fix.needsAdmin or fault.needsAdmin, fix.risk or fault.risk, fix.note or fault.note
  end
  fix.command, finding.fix = commands.join(remedies), fix
  return finding
end

---The fault that the first of `judges` to find one gives, as a finding.
---@param judges (fun(probe: pinsh.Probe, failure: helpers.Failure): helpers.Fault?)[]
---@param probe pinsh.Probe
---@param failure helpers.Failure
---@return pinsh.Finding?
function faults.first(judges, probe, failure)
  for _, judge in ipairs(judges) do
    local fault = judge(probe, failure)
    if fault then
      return faults.finding({ fault })
    end
  end
end

return faults
