-- What changed between two saved reports.
local document = require("pinsh.document")
local errors = require("pinsh.errors")
local json = require("pinsh.json")
local report = require("pinsh.doctor.report")

local diff = {}

---A check whose verdict or detail differs. A side is absent when that report lacks the check.
---@class pinsh.Change
---@field id string
---@field group string
---@field old? pinsh.CheckResult
---@field new? pinsh.CheckResult

---@param old_file string
---@param new_file string
---@return pinsh.Change[] changes in the order of their ids
function diff.files(old_file, new_file)
  local both, changes = {}, json.array()
  for _, side in ipairs({ { "old", old_file }, { "new", new_file } }) do
    local saved, problem = document.read(side[2], report.schema)
    saved = saved or errors.raise("E_BAD_REPORT", "%s is not a JSON report: %s", side[2], problem)
    for _, result in ipairs(saved.results) do
      both[result.id] = both[result.id] or { id = result.id, group = result.group }
      both[result.id][side[1]] = result
    end
  end
  for _, change in pairs(both) do
    local old, new = change.old or {}, change.new or {}
    changes[#changes + 1] = (old.verdict ~= new.verdict or old.detail ~= new.detail) and change or nil
  end
  table.sort(changes, function(a, b)
    return report.id_before(a.id, b.id)
  end)
  return changes
end

return diff
