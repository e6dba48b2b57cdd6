-- pinsh doctor: reads the command line, hands it to the doctor's tool with the terminal, and prints the answer.
local async = require("pinsh.async")
local document = require("pinsh.document")
local errors = require("pinsh.errors")
local json = require("pinsh.json")
local prompt = require("pinsh.front.cli.prompt")
local screen = require("pinsh.front.cli.screen")
local system = require("pinsh.core.system")
local terminal = require("pinsh.front.cli.terminal")
local tools = require("pinsh.tools")
local uv = require("luv")

-- Each verb, with those of OPTIONS that it takes. Any other first word is a check's id or a group.
local VERBS = {
  list = { strict = true },
  explain = { out = true, record = true, replay = true, strict = true },
  diff = {},
  fix = { out = true, preview = true, approve = true },
  undo = { preview = true, approve = true },
}
local OPTIONS = { "out", "record", "replay", "strict", "preview", "approve" }

local KEPT_OUTPUT = 4 << 20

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
       COMMAND 2>&1 | pinsh doctor explain  find the cause of a failure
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
  parser:flag("--strict", "Also exit 1 when a check is broken, does not load or times out.")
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

---What is piped in. Only the end of a long output is kept, as that is where a command says why it failed.
---@async
---@param cancel pinsh.Event
---@return string
local function read_output(cancel)
  local blocks, size, ended = {}, 0, async.event()
  local _ <close> = assert(system.read_input(function(block)
    if not block then
      return ended:fire()
    end
    table.insert(blocks, block)
    size = size + #block
    while size > KEPT_OUTPUT and #blocks > 2 do
      size = size - #table.remove(blocks, 2) -- the first may name the encoding
    end
  end))
  ended:wait(nil, cancel)
  return (document.decode(table.concat(blocks)))
end

---@async
---@param args table
---@param options pinsh.EngineOptions
---@param cancel pinsh.Event
---@return pinsh.CommandResult
local function ask_doctor(args, options, cancel)
  local verb = VERBS[args.words[1]] and table.remove(args.words, 1) or "check"
  local request = { verb = verb, words = args.words, style = screen.style(), status = screen.status_line() }
  local takes = VERBS[verb] or VERBS.explain -- a run of checks takes the same options as explain
  for _, option in ipairs(OPTIONS) do
    if args[option] and not takes[option] then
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
  if verb == "explain" and #args.words <= 1 then
    if args.words[1] == "-" or not args.words[1] and uv.guess_handle(0) ~= "tty" then
      args.words[1] = read_output(cancel)
    end
  end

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
