-- xterm.js as the judge of what output looks like.
local json = require("pinsh.json")
local program = require("spec.support.program")

local xterm = {}

--- What it shows for each of `cases`: see spec/clients/terminal.mjs.
function xterm.show(cases)
  local oracle = program.run({ "node", "spec/clients/terminal.mjs" }, { stdin = json.encode(cases) })
  return assert(json.decode(oracle.stdout), oracle.stderr)
end

--- Without the spaces and empty lines that a screen has after its text.
function xterm.trimmed(text)
  return (text:gsub(" +\n", "\n"):gsub("%s+$", ""))
end

--- Up to `most` of the pieces, picked at random and joined.
function xterm.random_output(pieces, most)
  local picked = {}
  for index = 1, math.random(most) do
    picked[index] = pieces[math.random(#pieces)]
  end
  return table.concat(picked)
end

return xterm
