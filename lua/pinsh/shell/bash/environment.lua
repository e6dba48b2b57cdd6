-- The environment of a shell: pinsh's own, changed so that children write UTF-8, never wait for a person and never
-- reach the host's terminal. docs/environment.md has the table.
local env = require("pinsh.env")
local env_config = require("pinsh.shell.bash.env_config")
local path = require("pinsh.path")
local strings = require("pinsh.strings")
local system = require("pinsh.core.system")
local uv = require("luv")

local inherited = system.platform == "win32" and require("pinsh.shell.platform.windows.inherited").variables or env.with

local environment = {}

local ALWAYS = {
  MSYSTEM = "MSYS",
  PAGER = "cat",
  GIT_PAGER = "cat",
  GH_PAGER = "cat",
  MANPAGER = "cat",
  PYTHONIOENCODING = "utf-8",
  PYTHONUNBUFFERED = "1",
  WSL_UTF8 = "1",
  -- A password is asked for on the command's terminal, if it has one, and never in the host's window.
  GIT_ASKPASS = "",
  SSH_ASKPASS_REQUIRE = "never",
  -- Were it only removed, gpg-agent would prompt on the terminal that it was started from.
  GPG_TTY = "/dev/no-terminal-in-win_bash",
  -- With these, bash would run a start-up file or take options in spite of --norc.
  BASH_ENV = false,
  BASHOPTS = false,
  SHELLOPTS = false,
  POSIXLY_CORRECT = false,
  OLDPWD = false,
  -- A host built on Electron sets it for its own children. With it, every Electron app would start as Node.
  ELECTRON_RUN_AS_NODE = false,
}

-- What describes the host's terminal, or lets a program control it.
local HOST_TERMINAL = strings.words([[
  ALACRITTY_SOCKET ALACRITTY_WINDOW_ID ANSICON COLORTERM COLUMNS ConEmuANSI ConEmuPID GNOME_TERMINAL_SCREEN
  GNOME_TERMINAL_SERVICE INSIDE_EMACS ITERM_SESSION_ID KITTY_LISTEN_ON KITTY_WINDOW_ID KONSOLE_DBUS_SERVICE
  KONSOLE_DBUS_SESSION KONSOLE_DBUS_WINDOW LINES NVIM NVIM_LISTEN_ADDRESS PINENTRY_USER_DATA SSH_TTY STY SUDO_TTY
  TERMCAP TERM_PROGRAM TERM_PROGRAM_VERSION TERM_SESSION_ID TMUX TMUX_PANE TTY VTE_VERSION WEZTERM_PANE
  WEZTERM_UNIX_SOCKET WINDOWID WT_PROFILE_ID WT_SESSION ZELLIJ ZELLIJ_PANE_ID ZELLIJ_SESSION_NAME]])
for _, name in ipairs(HOST_TERMINAL) do
  ALWAYS[name] = false
end

-- Not a program: whatever tries to start it says why in its own "not found".
local NO_EDITOR = "no-editor-can-open-in-win_bash-without-terminal"

---An editor that did nothing would let `git rebase -i` run unseen.
---@param variable string
---@return string
local function failing_editor(variable)
  local advice = "win_bash: no editor can open here. Give the text as an argument (-m, -F, --no-edit), set %s, "
    .. "or run it with terminal: true."
  return ("echo '%s' >&2; false"):format(advice:format(variable))
end

local WITHOUT_TERMINAL = {
  TERM = "dumb",
  EDITOR = NO_EDITOR,
  VISUAL = NO_EDITOR,
  GIT_EDITOR = failing_editor("GIT_EDITOR"),
  GIT_SEQUENCE_EDITOR = failing_editor("GIT_SEQUENCE_EDITOR"),
  GIT_TERMINAL_PROMPT = "0",
  GCM_INTERACTIVE = "never",
}

local WITH_TERMINAL = { TERM = "xterm-256color" }

---@param locale? string
---@return string|false locale if it is one of UTF-8
local function if_utf8(locale)
  return locale and locale:lower():find("utf%-?8") and locale or false
end

---@class pinsh.EnvironmentOptions
---@field changes? pinsh.EnvConfig the config's `shell.env`
---@field terminal? boolean

---@param bash string the pinned one
---@param platform_variables table<string, string|false> those that depend on the system
---@param options? pinsh.EnvironmentOptions
---@return table<string, string>
function environment.build(bash, platform_variables, options)
  options = options or {}
  local variables = inherited()
  env_config.remove_matches(variables, options.changes or {})
  env.change(variables, {
    SHELL = bash,
    AI_AGENT = env.find(variables, "AI_AGENT") or "pinsh", -- test runners then leave out the passing tests
    HOME = env.find(variables, "HOME") or uv.os_homedir(),
    LANG = if_utf8(env.find(variables, "LANG")) or "C.UTF-8",
    LC_ALL = if_utf8(env.find(variables, "LC_ALL")),
    LC_CTYPE = if_utf8(env.find(variables, "LC_CTYPE")),
  })
  env.change(variables, ALWAYS)
  env.change(variables, options.terminal and WITH_TERMINAL or WITHOUT_TERMINAL)
  env.change(variables, platform_variables)
  env.change(variables, env_config.exact(options.changes or {}))
  local folders = { path.parent(bash), env.find(variables, "PATH") }
  env.change(variables, { PATH = table.concat(folders, path.list_separator) })
  return variables
end

---The variables that differ on a terminal. One that still has its `plain` value gets its `terminal` one, or is unset.
---@param changes? pinsh.EnvConfig the config's `shell.env`
---@return table<string, { plain: string, terminal?: string }>
function environment.terminal_changes(changes)
  local plain = environment.build("", {}, { changes = changes })
  local terminal = environment.build("", {}, { changes = changes, terminal = true })
  local differences = {}
  for name in pairs(WITHOUT_TERMINAL) do
    if plain[name] ~= terminal[name] then
      differences[name] = { plain = plain[name], terminal = env.find(terminal, name) }
    end
  end
  return differences
end

return environment
