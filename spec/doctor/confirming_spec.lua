-- When a fault counts as the cause of a failure, in `explain` and in the notice of a failed call.
local Patient = require("spec.support.patient")
local async = require("pinsh.async")
local doctor = require("spec.support.doctor")
local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local loopback = require("spec.support.loopback")
local scratch = require("spec.support.scratch")

local CHECK = [[return { id = "E.90", level = "low", title = "The disk is mounted", %s,
run = function(probe)
  %s
  return { verdict = "fail", detail = "Drive Q is gone.", explains = %s, fix = { command = "mend" } }
end }]]
local TIED = '(probe.failure() or ""):match("drive Q")'

describe("a fault", function()
  local patient, config

  before_each(function()
    patient = Patient.new()
  end)

  local function write_check(fields, explains, body)
    config = { catalog = scratch.folder({ ["a.lua"] = CHECK:format(fields, body or "", explains) }), offline = true }
  end

  local function explain(output, options)
    options = options or {}
    options.config = config
    return patient:call({ mode = "explain", input = output }, options)
  end

  local function notice(output, limits, variables, command)
    local tool = doctor.engine(config):mount("dsh_env_doctor")
    local context = tool.context
    function tool.context(...)
      local run = context(...)
      run.limits = doctor.context({ limits = limits }).limits
      return run
    end
    local failure = { output = output, cwd = patient.work, command = command or "" }
    failure.variable = variables and function(name)
      return variables[name]
    end
    return async.run(tool.diagnose, tool, failure)
  end

  describe("in explain", function()
    it("is the cause only if the check ties it to the output, and otherwise has no command", function()
      write_check('symptoms = { "cannot mount" }', TIED)
      assert.matches("^Cause confirmed.*Command: mend", explain("cannot mount drive Q").text)
      local answer = explain("cannot mount drive R")
      assert.matches("^No cause was confirmed.*\nAlso found.*\n.*Drive Q is gone.$", answer.text)
      assert.equal("undiagnosed", answer.value.verdict)
      expect.lacks(json.encode(answer), "mend")
    end)

    it("is not the cause when what the check says it found is not there", function()
      write_check('symptoms = { "cannot mount" }', '"drive Q"')
      assert.matches("^No cause was confirmed", explain("cannot mount drive R").text)
    end)

    it("is not the cause by a clue alone", function()
      write_check('clues = { "cannot mount" }', "nil")
      assert.matches("^No check has a symptom.*\nAlso found", explain("cannot mount drive Q").text)
    end)

    it("is tied inside a host's sandbox too", function()
      write_check('symptoms = { "cannot mount" }', TIED)
      local function confine(argv)
        return argv
      end
      assert.matches(
        "^Cause confirmed",
        explain("cannot mount drive Q", { mode = "read-only", confine = confine }).text
      )
      assert.matches("^No cause", explain("cannot mount drive R", { mode = "read-only", confine = confine }).text)
    end)

    it("is judged by a redacted text without escapes, which no recording keeps", function()
      write_check('symptoms = { "cannot mount" }', TIED, "error(probe.failure(), 0)")
      local output = "\27[31mcannot mount\27[0m https://bo:hunter2@h/\r\n"
      expect.contains(explain(output).text, "cannot mount https://***@h/")
      patient:cli("explain", output, "--catalog", config.catalog, "--record", "r.json")
      expect.lacks(fs.read(patient.work .. "/r.json"), "mount")
    end)

    it("is found in the middle of a long output", function()
      write_check('symptoms = { "cannot mount" }', TIED)
      local noise = ("some noise\n"):rep(100000)
      assert.matches("^Cause confirmed", explain(noise .. "cannot mount\ndrive Q\n" .. noise).text)
    end)
  end)

  describe("in a notice", function()
    it("is given with its command if its check is quick, and adds nothing if it is not the cause", function()
      write_check('quick = true, symptoms = { "cannot mount" }', TIED)
      assert.equal(
        "Cause confirmed by dsh_env_doctor E.90: Drive Q is gone. Command: mend",
        notice("cannot mount drive Q")
      )
      assert.is_nil(notice("cannot mount drive R"))
    end)

    it("gives way to the check's name when that is slow, or needs the network", function()
      write_check('quick = true, symptoms = { "cannot mount" }', TIED, "while true do end")
      expect.contains(notice("cannot mount drive Q", { quick_ms = 50 }), '{"checks":"E.90"}')
      write_check('quick = true, symptoms = { "cannot mount" }', TIED, 'probe.listening("a.test", 1)')
      config.offline = false
      scratch.replace(require("luv"), "getaddrinfo", error)
      expect.contains(notice("cannot mount drive Q"), '{"checks":"E.90"}')
    end)

    it("never has its check named for a clue", function()
      write_check('clues = { "cannot mount" }', TIED)
      assert.is_nil(notice("cannot mount drive Q"))
    end)

    it("tries no write, even for a check that may", function()
      local source = CHECK:format('quick = true, symptoms = { "cannot mount" }', "probe.inside_workspace()", TIED)
      config = { catalog = scratch.folder({ ["a.lua"] = source:gsub("E.90", "A.1") }) }
      expect.contains(notice("cannot mount drive Q"), '{"checks":"A.1"}')
    end)

    it("is looked for in the variables of the shell that failed", function()
      config = {}
      local output = "node: --bad is not allowed in NODE_OPTIONS"
      expect.contains(notice(output, nil, { NODE_OPTIONS = "--bad" }), "unset NODE_OPTIONS")
      assert.is_nil(notice(output, nil, {}))
      expect.contains(notice(output, nil, {}, "NODE_OPTIONS=--bad node"), '{"checks":"E.1"}')
    end)
  end)

  describe("of a shipped check", function()
    local function fails(command)
      local ran = patient:paste(command)
      assert.not_equal(0, ran.code)
      return ran.stdout .. ran.stderr
    end

    before_each(function()
      config = { offline = true }
    end)

    it("is not npm's dead proxy when git's server is down", function()
      patient:npmrc("https-proxy=" .. loopback.closed().url)
      local output = fails("git ls-remote " .. loopback.closed().url)
      assert.matches("^No cause was confirmed.*Also found.*npm uses", explain(output).text)
      expect.lacks(explain(output).text, "npm config delete")
      assert.is_nil(notice(output))
    end)

    it("is the venv, and not another script with CRLF", function()
      patient:write({ ["a.sh"] = "true\r\n", [".venv/pyvenv.cfg"] = "home = /gone/bin\n" })
      patient:write({ [".venv/bin/pytest"] = ("#!%s/.venv/bin/python\n"):format(patient.work) })
      local text = explain(fails("chmod +x .venv/bin/pytest; bash -c .venv/bin/pytest")).text
      assert.matches("^Cause confirmed: the output matches E.9, which.*Also found.*a.sh", text)
      expect.lacks(text, "sed -i")
    end)

    it("is not a Node that npm only warned of, before something else failed", function()
      patient:write({ ["package.json"] = '{ "engines": { "node": ">=99" }, "scripts": { "test": "node -e null.x" } }' })
      local output = fails("npm install --offline --no-audit --no-update-notifier && npm test")
      expect.contains(output, "EBADENGINE")
      assert.matches("^No cause was confirmed.*Also found", explain(output).text)
    end)

    it("is never tied by its symptom alone", function()
      for _, name in ipairs(fs.list("checks")) do
        local source = fs.read("checks/" .. name) or ""
        assert(not source:find("\n  symptoms =") or source:find("Failure.read(probe)", 1, true), name)
      end
    end)
  end)
end)

describe("the text for a model", function()
  it("has the command of a fix that a read-only session cannot apply", function()
    local patient = Patient.new()
    patient:paste("git config --global credential.helper gone")
    assert.matches(
      "\n  Command: git [^\n]*%-%-unset%-all",
      patient:call({ checks = "C.4" }, { mode = "read-only" }).text
    )
  end)

  it("says which checks timed out, and calls none of them broken", function()
    local patient, report = Patient.new(), require("pinsh.doctor.report")
    local catalog = doctor.catalog({ ["E.90"] = "while true do end" })
    local results = patient:check({ "E.90" }, { config = { catalog = catalog }, limits = { check_ms = 50 } })
    local value = report.new({ sandboxMode = "read-only" }, "check", { results[1] })
    assert.equal(
      "Environment: undiagnosed (0 fail, 0 warn, 1 undiagnosed (1 timed out), 0 ok; sandbox read-only)\n"
        .. "Timed out, so try them again: E.90",
      require("pinsh.doctor.report.summary").findings(value, {}, "en")
    )
  end)

  it("does not charge a check for the time that its process takes to start", function()
    local patient = Patient.new()
    local catalog = doctor.catalog({ ["E.90"] = 'return { verdict = "ok", detail = "" }' })
    local run = doctor.context({ config = { catalog = catalog }, limits = { check_ms = 2000 } })
    patient:script("slow", ('/bin/sleep 2.5; exec "%s" "$@"'):format(run.executable))
    run.executable = patient.bin .. "/slow"
    assert.equal("ok", doctor.run(run, { "E.90" })[1].verdict)
  end)
end)
