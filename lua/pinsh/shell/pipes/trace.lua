-- Finds the codes of the pipelines in the middle of a command, from what bash/scripts/trace.bash logs.
local fs = require("pinsh.fs")
local protocol = require("pinsh.shell.bash.protocol")
local quote = require("pinsh.shell.quote")
local syntax = require("pinsh.shell.syntax")

local trace = {}

local MOST_LOG_BYTES, MOST_STAGES, KEY_BYTES = 4 << 20, 16, 200

---One run of a pipeline.
---@class pinsh.PipelineRun
---@field pipeline pinsh.Pipeline
---@field codes integer[]

---@param pipelines pinsh.Pipeline[]
---@return integer size of the ring of commands
local function ring_size(pipelines)
  local size = 0
  for _, pipeline in ipairs(pipelines) do
    size = math.max(size, #pipeline.stages)
  end
  return math.min(size, MOST_STAGES)
end

---@param script pinsh.Script
---@param pipelines pinsh.Pipeline[]
---@param log string the file to write
---@return string code that starts the tracing
function trace.code(script, pipelines, log)
  local functions, seen = { "''" }, {}
  for _, command in ipairs(script.commands) do
    if command.defined_in and not seen[command.defined_in] then
      seen[command.defined_in] = true
      table.insert(functions, quote(command.defined_in))
    end
  end
  local values = { FUNCTIONS = table.concat(functions, "|"), LOG = quote(log), RING = ring_size(pipelines) }
  return protocol.script("trace", values)
end

---Bash prints a command in a form of its own, so commands are compared by the text of their words.
---@param command? pinsh.SimpleCommand
---@return string key
local function key_of(command)
  local texts = { command and command.program and command.program.text }
  for _, word in ipairs(command and command.arguments or {}) do
    table.insert(texts, word.text)
  end
  return table.concat(texts, " "):sub(1, KEY_BYTES)
end

---@class pinsh.TraceRecord
---@field function_name string
---@field codes integer[]
---@field started string[] the keys of the last commands, newest first

---@param text string one record of the log
---@param ring integer
---@param keys table<string, string> of the commands that have been read so far
---@return pinsh.TraceRecord?
local function read_record(text, ring, keys)
  local fields = {}
  for field in text:gmatch("([^\0]*)\0") do
    table.insert(fields, field)
  end
  -- How many commands had started, and how many codes follow.
  local step, count = tonumber(fields[1]), tonumber(fields[3])
  if not (step and count and fields[3 + count]) then
    return nil
  end
  local record = { function_name = fields[2], codes = {}, started = {} }
  for index = 1, count do
    record.codes[index] = tonumber(fields[3 + index]) or 0
  end
  for age = 1, math.min(ring, step) do
    local printed = fields[4 + count + (step - age) % ring] or ""
    if not keys[printed] then
      local last = syntax.read(printed).last
      keys[printed] = key_of(last and last.stages[1] and last.stages[1].command)
    end
    record.started[age] = keys[printed]
  end
  return record
end

---Bash runs the trap for each stage that is a simple command, and not for the others.
---@param pipeline pinsh.Pipeline
---@param record pinsh.TraceRecord
---@param is_alias fun(name: string): boolean
---@return integer? matched how many stages show that the record is of this pipeline; nil if it is not
local function match(pipeline, record, is_alias)
  if #pipeline.stages ~= #record.codes or (pipeline.defined_in or "") ~= record.function_name then
    return nil
  end
  local matched = 0
  for index = #pipeline.stages, math.max(#pipeline.stages - MOST_STAGES + 1, 1), -1 do
    local command = pipeline.stages[index].command
    if command then
      matched = matched + 1
      if key_of(command) ~= record.started[matched] and not (command.program and is_alias(command.program.raw)) then
        return nil
      end
    end
  end
  return matched
end

---@param pipelines pinsh.Pipeline[]
---@param record pinsh.TraceRecord
---@param latest integer the index of the last one that ran; of those that look alike, the next after it is taken
---@param is_alias fun(name: string): boolean
---@return integer? index
local function find_pipeline(pipelines, record, latest, is_alias)
  local best, best_matched = nil, -1
  for offset = 1, #pipelines do
    local index = (latest + offset - 1) % #pipelines + 1
    local matched = match(pipelines[index], record, is_alias)
    if matched and matched > best_matched then
      best, best_matched = index, matched
    end
  end
  return best
end

---@param log string
---@return string text its beginning, if it is very long
local function read_log(log)
  local file = fs.open(log, "r")
  local _ <close> = file and fs.closer(file)
  local size = file and math.min(assert(fs.fstat(file)).size, MOST_LOG_BYTES) or 0
  return file and size > 0 and fs.read_block(file, size) or ""
end

---@param pipelines pinsh.Pipeline[]
---@param log string
---@param is_alias fun(name: string): boolean
---@return pinsh.PipelineRun[] runs in the order in which they ended
function trace.read(pipelines, log, is_alias)
  local runs, ring, keys, latest, previous = {}, ring_size(pipelines), {}, 0, nil
  for text in read_log(log):gmatch("\30([^\30]*)") do
    local record = text ~= previous and read_record(text, ring, keys) -- a shell and its subshell may both log one
    local index = record and find_pipeline(pipelines, record, latest, is_alias)
    if record and index then
      table.insert(runs, { pipeline = pipelines[index], codes = record.codes })
    end
    latest, previous = index or latest, text
  end
  return runs
end

return trace
