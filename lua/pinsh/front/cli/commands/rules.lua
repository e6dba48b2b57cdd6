-- pinsh rules list | check COMMAND
local catalogs = require("pinsh.shell.rules.catalog")
local errors = require("pinsh.errors")
local form = require("pinsh.shell.rules.form")
local guard = require("pinsh.shell.rules.guard")
local json = require("pinsh.json")
local path = require("pinsh.path")
local permissions = require("pinsh.permissions")
local terminal = require("pinsh.front.cli.terminal")
local trial = require("pinsh.shell.rules.trial")

---@param entry pinsh.RuleEntry
---@return string[] actions
local function actions_of(entry)
  local rule, actions = entry.rule, json.array()
  if not rule then
    return json.array({ "broken" })
  end
  for _, action in ipairs({ "deny", "ask", "hint" }) do
    table.insert(actions, rule[action] and action or nil)
  end
  table.insert(actions, form.has_vocabulary(rule) and "output" or nil)
  return actions
end

---@async
---@param catalog pinsh.Catalog
---@param args table
---@return integer code
local function list(catalog, args)
  local entries, rows, width, code = { table.unpack(catalog:load().entries) }, json.array(), 0, 0
  for _, entry in ipairs(catalog:vocabulary()) do
    table.insert(entries, entry.shipped and entry or nil)
  end
  for index, entry in ipairs(entries) do
    rows[index] = { id = entry.id, actions = actions_of(entry), file = entry.path, problem = entry.problem }
    width, code = math.max(width, #entry.id), entry.problem and 1 or code
  end
  if args.json then
    terminal.print(json.encode(rows))
    return code
  end
  for _, row in ipairs(rows) do
    local padding = (" "):rep(width - #row.id)
    terminal.print(("%s%s  %-8s  %s"):format(row.id, padding, table.concat(row.actions, ","), row.file))
  end
  return code
end

---@param client? string
---@param cwd string
---@param command string
---@return pinsh.ClientJudge?
local function client_judge(client, cwd, command)
  if client and not permissions.can_read(client) then
    local readable = table.concat(permissions.CLIENTS, ", ")
    terminal.warn(("The rules of %s do not apply to win_bash. pinsh reads those of %s."):format(client, readable))
  end
  local judge, notices = permissions.of(client, cwd, command)
  for _, notice in ipairs(notices) do
    terminal.warn(notice)
  end
  return judge
end

---@async
---@param catalog pinsh.Catalog
---@param args table
local function check(catalog, args)
  local exit_code = math.tointeger(tonumber(args.exit_code or args.output and "1" or "0"))
    or errors.raise("USAGE", "--exit-code must be a whole number")
  local case = trial.case(catalog, args.text, path.resolve("."))
  local verdict, hints = guard.judge(case, client_judge(args.client, case.cwd, case.request.command)), nil
  if args.exit_code or args.output then
    hints = json.array(trial.hints(case, exit_code, args.output or ""))
  end
  if args.json then
    local rule, reason = verdict.rule or json.null, verdict.reason or json.null
    return terminal.print(json.encode({ decision = verdict.decision, rule = rule, reason = reason, hints = hints }))
  end
  terminal.print(verdict.decision .. (verdict.reason and ": " .. verdict.reason or ""))
  for _, hint in ipairs(hints or {}) do
    terminal.print(("hint: %s (rule %s)"):format(hint.text, hint.rule))
  end
end

---@type pinsh.Command
return {
  declare = function(parser)
    parser:command_target("action")
    parser:flag("--json", "Print JSON.")
    parser:option("--rules", "One more folder of rules."):argname("DIR"):count("*")
    parser:option("--platform", "Use the rules of this system."):choices({ "windows", "linux" })
    parser:command("list", "List the rules that are on, with their files.")
    local checker = parser:command("check", "Say what the guards decide on a command. Nothing is run.")
    checker:argument("COMMAND", "The command, as one argument."):target("text")
    checker:option("--client", "Apply this client's own deny and ask rules too."):argname("NAME")
    checker:option("--output", "Also show the hints for a call that printed this."):argname("TEXT")
    checker:option("--exit-code", "Also show the hints for a call that ended so; 1 with --output."):argname("N")
  end,

  ---@async
  run = function(args, options)
    local shell = options.config.shell
    shell.rules = table.move(args.rules, 1, #args.rules, #(shell.rules or {}) + 1, shell.rules or {})
    local catalog = catalogs.new(options, args.platform)
    local ok, result = errors.try(args.action == "list" and list or check, catalog, args)
    catalog:close()
    return ok and (result or 0) or error(result)
  end,
}
