local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")

local function rules(cwd, ...)
  return program.run({ "pinsh", "rules", ... }, { cwd = cwd })
end

describe("pinsh rules", function()
  local world
  before_each(function()
    world = scratch.world()
  end)

  it("gives the decision and the rule, and runs nothing", function()
    local folder = scratch.folder({ ["a.lua"] = 'return { when = { program = "touch" }, ask = "Sure?" }' })
    local asked = rules(world.work, "check", "--json", "--rules", folder, "echo >y; touch x")
    assert.same({ decision = "ask", rule = "a", reason = "Sure? (rule a)" }, json.decode(asked.stdout))
    local allowed = rules(world.work, "check", "--json", "echo >y")
    assert.same({ decision = "allow", rule = json.null, reason = json.null }, json.decode(allowed.stdout))
    assert.same({ 0, 0, {} }, { asked.code, allowed.code, fs.list(world.work) })
  end)

  it("applies a client's own rules, or says that it cannot", function()
    local work = scratch.folder({ [".claude/settings.json"] = '{ "permissions": { "deny": ["Bash(touch:*)"] } }' })
    local verdict = json.decode(rules(work, "check", "--json", "--client", "claude", "env touch x").stdout)
    expect.fields({ decision = "deny", rule = "Bash(touch:*)" }, verdict)
    local other = rules(work, "check", "--client", "cursor", "touch x")
    assert.equal("allow\n", other.stdout)
    expect.contains(other.stderr, "do not apply")
  end)

  it("lists a rule that did not load, and fails", function()
    local listed = rules(world.work, "list", "--rules", scratch.folder({ ["mine.lua"] = "return {" }))
    assert.equal(1, listed.code)
    assert.matches("\nmine +broken", listed.stdout)
    expect.contains(listed.stderr, "mine.lua:1:")
  end)

  it("has the Windows hints on any system", function()
    local checked = rules(world.work, "check", "--platform", "windows", "--exit-code", "1", [[cd C:\work]])
    expect.contains(checked.stdout, "(rule lost-backslash)")
  end)
end)

describe("the manual of rules", function()
  it("names every shipped guard and hint, and every question", function()
    local page = assert(fs.read("docs/rules.md"))
    for _, rule in ipairs(json.decode(rules(scratch.world().work, "list", "--json", "--platform", "linux").stdout)) do
      assert(rule.actions[1] == "output" or page:find("| `" .. rule.id .. "` |", 1, true), rule.id)
    end
    for question in fs.read("lua/types/rule.lua"):gmatch("@field (%w+) fun") do
      expect.contains(page, "| `shell." .. question .. "(")
    end
  end)

  it("takes a deployer from an empty folder to a passing spec, with the installed package #linux", function()
    local guide, files, busted = assert(fs.read("docs/writing-rules.md")), {}, program.find("busted")
    for name, content in guide:gmatch("Save this as%s`(.-)`.-```%l+\n(.-)```") do
      files[name] = content
    end
    files["broken/a.lua"] = 'return { when = {}, deny = function() error("oops") end }'
    files["spec/misuse_spec.lua"] = [[it("raises", function()
      assert.error_matches(function() require("pinsh_busted").rules("broken")("true") end, "oops")
    end)]]
    local folder, root = scratch.folder(files), scratch.folder() .. "/o'p t"
    assert.equal(0, program.run({ "cmake", "--install", program.root, "--prefix", root }).code)
    assert.truthy(fs.type(root .. "/share/pinsh/types/rule.lua"))
    scratch.world()
    scratch.env({ PINSH = root })

    local shown = 0
    for command, printed in guide:gmatch("%$ pinsh ([^\n]*)\n([^$`]*)") do
      assert.equal(printed, program.run({ "sh", "-c", '"$PINSH/bin/pinsh" ' .. command }, { cwd = folder }).stdout)
      shown = shown + 1
    end
    assert.equal(3, shown)
    local specs = program.run({ "sh", "-c", busted .. guide:match("\nbusted( [^\n]*)") }, { cwd = folder })
    expect.contains(specs.stdout, "4 successes / 0 failures / 0 errors")
  end)
end)
