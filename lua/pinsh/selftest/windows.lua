-- Trials of how the shell fits into Windows: its environment and its hints.
local env = require("pinsh.env")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local process = require("pinsh.process")
local rig = require("pinsh.selftest.rig")
local saved_env = require("pinsh.saved_env")
local search_path = require("pinsh.search_path")

-- Time for cmd to start and for the console to be looked at.
local CONSOLE_READ_MS = 3000

-- All that the second pinsh is given.
local PASSED = { "SYSTEMROOT", "USERPROFILE", "LOCALAPPDATA", "PINSH_HOME", "DSH_HOME", "DSH_WIN_BASH_RUNTIME_HOME" }

---Fails the trial unless the command gets a hint.
---@async
---@param on pinsh.Rig
---@param command string
---@param pattern string
---@return string advice what the pattern finds in the hint
local function advice_for(on, command, pattern)
  local value, text = on:run(command)
  local advice = (value.notices[1] or ""):match(pattern)
  on.expect(advice, "a hint", text)
  return advice
end

---@type pinsh.Trial[]
return {
  {
    title = "Windows programs get a UTF-8 console",
    ---@async
    run = function(on)
      local value, text = on:run('"$SYSTEMROOT/System32/chcp.com"')
      on.expect(value.stdout:find("65001"), "code page 65001", text)
    end,
  },
  {
    title = "2>nul leaves no file",
    ---@async
    run = function(on)
      on:prints("mkdir empty; cd empty; echo a 2>nul", "a\n")
      on:prints("echo *", "*\n")
    end,
  },
  {
    title = "A path of over 260 characters works",
    ---@async
    run = function(on)
      local deep = (("d"):rep(60) .. "/"):rep(5)
      on:run(("mkdir -p %s; cd %s; echo deep >file; exit"):format(deep, deep))
      on:prints("cat file", "deep\n")
      on:clear()
      on.expect(fs.remove(on.work .. "/" .. deep:sub(1, 60)), "to remove the folder", "it is still there")
    end,
  },
  {
    title = "A stripped environment is made whole",
    ---@async
    run = function(on)
      local variables = { TEMP = on.work }
      for _, name in ipairs(PASSED) do
        variables[name] = env.get(name)
      end
      local command = 'echo "$COMPUTERNAME"; [[ -f $COMSPEC && -d $ProgramData ]] && type -P cmd.exe >/dev/null'
      local result, problem = process.run({
        argv = on:exec_argv(command),
        env = variables,
        cwd = on.work,
        timeout_ms = rig.PATIENCE_MS,
        cancel = on.stop,
      })
      result = result or errors.raise(rig.FAILED, "a second pinsh did not start: %s", problem)
      if result.stopped then
        on:give_up("a second pinsh")
      end
      local seen = result.stdout .. result.stderr
      on.expect(result.code == 0 and seen:find("^%S"), "COMPUTERNAME, COMSPEC, ProgramData and PATH", seen)
    end,
  },
  {
    title = "The saved PATH is on the shell's",
    ---@async
    run = function(on)
      local saved = saved_env.read().PATH
      on.expect(saved, "a saved PATH", "none")
      local value, text = on:run('"$COMSPEC" //d //c "echo %PATH%"')
      local count = 0
      for _, folder in ipairs(search_path.folders(saved)) do
        if fs.type(folder) and not fs.type(folder .. "/msys-2.0.dll") then
          on.expect(value.stdout:lower():find(folder:lower(), 1, true), folder, text)
          count = count + 1
        end
      end
      return count .. " folders"
    end,
  },
  {
    title = "TMP stays the user's own",
    ---@async
    run = function(on)
      on:prints("[[ $TMP -ef /tmp && ! $TMPDIR -ef /tmp && $SHELL -ef $BASH ]] && echo yes", "yes\n")
    end,
  },
  {
    title = "Git has its own root, and our HOME",
    ---@async
    run = function(on)
      on:need_program("git")
      -- An alias runs in Git's own shell, as a hook does.
      local their = "env -u HOME git -c 'alias.show-me=!cygpath -m / ~' show-me"
      local value, text = on:run("cygpath -m / ~; " .. their)
      local root, home, their_root, their_home = value.stdout:lower():match("^(.-)\n(.-)\n(.-)\n(.-)\n$")
      on.expect(root and root ~= their_root and (home == their_home or env.get("HOME")), "two roots and one home", text)
    end,
  },
  {
    title = "A rewritten argument gets a hint",
    ---@async
    run = function(on)
      local command = "cmd.exe //d //c echo --base=/app/"
      on:prints(advice_for(on, command, "MSYS2_ARG_CONV_EXCL=%S+ ") .. command, "--base=/app/\r\n")
    end,
  },
  {
    title = "An exit code of 256 gets a hint",
    ---@async
    run = function(on)
      advice_for(on, '"$COMSPEC" //d //c exit 256', "code 256")
    end,
  },
  {
    title = "ln -s makes a link, or gets a hint",
    ---@async
    run = function(on)
      local value, text = on:run("mkdir original; ln -s original link; [[ -L link ]]")
      if value.exitCode ~= 0 then
        local advice = (value.notices[1] or ""):match("cmd //c mklink.*")
        on.expect(advice, "a hint", text)
        if on:run(("rmdir link; %s; [[ -L link ]]"):format(advice)).exitCode ~= 0 then
          rig.skip_under_wine("Wine makes no junctions")
          errors.raise(rig.FAILED, "this made no junction: %s", advice)
        end
      end
    end,
  },
  {
    title = "A read of the console gets a hint",
    ---@async
    run = function(on)
      local value, text = on:run('"$COMSPEC" //d //c "set /p answer=<CON"', { timeoutMs = CONSOLE_READ_MS })
      local is_hinted = text:find("`terminal: true`", 1, true)
      if value.timedOut and not is_hinted then
        on:give_up("a hint, got: " .. text)
      end
      on.expect(is_hinted, "a timeout and a hint", text)
    end,
  },
  {
    title = "A command's missing .cmd gets a hint",
    ---@async
    run = function(on)
      on:prints("mkdir tools; echo @echo ran >tools/pinsh-trial.cmd", "")
      on:prints(advice_for(on, "PATH=$PATH:$PWD/tools; pinsh-trial", "as: (.*)"), "ran\r\n")
    end,
  },
}
