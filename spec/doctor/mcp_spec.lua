local Patient = require("spec.support.patient")
local doctor = require("spec.support.doctor")
local json = require("pinsh.json")
local program = require("spec.support.program")

describe("dsh_env_doctor over MCP", function()
  for _, kind in ipairs({ "v1", "v2-auto" }) do
    it("checks and explains for the official client " .. kind, function()
      local patient = Patient.new()
      local client = program.checkout .. "/spec/clients/doctor.mjs"
      local run = program.run({ "node", client, kind, program.pinsh }, { cwd = patient.work })
      local seen = assert(json.decode(run.stdout), run.stderr)
      assert.equal(28, #doctor.valid(seen.check.structuredContent).results)
      assert.matches("^Environment: ok", seen.check.content[1].text)
      assert.equal("A.1", doctor.valid(seen.explain.structuredContent).results[1].id)
      assert.is_true(seen.refusal.isError)
      assert.matches("^E_UNKNOWN_CHECK", seen.refusal.content[1].text)
    end)
  end
end)
