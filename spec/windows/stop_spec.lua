local ask_to_end = require("pinsh.shell.platform.windows.stop")
local async = require("pinsh.async")
local fs = require("pinsh.fs")
local piped_bash = require("spec.windows.piped_bash")
local process = require("pinsh.process")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local system = require("pinsh.core.system")

local SERVER = [[
  process.on("SIGHUP", () => setTimeout(() => { console.log("closed"); process.exit() }, 50));
  console.log(`serving ${process.argv[1]} as ${process.pid}.`); setInterval(() => {}, 1000)]]

local function server(name)
  return ("node -e '%s' %s"):format(SERVER, name)
end

describe("the polite stop on Windows #windows", function()
  local bash
  before_each(function()
    bash = piped_bash.start()
    bash:run("trap 'kill -TERM $$; exit 143' VTALRM")
  end)

  -- Nothing is killed, so this returns only if every process has obeyed.
  local function stop(pinned, may_inject)
    async.run(ask_to_end, bash.child, pinned or piped_bash.path, bash.child:list(), nil, may_inject)
    program.eventually(function()
      return #bash.child:list() == 0
    end, "all to obey")
    bash:exit_code()
    bash.child:drain()
    assert.not_matches("went on", bash.output)
  end

  it("runs the traps of the shell and of a script, and no next command", function()
    bash.child:write([[
      trap 'echo shell term' TERM; trap 'echo shell exit' EXIT
      bash -c 'trap "echo script term; exit" TERM; sleep 999 & echo one; wait' &
      (sleep 999 & echo two; wait; echo went on) &
      sleep 999 | { echo three; read -r; echo went on; } &
      sleep 999 & echo four; wait; echo went on
    ]])
    for _, word in ipairs({ "one", "two", "three", "four" }) do
      bash:await(word)
    end
    -- MSYS may lose a signal to a program that is still starting, and so has two processes.
    program.eventually(function()
      return select(2, program.run({ "tasklist" }).stdout:gsub("sleep", "")) == 4 and #bash.child:list() == 8
    end)
    stop()
    assert.matches("script term", bash.output)
    assert.matches("shell term.*shell exit", bash.output)
  end)

  it("ends loops of builtins", function()
    local loop = "echo looping; while :; do :; done; echo went on"
    bash.child:write(("(%s) & %s\n"):format(loop, loop))
    bash:await("looping.*looping")
    stop()
  end)

  it("ends a Windows program, and leaves spared ones alone", function()
    bash:run(server("earlier") .. " & sleep 999 &")
    local earlier = tonumber(bash:await("serving earlier as (%d+)%."))
    bash.child:spare()
    bash.child:write(server("now") .. "; echo went on\n")
    bash:await("serving now")
    stop()
    assert.is_true(system.process_exists(earlier))
    assert.matches("sleep.exe", program.run({ "tasklist" }).stdout)
  end)

  -- Not below bash: Wine, unlike Windows, drops every console event for a program that ignores Ctrl-C.
  it("lets a Windows program's handler finish", function()
    bash = piped_bash.start({ argv = { program.find("node"), "-e", SERVER } })
    bash:await("serving")
    stop()
    assert.matches("closed", bash.output)
  end)

  it("keeps a batch file from its next line", function()
    local forever = 'node -e "console.log(`serving`); setInterval(() => {}, 1000)"'
    fs.write(bash.work .. "/run.cmd", ("@%s\r\n@echo went on\r\n"):format(forever))
    bash.child:write("./run.cmd; echo went on\n")
    bash:await("serving")
    stop()
  end)

  it("injects nothing, and neither does MSYS, if it may not", function()
    -- In this copy of the payload, Lua stands in for the injector. It runs the file that is named for the function.
    local usr = scratch.folder({ ["usr/bin/x"] = "", ["usr/libexec/x"] = "", ["tmp/x"] = "" }) .. "/usr"
    for _, name in ipairs({ "bash.exe", "msys-2.0.dll" }) do
      assert(fs.copy(piped_bash.path:gsub("bash.exe$", name), usr .. "/bin/" .. name))
    end
    assert(fs.copy(program.root .. "/bin/pinsh-lua.exe", usr .. "/libexec/getprocaddr64.exe"))
    local function injections(may_inject)
      bash = piped_bash.start({ argv = { usr .. "/bin/bash.exe", "--norc" } })
      assert(fs.write(bash.work .. "/ExitProcess", "require('pinsh.fs').write('injected', ''); return 1"))
      bash:run("trap 'kill -TERM $$; exit 143' VTALRM; trap 'echo shell exit' EXIT")
      bash.child:write(server("now") .. "; echo went on\n")
      bash:await("serving now")
      stop(usr .. "/bin/bash.exe", may_inject)
      assert.matches("shell exit", bash.output)
      return fs.type(bash.work .. "/injected") and 1 or 0
    end
    local runs = 0
    scratch.replace(process, "run", function(run, options)
      runs = runs + 1
      return run(options)
    end)
    assert.equal(0, injections(false) + runs)
    assert.is_true(injections(true) + runs > 0)
  end)

  it("ends at once a program that nothing can ask", function()
    local bin = scratch.folder({ ["usr/bin/bash.exe"] = "" }) .. "/usr/bin"
    bash.child:write(server("now") .. "\n")
    bash:await("serving now")
    stop(bin .. "/bash.exe")
    assert.not_matches("closed", bash.output)
  end)
end)
