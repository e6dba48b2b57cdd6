local async = require("pinsh.async")
local doctor = require("spec.support.doctor")
local expect = require("spec.support.expect")
local fixing = require("spec.support.fixing")
local fs = require("pinsh.fs")
local machine = require("pinsh.doctor.probe.machine")
local path = require("pinsh.path")
local powershell = require("spec.support.powershell")
local program = require("spec.support.program")
local registry = require("pinsh.core.registry")
local scratch = require("spec.support.scratch")
local user = require("spec.support.windows_user")

local SHELL = [[Software\Microsoft\PowerShell\1\ShellIds\Microsoft.PowerShell]]
local POLICY_5, POLICY_7 =
  [[\Software\Policies\Microsoft\Windows\PowerShell]], [[\Software\Policies\Microsoft\PowerShellCore]]
local CONFIG = "OneDrive/文档/PowerShell/powershell.config.json"

describe("the execution policy #windows", function()
  local world

  before_each(function()
    world = user.world()
    scratch.env({
      PATH = world.folder("nodejs", "npm", "npm.cmd", "npm.ps1") .. ";" .. path.parent(fixing.programs.pwsh),
    })
    user.set(SHELL, "ExecutionPolicy", nil)
  end)

  local function policy_5()
    return (registry.get("HKCU", SHELL, "ExecutionPolicy"))
  end

  local function real_7_runs_scripts()
    local folder = scratch.folder({ ["script.ps1"] = "exit 7" })
    return program.run({ fixing.programs.pwsh, "-NoProfile", "-File", "script.ps1" }, { cwd = folder }).code == 7
  end

  local function forget_shipped_policy()
    local file = path.parent(fixing.programs.pwsh) .. "/powershell.config.json"
    local shipped = assert(fs.read(file))
    scratch.defer(function()
      assert(fs.write(file, shipped))
    end)
    assert(fs.write(file, "{}"))
  end

  it("with every scope Undefined is fixed for both editions, and undone to Undefined", function()
    forget_shipped_policy()
    assert.same({ "warn", "ok" }, { world:check("D.1").verdict, world:check("E.3").verdict })
    assert.is_false(real_7_runs_scripts())
    local before, shown, done = world:snapshot(world.home), world:preview("fix", "D.1"), world:fix("D.1")
    assert.equal(
      "PowerShell 5.1 CurrentUser: Undefined\nPowerShell 7 CurrentUser: Undefined",
      done.result.applied.before
    )
    assert.same({ "ok", "RemoteSigned", true }, { done.result.verdict, policy_5().value, real_7_runs_scripts() })
    powershell.assert_portable({ shown.undo, table.unpack(shown.commands) })

    fixing.paste(done.undo)
    assert.same({ before }, { world:snapshot(world.home), policy_5() })
    world:fix("D.1")
    assert.equal(0, world:approve("undo", "D.1").code)
    assert.same({ before }, { world:snapshot(world.home), policy_5() })
  end)

  it("is what explain finds behind real PowerShell's refusal of npm.ps1", function()
    forget_shipped_policy()
    world:write("nodejs/npm.ps1", "exit 0")
    local refused = program.run({ fixing.programs.pwsh, "-NoProfile", "-Command", "npm --version" })
    assert.not_equal(0, refused.code)
    local answer = world:explain(refused.stdout .. refused.stderr)
    assert.matches("^Cause confirmed: the output matches D.1.*Set%-ExecutionPolicy", answer.text)
    local argv = { "pinsh", "doctor", "--offline", "explain" }
    local page = program.run(argv, { cwd = world.work, stdin = refused.stdout .. refused.stderr }).stdout
    expect.contains(page, answer.result.fix.command)
    fixing.paste(answer.result.fix.command)
    assert.is_true(real_7_runs_scripts())
  end)

  it("keeps a hard link to the file of 7", function()
    local file, twin =
      world:write(CONFIG, '{"Microsoft.PowerShell:ExecutionPolicy":"Restricted"}'), world.home .. "/twin"
    assert(fs.link(file, twin))
    assert.equal("ok", world:fix("D.1").result.applied.outcome)
    expect.contains(fs.read(twin), "RemoteSigned")
    assert.equal(0, world:approve("undo", "D.1").code)
    expect.contains(fs.read(twin), "Restricted")
    assert.equal(2, fs.stat(file).nlink)
  end)

  it("is fixed for 5.1 alone when 7 runs scripts", function()
    user.set(SHELL, "ExecutionPolicy", user.SZ, "AllSigned")
    local before, files, done = policy_5(), world:snapshot(world.home), world:fix("D.1")
    assert.same({ "RemoteSigned", files }, { policy_5().value, world:snapshot(world.home) })
    fixing.paste(done.undo)
    assert.same(before, policy_5())
  end)

  it("is fixed for 7 alone, keeping the rest of its file, as the printed command would", function()
    user.set(SHELL, "ExecutionPolicy", user.SZ, "Bypass")
    local config = '\u{FEFF}{\r\n  "PSModulePath": "C:\\\\it\'s $x 100% 中文",\r\n'
      .. '  "Microsoft.PowerShell:ExecutionPolicy" : "Restricted"\r\n}'
    local file, done = world:write(CONFIG, config), world:fix("D.1")
    assert.equal(config:gsub(' : "Restricted"', ':"RemoteSigned"'), fs.read(file))
    assert.same({ true, "Bypass" }, { real_7_runs_scripts(), policy_5().value })
    fixing.paste(done.undo)
    assert.equal(config, fs.read(file))
    fixing.paste(world:check("D.1").fix.command)
    assert.equal("ok", world:check("D.1").verdict)
  end)

  it("is added to any config of 7 that lacks it", function()
    forget_shipped_policy()
    for _, config in ipairs({
      "",
      " { }\n",
      '{"ExperimentalFeatures":[]}',
      '{"Microsoft.PowerShell:ExecutionPolicy":null}',
    }) do
      local file = world:write(CONFIG, config)
      assert.equal("ok", world:fix("D.1").result.verdict, config)
      assert.equal(0, world:approve("undo", "D.1").code)
      assert.equal(config, fs.read(file))
    end
  end)

  it("is undiagnosed, naming the file, when the config of 7 cannot be read", function()
    world:write(CONFIG, "{ oops")
    expect.contains(world:check("D.1").detail, "powershell.config.json")
    expect.refusal(world:confirm("D.1"), "E_FIX_PRECONDITION", "powershell.config.json")
  end)

  it("is not fixable under a MachinePolicy of AllSigned, and nothing is written", function()
    user.add("HKLM" .. POLICY_5, "EnableScripts", 1)
    user.add("HKLM" .. POLICY_5, "ExecutionPolicy", "AllSigned")
    local before, result = world:snapshot(), world:explain("D.1").result
    assert.same({ "warn", false }, { result.verdict, result.fix.autoApplicable })
    expect.refusal(world:confirm("D.1"), "E_FIX_PRECONDITION", "group policy")
    assert.same({ before }, { world:snapshot(), policy_5() })
  end)

  it("is read as real PowerShell 7 reads it, scope by scope", function()
    local function agree(expected)
      local editions = async.run(machine.new(doctor.context({ workspace = world.work })).execution_policy)
      assert.same({ expected, not real_7_runs_scripts() }, { editions[2].effective, editions[2].blocks })
    end
    agree("RemoteSigned")
    world:write(CONFIG, '{"Microsoft.PowerShell:ExecutionPolicy":"nonsense"}')
    agree("nonsense")
    world:write(
      CONFIG,
      '{"PowerShellPolicies":{"ScriptExecution":{"EnableScripts":true,"ExecutionPolicy":"bypass"}},'
        .. '"Microsoft.PowerShell:ExecutionPolicy":"Restricted"}'
    )
    agree("bypass")
    user.add("HKCU" .. POLICY_7, "EnableScripts", 0)
    agree("Restricted")
    user.add("HKLM" .. POLICY_5, "EnableScripts", 1)
    user.add("HKLM" .. POLICY_5, "ExecutionPolicy", "Unrestricted")
    agree("Restricted")
    user.add("HKLM" .. POLICY_7, "UseWindowsPowerShellPolicySetting", 1)
    agree("Unrestricted")
  end)
end)
