-- pinsh doctor: reads the flags that all its verbs share, and runs one of front/doctor.
local async = require("pinsh.async")
local context = require("pinsh.doctor.context")
local errors = require("pinsh.errors")
local path = require("pinsh.path")
local terminal = require("pinsh.front.terminal")

---@alias pinsh.DoctorVerb async fun(run: pinsh.DoctorContext, words: string[], args: table): integer? the exit code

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
       pinsh doctor fix ID                  fix B.2, C.4, D.1 or E.3, if you agree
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

---@async
---@param args table
---@param engine pinsh.EngineOptions
---@param cancel pinsh.Event
---@return integer?
local function dispatch(args, engine, cancel)
  local run = context.new(engine, { cwd = args.workspace or ".", sandbox_mode = args.sandbox_mode, cancel = cancel })
  run.repair = require("pinsh.doctor.fix").command
  run.catalogs = require("pinsh.doctor.check.catalog").folders(engine)
  run.lang = args.lang or run.lang
  run.config.offline = args.offline or run.config.offline
  for _, folder in ipairs(args.catalog) do
    table.insert(run.catalogs, path.resolve(folder))
  end
  local verb = VERBS[args.words[1]] and table.remove(args.words, 1) or "check"
  for _, option in ipairs(OPTIONS) do
    if args[option] and not (VERBS[verb] or VERBS.explain)[option] then
      errors.raise("USAGE", "%s does not take --%s.", VERBS[verb] and verb or "A run of checks", option)
    end
  end
  return require("pinsh.front.doctor." .. verb)(run, args.words, args)
end

---@async
function command.run(args, engine)
  local cancel = async.event()
  local _ <close> = terminal.on_termination(cancel)
  local ok, result = errors.try(dispatch, args, engine, cancel)
  if not ok then
    error(WRONG_USAGE[result.code] and errors.new("USAGE", tostring(result)) or result)
  end
  return result
end

return command
