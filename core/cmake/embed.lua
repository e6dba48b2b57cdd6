-- lua embed.lua OUTPUT LIST: writes the C file that defines embedded_files, from a NAME=PATH on each line of LIST.
-- Modules go in as bytecode, which loads several times faster than source and keeps its line numbers.
local output = assert(io.open(arg[1], "wb"))

local escapes = {}
for byte = 0, 255 do
  escapes[string.char(byte)] = ("\\%o"):format(byte)
end

output:write('#include "embedded.h"\n\nconst embedded_file embedded_files[] = {\n')
for line in io.lines(arg[2]) do
  local name, path = line:match("^(.-)=(.*)$")
  local file <close> = assert(io.open(path, "rb"))
  local content = file:read("a")
  if path:find("%.lua$") then
    content = string.dump(assert(load(content, "=" .. name, "t")))
  end
  output:write(('{"%s", "%s", %d},\n'):format(name, content:gsub(".", escapes), #content))
end
output:write("{NULL, NULL, 0}};\n")
assert(output:close())
