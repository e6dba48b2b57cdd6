-- The executable's main function: reads the command line and runs one of cli/commands.
local async = require("pinsh.async")
local config = require("pinsh.config")
local document = require("pinsh.document")
local errors = require("pinsh.errors")
local path = require("pinsh.path")
local sandbox_modes = require("pinsh.sandbox_modes")
local system = require("pinsh.core.system")
local terminal = require("pinsh.front.cli.terminal")
local uv = require("luv")

-- Only the command that runs is loaded, which keeps the start short.
local COMMANDS = {
  { "setup", "Register pinsh with Codex, Claude Code, Gemini CLI, Qwen Code or opencode." },
  { "doctor", "Find out what is broken on this machine, why, and what to type." },
  { "exec", "Run commands in one persistent, pinned bash." },
  { "mcp", "Serve the tools to an MCP client on stdio." },
  { "serve", "Serve many sessions to a host on stdio." },
  { "hook", "Tell pinsh which agent calls, and where. Claude Code runs this; setup registers it." },
  { "payload", "Show, verify or pin the bash that runs." },
  { "selftest", "Try the shell's promises on this machine, and print a table for a bug report." },
}

local USAGE_ERRORS = { USAGE = true, INVALID_CONFIG = true }
local MAX_CONFIG_BYTES = 1 << 20

---@class pinsh.Command
---@field declare fun(parser: table) adds the command's own arguments to an argparse parser
---@field run async fun(args: table, options: pinsh.EngineOptions): integer? gives the exit code; USAGE raised is 2

---@param chosen? string
---@return table parser
---@return pinsh.Command? command
local function new_parser(chosen)
  local parser = require("argparse")("pinsh", "A persistent, pinned bash and an environment doctor for coding agents.")
  local command
  parser:help_max_width(100):usage_max_width(100)
  parser:flag("--version", "Show the version and exit."):action(function()
    terminal.print("pinsh " .. system.version)
    os.exit(0, true)
  end)
  for _, entry in ipairs(COMMANDS) do
    local subparser = parser:command(entry[1], entry[2])
    if entry[1] == chosen then
      command = require("pinsh.front.cli.commands." .. chosen)
      command.declare(subparser)
      subparser:option("--config", "A JSON config file."):argname("FILE")
      subparser:option("--payload", "A payload folder to use instead of the installed one."):argname("DIR")
      subparser
        :option("--sandbox-mode", "The session's mode: " .. table.concat(sandbox_modes.CHOSEN, ", ") .. " (default).")
        :argname("MODE")
    end
  end
  return parser, command
end

---@param args table
---@return pinsh.EngineOptions
local function engine_options(args)
  local settings
  if args.config then
    local text, problem = document.text(args.config, MAX_CONFIG_BYTES)
    settings =
      config.parse(text or errors.raise("INVALID_CONFIG", "cannot read %s: %s", args.config, problem), args.config)
  end
  return {
    config = settings or config.check(),
    root = path.parent(path.parent(path.slashed(assert(uv.exepath())))),
    payload = args.payload and path.resolve(args.payload),
    log = terminal.warn,
  }
end

---@param mode? string
---@return string
local function check_mode(mode)
  for _, known in ipairs(sandbox_modes.ALL) do
    if (mode or sandbox_modes.FULL_ACCESS) == known then
      return known
    end
  end
  return errors.raise("USAGE", "--sandbox-mode must be one of %s", table.concat(sandbox_modes.CHOSEN, ", "))
end

---@param argv string[]
---@return pinsh.Command command
---@return table args
local function parse(argv)
  -- A client waits for a server's start, and loading the parser is a fifth of that.
  if #argv == 1 and (argv[1] == "mcp" or argv[1] == "serve") then
    return require("pinsh.front.cli.commands." .. argv[1]), {}
  end
  local parser, command = new_parser(argv[1])
  local parsed, args = parser:pparse(argv)
  if not (parsed and command) then
    errors.raise("USAGE", "%s\nSee: pinsh %s--help", args, command and argv[1] .. " " or "")
  end
  return assert(command), args
end

---@async
---@param argv string[]
---@return integer?
local function run(argv)
  local command, args = parse(argv)
  args.sandbox_mode = check_mode(args.sandbox_mode)
  return command.run(args, engine_options(args))
end

---@param argv string[]
---@return integer code
return function(argv)
  async.on_fault(terminal.warn)
  local ok, result = errors.try(async.run, run, argv)
  if ok then
    return result or 0
  end
  terminal.warn(result.code == "USAGE" and result.message or tostring(result))
  return USAGE_ERRORS[result.code] and 2 or 1
end
