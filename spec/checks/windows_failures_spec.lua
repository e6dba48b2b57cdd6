-- Failures that only Windows has. Unless a spec is tagged, its output and its answers are written.
local Patient = require("spec.support.patient")
local doctor = require("spec.support.doctor")
local expect = require("spec.support.expect")

local function assert_confirms(command, result)
  assert.is_true(result.confirmed, result.detail)
  expect.contains(result.fix.command, command)
end

describe("F.4", function()
  local RANGES = "\r\nStart Port  End Port\r\n---  ---\r\n    2954      3053\r\n   50000     50059     *\r\n"
  local LISTED = {
    "read",
    { "netsh", "interface", "ipv4", "show", "excludedportrange", "protocol=tcp" },
    gives = { stdout = RANGES },
  }

  local function judge(failure, ...)
    return doctor.judge("F.4", { LISTED, ... }, { failure = failure })
  end

  it("confirms a port only in a range that Windows has reserved", function()
    assert_confirms("winnat", judge("Error: listen EACCES: permission denied 0.0.0.0:3000"))
    local uvicorn = "[Errno 13] error while attempting to bind on address ('127.0.0.1', 50001): [WinError 10013]"
    expect.contains(judge(uvicorn, { "port_owner", 50001, problem = "ENOENT" }).detail, "50000-50059")
    assert.is_false(judge("Error: listen EACCES: permission denied 0.0.0.0:8000").confirmed)
    local unnamed = judge("OSError: [WinError 10013] An attempt was made to access a socket")
    assert.is_false(unnamed.confirmed)
    expect.contains(unnamed.detail, "2954-3053, 50000-50059")
  end)

  it("offers to end the owner of a port, but not Docker or Windows itself", function()
    for command, owner in pairs({
      ["Stop-Process -Id 7"] = { pid = 7, name = "node.exe", path = [[C:\node.exe]] },
      ["docker ps"] = { pid = 8, name = "com.docker.backend.exe" },
      ["netsh http"] = { pid = 4 },
      ["tasklist /svc"] = { pid = 9, name = "svchost.exe" },
    }) do
      assert_confirms(
        command,
        judge("listen EADDRINUSE: address already in use :::80", { "port_owner", 80, gives = owner })
      )
    end
  end)

  it("confirms a file only while it is held", function()
    local file = [[C:\work\app\a.node]]
    local function with(held)
      return judge(
        ("Error: EPERM: operation not permitted, unlink '%s'"):format(file),
        { "stat", file, gives = { path = file } },
        { "stat", ".", gives = { path = [[C:\work\app]] } },
        { "in_use", "a.node", gives = held }
      )
    end
    assert_confirms("-contains '" .. file .. "'", with(true))
    assert.is_false(with(false).confirmed)
  end)
end)

describe("E.10", function()
  local PROGRAMS = { { "env", "ProgramFiles", gives = [[C:\P]] }, { "env", "ProgramFiles(x86)", gives = [[C:\P]] } }

  it("confirms Visual Studio only where its C++ tools are missing", function()
    local answers, top = { { "which", "cl" }, table.unpack(PROGRAMS) }, [[C:\P\Microsoft Visual Studio\]]
    for _, year in ipairs({ "18", "2022", "2019", "2017" }) do
      table.insert(answers, { "exists", top .. year .. "\\", gives = false })
    end
    local options = { failure = "gyp ERR! stack Error: Could not find any Visual Studio installation to use" }
    assert_confirms("Workload.VCTools", doctor.judge("E.10", answers, options))
    table.insert(answers, { "exists", top .. "2022\\", gives = true })
    table.insert(answers, { "exists", top .. [[2022\BuildTools\VC\Tools\MSVC]], gives = true })
    assert.is_false(doctor.judge("E.10", answers, options).confirmed)
  end)

  it("confirms Docker Desktop only when it is not running", function()
    local function judge(listed)
      local asked =
        { "read", { "tasklist", "/NH", "/FI", "IMAGENAME eq com.docker.backend.exe" }, gives = { stdout = listed } }
      local failure = "error during connect: open //./pipe/dockerDesktopLinuxEngine: The system cannot find the file"
      return doctor.judge("E.10", { asked, table.unpack(PROGRAMS) }, { failure = failure })
    end
    assert_confirms("Docker Desktop.exe", judge("INFO: No tasks are running"))
    assert.is_false(judge("com.docker.backend.exe 12 Console").confirmed)
  end)
end)

describe("E.9", function()
  local VENV = [[C:\work\app\.venv]]

  local function judge(failure, has_python, home)
    local settings = ("home = %s\r\nversion = 3.11.1\r\n"):format(home or [[C:\Python311]])
    local answers = {
      { "read_file", ".venv/pyvenv.cfg", gives = settings },
      { "stat", ".venv", gives = { path = VENV } },
      { "stat", [[C:\old\.venv]], problem = "ENOENT" },
      { "exists", [[C:\Python311\python.exe]], gives = has_python },
      { "which", "py", gives = [[C:\Windows\py.exe]] },
    }
    return doctor.judge("E.9", doctor.together(doctor.project(".venv/pyvenv.cfg"), answers), { failure = failure })
  end

  it("confirms a venv whose Python is gone, or that was moved", function()
    assert_confirms("py -m venv --upgrade", judge([[No Python at '"C:\Python311\python.exe']], false))
    assert.is_false(judge([[No Python at '"D:\Other\python.exe']], false).confirmed)
    local launcher =
      [[Fatal error in launcher: Unable to create process using '"C:\old\.venv\Scripts\python.exe"  "%s"']]
    assert_confirms("--force-reinstall", judge(launcher:format(VENV .. [[\Scripts\pip.exe]]), true))
  end)

  it("does not look for a Python on a share that the project names", function()
    for _, share in ipairs({ [[\\host\share]], "//host/share", [[\\?\UNC\host\share]] }) do
      assert.equal("ok", judge(nil, false, share).verdict)
    end
  end)
end)

describe("E.5", function()
  it("confirms a codec only if it is the system's", function()
    local function judge(page, utf8_mode)
      local answers = {
        doctor.setting([[HKLM\System\CurrentControlSet\Control\Nls\CodePage]], "ACP", page),
        { "env", "PYTHONUTF8", gives = utf8_mode },
        { "env", "VIRTUAL_ENV" },
      }
      for _, name in ipairs({ "python", "python3", "py" }) do
        table.insert(answers, { "read", { name, "--version" }, gives = doctor.MISSING })
      end
      return doctor.judge("E.5", answers, { failure = "UnicodeDecodeError: 'gbk' codec can't decode byte 0xad" })
    end
    assert_confirms("$env:PYTHONUTF8 = 1", judge("936"))
    assert.same({ false, false }, { judge("65001").confirmed, judge("936", "1").confirmed })
  end)
end)

describe("C.6", function()
  it("gives icacls for a config that ssh has refused, and never makes the change", function()
    local file = [[C:\Users\bo\.ssh\config]]
    local answers = { { "stat", file, gives = { type = "file", path = file, othersWrite = true } } }
    local result = doctor.judge("C.6", answers, { failure = "Bad owner or permissions on " .. file .. "\r\n" })
    assert_confirms("/inheritance:r", result)
    assert.is_false(result.fix.autoApplicable)
  end)
end)

describe("with the real system #windows", function()
  local patient

  before_each(function()
    patient = Patient.new()
  end)

  local function explain(output)
    return patient:call({ mode = "explain", input = output }, { config = { offline = true } }).text
  end

  it("F.4 names the owner of a port that Node could not take", function()
    local script = ('require("net").createServer().listen(%d, "127.0.0.1")'):format(patient.registry.port)
    local ran = require("spec.support.program").run({ "node", "-e", script })
    assert.matches("^Cause confirmed: the output matches F.4,.*pinsh%-lua.exe", explain(ran.stderr))
  end)

  it("F.4 sees a file that is held, until it is closed", function()
    local fs = require("pinsh.fs")
    patient:write({ ["a.db"] = "x" })
    local holder = assert(io.open(patient.work .. "/a.db")) -- the C library shares no right to delete
    local _, problem, code = fs.unlink(patient.work .. "/a.db")
    assert.equal("EBUSY", code, problem)
    local output = ("Error: EBUSY: resource busy or locked, unlink '%s/a.db'"):format(patient.work)
    assert.matches("^Cause confirmed: the output matches F.4,", explain(output))
    holder:close()
    assert.matches("^No cause was confirmed", explain(output))
    assert.equal("x", fs.read(patient.work .. "/a.db"))
  end)
end)
