local doctor = require("spec.support.doctor")

local WSL = { path = [[C:\Windows\System32\bash.exe]], folder = [[C:\Windows\System32]], extension = ".exe" }

local function bash(on_path, on_stored_path)
  local folder = [[D:\Bo's tools\Git\bin]]
  return {
    "git_bash",
    gives = { path = folder .. [[\bash.exe]], folder = folder, onPath = on_path, onStoredPath = on_stored_path },
  }
end

describe("B.1", function()
  local KERNEL = [[HKLM\System\CurrentControlSet\Control\Session Manager\kernel]]
  local FORKED, NO_FORK = doctor.output(0, "forked\n"), doctor.output(254, "", "dofork: child -1 - forked process died")
  local NO_ASLR = doctor.setting(KERNEL, "MitigationOptions")

  local function judge(output, mode, aslr, own, failure)
    local observations = {
      bash(),
      { "git_bash_fork", gives = output },
      doctor.setting(KERNEL, "MitigationOptions", aslr and "1101" or nil),
      { "payload_fork", gives = own },
      { "payload_folders", gives = { [[C:\pinsh\win-bash]] } },
    }
    return doctor.judge("B.1", observations, { mode = mode, failure = failure })
  end

  it("judges pinsh's own bash too under mandatory ASLR, from which Git's installer exempts only its own", function()
    assert.equal("ok", judge(FORKED, nil, true, FORKED).verdict)
    local result = judge(FORKED, nil, true, NO_FORK, NO_FORK.stderr)
    assert.same({ "fail", true }, { result.verdict, result.confirmed })
    assert.matches([[-LiteralPath 'C:\pinsh\win-bash' -Recurse]], result.fix.command, 1, true)
  end)

  it("is ok when bash forks, whatever it warns of", function()
    assert.equal("ok", judge(doctor.output(0, "forked\n", "WARNING: FAST_CWD"), "workspace-write").verdict)
  end)

  it("fails without Git Bash, which WSL's launcher is not", function()
    assert.equal("fail", doctor.judge("B.1", { { "git_bash" }, { "lookup", "bash", gives = {} }, NO_ASLR }).verdict)
    local result = doctor.judge("B.1", { { "git_bash" }, { "lookup", "bash", gives = { WSL } }, NO_ASLR })
    assert.equal("fail", result.verdict)
    assert.matches("WSL", result.detail)
  end)

  it("is undiagnosed for the sandbox's own symptoms, but only in a sandbox", function()
    for _, output in ipairs({
      doctor.output(1, "", "couldn't create signal pipe, Win32 error 5"),
      doctor.output(0xC0000142),
    }) do
      assert.equal("undiagnosed", judge(output, "workspace-write").verdict)
      assert.matches("^& 'D:", judge(output, "read-only").fix.command)
      assert.equal("fail", judge(output, "danger-full-access", false).verdict)
    end
  end)

  it("names mandatory ASLR only when it is on", function()
    local output = doctor.output(254, "", "fork: retry: Resource temporarily unavailable")
    local on, off = judge(output, "workspace-write", true), judge(output, "workspace-write", false)
    assert.same({ "fail", "fail" }, { on.verdict, off.verdict })
    assert.matches("ASLR", on.detail)
    assert.matches([[Git\usr\bin', 'C:\pinsh\win%-bash' .*ForceRelocateImages]], on.fix.command)
    assert.not_matches("ASLR", off.detail)
  end)
end)

describe("B.2", function()
  local NO_OTHER = doctor.installed("bash", false)

  local function judge(observations)
    return doctor.judge("B.2", { { "lookup_saved", "bash", gives = {} }, table.unpack(observations) })
  end

  it("is ok on PATH, and notes WSL's launcher in front", function()
    local result = judge({ bash(true), { "lookup", "bash", gives = { WSL } } })
    assert.equal("ok", result.verdict)
    assert.matches("WSL", result.detail)
  end)

  it("is ok when only a restart is missing", function()
    assert.equal("ok", judge({ bash(false, true), NO_OTHER }).verdict)
  end)

  it("warns of the folder that was found, and offers the fix if there is a plan", function()
    local result = judge({ bash(false, false), NO_OTHER, { "repair", "B.2", gives = "pinsh doctor fix B.2" } })
    assert.same({ "warn", true }, { result.verdict, result.fix.autoApplicable })
    assert.matches([[D:\Bo's tools\Git\bin]], result.detail)
    assert.is_false(judge({ bash(false, false), NO_OTHER, { "repair", "B.2" } }).fix.autoApplicable)
  end)

  it("is undiagnosed without Git Bash", function()
    assert.equal("undiagnosed", doctor.judge("B.2", { { "git_bash" } }).verdict)
  end)
end)
