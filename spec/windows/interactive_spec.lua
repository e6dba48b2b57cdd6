-- Terminal jobs with the programs of Windows. Those of both systems are in spec/shell/terminal_spec.lua.
local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local program = require("spec.support.program")
local serve = require("spec.support.serve")
local shell = require("spec.support.shell")
local system = require("pinsh.core.system")
local terminal = require("spec.support.terminal")
local uv = require("luv")

describe("a terminal job on Windows #windows", function()
  local bash
  before_each(function()
    bash = shell.open()
  end)

  it("drives cmd, in the session's folder and with its variables", function()
    bash:run("mkdir 子; cd 子; export A=7007")
    local cmd = terminal(bash, "cmd"):asks("\\子>")
    cmd:send("set /a 6*%A%", "enter"):asks("42042")
    cmd:send("set /p name=Name? ", "enter"):asks("Name?")
    cmd:send("测试", "enter"):asks("\\子>")
    cmd:send("echo [%name%]", "enter"):asks("[测试]")
    cmd:send("exit 5", "enter"):ends(5)
  end)

  it("drives PowerShell, and a secret is not shown", function()
    local pwsh = terminal(bash, "pwsh -NoLogo -NoProfile"):asks("PS ")
    pwsh:send("6 * 7007", "enter"):asks("42042")
    pwsh:send("(Read-Host Password -AsSecureString).Length * 1001", "enter"):asks("Password:")
    expect.lacks(pwsh:send("hunter2", "enter"):asks("7007").result.text, "hunter2")
    pwsh:send("exit 5", "enter"):ends(5)
  end)

  it("drives npm init", function()
    local npm = terminal(bash, "npm.cmd init --offline --no-update-notifier"):asks("package name:")
    npm:send("demo", "enter"):asks("version:")
    for _ = 1, 15 do
      if npm.result.status == "running" then
        npm:send("", "enter")
      end
    end
    npm:ends(0)
    expect.contains(fs.read(bash.work .. "/package.json"), '"name": "demo"')
  end)

  it("stays bounded under a flood", function()
    local flood = terminal(bash, "yes", { ["until"] = "y\ny" })
    assert.is_true(#flood:send("", "ctrl-c"):ends(130).result.text <= 24000)
  end)

  it("goes with all its processes when the engine is killed", function()
    local host, pids = serve(), {}
    local server = [[node -e 'console.log(`pid ${process.pid}.`); setInterval(() => {}, 1000)']]
    for _, command in ipairs({ "", "cmd", server }) do
      local arguments = { command = "echo pid $(</proc/$$/winpid).; " .. command .. "\nread", terminal = true }
      arguments.yieldMs, arguments["until"] = 60000, command == server and ".\npid" or nil
      for pid in host:bash(arguments, { cwd = bash.work }).stdout:gmatch("pid (%d+)%.") do
        table.insert(pids, tonumber(pid))
      end
    end
    assert.equal(4, #pids)
    assert(uv.kill(host.child:pid(), "sigkill"))
    program.eventually(function()
      return not host.child:list()[1]
    end, "every process to end")
    for _, pid in ipairs(pids) do
      assert.is_false(system.process_exists(pid))
    end
  end)
end)
