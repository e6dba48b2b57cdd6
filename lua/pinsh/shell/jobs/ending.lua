-- How a job ended, and the words for that.
local bash = require("pinsh.shell.bash")

local ending = {}

local FAILURE_BYTES = 2000

local HUNG_UP = "A terminal closes with its command, which ends what `&` started on it. Without the `&` it stays open."

---@class pinsh.JobEnding
---@field status "completed"|"killed"
---@field exit_code integer
---@field pipe_status? integer[] of the last pipeline in which an earlier stage failed
---@field failed? boolean by its exit code or by a stage; absent if it was killed
---@field rescued? string the notice, also among the others, on the uncommitted files that it destroyed
---@field notices string[]
---@field hidden_output boolean a notice has output that a filter hid

---@param notices string[] on what the filters of its pipelines had been given
---@return pinsh.JobEnding
function ending.killed(notices)
  return { status = "killed", exit_code = bash.KILLED, notices = notices, hidden_output = notices[1] ~= nil }
end

---Looks at a command that has ended by itself, as is done after a call.
---@async
---@param run pinsh.Run
---@param output pinsh.JobOutput
---@param exit_code integer
---@param report? pinsh.BashReport if its shell made one
---@param wide_exits? pinsh.WideExit[]
---@return pinsh.JobEnding
function ending.completed(run, output, exit_code, report, wide_exits)
  local piped = run.pipes and run.pipes:report(output:whole_streams(), report and report.pipe_status)
    or { notices = {}, hidden = {} }
  local failed = exit_code ~= 0 or piped.codes ~= nil
  run.review(piped.notices, {
    streams = output.streams,
    exit_code = exit_code,
    failed = failed,
    hidden = piped.hidden,
    cwd = run.cwd,
    wide_exits = wide_exits,
  })
  return {
    status = "completed",
    exit_code = exit_code,
    pipe_status = piped.codes,
    failed = failed,
    notices = piped.notices,
    hidden_output = piped.hidden[1] ~= nil,
  }
end

---For a terminal of which no process is left.
---@param script pinsh.Script
---@return string? notice if the command has an `&`, and no `wait` or `kill` after that
function ending.hangup(script)
  local leaves = false
  for _, command in ipairs(script.commands) do
    leaves = command.background or leaves and command.name ~= "wait" and command.name ~= "kill"
  end
  return leaves and HUNG_UP or nil
end

---@param ended pinsh.JobEnding
---@return string
function ending.summary(ended)
  if ended.status == "killed" then
    return "killed"
  elseif ended.exit_code ~= 0 then
    return ("failed, exit code %d"):format(ended.exit_code)
  end
  return ended.failed and "exit code 0, but a stage of a pipeline failed" or "completed, exit code 0"
end

---@param streams pinsh.Stream[]
---@param config pinsh.ShellConfig
---@param encoding? pinsh.Encoding
---@return string[] parts the lines of each stream that show the failure, or else its last ones
local function failure_lines(streams, config, encoding)
  local failure, written, parts = require("pinsh.shell.output.failure"), {}, {}
  for _, stream in ipairs(streams) do
    if stream.capture:sizes() > 0 then
      table.insert(written, stream)
    end
  end
  for _, stream in ipairs(written) do
    local lines = failure.text(stream, { config = config, bytes = FAILURE_BYTES // #written, encoding = encoding })
    if lines then
      table.insert(parts, stream.name == "stderr" and "[stderr]\n" .. lines or lines)
    end
  end
  return parts
end

---For a job whose end no reader has seen.
---@param ended pinsh.JobEnding
---@param streams pinsh.Stream[] its whole output
---@param config pinsh.ShellConfig
---@param encoding? pinsh.Encoding
---@return string sentence to follow its name
function ending.unobserved(ended, streams, config, encoding)
  if not ended.failed then
    return ("has ended: %s."):format(ending.summary(ended))
  end
  local how = ended.exit_code ~= 0 and "with exit code " .. ended.exit_code or "in a pipeline, though it exited with 0"
  local parts = failure_lines(streams, config, encoding)
  if not parts[1] then
    return ("has failed %s. It printed nothing."):format(how)
  end
  return ("has failed %s. From its output, which job_output has:\n%s"):format(how, table.concat(parts, "\n"))
end

return ending
