-- Trials of the payload, and of the reading of integrity labels on which its safety rests.
local rig = require("pinsh.selftest.rig")
local env = require("pinsh.env")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local integrity = require("pinsh.payload.integrity")
local payload = require("pinsh.payload")

---@type pinsh.Trial[]
return {
  {
    title = "An ordinary file reads as Medium",
    platform = "win32",
    run = function(on)
      local fault = integrity.check(env.get("ComSpec") or "C:/Windows/System32/cmd.exe")
      on.expect(not fault, "no fault", fault and fault.reason)
    end,
  },
  {
    -- Windows gives this folder a Low label, so nothing has to be labelled for the trial.
    title = "AppData/LocalLow reads as Low",
    platform = "win32",
    run = function(on)
      local folder = (env.get("USERPROFILE") or "") .. "/AppData/LocalLow"
      local fault = integrity.check(folder)
      if not fault and env.get("WINECONFIGDIR") then
        errors.raise(rig.NOT_RUN, "Wine keeps no labels")
      elseif not fs.type(folder) then
        errors.raise(rig.NOT_RUN, "this account has no such folder")
      end
      on.expect(fault and fault.low, "a Low label", fault and fault.reason or "none")
    end,
  },
  {
    title = "The payload matches its digests",
    essential = true,
    run = function(on)
      local pinned = payload.prepare(on.engine)
      return table.concat({ "key " .. pinned.key:sub(1, 16), table.unpack(pinned.warnings) }, ". ")
    end,
  },
}
