-- pinsh setup [CLIENT]: registers pinsh with an agent client, for this user.
local Settings = require("pinsh.front.cli.setup.settings")
local async = require("pinsh.async")
local clients = require("pinsh.front.cli.setup.clients")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local payload = require("pinsh.payload")
local prompt = require("pinsh.front.cli.prompt")
local sandbox_modes = require("pinsh.sandbox_modes")
local server = require("pinsh.front.cli.setup.server")
local terminal = require("pinsh.front.cli.terminal")

local OBEYS_MODE = "win_bash has no sandbox, so it runs only while %s's own mode is danger-full-access, and refuses \z
  in the others. Start %s with `-s danger-full-access` to use it."
local OUTSIDE_SANDBOX = "win_bash runs with your rights, outside any sandbox that %s puts around its own shell."

local function say(format, ...)
  terminal.print(format:format(...))
end

---@return string[]
local function client_names()
  local names = {}
  for index, client in ipairs(clients.ALL) do
    names[index] = client.name
  end
  return names
end

---@param name string
---@return pinsh.SetupClient
local function client_named(name)
  for _, client in ipairs(clients.ALL) do
    if client.name == name:lower() then
      return client
    end
  end
  return errors.raise(
    "USAGE",
    "CLIENT must be one of %s, not %s",
    table.concat(client_names(), ", "),
    json.encode(name)
  )
end

local function list_clients()
  local found = false
  for _, client in ipairs(clients.ALL) do
    local settings = Settings.of(client)
    if settings.program or fs.type(settings.file) then
      local readable, argv = errors.try(settings.registered, settings)
      local state = not readable and "cannot tell" or argv and "set up" or "not set up"
      say("%-9s %-12s %s", client.name, state, settings.file)
      found = true
    end
  end
  if found then
    say("\nRun `pinsh setup CLIENT` to register pinsh with one.")
  else
    say("No client was found. pinsh can set up %s.", table.concat(client_names(), ", "))
  end
end

---@async
---@param args table
---@return boolean
local function agrees(args)
  if args.yes then
    return true
  end
  local answer = prompt.confirm("", "Go on? (yes / no)", async.event())
  if answer == "unavailable" then
    terminal.warn("Nothing was changed, as there is no terminal to ask in. Run it again with --yes.")
  elseif answer ~= "allowed-once" then
    terminal.warn("Nothing was changed.")
  end
  return answer == "allowed-once"
end

---@param client pinsh.SetupClient
local function advise(client)
  say("\n" .. (client.names_its_mode and OBEYS_MODE or OUTSIDE_SANDBOX), client.title, client.title)
  say("Nothing about approval was changed, and %s's own shell is still on.", client.title)
  if client.approve then
    say("  To let pinsh's tools run without asking: %s.", client.approve)
  else
    say("  It runs every tool without asking. To be asked: %s.", client.ask)
  end
  say("  To turn its own shell off: %s.", client.own_shell_off)
end

---@async
---@param settings pinsh.Settings
---@param args table
---@param options pinsh.EngineOptions
---@return integer? code
local function register(settings, args, options)
  local client, registered = settings.client, settings:registered()
  local argv = server.command(args, options, registered)
  if settings:plan(argv) then
    say("This %s %s:\n\n%s", registered and "updates pinsh in" or "goes into", settings.file, settings:block(argv))
    if not agrees(args) then
      return 1
    end
    settings:change(argv)
    say("pinsh is registered with %s, from its next start.", client.title)
  else
    say("pinsh is already registered with %s, in %s.", client.title, settings.file)
  end
  if args.sandbox_mode == sandbox_modes.FULL_ACCESS then
    say("A call through it works: bash %s answered.", server.try(argv))
  end
  advise(client)
end

---@async
---@param settings pinsh.Settings
---@param args table
---@return integer? code
local function remove(settings, args)
  if not settings:plan(nil) then
    return say("pinsh is not registered in %s.", settings.file)
  end
  say("This takes the server pinsh, with all its settings, out of %s.", settings.file)
  if args.print then
    return 0
  elseif not agrees(args) then
    return 1
  end
  settings:change(nil)
  say("pinsh is no longer registered with %s.", settings.client.title)
end

---@async
---@param args table
---@param options pinsh.EngineOptions
---@return integer? code
local function set_up(args, options)
  local settings = Settings.of(client_named(args.client))
  if args.print and not args.remove then
    terminal.warn("this belongs in " .. settings.file)
    return terminal.print(settings:block(server.command(args, options)):sub(1, -2))
  elseif not args.remove then
    local tree, pinned = payload.ensure(options)
    if pinned then
      say("Pinned %s in %s.", pinned, tree.source)
    end
  end
  local ok, result = errors.try(args.remove and remove or register, settings, args, options)
  if ok then
    return result
  elseif result.code ~= "SETUP_UNSURE" then
    error(result)
  end
  terminal.warn(("%s was left for you to edit, as %s."):format(settings.file, result.message))
  if args.remove then
    say("Take the server pinsh out of %s.", settings.file)
  else
    say("Merge this into %s:\n\n%s", settings.file, settings:block(server.command(args, options)))
  end
  return 1
end

---@type pinsh.Command
return {
  declare = function(parser)
    local choices = "One of " .. table.concat(client_names(), ", ") .. ". Without it, those on this machine are listed."
    parser:argument("client", choices):argname("CLIENT"):args("?")
    parser:flag("--yes", "Do not ask.")
    parser:flag("--print", "Only print the change.")
    parser:flag("--remove", "Take pinsh out again.")
  end,
  ---@async
  run = function(args, options)
    if args.client then
      return set_up(args, options)
    elseif args.yes or args.print or args.remove then
      errors.raise("USAGE", "name the client: one of %s", table.concat(client_names(), ", "))
    end
    list_clients()
  end,
}
