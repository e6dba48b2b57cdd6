-- Trials of the payload, and of the reading of integrity labels on which its safety rests.
local env = require("pinsh.env")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local installation = require("pinsh.payload.installation")
local integrity = require("pinsh.payload.integrity")
local payload = require("pinsh.payload")
local rig = require("pinsh.selftest.rig")
local rules = require("pinsh.payload.rules")

---@type pinsh.Trial[]
return {
  {
    title = "An ordinary file reads as Medium",
    windows_only = true,
    run = function(on)
      local fault = integrity.check(env.get("ComSpec") or "C:/Windows/System32/cmd.exe")
      on.expect(not fault, "no fault", fault and fault.reason)
    end,
  },
  {
    -- Windows gives this folder a Low label, so nothing has to be labelled for the trial.
    title = "AppData/LocalLow reads as Low",
    windows_only = true,
    run = function(on)
      local folder = (env.get("USERPROFILE") or "") .. "/AppData/LocalLow"
      local fault = integrity.check(folder)
      if not fs.type(folder) then
        errors.raise(rig.NOT_RUN, "this account has no such folder")
      elseif not fault then
        rig.skip_under_wine("Wine keeps no labels")
      end
      on.expect(fault and fault.low, "a Low label", fault and fault.reason or "none")
    end,
  },
  {
    title = "The installed Git could be pinned",
    windows_only = true,
    run = function()
      local found, top = errors.try(installation.find)
      if not found then
        errors.raise(rig.NOT_RUN, "no Git for Windows")
      end
      local lacking = select(2, rules.choose(top, rules.INVENTORY)).required
      return lacking[1] and ("%s, which lacks %s"):format(top, table.concat(lacking, " ")) or top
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
