local doctor = require("spec.support.doctor")
local expect = require("spec.support.expect")

local setting = doctor.setting

local function install(folder, file)
  return { path = folder .. "\\" .. file, folder = folder, extension = ".exe" }
end

local GIT_BASH = { path = [[C:\Git\bin\bash.exe]], folder = [[C:\Git\bin]], onPath = true, onStoredPath = true }

describe("B.2", function()
  it("warns when a new terminal would still get WSL's launcher", function()
    for _, folder in ipairs({ [[C:\Windows\System32]], [[C:\Users\bo\AppData\Local\Microsoft\WindowsApps]] }) do
      local installs = { install(folder, "bash.exe") }
      local result = doctor.judge(
        "B.2",
        { { "git_bash", gives = GIT_BASH }, { "lookup_saved", "bash", gives = installs }, { "repair", "B.2" } }
      )
      assert.equal("warn", result.verdict)
      expect.contains(result.fix.note, "has to come before " .. folder)
    end
  end)
end)

describe("B.3", function()
  local function judge(user, folders)
    folders = folders or { [[C:\Windows\System32]] }
    return doctor.judge("B.3", {
      setting([[HKLM\System\CurrentControlSet\Control\Session Manager\Environment]], "Path", [[C:\Windows\System32]]),
      setting([[HKCU\Environment]], "Path", user),
      { "stored_path", gives = { folders = folders } },
      { "env", "PATH", gives = [[c:\windows\system32\;C:\mine]] },
      { "exists", [[C:\new]], gives = true },
      { "exists", [[C:\gone]], gives = false },
    })
  end

  it("is ok with no user PATH, and with a folder that is gone", function()
    assert.equal("ok", judge(nil, { [[C:\Windows\System32]], [[C:\gone]] }).verdict)
  end)

  it("warns of each fault of the saved value", function()
    expect.contains(judge([[%JAVA_HOME%\bin]]).detail, "%JAVA_HOME% in it is never expanded")
    expect.contains(judge([[C:\a";C:\b]]).detail, "stray quote")
    expect.contains(judge(("x"):rep(1016) .. [[;C:\gone]]).detail, "setx")
    expect.contains(judge(7).detail, "REG_DWORD")
    assert.is_true(judge(nil, {}).fix.needsAdmin)
  end)

  it("warns of a folder that was added since", function()
    assert.equal([[$env:Path += ';C:\new']], judge(nil, { [[C:\Windows\System32]], [[C:\new]] }).fix.command)
  end)

  it("gives a command that mends a REG_SZ in the real registry #windows", function()
    local program, user = require("spec.support.program"), require("spec.support.windows_user")
    local scratch = require("spec.support.scratch")
    local pwsh, world = program.find("pwsh"), user.world()
    local tool = world.folder("Roaming/tool", "gh.exe")
    user.set_path(user.SZ, [[%APPDATA%\tool]])
    local script = scratch.folder({ ["a.ps1"] = world:check("B.3").fix.command }) .. "/a.ps1"
    program.run({ pwsh, "-NoProfile", "-ExecutionPolicy", "Bypass", "-File", script })
    expect.fields({ type = user.EXPAND_SZ, value = [[%APPDATA%\tool]] }, user.path())
    expect.contains(world:check("B.3").detail, tool)
    local explained = program.run({ "pinsh", "doctor", "explain", "bash: gh: command not found" }).stdout
    expect.contains(explained:gsub("%s+", " "), "Cause confirmed: the output matches E.2,")
    expect.contains(explained, tool)
  end)
end)

describe("C.3", function()
  local KEY = [[HKCU\Software\Microsoft\Windows\CurrentVersion\Internet Settings]]

  local function judge(system, git_proxy, failure)
    local pattern = [[^(http\.(.*\.)?|remote\..*\.)proxy$]]
    local observations = {
      {
        "read",
        { "git", "config", "--null", "--show-origin", "--show-scope", "--get-regexp", pattern },
        gives = doctor.output(0, git_proxy and "global\0file:C:/.gitconfig\0http.proxy\n" .. git_proxy .. "\0"),
      },
      { "npm_config", gives = {} },
      { "listening", "127.0.0.1", 7890, gives = true },
      { "listening", "proxy.test", 1080, gives = false },
      { "speaks", "127.0.0.1", 7890, "http", gives = system.mixed },
      { "which", "npm" },
    }
    for _, name in ipairs({ "https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY" }) do
      table.insert(observations, { "env", name })
    end
    for _, name in ipairs({ "ProxyEnable", "ProxyServer", "AutoConfigURL" }) do
      table.insert(observations, setting(KEY, name, system[name]))
    end
    return doctor.judge("C.3", observations, { failure = failure })
  end

  it("puts a reset connection down to the system's proxy, which git does not take", function()
    local reset = "fatal: unable to access 'https://%s/a.git/': Recv failure: Connection was reset"
    local system = { ProxyEnable = 1, ProxyServer = "127.0.0.1:7890" }
    assert.is_true(judge(system, nil, reset:format("github.com")).confirmed)
    assert.is_false(judge(system, nil, reset:format("localhost")).confirmed)
    assert.is_false(judge({}, nil, reset:format("github.com")).confirmed)
  end)

  it("offers HTTP in place of SOCKS where the same port takes it", function()
    local system = { ProxyEnable = 1, ProxyServer = "socks=127.0.0.1:7890", mixed = true }
    expect.contains(judge(system).fix.command, "'http://127.0.0.1:7890'")
  end)

  it("warns of a system proxy that has a port and no host", function()
    local result = judge({ ProxyEnable = 1, ProxyServer = ":7890" })
    expect.contains(result.detail, "The proxy of Windows is not a valid URL")
    assert.equal("Start-Process 'ms-settings:network-proxy'", result.fix.command)
  end)

  it("tries port 1080 for a git proxy that names none", function()
    expect.contains(judge({}, "http://proxy.test").detail, "git uses proxy.test:1080, which is not listening")
  end)

  it("says that git and npm ignore the system's proxy", function()
    for _, server in ipairs({ "127.0.0.1:7890", "http=a.test:1;https=localhost:7890" }) do
      local result = judge({ ProxyEnable = 1, ProxyServer = server })
      assert.equal("warn", result.verdict)
      expect.contains(result.fix.command, "$env:HTTPS_PROXY = 'http://127.0.0.1:7890'")
    end
    expect.contains(judge({ ProxyEnable = 1, ProxyServer = "socks=proxy.test" }).detail, "not listening")
    assert.equal("No proxy is set.", judge({ ProxyEnable = 0, ProxyServer = "127.0.0.1:7890" }).detail)
    expect.contains(judge({ AutoConfigURL = "http://wpad.test/a.pac" }).detail, "the script http://wpad.test/a.pac")
  end)
end)

describe("C.1", function()
  it("gives Node the roots of Windows' store", function()
    local result = doctor.judge("C.1", {
      { "which", "npm", gives = "npm.cmd" },
      { "which", "curl" },
      { "registries", gives = { { url = "https://registry.test/", error = "SELF_SIGNED_CERT_IN_CHAIN" } } },
    })
    assert.matches("Cert:.*setx NODE_EXTRA_CA_CERTS", result.fix.command)
  end)
end)

describe("E.8 #windows", function()
  it("gives PowerShell that converts a script and keeps its other bytes", function()
    local fs, program = require("pinsh.fs"), require("spec.support.program")
    local patient = require("spec.support.patient").new()
    patient:write({ ["sub/it's.SH"] = "#!/bin/sh\r\necho \xC4\xBF\r\n", ["a.sh"] = "a\r\n" })
    patient:write({ ["a.ps1"] = patient:check({ "E.8" })[1].fix.command }, patient.temp)
    program.run({ "pwsh", "-NoProfile", "-ExecutionPolicy", "Bypass", "-File", patient.temp .. "/a.ps1" })
    assert.equal("#!/bin/sh\necho \xC4\xBF\n", fs.read(patient.work .. "/sub/it's.SH"))
    assert.equal("ok", patient:check({ "E.8" })[1].verdict)
  end)
end)

describe("F.3", function()
  local function judge(developer_mode, elevated, problem)
    local unlock = [[HKLM\Software\Microsoft\Windows\CurrentVersion\AppModelUnlock]]
    local mode = setting(unlock, "AllowDevelopmentWithoutDevLicense", developer_mode)
    mode.problem = problem or mode.problem
    return doctor.judge("F.3", {
      mode,
      { "token", gives = { elevated = elevated } },
      { "read", { "git", "config", "--type=bool", "--get", "core.symlinks" }, gives = doctor.output(0, "false\n") },
    })
  end

  it("is ok in Developer Mode or as an administrator, and notes git's setting", function()
    assert.matches("^Developer Mode is on. git's core.symlinks is false", judge(1, false).detail)
    assert.equal("ok", judge(nil, true).verdict)
  end)

  it("warns otherwise, unless the setting cannot be read", function()
    assert.same({ "warn", "warn" }, { judge(0, false).verdict, judge(nil, false).verdict })
    assert.equal("undiagnosed", judge(nil, false, "EACCES").verdict)
  end)
end)
