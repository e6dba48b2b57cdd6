-- pinsh exec: each -c is one call in one shell.
local async = require("pinsh.async")
local errors = require("pinsh.errors")
local json = require("pinsh.json")
local path = require("pinsh.path")
local terminal = require("pinsh.front.cli.terminal")
local tools = require("pinsh.tools")

---@type pinsh.Command
return {
  declare = function(parser)
    parser
      :option("-c", "A command. Give several to run them in turn; the exit code is the last one's.")
      :argname("CMD")
      :target("commands")
      :count("+")
    parser:flag("--json", "Print one result a line. The spill files that they name are kept for a day.")
    parser:option("--timeout-ms", "The time limit of each command, up to the configured one."):argname("N")
  end,

  ---@async
  run = function(args, options)
    local timeout = args.timeout_ms and math.tointeger(tonumber(args.timeout_ms))
    if args.timeout_ms and not (timeout and timeout > 0) then
      errors.raise("USAGE", "--timeout-ms must be a whole number above 0")
    end
    options.keep_spills = args.json
    local engine, cancel, code = tools.new(options), async.event(), 0
    local _ <close> = terminal.on_termination(cancel)
    local ok, problem = errors.try(function()
      for _, command in ipairs(args.commands) do
        local value = engine:call("win_bash", {
          arguments = { command = command, timeoutMs = timeout },
          session = "exec",
          cwd = path.resolve("."),
          sandbox_mode = args.sandbox_mode,
          cancel = cancel,
          copy_to = not args.json and { terminal.STDOUT, terminal.STDERR } or nil,
        }).value
        code = value.exitCode
        if args.json then
          terminal.print(json.encode(value))
        end
        for _, notice in ipairs(args.json and {} or value.notices) do
          terminal.warn(notice)
        end
        if cancel.fired then
          break
        end
      end
    end)
    engine:close()
    return ok and code or error(problem)
  end,
}
