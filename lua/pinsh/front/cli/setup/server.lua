-- The command that a client is given to start pinsh, and a trial of it.
local async = require("pinsh.async")
local core = require("pinsh.core.process")
local env = require("pinsh.env")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local path = require("pinsh.path")
local sandbox_modes = require("pinsh.sandbox_modes")
local source = require("pinsh.payload.source")
local uv = require("luv")

local server = {}

local TRIAL_MS = 120000

---This executable, by a path that an upgrade keeps.
---@return string
local function lasting_program()
  local program = path.slashed(assert(uv.exepath()))
  if program:find("/_npx/", 1, true) or program:find("/pnpm[^/]*/dlx/") then
    errors.raise("SETUP_FAILED", "This pinsh runs from a cache that may be emptied (%s). Install it first.", program)
  end
  return (program:gsub("/apps/pinsh/[^/]+/", "/apps/pinsh/current/")) -- Scoop's link to the newest
end

---A payload that only a variable leads to has to be named, since some clients pass few variables on.
---@param options pinsh.EngineOptions
---@return string?
local function payload_to_name(options)
  local moved = env.get("PINSH_HOME") or env.get("DSH_HOME") or env.get("XDG_STATE_HOME")
  local personal = source.personal_folder()
  return options.payload or moved and source.folder(options) == personal and personal or nil
end

---@param argv string[]
---@param option string
---@return integer? index of its first word
---@return string? value
---@return integer? count of its words
local function find_option(argv, option)
  for index = 3, #argv do
    if argv[index] == option then
      return index, argv[index + 1], 2
    elseif argv[index]:sub(1, #option + 1) == option .. "=" then
      return index, argv[index]:sub(#option + 2), 1
    end
  end
end

---@param argv string[]
---@param option string
---@param value? string|false nil leaves the option as it is, and false takes it out
local function set_option(argv, option, value)
  local index, old, count = find_option(argv, option)
  if value == nil or value == old then
    return
  end
  for _ = 1, count or 0 do
    table.remove(argv, index)
  end
  if value then
    index = index or #argv + 1
    table.insert(argv, index, value)
    table.insert(argv, index, option)
  end
end

---Whether a program is a pinsh executable, or was one before it moved. Anything else may do things that its user needs.
---@param program string
---@return boolean
local function is_pinsh(program)
  local name = program:lower():match("[^/\\]*$"):gsub("%.exe$", "")
  local file = fs.open(program, "r")
  local _ <close> = file and fs.closer(file)
  return name == "pinsh" and not (file and fs.read_block(file, 2) == "#!")
end

---@param args table of the command line
---@param options pinsh.EngineOptions
---@param registered? string[] the command that the client has now, whose options stay unless they are given again
---@return string[] argv
function server.command(args, options, registered)
  local argv = { lasting_program(), "mcp" }
  if registered then
    if registered[2] ~= "mcp" or registered[1] ~= argv[1] and not is_pinsh(registered[1]) then
      errors.raise("SETUP_UNSURE", "its server named pinsh is started another way, as %s", json.encode(registered))
    end
    table.move(registered, 3, #registered, 3, argv)
  end
  set_option(argv, "--config", args.config and path.resolve(args.config))
  set_option(argv, "--payload", payload_to_name(options))
  if args.given_mode then
    set_option(argv, "--sandbox-mode", args.given_mode ~= sandbox_modes.FULL_ACCESS and args.given_mode)
  end
  return argv
end

---@param argv string[]
---@return string mode that this server would run in
function server.sandbox_mode(argv)
  return select(2, find_option(argv, "--sandbox-mode")) or sandbox_modes.FULL_ACCESS
end

---Sends one request to a new server. Its input stays open until it has answered, or it would cancel the request.
---@async
---@param argv string[]
---@param request table
---@return string stdout, string stderr
local function ask(argv, request)
  local stdout, stderr, ended = "", "", async.event()
  local child, problem
  child, problem = core.start({
    argv = argv,
    env = env.lines(env.with()),
    stdout = function(block)
      stdout = stdout .. block
      assert(child):end_input()
    end,
    stderr = function(block)
      stderr = stderr .. block
    end,
    on_exit = function()
      ended:fire()
    end,
  })
  if not child then
    return "", tostring(problem)
  end
  child:write(json.encode(request) .. "\n")
  ended:wait(TRIAL_MS)
  child:close()
  return stdout, stderr
end

---Starts the server as a client would, and makes one call.
---@async
---@param argv string[]
---@return string version of the bash that answered
function server.try(argv)
  local call = { name = "win_bash", arguments = { command = 'printf %s "$BASH_VERSION"' } }
  local stdout, stderr = ask(argv, { jsonrpc = "2.0", id = 1, method = "tools/call", params = call })
  local result = (json.decode(stdout) or {}).result
  if not result or result.isError then
    local problem = result and result.content[1].text or stderr ~= "" and stderr or "there was no answer"
    errors.raise("SETUP_FAILED", "pinsh is registered, but a call through it failed: %s", problem)
  end
  return result.structuredContent.stdout
end

return server
