local Patient = require("spec.support.patient")
local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local scratch = require("spec.support.scratch")

-- There is no git under Wine.
describe("with real git and npm #linux", function()
  local patient

  before_each(function()
    patient = Patient.new()
  end)

  local function check(id, options)
    return patient:check({ id }, { config = { offline = true, options = { [id] = options } } })[1]
  end

  --- Expects a finding, and that its own command cures it.
  local function assert_cured(id, verdict, said)
    local result = check(id)
    assert.equal(verdict, result.verdict, result.detail)
    expect.contains(result.detail, said)
    local pasted = patient:paste(result.fix.command)
    assert.equal("ok", check(id).verdict, result.fix.command .. "\n" .. pasted.stderr)
  end

  describe("C.5", function()
    it("fails a line that git cannot read, with its file and number", function()
      patient:write({ [".gitconfig"] = "[credential]\n\thelper = C:\\Program Files\\Git\\gcm.exe\n" }, patient.home)
      local results = patient:check({ "C.3", "C.5", "E.6" }, { config = { offline = true } })
      assert.same(
        { "undiagnosed", "fail", "undiagnosed" },
        { results[1].verdict, results[2].verdict, results[3].verdict }
      )
      expect.contains(results["C.5"].detail, "line 2 of " .. patient.home .. "/.gitconfig")
      assert.equal(1, patient:cli("C.5", "--offline").code)
    end)

    it("fails UTF-16, and a value of the wrong type", function()
      patient:write({ [".gitconfig"] = "\xFF\xFE[\0a\0]\0" }, patient.home)
      expect.contains(check("C.5").detail, "UTF-16")
      patient:write({ [".gitconfig"] = "" }, patient.home)
      patient:paste("git init -q; git config core.autocrlf banana")
      expect.contains(check("C.5").detail, "'banana' for 'core.autocrlf'")
    end)

    it("warns of a file that git names and that is gone, in an include too", function()
      local own = '[http "https://a.test"]\nsslCAInfo = ~/gone.pem'
      patient:write({ [".gitconfig"] = "[include]\npath = own", own = own }, patient.home)
      assert_cured("C.5", "warn", "names ~/gone.pem")
    end)

    it("warns of an .npmrc in UTF-16, and of a CA file that is gone", function()
      patient:write({ ["package.json"] = "{}", [".npmrc"] = "\xFF\xFEa\0=\0b\0\r\0\n\0" })
      assert_cured("C.5", "warn", "saved as UTF-16")
      patient:npmrc("cafile=/gone/ca.pem")
      assert_cured("C.5", "warn", ".npmrc:2 names /gone/ca.pem")
      patient:npmrc("_authToken=abc")
      assert_cured("C.5", "warn", "names no registry")
    end)

    it("warns of an unset variable and a bad line, and repeats no secret", function()
      patient:npmrc("//a.test/:_authToken=${CORP_TOKEN}\r\nhunter2 pasted here\n//b.test/:_password=hunter2")
      local report, run = patient:report("C.5", "--offline", "--record", "r.json")
      assert.matches(":3 is not key=value.*:2 uses ${CORP_TOKEN}, which is not set", report.results[1].detail)
      assert.not_matches("hunter2", run.stdout .. fs.read(patient.work .. "/r.json"))
    end)

    it("is not ok with an .npmrc that it could not read", function()
      patient:npmrc(("; padding\n"):rep(200000))
      expect.fields({ verdict = "undiagnosed" }, check("C.5"))
      assert.matches("npmrc cannot be read: EFBIG", check("C.5").detail)
    end)

    it("is ok with what only looks wrong", function()
      scratch.env({ CORP_TOKEN = "abc" })
      patient:write({ ["ca.pem"] = "", [".gitconfig"] = "[http]\nsslCAInfo=/gone\nsslCAInfo=~/ca.pem" }, patient.home)
      patient:npmrc(
        "; ${A}\r\n\r\na=${CORP_TOKEN}\nb=${B?}\nc=\\${C}\nsave-exact\ncafile=/gone\ncafile=~/ca.pem\nscript-shell=bash"
      )
      assert.equal("ok", check("C.5").verdict, check("C.5").detail)
      scratch.env({ NODE_EXTRA_CA_CERTS = "/gone.pem" })
      assert.equal("unset NODE_EXTRA_CA_CERTS", check("C.5").fix.command)
    end)
  end)

  describe("E.6", function()
    it("is ok outside a repository and in a sound one, and fails a damaged one", function()
      assert.equal("The workspace is not in a repository.", check("E.6").detail)
      patient:paste("git init -q")
      assert.equal("ok", check("E.6").verdict)
      fs.remove(patient.work .. "/.git/HEAD")
      assert.equal("fail", check("E.6").verdict)
      fs.remove(patient.work .. "/.git")
      patient:write({ [".git"] = "gitdir: /gone/worktrees/x" })
      assert.equal("fail", check("E.6").verdict)
    end)

    it("warns of stranded locks", function()
      patient:paste("git init -q")
      patient:write({ [".git/index.lock"] = "", [".git/refs/heads/it's/x.lock"] = "" })
      assert_cured("E.6", "warn", "it's/x.lock")
    end)
  end)

  describe("E.7", function()
    for _, case in ipairs({
      { "ok", "asks for no version", {} },
      { "ok", "meets engines", { engines = { node = ">=18", pnpm = "^9", npm = "please-use-pnpm" } } },
      { "ok", "meets .nvmrc", {}, "\u{FEFF}# ours\r\nv20.11\r\n" },
      { "ok", "asks for no version", {}, "lts/*" },
      { "warn", "node is 20.11.1, but .nvmrc asks for 22", {}, "lts/Jod" },
      { "warn", "but engines asks for ^18 || >=22", { engines = { node = "^18 || >=22" } } },
      { "warn", "pnpm is 9.4.0, but packageManager (8.1.0)", { packageManager = "pnpm@8.1.0+sha512.ab" } },
      { "ok", "pnpm 9.4.0 meets", { packageManager = "pnpm@9.1.0" } },
      { "warn", "none is on PATH", { packageManager = "yarn@4.0.0" } },
      { "fail", "devEngines asks for >=99", { devEngines = { runtime = { name = "node", version = ">=99" } } } },
      { "undiagnosed", "not a range", { engines = { node = "newest" } } },
      { "ok", "asks for no version", { engines = { "node >=99" }, packageManager = 7, devEngines = true } },
    }) do
      it(("is %s: %s"):format(case[1], case[2]), function()
        patient:script("node", "echo v20.11.1")
        patient:script("pnpm", "echo 9.4.0")
        patient:script("npm", "echo 10.0.0")
        patient:write({ ["package.json"] = json.encode(case[3]), [".nvmrc"] = case[4] })
        local result = check("E.7")
        assert.equal(case[1], result.verdict, result.detail)
        expect.contains(result.detail, case[2])
      end)
    end

    it("offers a Node in the range, through the user's version manager", function()
      patient:write({ ["package.json"] = '{"engines":{"node":">=12 <17"}}' })
      assert.equal("npm install --global 'node@16'", check("E.7").fix.command)
      patient:script("fnm", "")
      assert.equal("fnm use --install-if-missing 16", check("E.7").fix.command)
    end)

    it("does not pass a package.json that it cannot read", function()
      patient:write({ ["package.json"] = '{"engines":' })
      assert.same({ "undiagnosed", "fail" }, { check("E.7").verdict, check("E.9").verdict })
    end)
  end)

  describe("E.8", function()
    for place, setup in pairs({ ["a repository"] = "git init -q; git add a.sh", ["a plain folder"] = "" }) do
      it("finds the scripts with CRLF in " .. place, function()
        patient:write({
          ["a.sh"] = "echo\r\n",
          ["sub/it's 目录.bash"] = "echo\necho\r\n",
          [".husky/pre-commit"] = "npm test\r\n",
          ["bin/run"] = "#!/usr/bin/env bash\r\n",
          ["bin/tool"] = "#!/usr/bin/env node\r\n",
          ["bin/run.cmd"] = "@echo\r\n",
          ["bin/tls.key"] = "\r\n",
          ["good.sh"] = "echo\n",
          ["node_modules/x/y.sh"] = "echo\r\n",
        })
        patient:paste(setup)
        assert_cured("E.8", "warn", "ends: .husky/pre-commit, a.sh, bin/run, sub/it's 目录.bash.")
        patient:write({ tool = "#!/bin/sh\r\n" })
        assert.equal("warn", check("E.8", { patterns = { "tool" } }).verdict)
      end)
    end

    it("is not ok when it could not read them all, which git always can", function()
      local files = {}
      for index = 1, 300 do
        files[index .. ".sh"] = "echo\n"
      end
      patient:write(files)
      assert.equal("undiagnosed", check("E.8").verdict)
      patient:paste("git init -q")
      assert.equal("ok", check("E.8").verdict)
    end)
  end)

  it("the thresholds are options", function()
    assert.equal("warn", check("E.1", { oldestNode = 999 }).verdict)
    assert.equal("Found git, curl.", check("E.2", { tools = { "git", "curl" } }).detail)
    assert.equal("ok", check("F.2", { leastFreeGib = 0 }).verdict)
    assert.equal("warn", check("F.2", { leastFreeGib = 1e9 }).verdict)
  end)
end)
