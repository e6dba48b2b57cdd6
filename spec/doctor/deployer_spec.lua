-- What a deployer's ordinary checks ask for.
local Patient = require("spec.support.patient")
local doctor = require("spec.support.doctor")
local expect = require("spec.support.expect")
local json = require("pinsh.json")
local scratch = require("spec.support.scratch")

describe("a deployer's check", function()
  local patient

  before_each(function()
    patient = Patient.new()
  end)

  local function read(name, allowed, workspace)
    return patient:ask("read_file", { name }, { config = { allowFiles = allowed }, workspace = workspace })
  end

  local function run(body)
    return patient:check({ "E.90" }, { config = { catalog = doctor.catalog({ ["E.90"] = body }) } })[1]
  end

  it("reads the template of a .env, unless that leads to the real one", function()
    for _, name in ipairs({ ".env.example", ".ENV.Sample", "web/.env.local.template", "example.env" }) do
      patient:write({ [name] = "PORT=1\nAPI_KEY=hunter2\n" })
      assert.equal("PORT=1\nAPI_KEY=***\n", read(name))
    end
    patient:write({ [".env"] = "A=1", [".ssh/.env.example"] = "" })
    patient:paste("ln -s .env .env.dist")
    assert.same({ "EPERM", "EPERM" }, { select(2, read(".env.dist")), (select(2, read(".ssh/.env.example"))) })
  end)

  it("reads the system's files in /proc, and none of a process", function()
    assert.matches("^MemTotal", (read("/proc/meminfo", { "/proc/meminfo" })))
    for _, name in ipairs({ "self/environ", "1/cmdline", "thread-self/environ", "kmsg", "net/../environ" }) do
      assert.same({ nil, "EPERM" }, { read("/proc/" .. name, { "/proc" }) }, name)
    end
  end)

  it("has the variables in allowFiles filled in", function()
    patient:write({ ["jdk/release"] = "17" }, patient.home)
    scratch.env({ JAVA_HOME = patient.home .. "/jdk" })
    for _, entry in ipairs({ "$JAVA_HOME/release", "${JAVA_HOME}/rel*", "%JAVA_HOME%" }) do
      assert.equal("17", read(patient.home .. "/jdk/release", { entry }))
    end
    assert.is_false((pcall(read, patient.home .. "/jdk/release", { "$NOT_SET/**" })))
  end)

  it("reads the project's own files above the workspace, up to the top of the repository", function()
    patient:write({ ["repo/.git/HEAD"] = "", ["repo/.nvmrc"] = "22", ["repo/notes"] = "", ["repo/web/a"] = "" })
    patient:write({ [".nvmrc"] = "18" })
    patient:paste("ln -s notes repo/.node-version")
    local web = patient.work .. "/repo/web"
    assert.equal("22", read("../.nvmrc", nil, web))
    assert.same({ nil, "EPERM" }, { read("../.node-version", nil, web) })
    assert.same({ false, false }, { pcall(read, "../notes", nil, web), (pcall(read, "../../.nvmrc", nil, web)) })
  end)

  it("looks for thousands of dependencies, and reads a lock file of megabytes", function()
    local packages = {}
    for index = 1, 2000 do
      packages["node_modules/p" .. index] = { version = "1.0.0", license = ("MIT "):rep(150) }
    end
    patient:write({ ["package-lock.json"] = json.encode({ packages = packages }) })
    local result = run([[local missing = 0
      for name in pairs(probe.json(probe.read_file("package-lock.json")).packages) do
        missing = missing + (probe.exists(name) and 0 or 1)
      end
      return { verdict = "ok", detail = missing }]])
    assert.equal("2000", result.detail)
  end)

  it("is told to read git's config with --get", function()
    expect.contains(run('probe.read({ "git", "config", "user.email" })').detail, "use --get")
  end)

  it("gets the keys of data as they are, and those of locks masked", function()
    local plain = "sort_key: name\nPARTITION_KEY=id\ncache-key = v1\nask_password: false\n"
    patient:write({ ["a.yml"] = plain .. "api_key: abc\nsort_key_token: abc\n", ["a.json"] = '{"primary_key":"id"}' })
    assert.equal(plain .. "api_key: ***\nsort_key_token: ***\n", read("a.yml"))
    assert.equal('{"primary_key":"id"}', read("a.json"))
  end)

  it("prints lines that explain shows, even when it then breaks", function()
    local catalog = doctor.catalog({ ["E.90"] = 'print("port", 80, nil) print("token=hunter2\\27[2J") error("no")' })
    local text = patient:call({ mode = "explain", input = "E.90" }, { config = { catalog = catalog } }).text
    assert.matches("\n  print: port 80 nil\n  print: token=%*%*%*$", text)
    expect.contains(patient:cli("explain", "E.90", "--catalog", catalog).stdout, "print: port 80 nil")
    expect.lacks(patient:cli("E.90", "--catalog", catalog).stdout, "port 80")
  end)

  describe("in a spec", function()
    local judge

    before_each(function()
      judge = doctor.pinsh_busted.catalog(doctor.catalog({
        ["E.90"] = 'return { verdict = "ok", detail = probe.read_file(probe.env("FILE")) or "none" }',
        ["E.91"] = 'return { verdict = "ok", detail = probe.env("GH_TOKEN") }',
        ["C.3"] = 'return { verdict = "ok", detail = probe.env("NO_PROXY") }',
      }))
    end)

    local function given(file, text)
      return judge("E.90", { { "env", "FILE", gives = file }, { "read_file", file, gives = text } }).detail
    end

    it("cannot be given what the real probe never gives", function()
      for file, cause in pairs({
        [".env"] = "answers EPERM",
        ["~/.corp/policy"] = "allowFiles",
        ["D:/a"] = "allowFiles",
      }) do
        assert.error_matches(function()
          given(file, "A=1")
        end, cause)
      end
      assert.same({ "none", "A=1" }, { given(".env"), given([[C:\app\.env.example]], "A=1") })
      assert.equal("***", judge("E.91", { { "env", "GH_TOKEN", gives = "abc" } }).detail)
    end)

    it("gets an old recording's own answers, and no others", function()
      local function recording(observations)
        local stored = { format = "pinsh-doctor-recording", version = 1, origin = "recorded", platform = "linux" }
        stored.sandboxMode, stored.workspace, stored.observations = "read-only", "/app", json.array(observations)
        return scratch.folder({ file = json.encode(stored) }) .. "/file"
      end
      local file = recording({ { member = "env", args = { "NO_PROXY" }, value = "corp.example" } })
      assert.equal("corp.example", judge("C.3", file).detail)
      assert.error_matches(function()
        judge("C.3", recording({}))
      end, "has no answer for env")
    end)
  end)
end)
