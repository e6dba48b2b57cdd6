-- lua embed.lua OUTPUT LIST: writes the C file that defines embedded_files, from a NAME=PATH on each line of LIST.
-- Modules go in as bytecode, which loads several times faster than source, and bash scripts without comment lines.
local compile = dofile((arg[0]:gsub("embed%.lua$", "bytecode.lua")))

local escapes = {}
for byte = 0, 255 do
  escapes[string.char(byte)] = ("\\%o"):format(byte)
end

---@param script string of bash
---@return string
local function without_comments(script)
  return (script:gsub("[^\n]*\n", function(line)
    return (line:find("^%s*#") or line == "\n") and "" or nil
  end))
end

local names, paths = {}, {}
for line in io.lines(arg[2]) do
  local name, path = line:match("^(.-)=(.*)$")
  names[#names + 1], paths[name] = name, path
end
table.sort(names)

local output = assert(io.open(arg[1], "wb"))
output:write('#include "embedded.h"\n\nconst embedded_file embedded_files[] = {\n')
for _, name in ipairs(names) do
  local file <close> = assert(io.open(paths[name], "rb"))
  local content = file:read("a")
  if paths[name]:find("%.lua$") then
    content = compile(content, name)
  elseif paths[name]:find("%.bash$") then
    content = without_comments(content)
  end
  output:write(('{"%s", "%s", %d},\n'):format(name, content:gsub(".", escapes), #content))
end
output:write(("};\nconst size_t embedded_count = %d;\n"):format(#names))
assert(output:close())
