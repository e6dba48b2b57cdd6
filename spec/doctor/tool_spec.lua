local Patient = require("spec.support.patient")
local doctor = require("spec.support.doctor")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local scratch = require("spec.support.scratch")
local uv = require("luv")

local function finding(verdict, level)
  local body = 'return { verdict = "%s", level = "%s", detail = "one\\ntwo", fix = { command = "mend" } }'
  return body:format(verdict, level or "low")
end

describe("dsh_env_doctor", function()
  local patient

  before_each(function()
    patient = Patient.new()
  end)

  local function refusal(arguments)
    local ok, problem = pcall(patient.call, patient, arguments)
    assert.is_false(ok)
    return tostring(problem)
  end

  it("describes itself in 1,450 bytes, for any system, and allows only the four fixes", function()
    local tool = doctor.engine():mount("dsh_env_doctor")
    local listed = json.encode({ name = tool.name, description = tool.description, inputSchema = tool.inputSchema })
    assert.is_true(#listed <= 1450, #listed)
    assert.is_nil(listed:lower():find("powershell") or listed:find("pwsh"))
    local fix = tool.inputSchema.properties.fix.properties
    assert.same({ { "B.2", "C.4", "D.1", "E.3" }, true }, { fix.id.enum, fix.confirm.const })
    assert.equal("ok", patient:call({ checks = "A.1", fix = { id = "", confirm = false } }).value.verdict)
  end)

  it("reports in the sandbox modes that the engine knows", function()
    local report = doctor.engine():mount("dsh_env_doctor").outputSchema
    assert.same(require("pinsh.sandbox_modes").ALL, report.properties.sandboxMode.enum)
  end)

  describe("check", function()
    it("says it in 14 lines, the five worst first", function()
      local catalog = doctor.catalog({
        ["D.1"] = finding("warn", "low"),
        ["D.2"] = finding("warn", "high"),
        ["D.3"] = finding("fail", "low"),
        ["D.4"] = finding("ok"),
        ["D.5"] = finding("undiagnosed"),
        ["D.6"] = finding("warn", "info"),
        ["D.9"] = finding("fail", "high"),
        ["D.10"] = finding("fail", "high"),
      })
      local answer = patient:call({ checks = "d", out = "r.md" }, { config = { catalog = catalog } })
      local expected = { "Environment: fail (3 fail, 3 warn, 1 undiagnosed, 1 ok; sandbox danger-full-access)" }
      for _, head in ipairs({
        "fail, high] D.9",
        "fail, high] D.10",
        "fail, low] D.3",
        "warn, high] D.2",
        "warn, low] D.1",
      }) do
        expected[#expected + 1] = ("[%s Expected: Check %s. Found: one two\n  Command: mend"):format(
          head,
          head:match("%S+$")
        )
      end
      expected[#expected + 1] = "And 1 more: D.6\nUndiagnosed (explain says why): D.5\nReport: "
        .. patient.work
        .. "/r.md"
      assert.equal(table.concat(expected, "\n"), answer.text)
      assert.equal(13, select(2, answer.text:gsub("\n", "")))
    end)

    it("shows fewer problems, each whole, to a client that cuts its text", function()
      local bad = finding("fail", "high")
      local config = { catalog = doctor.catalog({ ["D.1"] = bad, ["D.2"] = bad, ["D.3"] = bad, ["D.4"] = bad }) }
      local text = patient:call({ checks = "d" }, { config = config, most = 260 }).text
      assert.is_true(#text <= 260, text)
      assert.matches("D.2. Found: one two\n  Command: mend\nAnd 2 more: D.3, D.4$", text)
    end)

    it("is undiagnosed overall only when every result is", function()
      assert.equal("undiagnosed", patient:call({ checks = "A.3,F.1" }).value.verdict)
      assert.equal("ok", patient:call({ checks = " a.3 , A.1,A.1" }).value.verdict)
    end)

    it("speaks the locale's language, unless the config says otherwise", function()
      scratch.env({ LANG = "zh_CN.UTF-8" })
      assert.matches("^环境：正常", patient:call({ checks = "A.1" }).text)
      assert.matches("^Environment: ok", patient:call({ checks = "A.1" }, { config = { lang = "en" } }).text)
    end)

    it("refuses an unknown id or argument by name", function()
      assert.matches('^E_UNKNOWN_CHECK: .*"Z.9".* A.1, A.2', refusal({ checks = "A.1,Z.9" }))
      assert.matches('^INVALID_ARGS: "force" is not a known field', refusal({ force = true }))
    end)
  end)

  describe("out", function()
    it("writes Markdown and its twin, and replaces its own reports", function()
      for _ = 1, 2 do
        local value = patient:call({ checks = "A.1", out = "new/环境.md" }).value
        assert.equal(patient.work .. "/new/环境.md", value.reportPath)
        assert.matches(
          "| A.1 | ok | high | Writes in the workspace follow the mode |",
          fs.read(value.reportPath),
          1,
          true
        )
        assert.same(value, json.decode(fs.read(patient.work .. "/new/环境.json")))
      end
    end)

    it("keeps a check's words as text", function()
      local body = [[return { verdict = "warn", detail = "<b>[x](y) | *z*", evidence = "```\n# h" }]]
      patient:call({ checks = "E.90", out = "r.md" }, { config = { catalog = doctor.catalog({ ["E.90"] = body }) } })
      local page = fs.read(patient.work .. "/r.md")
      assert.matches([[\<b\>\[x\](y) \| \*z\*]], page, 1, true)
      assert.matches("````\n```\n# h\n````", page, 1, true)
    end)

    it("refuses a path that leaves the workspace, by any route", function()
      assert(fs.make_folders(patient.work .. "-sibling"))
      assert(uv.fs_symlink(patient.home, patient.work .. "/link"))
      assert(uv.fs_symlink("../home/new.md", patient.work .. "/dangling.md"))
      assert(uv.fs_symlink("../home/new.json", patient.work .. "/twin.json"))
      local before = patient:snapshot()
      for _, name in ipairs({
        "../r.md",
        "~/r.md",
        patient.work .. "-sibling/r.md",
        "link/r.md",
        "link/../r.md",
        "dangling.md",
        "twin.md",
      }) do
        assert.matches("^E_OUT_OUTSIDE_WORKSPACE", refusal({ out = name }))
      end
      assert.same(before, patient:snapshot())
    end)

    it("replaces nothing that is not a report", function()
      assert(fs.write(patient.work .. "/README.md", "# Mine"))
      assert(fs.write(patient.work .. "/package.json", "{}"))
      local before = patient:snapshot()
      assert.matches("README.md exists and is not a report", refusal({ out = "README.md" }))
      assert.matches("package.json exists and is not a report", refusal({ out = "package.md" }))
      assert.matches("must name a Markdown file", refusal({ out = "run.sh" }))
      assert.same(before, patient:snapshot())
    end)

    it("writes nothing under read-only or with no policy, and says so", function()
      for _, mode in ipairs({ "read-only", "unknown" }) do
        local answer = patient:call({ checks = "E.2", out = "r.md" }, { mode = mode })
        assert.matches("No report was written: the sandbox mode is " .. mode, answer.text, 1, true)
        assert.same({ "", {} }, { answer.value.reportPath, fs.list(patient.work) })
      end
    end)

    it("keeps the results when the file cannot be written", function()
      assert(fs.write(patient.work .. "/file", ""))
      local answer = patient:call({ checks = "A.1", out = "file/r.md" })
      assert.matches("No report was written: E%u+", answer.text)
      assert.same({ "", "ok" }, { answer.value.reportPath, answer.value.verdict })
    end)
  end)

  describe("explain", function()
    it("gives what a check tests and why it has its verdict", function()
      patient:write({ ["pnpm-lock.yaml"] = "" })
      local answer = patient:call({ mode = "explain", input = "e.2" })
      assert.same({ "explain", "E.2" }, { answer.value.mode, answer.value.results[1].id })
      assert.matches("pnpm is not on PATH.*What it tests: Looks for git.*Command", answer.text)
    end)

    it("says whether the mode allows a write to a path, without trying it", function()
      assert(uv.fs_symlink(patient.home, patient.work .. "/link"))
      for _, case in ipairs({
        { "workspace-write", "./src/new.c", "ok" },
        { "workspace-write", "./link/x", "warn" },
        { "workspace-write", "~/.npmrc", "warn" },
        { "workspace-write", "~", "warn" },
        { "workspace-write", "./~draft.docx", "ok" },
        { "workspace-write", patient.work .. "2", "warn" },
        { "read-only", "./src/new.c", "warn" },
        { "danger-full-access", "/etc/x", "ok" },
        { "unknown", "./x", "undiagnosed" },
      }) do
        local result = patient:call({ mode = "explain", input = case[2] }, { mode = case[1] }).value.results[1]
        assert.same({ "POLICY", case[3] }, { result.id, result.verdict })
      end
      assert.same({ "link" }, fs.list(patient.work))
    end)

    it("refuses a path past the limit", function()
      assert.equal("ok", patient:call({ mode = "explain", input = ("/a"):rep(2048) }).value.verdict)
      assert.matches("^INVALID_ARGS: A path may have 4096", refusal({ mode = "explain", input = ("/a"):rep(20000) }))
    end)

    it("needs an input that it knows", function()
      assert.matches("^E_EXPLAIN_NEEDS_INPUT", refusal({ mode = "explain", input = " " }))
      assert.matches("^E_UNKNOWN_CHECK", refusal({ mode = "explain", input = "A.77" }))
    end)
  end)
end)
