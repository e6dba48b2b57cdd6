local doctor = require("spec.support.doctor")

local function version(name, output)
  return { "read", { name, "--version" }, gives = output or doctor.MISSING }
end

describe("E.1", function()
  local function judge(node, has_dsh, host, platform)
    return doctor.judge(
      "E.1",
      { version("node", node), doctor.installed("dsh", has_dsh), { "host", gives = host }, { "which", "node" } },
      { platform = platform }
    )
  end

  it("is ok with dsh and Node 20", function()
    assert.equal("ok", judge(doctor.output(0, "v20.0.0\r\n"), true, "dsh").verdict)
  end)

  it("fails without dsh in DSH, and only notes it elsewhere", function()
    assert.equal("fail", judge(doctor.output(0, "v22.1.0"), false, "dsh").verdict)
    local elsewhere = judge(doctor.output(0, "v22.1.0"), false)
    assert.equal("ok", elsewhere.verdict)
    assert.matches("dsh is not on PATH", elsewhere.detail)
  end)

  it("warns of a Node that is old or does not run", function()
    assert.matches("^winget install", judge(doctor.output(0, "v18.20.4"), true).fix.command)
    assert.equal("warn", judge(doctor.output(0, "v8.17.0"), true, nil, "linux").verdict)
    assert.equal("warn", judge(doctor.output(1, "", "no version is set"), true).verdict)
  end)

  it("leaves a missing Node to E.2", function()
    assert.equal("ok", judge(nil, true).verdict)
  end)
end)

describe("E.2", function()
  local function judge(missing, files, options)
    options = options or {}
    local observations = { { "which", "dnf" }, { "host", gives = options.host }, { "git_bash", gives = options.bash } }
    for name in ("git node npm pnpm gh python python3 py bash yarn cargo go npx mvn cmake docker typo"):gmatch("%S+") do
      table.insert(observations, doctor.installed(name, not (" " .. missing .. " "):find(" " .. name .. " ")))
      table.insert(observations, { "lookup_saved", name, gives = {} })
    end
    return doctor.judge("E.2", doctor.together(observations, doctor.project(files)), options)
  end

  it("is ok with everything, under any of Python's names", function()
    assert.equal("ok", judge("python py", "pyproject.toml").verdict)
  end)

  it("only notes a tool that neither the project nor the host needs", function()
    local result = judge("pnpm gh cargo", ".git package.json")
    assert.equal("Found git, node, npm, python, bash. Not on PATH, and not needed here: pnpm, gh.", result.detail)
    assert.same({ "ok", "warn" }, { result.verdict, judge("pnpm", "", { host = "dsh" }).verdict })
  end)

  it("gives a way to install each missing tool, once", function()
    local result = judge("git node npm pnpm gh python python3 py bash", ".git package.json pnpm-lock.yaml setup.py")
    assert.equal("warn", result.verdict)
    assert.matches(
      "^[^;]*Git%.Git; [^;]*NodeJS%.LTS; npm install %-%-global pnpm; [^;]*Python%.3[.%d]*$",
      result.fix.command
    )
    assert.equal("sudo apt-get install cargo", judge("cargo", "Cargo.toml", { platform = "linux" }).fix.command)
  end)

  it("confirms just the tool that a shell did not find, in each shell's words", function()
    for _, failure in ipairs({
      "bash: line 1: pnpm: command not found",
      "bash: pnpm: 未找到命令",
      "'pnpm' is not recognized as an internal or external command,\r\noperable program or batch file.",
      "'pnpm' 不是内部或外部命令，也不是可运行的程序\r\n或批处理文件。",
      "pnpm : The term 'pnpm' is not recog\r\nnized as the name of a cmdlet, function, script file",
      "pnpm : 无法将“pnpm”项识别为 cmdlet、函数、脚本文件或可运行程序的名称。",
      "pnpm: 术语 'pnpm' 不会被识别为 cmdlet、函数、脚本文件或可执行程序的名称。",
      "Error: spawn pnpm ENOENT",
    }) do
      local result = judge("git npm pnpm", ".git", { failure = failure })
      assert.same({ true, "npm install --global pnpm" }, { result.confirmed, result.fix.command }, failure)
    end
    for _, name in ipairs({ "typo", "./pnpm", "python" }) do
      assert.is_false(judge("typo python pnpm git", ".git", { failure = name .. ": command not found" }).confirmed)
    end
  end)

  it("says where the bash of a default Git install is", function()
    local result =
      judge("bash", "", { bash = { folder = [[C:\Git\bin]] }, failure = "The term 'bash' is not recognized as" })
    assert.equal([[bash is not on PATH. bash is in C:\Git\bin; see B.2.]], result.detail)
    assert.same({ [[$env:Path += ';C:\Git\bin']], false }, { result.fix.command, result.fix.needsAdmin })
  end)
end)

describe("E.11", function()
  local function judge(failure, installed)
    local answers = {
      { "env", "JAVA_HOME" },
      { "which", "java", gives = "java.exe" },
      { "which", "javac", gives = "javac.exe" },
      {
        "read",
        { "java", "-XX:-UsePerfData", "-version" },
        gives = { stderr = ('openjdk version "%s"'):format(installed) },
      },
    }
    return doctor.judge("E.11", doctor.together(answers, doctor.project("pom.xml")), { failure = failure })
  end

  it("confirms a Java that is older than the one which the output names", function()
    for _, failure in ipairs({
      "error: release version 21 not supported",
      "Fatal error compiling: error: invalid target release: 21 -> [Help 1]",
      "UnsupportedClassVersionError: A has been compiled by a more recent version (class file version 65.0)",
    }) do
      local old = judge(failure, "1.8.0_402")
      assert.same({ true, "Java is 8, and this needs 21." }, { old.confirmed, old.detail })
      assert.matches("Temurin.21.JDK$", old.fix.command)
      assert.is_false(judge(failure, "21.0.2").confirmed)
    end
  end)
end)

describe("E.4", function()
  local function judge(pnpm)
    return doctor.judge(
      "E.4",
      { { "bundled_pnpm", gives = { version = "10.34.7", path = "package.json" } }, version("pnpm", pnpm) }
    )
  end

  it("is ok with the same major, or with only one pnpm", function()
    assert.equal("ok", judge(doctor.output(0, "10.2.0\n")).verdict)
    assert.equal("ok", judge(nil).verdict)
    assert.equal("ok", doctor.judge("E.4", { { "bundled_pnpm" } }).verdict)
  end)

  it("warns of another major", function()
    local result = judge(doctor.output(0, "9.15.0\n"))
    assert.same({ "warn", "npm install --global pnpm@10" }, { result.verdict, result.fix.command })
  end)

  it("is undiagnosed when pnpm gives no version", function()
    assert.equal("undiagnosed", judge(doctor.output(1)).verdict)
  end)
end)

describe("E.5", function()
  local WORKS = doctor.output(0, "Python 3.12.1\r\n")

  local function judge(python, python3)
    return doctor.judge("E.5", { version("python", python), version("python3", python3), version("py") })
  end

  it("is ok when all that are there run", function()
    assert.equal(
      "python runs (3.12.1). python3 runs (2.7.18).",
      judge(WORKS, doctor.output(0, "", "Python 2.7.18")).detail
    )
    assert.equal("ok", judge().verdict)
  end)

  it("warns when python works and python3 exits 49", function()
    local result = judge(WORKS, doctor.output(49, "", "未找到 Python"))
    assert.equal("warn", result.verdict)
    assert.matches("^python3 is a stub.*exit code 49", result.detail)
  end)

  it("warns of a silent stub", function()
    assert.matches("^winget install", judge(doctor.output(0, "\r\n")).fix.command)
  end)
end)
