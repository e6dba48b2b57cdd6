-- The failure in a stream, in a few lines: for output that a filter hid, and for a job that failed unobserved.
local shorten = require("pinsh.shell.output.shorten")

local failure = {}

local BYTES_PER_LINE = 16

---@class pinsh.FailureOptions
---@field config pinsh.ShellConfig
---@field bytes integer the most that the text may have
---@field shown? string what the reader has already
---@field encoding? pinsh.Encoding

---@param stream pinsh.Stream
---@param options pinsh.FailureOptions
---@return string? text verbatim lines and marked cuts, or nothing if the reader has it all
function failure.text(stream, options)
  local room = { bytes = options.bytes, lines = options.bytes // BYTES_PER_LINE }
  local excerpt = stream:excerpt(options.encoding, 0, (stream.capture:sizes()), room)
  local text = (shorten.exact(excerpt, room) or shorten.to_fit(excerpt, room, room)):gsub("\n$", "")
  return not (options.shown or ""):find(text, 1, true) and text or nil
end

return failure
