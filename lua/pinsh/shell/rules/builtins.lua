-- What bash's builtins do to the variables, the directory and the aliases of the commands that follow them.
local expansion = require("pinsh.shell.rules.expansion")
local launchers = require("pinsh.shell.rules.launchers")

local UNKNOWN = "\0"

---@alias pinsh.Builtin fun(trace: pinsh.Trace, arguments: pinsh.Argument[], written: pinsh.Word[])

---@param arguments pinsh.Argument[]
---@return pinsh.Argument[] operands those after the options
local function operands(arguments)
  local at = 1
  while arguments[at] and arguments[at].text:find("^%-[%a-]") do
    at = at + 1
  end
  return table.move(arguments, at, #arguments, 1, {})
end

---@param exports? boolean
---@param localizes? boolean inside a function, unless -g is given or it only prints
---@return pinsh.Builtin
local function declaration(exports, localizes)
  return function(trace, _, written)
    local exported, is_local = exports, localizes and trace:is_in_function()
    for _, word in ipairs(written) do
      local name = word.text:match("^[%a_][%w_]*")
      if not name then
        exported = word.text:find("^%-%a*x") and true or exported
        is_local = is_local and not word.text:find("^%-%a*[fFgp]")
      elseif is_local then
        trace:localize(name)
      end
      if name and not trace:assign(word, exported) then
        local binding = trace.scope:get(name)
        trace.scope:set(name, { values = is_local and { UNKNOWN } or binding.values, exported = exported })
      end
    end
  end
end

---@type pinsh.Builtin
local function read(trace, arguments)
  for _, argument in ipairs(arguments) do
    if argument.text:find("^[%a_][%w_]*$") then
      trace.scope:set(argument.text, { values = { UNKNOWN } })
    end
  end
end

---@type pinsh.Builtin
local function cd(trace, arguments)
  local folder = operands(arguments)
  local name = folder[1] and folder[1].text
  if not name or name == "-" then
    name = trace.scope:get(name and "OLDPWD" or "HOME").values[1] or UNKNOWN
  end
  trace:change_folder((folder[2] or folder[1] and folder[1].globs) and UNKNOWN or name)
end

---@type pinsh.Builtin
local function source(trace, arguments)
  if trace.is_earlier and arguments[1] then
    trace:read_file(arguments[1].text)
  end
  trace.scope.opaque = true
end

---A command that looks at an empty variable most likely keeps the next ones from using it.
---@type pinsh.Builtin
local function test(trace, _, written)
  for _, word in ipairs(written) do
    for _, part in ipairs(word.expansions or {}) do
      local name = part.raw:match("^%${?([%a_][%w_]*)")
      if name and (trace.scope:get(name).values[1] or "") == "" then
        trace.scope:set(name, { values = { UNKNOWN } })
      end
    end
  end
end

---@type pinsh.Builtin
local function loop(trace, arguments)
  local values = {}
  for index = 3, #arguments do
    values[index - 2] = arguments[index].text
  end
  if arguments[1] then
    trace.scope:set(arguments[1].text, { values = arguments[2] and values or trace.scope:get("@").values })
  end
end

---@type table<string, pinsh.Builtin>
return {
  ["."] = source,
  [":"] = test, -- as in `: "${DIR:?}"`
  ["["] = test,
  ["[["] = test,
  ["for"] = loop,
  ["local"] = declaration(nil, true),
  cd = cd,
  declare = declaration(nil, true),
  export = declaration(true),
  getopts = read,
  mapfile = read,
  read = read,
  readarray = read,
  readonly = declaration(),
  select = loop,
  source = source,
  test = test,
  typeset = declaration(nil, true),

  alias = function(trace, _, written)
    for _, word in ipairs(written) do
      local name, text = expansion.values(trace.scope, word)[1]:match("^([^=]+)=(.*)$")
      trace.aliases[name or ""] = text
    end
  end,

  eval = function(trace, arguments)
    local text = launchers.joined(arguments[1] and arguments[1].text == "--" and operands(arguments) or arguments)
    trace:read(text)
    trace.scope.opaque = trace.scope.opaque or text:find(UNKNOWN, 1, true) ~= nil
  end,

  popd = function(trace)
    trace:change_folder(table.remove(trace.folders) or UNKNOWN)
  end,

  printf = function(trace, arguments)
    if arguments[1] and arguments[1].text == "-v" then
      read(trace, { arguments[2] }, {})
    end
  end,

  pushd = function(trace, arguments)
    table.insert(trace.folders, trace.cwd or UNKNOWN)
    trace:change_folder(arguments[1] and not arguments[1].text:find("^[-+]") and arguments[1].text or UNKNOWN)
  end,

  set = function(trace, arguments)
    for at, argument in ipairs(arguments) do
      if argument.text == "--" or at == 1 and not argument.text:find("^[-+]") then
        return trace:set_parameters(arguments, argument.text == "--" and at + 1 or at)
      elseif argument.text:find("^%-%a*u") or argument.text == "nounset" then
        trace.scope.opaque = true -- an unset variable now ends the command, and is never empty
      end
    end
  end,

  shift = function(trace, arguments)
    local values, rest = trace.scope:get("@").values, {}
    for index = (math.tointeger(tonumber(arguments[1] and arguments[1].text or "1")) or 1) + 1, #values do
      table.insert(rest, { text = values[index] })
    end
    trace:set_parameters(values[#values] == UNKNOWN and not rest[1] and { { text = UNKNOWN } } or rest, 1)
  end,

  trap = function(trace, arguments)
    local action = operands(arguments)
    if action[2] then
      table.insert(trace.traps, action[1].text)
    end
  end,

  unset = function(trace, arguments)
    for _, argument in ipairs(operands(arguments)) do
      trace.scope:set(argument.text, { values = {}, exported = false })
    end
  end,
}
