-- The library of a sandbox's own process (see core/sandbox.c): it loads scripts with only the pure parts of Lua, and
-- turns their calls to the host into messages. The engine, in process.lua, trusts none of them.
local wire = require("pinsh.script.wire")

local guest = {}

local INSTRUCTIONS_PER_REPORT = 5000000
local CHUNK_NAME = "=script"

-- All of the standard library that a script can name.
local PURE = "_VERSION assert error getmetatable ipairs math next pairs pcall rawequal rawget rawlen rawset select \z
  setmetatable string table tonumber tostring type utf8 xpcall"

local read, write ---@type fun(size: integer): string, fun(bytes: string)
-- Freed when a script fails, so that there is room to report even that memory ran out.
local reserve = { ("\0"):rep(1 << 16) } -- luacheck: ignore 241

---@param message table
function guest.send(message)
  write(wire.encode(message))
end

---@return any message
function guest.receive()
  return wire.decode(read(wire.size(read(wire.HEADER))))
end

---Takes the pipes that a sandbox's program is called with, and tells the engine that the process has started.
---@param read_exactly fun(size: integer): string
---@param write_all fun(bytes: string)
function guest.connect(read_exactly, write_all)
  read, write = read_exactly, write_all
  -- Any string leads to the string library, and a script must decide the same way twice.
  rawset(string, "dump", nil)
  rawset(math, "random", nil)
  rawset(math, "randomseed", nil)
  guest.send({ started = true })
end

---The line of the script's file that `thread` is on.
---@param thread thread
---@return integer?
local function line_of(thread)
  for level = 0, 50 do
    local ok, frame = pcall(debug.getinfo, thread, level, "Sl") -- it fails on a stack that has overflowed
    if not (ok and frame) then
      return nil
    elseif frame.source == CHUNK_NAME then
      return frame.currentline
    end
  end
end

---@param action function
---@return integer? line where it begins, unless a helper defines it
function guest.line_defined(action)
  local info = debug.getinfo(action, "S")
  return info.source == CHUNK_NAME and info.linedefined or nil
end

-- A script that is killed cannot say where it was, so a busy one says so now and then.
local function report_line()
  guest.send({ line = line_of((coroutine.running())) })
end

---Inside `map` the questions are handed up, so that those of all its threads leave together.
local function ask(questions)
  if coroutine.isyieldable() then
    return coroutine.yield(questions)
  end
  guest.send({ questions = questions })
  return guest.receive()
end

local function resume(thread, input)
  local ok, output = coroutine.resume(thread, input)
  if not ok then
    reserve[1] = nil
    guest.send({
      problem = type(output) == "string" and output:sub(1, 1000) or "it raised a " .. type(output),
      line = line_of(thread),
    })
    guest.receive() -- the engine ends this process
  end
  return output
end

---Calls `work` on every item, so that the host answers their calls side by side. An error ends the process.
---@generic T, R
---@param items T[]
---@param work fun(item: T): R
---@return R[]
function guest.map(items, work)
  local results, waiting = {}, {}
  for index, item in ipairs(items) do
    waiting[index] = { index = index, thread = coroutine.create(work), input = item }
    debug.sethook(waiting[index].thread, report_line, "", INSTRUCTIONS_PER_REPORT)
  end
  while true do
    local questions, askers = {}, {}
    for _, task in ipairs(waiting) do
      local output = resume(task.thread, task.input)
      if coroutine.status(task.thread) == "dead" then
        results[task.index] = output
      else
        task.first, task.last = #questions + 1, #questions + #output
        table.move(output, 1, #output, task.first, questions)
        askers[#askers + 1] = task
      end
    end
    if #askers == 0 then
      return results
    end
    local answers = ask(questions)
    for _, task in ipairs(askers) do
      task.input = table.move(answers, task.first, task.last, 1, {})
    end
    waiting = askers
  end
end

---A table of functions that the engine runs. Each gives a value, and perhaps a problem after it.
---@param name string what scripts call the table
---@param members string[]
---@return table
function guest.host(name, members)
  local host = {}
  for _, member in ipairs(members) do
    host[member] = function(...)
      if ... == host then
        error(("write %s.%s(...), with a dot"):format(name, member), 0)
      end
      local question = { member = member, args = { ... }, line = line_of((coroutine.running())) }
      wire.encode(question) -- what cannot be sent fails here, at the script's own line
      local answer = ask({ question })[1]
      if answer.problem == nil then
        return answer.value
      end
      return answer.value, answer.problem
    end
  end
  return host
end

---A script's `require`: runs a helper of its catalog once, as part of the script and with the same globals.
---@param globals table
---@return fun(module: string): any
local function new_require(globals)
  local loaded, loading = {}, {}
  return function(module)
    module = tostring(module)
    if loaded[module] == nil then
      if loading[module] then
        error(module .. " requires itself", 0)
      end
      guest.send({ helper = module })
      local helper = guest.receive()
      local chunk, problem = load(helper.source or error(helper.problem, 0), "=" .. helper.file, "t", globals)
      loading[module] = true
      loaded[module] = (chunk or error(problem, 0))() or true
    end
    return loaded[module]
  end
end

---Runs a script's file with globals of its own. Call it inside `map`.
---@param source string
---@param extra? table<string, any> more globals
---@return any returned
function guest.load(source, extra)
  local globals = extra or {}
  for name in PURE:gmatch("%S+") do
    globals[name] = _G[name]
  end
  globals._G, globals.require = globals, new_require(globals)
  local chunk, problem = load(source, CHUNK_NAME, "t", globals)
  return (chunk or error(problem, 0))()
end

return guest
