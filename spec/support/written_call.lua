-- The shipped rules on a call that is only written down, on the Windows machine that gives the most hints: there,
-- every program that is not pinned is a Windows one. Nothing is run.
local cases = require("pinsh.shell.rules.case")
local catalog = require("pinsh.shell.rules.catalog")
local config = require("pinsh.config")
local guard = require("pinsh.shell.rules.guard")
local program = require("spec.support.program")
local review = require("pinsh.shell.rules.review")
local strings = require("pinsh.strings")
local syntax = require("pinsh.shell.syntax")
local view = require("pinsh.shell.state.view")

local written_call = {}

local PINNED = strings.set("awk bash cat cut cygpath diff find grep head ls mkdir rm sed sort tail tar touch tr which")
local PRESENT = strings.set("/c /d /usr/bin/bash.exe ./src")

local shipped

local function case_of(command, row)
  shipped = shipped or catalog.new({ root = program.root, config = config.check(), log = error }, "windows"):load()
  local variables = row.variables or {}
  variables.HOME = "/c/Users/me"
  return cases.new(row.catalog or shipped, {
    request = { command = command, script = syntax.read(command) },
    cwd = "/c/work",
    workspace = "/c/work",
    program = "/payload/usr/bin/bash.exe",
    state = view.new(function() end, function()
      return variables
    end),
    shell = {
      file = function(name)
        local path = name == "/" and "C:/payload" or name
        return { path = path, real = path, type = PRESENT[name] and "file" }
      end,
      program = function(name)
        return not (row.stderr or row.stdout or ""):find("not found") and { path = name, native = not PINNED[name] }
          or nil
      end,
      codePage = function() end,
      installs = function()
        return {}
      end,
    },
  })
end

--- `row` may have `stdout`, `stderr`, `exit_code`, exported `variables` and a `catalog`.
function written_call.hints(command, row)
  local ending, texts = { exit_code = row.exit_code or row.stderr and 1 or 0 }, {}
  local result = review.result(command, ending, row.stdout or "", row.stderr or "")
  local hints = review.hints(case_of(command, row), ending, function()
    return result
  end)
  for index, hint in ipairs(hints) do
    texts[index] = hint.text
  end
  return texts
end

function written_call.decision(command)
  return guard.judge(case_of(command, {})).decision
end

return written_call
