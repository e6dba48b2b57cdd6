local Patient = require("spec.support.patient")
local expect = require("spec.support.expect")
local loopback = require("spec.support.loopback")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")

describe("the symptoms, in what real programs say #linux", function()
  local patient

  before_each(function()
    patient = Patient.new()
    scratch.env({ GIT_TERMINAL_PROMPT = "0", npm_config_update_notifier = "false", npm_config_fetch_retries = "0" })
  end)

  local function explain(ran)
    assert.not_equal(0, ran.code, ran.stdout)
    return patient:call({ mode = "explain", input = ran.stdout .. ran.stderr }).text
  end

  --- Expects that the command's failure is put down to the check, and gives the command that it offers.
  local function assert_cause(id, command)
    local ran = patient:paste(command)
    local text = explain(ran)
    assert.matches("^Cause confirmed: the output matches [^\n]*" .. id, text, ran.stderr)
    return (assert(text:match(id .. " [^\n]*\n.-Command[^:]*: ([^\n]*)"), text))
  end

  it("find an untrusted certificate from curl, and a helper whose path is gone", function()
    local url = loopback.https().url
    patient:npmrc("registry=" .. url)
    assert_cause("C.2", "curl -sS " .. url)
    patient:paste("git config --global credential.helper /gone/helper")
    expect.contains(assert_cause("C.4", "git ls-remote " .. loopback.http(401).url), "--unset-all")
  end)

  it("find a stranded lock and a bad config line", function()
    patient:paste("git init -q; : >.git/index.lock")
    patient:paste(assert_cause("E.6", "git add ."))
    patient:write({ [".gitconfig"] = "[a]\nb = C:\\Program" }, patient.home)
    assert_cause("C.5", "git status")
  end)

  it("find a script with CRLF, however it fails", function()
    for _, case in ipairs({
      { "./a.sh", "#!/bin/bash\r\ntrue\r\n" },
      { "./a.sh", "#!/usr/bin/env bash\r\ntrue\r\n" },
      { "bash a.sh", "true\r\n\r\n" },
      { "bash a.sh", "ls\r\n" },
      { "bash a.sh", "set -e\r\n" },
      { "bash a.sh", "set -euo pipefail\r\n" },
      { "bash a.sh", "for a in b; do\r\ntrue\r\ndone\r\n" },
      { "bash a.sh", "f() {\r\ntrue\r\n}\r\n" },
    }) do
      patient:write({ ["a.sh"] = case[2] })
      local command = ("chmod +x a.sh; bash -c '%s'"):format(case[1])
      patient:paste(assert_cause("E.8", command))
      assert.equal(0, patient:paste(command).code)
    end
  end)

  it("find a Node that the project does not accept", function()
    patient:write({ ["package.json"] = '{"name":"a","version":"1.0.0","engines":{"node":">=99"}}' })
    assert_cause("E.7", "npm install --offline --no-audit; exit 1")
    assert_cause(
      "E.7",
      ("node %s/spec/support/managers/node_modules/yarn/bin/yarn.js --offline"):format(program.checkout)
    )
  end)

  it("match nothing in ordinary failures", function()
    patient:write({ ["package.json"] = '{"scripts":{"test":"exit 1"}}' })
    for _, command in ipairs({
      "npm test",
      "npm run gone",
      "git status",
      "git init -q; git -c user.name=a -c user.email=a@b.test commit -m x; git push; git checkout gone",
      "node -e 'require(\"gone\")'",
      "bash -c 'gone; ./gone; cd gone; cat gone; if'",
      "curl -sS " .. loopback.closed().url,
    }) do
      assert.matches("^No check has a symptom", explain(patient:paste(command)), command)
    end
  end)
end)
