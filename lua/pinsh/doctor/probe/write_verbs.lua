-- The net behind the allowlist: it catches a write that a deployer's shape lets through by mistake.
local write_verbs = {}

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
function write_verbs.find(program, argv)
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

return write_verbs
