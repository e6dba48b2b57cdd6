local env = require("pinsh.env")
local redact = require("pinsh.doctor.probe.redact")

---@type pinsh.Fact
return {
  params = { "string" },
  conceal = function(value, name)
    -- A variable's name often goes on after the telling word, as in GH_TOKEN_2.
    for past in name:gmatch("%w()%f[%W]") do
      if value and redact.is_secret(name:sub(1, past - 1)) then
        return redact.MASK
      end
    end
    return value
  end,
  observe = function(_, name)
    return env.get(name)
  end,
}
