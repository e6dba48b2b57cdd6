-- For specs of rules: a folder of them, and a user who answers.
local scratch = require("spec.support.scratch")
local shell = require("spec.support.shell")

local rules = {}

--- A shell with these rule files. Its `log` has what the engine logged, and `folder` the files.
function rules.open(files, settings)
  local folder, log = scratch.folder(files), {}
  settings = settings or {}
  settings.rules = { folder }
  local bash = shell.open(settings, {
    log = function(line)
      table.insert(log, line)
    end,
  })
  bash.folder, bash.log = folder, log
  return bash
end

--- A call whose user gives this answer. Its `questions` has what they were asked.
function rules.answering(answer)
  local call = { questions = {} }
  function call.approve(request)
    table.insert(call.questions, request.reason)
    return answer
  end
  return call
end

return rules
