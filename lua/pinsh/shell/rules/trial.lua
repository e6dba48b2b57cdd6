-- The rules on a command that is only imagined, in a clean shell: for `pinsh rules check` and the doctor's `explain`.
local cases = require("pinsh.shell.rules.case")
local environment = require("pinsh.shell.bash.environment")
local errors = require("pinsh.errors")
local form = require("pinsh.shell.rules.form")
local requests = require("pinsh.shell.request")
local review = require("pinsh.shell.rules.review")
local source = require("pinsh.payload.source")
local view = require("pinsh.shell.state.view")

local trial = {}

---@async
---@param catalog pinsh.Catalog
---@param command string
---@param cwd string
---@return pinsh.Case
function trial.case(catalog, command, cwd)
  local config, program = catalog.engine.config.shell, source.folder(catalog.engine) .. "/usr/bin/bash"
  local variables = environment.build(program, {}, { changes = config.env })
  return cases.new(catalog:load(), {
    request = requests.new(command),
    cwd = cwd,
    workspace = cwd,
    program = program,
    startup = config.startup,
    state = view.new(function() end, function()
      return variables
    end),
  })
end

---The hints that a command would get, had it ended so.
---@async
---@param case pinsh.Case
---@param exit_code integer
---@param output string
---@return pinsh.Hint[]
function trial.hints(case, exit_code, output)
  local ending = { exit_code = exit_code }
  return review.hints(case, ending, function()
    return review.result(case.request.command, ending, "", output)
  end)
end

---The hints of the rules that know an error by its text. A function that needs the command is left out.
---@async
---@param catalog pinsh.Catalog
---@param output string
---@param cwd string
---@return pinsh.Hint[]
function trial.explain(catalog, output, cwd)
  local case, lower, hints = trial.case(catalog, "", cwd), output:lower(), {}
  local result = review.result("", { exit_code = 1 }, "", output)
  for _, entry in ipairs(catalog.hints) do
    local rule = assert(entry.rule)
    local needs_command = type(rule.hint) == "function" and (rule.when.program or rule.when.words)
    if rule.when.output and not rule.fallback and not needs_command and form.matches_output(rule.when, lower) then
      local ok, text = errors.try(case.consult, case, entry, "hint", { false }, result)
      table.insert(hints, ok and text and { rule = entry.id, text = text } or nil)
    end
  end
  return hints
end

return trial
