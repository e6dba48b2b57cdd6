-- One running session shell, and the exchange of a call for its frame.
local async = require("pinsh.async")
local checkpoint = require("pinsh.shell.checkpoint")
local launch = require("pinsh.shell.launch")
local platform = require("pinsh.shell.platform")
local stream = require("pinsh.shell.stream")
local uv = require("luv")
local wrapper = require("pinsh.shell.wrapper")

local bash = {}

local MARKER = "\30"
local CHECKPOINT_WAIT_MS = 2000

---@class pinsh.Exchange
---@field streams pinsh.Stream[]
---@field done pinsh.Event
---@field status? integer with `cwd`, when the shell has reported and lives on
---@field cwd? string

---@class pinsh.Bash
---@field exit_code? integer once it has ended
---@field inherited table<string, string> its environment
---@field stamps string[] of the last two calls that it finished, the newest first
---@field relay? pinsh.Relay
---@field package folder pinsh.Folder
---@field package child pinsh.core.Process
---@field package captures pinsh.core.Capture[]
---@field package running? pinsh.Exchange
---@field package calls integer
local Bash = {}
Bash.__index = Bash

---@param program string
---@param config pinsh.ShellConfig
---@param folder pinsh.Folder which holds the wrapper's scripts
---@param cwd string
---@return pinsh.Bash
function bash.start(program, config, folder, cwd)
  local self = setmetatable({ folder = folder, captures = {}, stamps = {}, calls = 0 }, Bash)
  for index, name in ipairs(stream.NAMES) do
    self.captures[index] = stream.capture(config, name, function()
      local running = self.running and self.running.streams[index]
      if running and running.capture == self.captures[index] then
        running:save()
      end
    end)
  end
  self.relay = platform.relay(folder, { 31, 32 })
  self.child, self.inherited = launch({
    relay = self.relay,
    bash = program,
    env = config.env,
    folder = folder,
    cwd = cwd,
    stdout = self.captures[1],
    stderr = self.captures[2],
    on_exit = function(code)
      if not self.exit_code then
        self.child:drain() -- what a relay passed on after the shell's end
      end
      self:close(code)
    end,
  })
  self.child:write(wrapper.source(folder.path .. "/start.bash"))
  return self
end

---@package
function Bash:end_exchange()
  local exchange = self.running
  if exchange then
    for _, output in ipairs(exchange.streams) do
      output:finish()
    end
    self.running = nil
    exchange.done:fire()
  end
end

---Ends the shell with its whole tree, now.
---@param code integer
function Bash:close(code)
  if not self.exit_code then
    self.exit_code = code
    self.child:close()
    self:end_exchange()
  end
end

---Ends the shell, keeping its output so far and the state that the previous call left.
---@async
---@param code integer
function Bash:interrupt(code)
  -- The checkpoint is written after the answer, so a prompt cancellation could tear it.
  local deadline = uv.now() + CHECKPOINT_WAIT_MS
  while not self.exit_code and self.stamps[1] and uv.now() < deadline do
    if checkpoint.read(self.folder, self.stamps[1]) then
      break
    end
    async.sleep(2)
  end
  if not self.exit_code then
    self.child:kill()
    self.child:drain()
    self:close(code)
  end
end

---Gives what has arrived since the last call ended.
---@return pinsh.Stream[]
function Bash:take_late_output()
  if not self.exit_code then
    self.child:drain()
  end
  local late = {}
  for index, name in ipairs(stream.NAMES) do
    if self.captures[index]:sizes() > 0 then
      late[#late + 1] = stream.new(name, self.captures[index])
      late[#late]:finish()
    end
  end
  return late
end

---Sends lines to the shell. The exchange is done at both markers or at the shell's end, never at the end of a pipe,
---which a child may hold open.
---@param lines string
---@param spills? pinsh.Spills
---@return pinsh.Exchange
function Bash:send(lines, spills)
  self.calls = self.calls + 1
  local stamp = (")%012x%d"):format(("I6"):unpack(assert(uv.random(6))), self.calls % 2)
  local exchange, status, cwd = { streams = {}, done = async.event() }, nil, nil
  local open = #stream.NAMES
  for index, name in ipairs(stream.NAMES) do
    local output = stream.new(name, self.captures[index], spills)
    exchange.streams[index] = output
    output.capture:expect(MARKER .. stamp, function(trailer)
      output:finish()
      if name == "stdout" then
        status, cwd = trailer:match("^(%d+) (.-)\n?$")
      end
      open = open - 1
      if open == 0 then
        exchange.status, exchange.cwd = math.tointeger(tonumber(status)) or 1, cwd
        self.stamps = { stamp, self.stamps[1] }
        -- Not from inside this callback: the next call would take the rest of this read for its own output.
        async.after(0, function()
          self:end_exchange()
        end)
      end
    end)
  end
  self.running = exchange
  self.child:write(lines .. wrapper.ending(stamp))
  return exchange
end

return bash
