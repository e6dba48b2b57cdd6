-- git's credential helpers, and the bash of Git for Windows.
local errors = require("pinsh.errors")
local installation = require("pinsh.payload.installation")
local search_path = require("pinsh.search_path")
local strings = require("pinsh.strings")

---@type table<string, pinsh.Fact>
local members = {}
local git = { members = members }

-- What a shell runs without looking for a file.
local SHELL_WORDS = strings.set(
  ": . [ builtin case cd command echo eval exec exit false for function if printf source test true until while"
)

---Splits off the first word as sh would.
---@param line string
---@param home string
---@return string? word nil if only running a shell could tell
---@return string rest
local function first_word(line, home)
  local parts, at, open = {}, line:find("%S") or #line + 1, nil
  if line:sub(at, at + 1) == "~/" then
    parts[1], at = home, at + 1
  end
  while at <= #line do
    local char = line:sub(at, at)
    if char == open then
      open = nil
    elseif open == "'" then
      table.insert(parts, char)
    elseif char == "\\" and (not open or line:find('^[$`"\\]', at + 1)) then
      at = at + 1
      table.insert(parts, line:sub(at, at))
    elseif char:find("[$`]") or not open and (char:find("[*?[{(<>=#]") or char == "~" and #parts == 0) then
      return nil, ""
    elseif not open and char:find("['\"]") then
      open = char
    elseif not open and char:find("%s") then
      break
    else
      table.insert(parts, char)
    end
    at = at + 1
  end
  -- A quote left open, a syntax error, swallows the rest of the line and so names no program.
  return table.concat(parts), line:sub(at)
end

---@class pinsh.HelperCommand
---@field program string a path, or a name to look up
---@field subcommand? string set when git itself resolves `program`, such as "credential-store"

---@param value string a value of credential.helper that is not empty
---@param home string
---@param windows boolean
---@return pinsh.HelperCommand? command nil for a script, which is taken to work
function git.parse_helper(value, home, windows)
  local absolute = value:find("^/") or windows and (value:find("^%a:") or value:find("^\\"))
  local line = value:match("^!(.*)") or absolute and value or "git credential-" .. value
  -- U+FFFD stands for bytes that were not UTF-8, so the real name is unknown.
  if line:find("[;|&\n]") or line:find("\u{FFFD}") then
    return nil
  end
  local program, rest = first_word(line, home)
  if program == "git" then
    local subcommand = first_word(rest, home)
    if subcommand and subcommand:find("^credential%-") then
      return { program = "git-" .. subcommand, subcommand = subcommand }
    end
    return nil
  end
  return program and program ~= "" and not SHELL_WORDS[program] and { program = program } or nil
end

---@param url string
---@return string? scheme
---@return string host
---@return string path with a closing slash
local function split(url)
  local scheme, rest = url:match("^(%a[%w+.-]*)://(.*)$")
  local host, path = (rest or url):match("^([^/]*)(.*)$")
  return scheme and scheme:lower(), host:lower(), (path:match("^.*[^/]") or "") .. "/"
end

---@param pattern string in which, as for git, a `*` stands only for a whole label
---@param host string
---@return boolean
local function host_matches(pattern, host)
  local next_label = (host .. "."):gmatch("([^.]*)%.")
  for wanted in (pattern .. "."):gmatch("([^.]*)%.") do
    local label = next_label()
    if not label or wanted ~= "*" and wanted ~= label then
      return false
    end
  end
  return next_label() == nil
end

---Whether every request that reaches `entry` reaches `other` too.
---@param other pinsh.CredentialHelper
---@param entry pinsh.CredentialHelper
---@return boolean
function git.covers(other, entry)
  if not other.url or not entry.url then
    return not other.url
  end
  local scheme, host, path = split(other.url)
  local entry_scheme, entry_host, entry_path = split(entry.url)
  return (not scheme or scheme == entry_scheme)
    and host_matches(host, host:find("@") and entry_host or entry_host:match("^.*@(.*)") or entry_host)
    and entry_path:sub(1, #path) == path
end

---Sets `effect` on each dead helper, from what follows it.
---@param helpers pinsh.CredentialHelper[]
local function set_effects(helpers)
  for index, entry in ipairs(helpers) do
    if entry.state == "dead" then
      entry.effect = "breaks"
      for later = index + 1, #helpers do
        local other = helpers[later]
        if other.state ~= "dead" and git.covers(other, entry) then
          entry.effect = other.state == "reset" and "cleared" or "backed-up"
          if entry.effect == "cleared" then
            break
          end
        end
      end
    end
  end
end

local KEYS = [[^(credential\.(.*\.)?helper|alias\.credential-.*)$]]
local QUERIES = {
  { "git", "config", "--null", "--show-origin", "--show-scope", "--get-regexp", KEYS },
  { "git", "--exec-path" },
}

---@class pinsh.GitInstall
---@field folders string[] where git and its shell look for programs
---@field root? string what `/` means in the shell of Git for Windows
---@field subcommands table<string, true> those that need no file

---@param machine pinsh.Machine
---@param exec_path string
---@return pinsh.GitInstall
local function describe_install(machine, exec_path)
  local folders = search_path.folders(machine.env("PATH"))
  table.insert(folders, exec_path)
  local prefix = machine.platform() == "windows" and exec_path:match("^(.*)/libexec/git%-core$")
  local root = prefix and prefix:match("^(.*)/") or nil
  if root then
    -- Git for Windows adds these to the PATH of what it starts.
    table.move({ prefix .. "/bin", root .. "/usr/bin", machine.home() .. "/bin" }, 1, 3, #folders + 1, folders)
  end
  return { folders = folders, root = root, subcommands = { ["credential-store"] = true, ["credential-cache"] = true } }
end

---@param command pinsh.HelperCommand
---@param install pinsh.GitInstall
---@param windows boolean
---@return boolean
local function exists(command, install, windows)
  local program = command.program
  local function present(path)
    return search_path.is_program(path) or windows and search_path.is_program(path .. ".exe")
  end
  if command.subcommand or not program:find(windows and "[/\\]" or "/") then
    for _, folder in ipairs(install.folders) do
      if present(folder .. "/" .. program) then
        return true
      end
    end
    return install.subcommands[command.subcommand] == true
  end
  if windows and program:find("^/[^/]") then
    local native = program:gsub("^/(%a)/", "%1:/"):gsub("^/bin/", "/usr/bin/")
    return present(native:find("^/") and (install.root or "") .. native or native)
  end
  -- A relative path depends on where git is run, so it cannot be called dead.
  return not search_path.folder(program) or present(program)
end

---Every credential helper that git would use in the workspace, and whether its program exists. None is executed.
members.credential_helpers = {
  observe = function(machine)
    local config, exec_path = table.unpack(machine.map(QUERIES, machine.read))
    if not config.found then
      return nil
    end
    -- 1 means that no key matched.
    if config.exitCode > 1 or config.exitCode == 1 and config.stderr ~= "" then
      errors.raise("E_PROBE_FAILED", "git cannot read its config: %s", config.stderr)
    end
    local windows = machine.platform() == "windows"
    local install, helpers = describe_install(machine, exec_path.stdout:match("[^\r\n]*")), {}
    for scope, origin, key, newline, value in config.stdout:gmatch("([^\0]*)\0([^\0]*)\0([^\0\n]*)(\n?)([^\0]*)\0") do
      local alias = key:match("^alias%.(.*)")
      if alias then
        install.subcommands[alias] = true
      elseif newline == "" then
        errors.raise("E_PROBE_FAILED", "%s has no `=` in %s, which git rejects", key, origin)
      else
        local url = key:match("^credential%.(.*)%.helper$")
        table.insert(helpers, { scope = scope, file = origin:match("^file:(.*)"), key = key, url = url, value = value })
      end
    end
    for _, helper in ipairs(helpers) do
      local command = helper.value ~= "" and git.parse_helper(helper.value, machine.home(), windows) or nil
      helper.program = command and command.program
      helper.state = helper.value == "" and "reset"
        or command and not exists(command, install, windows) and "dead"
        or "working"
    end
    set_effects(helpers)
    return helpers
  end,
}

---Folders that may be the top of an install, the one in use first.
---@param machine pinsh.Machine
---@return string[]
local function roots(machine)
  local list = {}
  local function add(folder)
    if folder then
      table.insert(list, folder)
    end
  end
  for _, install in ipairs(machine.lookup("git")) do
    -- git.exe is in cmd, bin or mingw64\bin.
    add(install.folder:match("^(.+)\\[^\\]+$"))
    add(install.folder:match("^(.+)\\[^\\]+64\\[^\\]+$"))
  end
  for _, tops in ipairs({ installation.registered(), installation.usual() }) do
    for _, top in ipairs(tops) do
      add(search_path.folder(top))
    end
  end
  for _, bash in ipairs(machine.lookup("bash")) do
    add(not bash.folder:lower():find("\\usr\\bin$") and bash.folder:match("^(.+)\\[Bb][Ii][Nn]$"))
  end
  return list
end

---Finds Git Bash. An install counts when it has bin\bash.exe, which WSL's launcher and our own payload lack.
members.git_bash = {
  names = true,
  observe = function(machine)
    for _, root in ipairs(roots(machine)) do
      local folder = root .. "\\bin"
      if machine.exists(folder .. "\\bash.exe") then
        local function listed(folders)
          return search_path.holds(folders, folder) or search_path.holds(folders, root .. "\\usr\\bin")
        end
        return {
          path = folder .. "\\bash.exe",
          folder = folder,
          onPath = listed(search_path.folders(machine.env("PATH"))),
          onStoredPath = listed(machine.stored_path().folders),
        }
      end
    end
  end,
}

---Has a bash run a subshell. `-p` keeps it from reading BASH_ENV, and `exit` from skipping the fork.
---@async
---@param machine pinsh.Machine
---@param bash string its path
---@return pinsh.Output
function git.try_fork(machine, bash)
  return machine.read({ bash, "--noprofile", "--norc", "-p", "-c", "(echo forked); exit" })
end

members.git_bash_fork = {
  observe = function(machine)
    local bash = machine.git_bash()
    return bash and git.try_fork(machine, bash.path)
  end,
}

return git
