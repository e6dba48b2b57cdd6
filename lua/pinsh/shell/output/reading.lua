-- Whether a command only reads, as `cat` and `git diff` do, so that its output is a text that the model asked for.
local strings = require("pinsh.strings")

local reading = {}

-- Commands that often stand beside one that reads, and print little or nothing.
local BYSTANDERS = strings.set(": [ [[ cd echo export for popd printf pushd pwd read set test true wc")

---@param command pinsh.SimpleCommand
---@param names string[] each a program, and perhaps words that must be among its arguments
---@return boolean
local function is_one_of(command, names)
  local arguments = {}
  for _, argument in ipairs(command.arguments) do
    arguments[argument.text] = true
  end
  for _, name in ipairs(names) do
    local words = strings.words(name)
    local matches = words[1] == command.name
    for position = 2, #words do
      matches = matches and arguments[words[position]]
    end
    if matches then
      return true
    end
  end
  return false
end

---@param script pinsh.Script
---@param known pinsh.Vocabulary
---@return boolean reads
---@return boolean? has_source a program that does not read feeds one of its filters
function reading.is_reader(script, known)
  local is_filtered, reads, has_source = {}, false, false
  for _, pipeline in ipairs(script.pipelines) do
    local has_filter = false
    for position = #pipeline.stages, 1, -1 do
      local command = pipeline.stages[position].command
      if command then
        is_filtered[command] = has_filter
        has_filter = has_filter or is_one_of(command, known.filters)
      end
    end
  end
  for _, command in ipairs(script.commands) do
    if not (command.substituted or command.name == "" or BYSTANDERS[command.name]) then
      local is_reading = is_one_of(command, known.reads) or is_one_of(command, known.filters)
      if not (is_reading or is_filtered[command]) then
        return false
      end
      reads, has_source = true, has_source or not is_reading
    end
  end
  return reads, has_source
end

return reading
