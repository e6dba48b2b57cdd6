-- Streams that are fed by hand, and the text of their result.
local assert = require("luassert")
local config = require("pinsh.config")
local program = require("spec.support.program")
local render = require("pinsh.shell.output.result")
local rules = require("pinsh.shell.rules")
local scratch = require("spec.support.scratch")
local spills = require("pinsh.shell.output.spills")
local stream = require("pinsh.shell.output.stream")
local text = require("pinsh.core.text")
local vocabulary = require("pinsh.shell.output.vocabulary")

local streams = {}

--- Two open streams, a function that renders them, and their config.
function streams.open(settings)
  local checked, folder, both = config.check({ shell = settings }), { path = scratch.folder() }, {}
  local shell = checked.shell
  vocabulary.use(shell, function()
    return rules.new({ root = program.root, config = checked }):vocabulary()
  end)
  local files = spills.new(shell.maxSpillBytes, function()
    return folder
  end)
  for index, name in ipairs(stream.NAMES) do
    local capture = stream.capture(shell, name, function()
      both[index]:save()
    end)
    both[index] = stream.new(name, capture, files)
    scratch.defer(function()
      both[index]:finish()
    end)
  end
  return both,
    function(what)
      what = what or {}
      what.config, what.streams, what.notices = shell, both, what.notices or {}
      local result, cursor = render.result(what)
      return result.text, result.value, cursor
    end,
    shell
end

function streams.show(stdout, stderr, what, settings)
  local both, read = streams.open(settings)
  for index, output in ipairs({ stdout, stderr }) do
    for at = 1, #output, 50000 do
      both[index].capture:feed(output:sub(at, at + 49999))
    end
    both[index]:finish()
  end
  return read(what)
end

--- Walks a shortened stream, and fails unless each line stands at the number that the marks give it in `raw`.
function streams.assert_true_to(raw, shown)
  local lines, at = {}, 1
  for line in raw:gmatch("([^\n]*)\n") do
    table.insert(lines, text.render(line))
  end
  for line in shown:gmatch("([^\n]*)\n") do
    local first, last = line:match("^%[%.%.%. lines? (%d+)%-?(%d*) cut:?[%w ,]* %.%.%.%]$")
    local times, from, to = line:match("^%[%.%.%. that line (%d+) times in all, lines (%d+)%-(%d+) %.%.%.%]$")
    line = line:gsub("^" .. at .. ": ", "")
    local front, cut, number, back = line:match("^(.*)%[%.%.%. (%d+) bytes of line (%d+) cut %.%.%.%](.*)$")
    if first then
      assert.equal(at, tonumber(first))
      at = (tonumber(last) or at) + 1
    elseif times then
      assert.same({ at - 1, at - 2 + times }, { tonumber(from), tonumber(to) })
      assert.equal((lines[at - 1] .. "\n"):rep(times), table.concat(lines, "\n", from, to) .. "\n")
      at = to + 1
    elseif front then
      assert.same({ at, #lines[at] }, { tonumber(number), #front + cut + #back })
      assert.same({ lines[at]:sub(1, #front), lines[at]:sub(-#back) }, { front, back })
      at = at + 1
    else
      assert(lines[at] == line, ("line %d is not %s"):format(at, line))
      at = at + 1
    end
  end
  assert.equal(#lines + 1, at)
end

return streams
