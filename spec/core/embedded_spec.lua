local embedded = require("pinsh.core.embedded")
local fs = require("pinsh.fs")

describe("an embedded module", function()
  it("is found by its name, and has the code of its source", function()
    local checked = 0
    for _, file in ipairs(fs.list_files("lua", "pinsh")) do
      if file:find("%.lua$") then
        local name = file:gsub("%.lua$", ""):gsub("/init$", ""):gsub("/", ".")
        local source, bytecode = assert(loadfile("lua/" .. file)), assert(load(embedded.read(name), name, "b"))
        assert.is_true(string.dump(source, true) == string.dump(bytecode, true), name)
        checked = checked + 1
      end
    end
    assert.is_true(checked > 100)
  end)

  it("keeps the line numbers of its functions", function()
    local from_source = dofile("lua/pinsh/strings.lua")
    for name, action in pairs(require("pinsh.strings")) do
      if type(action) == "function" then
        assert.same(debug.getinfo(from_source[name], "L"), debug.getinfo(action, "L"), name)
      end
    end
  end)

  it("names itself and a line in an error", function()
    assert.matches("^pinsh%.strings:%d+: ", select(2, pcall(require("pinsh.strings").last_bytes)))
  end)
end)
