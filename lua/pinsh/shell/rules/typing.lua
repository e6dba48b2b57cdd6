-- Guards the lines that are typed to a shell on a terminal. A line is judged when its Enter is typed.
local cases = require("pinsh.shell.rules.case")
local guard = require("pinsh.shell.rules.guard")
local requests = require("pinsh.shell.request")

local typing = {}

-- How many earlier lines are traced again, for their variables and their `cd`.
local MAX_EARLIER_LINES = 200

local MAX_UNFINISHED_BYTES = 64 << 10

local KEYS = { enter = "\n", backspace = "\127", ["ctrl-c"] = "\3" }

---@class pinsh.TypedLines
---@field line string typed so far
---@field unfinished string whole lines of a command that goes on, such as a loop
---@field earlier string[]
---@field shells string[] the dialect of each shell that was started and not left, the innermost last

---@param line string
---@param typed string
---@return string lines that Enter has sent
---@return string rest
---@return boolean? interrupted by Ctrl+C, which drops an unfinished command
local function edit(line, typed)
  local sent, parts, interrupted = {}, { line }, nil
  for plain, control in typed:gsub("\r\n?", "\n"):gmatch("([^\n\3\8\21\127]*)(.?)") do
    table.insert(parts, plain)
    if control == "\n" then
      table.insert(sent, table.concat(parts) .. "\n")
      parts = {}
    elseif control == "\3" or control == "\21" then
      parts, interrupted = {}, interrupted or control == "\3" and not sent[1]
    elseif control ~= "" then
      while parts[2] and parts[#parts] == "" do
        table.remove(parts)
      end
      parts[#parts] = parts[#parts]:sub(1, (utf8.offset(parts[#parts], -1) or 1) - 1)
    end
  end
  return table.concat(sent), table.concat(parts), interrupted
end

---@param job pinsh.Case
---@return pinsh.TypedLines
local function new_typing(job)
  local earlier = job:earlier()
  table.insert(earlier, job.request.command)
  return { line = "", unfinished = "", earlier = earlier, shells = { job:trace().prompt } }
end

---@param job pinsh.Case
---@param state pinsh.TypedLines
---@param text string
---@return pinsh.Case
local function case_of(job, state, text)
  local dialect = state.shells[#state.shells]
  return cases.new(job.catalog:load(), {
    request = requests.new((text:gsub("\0", ""))),
    cwd = job.cwd,
    workspace = job.workspace,
    state = job.state,
    program = job.program,
    jobs = job.jobs,
    typed = { earlier = state.earlier, text = text, dialect = dialect ~= "bash" and dialect or nil },
  })
end

---@param state pinsh.TypedLines
---@param case pinsh.Case of lines that the shell has been sent
local function remember(state, case)
  local text, is_bash = case.request.command, not case.typed.dialect
  state.unfinished = is_bash and not case.request.script.complete and #text <= MAX_UNFINISHED_BYTES and text or ""
  if is_bash and state.unfinished == "" then
    table.insert(state.earlier, text)
    if #state.earlier > MAX_EARLIER_LINES then
      table.remove(state.earlier, 1)
    end
  end
  if text:find("^%s*exit%s*$") and state.shells[2] then
    table.remove(state.shells)
  end
  table.insert(state.shells, case:trace().prompt)
end

---Returns if the text and the keys may be typed, and raises otherwise.
---@async
---@param job pinsh.Case of the command that the terminal runs
---@param call pinsh.Call
---@param action pinsh.Action
function typing.admit(job, call, action)
  job.typing = job.typing or new_typing(job)
  local state, typed = assert(job.typing), { action.typed or "" }
  for _, key in ipairs(action.keys or {}) do
    table.insert(typed, KEYS[key])
  end
  local sent, rest, interrupted = edit(state.line, table.concat(typed))
  local unfinished = interrupted and "" or state.unfinished
  local case = state.shells[1] and sent ~= "" and case_of(job, state, unfinished .. sent) or nil
  if case and unfinished ~= "" then
    -- The earlier lines may have been a syntax error, or for another program, so that these stand alone.
    local alone = case_of(job, state, sent)
    case = guard.judge(alone, call.permissions).decision ~= "allow" and alone or case
  end
  action.typed = case and case.request.command .. rest or action.typed
  guard.enforce(case, call, action)
  state.line, state.unfinished = state.shells[1] and rest or "", unfinished
  if case then
    remember(state, case)
  end
end

return typing
