-- pinsh setup [CLIENT]: registers pinsh with an agent client, for this user.
local async = require("pinsh.async")
local clients = require("pinsh.front.cli.setup.clients")
local entry = require("pinsh.front.cli.setup.entry")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local hook = require("pinsh.front.cli.setup.hook")
local json = require("pinsh.json")
local payload = require("pinsh.payload")
local permissions = require("pinsh.permissions")
local prompt = require("pinsh.front.cli.prompt")
local sandbox_modes = require("pinsh.sandbox_modes")
local search_path = require("pinsh.search_path")
local server = require("pinsh.front.cli.setup.server")
local terminal = require("pinsh.front.cli.terminal")

local OBEYS_MODE = "win_bash has no sandbox. Under workspace-write pinsh asks you before a command runs, in place of \z
  %s's own prompt. Under read-only it refuses."
local OUTSIDE_SANDBOX = "win_bash runs with your rights, outside any sandbox that %s puts around its own shell."
local RULES_APPLY = "The rules with which you deny commands, or ask about them, for %s's own shell bind win_bash too."
local RULES_DO_NOT_APPLY = "The rules that you keep for %s's own shell do not apply to win_bash: pinsh cannot read \z
  them. Write them as pinsh rules instead."
local HOOK_OFFER = "With this hook in %s, each subagent gets a shell of its own, and win_bash follows %s into a \z
  worktree. It approves nothing.\n\n%s"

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
    local file = entry.file(client)
    if fs.type(file.name) or search_path.startable(search_path.lookup(client.program or client.name)) then
      local readable, argv = errors.try(function()
        return entry.command(client, file:document())
      end)
      local state = not readable and "cannot tell" or argv and "set up" or "not set up"
      say("%-9s %-12s %s", client.name, state, file.name)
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
---@param question string
---@return pinsh.Approval
local function ask(args, question)
  return args.yes and "allowed-once" or prompt.confirm("", question .. " (yes / no)", async.event())
end

---@async
---@param args table
---@return boolean
local function agrees(args)
  local answer = ask(args, "Go on?")
  if answer == "unavailable" then
    terminal.warn("Nothing was changed, as there is no terminal to ask in. Run it again with --yes.")
  elseif answer ~= "allowed-once" then
    terminal.warn("Nothing was changed.")
  end
  return answer == "allowed-once"
end

---Runs an action on a file. If the file cannot be edited safely, it says why, and what the user has to do by hand.
---@async
---@param file pinsh.SettingsFile
---@param by_hand string
---@param action async fun(): any
---@return any result false when the file was left
local function or_by_hand(file, by_hand, action)
  local ok, result = errors.try(action)
  if ok then
    return result
  elseif result.code ~= "SETUP_UNSURE" then
    error(result)
  end
  terminal.warn(("%s was left for you to edit, as %s."):format(file.name, result.message))
  terminal.print(by_hand)
  return false
end

---@param client pinsh.SetupClient
local function advise(client)
  say("\n" .. (client.names_its_mode and OBEYS_MODE or OUTSIDE_SANDBOX), client.title)
  say(permissions.can_read(client.name) and RULES_APPLY or RULES_DO_NOT_APPLY, client.title)
  if client.names_its_mode then
    say("%s's own shell is still on.", client.title)
  else
    say("Nothing about approval was changed, and %s's own shell is still on.", client.title)
  end
  if client.approve then
    say("  To let pinsh's tools run without asking: %s.", client.approve)
  elseif client.ask then
    say("  It runs every tool without asking. To be asked: %s.", client.ask)
  end
  if client.own_shell_off then
    say("  To turn its own shell off: %s.", client.own_shell_off)
  end
end

---@param client pinsh.SetupClient
---@param argv string[]
local function check_words(client, argv)
  for _, word in ipairs(argv) do
    if not utf8.len(word) or client.expands and word:find(client.expands) then
      errors.raise("SETUP_UNSURE", "%s would not read %s as it is written", client.title, json.encode(word))
    end
  end
end

---@param client pinsh.SetupClient
---@param file pinsh.SettingsFile
---@param argv string[]
---@return string
local function entry_block(client, file, argv)
  return file:block(function(document)
    return entry.write(client, document, argv)
  end)
end

---@param program string
---@return pinsh.SettingsEdit
local function adding_hook(program)
  return function(document)
    return hook.write(document, program)
  end
end

---@async
---@param client pinsh.SetupClient
---@param args table
---@param options pinsh.EngineOptions
---@return string[]|false argv what is registered now
local function add_entry(client, args, options)
  local file = entry.file(client)
  local registered, argv
  local function edit(document)
    registered = entry.command(client, document)
    argv = server.command(args, options, registered)
    check_words(client, argv)
    return entry.write(client, document, argv)
  end
  local by_hand = ("Merge this into %s:\n\n%s"):format(
    file.name,
    entry_block(client, file, server.command(args, options))
  )
  ---@async
  return or_by_hand(file, by_hand, function()
    if file:would_change(edit) then
      if registered then
        say("pinsh is now started as %s.", json.encode(registered))
      end
      say(
        "This %s %s:\n\n%s",
        registered and "updates it in" or "goes into",
        file.name,
        entry_block(client, file, argv)
      )
      if not agrees(args) then
        return false
      end
      file:change(edit)
      say("pinsh is registered with %s, from its next start.", client.title)
    else
      say("pinsh is already registered with %s, in %s.", client.title, file.name)
    end
    if entry.is_turned_off(client, file:document()) then
      say("Its entry is turned off, and was left so. %s will not start pinsh until you turn it on.", client.title)
    end
    return argv
  end)
end

---@async
---@param client pinsh.SetupClient
---@param args table
---@param program string
---@return boolean ok
local function offer_hook(client, args, program)
  local file, edit = hook.file(), adding_hook(program)
  ---@async
  return or_by_hand(file, ("Merge this into %s:\n\n%s"):format(file.name, file:block(edit)), function()
    if file:would_change(edit) then
      say("\n" .. HOOK_OFFER, file.name, client.title, file:block(edit))
      if ask(args, "Add the hook?") == "allowed-once" then
        file:change(edit)
        say("The hook was added.")
      else
        say("The hook was not added. `pinsh setup %s --yes` adds it.", client.name)
      end
    end
    return true
  end)
end

---@async
---@param client pinsh.SetupClient
---@param args table
---@param options pinsh.EngineOptions
---@return boolean ok
local function register(client, args, options)
  local tree, pinned = payload.ensure(options)
  if pinned then
    say("Pinned %s in %s.", pinned, tree.source)
  end
  local argv = add_entry(client, args, options)
  if not argv then
    return false
  end
  local ok = not client.has_hook or args.no_hook or offer_hook(client, args, argv[1])
  local mode = server.sandbox_mode(argv)
  if mode == sandbox_modes.FULL_ACCESS then
    say("A call through it works: bash %s answered.", server.try(argv))
  else
    say("No call was tried, as the entry has --sandbox-mode %s.", mode)
  end
  advise(client)
  return ok
end

---@param client pinsh.SetupClient
---@param args table
---@param options pinsh.EngineOptions
local function print_blocks(client, args, options)
  local file, argv = entry.file(client), server.command(args, options)
  terminal.warn("this belongs in " .. file.name)
  terminal.print(entry_block(client, file, argv):sub(1, -2))
  if client.has_hook and not args.no_hook then
    terminal.warn(("and this in %s:\n%s"):format(hook.file().name, hook.file():block(adding_hook(argv[1])):sub(1, -2)))
  end
end

---@param client pinsh.SetupClient
---@return { file: pinsh.SettingsFile, what: string, edit: pinsh.SettingsEdit }[]
local function removals(client)
  local function remove_entry(document)
    return entry.remove(client, document)
  end
  local all = {}
  for index, file in ipairs(entry.files(client)) do
    all[index] = { file = file, what = "the server pinsh, with all its settings,", edit = remove_entry }
  end
  if client.has_hook then
    table.insert(all, { file = hook.file(), what = "pinsh's hook", edit = hook.remove })
  end
  return all
end

---@async
---@param client pinsh.SetupClient
---@param args table
---@return boolean ok
local function unregister(client, args)
  local ok, needed = true, {}
  ---@async
  local function attempt(removal, action)
    ok = or_by_hand(removal.file, ("Take %s out of %s."):format(removal.what, removal.file.name), action) ~= false
      and ok
  end
  for _, removal in ipairs(removals(client)) do
    attempt(removal, function()
      if removal.file:would_change(removal.edit) then
        say("This takes %s out of %s.", removal.what, removal.file.name)
        table.insert(needed, removal)
      end
    end)
  end
  if ok and not needed[1] then
    say("pinsh is not registered in %s.", entry.file(client).name)
  end
  if args.print or not needed[1] then
    return ok
  elseif not agrees(args) then
    return false
  end
  for _, removal in ipairs(needed) do
    attempt(removal, function()
      removal.file:change(removal.edit)
    end)
  end
  if ok then
    say("pinsh is no longer registered with %s.", client.title)
  end
  return ok
end

---@type pinsh.Command
return {
  declare = function(parser)
    local choices = "One of " .. table.concat(client_names(), ", ") .. ". Without it, those on this machine are listed."
    parser:argument("client", choices):argname("CLIENT"):args("?")
    parser:flag("--yes", "Do not ask.")
    parser:flag("--print", "Only print the change.")
    parser:flag("--remove", "Take pinsh out again.")
    parser:flag("--no-hook", "Do not offer Claude Code's hook.")
    -- An entry keeps its mode unless one is given, so this notes the option before it gets its default.
    parser:action(function(args)
      args.given_mode = args.sandbox_mode
    end)
  end,
  ---@async
  run = function(args, options)
    if not args.client then
      if args.yes or args.print or args.remove then
        errors.raise("USAGE", "name the client: one of %s", table.concat(client_names(), ", "))
      end
      return list_clients()
    end
    local client = client_named(args.client)
    if args.remove then
      return unregister(client, args) and 0 or 1
    elseif args.print then
      return print_blocks(client, args, options)
    end
    return register(client, args, options) and 0 or 1
  end,
}
