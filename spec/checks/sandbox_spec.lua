local doctor = require("spec.support.doctor")

local WROTE = { wrote = true, path = "probe" }

local function refused(code)
  return { wrote = false, path = "probe", code = code, reason = code .. ": as the system put it" }
end

describe("A.1", function()
  local function judge(mode, write, workspace)
    return doctor.judge("A.1", { { "inside_workspace", gives = write } }, { mode = mode, workspace = workspace })
  end

  it("is ok when the probe was written", function()
    assert.equal("ok", judge("workspace-write", WROTE).verdict)
  end)

  it("fails when it was not, with the reason and the folder quoted", function()
    local result = judge("workspace-write", refused("EPERM"), [[C:\it’s Bo's $x]])
    assert.equal("fail", result.verdict)
    assert.equal("EPERM: as the system put it", result.evidence)
    assert.equal([[icacls 'C:\it’’s Bo''s $x']], result.fix.command)
    assert.not_matches("OneDrive", result.detail)
  end)

  it("mentions OneDrive where it applies", function()
    assert.matches(
      "OneDrive, whose",
      judge("danger-full-access", refused("EPERM"), [[C:\Users\bo\OneDrive - Corp\app]]).detail
    )
  end)

  it("expects a denial under read-only", function()
    assert.equal("ok", judge("read-only", refused("EROFS")).verdict)
  end)

  it("is undiagnosed without a policy, or with a file in the way", function()
    assert.equal("undiagnosed", judge("unknown", WROTE).verdict)
    assert.equal("undiagnosed", judge("workspace-write", refused("EEXIST")).verdict)
  end)
end)

describe("A.2", function()
  for _, case in ipairs({
    { "workspace-write", refused("EACCES"), "ok" },
    { "read-only", refused("EROFS"), "ok" },
    { "danger-full-access", WROTE, "ok" },
    { "workspace-write", WROTE, "ok", home_inside = true },
    { "workspace-write", WROTE, "warn" },
    { "read-only", WROTE, "warn", home_inside = true },
    { "danger-full-access", refused("EACCES"), "warn" },
    { "workspace-write", refused("EEXIST"), "undiagnosed" },
    { "workspace-write", refused("ENOENT"), "undiagnosed" },
    { "unknown", WROTE, "undiagnosed" },
  }) do
    local mode, write, verdict = table.unpack(case)
    local place = case.home_inside and " inside the workspace" or ""
    it(("is %s when HOME%s gives %s under %s"):format(verdict, place, write.code or "a write", mode), function()
      local result = doctor.judge("A.2", {
        { "home", gives = [[C:\Users\bo]] },
        { "outside_workspace", gives = write },
        { "workspace_holds", [[C:\Users\bo]], gives = case.home_inside == true },
      }, { mode = mode })
      assert.equal(verdict, result.verdict)
    end)
  end
end)

describe("A.3", function()
  local windows = require("pinsh.doctor.facts.windows")
  local FULL, MODIFY = 0x1F01FF, 0x1301BF

  local function judge(entries, granted, mode)
    local access = windows.interpret_access("O:BAD:AI(A;OICIID;FA;;;SY)" .. entries, granted)
    local token = { "token", gives = { elevated = false, restricted = false } }
    return doctor.judge("A.3", { { "access_rights", gives = access }, token }, { mode = mode or "danger-full-access" })
  end

  it("finds nothing wrong with what sandboxes normally leave", function()
    local normal = {
      "(D;CI;DT;;;WD)",
      "(A;OICI;0x110156;;;S-1-4-11-22)",
      "(A;OICI;0x1200a9;;;S-1-5-21-1-2-3-1004)",
      "(A;OICI;FR;;;AC)(A;OICI;FR;;;S-1-15-2-2)",
      "(A;OICIID;FR;;;S-1-15-2-7-8-9)(D;;FW;;;S-1-15-2-7-8-9)",
      "S:(ML;OICI;NW;;;LW)",
    }
    assert.equal("ok", judge(table.concat(normal), FULL).verdict)
  end)

  it("hands off an explicit grant to one app package, with the entry", function()
    local result = judge("(A;OICI;FR;;;S-1-15-2-11-2)", FULL)
    assert.equal("undiagnosed", result.verdict)
    assert.equal("(A;OICI;FR;;;S-1-15-2-11-2)", result.evidence)
    assert.matches("diagnose-windows-sandbox-acl", result.detail, 1, true)
  end)

  it("hands off missing rights, and says when a confined token saw them", function()
    assert.matches("^You lack WRITE_DAC.*diagnose", judge("", MODIFY).detail)
    assert.matches("^You lack WRITE_OWNER", judge("", MODIFY | 0x40000).detail)
    local confined = judge("", MODIFY, "workspace-write")
    assert.equal("undiagnosed", confined.verdict)
    assert.matches("confined token", confined.detail)
  end)

  it("hands off an ACL that cannot be read", function()
    local result = judge("(A;broken", FULL)
    assert.equal("undiagnosed", result.verdict)
    assert.matches("could not be read", result.detail)
  end)

  it("says why it does not run off Windows", function()
    local result = doctor.judge("A.3", {}, { platform = "linux" })
    assert.equal("undiagnosed", result.verdict)
    assert.matches("only to Windows", result.detail)
  end)
end)
