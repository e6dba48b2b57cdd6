-- Turns a checkpoint into a script for a new shell. An item that fails costs only itself, and the script names it.
local checkpoint = require("pinsh.shell.state.checkpoint")
local is_unchanged = require("pinsh.shell.state.inherited").is_unchanged
local platform = require("pinsh.shell.platform")
local quote = require("pinsh.shell.quote")
local strings = require("pinsh.strings")

local restore = {}

-- These last one call, or would keep a shell from working.
local UNSAVED_OPTIONS = { errexit = true, nounset = true, xtrace = true, verbose = true, noexec = true, onecmd = true }

-- All at once if that works, and otherwise one by one.
local DEFINE_FUNCTIONS = [[
printf -v __pinsh_all %s "${__pinsh_functions[@]}"
\builtin eval "$__pinsh_all" || for __pinsh_all in "${__pinsh_functions[@]}"; do
  \builtin eval "$__pinsh_all" || __pinsh_lost+=", the function ${__pinsh_all%% ()*}"
done]]

local NAME_LOSSES = '[[ ! ${__pinsh_lost-} ]] || \\builtin echo "This could not be restored: ${__pinsh_lost:2}."'

---@param item pinsh.Item of `declare -p`
---@return string
local function variable_line(item)
  local line, flags = item.text, item.text:match("^declare %-(%S+)")
  local value_at = #"declare - " + #flags + #item.name + 2
  -- Bash parses an array's elements twice, and MSYS bash drops a CR the second time. Quoted, they are parsed once.
  if flags:find("[aA]") and line:find("\\r", value_at, true) then
    line = line:sub(1, value_at - 1) .. quote(line:sub(value_at))
  end
  -- These act on what is assigned, so they follow the value: `v=08; declare -i v` is not `declare -i v=08`.
  if flags:find("[iluc]") then
    local value = line:sub(value_at - 1)
    line = ("declare -%s %s%s && declare -%s %s"):format(flags:match("[aA]") or "-", item.name, value, flags, item.name)
  end
  return line .. " || __pinsh_lost+=', the variable " .. item.name .. "'"
end

---@param saved pinsh.Checkpoint
---@return string
local function function_lines(saved)
  local words = {}
  for index, item in ipairs(checkpoint.functions(saved)) do
    words[index] = strings.sh_word(platform.definitions(item.text))
  end
  return words[1] and "__pinsh_functions=(" .. table.concat(words, "\n") .. ")\n" .. DEFINE_FUNCTIONS or ""
end

---@param lines string[]
---@param changes table<string, { plain: string, terminal?: string }>
local function add_terminal_changes(lines, changes)
  for name, values in pairs(changes) do
    local change = values.terminal and ("export %s=%s"):format(name, quote(values.terminal)) or "unset -v " .. name
    table.insert(lines, ("[[ ${%s-} != %s ]] || %s"):format(name, quote(values.plain), change))
  end
end

---@class pinsh.RestoreOptions
---@field history? string[]
---@field terminal_changes? table<string, { plain: string, terminal?: string }> for the variables that nobody has set

---@param saved pinsh.Checkpoint
---@param inherited table<string, string> the new shell's environment: the old one may have unset some of it
---@param options pinsh.RestoreOptions
---@return string
function restore.script(saved, inherited, options)
  -- Functions may use extended patterns, and must not have their aliases expanded a second time.
  local lines = { "shopt -u ${BASHOPTS//:/ }", "shopt -s extglob", "set +Bh", "umask " .. saved.umask }
  local stack_at = #lines + 1
  for folder in saved.stack:gmatch("\n([^\n]+)") do
    table.insert(lines, stack_at, "pushd -n -- " .. quote(folder) .. " >/dev/null")
  end
  local variables, unchanged = {}, {}
  for _, item in ipairs(checkpoint.variables(saved)) do
    if is_unchanged(item, inherited) then
      unchanged[item.name] = true
    else
      table.insert(variables, item)
    end
  end
  local unset = { "unset -v IFS" }
  for name in pairs(inherited) do
    if name:find("^[%a_][%w_]*$") and checkpoint.is_restored(name) and not unchanged[name] then
      table.insert(unset, name)
    end
  end
  table.insert(lines, table.concat(unset, " "))
  local posix_mode -- comes after the functions, as it makes a name such as `my-task` fatal
  for _, item in ipairs(variables) do
    if item.name == "POSIXLY_CORRECT" then
      posix_mode = "\\builtin " .. item.text
    else
      table.insert(lines, variable_line(item))
    end
  end
  add_terminal_changes(lines, options.terminal_changes or {})
  for _, command in ipairs(options.history or {}) do
    table.insert(lines, "history -s -- " .. quote(command))
  end
  table.insert(lines, platform.definitions(saved.aliases))
  table.insert(lines, function_lines(saved))

  -- From here on, any builtin may have become one of the user's functions.
  table.insert(lines, NAME_LOSSES)
  table.insert(lines, posix_mode or "")
  table.insert(lines, "\\builtin shopt -u extglob")
  table.insert(lines, "\\builtin set " .. saved.arguments)
  for option in saved.options:gmatch("[^:]+") do
    if not UNSAVED_OPTIONS[option] then
      table.insert(lines, "\\builtin set -o " .. option)
    end
  end
  table.insert(lines, "\\builtin shopt -s " .. saved.shopts:gsub(":", " ") .. " >/dev/null")
  table.insert(lines, "\\builtin unset -v __pinsh_all __pinsh_functions __pinsh_lost")
  return table.concat(lines, "\n")
end

return restore
