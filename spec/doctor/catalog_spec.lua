local Patient = require("spec.support.patient")
local doctor = require("spec.support.doctor")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local scratch = require("spec.support.scratch")

local function source(id, detail)
  return ('-- id = "A.99"\nreturn {\n  id = "%s", level = "low", title = "标题",\n'):format(id)
    .. ('  run = function() return { verdict = "ok", detail = "%s" } end,\n}\n'):format(detail)
end

describe("the catalog", function()
  local patient

  before_each(function()
    patient = Patient.new()
  end)

  local function check(folder, wanted, mode)
    return patient:check(wanted, { config = { catalog = folder, offline = true }, mode = mode })
  end

  local function ids(results)
    local list = {}
    for index, result in ipairs(results) do
      list[index] = result.id
    end
    return table.concat(list, " ")
  end

  it("gives all 28 results on a machine with no bash, or any other program", function()
    scratch.env({ PATH = patient.work })
    assert.equal(
      "A.1 A.2 A.3 B.1 B.2 B.3 C.1 C.2 C.3 C.4 C.5 C.6 D.1 E.1 E.2 E.3 E.4 E.5 E.6 E.7 E.8 \z
      E.9 E.10 E.11 F.1 F.2 F.3 F.4",
      ids(patient:check())
    )
  end)

  it("adds and replaces by id, whatever the file is called", function()
    local results =
      check(scratch.folder({ ["x.lua"] = source("F.10", "new"), ["Y.LUA"] = source("f.2", "mine") }), { "f" })
    assert.equal("F.1 F.2 F.3 F.4 F.10", ids(results))
    assert.same({ "mine", "new" }, { results["F.2"].detail, results["F.10"].detail })
  end)

  it("takes no id from a block comment", function()
    local folder = scratch.folder({ ["x.lua"] = '--[=[\nlike ]] id = "F.2"\n]=]\n' .. source("F.10", "new") })
    assert.equal("F.1 F.2 F.3 F.4 F.10", ids(check(folder, { "f" })))
  end)

  it("loads a file saved with a BOM and CRLF", function()
    local folder = scratch.folder({ ["x.lua"] = "\u{FEFF}" .. source("E.90", "ok"):gsub("\n", "\r\n") })
    assert.same(
      { id = "E.90", group = "E", title = "标题", verdict = "ok", level = "low", detail = "ok" },
      check(folder, { "e.90" })[1]
    )
  end)

  it("names each broken file and its cause, and runs the rest", function()
    local results = check(
      scratch.folder({
        ["syntax.lua"] = 'return {\n  id = "F.90"\n  level = "low" }',
        ["F.91-gbk.lua"] = source("F.91", "\xD6\xD0"),
        ["F.92-empty.lua"] = "",
        ["F.93-level.lua"] = source("F.93", ""):gsub("low", "dire"),
        ["F.94-large.lua"] = (" "):rep(300000),
        ["F.95-bytecode.lua"] = "\27Lua",
        ["one.lua"] = source("F.96", ""),
        ["two.lua"] = source("F.96", ""),
        ["nameless.lua"] = source("G.1", ""),
      }),
      { "F" }
    )
    for id, cause in pairs({
      ["F.90"] = "syntax.lua:3: '}' expected",
      ["F.91"] = "not saved as UTF-8",
      ["F.92"] = "must return a table",
      ["F.93"] = "level must be one of",
      ["F.94"] = "over 262144 bytes",
      ["F.95"] = "binary chunk",
      ["F.96"] = "two.lua: one.lua has the same id",
      ["nameless.lua"] = "a letter from A to F",
    }) do
      assert.equal("undiagnosed", results[id].verdict)
      assert.matches(cause, results[id].detail, 1, true)
    end
    assert.matches("GiB is free", results["F.2"].detail)
  end)

  it("picks up nothing from the workspace", function()
    assert(fs.make_folders(patient.work .. "/checks"))
    assert(fs.write(patient.work .. "/checks/x.lua", source("F.90", "")))
    assert.equal("F.1 F.2 F.3 F.4", ids(patient:report("F").results))
  end)

  it("reads several catalogs in order, and ~ in their names", function()
    assert(fs.make_folders(patient.home .. "/team"))
    assert(fs.write(patient.home .. "/team/x.lua", source("F.90", "team")))
    local first = scratch.folder({ ["x.lua"] = source("F.90", "company"), ["y.lua"] = source("F.91", "company") })
    local results = patient:check({ "F.90", "F.91" }, { config = { catalog = first, catalogs = { "~/team" } } })
    assert.same({ "team", "company" }, { results[1].detail, results[2].detail })
  end)

  it("names a check in a subfolder and does not run it, unless that is a catalog too", function()
    local folder = scratch.folder({
      ["net/deep/x.lua"] = source("F.90", "ran"),
      [".git/x.lua"] = source("F.91", ""),
      ["spec/x_spec.lua"] = source("F.92", ""),
      ["lib/table.lua"] = "return {}",
    })
    assert.equal("net/deep/x.lua", ids(check(folder, { "f.90" })))
    local results = check(folder, { "F" })
    assert.equal("net/deep/x.lua", results[#results].id)
    assert.matches("^F%.", results[#results - 1].id)
    assert.matches("in a subfolder is not run", results[#results].detail)
    results = patient:check({ "F.90" }, { config = { catalogs = { folder, folder .. "/net/deep" } } })
    assert.same({ "F.90", "ran" }, { ids(results), results[1].detail })
  end)

  it("leaves out what doctor.disable names, and refuses a name that it does not know", function()
    local function run(disable, wanted)
      local ok, results = pcall(patient.check, patient, wanted, { config = { disable = disable } })
      return ok and ids(results) or tostring(results)
    end
    assert.equal("A.1 A.3", run({ "a.2", "E" }, { "A" }))
    assert.equal("E_UNKNOWN_CHECK: A.2 is turned off by doctor.disable.", run({ "A" }, { "a.2" }))
    assert.matches('^INVALID_CONFIG: doctor.disable names "A.20"', run({ "A.20" }, { "A" }))
  end)

  describe("options", function()
    local folder

    before_each(function()
      folder = scratch.folder({
        ["x.lua"] = [[return { id = "E.90", level = "low", title = "",
          options = { least = 10, hosts = { "a" }, on = true },
          run = function(_, o) return { verdict = "ok", detail = { o.least, o.hosts, tostring(o.on) } } end }]],
        ["y.lua"] = [[return { id = "E.91", level = "low", title = "",
          run = function(_, o) return { verdict = "ok", detail = o.any and o.any.thing or "none" } end }]],
        ["z.lua"] = source("E.92", ""),
      })
    end)

    local function detail(id, options)
      local config = { catalog = folder, options = json.decode(options) }
      return patient:check({ id }, { config = config })[1].detail
    end

    it("replace a check's defaults one by one", function()
      assert.equal("10 a true", detail("E.90", "{}"))
      assert.equal("2.5 a false", detail("E.90", '{"e.90": {"least": 2.5, "on": false, "hosts": null}}'))
      assert.equal("10 b c true", detail("E.90", '{"E.90": {"hosts": ["b", "c"]}}'))
    end)

    it("reach a check that declares none as they are", function()
      assert.equal("none", detail("E.91", "{}"))
      assert.equal("x", detail("E.91", '{"E.91": {"any": {"thing": "x", "other": null}}}'))
    end)

    it("are refused by name where they cannot be meant", function()
      assert.matches('"lest" is not a known field %(known: hosts, least, on', detail("E.90", '{"E.90": {"lest": 1}}'))
      assert.matches('least must be a number, not "1"', detail("E.90", '{"E.90": {"least": "1"}}'))
      assert.matches("hosts must be a list or an object", detail("E.90", '{"E.90": {"hosts": "b"}}'))
      assert.matches("takes none", detail("E.92", '{"E.92": {"least": 1}}'))
      assert.matches("nested over 8", detail("E.91", '{"E.91": {"a": ' .. ("["):rep(20) .. ("]"):rep(20) .. "}}"))
      local _, problem = pcall(detail, "E.90", '{"E.99": {}}')
      assert.matches('^INVALID_CONFIG: doctor.options names "E.99"', tostring(problem))
    end)
  end)

  describe("helpers", function()
    local function uses(id, name)
      return ('local helper = require("%s")\n'):format(name)
        .. ('return { id = "%s", level = "low", title = "",\n'):format(id)
        .. 'run = function(probe) return { verdict = "ok", detail = helper(probe) } end }'
    end

    it("come from the check's own catalog or an earlier one, never a later one", function()
      local first = scratch.folder({
        ["x.lua"] = uses("E.90", "helpers.who"),
        ["helpers/who.lua"] = 'return function() return "first" end',
        ["helpers/home.lua"] = "return function(probe) return probe.home() end",
      })
      local second = scratch.folder({
        ["x.lua"] = uses("E.91", "helpers.who"),
        ["helpers/who.lua"] = 'return require("helpers.home")',
      })
      local results = patient:check({ "E.90", "E.91" }, { config = { catalogs = { first, second } } })
      assert.same({ "first", patient.home }, { results[1].detail, results[2].detail })
    end)

    it("run inside the sandbox, and a fault names their file and line", function()
      for helper, cause in pairs({
        ['return function()\nio.open("x") end'] = "x.lua:3: helpers/h.lua:2: attempt to index a nil value",
        ["return ("] = "x.lua:1: helpers/h.lua:1: unexpected symbol",
        ['require("helpers.h")'] = "helpers.h requires itself",
        ['require("helpers.gone")'] = "its catalog has no helpers/gone.lua",
        ['require("helpers.../x")'] = "can require only",
        ["\27Lua"] = "binary chunk",
      }) do
        local folder = scratch.folder({ ["x.lua"] = uses("E.90", "helpers.h"), ["helpers/h.lua"] = helper })
        assert.matches(cause, check(folder, { "E.90" })[1].detail, 1, true)
      end
    end)
  end)

  it("runs more checks than it keeps alive at once", function()
    local bodies = {}
    for number = 100, 199 do
      bodies["D." .. number] = ('return { verdict = "ok", detail = %d }'):format(number)
    end
    local results = check(doctor.catalog(bodies), { "D" })
    for id in pairs(bodies) do
      assert.equal(id, "D." .. results[id].detail)
    end
  end)

  describe("holds every check to the report's rules:", function()
    local FIXABLE = 'return { verdict = "warn", detail = "d", fix = { command = "c", autoApplicable = true } }'

    it("only the four have a fix, and under read-only they are undiagnosed", function()
      local folder = doctor.catalog({ ["C.4"] = FIXABLE, ["C.90"] = FIXABLE })
      local open, closed = check(folder, { "C.4", "C.90" }), check(folder, { "C.4", "C.90" }, "read-only")
      assert.same({ true, false }, { open[1].fix.autoApplicable, open[2].fix.autoApplicable })
      assert.same({ "undiagnosed", "c", "warn" }, { closed[1].verdict, closed[1].fix.command, closed[2].verdict })
    end)

    it("text is cut at a character, and cannot steer a terminal", function()
      local body =
        [[return { verdict = "fail", detail = ("中"):rep(601), evidence = "\27[2J\xFF\u{202E}" .. ("e"):rep(400) }]]
      local result = check(doctor.catalog({ ["E.90"] = body }), { "E.90" })[1]
      assert.equal(("中"):rep(599) .. "…", result.detail)
      assert.matches("^\u{FFFD}%[2J\u{FFFD}\u{FFFD}e+…$", result.evidence)
      assert.equal("pinsh doctor explain E.90", result.fix.command)
    end)

    it("a command that is not one plain line is left out", function()
      local body = [[return { verdict = "warn", detail = "", fix = { command = "a\nb" } }]]
      local fix = check(doctor.catalog({ ["E.90"] = body }), { "E.90" })[1].fix
      assert.equal("pinsh doctor explain E.90", fix.command)
      assert.matches("not one plain line", fix.note)
    end)
  end)
end)
