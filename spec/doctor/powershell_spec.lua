local context = require("pinsh.doctor.context")
local doctor = require("spec.support.doctor")
local explain = require("pinsh.doctor.explain")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local powershell = require("spec.support.powershell")
local program = require("spec.support.program")
local quote = require("pinsh.doctor.quote")
local scratch = require("spec.support.scratch")

describe("printed PowerShell #windows", function()
  local commands = {}

  setup(function()
    function doctor.on_powershell(command)
      commands[#commands + 1] = command
    end
  end)

  teardown(function()
    doctor.on_powershell = nil
  end)

  -- Between them, the checks' own specs make every check give every command that it has.
  for _, file in ipairs(fs.list("spec/checks")) do
    assert(loadfile("spec/checks/" .. file, "t", _ENV))()
  end

  it("parses, with no syntax that 5.1 lacks", function()
    assert.is_true(#commands > 30)
    local run = doctor.context({ mode = "read-only" })
    run.host, run.executable = "dsh", "C:/it's here/pinsh.exe"
    scratch.env({ PATH = [[C:\programs\powershell]] })
    commands[#commands + 1] = context.command(run, "explain C.4")
    commands[#commands + 1] = explain.input(run, "./a.txt").results[1].fix.command
    powershell.assert_portable(commands)
  end)

  it("would be caught if it did not", function()
    local bad = { "a && b", "a || b", "$a ?? 1", "$a ??= 1", "$a ? 1 : 2", '"$(${a}?.b)"', "a &", "'open" }
    for index, fault in ipairs(powershell.faults(bad)) do
      assert.not_equal("", fault, bad[index])
    end
  end)

  it("keeps quoted text as it is", function()
    local text = [[it's ‘a’ ‚b‛ "c" $(exit 3) `n %PATH% 中文; # \]]
    local script = "\u{FEFF}ConvertTo-Json -EscapeHandling EscapeNonAscii " .. quote.powershell(text)
    local file = scratch.folder({ ["echo.ps1"] = script }) .. "/echo.ps1"
    local pwsh = program.run({ "pwsh", "-NoProfile", "-ExecutionPolicy", "Bypass", "-File", file })
    assert.equal(text, json.decode(pwsh.stdout))
  end)
end)
