local fs = require("pinsh.fs")
local piped_bash = require("spec.windows.piped_bash")
local program = require("spec.support.program")
local system = require("pinsh.core.system")

describe("sparing on Windows #windows", function()
  it("counts neither the console's host nor what has ended", function()
    local bash = piped_bash.start()
    bash:run("sleep 0")
    program.eventually(function()
      return #bash.child:list() == 1
    end)
    assert.same({ bash.child:pid() }, bash.child:list())
    bash.child:spare()
    assert.is_false(bash.child:all_ended())
    bash.child:write("exit 3\n")
    assert.equal(3, bash:exit_code())
    program.eventually(function()
      return bash.child:all_ended()
    end)
  end)

  it("keeps orphans, what they start later, their console and their output, and ends the rest", function()
    local bash = piped_bash.start()
    bash:run("( (until [ -e go ]; do sleep .05; done; cmd //c chcp; echo spared) & )")
    bash.child:spare()
    assert.same({ bash.child:pid() }, bash.child:list())
    assert.is_true(#bash.child:list(true) > 1)
    bash:run("(sleep 999 &); sleep 999 | { read -r; >went-on; } & (sleep 999; >went-on) &")
    assert.is_true(#bash.child:list() > 3)
    bash.child:kill()
    assert.same({ 137, {} }, { bash:exit_code(), bash.child:list() })
    assert.is_false(bash.child:all_ended())
    fs.write(bash.work .. "/go", "")
    bash:await("code page: %d+%s+spared")
    program.eventually(function()
      return bash.child:all_ended()
    end)
    assert.is_nil(fs.type(bash.work .. "/went-on"))
  end)

  it("leaves a launcher's detached daemon alive when the launcher ends, and spares it", function()
    local bash = piped_bash.start()
    local launcher = [[
      const daemon = "console.log(`daemon ${process.pid}.`); setInterval(() => {}, 1000)";
      child_process.spawnSync(process.execPath, ["-v"]); // libuv makes its job now
      console.log("launcher");
      setInterval(() => {
        if (!fs.existsSync("go")) return;
        child_process.spawn(process.execPath, ["-e", daemon], { detached: true, stdio: "inherit" }).unref();
        process.exit();
      }, 20)]]
    assert(fs.write(bash.work .. "/launcher.js", launcher))
    bash:run('node -e "$(<launcher.js)" &')
    bash:await("launcher")
    bash.child:spare()
    bash:run(">go; wait")
    local pid = tonumber(bash:await("daemon (%d+)%."))
    bash.child:kill()
    assert.is_true(system.process_exists(pid))
    assert.same({ pid }, bash.child:list(true))
  end)

  it("spares what a spared program starts through others that have ended", function()
    local bash = piped_bash.start()
    local last = "bash -c 'echo last $(</proc/$$/winpid).; sleep 999; :'"
    bash:run(("(until [ -e go ]; do sleep .05; done; ( (%s &) &)) &"):format(last))
    bash.child:spare()
    bash:run(">go; wait")
    local pid = tonumber(bash:await("last (%d+)%."))
    bash.child:kill()
    assert.is_true(system.process_exists(pid))
  end)

  it("keeps a program that has a job of its own, until the close", function()
    local bash = piped_bash.start()
    local forever = "console.log(`pid ${process.pid}.`); setInterval(() => {}, 1000)"
    local parent = "child_process.spawn(process.execPath, process.argv.slice(1), { stdio: `inherit` })"
    bash:run(("node -e '%s' -- -e '%s' &"):format(parent, forever))
    local pid = tonumber(bash:await("pid (%d+)%."))
    bash.child:spare()
    bash.child:kill()
    assert.is_true(system.process_exists(pid))
    bash.child:close()
    assert.is_false(system.process_exists(pid))
  end)
end)
