-- pinsh doctor list [ID_OR_GROUP]...
local catalog = require("pinsh.doctor.check.catalog")
local json = require("pinsh.json")
local pages = require("pinsh.doctor.report.terminal")
local runner = require("pinsh.doctor.check.runner")
local shared = require("pinsh.front.doctor.shared")

---@type pinsh.DoctorVerb
return function(run, words, args)
  local checks = json.array(runner.describe(run, catalog.words(table.concat(words, ","))))
  shared.show(run, args, checks, function(page)
    pages.list(page, checks)
  end)
end
