-- A call's streams and notices as a result: the text for the model, and the value for programs.
local json = require("pinsh.json")
local omission = require("pinsh.shell.omission")
local text = require("pinsh.core.text")

local render = {}

---@type pinsh.View
local EMPTY =
  { name = "stdout", text = "", rendered = "", shown = 0, dropped = 0, stop = 0, lossy = false, saved = 0, unsaved = 0 }

---@class pinsh.Rendering
---@field config pinsh.ShellConfig
---@field streams pinsh.Stream[]
---@field screen? string what a terminal still shows, after its stdout
---@field notices string[]
---@field status? string a line of its own after the output
---@field encoding? pinsh.Encoding
---@field from? table<string, integer> how much of each stream the reader has seen
---@field max_text_bytes? integer
---@field max_text_lines? integer
---@field copied? boolean the reader has had the streams in full already

---@param what pinsh.Rendering
---@param views pinsh.View[]
---@return string[] notices truncation last, stdout's at the very end, where a host's own cut spares it
local function all_notices(what, views)
  local notices = json.array()
  for index, line in ipairs(what.notices) do
    notices[index] = text.render((text.decode(line))) -- they quote paths and output
  end
  for _, view in ipairs(what.copied and {} or views) do
    notices[#notices + 1] = view.lossy and omission.lossy(view, what.encoding) or nil
  end
  for index = what.copied and 0 or #views, 1, -1 do
    notices[#notices + 1] = views[index].dropped > 0 and omission.truncated(views[index]) or nil
  end
  return notices
end

---@param what pinsh.Rendering
---@param views pinsh.View[]
---@param notices string[]
---@return string
local function compose(what, views, notices)
  local parts = {}
  local function add(part)
    local last = parts[#parts]
    parts[#parts + 1] = last and last:sub(-1) ~= "\n" and "\n" .. part or part
  end
  for index, view in ipairs(views) do
    if view.rendered ~= "" then
      add(index == 1 and view.rendered or "[stderr]\n" .. view.rendered)
    end
  end
  if not parts[1] and what.streams[1] then
    add("(no output)")
  end
  if what.status then
    add("[" .. what.status .. "]")
  end
  for _, line in ipairs(notices) do
    add("[win_bash: " .. line .. "]")
  end
  return table.concat(parts)
end

---Takes bytes off the beginning of the views, the longer one first, so that the text shrinks by about `excess`.
---@param what pinsh.Rendering
---@param views pinsh.View[]
---@param excess integer
local function shrink(what, views, excess)
  local index = #views[1].rendered >= #views[2].rendered and 1 or 2
  local view, other = views[index], views[3 - index]
  local size = #view.rendered
  local wanted = math.max(size - excess, math.min(#other.rendered, (size + #other.rendered - excess) // 2), 0)
  local most = math.min(view.shown * wanted // size, view.shown - 1)
  views[index] = what.streams[index]:view(what.encoding, what.from and what.from[view.name], most)
end

---@param what pinsh.Rendering
---@return pinsh.Result result whose value has the fields that tell of the streams
---@return table<string, integer> seen how much of each stream the reader has now had
function render.result(what)
  local views = { EMPTY, EMPTY }
  for index, stream in ipairs(what.streams) do
    views[index] = stream:view(what.encoding, what.from and what.from[stream.name])
  end
  if what.screen then
    views[1].text, views[1].rendered = views[1].text .. what.screen, views[1].rendered .. what.screen
  end
  local notices = all_notices(what, views)
  local composed = compose(what, views, notices)
  while #composed > (what.max_text_bytes or math.huge) and #views[1].rendered + #views[2].rendered > 0 do
    shrink(what, views, #composed - what.max_text_bytes)
    notices = all_notices(what, views)
    composed = compose(what, views, notices)
  end
  local stdout, stderr = views[1], views[2]
  return {
    text = composed,
    plain = { stdout = stdout.rendered, stderr = stderr.rendered },
    value = {
      stdout = stdout.text,
      stderr = stderr.text,
      stdoutTruncated = stdout.dropped > 0,
      stderrTruncated = stderr.dropped > 0,
      stdoutLostHead = stdout.dropped > 0,
      stderrLostHead = stderr.dropped > 0,
      stdoutSpillPath = stdout.path,
      stderrSpillPath = stderr.path,
      frameOverflow = stdout.unsaved + stderr.unsaved > 0,
      notices = notices,
    },
  }, { stdout = stdout.stop, stderr = stderr.stop }
end

return render
