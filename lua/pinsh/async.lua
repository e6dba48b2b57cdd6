-- Coroutines over luv, so that asynchronous code reads top to bottom. A task is a coroutine started by `spawn`.
local errors = require("pinsh.errors")
local system = require("pinsh.core.system")
local uv = require("luv")

local async = {}

---@type fun(problem: string)
local report_fault = function() end

---Sets who hears of an error that no task or callback caught.
---@param handler fun(problem: string)
function async.on_fault(handler)
  report_fault = handler
  system.on_fault(handler)
end

---@param task thread
local function step(task, ...)
  local ok, problem = coroutine.resume(task, ...)
  if not ok then
    report_fault(debug.traceback(task, tostring(problem)))
    coroutine.close(task)
  end
end

---Starts a task, and returns when it first waits.
---@param action async fun(...)
function async.spawn(action, ...)
  step(coroutine.create(action), ...)
end

---Suspends the task until `resume` is called, and returns its arguments. Calls after the first are ignored.
---@async
---@param start fun(resume: fun(...))
---@return any ...
function async.wait(start)
  local task = coroutine.running()
  local results, suspended
  start(function(...)
    if not results then
      results = table.pack(...)
      if suspended then
        step(task)
      end
    end
  end)
  if not results then
    suspended = true
    coroutine.yield()
  end
  return table.unpack(results, 1, results.n)
end

---@class pinsh.Stopper a function that also runs when a `<close>` variable that holds it goes out of scope
---@overload fun()

local function invoke(stopper)
  stopper[1]()
end
local Stopper = { __call = invoke, __close = invoke }

---@param stop fun()
---@return pinsh.Stopper
function async.stopper(stop)
  return setmetatable({ stop }, Stopper) --[[@as pinsh.Stopper]]
end

---Calls `action` after `ms`, and then `every` so many ms if given, until it is stopped.
---@param ms integer
---@param action fun()
---@param every? integer
---@return pinsh.Stopper
function async.after(ms, action, every)
  local timer = assert(uv.new_timer())
  local open = true
  local stop = async.stopper(function()
    if open then
      open = false
      timer:close()
    end
  end)
  uv.update_time()
  timer:start(ms, every or 0, function()
    if not every then
      stop()
    end
    action()
  end)
  return stop
end

---@async
---@param ms integer
function async.sleep(ms)
  async.wait(function(resume)
    async.after(ms, resume)
  end)
end

---Sleeps for code that runs both in tasks and outside any. In a task, the others run meanwhile.
---@param ms integer
function async.pause(ms)
  if coroutine.isyieldable() then
    async.sleep(ms) ---@diagnostic disable-line: await-in-sync
  else
    uv.sleep(ms)
  end
end

---Runs `action` on every item at once, and returns the results in order. The first error is raised once all end.
---@async
---@generic T, R
---@param items T[]
---@param action async fun(item: T, index: integer): R?
---@return R[]
function async.map(items, action)
  local results, left, failure = {}, #items, nil
  if left > 0 then
    async.wait(function(resume)
      for index, item in ipairs(items) do
        async.spawn(function()
          local ok, result = errors.try(action, item, index)
          results[index], left = result, left - 1
          failure = failure or not ok and result
          if left == 0 then
            resume()
          end
        end)
      end
    end)
  end
  if failure then
    error(failure)
  end
  return results
end

---Makes one run of `action` serve every task that asks during it. They go on in the order in which they asked.
---@param action fun()
---@return fun() ask raises what `action` raised
function async.shared(action)
  local waiting = {}
  local function run()
    local ok, problem = errors.try(action)
    local served = waiting
    waiting = {}
    for _, resume in ipairs(served) do
      resume(ok, problem)
    end
  end
  return function()
    if not coroutine.isyieldable() then
      return action()
    end
    local ok, problem = async.wait(function(resume) ---@diagnostic disable-line: await-in-sync
      table.insert(waiting, resume)
      if #waiting == 1 then
        async.spawn(run)
      end
    end)
    if not ok then
      error(problem)
    end
  end
end

---Runs a task from outside any, turning the loop until it ends. For a program's main function, and for specs.
---@param action async fun(...): any
---@return any ...
function async.run(action, ...)
  local results
  async.spawn(function(...)
    results = table.pack(errors.try(action, ...))
  end, ...)
  while not results do
    assert(uv.run("once") or results, "the task waits for something that cannot happen")
  end
  uv.run("nowait") -- luv crashes at exit over a handle that is still closing
  if not results[1] then
    error(results[2], 0)
  end
  return table.unpack(results, 2, results.n)
end

---Something that happens once, such as a cancellation or the end of a job.
---@class pinsh.Event
---@field fired boolean
---@field private listeners table<fun(), true>
local Event = {}
Event.__index = Event

---@return pinsh.Event
function async.event()
  return setmetatable({ fired = false, listeners = {} }, Event)
end

function Event:fire()
  self.fired = true
  local listener = next(self.listeners)
  while listener do
    self.listeners[listener] = nil
    listener()
    listener = next(self.listeners) -- afresh, as a listener may stop or add others
  end
end

---Calls `listener` when the event fires, or now if it has, unless stopped first.
---@param listener fun()
---@return pinsh.Stopper
function Event:on(listener)
  self.listeners[listener] = true
  if self.fired then
    self:fire()
  end
  return async.stopper(function()
    self.listeners[listener] = nil
  end)
end

---Waits for the event, but no longer than `ms` or until `cancel` fires.
---@async
---@param ms? integer
---@param cancel? pinsh.Event
---@return boolean fired
function Event:wait(ms, cancel)
  if not self.fired then
    local wake
    local function on_wake()
      return wake and wake()
    end
    local _ <close> = self:on(on_wake)
    local _ <close> = cancel and cancel:on(on_wake)
    local _ <close> = ms and async.after(ms, on_wake)
    if not (cancel and cancel.fired) then
      async.wait(function(resume)
        wake = resume
      end)
    end
  end
  return self.fired
end

return async
