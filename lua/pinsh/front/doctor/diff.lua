-- pinsh doctor diff OLD.json NEW.json
local diff = require("pinsh.doctor.report.diff")
local errors = require("pinsh.errors")
local pages = require("pinsh.doctor.report.terminal")
local shared = require("pinsh.front.doctor.shared")

---@type pinsh.DoctorVerb
return function(run, words, args)
  if #words ~= 2 then
    errors.raise("USAGE", "diff takes two JSON reports: pinsh doctor diff OLD.json NEW.json")
  end
  local changes = diff.files(words[1], words[2])
  shared.show(run, args, changes, function(page)
    pages.diff(page, changes)
  end)
end
