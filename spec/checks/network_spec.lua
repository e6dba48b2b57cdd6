local doctor = require("spec.support.doctor")

local REGISTRY, MIRROR = "https://registry.test/", "https://mirror.test/"
local NPM, CURL = { "which", "npm", gives = [[C:\node\npm.cmd]] }, { "which", "curl", gives = [[C:\Windows\curl.exe]] }

describe("C.1", function()
  local function judge(pings, mode)
    return doctor.judge("C.1", { NPM, { "npm_config", gives = {} }, { "registries", gives = pings } }, { mode = mode })
  end

  it("is ok when the registry answers, even if it has no ping", function()
    assert.equal("ok", judge({ { url = REGISTRY } }).verdict)
    assert.equal("ok", judge({ { url = REGISTRY, error = "E404" } }).verdict)
  end)

  it("warns when some are down, and switches no registry", function()
    local result = judge({ { url = REGISTRY }, { url = MIRROR, mirror = true, error = "ETIMEDOUT" } })
    assert.equal("warn", result.verdict)
    assert.equal("npm ping --loglevel=http --registry 'https://mirror.test/'", result.fix.command)
  end)

  it("fails when all are down", function()
    local result = judge({
      { url = REGISTRY, error = "E503", summary = "busy" },
      { url = MIRROR, mirror = true, error = "ENOTFOUND" },
    })
    assert.same({ "fail", "busy" }, { result.verdict, result.evidence })
  end)

  it("does not blame the network for a sandbox's refusal", function()
    assert.equal("undiagnosed", judge({ { url = REGISTRY, error = "EPERM" } }, "read-only").verdict)
    assert.equal("fail", judge({ { url = REGISTRY, error = "EPERM" } }, "danger-full-access").verdict)
  end)

  it("is undiagnosed without npm", function()
    assert.equal("undiagnosed", doctor.judge("C.1", { { "which", "npm" } }).verdict)
  end)
end)

describe("C.2", function()
  for _, case in ipairs({
    { 0, "", "ok", "reached" },
    { 60, "curl: (60) SSL certificate problem", "warn", "does not trust.*issued by CN = Corp" },
    { 77, "schannel: SEC_E_UNTRUSTED_ROOT (0x80090325) - 证书链", "warn", "does not trust" },
    { 35, "schannel: Unknown error (0x80092012) - 吊销功能", "warn", "revocation" },
    { 60, "schannel: CERT_TRUST_REVOCATION_STATUS_UNKNOWN", "warn", "revocation" },
    { 35, "schannel: SEC_E_CERT_EXPIRED (0x80090328)", "warn", "out of date.*to Jan 22 2024" },
    { 7, "curl: (7) Couldn't connect", "warn", "exited with 7" },
    { 35, "schannel: AcquireCredentialsHandle failed: SEC_E_NO_CREDENTIALS", "undiagnosed", "new terminal" },
    { 7, "curl: (7) Operation not permitted", "undiagnosed", "new terminal" },
  }) do
    local code, stderr, verdict, cause = table.unpack(case)
    it(("is %s for exit %d %s"):format(verdict, code, stderr), function()
      local tls = { url = REGISTRY, curl = doctor.output(code, "", stderr) }
      local certificate = { issuer = "CN = Corp", starts = "Jan 22 2023", expires = "Jan 22 2024" }
      local shown = { "tls", REGISTRY, gives = { certificate = certificate } }
      local result = doctor.judge("C.2", { NPM, CURL, { "system_tls", gives = tls }, shown })
      assert.equal(verdict, result.verdict)
      assert.matches(cause, result.detail)
      assert.equal(
        code ~= 0 and "curl.exe --verbose --head 'https://registry.test/'" or nil,
        result.fix and result.fix.command
      )
    end)
  end

  it("is undiagnosed without curl", function()
    assert.equal("undiagnosed", doctor.judge("C.2", { NPM, { "which", "curl" } }).verdict)
  end)
end)

describe("C.3", function()
  local function judge(settings)
    local pattern = [[^(http\.(.*\.)?|remote\..*\.)proxy$]]
    local system = [[HKCU\Software\Microsoft\Windows\CurrentVersion\Internet Settings]]
    local observations = {
      {
        "read",
        { "git", "config", "--null", "--show-origin", "--show-scope", "--get-regexp", pattern },
        gives = { stdout = settings.git and "local\0file:.git/config\0http.proxy\n" .. settings.git .. "\0" },
      },
      doctor.setting(system, "ProxyEnable"),
      doctor.setting(system, "AutoConfigURL"),
      { "env", "no_proxy", gives = "localhost" },
      { "speaks", "127.0.0.1", 7890, "http", gives = settings.mixed },
      { "speaks", "127.0.0.1", 7890, "tls", gives = settings.tls },
      { "npm_config", gives = settings.npm or {} },
      { "listening", "127.0.0.1", 7890, gives = true },
      { "listening", "proxy.test", 80, gives = true },
      { "listening", "[::1]", 9, gives = false },
    }
    for _, name in ipairs({ "https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY" }) do
      observations[#observations + 1] = { "env", name, gives = settings[name] }
    end
    return doctor.judge("C.3", observations)
  end

  it("is ok with no proxy anywhere", function()
    assert.equal("ok", judge({}).verdict)
  end)

  it("counts an unset tool as following the environment", function()
    assert.equal("ok", judge({ HTTPS_PROXY = "http://127.0.0.1:7890" }).verdict)
  end)

  it("sees one proxy through its spellings, and takes npm's https-proxy before its proxy", function()
    local npm = { ["https-proxy"] = "http://***@LOCALHOST:7890/", proxy = "http://proxy.test" }
    assert.equal("ok", judge({ https_proxy = "http://127.0.0.1:7890", git = "localhost:7890", npm = npm }).verdict)
  end)

  it("warns when they differ", function()
    local result = judge({ HTTPS_PROXY = "http://127.0.0.1:7890", git = "", npm = { proxy = "http://proxy.test" } })
    assert.equal("warn", result.verdict)
    assert.equal("HTTPS_PROXY uses 127.0.0.1:7890. git has no proxy. npm uses proxy.test:80.", result.detail)
    assert.equal("git config --local --unset-all http.proxy; npm config delete proxy", result.fix.command)
  end)

  it("warns when nothing listens", function()
    local result = judge({ HTTPS_PROXY = "http://[::1]:9" })
    assert.same({ "warn", "Remove-Item Env:HTTPS_PROXY" }, { result.verdict, result.fix.command })
  end)

  it("removes every variable that names the dead proxy, each once", function()
    local dead = "http://[::1]:9"
    local result = judge({ https_proxy = dead, HTTPS_PROXY = dead, HTTP_PROXY = dead, all_proxy = "proxy.test:80" })
    assert.equal("Remove-Item Env:https_proxy, Env:HTTP_PROXY", result.fix.command)
  end)

  it("warns of https:// only for a proxy that speaks plain HTTP", function()
    assert.equal("ok", judge({ HTTPS_PROXY = "https://127.0.0.1:7890", tls = true, mixed = true }).verdict)
    local result = judge({ HTTPS_PROXY = "https://127.0.0.1:7890", mixed = true })
    assert.matches("speaks plain HTTP: write http://", result.detail)
    assert.matches("^$env:HTTPS_PROXY = 'http://' %+ ", result.fix.command)
  end)

  it("gives a SOCKS proxy to npm alone, unless its port takes HTTP", function()
    local settings = { ALL_PROXY = "socks5://127.0.0.1:7890", npm = { registry = REGISTRY } }
    assert.equal("npm config set https-proxy 'socks5://127.0.0.1:7890'", judge(settings).fix.command)
    settings.mixed = true
    assert.matches("^$env:HTTPS_PROXY = 'http://127.0.0.1:7890'", judge(settings).fix.command)
  end)

  it("says when a setting is no URL, and connects nowhere", function()
    for _, setting in ipairs({ '"http://127.0.0.1:7890"', "http://u:sec", "127.0.0.1:" .. ("9"):rep(20) }) do
      local result = judge({ HTTPS_PROXY = setting })
      assert.equal("warn", result.verdict)
      assert.matches("^The proxy of HTTPS_PROXY is not a valid URL", result.detail)
    end
  end)
end)
