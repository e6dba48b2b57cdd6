-- The commands that an observation may run. The engine owns this list; config extends it, a check cannot.
local errors = require("pinsh.errors")

local allowlist = {}

---An argv in which a word is literal, "*" for any value that is not an option, or a prefix such as
---"--registry=*".
---@class pinsh.Shape
---@field [integer] string
---@field network? boolean it makes a connection, so it does not run offline
---@field factsOnly? boolean checks get its answer through a fact and cannot ask for it themselves

---@type pinsh.Shape[]
local shapes = {
  { "git", "--version" },
  { "git", "config", "--get", "*" },
  { "git", "config", "--show-scope", "--get", "*" },
  { "git", "config", "--type=bool", "--get", "*" },
  { "git", "config", "--null", "--show-origin", "--show-scope", "--get-regexp", "*", factsOnly = true },
  { "git", "--exec-path", factsOnly = true },
  { "bash", "--noprofile", "--norc", "-p", "-c", "(echo forked); exit", factsOnly = true },
  { "node", "--version" },
  { "npm", "--version" },
  { "npm", "config", "list", "--json", factsOnly = true },
  { "npm", "ping", "--json", network = true, factsOnly = true },
  { "npm", "ping", "--json", "--registry=*", network = true, factsOnly = true },
  { "pnpm", "--version" },
  { "python", "--version" },
  { "python3", "--version" },
  { "py", "--version" },
  { "winget", "--version" },
  { "curl", "--disable", "--silent", "--show-error", "--head", "--globoff", "*", network = true, factsOnly = true },
}

-- The net behind the shapes, for a write that a deployer lets through by mistake.
-- Each is found anywhere in the command line, in any letter case, with any words between its parts.
local verbs = {
  "set-content",
  "add-content",
  "out-file",
  "new-item",
  "remove-item",
  "move-item",
  "copy-item",
  "rename-item",
  "new-itemproperty",
  "set-itemproperty",
  "remove-itemproperty",
  "icacls",
  "takeown",
  "setx",
  "set-executionpolicy",
  "setenvironmentvariable",
  "reg add",
  "reg delete",
  "reg import",
  "npm set",
  "npm config delete",
  "pnpm config set",
  "gh config set",
  "dsh plugin",
}

-- `git config` writes unless it is told to read.
local git_reads = { "--get", "--get-all", "--get-regexp", "--get-urlmatch", "--list", "-l" }

---@param words string[]
---@param phrase string
---@return boolean
local function contains(words, phrase)
  local at = 0
  for part in phrase:gmatch("%S+") do
    repeat
      at = at + 1
    until words[at] == nil or words[at] == part
    if not words[at] then
      return false
    end
  end
  return true
end

---@param words string[]
---@return boolean
local function writes_git_config(words)
  for _, read in ipairs(git_reads) do
    if contains(words, "git config " .. read) then
      return false
    end
  end
  return contains(words, "git config")
end

---The write verb in a command, if it has one.
---@param program string the program's bare name
---@param argv string[]
---@return string?
local function write_verb(program, argv)
  local words = { program }
  for word in table.concat(argv, " ", 2):lower():gmatch("[%w-]+") do
    words[#words + 1] = word
  end
  for _, verb in ipairs(verbs) do
    if contains(words, verb) then
      return verb
    end
  end
  return writes_git_config(words) and "git config" or nil
end

---The name that a shape knows a program by: `C:\Git\bin\BASH.exe` is `bash`.
---@param program string
---@return string
function allowlist.name(program)
  local file = program:match("^.*[/\\](.*)$") or program
  return (file:lower():gsub("%.exe$", ""):gsub("%.cmd$", ""))
end

---@param wanted string
---@param word string
---@return boolean
local function word_fits(wanted, word)
  if wanted:sub(-1) ~= "*" then
    return word == wanted
  end
  return word:sub(1, #wanted - 1) == wanted:sub(1, -2) and word:find("^[^-%c][^%c]*$", #wanted) ~= nil
end

---@param shape pinsh.Shape
---@param argv string[]
---@return boolean
local function fits(shape, argv)
  if #shape ~= #argv or allowlist.name(shape[1]) ~= allowlist.name(argv[1]) then
    return false
  end
  for index = 2, #shape do
    if not word_fits(shape[index], argv[index]) then
      return false
    end
  end
  return true
end

---@param argv string[]
---@param reason string
---@return any
local function refuse(argv, reason)
  return errors.raise("E_READONLY_VIOLATION", "`%s` was not run: %s", table.concat(argv, " "):sub(1, 200), reason)
end

---The shape that allows `argv`. Raises E_READONLY_VIOLATION when none does, or when it has a write verb.
---@param argv string[]
---@param extra? string[][] the deployer's shapes
---@return pinsh.Shape
function allowlist.permit(argv, extra)
  local verb = write_verb(allowlist.name(argv[1]), argv)
  if verb then
    refuse(argv, verb .. " changes the machine")
  end
  for _, list in ipairs({ extra or {}, shapes }) do
    for _, shape in ipairs(list) do
      if fits(shape, argv) then
        return shape
      end
    end
  end
  return refuse(argv, "it is not on the allowlist (see doctor.allowCommands)")
end

---As `permit`, for a command that a check itself asks for.
---@param argv string[]
---@param extra? string[][]
function allowlist.permit_check(argv, extra)
  if allowlist.permit(argv, extra).factsOnly then
    refuse(argv, "only the engine's own facts run it")
  elseif argv[1]:find("[/\\:]") then
    refuse(argv, "a check names a program on PATH, never a path")
  end
end

return allowlist
