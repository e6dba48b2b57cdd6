-- The commands that an observation may run. The engine owns this list; config extends it, a check cannot.
local errors = require("pinsh.errors")

local allowlist = {}

---An argv in which a word is literal, "*" for any value that is not an option, or a prefix such as
---"--registry=*". A last word "..." stands for one such value or more.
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
  { "git", "config", "--null", "--show-origin", "--show-scope", "--get-regexp", "*" },
  { "git", "rev-parse", "--absolute-git-dir" },
  { "git", "ls-files", "-z", "--eol", "--cached", "--others", "--exclude-standard", "--", "..." },
  { "git", "--exec-path", factsOnly = true },
  { "bash", "--noprofile", "--norc", "-p", "-c", "(echo forked); exit", factsOnly = true },
  { "node", "--version" },
  { "npm", "--version" },
  { "npm", "config", "list", "--json", factsOnly = true },
  { "npm", "ping", "--json", network = true, factsOnly = true },
  { "npm", "ping", "--json", "--registry=*", network = true, factsOnly = true },
  { "npm", "view", "*", "name", "--json", network = true, factsOnly = true },
  { "npm", "view", "*", "name", "--json", "--registry=*", network = true, factsOnly = true },
  { "pnpm", "--version" },
  { "yarn", "--version" },
  { "systemctl", "show", "--property=LoadState,ActiveState,UnitFileState", "--", "*", factsOnly = true },
  { "python", "--version" },
  { "python3", "--version" },
  { "py", "--version" },
  { "winget", "--version" },
  { "java", "-XX:-UsePerfData", "-version" },
  { "ssh-add", "-l" },
  { "ssh-keygen", "-F", "*" },
  { "netsh", "interface", "ipv4", "show", "excludedportrange", "protocol=tcp" },
  { "tasklist", "/NH", "/FI", "*" },
  {
    "curl",
    "--disable",
    "--silent",
    "--head",
    "--globoff",
    "--insecure",
    "--write-out",
    "%{certs}",
    "*",
    network = true,
    factsOnly = true,
  },
  { "curl", "--disable", "--silent", "--show-error", "--head", "--globoff", "*", network = true, factsOnly = true },
}

-- Write verbs, which are refused even if a deployer's shape allows them by mistake.
-- Each is found anywhere in the command line, in any letter case, with any options between its parts.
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
  "npm config set",
  "npm config delete",
  "npm config edit",
  "npm config fix",
  "pnpm config set",
  "gh config set",
  "dsh plugin",
}

-- `git config` writes unless it is told to read.
local git_reads = {
  ["--get"] = true,
  ["--get-all"] = true,
  ["--get-regexp"] = true,
  ["--get-urlmatch"] = true,
  ["--list"] = true,
  ["-l"] = true,
}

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
  local open_ended = shape[#shape] == "..."
  if #argv < #shape or #argv > #shape and not open_ended or allowlist.name(shape[1]) ~= allowlist.name(argv[1]) then
    return false
  end
  for index = 2, #argv do
    if not word_fits(open_ended and index >= #shape and "*" or shape[index], argv[index]) then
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

---The words of a command, and of any script in it. A path is one word, unless it plainly names a program.
---@param argv string[]
---@return string[]
local function words_of(argv)
  local words = { allowlist.name(argv[1]) }
  for word in table.concat(argv, " ", 2):lower():gmatch("[^]%s|;&(){}[\"'`,:!=]+=?") do
    local is_program = word:find("%.exe$")
      or word:find("%.cmd$")
      or word:find("%f[%w]bin/[^/]+$")
      or word:find("system32[/\\][^/\\]+$")
      or word:find("%.%a+\\%a+%-%a+$")
    table.insert(words, is_program and allowlist.name(word) or word)
  end
  return words
end

---Where `part` stands as the next operand after the word at `at`. Options and their values are passed over.
---@param words string[]
---@param at integer
---@param part string
---@return integer?
local function next_operand(words, at, part)
  for index = at + 1, #words do
    local previous = words[index - 1]
    local may_be_value = previous:find("=$") or previous:find("^%-") and not previous:find("^%-%-no%-")
    if words[index] == part then
      return index
    elseif not words[index]:find("^%-") and not may_be_value then
      return nil
    end
  end
end

---@param words string[]
---@param phrase string
---@return integer? last where the phrase ends
local function find_phrase(words, phrase)
  local first, rest = phrase:match("^(%S+)(.*)")
  for start, word in ipairs(words) do
    local at = word == first and start or nil
    for part in rest:gmatch("%S+") do
      at = at and next_operand(words, at, part)
    end
    if at then
      return at
    end
  end
end

---The write verb in a command, if it has one.
---@param argv string[]
---@return string?
local function write_verb(argv)
  local words = words_of(argv)
  for _, verb in ipairs(verbs) do
    if find_phrase(words, verb) then
      return verb
    end
  end
  local config = find_phrase(words, "git config")
  for index = (config or #words) + 1, #words do
    if git_reads[words[index]] then
      return nil
    end
  end
  return config and "git config"
end

---@param list pinsh.Shape[]?
---@param argv string[]
---@return pinsh.Shape?
local function first_fit(list, argv)
  for _, shape in ipairs(list or {}) do
    if fits(shape, argv) then
      return shape
    end
  end
end

---On which terms `argv` may run. Raises E_READONLY_VIOLATION when no shape allows it, or when it has a write verb.
---@param argv string[]
---@param allowed? string[][] the deployer's shapes
---@param connecting? string[][] those of the deployer's that need the network
---@return { network: boolean?, factsOnly: boolean? }
function allowlist.permit(argv, allowed, connecting)
  local verb = write_verb(argv)
  if verb == "git config" then
    refuse(argv, "git config changes the machine unless it is told to read; use --get")
  elseif verb then
    refuse(argv, verb .. " changes the machine")
  end
  local shipped = first_fit(shapes, argv)
  if first_fit(connecting, argv) then
    return { network = true }
  elseif first_fit(allowed, argv) then
    return { network = shipped and shipped.network }
  end
  return shipped or refuse(argv, "it is not on the allowlist (see doctor.allowCommands)")
end

---As `permit`, for a command that a check itself asks for.
---@param argv string[]
---@param allowed? string[][]
---@param connecting? string[][]
function allowlist.permit_check(argv, allowed, connecting)
  if allowlist.permit(argv, allowed, connecting).factsOnly then
    refuse(argv, "only the engine's own facts run it")
  elseif argv[1]:find("[/\\:]") then
    refuse(argv, "a check names a program on PATH, never a path")
  end
end

return allowlist
