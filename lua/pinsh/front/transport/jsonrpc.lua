-- One end of a JSON-RPC 2.0 connection. Each request runs as a task of its own and gets exactly one answer.
local async = require("pinsh.async")
local errors = require("pinsh.errors")
local json = require("pinsh.json")
local memory = require("pinsh.front.transport.memory")

-- END_BYTES is enough of each end of a message to find its id.
local jsonrpc = { MAX_MESSAGE_BYTES = 32 << 20, END_BYTES = 200 }

-- Any other coded error is answered as -32000. Our own code is always in `error.data.code`.
local NUMBERS = {
  PARSE_ERROR = -32700,
  INVALID_REQUEST = -32600,
  UNKNOWN_METHOD = -32601,
  INVALID_PARAMS = -32602,
  UNKNOWN_TOOL = -32602,
  INTERNAL = -32603,
  UNSUPPORTED_PROTOCOL_VERSION = -32022,
}

local MAX_MESSAGE_ITEMS = 50000

-- From here on, reading a number as a double may change its last digits.
local INEXACT = 2 ^ 53

---@class pinsh.Request
---@field id? string|number absent in a notification
---@field cancel pinsh.Event
---@field silent? boolean set to send no answer

---@class pinsh.RunningRequest: pinsh.Request
---@field reply fun(line?: string) takes the answer, or nothing when there is to be none
---@field done? pinsh.Event made when somebody first waits for the answer

---@alias pinsh.Method async fun(params: table, request: pinsh.Request): table?

---@class pinsh.Peer
---@field no_id any the id of an error about a message whose own id cannot be read
---@field takes_batches? boolean
---@field holding? boolean new requests wait, as the other end is behind with reading
---@field private held pinsh.Event[] the turn of each request that waits, oldest first
---@field private methods table<string, pinsh.Method>
---@field private send fun(line?: string)
---@field private running table<string|number, pinsh.RunningRequest>
---@field private asked table<integer, fun(reply?: table)>
---@field private last_id integer
---@field private closed? boolean
local Peer = {}
Peer.__index = Peer

---@param methods table<string, pinsh.Method> for requests and notifications alike; one raises a coded error to fail
---@param send fun(line: string)
---@return pinsh.Peer
function jsonrpc.new(methods, send)
  local peer = { methods = methods, no_id = json.null, running = {}, held = {}, asked = {}, last_id = 0 }
  function peer.send(line)
    if line then
      memory.note_message(#line)
      send(line)
    end
  end
  return setmetatable(peer, Peer)
end

---Whether a value can be written back to name a request. `1e999` is read as infinity, which cannot.
---@param value any
---@return boolean
function jsonrpc.is_id(value)
  return type(value) == "string" or type(value) == "number" and math.abs(value) ~= math.huge
end

---@param message table
---@return string
local function encode(message)
  message.jsonrpc = "2.0"
  return json.encode(message)
end

---@private
---@param id any
---@param problem pinsh.Error
---@return string line
function Peer:failure(id, problem)
  local data = problem.data or {}
  data.code = problem.code
  local failure = { code = NUMBERS[problem.code] or -32000, message = problem.message, data = data }
  return encode({ id = jsonrpc.is_id(id) and id or self.no_id, error = failure })
end

---@param method string
---@param params? table
function Peer:notify(method, params)
  self.send(encode({ method = method, params = params }))
end

---Sends a request to the other end, and waits for its answer.
---@async
---@param method string
---@param params table
---@param cancel? pinsh.Event
---@return any result nil after an error, a cancellation or the end of the connection
---@return table? error the other end's, if it sent one
function Peer:request(method, params, cancel)
  if self.closed then
    return nil
  end
  self.last_id = self.last_id + 1
  local id, answered, reply = self.last_id, async.event(), {}
  self.asked[id] = function(message)
    reply = message or reply
    answered:fire()
  end
  self.send(encode({ id = id, method = method, params = params }))
  answered:wait(nil, cancel)
  self.asked[id] = nil
  return reply.result, reply.error
end

---Cancels a running request of the other end's.
---@param id any
---@param silent? boolean leave it unanswered
function Peer:cancel(id, silent)
  local request = self.running[id]
  if request then
    request.silent = silent
    request.cancel:fire()
  end
end

---@private
---@async
---@param message table
---@param request pinsh.Request
---@return table
function Peer:dispatch(message, request)
  local method, params = self.methods[message.method], message.params
  if not method then
    errors.raise("UNKNOWN_METHOD", "There is no method %s.", json.encode(message.method:sub(1, 100)))
  elseif json.type(params) == "null" then
    params = {}
  elseif json.type(params) ~= "object" then
    errors.raise("INVALID_PARAMS", "params must be an object.")
  end
  return method(params, request) or {}
end

---@private
---@async
---@param message table
---@param request pinsh.Request
---@return string? line
function Peer:answer(message, request)
  if self.holding then
    local turn = async.event()
    table.insert(self.held, turn)
    if not turn:wait(nil, request.cancel) then
      errors.raise("CANCELLED", "The request was cancelled before it began.")
    end
  end
  local result = self:dispatch(message, request)
  return not request.silent and encode({ id = request.id, result = result }) or nil
end

---Starts the requests that were held back, in their order.
function Peer:stop_holding()
  self.holding = false
  while self.held[1] and not self.holding do
    table.remove(self.held, 1):fire()
  end
end

---Ends a request, unless that has been done.
---@private
---@param request pinsh.RunningRequest
---@param line? string
function Peer:finish(request, line)
  if self.running[request.id] ~= request then
    return
  end
  self.running[request.id] = nil
  request.reply(not request.silent and line or nil)
  if request.done then
    request.done:fire()
  end
end

---@private
---@async
---@param message table
---@param reply fun(line?: string)
function Peer:serve(message, reply)
  local request = { id = message.id, cancel = async.event(), reply = reply }
  if request.id == nil then
    reply(nil)
    errors.try(self.dispatch, self, message, request)
    return
  end
  self.running[request.id] = request
  local ok, result = errors.try(self.answer, self, message, request)
  if not ok then
    result = self:failure(request.id, result)
  end
  self:finish(request, result)
end

---@private
---@param message any
---@param reply fun(line?: string) called once
function Peer:accept(message, reply)
  if json.type(message) ~= "object" then
    return reply(self:failure(nil, errors.new("INVALID_REQUEST", "A message must be one JSON object.")))
  end
  local id, problem = message.id, nil
  if message.method == nil and (message.result ~= nil or message.error ~= nil) then
    reply(nil)
    return self.asked[id] and self.asked[id](message)
  elseif type(message.method) ~= "string" or id ~= nil and not jsonrpc.is_id(id) then
    problem = "A request needs a string as its method, and a string or a finite number as its id."
  elseif self.running[id] then
    problem = "A request with this id is still running."
  end
  if problem then
    return reply(self:failure(id, errors.new("INVALID_REQUEST", problem)))
  end
  async.spawn(self.serve, self, message, reply)
end

---Answers a batch in one message, once its last request has ended.
---@private
---@param messages any[]
function Peer:accept_batch(messages)
  local answers, left = {}, #messages
  local function reply(line)
    left = left - 1
    if line then
      table.insert(answers, line)
    end
    if left == 0 and answers[1] then
      self.send("[" .. table.concat(answers, ",") .. "]")
    end
  end
  for _, message in ipairs(messages) do
    self:accept(message, reply)
  end
end

---The id of a request as it is written, where clients put it: before its params, or after them.
---@param line string
---@return any
local function written_id(line)
  local head = line:sub(1, jsonrpc.END_BYTES):match("^%s*({[^{[]*)") or ""
  local tail = line:sub(-jsonrpc.END_BYTES):match("[^]}]*}%s*$") or ""
  local pattern = '[{,]%s*"id"%s*:%s*([^,}]+)[,}]'
  local id = head:match(pattern) or head ~= "" and tail:match(pattern) or nil
  return id and (id:find("^%-?%d+%s*$") and tonumber(id) or json.decode(id))
end

---Answers a message that cannot be read whole. Without its id, the client would wait until its own time limit.
---@param ends string the message, or just its beginning and its end
---@param size integer of the whole message
function Peer:refuse(ends, size)
  local problem = errors.new("OUT_OF_MEMORY", ("There is no memory for a message of %d bytes."):format(size))
  if size > jsonrpc.MAX_MESSAGE_BYTES then
    local limit = ("The message is over the limit of %d MiB."):format(jsonrpc.MAX_MESSAGE_BYTES >> 20)
    problem = errors.new("INVALID_REQUEST", limit)
  end
  memory.note_message(size)
  self.send(self:failure(written_id(ends), problem))
end

---@param line string one message
function Peer:receive(line)
  if #line > jsonrpc.MAX_MESSAGE_BYTES or not memory.can_serve(#line) then
    return self:refuse(line, #line)
  end
  memory.note_message(#line)
  local message, problem = json.decode(line, MAX_MESSAGE_ITEMS)
  if problem then
    -- A client's own JSON writer can produce these, and the client then waits for an answer with its id.
    local well_formed = problem:find("over %d") or problem:find("unicode escape") or problem:find("memory")
    local unreadable = errors.new("PARSE_ERROR", "The message cannot be read as JSON: " .. problem)
    return self.send(self:failure(well_formed and written_id(line), unreadable))
  elseif self.takes_batches and json.type(message) == "array" and message[1] ~= nil then
    return self:accept_batch(message)
  end
  local id = type(message) == "table" and message.id
  if type(id) == "number" and math.abs(id + 0.0) >= INEXACT then
    local exact = written_id(line)
    message.id = type(exact) == "number" and exact + 0.0 == id and exact or id
  end
  self:accept(message, self.send)
end

---@private
---@return pinsh.RunningRequest[]
function Peer:running_now()
  local requests = {}
  for _, request in pairs(self.running) do
    table.insert(requests, request)
  end
  return requests
end

---Takes an error that nothing caught. When memory ran out, any request may have lost what it waits for, so all fail.
---@param fault string
function Peer:on_fault(fault)
  if not errors.is_out_of_memory(fault) then
    return
  end
  collectgarbage()
  for _, request in ipairs(self:running_now()) do
    self:finish(request, self:failure(request.id, errors.out_of_memory()))
    request.cancel:fire()
  end
end

---Waits until no request is running, or until `deadline` fires.
---@async
---@param deadline? pinsh.Event
function Peer:settle(deadline)
  while next(self.running) and not (deadline and deadline.fired) do
    local request = select(2, next(self.running))
    request.done = request.done or async.event()
    request.done:wait(nil, deadline)
  end
end

---Gives up on answers from the other end, cancels the running requests, and waits until each has been answered.
---@async
function Peer:close()
  self.closed = true
  for _, request in ipairs(self:running_now()) do
    request.cancel:fire()
  end
  while next(self.asked) do
    select(2, next(self.asked))()
  end
  self:settle()
end

return jsonrpc
