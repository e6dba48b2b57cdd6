local config = require("pinsh.config")
local errors = require("pinsh.errors")
local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")

describe("the config", function()
  it("has its defaults", function()
    assert.same({
      timeoutMs = 300000,
      maxSpillBytes = 268435456,
      enableRunInBackground = true,
      restoreState = true,
      rescue = true,
      stopByInjection = true,
      syncWithLiangShen = true,
      replacePwsh = true,
    }, config.check().shell)
  end)

  it("may be saved with a byte order mark and CRLF", function()
    local shell = config.parse('\u{FEFF}{\r\n"shell": {"timeoutMs": 1e3, "replacePwsh": false}\r\n}\r\n', "f").shell
    expect.fields({ timeoutMs = 1000, replacePwsh = false }, shell)
  end)

  it("is described to editors by the installed schema", function()
    local installed = json.decode(assert(fs.read(program.root .. "/share/pinsh/config.schema.json")))
    installed["$schema"] = nil
    assert.equal(json.encode(config.schema, true), json.encode(installed, true))
  end)

  it("starts the relative paths of a file at that file", function()
    local world = scratch.world()
    local doctor =
      { catalog = "checks", catalogs = { "../more", "~/mine", world.work }, allowFiles = { "data/**/*.ini" } }
    local folder = scratch.folder({ ["corp/pinsh.json"] = json.encode({ doctor = doctor }) })
    expect.fields({
      catalog = folder .. "/corp/checks",
      catalogs = { folder .. "/more", world.home .. "/mine", world.work },
      allowFiles = { folder .. "/corp/data/**/*.ini" },
    }, config.read(folder .. "/corp/pinsh.json").doctor)
  end)

  it("takes tabs and line breaks in free text", function()
    local source = [[{"shell": {"description": "A:\n\tb", "env": {"IFS": "\t"}}, "doctor": {"catalog": "C:\\tools"}}]]
    assert.equal([[C:\tools]], config.parse(source, "f").doctor.catalog)
  end)

  for source, cause in pairs({
    ['{"shell":{"timeoutMs":999}}'] = "shell.timeoutMs must be from 1000 to 3600000, not 999",
    ['{"shell":{"maxStdoutBytes":1048577}}'] = "shell.maxStdoutBytes must be from 1024 to 1048576",
    ['{"shell":{"maxStderrBytes":1024.5}}'] = "shell.maxStderrBytes must be an integer",
    ['{"shell":{"replacePwsh":"no"}}'] = 'shell.replacePwsh must be a boolean, not "no"',
    ['{"shell":{"TimeoutMs":1000}}'] = '"shell.TimeoutMs" is not a known field',
    ['{"timeoutMs":1000}'] = '"timeoutMs" is not a known field (known: $schema, doctor, shell)',
    ['{"shell":{"startup":"a\\u0000"}}'] = "shell.startup has a NUL",
    ['{"shell":[]}'] = "shell must be an object",
    ['{"doctor":\n{"catalog":"C:\\corp"}}'] = [[in line 2. In JSON, write the separators of a path as / or \\.]],
    ['{"doctor":{"catalog":"C:\\users"}}'] = "as / or",
    ['{"doctor":{"catalog":"C:/corp\\"}}'] = "as / or",
    ['{"doctor":{"catalog":"C:\\tools\\tests"}}'] = [[doctor.catalog has \t in it]],
    ['{"doctor":{"catalogs":["a","team\\new"]}}'] = [[doctor.catalogs[1] has \n in it]],
    ['{"shell":{"env":{"BIN":"D:\\bin"}}}'] = [[shell.env.BIN has \b in it]],
    ['{"shell":{},\n}'] = "in line 2. JSON has no comma after the last item.",
    ["// mine\n{}"] = "in line 1. JSON has no comments.",
    [""] = "It is empty.",
    ["[]"] = "the config must be an object",
    ["{"] = "is not JSON",
  }) do
    it("refuses " .. source, function()
      expect.refusal(select(2, errors.try(config.parse, source, "my.json")), "INVALID_CONFIG", "my.json", cause)
    end)
  end
end)
