-- The files and folders whose content a call's commands may destroy.
local fs = require("pinsh.fs")
local glob = require("pinsh.glob")
local path = require("pinsh.path")
local platform = require("pinsh.shell.platform")
local strings = require("pinsh.strings")

local targets = {}

local UNKNOWN = "\0"
local MAX_PATH_BYTES = 4096

local DELETERS = strings.set("rm unlink shred rimraf del erase rd ri remove-item")

---@class pinsh.Target
---@field path string absolute, without links; it exists
---@field whole? boolean stands for the whole work tree that it lies in
---@field tracked_only? boolean
---@field nested? boolean the repositories below it are at risk too

---Collects the targets of one call.
---@class pinsh.TargetList
---@field [integer] pinsh.Target
---@field start string the directory in which the call starts
---@field text string of the call
---@field has_time fun(): boolean

---@param list pinsh.TargetList
---@param name string absolute
---@param kind { whole?: boolean, tracked_only?: boolean, nested?: boolean }
local function add(list, name, kind)
  local stat = fs.lstat(name)
  -- To remove a link loses nothing.
  local real = stat and stat.type ~= "link" and fs.real_path(name)
  if real then
    table.insert(list, { path = real, whole = kind.whole, tracked_only = kind.tracked_only, nested = kind.nested })
  end
end

---@param name string
---@param cwd string
---@return string absolute with its `..` and its last slash kept, as they mean something after a link
local function absolute(name, cwd)
  local last_slash = name:match("/?$")
  name = path.slashed(platform.folder(name)):gsub("/+$", "") .. last_slash
  if path.is_absolute(name) then
    return name
  elseif not fs.type(cwd) then -- the call will make it
    return path.resolve(name, cwd) .. last_slash
  end
  return cwd:gsub("/$", "") .. "/" .. name
end

---Adds what a pattern of bash matches, or somewhat more.
---@param list pinsh.TargetList
---@param folder string with a slash at its end
---@param pattern string below it
local function add_matches(list, folder, pattern)
  local plain, name, rest = pattern:match("^([^*?[(]*)%f[^/\0]([^/]*[*?[(][^/]*)(.*)$")
  if not name then
    return add(list, folder .. pattern, { nested = true })
  elseif name:find("**", 1, true) or name:find("(", 1, true) then
    return add(list, folder .. plain, { nested = true })
  end
  local matcher = glob.start((name:gsub("%[.*%]", "*"):gsub("[{}]", "?")))
  for entry in pairs(fs.entries(folder .. plain)) do
    if glob.ends_with(matcher, entry) and (name:find("^%.") or not entry:find("^%.")) and list.has_time() then
      add_matches(list, folder .. plain .. entry, rest)
    end
  end
end

---Adds what a word names. Where only running the command would tell, it is the folder that is known, or the work tree.
---@param list pinsh.TargetList
---@param word string
---@param cwd? string
local function add_word(list, word, cwd)
  word = path.slashed(word)
  local known = word:match("^([^\0]*)\0")
  if #word > MAX_PATH_BYTES or word == "" then
    return
  elseif known == "" or not (cwd or path.is_absolute(platform.folder(word))) then
    return add(list, (cwd or list.start) .. "/", { whole = true })
  end
  cwd = cwd or list.start
  if known then
    return add(list, absolute(known:match("^.*/") or "./", cwd), {})
  end
  add(list, absolute(word, cwd), { nested = true })
  local plain, pattern = word:match("^([^*?[(]*)%f[^/\0]([^/]*[*?[(].*)$")
  if pattern then
    add_matches(list, absolute(plain == "" and "./" or plain, cwd), pattern)
  end
end

---@param command pinsh.RuleCommand
---@return string[] words its arguments, and an unknown one if it gets more
local function words_of(command)
  local words = {}
  for index, argument in ipairs(command.arguments) do
    words[index] = argument.text
  end
  words[#words + 1] = command.open and UNKNOWN or nil
  return words
end

---Whether an argument starts with a variable that the call sets to a new temp file, and sets in no other way.
---@param list pinsh.TargetList
---@param argument? pinsh.Argument
---@return boolean
local function is_temp_file(list, argument)
  local name = argument and argument.text:find("^\0") and argument.raw:match('^"?%${?([%a_][%w_]*)')
  local assignment = name and "%f[%w_]" .. name .. "%+?="
  if not (argument and assignment) or argument.text:find("..", 1, true) then
    return false
  end
  return select(2, list.text:gsub(assignment, "")) == 1 and list.text:find(assignment .. '"?%$%(mktemp[ )]') ~= nil
end

---An option is taken for a file's name too, as there is rarely such a file.
---@param list pinsh.TargetList
---@param command pinsh.RuleCommand
local function add_deleted(list, command)
  for index, word in ipairs(words_of(command)) do
    if command.dialect == "cmd" and word:find("^//?%a$") then
      word = word:find("[Ss]") and command.program ~= "rd" and command.program ~= "rmdir" and "." or ""
    end
    if list.has_time() and not is_temp_file(list, command.arguments[index]) then
      add_word(list, word, command.cwd)
    end
  end
end

---@param list pinsh.TargetList
---@param command pinsh.RuleCommand
---@param others_delete boolean a command of the call deletes files whose names it is given, perhaps by this one
local function add_found(list, command, others_delete)
  local words = words_of(command)
  if not (others_delete or strings.set(table.concat(words, " "))["-delete"]) then
    return
  end
  local count = 0
  for _, word in ipairs(words) do
    if word:find("^[-(!]") and not word:find("^%-[HLP]$") then
      break
    elseif not word:find("^%-") then
      add_word(list, word, command.cwd)
      count = count + 1
    end
  end
  if count == 0 then
    add_word(list, ".", command.cwd)
  end
end

---@param list pinsh.TargetList
---@param command pinsh.RuleCommand
local function add_discarded(list, command)
  local discard, folders = require("pinsh.shell.safety.rescue.git_discards").read(words_of(command))
  if not discard then
    return
  end
  local cwd = command.cwd
  for _, folder in ipairs(folders) do
    local is_known = not folder:find(UNKNOWN, 1, true) and (cwd or path.is_absolute(platform.folder(folder)))
    cwd = is_known and absolute(folder, cwd or list.start) or nil
  end
  if not (cwd and discard.paths) then
    return add(
      list,
      (cwd or list.start) .. "/",
      { whole = true, tracked_only = discard.tracked_only, nested = discard.nested }
    )
  end
  for _, name in ipairs(discard.paths) do
    if not name:find(UNKNOWN, 1, true) and list.has_time() then
      add(list, absolute(name, cwd), discard)
    end
  end
end

---@param command pinsh.RuleCommand
---@return boolean
local function deletes(command)
  -- Only cmd's and PowerShell's rmdir remove a folder that has files.
  return DELETERS[command.program] or command.dialect ~= nil and command.program == "rmdir"
end

---@param case pinsh.Case
---@param has_time fun(): boolean
---@return pinsh.Target[]
function targets.of(case, has_time)
  local list = { start = case.cwd, text = case.request.command, has_time = has_time }
  local commands, deletes_unknown = case:commands(), false
  for _, command in ipairs(commands) do
    if deletes(command) then
      add_deleted(list, command)
      deletes_unknown = deletes_unknown or table.concat(words_of(command)):find(UNKNOWN, 1, true) ~= nil
    elseif command.program == "git" then
      add_discarded(list, command)
    end
  end
  for _, command in ipairs(commands) do
    if command.program == "find" then
      add_found(list, command, deletes_unknown)
    end
  end
  return list
end

return targets
