-- The two arguments of a rule's function: the call, and what it may ask of the shell. lua/types/rule.lua describes
-- them. They may come from the sandbox, so each question checks what it is given.
local env = require("pinsh.env")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local home = require("pinsh.home")
local lookup = require("pinsh.shell.rules.lookup")
local path = require("pinsh.path")
local platform = require("pinsh.shell.platform")
local syntax = require("pinsh.shell.syntax")

local questions = {}

---@param value any
---@param question string
---@return string
local function text_argument(value, question)
  return type(value) == "string" and value or errors.raise("SCRIPT_FAILED", "shell.%s needs a text", question)
end

---@param case pinsh.Case
---@param command any a command that a rule hands back; without one, the shell as the whole text leaves it
---@return pinsh.Lookup
local function lookup_at(case, command)
  local trace = case:trace()
  command = type(command) == "table" and command or { cwd = trace.cwd or case.cwd }
  local moment, cwd = math.tointeger(command.moment), type(command.cwd) == "string" and command.cwd or nil
  return lookup.new(path.resolve("../../..", case.program), cwd, function(name)
    return trace.scope:exported(name, moment and math.max(moment, 0))
  end)
end

---@param case pinsh.Case
---@return pinsh.RuleShell
local function shell_of(case)
  local shell = {}

  function shell.text()
    return case.request.command
  end

  function shell.commands()
    return case:commands()
  end

  function shell.words()
    local words = {}
    for _, command in ipairs(case.request.script.commands) do
      for _, word in ipairs(syntax.words(command)) do
        table.insert(words, { raw = word.raw, text = word.text, lost = word.lost, program = command.name })
      end
    end
    return words
  end

  function shell.variable(name, command)
    return lookup_at(case, command).variable(text_argument(name, "variable"))
  end

  function shell.file(name, command)
    return lookup_at(case, command):file(text_argument(name, "file"))
  end

  function shell.program(name, command)
    return lookup_at(case, command):program(text_argument(name, "program"))
  end

  function shell.codePage(name, command)
    local program = lookup_at(case, command):program(text_argument(name, "codePage"))
    return program and program.native and require("pinsh.shell.platform.windows.code_page").of_arguments(program.path)
      or nil
  end

  function shell.installs(name)
    return lookup_at(case):installs(text_argument(name, "installs"))
  end

  function shell.jobs(port)
    return case.jobs and require("pinsh.shell.rules.ports").jobs(case.jobs:running(), math.tointeger(port))
  end

  return shell
end

---@param folder? string
---@return string? folder without links
local function real(folder)
  return folder and (fs.real_path(platform.folder(folder)) or path.resolve(folder))
end

---@param case pinsh.Case
---@param command? pinsh.RuleCommand
---@param result? pinsh.RuleResult
---@return pinsh.RuleCall
---@return pinsh.RuleShell
function questions.arguments(case, command, result)
  if not case.places then
    local inherited = case.state.inherited()
    case.places = {
      workspace = real(case.workspace),
      home = real(env.find(inherited, "HOME") or home.user()),
      profile = real(env.find(inherited, "USERPROFILE")),
    }
    case.shell = case.shell or {}
    for name, answer in pairs(shell_of(case)) do
      case.shell[name] = case.shell[name] or answer
    end
  end
  local call = { command = command, cwd = case.cwd, platform = case.catalog.platform }
  for _, fields in ipairs({ case.places, result }) do
    for key, value in pairs(fields) do
      call[key] = value
    end
  end
  return call, case.shell
end

return questions
