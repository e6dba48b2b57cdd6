-- The program of a check's own process (see core/check_vm.c). It loads one check, hands it a Probe
-- whose calls go to the engine, and sends back what it concluded. The engine trusts none of it.
local quote = require("pinsh.doctor.quote")
local text = require("pinsh.doctor.text")
local wire = require("pinsh.doctor.check.wire")

local INSTRUCTIONS_PER_REPORT = 5000000

-- All of the standard library that a check's code can name: its pure parts.
local PURE = "_VERSION assert error getmetatable ipairs math next pairs pcall rawequal rawget rawlen rawset select \z
  setmetatable string table tonumber tostring type utf8 xpcall"

local read, write ---@type fun(size: integer): string, fun(bytes: string)
local job ---@type { source: string, lang: pinsh.Lang, platform: string, members: string[] }
-- Given up to report that memory ran out.
local reserve = { ("\0"):rep(1 << 16) } -- luacheck: ignore 241

local function send(message)
  write(wire.encode(message))
end

local function receive()
  return wire.decode(read(wire.size(read(wire.HEADER))))
end

---The line of the check's file that `thread` is on.
---@param thread thread
---@return integer?
local function line_of(thread)
  for level = 0, 50 do
    local ok, frame = pcall(debug.getinfo, thread, level, "Sl") -- it fails on a stack that has overflowed
    if not (ok and frame) then
      return nil
    elseif frame.source == "=check" then
      return frame.currentline
    end
  end
end

-- A check that is killed cannot say where it was, so a busy one says so now and then.
local function report_line()
  send({ line = line_of((coroutine.running())) })
end

---Inside `map` the questions are handed up, so that those of all its threads leave together.
local function ask(questions)
  if coroutine.isyieldable() then
    return coroutine.yield(questions)
  end
  send({ questions = questions })
  return receive()
end

local function resume(thread, input)
  local ok, output = coroutine.resume(thread, input)
  if not ok then
    reserve[1] = nil
    send({
      problem = type(output) == "string" and output:sub(1, 1000) or "it raised a " .. type(output),
      line = line_of(thread),
    })
    receive() -- the engine ends this process
  end
  return output
end

local function map(items, work)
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

---@return pinsh.Probe
local function new_probe()
  local probe = { map = map }
  function probe.quote(word)
    return quote.on(job.platform, word)
  end
  for _, member in ipairs(job.members) do
    probe[member] = function(...)
      if ... == probe then
        error(("write probe.%s(...), with a dot"):format(member), 0)
      end
      local question = { member = member, args = { ... }, line = line_of((coroutine.running())) }
      wire.encode(question) -- what cannot be sent fails here, at the check's own line
      local answer = ask({ question })[1]
      if answer.problem == nil then
        return answer.value
      end
      return answer.value, answer.problem
    end
  end
  return probe
end

---A check's `require`: runs a helper of its catalog once, as part of the check and with the same globals.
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
      send({ helper = module })
      local helper = receive()
      local chunk, problem = load(helper.source or error(helper.problem, 0), "=" .. helper.file, "t", globals)
      loading[module] = true
      loaded[module] = (chunk or error(problem, 0))() or true
    end
    return loaded[module]
  end
end

---@return table
local function new_globals()
  -- Any string leads to the string library, and a replay must judge the same way twice.
  rawset(string, "dump", nil)
  rawset(math, "random", nil)
  rawset(math, "randomseed", nil)
  local globals = {}
  for name in PURE:gmatch("%S+") do
    globals[name] = _G[name]
  end
  globals._G, globals.require = globals, new_require(globals)
  return globals
end

---A copy of `value` in which the fields that hold texts are strings.
local function worded(value, ...)
  local copy = {}
  for key, item in pairs(value) do
    copy[key] = item
  end
  for _, key in ipairs({ ... }) do
    copy[key] = copy[key] and text.render(copy[key], job.lang)
  end
  return copy
end

local function run_check()
  local chunk, problem = load(job.source, "=check", "t", new_globals())
  local check = chunk and chunk()
  if type(check) ~= "table" or type(check.run) ~= "function" then
    error(problem or "the file must return a table with a `run` function", 0)
  end
  local run, declaration = check.run, worded(check, "title", "about")
  local shape = debug.getinfo(run, "Su")
  local line = shape.source == "=check" and shape.linedefined or nil
  declaration.run = nil
  send({ declaration = declaration, takes_options = shape.nparams > 1 or shape.isvararg })
  local options = receive()
  send({ line = line })

  local finding = run(new_probe(), options)
  send({ line = line })
  if type(finding) ~= "table" then
    error("`run` must return a table with a verdict and a detail", 0)
  end
  finding = worded(finding, "detail")
  finding.fix = type(finding.fix) == "table" and worded(finding.fix, "note") or finding.fix
  send({ finding = finding })
end

return function(read_exactly, write_all)
  read, write = read_exactly, write_all
  job = receive()
  map({ true }, run_check)
end
