local Patient = require("spec.support.patient")
local fs = require("pinsh.fs")
local loopback = require("spec.support.loopback")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")

describe("the checks, against real git, npm and curl", function()
  local patient

  before_each(function()
    patient = Patient.new()
  end)

  local function verdicts(results)
    local list = {}
    for index, result in ipairs(results) do
      list[index] = result.verdict
    end
    return table.concat(list, " ")
  end

  it("reach the registry that npm is configured to use", function()
    local project = loopback.http(404)
    assert(fs.write(patient.work .. "/package.json", "{}"))
    assert(fs.write(patient.work .. "/.npmrc", "registry=" .. project.url))
    assert.equal("ok ok ok", verdicts(patient:check({ "C.1", "C.2", "C.3" })))
    table.sort(project.requests)
    assert.matches("^GET /%-/ping.*,HEAD /$", table.concat(project.requests, ","))
    assert.same({}, patient.registry.requests)
  end)

  it("take it for an answer when npm 9 fails to cache one", function()
    local failure = [[{"error": {"code": "ENOTDIR", "summary": "not a directory, mkdir /dev/null/_cacache/tmp"}}]]
    local folder = scratch.folder()
    patient:script("npm", ("case $1 in ping) echo '%s'; exit 236 ;; *) echo {} ;; esac"):format(failure), folder)
    scratch.env({ PATH = folder })
    assert.equal("ok", verdicts(patient:check({ "C.1" })))
  end)

  it("warn when a mirror is down, and fail when all are", function()
    local options = { config = { mirrors = { loopback.http(503).url } } }
    local partly = patient:check({ "C.1" }, options)[1]
    assert.equal("warn", partly.verdict)
    assert.matches("(E503). " .. patient.registry.url .. " answered", partly.detail, 1, true)
    patient:npmrc("registry=" .. loopback.closed().url)
    local results = patient:check({ "C.1", "C.2" }, options)
    assert.equal("fail warn", verdicts(results))
    assert.matches("ECONNREFUSED", results["C.1"].evidence)
  end)

  it("do not take another registry's answer for that of a mistyped mirror", function()
    local result = patient:check({ "C.1" }, { config = { mirrors = { "mirror.test" } } })[1]
    assert.matches("cannot reach mirror.test (ERR_INVALID_URL)", result.detail, 1, true)
    assert.equal(1, #patient.registry.requests)
  end)

  it("tell npm's trust from the system's", function()
    local registry = loopback.https()
    patient:npmrc(("registry=%s\ncafile=%s"):format(registry.url, registry.certificate))
    local results = patient:check({ "C.1", "C.2" })
    assert.equal("ok warn", verdicts(results))
    assert.matches("does not trust", results["C.2"].detail)
    scratch.env({ CURL_CA_BUNDLE = registry.certificate })
    assert.equal("ok", verdicts(patient:check({ "C.2" })))
  end)

  it("go by npm's own route, through its proxy", function()
    local proxy, hidden = loopback.http(), loopback.closed()
    patient:npmrc(("registry=%s\nproxy=%s"):format(hidden.url, proxy.url))
    assert.equal("ok warn", verdicts(patient:check({ "C.1", "C.3" })))
    assert.matches("GET " .. hidden.url .. "-/ping", proxy.requests[1], 1, true)
    scratch.env({ HTTPS_PROXY = proxy.url })
    assert.equal("ok", verdicts(patient:check({ "C.3" })))
  end)

  it("find a dead proxy in each place, and its password appears nowhere", function()
    local ports = { loopback.closed().port, loopback.closed().port, loopback.closed().port }
    local proxy = "http://u:secret@127.0.0.1:" .. ports[1]
    scratch.env({ HTTPS_PROXY = proxy, http_proxy = proxy })
    program.run({ "git", "config", "--global", "http.proxy", "u:secret@127.0.0.1:" .. ports[2] })
    patient:npmrc("https-proxy = http://u:secret@127.0.0.1:" .. ports[3])
    local report, run = patient:report("C", "--out", "r.md", "--record", "recording.json")
    assert.equal("warn", report.results[3].verdict)
    for index, owner in ipairs({ "HTTPS_PROXY", "git", "npm" }) do
      local said = ("%s uses 127.0.0.1:%d, which is not listening."):format(owner, ports[index])
      assert.matches(said, report.results[3].detail, 1, true)
    end
    assert.not_matches("secret", run.stdout .. run.stderr)
    local pasted = program.run(
      { "sh", "-c", report.results[3].fix.command .. '; "$0" doctor C.3', program.pinsh },
      { cwd = patient.work }
    )
    assert.matches("No proxy is set", pasted.stdout)
    for _, file in ipairs({ "r.md", "r.json", "recording.json" }) do
      assert.not_matches("secret", assert(fs.read(patient.work .. "/" .. file)))
    end
  end)

  it("read a proxy in .npmrc as npm does", function()
    local port = loopback.http().port
    scratch.env({ HTTPS_PROXY = "http://127.0.0.1:" .. port })
    for _, line in ipairs({
      "proxy=false\nhttps-proxy=undefined",
      "proxy=http://u:it's secret@127.0.0.1:" .. port .. " ; at the office",
      'proxy = "http://u:secret@127.0.0.1:' .. port .. '"',
    }) do
      patient:npmrc(line)
      assert.equal("ok", verdicts(patient:check({ "C.3" })), line)
    end
  end)

  it("give the command that removes a dead proxy from the project's .npmrc", function()
    assert(fs.write(patient.work .. "/package.json", "{}"))
    assert(fs.write(patient.work .. "/.npmrc", "proxy=" .. loopback.closed().url))
    program.run({ "sh", "-c", patient:check({ "C.3" })[1].fix.command }, { cwd = patient.work })
    assert.equal("ok", verdicts(patient:check({ "C.3" })))
  end)

  it("make no request offline, and count loopback as this machine", function()
    local proxy = loopback.http()
    scratch.env({ HTTPS_PROXY = proxy.url })
    assert.same({ "C.1", "C.2" }, patient:report("C.1,C.2", "c.3", "--offline").undiagnosed)
    assert.same({ {}, {} }, { patient.registry.requests, proxy.requests })
  end)

  it("find the Node, the tools and a Python stub", function()
    patient:script("python", "echo Python 3.12.1")
    patient:script("python3", "exit 49")
    local results = patient:check({ "E.1", "E.2", "E.5" })
    assert.matches(program.run({ "node", "--version" }).stdout:match("[%d.]+"), results["E.1"].detail, 1, true)
    assert.equal(
      "Found git, node, npm, python. Not on PATH, and not needed here: pnpm, gh, bash.",
      results["E.2"].detail
    )
    assert.matches("^python3 is a stub.*49.* python runs", results["E.5"].detail)
  end)

  it("compare pnpm with the one beside dsh, but never start Corepack", function()
    local app = scratch.folder({ ["resources/runtime/pnpm/package.json"] = '{"version":"10.34.7"}', ["bin/x"] = "" })
    patient:script("dsh", "", app .. "/bin")
    scratch.env({ PATH = patient.bin .. ":" .. app .. "/bin" })
    patient:script("pnpm", "echo 9.1.0")
    assert.equal("pnpm is 9.1.0 on PATH and 10.34.7 in DSH.", patient:check({ "E.4" })[1].detail)
    patient:script("pnpm", ": >started # node_modules/corepack/dist/pnpm.js")
    assert.matches("is a Corepack shim", patient:check({ "E.4" })[1].detail)
    assert.is_nil(fs.type(patient.work .. "/started"))
  end)
end)
