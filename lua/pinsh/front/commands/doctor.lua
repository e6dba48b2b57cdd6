-- pinsh doctor: reads the command line, hands it to the doctor's tool with the terminal, and prints the answer.
local async = require("pinsh.async")
local errors = require("pinsh.errors")
local json = require("pinsh.json")
local prompt = require("pinsh.front.prompt")
local screen = require("pinsh.front.screen")
local system = require("pinsh.core.system")
local terminal = require("pinsh.front.terminal")
local tools = require("pinsh.tools")

-- Each verb, with those of OPTIONS that it takes. Any other first word is a check's id or a group.
local VERBS = {
  list = {},
  explain = { out = true, record = true, replay = true },
  diff = {},
  fix = { out = true, preview = true, approve = true },
  undo = { preview = true, approve = true },
}
local OPTIONS = { "out", "record", "replay", "preview", "approve" }

local WRONG_USAGE = {
  E_BAD_RECORDING = true,
  E_BAD_REPORT = true,
  E_EXPLAIN_NEEDS_INPUT = true,
  E_OUT_OUTSIDE_WORKSPACE = true,
  E_UNKNOWN_CHECK = true,
  INVALID_ARGS = true,
}

local USAGE = [[
Usage: pinsh doctor [ID_OR_GROUP]...        run all checks, or those named
       pinsh doctor list                    name the checks
       pinsh doctor explain ID_OR_PATH      show one check, or judge a write
       pinsh doctor diff OLD.json NEW.json  compare two reports
       pinsh doctor fix ID                  apply a check's fix, if you agree
       pinsh doctor undo ID                 take that fix back]]

local command = {}

function command.declare(parser)
  parser:usage(USAGE)
  parser:argument("words"):args("*"):hidden(true)
  parser:flag("--json", "Print JSON.")
  parser:option("--catalog", "A folder of checks that add to the others, or replace them."):argname("DIR"):count("*")
  parser:option("--workspace", "The folder to check, instead of the current one."):argname("DIR")
  parser:option("--out", "Write a Markdown report in the workspace, and a .json twin beside it."):argname("FILE")
  parser:flag("--offline", "Make no connection.")
  parser:option("--lang", "The language, instead of the locale's."):choices({ "en", "zh" })
  parser:mutex(
    parser:option("--record", "Save what the checks observed, with secrets redacted."):argname("FILE"),
    parser:option("--replay", "Judge a saved recording instead of this machine."):argname("FILE")
  )
  parser:mutex(
    parser:flag("--preview", "With fix or undo: show the plan and its digest, and change nothing."),
    parser
      :option("--approve", "With fix or undo: go ahead without asking, if this is the plan's digest.")
      :argname("DIGEST")
  )
  parser:flag("--delegated"):hidden(true)
end

---The line that the pinsh outside the host's sandbox sends. The end of stdin then cancels the run.
---@async
---@param cancel pinsh.Event
---@return string order
---@return pinsh.core.InputReader reader to be stopped after the run
local function read_order(cancel)
  local line, arrived = "", async.event()
  local reader = assert(system.read_input(function(block)
    line = line .. (block or "")
    if not block then
      cancel:fire()
    elseif block:find("\n") then
      arrived:fire()
    end
  end))
  arrived:wait(nil, cancel)
  return line, reader
end

---@async
---@param args table
---@param options pinsh.EngineOptions
---@param cancel pinsh.Event
---@return pinsh.CommandResult
local function ask_doctor(args, options, cancel)
  local verb = VERBS[args.words[1]] and table.remove(args.words, 1) or "check"
  local request = { verb = verb, words = args.words, style = screen.style(), status = screen.status_line() }
  for _, option in ipairs(OPTIONS) do
    if args[option] and not (VERBS[verb] or VERBS.explain)[option] then
      errors.raise("USAGE", "%s does not take --%s.", VERBS[verb] and verb or "A run of checks", option)
    end
    request[option] = args[option]
  end
  request.warn = terminal.warn
  ---@async
  function request.confirm(description, question)
    return prompt.confirm(description, question, cancel)
  end
  local reader
  if args.delegated then
    request.order, reader = read_order(cancel)
  end
  local _ <close> = reader

  local config = options.config.doctor
  config.lang, config.offline = args.lang or config.lang, args.offline or config.offline
  table.move(args.catalog, 1, #args.catalog, #config.catalogs + 1, config.catalogs)
  local doctor = tools.new(options):mount("dsh_env_doctor") --[[@as pinsh.Doctor]]
  return doctor:command({ cwd = args.workspace or ".", sandbox_mode = args.sandbox_mode, cancel = cancel }, request)
end

---@async
function command.run(args, options)
  local cancel = async.event()
  local _ <close> = terminal.on_termination(cancel)
  local ok, answer = errors.try(ask_doctor, args, options, cancel)
  if not ok then
    error(WRONG_USAGE[answer.code] and errors.new("USAGE", tostring(answer)) or answer)
  end
  terminal.print(args.json and json.encode(answer.value, true) or answer.text)
  return answer.failed and 1 or 0
end

return command
