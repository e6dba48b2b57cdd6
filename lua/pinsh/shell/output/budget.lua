-- How much text a result may have, from the config and the host's own limits.
local count_feeds = require("pinsh.core.capture").count_feeds
local layout = require("pinsh.shell.output.layout")

local budget = { ENDLESS = { bytes = math.maxinteger, lines = math.maxinteger } }

local TEXT_BYTES, TEXT_LINES = 24000, 1500
local KEPT_BYTES = { stdout = 131072, stderr = 32768 }
local FIELDS = { stdout = "maxStdoutBytes", stderr = "maxStderrBytes" }

---@class pinsh.Room
---@field bytes integer
---@field lines integer

---@class pinsh.StreamBudget: pinsh.Room
---@field promised? boolean the deployer asked for this much of the stream, so that even a flood fills it

---@class pinsh.Budget: pinsh.Room for the whole text
---@field stdout pinsh.StreamBudget the most for one stream
---@field stderr pinsh.StreamBudget

---@param config pinsh.ShellConfig
---@param name "stdout"|"stderr"
---@return integer bytes of the end of a stream that stay in memory, and that a result's value has
function budget.kept_bytes(config, name)
  return config[FIELDS[name]] or KEPT_BYTES[name]
end

---@param config pinsh.ShellConfig
---@param name "stdout"|"stderr"
---@return boolean
function budget.has_set_size(config, name)
  return config[FIELDS[name]] ~= nil
end

---@param config pinsh.ShellConfig
---@param host_bytes integer
---@param host_lines integer
---@return pinsh.Budget
local function work_out(config, host_bytes, host_lines)
  local bytes = config.maxTextBytes or TEXT_BYTES
  local lines = math.max(TEXT_LINES, bytes * TEXT_LINES // TEXT_BYTES)
  local usual = { bytes = math.min(bytes, host_bytes), lines = math.min(lines, host_lines) }
  local whole = { bytes = usual.bytes, lines = usual.lines, stdout = usual, stderr = usual }
  for name, field in pairs(FIELDS) do
    local promised = not config.maxTextBytes and config[field]
    if promised then
      whole[name] = { bytes = math.min(promised, host_bytes), lines = math.min(promised, host_lines), promised = true }
      whole.bytes = math.min(whole.bytes + promised, host_bytes)
      whole.lines = math.min(whole.lines + promised, host_lines)
    end
  end
  return whole
end

local last = {} -- an engine asks for the same budget at each call

---@param config pinsh.ShellConfig
---@param host_bytes? integer
---@param host_lines? integer
---@return pinsh.Budget
function budget.of(config, host_bytes, host_lines)
  if last.config ~= config or last.host_bytes ~= host_bytes or last.host_lines ~= host_lines then
    local whole = work_out(config, host_bytes or math.maxinteger, host_lines or math.maxinteger)
    last = { config = config, host_bytes = host_bytes, host_lines = host_lines, whole = whole }
  end
  return last.whole
end

---@param text string
---@return integer
function budget.count_lines(text)
  local feeds = count_feeds(text)
  return (text == "" or text:sub(-1) == "\n") and feeds or feeds + 1
end

---@param room pinsh.Room
---@param needed pinsh.Room
---@return boolean
function budget.within(room, needed)
  return needed.bytes <= room.bytes and needed.lines <= room.lines
end

---@param room pinsh.Room
---@param text string
---@return boolean
function budget.holds(room, text)
  return #text <= room.bytes and (#text <= room.lines or budget.count_lines(text) <= room.lines)
end

---@param room pinsh.Room
---@param text string
---@return pinsh.Room what is left after the text, and a line feed
function budget.without(room, text)
  return { bytes = room.bytes - #text - 1, lines = room.lines - budget.count_lines(text) }
end

---@param room pinsh.Room
---@param notices string[]
---@return pinsh.Room
function budget.without_notices(room, notices)
  return budget.without(room, layout.compose({ notices = notices }))
end

---@param room pinsh.Room
---@param share number
---@return pinsh.Room
function budget.part(room, share)
  return { bytes = math.floor(room.bytes * share), lines = math.floor(room.lines * share) }
end

---@param one pinsh.Room
---@param other pinsh.Room
---@return pinsh.Room
function budget.least(one, other)
  return { bytes = math.min(one.bytes, other.bytes), lines = math.min(one.lines, other.lines) }
end

---@param one pinsh.Room
---@param other pinsh.Room
---@return pinsh.Room
function budget.most(one, other)
  return { bytes = math.max(one.bytes, other.bytes), lines = math.max(one.lines, other.lines) }
end

return budget
