-- The shell on Windows, where bash runs on the MSYS2 runtime. The interface is in ../init.lua.
local env = require("pinsh.env")
local path = require("pinsh.path")
local quote = require("pinsh.shell.quote")
local relay = require("pinsh.shell.platform.windows.relay")
local uv = require("luv")

-- Windows starts no process in a folder with a longer path. MSYS can change to one afterwards.
local MAX_START_FOLDER = 250

local ADVICE = [[

- Write paths as C:/x or /c/x, or quote their backslashes. Double the slash of a Windows switch: `cmd //c dir`.
- Never end processes by name (`taskkill //IM node.exe`): that ends your host too.]]

---TMP stays the user's own: the first process of any MSYS installation, such as a hook of the user's Git, mounts it
---as /tmp for all the others.
---@param folder pinsh.Folder
---@param cwd string
---@param terminal? boolean whose console starts with the right code page
---@return pinsh.ShellSetup
local function setup(folder, cwd, terminal)
  local temp_root, too_long = path.resolve(assert(uv.os_tmpdir())), #cwd > MAX_START_FOLDER
  local lines = {
    -- Here and not in the environment, where MSYS would turn them from C:/x to a form that only bash knows.
    ("export TMPDIR=${TMPDIR-%s}"):format(quote(folder.tmp)),
    ("[[ $TMP -ef %s ]] && TMP=%s; [[ $TEMP -ef $TMP ]] && TEMP=$TMP"):format(quote(temp_root), quote(temp_root)),
    -- Git's ssh would run a ProxyCommand in our bash, and most variables get lost between two MSYS runtimes.
    "[[ $SHELL -ef $BASH ]] && export -n SHELL",
  }
  if terminal then
    -- The first process of an MSYS that is older than its Windows prints a warning.
    table.insert(lines, [[printf '\e[H\e[J']])
  else
    -- Only a process that is attached to a console can set its code page.
    table.insert(lines, '"$SYSTEMROOT/System32/chcp.com" 65001 </dev/null &>/dev/null')
  end
  if too_long then
    table.insert(lines, ("cd -- %s || exit; unset OLDPWD"):format(quote(cwd)))
  end
  return {
    cwd = too_long and temp_root or cwd,
    variables = {
      PWD = false,
      TMPDIR = false,
      TMP = temp_root,
      TEMP = env.get("TEMP") or temp_root,
      -- GNU tar would take the C: of an archive's path for the name of another computer.
      TAR_OPTIONS = env.get("TAR_OPTIONS") or "--force-local",
    },
    lines = table.concat(lines, "\n") .. "\n:\n",
  }
end

---MSYS bash drops each CR from the code that it reads. One in a definition was written as $'\r', and is printed raw
---between single quotes.
---@param printed string
---@return string
local function definitions(printed)
  return (printed:gsub("\r", [['$'\r'']]))
end

---@param name string a path as bash would write it
---@return string name in Windows' form, if it is on a drive or in /tmp
local function windows_path(name)
  local drive, rest = (name .. "/"):match("^/(%a)(/.*)$")
  if not drive then
    drive, rest = name:match("^(%a):([/\\].*)$")
  end
  local in_tmp = (name .. "/"):match("^/tmp(/.*)$")
  return drive and drive:upper() .. ":" .. rest or in_tmp and uv.os_tmpdir() .. in_tmp or name
end

---@type pinsh.ShellPlatform
return {
  pwd = "pwd -W",
  advice = ADVICE,
  folder = windows_path,
  definitions = definitions,
  setup = setup,
  relay = relay.new,
  ask_to_end = require("pinsh.shell.platform.windows.stop"),
  on_stop = "{ \\builtin set +ex; } 2>/dev/null; \\builtin kill -TERM $$; \\builtin exit 143",
  -- With a limit MSYS polls, and only then does it take a signal, which a background process may send.
  idle_read_options = ' ${!:+"-t99999999"}',
  terminal = { lag_ms = 30, is_sure = false },
}
