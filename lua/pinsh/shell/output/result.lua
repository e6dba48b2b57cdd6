-- A call's streams and notices as a result: the text for the model, and the value for programs.
local budget = require("pinsh.shell.output.budget")
local json = require("pinsh.json")
local layout = require("pinsh.shell.output.layout")
local omission = require("pinsh.shell.output.omission")
local secrets = require("pinsh.shell.safety.secrets")
local text = require("pinsh.core.text")

local render = {}

---@type pinsh.View
local EMPTY = { name = "stdout", text = "", rendered = "", dropped = 0, stop = 0, lossy = false }

---@class pinsh.Rendering
---@field config pinsh.ShellConfig
---@field streams pinsh.Stream[]
---@field screen? string what a terminal still shows, after its stdout
---@field notices string[]
---@field status? string a line of its own after the output
---@field new_shell? boolean the command ran in one that replaces another
---@field request? pinsh.ShellRequest whose output this is, to tell whether it reads a file
---@field failed? boolean by its exit code or by a stage of a pipeline; absent while it runs
---@field encoding? pinsh.Encoding
---@field from? table<string, integer> how much of each stream the reader has seen
---@field max_text_bytes? integer
---@field max_text_lines? integer
---@field hidden_output? boolean a filter held some back, so it is not true that there was none
---@field copied? boolean the reader has had the streams in full already

---@param what pinsh.Rendering
---@param stream? pinsh.Stream
---@return pinsh.View
local function view_of(what, stream)
  if not stream or stream.capture:sizes() == 0 then
    return EMPTY
  end
  -- A terminal shows a line again when it changes, so it need hold nothing back.
  local hidden = not what.screen and secrets.of(what.config) or nil
  local most = not (what.encoding or budget.has_set_size(what.config, stream.name)) and stream:useful_bytes() or nil
  return stream:view(what.encoding, what.from and what.from[stream.name], most, hidden)
end

---@param what pinsh.Rendering
---@param view pinsh.View
---@return string rendered with its secrets hidden
local function shown(what, view)
  local hidden = secrets.of(what.config)
  return (view.dropped > 0 or what.screen) and hidden:hide_excerpt(view.rendered) or hidden:hide(view.rendered)
end

---@param view pinsh.View
---@return boolean plain it is all that is new of its stream, and is text
local function is_plain(view)
  return view == EMPTY or view.dropped == 0 and not view.lossy and not view.text:find("\0\0", 1, true)
end

---@param what pinsh.Rendering
---@param stdout pinsh.View
---@return pinsh.Draft draft with all but the streams
local function start_draft(what, stdout)
  local hidden, notices = secrets.of(what.config), {}
  for index, line in ipairs(what.notices) do
    notices[index] = hidden:hide(text.render((text.decode(line)))) -- they quote paths and output
  end
  local returns = stdout ~= EMPTY and not what.copied and omission.carriage_returns(stdout)
  if returns then
    table.insert(notices, returns)
  end
  return {
    screen = what.screen and hidden:hide_excerpt(what.screen),
    ran = what.streams[1] ~= nil and not what.hidden_output,
    status = what.status,
    new_shell = what.new_shell,
    notices = notices,
  }
end

---@param draft pinsh.Draft
---@param what pinsh.Rendering
---@param stdout pinsh.View
---@param stderr pinsh.View
---@return string text
---@return table<string, true>? incomplete the streams of which it does not tell everything
local function write_text(draft, what, stdout, stderr)
  if what.copied then
    return layout.compose(draft)
  end
  local whole = budget.of(what.config, what.max_text_bytes, what.max_text_lines)
  if is_plain(stdout) and is_plain(stderr) then
    draft.stdout, draft.stderr = shown(what, stdout), shown(what, stderr)
    local all = layout.compose(draft)
    if budget.holds(whole, all) and #draft.stdout <= whole.stdout.bytes and #draft.stderr <= whole.stderr.bytes then
      return all
    end
  end
  local fitting = require("pinsh.shell.output.fitting") -- few sessions need it
  local incomplete = fitting.add_streams(draft, what, { stdout, stderr }, whole)
  return layout.compose(draft), incomplete
end

---Names the file of each stream that the text or the value does not have whole.
---@param value table
---@param streams pinsh.Stream[]
---@param views pinsh.View[]
---@param incomplete table<string, true>
local function name_files(value, streams, views, incomplete)
  for index, stream in ipairs(streams) do
    if incomplete[stream.name] or views[index].dropped > 0 or views[index].lossy then
      local found = stream:location()
      value[stream.name .. "SpillPath"] = found.path
      value.frameOverflow = value.frameOverflow or found.unsaved > 0
    end
  end
end

---The streams for a reader of the value. Where they are over the text's budget, each is as the text has it, unless the
---config sets its size.
---@param what pinsh.Rendering
---@param draft pinsh.Draft
---@param views table<"stdout"|"stderr", pinsh.View>
---@return table
local function plain_streams(what, draft, views)
  local most = budget.of(what.config, what.max_text_bytes, what.max_text_lines).bytes
  local fits = #views.stdout.text + #views.stderr.text <= most
    and #views.stdout.rendered + #views.stderr.rendered <= most
  local plain = {}
  for name, view in pairs(views) do
    if fits or budget.has_set_size(what.config, name) then
      plain[name] = shown(what, view)
    else
      plain[name] = draft[name] or ""
      plain[name .. "Truncated"] = view.dropped > 0 or #view.text > most or plain[name] ~= shown(what, view)
    end
  end
  plain.stdout = plain.stdout .. secrets.of(what.config):hide_excerpt(what.screen or "")
  return plain
end

---@param what pinsh.Rendering
---@return pinsh.Result result whose value has the fields that tell of the streams
---@return table<string, integer> seen how much of each stream the reader has now had
function render.result(what)
  local streams, screen = what.streams, what.screen or ""
  local stdout, stderr = view_of(what, streams[1]), view_of(what, streams[2])
  local draft = start_draft(what, stdout)
  local composed, incomplete = write_text(draft, what, stdout, stderr)
  local value = {
    stdout = stdout.text .. screen,
    stderr = stderr.text,
    stdoutTruncated = stdout.dropped > 0,
    stderrTruncated = stderr.dropped > 0,
    stdoutLostHead = stdout.dropped > 0,
    stderrLostHead = stderr.dropped > 0,
    frameOverflow = false,
    notices = json.array(draft.notices),
  }
  local result = { text = composed, value = value }
  if incomplete then
    name_files(value, streams, { stdout, stderr }, incomplete)
    setmetatable(result, {
      __index = function(_, field) -- rendering long output is costly, and most fronts never ask for it
        return field == "plain" and plain_streams(what, draft, { stdout = stdout, stderr = stderr }) or nil
      end,
    })
  else
    result.plain = { stdout = (draft.stdout or "") .. (draft.screen or ""), stderr = draft.stderr or "" }
  end
  return result, { stdout = stdout.stop, stderr = stderr.stop }
end

return render
