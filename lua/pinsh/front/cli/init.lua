-- The executable's main function: reads the command line and runs one of cli/commands.
local async = require("pinsh.async")
local config = require("pinsh.config")
local errors = require("pinsh.errors")
local path = require("pinsh.path")
local sandbox_modes = require("pinsh.sandbox_modes")
local system = require("pinsh.core.system")
local terminal = require("pinsh.front.cli.terminal")
local uv = require("luv")

-- Only the command that runs is loaded, which keeps the start short.
local COMMANDS = {
  { "setup", "Register pinsh with an agent client, such as Codex or Claude Code." },
  { "doctor", "Find out what is broken on this machine, why, and what to type." },
  { "exec", "Run commands in one persistent, pinned bash." },
  { "mcp", "Serve the tools to an MCP client on stdio." },
  { "serve", "Serve many sessions to a host on stdio." },
  { "hook", "Tell pinsh which agent calls, and where. Claude Code runs this; setup registers it." },
  { "rules", "List the shell's rules, or see what they decide on a command." },
  { "payload", "Show, verify or pin the bash that runs." },
  { "paths", "Show where the checks, the Lua types, the helper for busted and the schemas are." },
  { "selftest", "Try the shell's promises on this machine, and print a table for a bug report." },
}

local USAGE_ERRORS = { USAGE = true, INVALID_CONFIG = true }

-- These do not read pinsh.json: a host gives `serve` its config, and a failing hook would block a client's calls.
local NO_DEFAULT_CONFIG = { serve = true, hook = true }

---@class pinsh.Command
---@field declare fun(parser: table) adds the command's own arguments to an argparse parser
---@field run async fun(args: table, options: pinsh.EngineOptions): integer? gives the exit code; USAGE raised is 2

---@param name string
---@return pinsh.Command
local function load_command(name)
  return (require("pinsh.front.cli.commands." .. name))
end

---@param subparser table
---@param name string of its command
local function declare(subparser, name)
  load_command(name).declare(subparser)
  subparser:option("--config", "A JSON config file, instead of pinsh.json in the state folder."):argname("FILE")
  subparser:option("--payload", "A payload folder to use instead of the installed one."):argname("DIR")
  subparser
    :option("--sandbox-mode", "The session's mode: " .. table.concat(sandbox_modes.CHOSEN, ", ") .. " (default).")
    :argname("MODE")
end

---@param chosen string the first word of the command line
---@return table parser
---@return boolean is_known that word is a command
local function new_parser(chosen)
  local parser = require("argparse")("pinsh", "A persistent, pinned bash and an environment doctor for coding agents.")
  parser:help_max_width(100):usage_max_width(100):command_target("chosen")
  parser:flag("--version", "Show the version and exit."):action(function()
    terminal.print("pinsh " .. system.version)
    os.exit(0, true)
  end)
  local is_known = false
  for _, entry in ipairs(COMMANDS) do
    is_known = is_known or entry[1] == chosen
    local subparser = parser:command(entry[1], entry[2])
    if entry[1] == chosen or chosen == "help" or chosen == "completion" then
      declare(subparser, entry[1])
    end
  end
  parser:add_complete_command({ description = "Print a script that completes pinsh's words in bash, zsh or fish." })
  parser:add_help_command({ description = "Show this list, or the options of one command." })
  return parser, is_known
end

---@param args table
---@return pinsh.EngineOptions
local function engine_options(args)
  local settings
  if args.config then
    settings = config.read(args.config)
  else
    settings = NO_DEFAULT_CONFIG[args.chosen] and config.check() or config.default()
  end
  return {
    config = settings,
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
---@return table args whose `chosen` is the command's name
local function parse(argv)
  -- A client waits for a server's start, and loading the parser is a fifth of that.
  if #argv == 1 and (argv[1] == "mcp" or argv[1] == "serve") then
    return { chosen = argv[1] }
  end
  argv = argv[1] and argv or { "help" }
  local parser, is_known = new_parser(argv[1])
  local parsed, args = parser:pparse(argv)
  if not parsed or args.chosen ~= argv[1] then
    local problem = parsed and "the command comes first" or args
    errors.raise("USAGE", "%s\nSee: pinsh %s--help", problem, is_known and argv[1] .. " " or "")
  end
  return args
end

---@async
---@param argv string[]
---@return integer?
local function run(argv)
  local args = parse(argv)
  args.sandbox_mode = check_mode(args.sandbox_mode)
  return load_command(args.chosen).run(args, engine_options(args))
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
