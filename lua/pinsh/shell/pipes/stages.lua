-- What the programs in a pipeline are: which exit codes are failures, and which programs hide output.
local strings = require("pinsh.strings")
local syntax = require("pinsh.shell.syntax")

local stages = {}

local BROKEN_PIPE = 128 + 13

-- xargs gives these when its command exits with 1 to 125, and when a signal ends it.
local XARGS_FAILED, XARGS_KILLED = 123, 125

-- For these the exit code 1 is an answer, not a failure: no match, a difference, not running.
local ANSWERING = strings.set([=[
  [ [[ ack ag bzgrep cmp colordiff diff egrep expr fc fgrep findstr grep lsof pgrep pidof read rg sdiff test type where
  which xzgrep zdiff zgrep]=])
local ANSWERING_SUBCOMMANDS = {
  git = strings.set("check-ignore config diff diff-files diff-index diff-tree grep merge-base show-ref"),
  npm = strings.set("outdated"),
  pnpm = strings.set("outdated"),
  yarn = strings.set("outdated"),
}

local LAUNCHERS = strings.set("command env nice sudo timeout xargs")
local TAKES_VALUE = strings.set("-C -c -I -L -P -d -n")

-- These seldom fail, so the exit code 1 of a loop or a group is taken to come from its other commands.
local INCIDENTAL = strings.set(": basename cd continue dirname echo for printf true")

local FILTERS = strings.set("egrep fgrep grep rg tail")
local STOPS_EARLY = strings.set("--files-with-matches --files-without-match --max-count --quiet --silent")

-- These are quick to run again, so their output is kept only if their stderr goes into the pipe too.
local INSTANT = strings.set("alias cat declare echo env history ls printenv printf set")

---@param words pinsh.Word[]
---@param from integer
---@return integer index of the first that is no option, assignment or number
local function skip_options(words, from)
  while words[from] and words[from].text:find("^[%d-]") or words[from] and words[from].raw:find("^[%w_]+=") do
    from = from + (TAKES_VALUE[words[from].text] and 2 or 1)
  end
  return from
end

---@param command pinsh.SimpleCommand
---@return boolean
local function answers_with_one(command)
  local name, words, rest = command.name, command.arguments, 1
  if name == "command" and words[1] and words[1].text:find("^%-[vV]$") then
    return true
  end
  while LAUNCHERS[name] do
    rest = skip_options(words, rest) + 1
    name = syntax.program_name(words[rest - 1])
  end
  local subcommand = words[skip_options(words, rest)]
  return ANSWERING[name] or ANSWERING_SUBCOMMANDS[name] and subcommand and ANSWERING_SUBCOMMANDS[name][subcommand.text]
end

---@param script pinsh.Script
---@param stage pinsh.Stage
---@return boolean answers only such programs can have given it a 1
local function stage_answers(script, stage)
  if stage.command then
    return answers_with_one(stage.command)
  end
  local answers = false
  for index = stage.first_command, stage.last_command do
    local command = script.commands[index]
    if answers_with_one(command) then
      answers = true
    elseif command.program and not (INCIDENTAL[command.name] or command.substituted) then
      return false
    end
  end
  return answers
end

---@param script pinsh.Script
---@param stage pinsh.Stage
---@param code integer
---@return boolean
function stages.failed(script, stage, code)
  local is_xargs = stage.command ~= nil and stage.command.name == "xargs"
  if code == 0 or code == BROKEN_PIPE or is_xargs and code == XARGS_KILLED then
    return false
  end
  return not ((code == 1 or is_xargs and code == XARGS_FAILED) and stage_answers(script, stage))
end

---@param command? pinsh.SimpleCommand
---@return boolean stops it may end before its input does, which breaks the pipe
function stages.stops_early(command)
  if not (command and FILTERS[command.name]) then
    return command ~= nil and command.name == "head"
  end
  for _, word in ipairs(command.arguments) do
    local is_short = command.name == "tail" and word.text:find("^%-?[nc]?0$") or word.text:find("^%-%a*[qmlL]")
    if is_short or STOPS_EARLY[word.text:match("^[^=]*")] then
      return true
    end
  end
  return false
end

---@param command? pinsh.SimpleCommand
---@return boolean hides it reads all of the pipe, and shows a part
local function hides_output(command)
  if not (command and FILTERS[command.name]) or stages.stops_early(command) then
    return false
  end
  for _, redirection in ipairs(command.redirections) do
    local is_discarded = redirection.target.text == "/dev/null" and redirection.descriptor ~= "2"
    if redirection.operator:find("^<") or is_discarded then
      return false
    end
  end
  return true
end

---@param stage pinsh.Stage
---@return boolean
local function is_instant(stage)
  local command = stage.command
  if
    not (command and INSTANT[command.name])
    or stage.pipes_stderr
    or command.name == "env" and command.arguments[1]
  then
    return false
  end
  for _, redirection in ipairs(command.redirections) do
    if redirection.operator == ">&" then
      return false
    end
  end
  return true
end

---@param pipeline pinsh.Pipeline
---@return integer? index of the first stage that hides output which is worth keeping
function stages.filter_of(pipeline)
  for index = 2, #pipeline.stages do
    if hides_output(pipeline.stages[index].command) then
      return (index > 2 or not is_instant(pipeline.stages[1])) and index or nil
    end
  end
end

return stages
