-- Reads what bash/scripts/save.bash wrote.
local fs = require("pinsh.fs")
local strings = require("pinsh.strings")

local checkpoint = { EXIT_STAMP = "exit" }

local SECTIONS = {
  "cwd",
  "version",
  "options",
  "shopts",
  "flags",
  "descriptors",
  "arguments",
  "stack",
  "umask",
  "traps",
  "variables",
  "functions",
  "aliases",
}

-- Enough for the stamp and any directory.
local HEAD_BYTES = 128 * 1024

-- What bash keeps for itself, or a new shell must work out afresh.
local OWN_VARIABLES = strings.set([[
  _ BASH BASHOPTS BASHPID BASH_ALIASES BASH_ARGC BASH_ARGV BASH_ARGV0 BASH_CMDS BASH_COMMAND BASH_LINENO
  BASH_MONOSECONDS BASH_SOURCE BASH_SUBSHELL BASH_TRAPSIG BASH_VERSINFO BASH_VERSION BASH_XTRACEFD COMP_WORDBREAKS
  DIRSTACK EPOCHREALTIME EPOCHSECONDS EUID FUNCNAME GROUPS HISTCMD LINENO OPTERR PINSH_START PIPESTATUS PPID PWD
  RANDOM SECONDS SHELLOPTS SRANDOM UID]])

---@class pinsh.Checkpoint
---@field cwd string
---@field version string of bash
---@field options string
---@field shopts string
---@field flags string $- as the last command left it, with a / if the shell exited inside a function
---@field descriptors string the paths of those that were open, each with a space, in a checkpoint taken at exit
---@field arguments string
---@field stack string
---@field umask string
---@field traps string
---@field variables string
---@field functions string
---@field aliases string

---One variable or function, as bash printed it.
---@class pinsh.Item
---@field name string
---@field text string

---@param folder pinsh.Folder
---@param stamp string
---@return string
local function file_of(folder, stamp)
  return folder.path .. "/state." .. stamp:sub(-1)
end

---@param content string
---@return fun(): string?
local function sections_of(content)
  local from = 1
  -- Not gmatch, which would try again from every byte of a section that was never finished.
  return function()
    local first, nul = from, content:find("\0", from, true)
    from = (nul or #content) + 1
    return nul and content:sub(first, nul - 1)
  end
end

---@param folder pinsh.Folder
---@param stamp string
---@return pinsh.Checkpoint? saved nil unless the one with this stamp is there, whole
function checkpoint.read(folder, stamp)
  local next_section, saved = sections_of(fs.read(file_of(folder, stamp)) or ""), {}
  if next_section() ~= stamp then
    return nil
  end
  for _, name in ipairs(SECTIONS) do
    saved[name] = next_section()
  end
  if next_section() ~= stamp then
    return nil
  end
  saved.cwd = saved.cwd:sub(1, -2)
  return saved
end

---Reads only the directory, however large the state.
---@param folder pinsh.Folder
---@param stamp string
---@return string?
function checkpoint.read_cwd(folder, stamp)
  local file = fs.open(file_of(folder, stamp), "r")
  local _ <close> = file and fs.closer(file)
  local next_section = sections_of(file and fs.read_block(file, HEAD_BYTES) or "")
  local cwd = next_section() == stamp and next_section()
  return cwd and cwd:sub(1, -2) or nil
end

---@param name string
---@return boolean
function checkpoint.is_restored(name)
  return not OWN_VARIABLES[name] and not name:find("^__pinsh")
end

---The position of the line end that closes a command of `declare -p`, in a bash that leaves line breaks inside quotes.
---@param text string
---@param from integer
---@return integer
local function command_end(text, from)
  local at, closer = text:find("['\"\\\n]", from), nil
  while at do
    local character = text:sub(at, at)
    if character == "\\" then
      at = at + 1
    elseif character == closer then
      closer = nil
    elseif not closer and character == "\n" then
      return at
    elseif not closer then
      closer = character
    end
    at = text:find("['\"\\\n]", at + 1)
  end
  return #text
end

---@param saved pinsh.Checkpoint
---@return pinsh.Item[] variables those that a new shell gets
function checkpoint.variables(saved)
  local text, items, from = saved.variables, {}, 1
  local major, minor = saved.version:match("^(%d+)%.(%d+)")
  local one_line_each = major and tonumber(major) * 100 + tonumber(minor) >= 502
  while from <= #text do
    local last = one_line_each and (text:find("\n", from, true) or #text) or command_end(text, from)
    local name = text:match("^declare %-%S+ ([%w_]+)[=\n]", from)
    if name and checkpoint.is_restored(name) then
      table.insert(items, { name = name, text = text:sub(from, last - 1) })
    end
    from = last + 1
  end
  return items
end

---The functions. A here-document that looks like `declare -f` is split too, so only all of them joined are sure.
---@param saved pinsh.Checkpoint
---@return pinsh.Item[]
function checkpoint.functions(saved)
  local text, items, starts = saved.functions, {}, {}
  for start, name in text:gmatch("()%f[^\n\0](%S[^\n]*) %(%) \n{ \n") do
    table.insert(starts, start)
    table.insert(items, { name = name:gsub("^function ", "") })
  end
  for index, item in ipairs(items) do
    item.text = text:sub(starts[index], (starts[index + 1] or 0) - 1)
  end
  return items
end

return checkpoint
