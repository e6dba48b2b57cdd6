-- Serves a JSON-RPC peer on the standard streams, one message a line.
local async = require("pinsh.async")
local fs = require("pinsh.fs")
local jsonrpc = require("pinsh.front.transport.jsonrpc")
local system = require("pinsh.core.system")
local terminal = require("pinsh.front.cli.terminal")
local uv = require("luv")

local stdio = {}

-- With more unread than this, new requests wait. If the client then reads nothing for so long, it has hung.
local MAX_UNREAD_BYTES = 64 << 20
local HUNG_AFTER_MS = 10000
-- So that `echo REQUEST | pinsh serve` gets its answer.
local GRACE_AFTER_INPUT_MS = 1000
local LAST_FLUSH_MS = 2000
local LOOK_EVERY_MS = 5
local END_BYTES = jsonrpc.END_BYTES

---@class pinsh.Server
---@field peer pinsh.Peer
---@field close async fun(self: pinsh.Server)

---Gathers blocks into lines. Of a line that is too long, or for which there is no memory, it keeps only the ends.
---@param peer pinsh.Peer
---@return fun(block: string)
local function line_reader(peer)
  local parts, size, head, tail = {}, 0, "", ""

  local function add(part)
    size = size + #part
    head, tail = (head .. part:sub(1, END_BYTES)):sub(1, END_BYTES), (tail .. part:sub(-END_BYTES)):sub(-END_BYTES)
    if size > jsonrpc.MAX_MESSAGE_BYTES or not system.has_memory(size) then
      parts = nil
    elseif parts then
      table.insert(parts, part)
    end
  end

  ---@return string? line
  local function end_line()
    local joined, line = false, nil
    if parts then
      joined, line = pcall(table.concat, parts)
    end
    local ends, whole_size = head .. tail, size
    parts, size, head, tail = {}, 0, "", ""
    if joined then
      return line
    end
    peer:refuse(ends, whole_size)
  end

  return function(block)
    local from = 1
    while from <= #block do
      local feed = block:find("\n", from, true)
      local line = block:sub(from, (feed or 0) - 1) ---@type string?
      if not feed then
        return add(line)
      elseif size > 0 then
        add(line)
        line = end_line()
      end
      from = feed + 1
      if line and line:find("%S") then
        peer:receive(line)
      end
    end
  end
end

---Writes to stdout without blocking the loop, so that timeouts and signals work while a client is not reading.
---@class pinsh.StdoutWriter
---@field peer? pinsh.Peer to hold back while the client is behind
---@field private pipe? any absent when stdout is a file or a terminal
---@field private gone pinsh.Event
---@field private sent integer bytes
local Output = {}
Output.__index = Output

---@param gone pinsh.Event fired when the client has closed its end, or has hung
---@return pinsh.StdoutWriter
function Output.open(gone)
  local pipe = uv.guess_handle(terminal.STDOUT) == "pipe" and uv.new_pipe()
  return setmetatable({ pipe = pipe and pipe:open(terminal.STDOUT) and pipe or nil, gone = gone, sent = 0 }, Output)
end

---@private
---@return integer
function Output:unread()
  return self.pipe and self.pipe:get_write_queue_size() or 0
end

---Waits while the client reads.
---@async
---@param bytes integer how many may stay unread
---@param patience_ms integer
---@param cancel? pinsh.Event
---@return boolean caught_up false when it read nothing for `patience_ms`
function Output:wait_until_unread(bytes, patience_ms, cancel)
  local read, deadline = nil, 0
  while self:unread() > bytes and not (cancel and cancel.fired) do
    if read ~= self.sent - self:unread() then
      read, deadline = self.sent - self:unread(), uv.now() + patience_ms
    elseif uv.now() > deadline then
      return false
    end
    async.sleep(LOOK_EVERY_MS)
  end
  return true
end

---@private
---@async
---@param peer pinsh.Peer
function Output:hold_back(peer)
  peer.holding = true
  if not self:wait_until_unread(MAX_UNREAD_BYTES // 2, HUNG_AFTER_MS, self.gone) then
    terminal.warn(("the client has stopped reading, %d MiB behind; shutting down"):format(self:unread() >> 20))
    self.gone:fire()
  elseif not self.gone.fired then
    peer:stop_holding()
  end
end

---@param line string
function Output:send(line)
  local written
  if self.pipe then
    self.sent = self.sent + #line + 1
    written = self.pipe:write({ line, "\n" }, function(problem)
      return problem and self.gone:fire()
    end)
  else
    written = fs.write_all(terminal.STDOUT, line .. "\n")
  end
  if not written then
    self.gone:fire()
  elseif self:unread() > MAX_UNREAD_BYTES and not self.peer.holding then
    async.spawn(self.hold_back, self, self.peer)
  end
end

---@async
---@param peer pinsh.Peer
---@param ended pinsh.Event
local function end_after_grace(peer, ended)
  local _ <close> = async.after(GRACE_AFTER_INPUT_MS, function()
    ended:fire()
  end)
  peer:settle(ended)
  ended:fire()
end

---Runs until stdin closes or the process is told to end, then closes the server.
---@async
---@param open fun(send: fun(line: string)): pinsh.Server
function stdio.serve(open)
  local ended = async.event()
  local _ <close> = terminal.on_termination(ended)
  local output = Output.open(ended)
  local server = open(function(line)
    output:send(line)
  end)
  output.peer = server.peer
  async.on_fault(function(fault)
    server.peer:on_fault(fault)
    terminal.warn(fault)
  end)
  local read = line_reader(server.peer)
  local reader = assert(system.read_input(function(block)
    read(block or "\n")
    if not block then
      async.spawn(end_after_grace, server.peer, ended)
    end
  end))
  ended:wait()
  reader:stop()
  async.sleep(0) -- the event may have fired in the middle of a request's own work
  server:close()
  if not output:wait_until_unread(0, LAST_FLUSH_MS) then
    os.exit(true) -- on Windows nothing else ends a blocked write, and closing the loop would wait for it
  end
end

return stdio
