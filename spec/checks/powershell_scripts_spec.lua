local doctor = require("spec.support.doctor")

local function install(folder, file)
  return { path = folder .. "\\" .. file, folder = folder, extension = file:match("%.%w+$") }
end

describe("D.1", function()
  local DEFAULT = { edition = "5.1", effective = "Restricted", blocks = true, managed = false }
  local OPEN = { edition = "7", effective = "RemoteSigned", scope = "LocalMachine", blocks = false, managed = false }

  local function judge(file, editions, repair, inherited)
    return doctor.judge("D.1", {
      { "lookup", "npm", gives = {} },
      { "lookup", "pnpm", gives = { install([[C:\nodejs]], file) } },
      { "execution_policy", gives = editions },
      { "env", "PSExecutionPolicyPreference", gives = inherited },
      { "repair", "D.1", gives = repair },
    })
  end

  it("is ok when no script is involved, or none is refused", function()
    assert.equal("ok", judge("pnpm.cmd", { DEFAULT }).verdict)
    assert.equal("ok", judge("pnpm.ps1", { OPEN }).verdict)
    assert.equal("ok", judge("pnpm.ps1", {}).verdict)
  end)

  it("judges each edition, and looks past an inherited Bypass", function()
    local result = judge("pnpm.ps1", { DEFAULT, OPEN }, "pinsh doctor fix D.1", "Bypass")
    assert.same({ "warn", true }, { result.verdict, result.fix.autoApplicable })
    assert.matches(
      "5.1 is Restricted %(the default%) and refuses.*7 is RemoteSigned.* runs.*inherited Bypass",
      result.detail
    )
  end)

  it("warns of an inherited policy that refuses", function()
    local result = judge("pnpm.ps1", { OPEN }, nil, "allsigned")
    assert.same({ "warn", false }, { result.verdict, result.fix.autoApplicable })
  end)

  it("gives a way round group policy, and no fix", function()
    local result = judge(
      "pnpm.ps1",
      { { edition = "5.1", effective = "AllSigned", scope = "MachinePolicy", blocks = true, managed = true } }
    )
    assert.same(
      { "warn", false, "pnpm.cmd --version" },
      { result.verdict, result.fix.autoApplicable, result.fix.command }
    )
  end)
end)

describe("E.3", function()
  local HIDDEN = { install([[C:\Roaming\npm]], "dsh.ps1"), install([[C:\DSH]], "dsh.cmd") }

  local function judge(installs, repair)
    return doctor.judge("E.3", {
      { "env", "APPDATA", gives = [[C:\Roaming]] },
      { "lookup_saved", "npm", gives = {} },
      { "lookup_saved", "pnpm", gives = {} },
      { "lookup_saved", "dsh", gives = installs },
      { "repair", "E.3", gives = repair },
    })
  end

  it("is ok when nothing is hidden", function()
    assert.equal("ok", judge({ HIDDEN[2], HIDDEN[1] }).verdict)
  end)

  it("warns, with the fix if an order helps and a pointer to D.1 if none does", function()
    local fixable = judge(HIDDEN, "pinsh doctor fix E.3")
    assert.same({ "warn", true }, { fixable.verdict, fixable.fix.autoApplicable })
    local stuck = judge(HIDDEN)
    assert.same({ "warn", false }, { stuck.verdict, stuck.fix.autoApplicable })
    assert.matches("D%.1", stuck.fix.note)
  end)
end)
