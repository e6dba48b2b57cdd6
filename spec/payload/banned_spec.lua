local core = require("pinsh.core.process")
local expect = require("spec.support.expect")
local scratch = require("spec.support.scratch")
local security = require("pinsh.core.security")
local shell = require("spec.support.shell")

describe("a copy of bash that a policy has banned since it was made", function()
  it("gives way to another at the first start that fails, with a warning", function()
    local warnings = {}
    local bash = shell.open(nil, {
      log = function(line)
        table.insert(warnings, line)
      end,
    })
    local elsewhere = scratch.folder()
    scratch.env({ DSH_WIN_BASH_RUNTIME_HOME = elsewhere })
    bash:stdout("A=1; exit")

    local function banning(original, subject)
      if (subject.argv and subject.argv[1] or subject):find(bash.state, 1, true) then
        return nil, "AppLocker forbids the program", "EBLOCKED"
      end
      return original(subject)
    end
    scratch.replace(security, "may_start", banning)
    scratch.replace(core, "start", banning)
    assert.equal("1\n", bash:stdout("echo $A"))
    local program = bash:stdout('cd "${BASH%/*}"; pwd -P; pwd -W 2>&-; :', nil, { session = "other" })
    expect.contains(program, elsewhere)
    expect.contains(warnings[1], "programs may not run from there: AppLocker forbids the program")
  end)
end)
