-- Sees through a command's pipelines: which stage failed, and what a filter hid. Bash reports only the last stage.
local async = require("pinsh.async")
local failure = require("pinsh.shell.output.failure")
local fs = require("pinsh.fs")
local hidden = require("pinsh.shell.pipes.hidden")
local messages = require("pinsh.shell.notices")
local protocol = require("pinsh.shell.bash.protocol")
local requests = require("pinsh.shell.request")
local secrets = require("pinsh.shell.safety.secrets")
local stages = require("pinsh.shell.pipes.stages")
local strings = require("pinsh.strings")
local trace = require("pinsh.shell.pipes.trace")

local pipes = {}

local SHOWN_BYTES, COMPARED_BYTES, SLOW_MS = 2000, 64 << 10, 2000
local MOST_PIPELINES, MOST_FILTERS, MOST_REPORTED = 256, 16, 3

-- How programs that ignore SIGPIPE, as all do on Windows, say that their reader has gone.
local BROKEN_PIPE = { "Broken pipe", "BrokenPipe", "broken pipe", "EPIPE", "pipe is being closed" }

local FAILED = "`%s` failed with exit code %d, before `| %s`."
local MORE_FAILED = "%d more pipelines had a stage that failed."
local UNTRACED = "The temp folder is full, so a command may have failed before a `|` without a notice."
local HIDDEN_FAILURE = " From what `%s` hid (%s):\n%s"
local HIDDEN_FILE = " Its output before `%s`: %s."
local KEPT = "The output before `%s`: %s."
local SO_FAR = "The output so far, before `%s`%s:\n%s"

---@class pinsh.PipeOptions
---@field setup pinsh.BashSetup
---@field spills? pinsh.Spills without them, nothing that a filter hides is kept
---@field state pinsh.StateView
---@field encoding? pinsh.Encoding
---@field is_job? boolean its shell makes no report
---@field has_traps? boolean `shell.startup` has set a trap on ERR, DEBUG or RETURN
---@field is_limited? boolean POSIX mode or a ulimit may keep the copier from starting

---@class pinsh.Pipes
---@field private request pinsh.ShellRequest
---@field private options pinsh.PipeOptions
---@field package pipelines pinsh.Pipeline[]
---@field private hidden table<pinsh.Pipeline, pinsh.HiddenOutput>
---@field private log? string if they are traced
---@field private lacks_room? boolean so they could not be
local Pipes = {}
Pipes.__index = Pipes

---@package
function Pipes:start_tracing()
  local request, options = self.request, self.options
  local effects, pipelines = request.effects, self.pipelines
  local is_reported = request.appendable and not options.is_job and not effects.options.errexit
  if is_reported and not pipelines[2] and pipelines[1] == request.script.last then
    return -- the shell's report has the codes of a pipeline that ends the command
  end
  local would_clash = options.has_traps or effects.traps.DEBUG or effects.traps.RETURN or effects.options.functrace
  local would_show = effects.lists_traps or effects.lists_state or not request.appendable
  if would_clash or would_show then
    return
  end
  local log = options.setup.folder:new_name("trace")
  -- On a full disk the command runs all the same, as it may be the one that makes room.
  if fs.write(log .. ".bash", trace.code(request.script, pipelines, log)) then
    self.log = log
    table.insert(request.prologue, protocol.source(log .. ".bash"))
  else
    self.lacks_room = true
  end
end

---Puts the copier in front of each filter, unless the command could see that.
---@package
function Pipes:start_copying()
  local request, options = self.request, self.options
  local effects, setup = request.effects, options.setup
  local would_show = options.has_traps or effects.traps.ERR or effects.traps.DEBUG or not request.appendable
  local may_fail = options.is_limited or effects.sets_ulimit or effects.options.posix or effects.options.restricted
  if would_show or may_fail or not options.spills or setup.config.maxSpillBytes == 0 then
    return
  end
  local insertions = {}
  for _, pipeline in ipairs(self.pipelines) do
    -- A function would keep the redirection in its body, for later calls to see.
    local index = pipeline.stages[1].stop and not pipeline.defined_in and stages.filter_of(pipeline)
    if index and #insertions < MOST_FILTERS and fs.type(setup.helper) then
      local stage = pipeline.stages[index]
      self.hidden[pipeline] = hidden.new(requests.label(stage.text), setup, options.spills)
      table.insert(insertions, { after = stage.stop, code = self.hidden[pipeline]:redirection() })
    end
  end
  table.sort(insertions, function(first, second)
    return first.after > second.after
  end)
  for _, insertion in ipairs(insertions) do
    request.code = request.code:sub(1, insertion.after) .. insertion.code .. request.code:sub(insertion.after + 1)
  end
end

---Readies a command that has pipelines. It changes the request's code and prologue.
---@param request pinsh.ShellRequest
---@param options pinsh.PipeOptions
---@return pinsh.Pipes? pipes nil if all of them run in the background
function pipes.prepare(request, options)
  local self = setmetatable({ request = request, options = options, pipelines = {}, hidden = {} }, Pipes)
  for _, pipeline in ipairs(request.script.pipelines) do
    if not pipeline.background and #self.pipelines < MOST_PIPELINES then
      table.insert(self.pipelines, pipeline)
    end
  end
  if not self.pipelines[1] then
    return nil
  end
  self:start_tracing()
  self:start_copying()
  return self
end

---Calls `on_seen` when the output that a filter is given has this text.
---@param text string
---@param on_seen fun()
---@return pinsh.Stopper
function Pipes:watch(text, on_seen)
  local watches = {}
  for _, output in pairs(self.hidden) do
    table.insert(watches, output:watch(text, self.options.encoding, on_seen))
  end
  return async.stopper(function()
    for _, stop in ipairs(watches) do
      stop()
    end
  end)
end

---@param output pinsh.HiddenOutput
---@param stream pinsh.Stream its own
---@return string where the reader finds all of it
local function location(output, stream)
  local file, problem = stream:file()
  if not file then
    return "it was not saved, as " .. problem
  end
  return (output:is_capped() and "the first maxSpillBytes of it are in " or "all of it is in ") .. file
end

---@private
---@async
---@param output pinsh.HiddenOutput
---@param shown string
---@return pinsh.Stream? stream unless the reader has been shown all of it
function Pipes:unseen(output, shown)
  local size = output:size()
  local stream = size > 0 and output:read()
  local is_shown = stream
    and size <= COMPARED_BYTES
    and shown:find(stream:view(self.options.encoding).rendered, 1, true)
  return not is_shown and stream or nil
end

---@private
---@param streams pinsh.Stream[]
---@return string text the end of each, which the reader has been shown
function Pipes:shown(streams)
  local texts = {}
  for index, stream in ipairs(streams) do
    texts[index] = stream:view(self.options.encoding, 0, COMPARED_BYTES).rendered
  end
  return table.concat(texts, "\n")
end

---Adds the end of what each filter that still runs has been given, as `tail` shows nothing before its input ends.
---@async
---@param notices string[]
---@param streams pinsh.Stream[] the command's own
---@return pinsh.Stream[] hidden those that it has told of
function Pipes:report_progress(notices, streams)
  local told, shown = {}, self:shown(streams)
  for _, pipeline in ipairs(self.pipelines) do
    local output = self.hidden[pipeline]
    local stream = output and not output:duration() and self:unseen(output, shown)
    if stream then
      local hiding = secrets.of(self.options.setup.config)
      local lines, is_cut = messages.last_lines(stream, SHOWN_BYTES, self.options.encoding, hiding)
      local where = is_cut and (" (its end; %s)"):format(location(output, stream)) or ""
      table.insert(notices, SO_FAR:format(output.filter, where, lines))
      table.insert(told, stream)
    end
  end
  return told
end

---@private
---@param last_codes? integer[] from the shell's report
---@return pinsh.PipelineRun[]
function Pipes:runs(last_codes)
  local last = self.request.script.last
  if self.log then
    return trace.read(self.pipelines, self.log, function(name)
      return self.options.state:alias(name) ~= nil
    end)
  elseif last and last_codes and last_codes[2] and #last_codes == #last.stages then
    return { { pipeline = last, codes = last_codes } }
  end
  return {}
end

---@class pinsh.FailedStage: pinsh.PipelineRun
---@field index integer

---@private
---@param run pinsh.PipelineRun
---@param shown fun(): string
---@return integer? index of the first stage that failed, other than the last
function Pipes:failed_stage(run, shown)
  local all = run.pipeline.stages
  for index = 1, #all - 1 do
    if stages.failed(self.request.script, all[index], run.codes[index]) then
      local was_cut_off = stages.stops_early(all[index + 1].command) and strings.has_any(shown(), BROKEN_PIPE, true)
      if not was_cut_off then
        return index
      end
    end
  end
end

---@param failed pinsh.FailedStage
---@return string
local function describe(failed)
  local all, index = failed.pipeline.stages, failed.index
  return FAILED:format(requests.label(all[index].text), failed.codes[index], requests.label(all[index + 1].text))
end

---@private
---@async
---@param output? pinsh.HiddenOutput
---@param shown string
---@param bytes integer
---@return string text to follow the notice of a failed stage
---@return pinsh.Stream? stream
function Pipes:hidden_failure(output, shown, bytes)
  local stream = output and self:unseen(output, shown)
  if not (output and stream) then
    return ""
  end
  local options = { config = self.options.setup.config, bytes = bytes, shown = shown, encoding = self.options.encoding }
  local lines, where = failure.text(stream, options), location(output, stream)
  return lines and HIDDEN_FAILURE:format(output.filter, where, lines) or HIDDEN_FILE:format(output.filter, where),
    stream
end

---Bash cannot say that it failed to write the log, so a disk that is full now is taken to have been full then.
---@private
---@return boolean
function Pipes:may_have_missed()
  local volume = self.log and fs.volume(self.options.setup.folder.path)
  return self.lacks_room or volume ~= nil and volume.bavail == 0
end

---What the pipelines of a command came to.
---@class pinsh.PipeReport
---@field notices string[]
---@field codes? integer[] of the last pipeline in which an earlier stage failed
---@field hidden pinsh.Stream[] what the filters hid, of pipelines that failed or are still running

---@private
---@param last_codes? integer[]
---@param shown fun(): string
---@return pinsh.FailedStage[] failures the first of each pipeline
---@return integer[]? codes of the last
function Pipes:failures(last_codes, shown)
  local failures, seen, codes = {}, {}, nil
  for _, run in ipairs(self:runs(last_codes)) do
    local index = self:failed_stage(run, shown)
    codes = index and run.codes or codes
    if index and not seen[run.pipeline] then
      seen[run.pipeline] = true
      table.insert(failures, { pipeline = run.pipeline, codes = run.codes, index = index })
    end
  end
  return failures, codes
end

---Call it when the command has ended, or is about to be stopped.
---@async
---@param streams pinsh.Stream[] the command's own
---@param last_codes? integer[] from the shell's report
---@param unfinished? boolean
---@return pinsh.PipeReport
function Pipes:report(streams, last_codes, unfinished)
  local text
  local function shown()
    text = text or self:shown(streams)
    return text
  end
  local failures, codes = self:failures(last_codes, shown)
  local report, failed = { notices = {}, codes = codes, hidden = {} }, {}
  for count, each in ipairs(failures) do
    failed[each.pipeline] = true
    if count <= MOST_REPORTED then
      local bytes = SHOWN_BYTES // math.min(#failures, MOST_REPORTED)
      local lines, stream = self:hidden_failure(self.hidden[each.pipeline], shown(), bytes)
      table.insert(report.notices, describe(each) .. lines)
      table.insert(report.hidden, stream)
    end
  end
  if #failures > MOST_REPORTED then
    table.insert(report.notices, MORE_FAILED:format(#failures - MOST_REPORTED))
  elseif not failures[1] and self:may_have_missed() then
    table.insert(report.notices, UNTRACED)
  end
  for _, pipeline in ipairs(self.pipelines) do
    local output = not failed[pipeline] and self.hidden[pipeline]
    local stream = output and (output:duration() or 0) > SLOW_MS and self:unseen(output, shown())
    if output and stream then
      table.insert(report.notices, KEPT:format(output.filter, location(output, stream)))
    end
  end
  if unfinished then
    local told = self:report_progress(report.notices, streams)
    table.move(told, 1, #told, #report.hidden + 1, report.hidden)
  end
  return report
end

---Removes the files that only pinsh needed.
function Pipes:close()
  for _, output in pairs(self.hidden) do
    output:close()
  end
  if self.log then
    fs.unlink(self.log)
    fs.unlink(self.log .. ".bash")
  end
end
Pipes.__close = Pipes.close

return pipes
