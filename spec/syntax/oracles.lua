-- shfmt is the oracle for what a command holds, and bash for whether it is whole.
local generate = require("spec.syntax.generate")
local json = require("pinsh.json")
local fs = require("pinsh.fs")
local scratch = require("spec.support.scratch")
local syntax = require("pinsh.shell.syntax")

local COMMANDS = tonumber(os.getenv("PINSH_COMMANDS") or "400")
local SHFMT = assert(os.getenv("SHFMT"), "run this with ./dev test syntax")

local file

local function output_of(command, input)
  assert(fs.write(file, input))
  local pipe = assert(io.popen(("%s <'%s' 2>&1"):format(command, file)))
  local output = pipe:read("a")
  return pipe:close(), output
end

local PIPES = { [12] = true, [13] = true } -- shfmt's numbers for | and |&

local function is_pipe(node)
  return node.Type == "BinaryCmd" and PIPES[node.Op]
end

local function count_stages(node)
  return is_pipe(node) and count_stages(node.X.Cmd) + count_stages(node.Y.Cmd) or 1
end

local function walk(node, found, in_pipe)
  if node.Type == "CallExpr" and node.Args then
    table.insert(found, ("%s with %d"):format(node.Args[1].Parts[1].Value, #node.Args - 1))
  elseif is_pipe(node) and not in_pipe then
    table.insert(found, "a pipeline of " .. count_stages(node))
  end
  for key, child in pairs(node) do
    if type(child) == "table" then
      walk(child, found, is_pipe(node) or in_pipe and key == "Cmd")
    end
  end
  return found
end

local function ours(script)
  local found = {}
  for _, command in ipairs(script.commands) do
    if command.program and not command.keyword then
      table.insert(found, ("%s with %d"):format(command.program.raw, #command.arguments))
    end
  end
  for _, pipeline in ipairs(script.pipelines) do
    table.insert(found, "a pipeline of " .. #pipeline.stages)
  end
  return found
end

local function sorted(list)
  table.sort(list)
  return table.concat(list, "\n")
end

describe("the reader of commands", function()
  before_each(function()
    file = scratch.folder() .. "/command"
  end)

  it("finds the programs, arguments and pipelines that shfmt finds", function()
    math.randomseed(18)
    local compared = 0
    for _ = 1, COMMANDS do
      local command = generate()
      local parsed, tree = output_of(SHFMT .. " --language-dialect bash --to-json", command)
      if parsed then
        local script = syntax.read(command)
        compared = compared + 1
        assert.equal(sorted(walk(json.decode(tree), {})), sorted(ours(script)), command)
        assert.is_true(script.complete, command)
      end
    end
    assert.is_true(compared > 0.9 * COMMANDS, "shfmt read only " .. compared)
  end)

  it("takes a beginning of a command for whole only if bash does, with a line of ours after it", function()
    math.randomseed(19)
    local whole = 0
    for _ = 1, 2 * COMMANDS do
      local command = generate()
      command = command:sub(1, math.random(math.min(#command, 80)))
      if syntax.read(command).complete then
        whole = whole + 1
        local parsed, complaint = output_of("bash -n", command)
        assert(parsed and complaint == "", command .. "\n" .. complaint)
        assert.is_falsy(output_of("bash -n", command .. "\n}"), command)
        assert.is_true(output_of("bash -n", command .. "\n{ :; }"), command)
      end
    end
    assert.is_true(whole > COMMANDS / 4)
  end)
end)
