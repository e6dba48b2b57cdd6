-- Trials of the shell's main promises.
local async = require("pinsh.async")
local fs = require("pinsh.fs")
local uv = require("luv")

local TIMED_CALLS = 21

local STATE, SHOW_STATE = "mkdir -p sub; cd sub; A=1; f() { echo 2; }", "echo ${PWD##*/} $A; f"

---@param title string
---@param ending string a command that ends the shell
---@param timeout_ms? integer
---@return pinsh.Trial
local function survives(title, ending, timeout_ms)
  return {
    title = "State survives " .. title,
    ---@async
    run = function(on)
      on:prints(STATE, "")
      on:run(ending, { timeoutMs = timeout_ms })
      local value, text = on:run(SHOW_STATE)
      on.expect(value.shellRestarted and value.stdout == "sub 1\n2\n", "a new shell with the old state", text)
    end,
  }
end

---@type pinsh.Trial[]
return {
  {
    title = "Bash starts",
    essential = true,
    ---@async
    run = function(on)
      local value, text = on:run("printf %s $BASH_VERSION")
      on.expect(value.stdout:find("^%d"), "a version", text)
      return value.stdout
    end,
  },
  {
    title = "Bash forks, and pipes work",
    essential = true,
    ---@async
    run = function(on)
      on:prints('echo "$(echo a | cat)"; bash -c "echo b"', "a\nb\n")
    end,
  },
  {
    title = "The median time of a call",
    ---@async
    run = function(on)
      on:prints("true", "")
      local times = {}
      for index = 1, TIMED_CALLS do
        -- An agent's shell is idle between calls, and waking it can cost more than the call.
        async.sleep(25 + index)
        local started = uv.hrtime()
        on:prints("true", "")
        times[index] = (uv.hrtime() - started) / 1e6
      end
      table.sort(times)
      return ("%.1f ms"):format(times[TIMED_CALLS // 2 + 1])
    end,
  },
  survives("exit", "exit 3"),
  survives("set -e", "set -e; false"),
  survives("a timeout", "sleep 99", 300),
  {
    title = "100 KB arrives exactly, as a job too",
    ---@async
    run = function(on)
      local body = ([[a\\b \" C:\测\ '$x']] .. "\n"):rep(5000)
      local command = "cat <<'END'\n" .. body .. "END"
      on:prints(command, body)
      local id = on:run(command, { run_in_background = true }).jobId
      local value, text = on:finish(id)
      on.expect(value.stdout == body, "the same text from a job", text)
    end,
  },
  {
    title = "Chinese paths with spaces work",
    ---@async
    run = function(on)
      local folder = on.work .. "/测试 o'é"
      on.expect(fs.make_folders(folder), "to make a folder", folder)
      local _, text = on:run("echo 好 >'文 件'; cat 文*", { workdir = folder })
      on.expect(text == "好\n" and fs.read(folder .. "/文 件") == text, "好", text)
    end,
  },
  {
    title = "/dev/stderr works",
    ---@async
    run = function(on)
      local value, text = on:run("echo e >/dev/stderr; exit 1")
      on.expect(value.stderr == "e\n" and not value.notices[1], "e on stderr, and no notice", text)
    end,
  },
  {
    title = "Temp folders outlive another session",
    ---@async
    run = function(on)
      on:prints(":", "", "first")
      on:prints(":", "")
      on.engine:dispose("first")
      on:prints('echo a >"$TMPDIR/a" && cat "$TMPDIR/a" && [[ -d /tmp && -w /tmp ]] && echo b', "a\nb\n")
    end,
  },
}
