-- The other end of a pinsh that speaks JSON-RPC on stdio. It ends with the spec.
local core = require("pinsh.core.process")
local env = require("pinsh.env")
local json = require("pinsh.json")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")

local Peer = {}
Peer.__index = Peer

function Peer:post(message)
  message.jsonrpc = "2.0"
  self.child:write(json.encode(message) .. "\n")
end

--- Sends a request, and gives its id.
function Peer:send(method, params)
  self.last_id = self.last_id + 1
  self:post({ id = self.last_id, method = method, params = params })
  return self.last_id
end

--- Waits for the answer to a request, and gives its result, or nil and its error.
function Peer:answer(id)
  local answer = program.eventually(function()
    return self.answers[id]
  end, "an answer")
  self.answers[id] = nil
  return answer.result, answer.error
end

function Peer:request(method, params)
  return self:answer(self:send(method, params))
end

--- Waits for the engine to end, and gives its exit code.
function Peer:exit_code()
  return program.eventually(function()
    return self.code
  end, "the engine's end")
end

local function receive(peer, message)
  if message[1] then
    peer.answers.batch = { result = message }
    return
  elseif not message.method then
    peer.answers[message.id or "no id"] = message
    return
  end
  table.insert(peer.asked, message)
  local reply = peer.replies[message.method] and peer.replies[message.method](message.params)
  if reply then
    reply.id = message.id
    peer:post(reply)
  end
end

--- Starts argv. `peer.replies[method]` answers its requests with {result} or {error}, and `peer.asked` lists them.
--- Whatever is in `peer.stderr` at the end fails the spec.
return function(argv, cwd)
  local peer = setmetatable({ last_id = 0, answers = {}, asked = {}, replies = {}, stderr = "" }, Peer)
  local unread = {}
  peer.child = assert(core.start({
    argv = argv,
    cwd = cwd,
    env = env.lines(env.with()),
    stdout = function(block)
      local from = 1
      for feed in block:gmatch("()\n") do
        local line = table.concat(unread) .. block:sub(from, feed)
        unread, from = {}, feed + 1
        receive(peer, assert(json.decode(line)))
      end
      table.insert(unread, block:sub(from))
    end,
    stderr = function(block)
      peer.stderr = peer.stderr .. block
    end,
    on_exit = function(code)
      peer.code = code
    end,
  }))
  scratch.defer(function()
    if not peer.code then
      peer.child:end_input()
    end
    peer:exit_code()
    peer.child:close()
    assert(peer.stderr == "", peer.stderr)
  end)
  return peer
end
