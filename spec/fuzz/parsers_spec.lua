-- Feeds each parser in spec/fuzz/parsers.lua its samples, mutated at random. PINSH_FUZZ_ROUNDS says how many.
local parsers = require("spec.fuzz.parsers")

local ROUNDS = tonumber(os.getenv("PINSH_FUZZ_ROUNDS")) or 2000
local LONGEST = 20000
local AWKWARD = { "\0", "\r\n", "\n", " ", "\t", "\255", "\xE6\xB5", "测", "\u{FEFF}", "%", "%1", "\\", '"', "'", "-" }

local function pick(list)
  return list[math.random(#list)]
end

local function part_of(text)
  local first = math.random(#text + 1)
  return text:sub(first, first + math.random(0, 12))
end

--- Replaces a few bytes, or none, with something else, or nothing.
local function mutate(input, parser)
  local first = math.random(#input + 1)
  local past = first + pick({ 0, 0, 1, math.random(20), #input })
  local inserted = pick({
    "",
    pick(parser.words),
    pick(parser.words),
    pick(AWKWARD),
    string.char(math.random(0, 255)),
    part_of(pick(parser.samples)),
    part_of(input):rep(pick({ 2, 2, 3, 300 })),
  })
  return (input:sub(1, first - 1) .. inserted .. input:sub(past)):sub(1, LONGEST)
end

describe("mutated input keeps the promises of #fuzz", function()
  for name, parser in pairs(parsers) do
    it(name, function()
      math.randomseed(1)
      local check = parser.start()
      for _ = 1, ROUNDS // (parser.cost or 1) do
        local input = pick(parser.samples)
        for _ = 1, math.random(0, 5) do
          input = mutate(input, parser)
        end
        local ok, problem = xpcall(check, debug.traceback, input)
        if not ok then
          error(("%s\non %q"):format(type(problem) == "table" and problem.message or problem, input), 0)
        end
      end
    end)
  end
end)
