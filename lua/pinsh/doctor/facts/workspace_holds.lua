local containment = require("pinsh.doctor.probe.containment")

---@type pinsh.Fact
return {
  params = { "string" },
  observe = function(machine, name)
    return containment.holds(machine.workspace(), name)
  end,
}
