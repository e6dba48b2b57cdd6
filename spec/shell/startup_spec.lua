local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local shell = require("spec.support.shell")

describe("shell.startup", function()
  it("runs once in each clean shell, and what it prints is dropped", function()
    local bash = shell.open({ startup = "echo noise; echo x >>~/runs\r\nset -e; declare A=1; alias l='echo l'\r\n" })
    assert.equal("1\nl\n", bash:run("false; echo $A; l; A=2; exit").text)
    assert.equal("2\n[new shell]", bash:run("echo $A").text)
    assert.equal("2\n", bash:run("echo $A", { run_in_background = true, yieldMs = 60000 }).stdout)
    assert.equal("x\n", fs.read(bash.home .. "/runs"))
    assert.equal("1\n", bash:stdout("echo $A", { reset = true }))
    assert.equal("x\nx\n", fs.read(bash.home .. "/runs"))
  end)

  it("sets up a job that has no state to start with", function()
    local bash = shell.open({ startup = "A=1", restoreState = false })
    assert.equal("1\n", bash:run("echo $A", { run_in_background = true, yieldMs = 60000 }).stdout)
    expect.contains(bash:run("echo =$A=", { terminal = true }).stdout, "=1=")
  end)

  for startup, said in pairs({
    ["A=1; . ./absent"] = "failed with code 1:\n.*absent",
    ["if"] = "failed with code 2:\n",
    ["echo why >&2; exit 3"] = "exited with code 3, so this shell is without it:\n.*why$",
    ["sleep 99"] = "did not finish",
  }) do
    it("is a notice, once, when it is " .. startup, function()
      local bash = shell.open({ startup = startup, timeoutMs = startup == "sleep 99" and 2000 or nil })
      local result = bash:run("echo ran")
      expect.fields({ stdout = "ran\n", stderr = "", exitCode = 0 }, result)
      assert.matches(said, result.notices[1])
      assert.same({}, bash:run(":").notices)
    end)
  end
end)
