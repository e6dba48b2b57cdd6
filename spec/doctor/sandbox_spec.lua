local Patient = require("spec.support.patient")
local doctor = require("spec.support.doctor")
local fs = require("pinsh.fs")
local scratch = require("spec.support.scratch")

local FINE = 'return { verdict = "ok", detail = "fine" }'

describe("the check sandbox", function()
  local patient

  before_each(function()
    patient = Patient.new()
  end)

  local function run(body, options)
    options = options or {}
    options.config = { catalog = doctor.catalog({ ["E.90"] = body }), allowCommands = options.allow }
    return patient:check({ "E.90" }, options)[1]
  end

  for name, case in pairs({
    ["opens a file"] = { 'io.open("x", "w")', "global 'io'" },
    ["runs a command"] = { 'os.execute("touch x")', "global 'os'" },
    ["requires a module"] = { 'require("pinsh.fs")', "can require only" },
    ["loads text"] = { 'load("return 1")', "global 'load'" },
    ["loads a file"] = { 'dofile("x.lua")', "global 'dofile'" },
    ["dumps bytecode"] = { '(""):dump()', "method 'dump'" },
    ["raises a table"] = { "error({})", "it raised a table" },
    ["eats memory"] = { "local t = {} while true do t[#t + 1] = { #t } end", "not enough memory" },
    ["recurses without end"] = { "local function f() return 1 + f() end f()", "stack overflow" },
    ["asks for a huge string"] = { 'local s = ("x"):rep(1 << 30)', "not enough memory" },
    ["asks without end"] = { 'while true do probe.env("HOME") end', "over 10000 probe calls" },
    ["starts programs without end"] = { 'while true do probe.read({ "git", "--version" }) end', "over 256 programs" },
    ["gives a probe a wrong type"] = { "probe.exists({})", "argument 1 of probe.exists must be a string" },
    ["gives a probe a function"] = { "probe.exists(probe.home)", "a function is not plain data" },
    ["calls a probe with a colon"] = { 'probe:env("HOME")', "write probe.env(...), with a dot" },
    ["runs what is not allowed"] = { 'probe.read({ "sh", "-c", "echo >x" })', "not on the allowlist" },
    ["writes git's config"] = { 'probe.read({ "git", "config", "--global", "a.b", "c" })', "changes the machine" },
    ["hides a violation"] = { 'pcall(probe.read, { "sh" }) ' .. FINE, "E_READONLY_VIOLATION" },
    ["names a program by path"] = { 'probe.read({ "/usr/bin/git", "--version" })', "never a path" },
    ["runs a fact's own command"] = { 'probe.read({ "npm", "config", "list", "--json" })', "engine's own facts" },
    ["borrows a write probe"] = { "probe.outside_workspace()", "only A.2" },
  }) do
    it("ends a check that " .. name .. ", at its line and with nothing changed", function()
      local before = patient:snapshot()
      local result = run(case[1])
      assert.equal("undiagnosed", result.verdict)
      assert.matches("E.90.lua:3: ", result.detail, 1, true)
      assert.matches(case[2], result.detail, 1, true)
      assert.same(before, patient:snapshot())
    end)
  end

  for body, cause in pairs({
    ["return"] = "must return a table",
    ['return { verdict = "great", detail = "" }'] = "verdict must be one of",
    ['return { verdict = "ok" }'] = "detail is required",
    ['return { verdict = "ok", detail = "", applied = {} }'] = '"applied" is not a known field',
    ['return { verdict = "ok", detail = "", level = 0 / 0 }'] = "its finding is not valid",
    ['return { verdict = "ok", detail = "", evidence = type }'] = "a function is not plain data",
    ['local t = { verdict = "ok", detail = "" } t.evidence = t return t'] = "nested too deeply",
    ['return { verdict = "ok", detail = ("x"):rep(11 << 20) }'] = "over 10 MiB",
  }) do
    it("refuses the finding of: " .. body, function()
      local result = run(body)
      assert.equal("undiagnosed", result.verdict)
      assert.matches("E.90.lua:2: ", result.detail, 1, true)
      assert.matches(cause, result.detail, 1, true)
    end)
  end

  it("kills what never ends, wherever it is stuck", function()
    local catalog = doctor.catalog({
      ["E.90"] = "while true do pcall(function() while true do end end) end",
      ["E.91"] = '("a"):rep(50):find(("a*"):rep(50) .. "b")',
      ["E.92"] = "setmetatable({}, { __gc = function() while true do end end }) for _ = 1, 1e9 do local _ = {} end",
    })
    assert(fs.write(catalog .. "/loading.lua", 'while true do end return { id = "E.93" }'))
    local options = { config = { catalog = catalog }, limits = { check_ms = 300 } }
    local results = patient:check({ "E.90", "E.91", "E.92", "E.93" }, options)
    assert.equal(4, #results)
    for _, result in ipairs(results) do
      assert.matches("^Timed out: .*%.lua[:%d]*: it was still running after 0.3 s", result.detail)
    end
  end)

  it("gives up on the rest at the run's deadline", function()
    local result = run("while true do end", { limits = { run_ms = 200 } })
    assert.same(
      { "undiagnosed", "Timed out: the run reached its time limit first." },
      { result.verdict, result.detail }
    )
  end)

  it("offers only the pure libraries", function()
    local result = run([[local names = {} for name in pairs(_G) do names[#names + 1] = name end table.sort(names)
      return { verdict = "ok", detail = names }]])
    local pure = "_G _VERSION assert error getmetatable ipairs math next pairs pcall print rawequal rawget rawlen \z
      rawset require select setmetatable string table tonumber tostring type utf8 xpcall"
    assert.equal(pure, result.detail)
  end)

  it("shares no state between checks, and a broken one costs no other", function()
    local catalog = doctor.catalog({
      ["E.90"] = [[leak, string.upper, probe.lookup("git")[1].path = 1, nil, "x" error("spoilt")]],
      ["E.91"] = [[probe.read({ "git", "--version" }) return { verdict = "ok", detail = leak.value }]],
      ["E.92"] = [[probe.read({ "git", "--version" })
        return { verdict = "ok", detail = ("a"):upper() .. probe.which("git") }]],
    })
    local results = patient:check({ "E.90", "E.91", "E.92" }, { config = { catalog = catalog } })
    assert.matches("E.90.lua:3: spoilt", results["E.90"].detail, 1, true)
    assert.matches("nil value (global 'leak')", results["E.91"].detail, 1, true)
    assert.equal("A" .. patient.bin .. "/git", results["E.92"].detail)
  end)

  it("gives up on a program that hangs or floods", function()
    patient:script("py", "sleep 1000")
    patient:script("winget", "yes")
    local hung = run('probe.read({ "py", "--version" })', { limits = { probe_ms = 200 }, mode = "read-only" })
    assert.matches("`py --version` did not finish in 0.2 s", hung.detail, 1, true)
    assert.same({ "undiagnosed", "pinsh doctor E.90" }, { hung.verdict, hung.fix.command })
    assert.matches("wrote over 1 MiB", run('probe.read({ "winget", "--version" })').detail)
  end)

  it("overlaps the probes in a map, and observes each fact once", function()
    -- Neither ends until the other has started.
    patient:script("meet", 'echo "$1" >>"$TMPDIR/log"; : >"$TMPDIR/$1"; until [ -e "$TMPDIR/$2" ]; do sleep 0.01; done')
    local result = run(
      [[local codes = probe.map({ { "a", "b" }, { "b", "a" }, { "a", "b" } }, function(pair)
        return probe.map({ 1 }, function() return probe.read({ "meet", pair[1], pair[2] }).exitCode end)[1]
      end)
      return { verdict = "ok", detail = { codes, (("HOME"):gsub(".+", probe.env)) } }]],
      { allow = { { "meet", "*", "*" } } }
    )
    assert.equal("0 0 0 " .. patient.home, result.detail)
    assert.equal(4, #fs.read(patient.temp .. "/log"))
  end)

  it("takes no program, and no script's interpreter, from a relative PATH entry", function()
    patient:script("node", ": >planted", patient.work)
    patient:script("py", ": >planted", patient.work)
    scratch.env({ PATH = ".::../work:" .. patient.bin })
    local result = run([[return { verdict = "ok",
      detail = { probe.read({ "npm", "--version" }).stdout, probe.read({ "py", "--version" }).exitCode } }]])
    assert.matches("^%d+%.%d+%.%d+%s+127$", result.detail)
    assert.is_nil(fs.type(patient.work .. "/planted"))
  end)
end)
