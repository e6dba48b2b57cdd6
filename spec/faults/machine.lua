-- The machine of the faults lane: a home, a project and a PATH, which are made healthy again before each fault.
local core = require("pinsh.core.process")
local env = require("pinsh.env")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local program = require("spec.support.program")

local machine = {}

local FOLDER, CACHE = env.get("FAULTS"), env.get("CACHE")
local running = {}

local function sh(script, stdin)
  -- setsid leaves ssh and git no terminal to ask on, as an agent's shell does.
  local ran = program.run({ "setsid", "-w", "sh", "-c", "exec 2>&1\n" .. script }, { stdin = stdin })
  return ran.code, ran.stdout
end

local function succeed(script)
  local code, output = sh(script)
  assert(code == 0, script .. "\n" .. output)
end

--- Starts a program, and waits until it has printed `sign`.
local function start(argv, sign)
  local output = ""
  local function collect(block)
    output = output .. block
  end
  local options = { argv = argv, env = env.lines(env.with()), cwd = FOLDER .. "/served" }
  options.stdout, options.stderr = collect, collect
  options.on_exit = function() end
  local child = assert(core.start(options))
  program.eventually(function()
    return output:find(sign, 1, true)
  end, argv[1])
  return child
end

function machine.open()
  succeed("sh spec/faults/furnish.sh")
  running.servers = start({ CACHE .. "/agents-node/bin/node", program.checkout .. "/spec/faults/servers.mjs" }, "ready")
  running.sshd = start({ CACHE .. "/faults/bin/sshd", "-D", "-e", "-f", FOLDER .. "/served/sshd_config" }, "listening")
end

function machine.close()
  for _, child in pairs(running) do
    child:close()
  end
end

--- Runs lines of sh as the machine's user would in a new terminal. Gives the exit code and all that they printed.
function machine.run(script, stdin)
  return sh('. "$FAULTS/machine/profile"\n' .. script, stdin)
end

--- Makes the machine healthy, and then gives it one fault.
function machine.make(fault)
  if running.listener then
    running.listener:close()
  end
  succeed('cd "$FAULTS" && chmod -R u+w machine && rm -rf machine small/* few/* && cp -a healthy machine')
  local profile = FOLDER .. "/machine/profile"
  local code, output = machine.run("set -e\n" .. (fault.setup or ""))
  assert(code == 0, output)
  assert(fs.write(profile, fs.read(profile) .. (fault.profile or "") .. "\n"))
  running.listener = fault.listens
    and start({ "/usr/bin/python3", "-u", "-m", "http.server", "-b", "127.0.0.1", fault.listens }, "Serving")
end

--- The page of `explain` for an output, and the ids of the checks that it confirms.
function machine.explain(output)
  local _, page = machine.run("pinsh doctor explain --lang en", output)
  return page, page:gsub("%s+", " "):match("^Cause confirmed: the output matches (.-), which found")
end

--- The report of `pinsh doctor` with these words.
function machine.report(words, stdin)
  local _, printed = machine.run("pinsh doctor --lang en --json " .. words, stdin)
  return assert(json.decode(printed), printed)
end

return machine
