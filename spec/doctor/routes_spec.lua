local Patient = require("spec.support.patient")
local expect = require("spec.support.expect")
local loopback = require("spec.support.loopback")
local scratch = require("spec.support.scratch")

describe("the network checks, against real git and npm #linux", function()
  local patient

  before_each(function()
    patient = Patient.new()
    scratch.env({ npm_config_update_notifier = "false" }) -- for the commands that are pasted
  end)

  local function check(id, workspace)
    return patient:check({ id }, { workspace = workspace })[1]
  end

  local function gitconfig(text)
    patient:write({ [".gitconfig"] = text }, patient.home)
  end

  it("warn of a dead proxy for one URL or remote, and accept a live one", function()
    for _, section in ipairs({ 'http "https://git.example"', 'remote "origin"' }) do
      gitconfig(("[%s]\nproxy = %s"):format(section, loopback.closed().url))
      local result = check("C.3")
      assert.equal("warn", result.verdict)
      patient:paste(result.fix.command)
      assert.equal("No proxy is set.", check("C.3").detail)
    end
    gitconfig('[http "https://git.example"]\nproxy = ' .. loopback.http().url)
    assert.matches("^No general proxy is set. git %(https://git.example%) uses", check("C.3").detail)
  end)

  for variable, takers in pairs({ HTTP_PROXY = "", ALL_PROXY = "git", HTTPS_PROXY = "git npm" }) do
    it(("say who really takes %s for HTTPS"):format(variable), function()
      local proxy, url, took = loopback.http(502), "https://127.0.0.1:" .. loopback.closed().port, {}
      scratch.env({ [variable] = proxy.url })
      for _, command in ipairs({ "git ls-remote ", "npm ping --fetch-retries=0 --registry " }) do
        proxy.requests = {}
        patient:paste(command .. url)
        if proxy.requests[1] then
          table.insert(took, command:match("%l+"))
        end
      end
      assert.equal(takers, table.concat(took, " "))
      local result = check("C.3")
      local said = { [""] = "git and npm connect directly", git = "npm has no proxy", ["git npm"] = "All use" }
      expect.contains(result.detail, said[takers])
      if result.fix then
        local pasted = patient:paste(result.fix.command .. '; echo "$HTTPS_PROXY"')
        scratch.env({ HTTPS_PROXY = pasted.stdout:match("%S+") })
      end
      assert.equal("ok", check("C.3").verdict)
    end)
  end

  it("note a NO_PROXY without localhost, and see that npm needs a scheme", function()
    local proxy = loopback.http()
    scratch.env({ HTTPS_PROXY = proxy.url, NO_PROXY = "corp.test" })
    expect.contains(check("C.3").detail, "NO_PROXY lacks localhost")
    scratch.env({ NO_PROXY = "corp.test, localhost" })
    assert.not_matches("NO_PROXY", check("C.3").detail)
    scratch.env({ HTTPS_PROXY = "127.0.0.1:" .. proxy.port })
    expect.contains(check("C.3").detail, "The proxy of npm is not a valid URL")
  end)

  it("do not take a proxy without a host for no proxy", function()
    for _, setting in ipairs({ "http://:7890", "socks5://:7890" }) do
      scratch.env({ https_proxy = setting })
      local failure = patient:paste("git ls-remote https://127.0.0.1:" .. loopback.closed().port).stderr
      expect.contains(failure, "Unsupported proxy syntax")
      local result = check("C.3")
      expect.contains(result.detail, "The proxy of https_proxy is not a valid URL")
      assert.same({ "warn", "unset https_proxy" }, { result.verdict, result.fix.command })
    end
  end)

  it("judge a member of an npm workspace by its root's .npmrc, whatever devEngines says", function()
    local registry, member = loopback.http(), patient.work .. "/packages/a"
    patient:write({
      ["package.json"] = '{"workspaces":["./packages/*"],"devEngines":{"runtime":{"name":"node","version":"1"}}}',
      [".npmrc"] = "registry=" .. registry.url,
      ["packages/a/package.json"] = '{"name":"a"}',
      ["other/package.json"] = "{}",
    })
    for _, result in ipairs(patient:check({ "C.1", "C.2", "C.3", "C.5" }, { workspace = member })) do
      assert.equal("ok", result.verdict, result.detail)
    end
    assert.same({ 2, 0 }, { #registry.requests, #patient.registry.requests })
    expect.contains(check("C.1", patient.work .. "/other").detail, patient.registry.url)

    patient:write({ ["package.json"] = '{"workspaces":["packages/*"]}' })
    patient:write({ [".npmrc"] = "proxy=" .. loopback.closed().url })
    patient:paste("cd packages/a; " .. check("C.3", member).fix.command)
    assert.equal("ok", check("C.3", member).verdict)
  end)

  it("warn of a scope's dead registry", function()
    local live, dead = loopback.http(), loopback.closed()
    patient:npmrc(("@live:registry=%s\n@corp:registry=%s"):format(live.url, dead.url))
    local result = check("C.1")
    assert.equal("warn", result.verdict)
    expect.contains(result.detail, ("cannot reach @corp at %s (ECONNREFUSED)"):format(dead.url))
    assert.equal(1, #live.requests)
    expect.contains(patient:paste(result.fix.command .. " --fetch-retries=0").stderr, "ECONNREFUSED")
  end)

  it("warn of a registry that refuses everything, but not of one that only hides its ping", function()
    patient:npmrc("registry=" .. loopback.http(401).url)
    local result = check("C.1")
    assert.same({ "warn", "npm login" }, { result.verdict, result.fix.command })
    for _, status in ipairs({ 200, 404 }) do
      local shy = loopback.http(function(request)
        return request:find("ping") and 401 or status
      end)
      patient:npmrc("registry=" .. shy.url)
      assert.equal("ok", check("C.1").verdict, check("C.1").detail)
    end
  end)

  it("tell Node to trust what the system trusts", function()
    local registry = loopback.https()
    patient:npmrc("registry=" .. registry.url)
    scratch.env({ CURL_CA_BUNDLE = registry.certificate })
    local result = check("C.1")
    expect.contains(result.detail, "The system trusts its certificate")
    assert.equal(0, patient:paste(result.fix.command .. "; npm ping").code)
  end)

  it("are not changed by a password that is also a word, nor by a folder that looks like a key", function()
    scratch.env({ POSTGRES_PASSWORD = "postgres" })
    for _, name in ipairs({ "postgres-app", "postgres", "my postgres app", "sk-learn-experiments-for-thesis" }) do
      local workspace = patient.work .. "/" .. name
      patient:write({ [name .. "/a.sh"] = "\r\n" })
      patient:paste(("git init -q '%s'"):format(name))
      local ids = { "A.1", "E.6", "E.8", "F.2" }
      for _, result in ipairs(patient:check(ids, { workspace = workspace })) do
        assert.not_equal("undiagnosed", result.verdict, result.detail)
        expect.contains(result.id == "E.8" and result.fix.command or result.detail, workspace)
      end
    end
  end)
end)
