-- pinsh payload status | verify | pin [FROM]
local errors = require("pinsh.errors")
local json = require("pinsh.json")
local path = require("pinsh.path")
local payload = require("pinsh.payload")
local pin = require("pinsh.payload.pin")
local pin_windows = require("pinsh.payload.pin_windows")
local rules = require("pinsh.payload.rules")
local source = require("pinsh.payload.source")
local strings = require("pinsh.strings")
local terminal = require("pinsh.front.cli.terminal")

---@param options pinsh.EngineOptions
---@param as_json boolean
local function show_status(options, as_json)
  local status = payload.prepare(options)
  if as_json then
    status.warnings = json.array(status.warnings)
    return terminal.print(json.encode(status))
  end
  for _, field in ipairs({ "source", "root", "bash", "key" }) do
    terminal.print(("%-8s %s"):format(field, status[field]))
  end
  for _, warning in ipairs(status.warnings) do
    terminal.print("warning  " .. warning)
  end
end

---For runtime/payload.cmake, on any system: makes a package's payload, which may lack no required program.
---@param args table
local function pin_for_package(args)
  local inventory = {
    required = args.required and strings.words(args.required) or rules.INVENTORY.required,
    optional = args.optional and strings.words(args.optional) or rules.INVENTORY.optional,
  }
  local lacking = pin_windows(path.resolve(args.from), path.resolve(args.for_package), inventory)
  if lacking.required[1] then
    errors.raise("PIN_FAILED", "Neither archive has the required program usr/bin/%s.", lacking.required[1])
  elseif lacking.optional[1] then
    terminal.print(("Left out %s, which neither archive has"):format(table.concat(lacking.optional, " ")))
  end
end

---@type pinsh.Command
return {
  declare = function(parser)
    parser
      :argument("action", "status: where bash runs from. verify: check every file. pin: copy this machine's bash.")
      :choices({ "status", "verify", "pin" })
    parser
      :argument("from", "For pin: the folder of Git for Windows or MSYS2, or on Linux a bash. Found if left out.")
      :argname("FROM")
      :args("?")
    parser:flag("--json", "For status: print JSON.")
    for _, internal in ipairs({ "--for-package", "--required", "--optional" }) do
      parser:option(internal):hidden(true)
    end
  end,
  ---@async
  run = function(args, options)
    if args.from and args.action ~= "pin" or args.json and args.action ~= "status" then
      errors.raise("USAGE", "usage: pinsh payload status [--json] | verify | pin [FROM]")
    elseif args.action == "status" then
      return show_status(options, args.json)
    elseif args.for_package and args.from then
      return pin_for_package(args)
    end
    local origin = args.action == "pin" and pin(options, args.from)
    local tree = source.verify(options)
    local files = ("%d files in %s"):format(#tree.manifest.names, tree.source)
    terminal.print(origin and ("Pinned %s, from %s"):format(files, origin) or "Verified " .. files)
  end,
}
