-- The simple commands that a text will run, with their words expanded and their directory followed. Nothing is run:
-- the text is traced once from top to bottom, through every branch.
local builtins = require("pinsh.shell.rules.builtins")
local expansion = require("pinsh.shell.rules.expansion")
local fs = require("pinsh.fs")
local launchers = require("pinsh.shell.rules.launchers")
local path = require("pinsh.path")
local platform = require("pinsh.shell.platform")
local variables = require("pinsh.shell.rules.variables")
local strings = require("pinsh.strings")
local syntax = require("pinsh.shell.syntax")

local commands = {}

local UNKNOWN = variables.UNKNOWN

-- Functions, aliases and `eval` can make much work of a short text. This bounds the words and bytes that they add.
local MAX_ADDED_WORK = 2 << 20

-- A large library calls its helpers without end. Once one call of the text has led to so many commands, each function
-- is followed only a few times more; so is one that calls itself.
local MANY_COMMANDS, FEW_CALLS = 5000, 3

local MAX_TURNS, MAX_SOURCED_BYTES = 256, 1 << 20

local MAKES_NO_FOLDER = strings.set("[ cd echo export ls pwd set test")
local CHANGES_FOLDER = strings.set("cd chdir push-location pushd set-location sl")

---A function's body: those commands between two indexes of a script that are `defined_in` it.
---@class pinsh.Body
---@field script pinsh.Script
---@field first integer
---@field last integer
---@field name? string

---@param script pinsh.Script
---@param name? string of the function that it defines, to follow that and not its top level
---@return pinsh.Body
local function whole(script, name)
  return { script = script, first = 1, last = #script.commands, name = name }
end

---What a command has from the place where it stands.
---@class pinsh.Surroundings
---@field input fun(): string? the text on its standard input, if that is known
---@field assignments pinsh.Argument[]
---@field written? pinsh.Word[] its arguments before they were expanded
---@field dialect? "cmd"|"powershell"
---@field open? boolean

local WITHOUT_SURROUNDINGS = { assignments = {}, input = function() end }

---@class pinsh.Trace
---@field commands pinsh.RuleCommand[]
---@field too_deep? boolean a part was not followed
---@field is_earlier? boolean the text has run before the call, so only what it defines counts
---@field prompt? "bash"|"cmd"|"powershell" a shell that it starts waits for commands on its standard input
---@field scope pinsh.Scope
---@field cwd? string nil once it is unknown
---@field folders string[] the stack of `pushd`
---@field aliases table<string, string>
---@field traps string[]
---@field private state pinsh.StateView
---@field private stdin? string
---@field private functions table<string, pinsh.Body|false>
---@field private expanding table<string, true> the aliases that are being followed
---@field private calls? { first: integer, late: table, running: table } counts those below one call of the text
---@field private locals? table<string, pinsh.Binding> what the running function's locals hide
---@field private writers? table<pinsh.SimpleCommand|pinsh.Script, pinsh.Stage|true> the stage before each piped one
---@field private has_loop? boolean a loop may have given a variable several values
---@field private depth integer
---@field private work integer how much more may be added
---@field private may_have_written? boolean a command so far could have made a folder
local Trace = {}
Trace.__index = Trace

-- Variables and the directory

---@param word pinsh.Word
---@param exported? boolean
---@return pinsh.Argument? assignment nil if the word is none
function Trace:assign(word, exported)
  local name, appends, list = word.raw:match("^([%a_][%w_]*)(%+?)=(%(?)")
  name = name or word.text:match("^([%a_][%w_]*)[=[]")
  if not name then
    return nil
  end
  local values, before = {}, appends == "+" and self.scope:get(name).values or {}
  if list == "(" and #before > MAX_TURNS then
    values = before[#before] == UNKNOWN and before or table.move(before, 1, #before, 1, { [#before + 1] = UNKNOWN })
  elseif list == "(" then
    table.move(before, 1, #before, 1, values)
    for _, element in ipairs(self:expand(expansion.words(word.raw:match("%((.*)%)") or ""))) do
      table.insert(values, element.text)
    end
  else
    for index, text in ipairs(expansion.values(self.scope, word)) do
      values[index] = (before[1] or ""):sub(1, 4096) .. (text:match("^[%w_]+%+?=(.*)$") or UNKNOWN)
    end
  end
  self.scope:set(name, { values = values, array = list == "(", exported = exported })
  return { text = name .. "=" .. (values[1] or ""), raw = word.raw }
end

---@return boolean
function Trace:is_in_function()
  return self.locals ~= nil
end

---Makes a variable local to the running function, so that its value is restored when that returns.
---@param name string
function Trace:localize(name)
  if self.locals and not self.locals[name] then
    self.locals[name] = self.scope:get(name)
  end
end

---@param arguments { text: string }[]
---@param first integer the index of `$1`
function Trace:set_parameters(arguments, first)
  local values = {}
  for index = first, #arguments do
    table.insert(values, arguments[index].text)
  end
  self:localize("@")
  self.scope:set("@", { values = values, array = true })
end

---@param name string as `cd` gets it
function Trace:change_folder(name)
  name = platform.folder(name)
  local is_known = not name:find(UNKNOWN, 1, true) and (self.cwd or path.is_absolute(name))
  local folder = is_known and path.resolve(name, self.cwd) or nil
  if folder and not self.may_have_written and fs.type(folder) ~= "directory" then
    return -- the `cd` will fail, and what follows a `;` runs here
  end
  self.scope:set("OLDPWD", { values = self.scope:get("PWD").values })
  self.scope:set("PWD", { values = { folder and commands.bash_path(folder) or UNKNOWN } })
  self.cwd = folder
end

---@private
---@return fun() restore takes back the changes from now on, as the end of a subshell does
function Trace:fork()
  local mark, cwd = self.scope:mark(), self.cwd
  return function()
    self.scope:undo(mark)
    self.cwd = cwd
  end
end

-- One command

---@private
---@param amount integer
---@return boolean allowed
function Trace:spend(amount)
  self.work = self.work - amount
  self.too_deep = self.too_deep or self.work < 0 or self.depth > syntax.MAX_DEPTH or nil
  return not self.too_deep
end

---@private
---@param words pinsh.Word[]
---@param arguments? pinsh.Argument[] to add them to
---@return pinsh.Argument[]
function Trace:expand(words, arguments)
  arguments = arguments or {}
  for _, word in ipairs(words) do
    local before = #arguments
    expansion.add_arguments(self.scope, word, arguments)
    if (word.expansions or #arguments > before + 1) and arguments[before + 1] then
      if not self:spend((#arguments - before) * (1 + #arguments[#arguments].text // 256)) then
        break
      end
    end
  end
  return arguments
end

---@param first pinsh.Argument
---@return string program empty if it is unknown
local function program_of(first)
  return first.text:match("^%l+$") or syntax.program_name(first --[[@as pinsh.Word]]):match("^[^\0]*$") or ""
end

---@param argument pinsh.Argument
---@return string word its text, or how it was written if a part of that is unknown
local function shown(argument)
  return argument.text:find(UNKNOWN, 1, true) and argument.raw:gsub("[\"']", "") or argument.text
end

---@private
---@param words pinsh.Argument[] the program first
---@param around pinsh.Surroundings
---@return pinsh.RuleCommand
function Trace:add(words, around)
  local command = {
    program = program_of(words[1]),
    file = shown(words[1]),
    words = {},
    arguments = table.move(words, 2, #words, 1, {}),
    assignments = around.assignments,
    cwd = self.cwd,
    dialect = around.dialect,
    open = around.open,
    index = #self.commands + 1,
    moment = self.scope.moment,
  }
  for index, argument in ipairs(command.arguments) do
    command.words[index] = shown(argument)
  end
  table.insert(self.commands, command)
  return command
end

---@private
---@param name string
---@return pinsh.Body?
function Trace:body(name)
  if self.functions[name] == nil then
    local text = self.state:definition(name)
    self.functions[name] = text and whole(syntax.read(text), name) or false
  end
  return self.functions[name] or nil
end

---@private
---@param body pinsh.Body
---@param arguments pinsh.Argument[]
function Trace:call(body, arguments)
  local outer_calls, outer_locals, name = self.calls, self.locals, assert(body.name)
  local calls = outer_calls or { first = #self.commands, late = {}, running = {} }
  calls.late[name] = (calls.late[name] or 0) + (#self.commands - calls.first > MANY_COMMANDS and 1 or 0)
  local running = calls.running[name] or 0
  if calls.late[name] > FEW_CALLS or running >= FEW_CALLS or not self:spend(8 * (body.last - body.first + 1)) then
    return
  end
  self.calls, self.locals, calls.running[name] = calls, {}, running + 1
  self:set_parameters(arguments, 1)
  self:follow(body)
  for hidden, binding in pairs(self.locals) do
    self.scope:set(hidden, { values = binding.values, array = binding.array, exported = binding.exported or false })
  end
  self.calls, self.locals, calls.running[name] = outer_calls, outer_locals, running
end

---@package
---@param text string
---@param dialect "cmd"|"powershell"
function Trace:read_dialect(text, dialect)
  local function variable(name)
    local value = self.scope:get(name).values[1] or self.scope:get(name:upper()).values[1]
    return value or name:upper() == "USERPROFILE" and self.scope:get("HOME").values[1] or nil
  end
  local around = { dialect = dialect, assignments = {}, input = function() end }
  for _, words in ipairs(require("pinsh.shell.rules.dialects").read(dialect, text, variable)) do
    self:run(words, around)
  end
end

---@private
---@param launch pinsh.Launch
---@param around pinsh.Surroundings of the launcher
function Trace:launch(launch, around)
  local assignments = table.move(around.assignments, 1, #around.assignments, 1, {})
  for _, assignment in ipairs(launch.assignments or {}) do
    local name, value = assignment.text:match("^(.-)=(.*)$")
    self.scope:set(name, { values = { value }, exported = true })
    table.insert(assignments, assignment)
  end
  if launch.folder then
    self:change_folder(launch.folder)
  end
  if launch.arguments then
    return self:run(
      launch.arguments,
      { input = around.input, assignments = assignments, open = launch.open or around.open }
    )
  end
  local text = launch.text or around.input()
  if not text then
    self.prompt = launch.dialect or "bash"
  elseif launch.dialect then
    self:read_dialect(self:spend(#text // 16) and text or "", launch.dialect)
  else
    -- A here-document has got the unexported variables from this shell, which the text of `bash -c` has not.
    local level = self.scope.level
    self.scope.level = launch.text and level + 1 or level
    self:set_parameters(launch.parameters or {}, 2)
    if around.open then
      table.insert(self.scope:get("@").values, UNKNOWN)
    end
    self:read(text)
    self.scope.level = level
  end
end

---Adds a command whose words are expanded, and then what it starts.
---@private
---@param words pinsh.Argument[] the program first
---@param around pinsh.Surroundings
function Trace:run(words, around)
  if not (words[1] and self:spend(self.depth > 0 and #words or 0)) then
    return
  end
  local command = self:add(words, around)
  local name, arguments = words[1].text, command.arguments
  local body, launcher = around.written and self:body(name), launchers.BY_NAME[command.program]
  self.depth = self.depth + 1
  if body then
    command.wrapper = true
    self:call(body, arguments)
  elseif around.dialect and CHANGES_FOLDER[command.program] then
    self:change_folder(arguments[1] and arguments[#arguments].text or ".")
  elseif builtins[name] and not around.dialect then
    builtins[name](self, arguments, around.written or arguments --[[@as pinsh.Word[] ]])
  elseif launcher then
    for _, launch in ipairs(launcher(arguments, around.input)) do
      local restore = name ~= "builtin" and name ~= "command" and self:fork()
      command.wrapper = launch.arguments and launch.arguments[1] and name ~= "find" and true or nil
      self:launch(launch, around)
      if restore then
        restore()
      end
    end
  end
  self.depth = self.depth - 1
  self.may_have_written = self.may_have_written or not MAKES_NO_FOLDER[name]
end

---@private
---@param command pinsh.SimpleCommand
---@param script pinsh.Script
---@return pinsh.Stage? stage that is piped to it
function Trace:stage_before(command, script)
  self.writers = self.writers or {}
  if not self.writers[script] then
    self.writers[script] = true
    for _, pipeline in ipairs(script.pipelines) do
      for index = 2, #pipeline.stages do
        self.writers[pipeline.stages[index].command or script] = pipeline.stages[index - 1]
      end
    end
  end
  return self.writers[command] --[[@as pinsh.Stage?]]
end

---@private
---@param command pinsh.SimpleCommand
---@param script pinsh.Script that it is part of
---@return string? text that it reads, from a here-document or from an `echo` or `cat` that is piped to it
function Trace:input(command, script)
  for _, redirection in ipairs(command.redirections) do
    if redirection.document then
      local expands = not redirection.target.raw:find("['\"\\]")
      return expands and redirection.document:gsub("\\([$`\\])", "%1") or redirection.document
    elseif redirection.operator == "<<<" then
      return expansion.values(self.scope, redirection.target)[1]
    end
  end
  local stage = self:stage_before(command, script)
  local writer = stage and stage.command
  if not stage then
    return self.stdin
  elseif writer and (writer.name == "echo" or writer.name == "printf") then
    local text = launchers.joined(self:expand(writer.arguments)):gsub("^%-[neE]+ ", ""):gsub("^%%s\\?n? ", "")
    return (text:gsub("\\n", "\n"))
  end
  local is_copy = writer and writer.name == "cat" and not writer.arguments[1] and writer.redirections[1]
  return is_copy and self:input(assert(writer), script) or UNKNOWN
end

---Follows a command whose first word is an alias.
---@private
---@param command pinsh.SimpleCommand
---@return boolean followed
function Trace:follow_alias(command)
  local name = command.program.raw
  local text = not self.expanding[name] and (self.aliases[name] or self.state:alias(name))
  if not text then
    return false
  end
  local raws = { text }
  for index, word in ipairs(command.arguments) do
    -- After an alias that ends with a blank, bash looks the next word up too.
    raws[index + 1] = index == 1 and text:find(" $") and (self.aliases[word.raw] or self.state:alias(word.raw))
      or word.raw
  end
  local as_typed = self:add(self:expand(command.arguments, { { text = name, raw = name } }), WITHOUT_SURROUNDINGS)
  as_typed.wrapper = true
  self.expanding[name] = true
  self:read(table.concat(raws, " "))
  self.expanding[name] = nil
  return true
end

---A command that depends on a loop is added once, with the arguments of all turns. That will not do where an argument
---is itself a command, as in `for c in a b; do eval "$c"; done`, so such a one is followed for each turn.
---@private
---@param command pinsh.SimpleCommand
---@param script pinsh.Script
---@return boolean followed
function Trace:follow_turns(command, script)
  local name = command.name
  local starts_others = name == "eval" or launchers.BY_NAME[name] or self:body(command.program.text)
  if not (starts_others or command.program.expansions) then
    return false
  end
  for _, word in ipairs(syntax.words(command)) do
    for variable in word.text:gmatch("\0([^\0]*)\0") do
      local binding = variable ~= "" and self.scope:get(variable) or { values = {} }
      if not binding.array and binding.values[2] and #binding.values <= MAX_TURNS then
        for _, value in ipairs(binding.values) do
          self.scope:set(variable, { values = { value } })
          if self:spend(16) then
            self:command(command, script)
          end
        end
        self.scope:set(variable, { values = binding.values })
        return true
      end
    end
  end
  return false
end

---@private
---@param command pinsh.SimpleCommand
---@param script pinsh.Script
function Trace:command(command, script)
  if command.keyword then
    self.has_loop = true
    return builtins[command.name](self, self:expand(command.arguments), command.arguments)
  elseif command.program and (self:follow_alias(command) or self.has_loop and self:follow_turns(command, script)) then
    return
  end
  local words, assignments = self:expand(command.arguments, self:expand({ command.program })), {}
  local before = self.scope:mark()
  for index, word in ipairs(command.assignments) do
    assignments[index] = self:assign(word, words[1] and true)
  end
  local assigned = self.scope:mark()
  local function input()
    return self:input(command, script)
  end
  self:run(words, { input = input, assignments = assignments, written = command.arguments })
  if words[1] then -- in `IFS= read line`, IFS is set only for the command, and `line` stays set
    self.scope:undo_between(before, assigned)
  end
end

-- Texts

---Follows the commands of a script or of a function's body, and takes note of the functions that they define.
---@package
---@param body pinsh.Body
function Trace:follow(body)
  local script, subshells, last_run = body.script, {}, 0
  self.too_deep = self.too_deep or script.too_deep
  for index = body.first, body.last do
    local command = script.commands[index]
    if command.defined_in == body.name then
      local innermost = subshells[#subshells]
      if command.subshell_end and not (innermost and innermost.last == command.subshell_end) then
        table.insert(subshells, { last = command.subshell_end, restore = self:fork() })
      end
      self:command(command, script)
      last_run = index
    elseif command.defined_in then
      local known = self.functions[command.defined_in]
      local goes_on = known and known.script == script and known.last > last_run and known.last < index
      local first = known and goes_on and known.first or index
      self.functions[command.defined_in] = { script = script, first = first, last = index, name = command.defined_in }
    end
    while subshells[1] and (subshells[#subshells].last <= index or index == body.last) do
      table.remove(subshells).restore()
    end
  end
end

---Follows more text in the same shell, as `eval` runs it.
---@param text string
function Trace:read(text)
  self.depth = self.depth + 1
  if self:spend(1 + #text // 16) then
    self:follow(whole(syntax.read((text:gsub(UNKNOWN, "$?")))))
  end
  self.depth = self.depth - 1
end

---@param name string as `source` gets it
function Trace:read_file(name)
  local file = not name:find(UNKNOWN, 1, true) and path.resolve(platform.folder(name), self.cwd)
  self:read(file and fs.type(file) == "file" and fs.read(file, MAX_SOURCED_BYTES) or "")
end

---Takes on the variables, the definitions and the directory that earlier texts have left, and none of their commands.
---@package
---@param texts string[]
function Trace:catch_up(texts)
  local work = self.work
  self.is_earlier = true
  for _, text in ipairs(texts) do
    self:read(text)
  end
  self.commands, self.traps, self.work = {}, {}, work
  self.is_earlier, self.too_deep, self.prompt = nil, nil, nil
end

---@param name string in the system's form
---@return string name with /c/ for C:\, which is the only form that bash's PATH can hold
function commands.bash_path(name)
  if not name:find("^%a:") then
    return name
  end
  return "/" .. name:sub(1, 1):lower() .. name:sub(3):gsub("\\", "/")
end

---@class pinsh.TraceOptions
---@field stdin? string
---@field earlier? string[] texts that the shell will have run by then, and that its state does not show
---@field dialect? "cmd"|"powershell" of `text`, which is read in place of the script
---@field text? string

---@param script pinsh.Script
---@param cwd string
---@param state pinsh.StateView
---@param options? pinsh.TraceOptions
---@return pinsh.Trace
function commands.trace(script, cwd, state, options)
  options = options or {}
  local self = setmetatable({
    commands = {},
    scope = variables.new(state, commands.bash_path(cwd)),
    cwd = cwd,
    state = state,
    stdin = options.stdin,
    folders = {},
    aliases = {},
    traps = {},
    functions = {},
    expanding = {},
    depth = 0,
    work = MAX_ADDED_WORK + 8 * #script.commands,
  }, Trace)
  if options.earlier then
    self:catch_up(options.earlier)
  end
  if options.dialect then
    self:read_dialect(assert(options.text), options.dialect)
  else
    self:follow(whole(script))
  end
  for _, action in ipairs(self.traps) do
    self:read(action)
  end
  return self
end

return commands
