local config = require("pinsh.config")
local errors = require("pinsh.errors")
local expect = require("spec.support.expect")

describe("the config", function()
  it("has its defaults", function()
    assert.same({
      timeoutMs = 300000,
      maxSpillBytes = 268435456,
      enableRunInBackground = true,
      restoreState = true,
      syncWithLiangShen = true,
      replacePwsh = true,
    }, config.check().shell)
  end)

  it("may be saved with a byte order mark and CRLF", function()
    local shell = config.parse('\u{FEFF}{\r\n"shell": {"timeoutMs": 1e3, "replacePwsh": false}\r\n}\r\n', "f").shell
    expect.fields({ timeoutMs = 1000, replacePwsh = false }, shell)
  end)

  for source, cause in pairs({
    ['{"shell":{"timeoutMs":999}}'] = "shell.timeoutMs must be from 1000 to 3600000, not 999",
    ['{"shell":{"maxStdoutBytes":1048577}}'] = "shell.maxStdoutBytes must be from 1024 to 1048576",
    ['{"shell":{"maxStderrBytes":1024.5}}'] = "shell.maxStderrBytes must be an integer",
    ['{"shell":{"replacePwsh":"no"}}'] = 'shell.replacePwsh must be a boolean, not "no"',
    ['{"shell":{"TimeoutMs":1000}}'] = '"shell.TimeoutMs" is not a known field',
    ['{"timeoutMs":1000}'] = '"timeoutMs" is not a known field (known: $schema, doctor, shell)',
    ['{"shell":[]}'] = "shell must be an object",
    ["[]"] = "the config must be an object",
    ["{"] = "is not JSON",
  }) do
    it("refuses " .. source, function()
      expect.refusal(select(2, errors.try(config.parse, source, "my.json")), "INVALID_CONFIG", "my.json", cause)
    end)
  end
end)
