local Sandbox = require("pinsh.script.sandbox")
local async = require("pinsh.async")
local catalog = require("pinsh.script.catalog")
local errors = require("pinsh.errors")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")

local KIND = {
  noun = "script",
  setting = "folders",
  identify = function(_, file)
    return file:match("([^/]*)%.lua$")
  end,
  resembles = function() end,
}

local FILES = {
  ["count.lua"] = "local n = 0 return { step = 2, next = function(by) n = n + by return n end }",
  ["ask.lua"] = 'return { go = function(host) return require("helpers.loud")(host.name("a")) end }',
  ["fail.lua"] = 'return {\ngo = function() return io.open("x") end,\nspin = function() while true do end end }',
  ["helpers/loud.lua"] = "return string.upper",
}

--- Runs `body` as a task, with a sandbox and the scripts by their ids.
local function with_sandbox(ms, body)
  return function()
    local scripts = {}
    for _, script in ipairs(catalog.read(KIND, { scratch.folder(FILES) })) do
      scripts[script.id] = script
    end
    local sandbox = Sandbox.new({ executable = program.pinsh, host = "host", ms = ms })
    scratch.defer(function()
      async.run(sandbox.close, sandbox)
    end)
    async.run(body, sandbox, scripts)
  end
end

describe("a lasting sandbox", function()
  it(
    "keeps a script between calls, and serves them in order",
    with_sandbox(30000, function(sandbox, scripts)
      assert.same({ { step = 2 }, { next = true } }, { sandbox:load(scripts.count) })
      local sums = async.map({ 1, 2, 3 }, function(by)
        return sandbox:call(scripts.count, "next", { by }, {})
      end)
      assert.same({ 1, 3, 6 }, sums)
    end)
  )

  it(
    "serves helpers and calls to the host",
    with_sandbox(30000, function(sandbox, scripts)
      local host = {
        name = function(word)
          async.sleep(1)
          return word .. "b"
        end,
      }
      assert.equal("AB", sandbox:call(scripts.ask, "go", {}, host))
    end)
  )

  it(
    "names the line of a failure, and starts afresh after it",
    with_sandbox(30000, function(sandbox, scripts)
      sandbox:call(scripts.count, "next", { 5 }, {})
      local _, failure = errors.try(sandbox.call, sandbox, scripts.fail, "go", {}, {})
      assert.equal("SCRIPT_FAILED: fail.lua:2: attempt to index a nil value (global 'io')", tostring(failure))
      assert.equal(1, sandbox:call(scripts.count, "next", { 1 }, {}))
    end)
  )

  it(
    "ends a call at its deadline",
    with_sandbox(300, function(sandbox, scripts)
      local _, failure = errors.try(sandbox.call, sandbox, scripts.fail, "spin", {}, {})
      assert.matches("^SCRIPT_TIMEOUT: fail.lua[:3]*: it was still running after 0.3 s", tostring(failure))
    end)
  )
end)
