-- Trials of stopping a command: what is asked to end, what is ended, and what is spared.
local core = require("pinsh.core.process")
local env = require("pinsh.env")
local fs = require("pinsh.fs")
local rig = require("pinsh.selftest.rig")
local system = require("pinsh.core.system")
local uv = require("luv")

-- An orphan and, on Windows, a native program. `pids` gets the system's own ids, which differ from MSYS's.
local TREES = {
  linux = "echo $$ $(sleep 99 >/dev/null & echo $!) >pids",
  win32 = [[
rm -f orphan native
(bash -c 'cat /proc/$$/winpid >orphan; while :; do sleep 99; done' &)
"$SYSTEMROOT/System32/cmd.exe" //d //c 'echo up & %SystemRoot%\System32\ping.exe -n 99 127.0.0.1' >native &
until [ -s orphan -a -s native ]; do sleep .05; done
echo $(</proc/$$/winpid) $(<orphan) $(</proc/$!/winpid) >pids]],
}
local TREE = TREES[system.platform]

local NODE_SERVER = [[
process.on("SIGHUP", () => { fs.writeFileSync("closed", ""); process.exit() });
fs.writeFileSync("started", "\n"); setInterval(() => {}, 1000)]]

-- Its first child makes it put itself into a job of its own, which ends with it.
local NODE_LAUNCHER = [[
child_process.spawnSync(process.execPath, ["-v"]);
fs.writeFileSync("started", "\n");
setInterval(() => {
  if (!fs.existsSync("launch")) return;
  const options = { detached: true, stdio: "ignore" };
  const daemon = child_process.spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"], options);
  fs.writeFileSync("daemon", daemon.pid + "\n");
  process.exit();
}, 20)]]

---@param pids string
---@return integer count
local function count_running(pids)
  local count = 0
  for pid in pids:gmatch("%d+") do
    -- On Linux a process that has ended stays listed, as a zombie, until its new parent asks after it.
    local zombie = (fs.read("/proc/" .. pid .. "/stat") or ""):find(".*%) Z")
    count = count + (not zombie and system.process_exists(assert(math.tointeger(tonumber(pid)))) and 1 or 0)
  end
  return count
end

---@param pids string
---@return boolean
local function all_running(pids)
  return count_running(pids) == select(2, pids:gsub("%d+", ""))
end

---@async
---@param on pinsh.Rig
---@param pids string
local function await_end(on, pids)
  on:await(function()
    return count_running(pids) == 0 or nil
  end, "the end of the processes " .. pids)
end

---Waits for TREE to be running, ends it, and fails the trial unless it goes.
---@async
---@param on pinsh.Rig
---@param finish async fun()
local function ends_tree(on, finish)
  local pids = on:await_file("pids")
  on.expect(all_running(pids), "these processes to be running", pids)
  finish()
  await_end(on, pids)
end

---Starts a call, and waits until it has written the file `started`.
---@async
---@param on pinsh.Rig
---@param command string
---@return async fun(): string cancel as from Rig:start
local function start_and_await(on, command)
  local cancel = on:start(command)
  on:await_file("started")
  return cancel
end

local function ignore() end

---@type pinsh.Trial[]
return {
  {
    title = "A stopped call leaves no process",
    ---@async
    run = function(on)
      ends_tree(on, on:start(TREE .. "; sleep 99"))
    end,
  },
  {
    title = "A stop spares earlier calls' programs",
    ---@async
    run = function(on)
      on:prints(TREE, "")
      local pids = on:await_file("pids"):match(" .*") -- all but the shell
      local stop = start_and_await(on, "echo >started; sleep 99")
      stop()
      on.expect(all_running(pids), "them to be running still", pids)
      on:clear()
      await_end(on, pids)
    end,
  },
  {
    title = "A stop runs traps, and nothing after",
    ---@async
    run = function(on)
      local stop =
        start_and_await(on, [[bash -c 'trap "echo >handled; exit" TERM; echo >started; sleep 99 & wait'; >went-on]])
      stop()
      on:prints("echo handled*; echo went-on*; rm handled", "handled\nwent-on*\n")
    end,
  },
  {
    title = "A stop runs Node's handler",
    windows_only = true,
    ---@async
    run = function(on)
      on:need_program("node")
      local stop = start_and_await(on, ("node -e '%s'"):format(NODE_SERVER))
      stop()
      local handled = fs.unlink(on.work .. "/closed")
      if not handled then
        rig.skip_under_wine("Wine drops the event")
      end
      on.expect(handled, "the handler of SIGHUP to run", "the program was killed")
    end,
  },
  {
    title = "A stop works without injection",
    windows_only = true,
    ---@async
    run = function(on)
      on:configure({ stopByInjection = false })
      ends_tree(on, on:start(TREE .. "; sleep 99"))
    end,
  },
  {
    -- Git holds its lock while the editor is open.
    title = "A stopped git's lock goes or is named",
    ---@async
    run = function(on)
      on:make_repository("locked")
      local stop = start_and_await(on, "echo 2 >tracked; GIT_EDITOR='echo >../started; sleep 99; :' git commit -a")
      local lock = on.work .. "/locked/.git/index.lock"
      on.expect(fs.type(lock), "git to hold its lock", "no such file")
      local text = stop()
      on.expect(not fs.type(lock) or text:find("index.lock", 1, true), "no lock, or a hint", text)
      return fs.type(lock) and "it stays, and is named" or "git removes it"
    end,
  },
  {
    title = "A spared launcher's daemon lives on",
    windows_only = true,
    ---@async
    run = function(on)
      on:need_program("node")
      on:prints(("node -e '%s' &"):format(NODE_LAUNCHER), "")
      on:await_file("started")
      on:prints("echo >launch; wait", "")
      local pid = on:await_file("daemon")
      local stop = start_and_await(on, "echo >started; sleep 99")
      stop()
      on.expect(all_running(pid), "the daemon to be running still", pid)
    end,
  },
  {
    title = "job_kill leaves no process",
    ---@async
    run = function(on)
      local id = on:run(TREE .. "; sleep 99", { run_in_background = true }).jobId
      ends_tree(on, function() ---@async
        on:call("job_kill", { job_id = id })
      end)
    end,
  },
  {
    title = "Killing pinsh leaves no process",
    windows_only = true,
    ---@async
    run = function(on)
      local pinsh <close>, problem = core.start({
        argv = on:exec_argv(TREE .. "; sleep 99"),
        env = env.lines(env.with({ TMP = on.work })), -- the folder that it leaves goes with ours
        cwd = on.work,
        stdout = ignore,
        stderr = ignore,
        on_exit = ignore,
      })
      on.expect(pinsh, "a second pinsh", problem)
      ends_tree(on, function()
        uv.kill(assert(pinsh):pid(), "sigkill")
      end)
    end,
  },
}
