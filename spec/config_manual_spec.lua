local config = require("pinsh.config")
local fs = require("pinsh.fs")
local program = require("spec.support.program")

describe("docs/config.md", function()
  for _, section in ipairs({ "shell", "doctor" }) do
    it("has a row for each field of " .. section .. ", and for no other", function()
      local page = assert(fs.read(program.checkout .. "/docs/config.md"))
      local documented, known = {}, {}
      for field in page:match("\n## `" .. section .. "`(.-)\n## "):gmatch("\n| `(%w+)` |") do
        documented[field] = true
      end
      for field in pairs(config.schema.properties[section].properties) do
        known[field] = true
      end
      assert.same(known, documented)
    end)
  end
end)
