local arguments = require("pinsh.arguments")
local errors = require("pinsh.errors")
local json = require("pinsh.json")

local RULES = {
  type = "object",
  required = { "command" },
  properties = {
    command = { type = "string" },
    timeoutMs = { type = "integer" },
    job_id = { type = "string" },
    wait = { type = "boolean" },
    keys = { type = "array", items = { type = "string", enum = { "enter", "ctrl-c" } } },
    fix = { type = "object", properties = { id = { type = "string" }, confirm = { type = "boolean", const = true } } },
  },
}

local function normalized(text)
  return json.encode(arguments.normalize(json.decode(text), RULES))
end

describe("a tool's arguments", function()
  for given, meant in pairs({
    ['{"timeoutMs":"5000"}'] = '{"timeoutMs":5000}',
    ['{"timeoutMs":" 5000.0 "}'] = '{"timeoutMs":5000}',
    ['{"wait":"true"}'] = '{"wait":true}',
    ['{"wait":"False"}'] = '{"wait":false}',
    ['{"keys":"[\\"enter\\"]"}'] = '{"keys":["enter"]}',
    ['{"keys":"[]"}'] = '{"keys":[]}',
    ['{"keys":"Enter"}'] = '{"keys":["enter"]}',
    ['{"keys":["ENTER","Ctrl+C","ctrl_c"]}'] = '{"keys":["enter","ctrl-c","ctrl-c"]}',
    ['{"fix":"{\\"ID\\":\\"C.4\\",\\"confirm\\":true}"}'] = '{"fix":{"confirm":true,"id":"C.4"}}',
    ['{"timeout_ms":1,"jobId":"a","COMMAND":"b"}'] = '{"command":"b","job_id":"a","timeoutMs":1}',
    ['{"timeout_ms":"1","timeoutMs":1}'] = '{"timeoutMs":1}',
    ['{"timeout_ms":null,"timeoutMs":1,"TimeoutMs":""}'] = '{"timeoutMs":1}',
    ['{"Command":"","job_id":"","description":"Greets","wait_for_previous":true}'] = '{"command":""}',
    ['"{\\"command\\":\\"ls\\"}"'] = '{"command":"ls"}',
  }) do
    it(("reads %s as %s"):format(given, meant), function()
      assert.equal(meant, normalized(given))
    end)
  end

  for _, given in ipairs({
    '{"command":"true","job_id":"5"}',
    '{"command":5}',
    '{"timeoutMs":"5s"}',
    '{"timeoutMs":"1.5"}',
    '{"timeoutMs":"0x10"}',
    '{"timeout":5}',
    '{"wait":"yes"}',
    '{"wait":"1"}',
    '{"fix":{"confirm":"true"}}',
    '{"keys":"[enter"}',
    '{"keys":["f1"]}',
    '["ls"]',
  }) do
    it(("leaves %s as it is"):format(given), function()
      assert.equal(given, normalized(given))
    end)
  end

  it("refuses two spellings of a name with different values", function()
    local _, problem = errors.try(normalized, '{"timeout_ms":1,"timeoutMs":2}')
    assert.matches("^INVALID_ARGS: timeout%S+ and timeout%S+ are one argument, and differ", tostring(problem))
  end)
end)
