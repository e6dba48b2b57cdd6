local doctor = require("spec.support.doctor")
local expect = require("spec.support.expect")

describe("F.1", function()
  local function judge(winget, mode)
    return doctor.judge("F.1", {
      { "read", { "winget", "--version" }, gives = winget },
      { "token", gives = { elevated = false, restricted = false } },
      doctor.setting([[HKLM\Software\Microsoft\Windows\CurrentVersion\Policies\System]], "EnableLUA", 1),
      doctor.installed("choco", true),
      doctor.installed("scoop", false),
    }, { mode = mode })
  end

  it("only notes no administrator, choco's UAC prompt and no scoop", function()
    local result = judge(doctor.output(0, "v1.9"))
    assert.equal("ok", result.verdict)
    assert.matches("is normal.*UAC is on.*scoop.* not installed.*choco needs a UAC prompt", result.detail)
    assert.equal("ok", judge(doctor.MISSING).verdict)
  end)

  it("warns of a broken winget, however its code is signed", function()
    for _, code in ipairs({ 0x8A150001, -1978335231 }) do
      local result = judge(doctor.output(code))
      assert.equal("warn", result.verdict)
      assert.matches("0x8A150001", result.detail)
    end
  end)

  it("does not judge another failure from inside a sandbox", function()
    assert.equal("undiagnosed", judge(doctor.output(0xC0000022), "workspace-write").verdict)
    assert.equal("warn", judge(doctor.output(0xC0000022), "danger-full-access").verdict)
  end)
end)

describe("F.2", function()
  local TEN_GIB = 10 << 30

  local function judge(workspace_free, system_free, long_paths, failure)
    return doctor.judge("F.2", {
      { "env", "SystemDrive", gives = "C:" },
      { "disk", [[D:\app]], gives = { device = 2, free = workspace_free } },
      { "disk", [[C:\]], gives = { device = 1, free = system_free } },
      doctor.setting([[HKLM\System\CurrentControlSet\Control\FileSystem]], "LongPathsEnabled", long_paths and 1 or 0),
      { "env", "TEMP", gives = [[C:\Temp]] },
      { "exists", [[C:\Temp]], gives = false },
      { "read", { "git", "config", "--type=bool", "--get", "core.longpaths" }, gives = doctor.output(1) },
    }, { workspace = [[D:\app]], failure = failure })
  end

  it("is ok at exactly 10 GiB, and reports git's setting", function()
    local result = judge(TEN_GIB, TEN_GIB, true)
    assert.equal("ok", result.verdict)
    assert.matches("core.longpaths is false", result.detail)
  end)

  it("warns of either drive", function()
    local result = judge(TEN_GIB - 1, TEN_GIB, true)
    assert.same({ "warn", "medium", "cleanmgr /d D" }, { result.verdict, result.level, result.fix.command })
    assert.matches("^9.9 GiB", result.detail)
    assert.equal("cleanmgr /d C", judge(TEN_GIB, 0, true).fix.command)
  end)

  it("confirms a disk only when it is full, and not merely low", function()
    local failure = "There is not enough space on the disk."
    assert.is_false(judge(TEN_GIB // 2, TEN_GIB, false, failure).confirmed)
    expect.fields({ confirmed = true }, judge(0, TEN_GIB, false, failure))
    assert.equal("cleanmgr /d D", judge(0, TEN_GIB, false, failure).fix.command)
  end)

  it("gives each program its own setting for a path that is too long", function()
    local python = [[FileNotFoundError: [WinError 206] The filename or extension is too long: 'D:\\app\\a']]
    assert.matches("^Set%-ItemProperty [^;]*$", judge(0, TEN_GIB, false, python).fix.command)
    assert.is_false(judge(0, TEN_GIB, true, python).confirmed)
    assert.is_false(judge(TEN_GIB, TEN_GIB, false, "_winapi.CreateProcess(executable\n" .. python).confirmed)
    local git = judge(TEN_GIB, TEN_GIB, true, "error: unable to create file a: Filename too long")
    assert.equal("git config --global core.longpaths true", git.fix.command)
  end)

  it("gives long paths a low warning of their own", function()
    local result = judge(TEN_GIB, TEN_GIB, false)
    assert.same({ "warn", "low", true }, { result.verdict, result.level, result.fix.needsAdmin })
    assert.matches("^Set%-ItemProperty .*; git config %-%-global core.longpaths true$", result.fix.command)
    assert.matches("^cleanmgr /d D; Set%-ItemProperty", judge(0, TEN_GIB, false).fix.command)
  end)
end)
