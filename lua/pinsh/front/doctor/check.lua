-- pinsh doctor [ID_OR_GROUP]...
local catalog = require("pinsh.doctor.check.catalog")
local confined = require("pinsh.doctor.check.confined")
local pages = require("pinsh.doctor.report.terminal")
local runner = require("pinsh.doctor.check.runner")
local shared = require("pinsh.front.doctor.shared")

---@type pinsh.DoctorVerb
return function(run, words, args)
  local wanted, reader = catalog.words(table.concat(words, ",")), nil
  if args.delegated then
    wanted, reader = confined.adopt(run)
  end
  local _ <close> = reader
  return shared.report(run, args, "check", function(subject)
    return runner.run(subject, wanted)
  end, function(page, value)
    pages.report(page, value, #wanted > 0)
  end)
end
