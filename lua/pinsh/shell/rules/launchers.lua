-- The programs that only start another command, and where in their arguments that command is.
local strings = require("pinsh.strings")

local launchers = {}

local UNKNOWN = "\0"

---What a launcher starts: the words of one command, or a text for a shell. With neither, it starts a shell that
---reads its standard input.
---@class pinsh.Launch
---@field arguments? pinsh.Argument[] the program first
---@field text? string
---@field dialect? "cmd"|"powershell" of the text, unless it is for bash
---@field parameters? pinsh.Argument[] for the text, from `$0` on
---@field assignments? pinsh.Argument[]
---@field folder? string where it starts
---@field open? boolean it gets more arguments than these

---@alias pinsh.Launcher fun(arguments: pinsh.Argument[], input: fun(): string?): pinsh.Launch[]

---@param arguments pinsh.Argument[]
---@param first integer
---@param last? integer
---@return pinsh.Argument[]
local function slice(arguments, first, last)
  return table.move(arguments, first, last or #arguments, 1, {})
end

---@param arguments pinsh.Argument[]
---@return string
function launchers.joined(arguments)
  local texts = {}
  for index, argument in ipairs(arguments) do
    texts[index] = argument.text
  end
  return table.concat(texts, " ")
end

---Reads the options at the front of the arguments, as getopt does.
---@param arguments pinsh.Argument[]
---@param valued string the options that take a value, such as "-u --user"
---@param final? string those of them after which the command's own arguments come
---@return table<string, string|true> options
---@return integer rest the index of the first argument after them
local function read_options(arguments, valued, final)
  local takes_value, options, at = strings.set(valued), {}, 1
  while arguments[at] and arguments[at].text:find("^%-") do
    local text = arguments[at].text
    local name, value = text:match("^(%-%-[^=]*)=?(.*)$")
    at = at + 1
    for position = 2, name and 0 or #text do
      name, value = "-" .. text:sub(position, position), text:sub(position + 1, position + 4096)
      options[name] = true
      if takes_value[name] then
        break
      end
    end
    if text == "--" then
      break
    elseif takes_value[name] and value == "" and arguments[at] then
      value, at = arguments[at].text, at + 1
    end
    options[name or "-"] = value ~= "" and value or true
    if final and strings.set(final)[name] then
      break
    end
  end
  return options, at
end

---@param options table<string, string|true>
---@param names? string
---@return string|true|nil value of the first of them that is there
local function option(options, names)
  for name in (names or ""):gmatch("%S+") do
    if options[name] then
      return options[name]
    end
  end
end

---Each field but `operands` and `joins` lists options.
---@class pinsh.PrefixForm
---@field valued? string take a value
---@field folder? string give the directory
---@field text? string give the command as one text
---@field inert? string with these it starts nothing
---@field shell? string with these and no command, it starts a shell
---@field operands? integer how many come before the command
---@field joins? boolean it joins the command's words into a text for a shell

---A launcher of the form `NAME [OPTION]... [OPERAND] [VARIABLE=VALUE]... COMMAND...`.
---@param form pinsh.PrefixForm
---@return pinsh.Launcher
local function prefix(form)
  return function(arguments)
    local options, at = read_options(arguments, ("%s %s %s"):format(form.valued, form.folder, form.text), form.text)
    local folder, text = option(options, form.folder), option(options, form.text)
    local launch = { assignments = {}, folder = folder ~= true and folder or nil }
    at = at + (form.operands or 0)
    while arguments[at] and arguments[at].text:find("^[%a_][%w_]*=") do
      table.insert(launch.assignments, arguments[at])
      at = at + 1
    end
    if form.text and arguments[at] and strings.set(form.text)[arguments[at].text] then
      text, at = "", at + 1
    end
    if text or form.joins then
      launch.text = (type(text) == "string" and text .. " " or "") .. launchers.joined(slice(arguments, at))
    elseif arguments[at] or not option(options, form.shell) then
      launch.arguments = slice(arguments, at)
    end
    return { not option(options, form.inert) and launch or nil }
  end
end

---@param arguments pinsh.Argument[]
---@param mark string
---@param value string
---@return pinsh.Argument[] arguments with the value in place of each mark
local function filled(arguments, mark, value)
  local result = {}
  for index, argument in ipairs(arguments) do
    local text = argument.text:gsub(mark:gsub("%p", "%%%0"), { [mark] = value })
    result[index] = { text = text, raw = argument.raw, globs = argument.globs }
  end
  return result
end

---@type pinsh.Launcher
local function xargs(arguments, input)
  local options, at = read_options(
    arguments,
    "-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-chars --max-procs --process-slot-var"
  )
  local command, given = slice(arguments, at), input()
  local mark = option(options, "-I --replace") or options["-i"] and true
  if mark then
    command =
      filled(command, mark == true and "{}" or mark --[[@as string]], given and given:match("^[^\n]*") or UNKNOWN)
  elseif given and command[1] then
    for word in given:gmatch("%S+") do
      table.insert(command, { text = word, raw = word })
    end
  end
  return { { arguments = command, open = true } }
end

---@type pinsh.Launcher
local function find(arguments)
  local launches, first = {}, nil
  for at, argument in ipairs(arguments) do
    local text = argument.text
    if not first and (text == "-exec" or text == "-execdir" or text == "-ok" or text == "-okdir") then
      first = at
    elseif first and (text == ";" or text == "+" and arguments[at - 1].text == "{}") then
      local folder = arguments[first].text:find("dir$") and UNKNOWN or nil
      local command = filled(slice(arguments, first + 1, at - 1), "{}", UNKNOWN)
      table.insert(launches, { arguments = command, open = true, folder = folder })
      first = nil
    end
  end
  return launches
end

---@type pinsh.Launcher
local function shell(arguments)
  local at, letters = 1, ""
  while arguments[at] and arguments[at].text:find("^[-+]") do
    local text = arguments[at].text
    letters = letters .. (text:match("^%-(%a+)$") or "")
    at = at + ((text:find("^[-+]%a*[oO]$") or text == "--rcfile" or text == "--init-file") and 2 or 1)
  end
  if letters:find("n") then
    return {}
  elseif letters:find("c") then
    return { arguments[at] and { text = arguments[at].text, parameters = slice(arguments, at + 1) } }
  end
  return { (not arguments[at] or letters:find("s")) and {} or nil }
end

---@type pinsh.Launcher
local function su(arguments)
  for at, argument in ipairs(arguments) do
    if (argument.text:find("^%-%a*c$") or argument.text == "--command") and arguments[at + 1] then
      return { { text = arguments[at + 1].text } }
    end
  end
  return { {} }
end

---@type pinsh.Launcher
local function cmd(arguments)
  for at, argument in ipairs(arguments) do
    if argument.text:find("^//?[CcKk]$") then
      local texts = {}
      for index, word in ipairs(slice(arguments, at + 1)) do
        texts[index] = arguments[at + 2] and word.text:find(" ") and '"' .. word.text .. '"' or word.text
      end
      return { { text = table.concat(texts, " "), dialect = "cmd" } }
    end
  end
  return { { dialect = "cmd" } }
end

local POWERSHELL_VALUED = strings.set([[
  -configurationname -ep -ex -executionpolicy -if -inputformat -o -of -outputformat -v -version -w -wd -windowstyle
  -workingdirectory]])

---@type pinsh.Launcher
local function powershell(arguments)
  local at = 1
  while arguments[at] and arguments[at].text:find("^[-/]") do
    local name = arguments[at].text:lower():gsub("^[-/]+", "-")
    at = at + (POWERSHELL_VALUED[name] and 2 or 1)
    if #name > 1 and ("-file"):sub(1, #name) == name then
      return {}
    elseif ("-command"):sub(1, #name) == name then
      break
    end
  end
  local text = launchers.joined(slice(arguments, at))
  local reads_input = text == "" or text == "-"
  return { { text = not reads_input and text or nil, dialect = "powershell" } }
end

---@type table<string, pinsh.Launcher>
launchers.BY_NAME = {
  ash = shell,
  bash = shell,
  builtin = prefix({}),
  busybox = prefix({}),
  cmd = cmd,
  command = prefix({ inert = "-v -V" }),
  dash = shell,
  doas = prefix({ valued = "-C -u" }),
  env = prefix({ valued = "-a -u --argv0 --unset", folder = "-C --chdir", text = "-S --split-string" }),
  exec = prefix({ valued = "-a" }),
  find = find,
  flock = prefix({ valued = "-E -w --conflict-exit-code --timeout", operands = 1, text = "-c --command" }),
  ionice = prefix({ valued = "-c -n --class --classdata" }),
  ksh = shell,
  nice = prefix({ valued = "-n --adjustment" }),
  nohup = prefix({}),
  powershell = powershell,
  pwsh = powershell,
  setsid = prefix({}),
  sh = shell,
  stdbuf = prefix({ valued = "-e -i -o --error --input --output" }),
  su = su,
  sudo = prefix({
    valued = "-C -g -h -p -R -r -T -t -U -u --group --host --prompt --user",
    folder = "-D --chdir",
    inert = "-e -l --edit --list",
    shell = "-i -s --login --shell",
  }),
  time = prefix({ valued = "-f -o --format --output" }),
  timeout = prefix({ valued = "-k -s --kill-after --signal", operands = 1 }),
  watch = prefix({ valued = "-n --interval", joins = true }),
  winpty = prefix({}),
  xargs = xargs,
  zsh = shell,
}

return launchers
