-- pinsh paths [NAME]: where this installation has the files that an editor, a test or an uninstall needs.
local home = require("pinsh.home")
local terminal = require("pinsh.front.cli.terminal")

-- Each is below share/pinsh in the install root.
local SHARED = {
  { "checks", "checks" },
  { "types", "types" },
  { "testing", "testing" },
  { "config-schema", "config.schema.json" },
  { "report-schema", "report.schema.json" },
}

---@param root string
---@return { [1]: string, [2]: string }[] places each a name and a path
local function places(root)
  local list = { { "root", root }, { "home", home.folder() } }
  for _, entry in ipairs(SHARED) do
    table.insert(list, { entry[1], root .. "/share/pinsh/" .. entry[2] })
  end
  return list
end

---@type pinsh.Command
return {
  declare = function(parser)
    local names = {}
    for index, place in ipairs(places("")) do
      names[index] = place[1]
    end
    parser
      :argument(
        "name",
        "Print this path alone. types is for the Lua language server; testing has the helper for busted."
      )
      :choices(names)
      :args("?")
  end,
  run = function(args, options)
    for _, place in ipairs(places(options.root)) do
      if not args.name then
        terminal.print(("%-14s %s"):format(place[1], place[2]))
      elseif args.name == place[1] then
        terminal.print(place[2])
      end
    end
  end,
}
