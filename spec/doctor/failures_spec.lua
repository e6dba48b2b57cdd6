-- From a real program's failure to its cause and a command, through the tool and the command line.
local Patient = require("spec.support.patient")
local async = require("pinsh.async")
local doctor = require("spec.support.doctor")
local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local loopback = require("spec.support.loopback")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")

local bash = require("pinsh.core.system").platform == "linux" and program.find("bash")

describe("explain finds the cause of #linux", function()
  local patient

  before_each(function()
    patient = Patient.new()
    scratch.env({ GIT_TERMINAL_PROMPT = "0" })
  end)

  local function run(...)
    return program.run({ ... }, { cwd = patient.work })
  end

  local function fails(...)
    local ran = run(...)
    assert.not_equal(0, ran.code, ran.stdout)
    return ran.stdout .. ran.stderr
  end

  --- Gives the check's result, which all three ways in must lead to.
  local function explained(id, output)
    local engine = doctor.engine()
    engine:mount("dsh_env_doctor")
    expect.contains(assert(async.run(engine.diagnose, engine, { output = output }), output), '"checks":"' .. id)

    local answer = patient:call({ mode = "explain", input = output })
    expect.contains(answer.text, "Cause confirmed: the output matches " .. id)
    local page = program.run({ "pinsh", "doctor", "explain" }, { cwd = patient.work, stdin = output }).stdout
    for _, result in ipairs(answer.value.results) do
      if result.id == id then
        expect.contains(answer.text, result.fix.command)
        expect.contains(page, result.fix.command)
        return result
      end
    end
  end

  local function paste(result)
    local ran = run("sh", "-c", result.fix.command)
    assert.equal(0, ran.code, ran.stderr)
  end

  it("a dead git proxy", function()
    local server, proxy = loopback.https(), loopback.closed()
    run("git", "config", "--global", "http.proxy", proxy.url)
    local output = fails("git", "ls-remote", server.url)
    local result = explained("C.3", output)
    expect.contains(result.detail, tostring(proxy.port))
    paste(result)
    expect.lacks(fails("git", "ls-remote", server.url), tostring(proxy.port))
    assert.matches("^No cause was confirmed", patient:call({ mode = "explain", input = output }).text)
  end)

  it("an untrusted certificate", function()
    local server = loopback.https()
    patient:npmrc("registry=" .. server.url)
    explained("C.2", fails("git", "ls-remote", server.url))
    local output = fails("npm", "ping", "--fetch-retries=0")
    assert.matches("^Cause confirmed.*NODE_EXTRA_CA_CERTS", patient:call({ mode = "explain", input = output }).text)
  end)

  it("a dead credential helper", function()
    run("git", "config", "--global", "credential.helper", "manager-gone")
    paste(explained("C.4", fails("git", "ls-remote", loopback.http(401).url)))
    assert.equal("", run("git", "config", "credential.helper").stdout)
  end)

  it("dubious ownership", function()
    run("git", "init")
    scratch.env({ GIT_TEST_ASSUME_DIFFERENT_OWNER = "1" }) -- git's own switch, since only root can give a folder away
    paste(explained("E.6", fails("git", "status")))
    assert.equal(0, run("git", "status").code)
  end)

  it("a script with CRLF", function()
    assert(fs.write(patient.work .. "/build.sh", "cd .\r\n\r\nif true; then\r\n  echo built\r\nfi\r\n"))
    local result = explained("E.8", fails(bash, "build.sh"))
    expect.contains(result.detail, "build.sh")
  end)

  it("a Node that the project does not accept", function()
    assert(fs.write(patient.work .. "/package.json", '{ "name": "app", "engines": { "node": ">=999" } }'))
    local result = explained("E.7", fails("npm", "install", "--engine-strict", "--offline"))
    expect.contains(result.detail, ">=999")
  end)
end)
