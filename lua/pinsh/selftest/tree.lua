-- Trials of the tree kill.
local core = require("pinsh.core.process")
local env = require("pinsh.env")
local fs = require("pinsh.fs")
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

---Waits for TREE to be running, ends it, and fails the trial unless it goes.
---@async
---@param on pinsh.Rig
---@param finish async fun()
local function ends_tree(on, finish)
  local pids = on:await_file("pids")
  on.expect(count_running(pids) == select(2, pids:gsub("%d+", "")), "these processes to be running", pids)
  finish()
  on:await(function()
    return count_running(pids) == 0 or nil
  end, "the end of the processes " .. pids)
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
    platform = "win32",
    ---@async
    run = function(on)
      local payload = on.engine.payload
      local pinsh <close>, problem = core.start({
        argv = { assert(uv.exepath()), "exec", "-c", TREE .. "; sleep 99", payload and "--payload", payload },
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
