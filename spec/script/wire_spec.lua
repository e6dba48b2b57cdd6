local wire = require("pinsh.script.wire")

local function body_of(message)
  local bytes = wire.encode(message)
  local body = bytes:sub(wire.HEADER + 1)
  assert.equal(#body, wire.size(bytes:sub(1, wire.HEADER)))
  return body
end

local function nested(depth)
  return depth > 1 and { nested(depth - 1) } or {}
end

describe("a message between a check and the engine", function()
  it("arrives exactly as it was", function()
    local message = { "a\0\255}", "", false, true, {}, nil, math.mininteger, math.huge, [0.5] = { [false] = 0.1 } }
    assert.same(message, wire.decode(body_of(message)))
  end)

  it("keeps integers and floats apart", function()
    local numbers = wire.decode(body_of({ 1, 1.0 }))
    assert.same({ "integer", "float" }, { math.type(numbers[1]), math.type(numbers[2]) })
  end)

  it("runs none of a check's metamethods", function()
    local sly = setmetatable({ "own" }, { __pairs = error, __index = error, __len = error })
    assert.same({ "own" }, wire.decode(body_of(sly)))
  end)

  it("holds only plain data", function()
    assert.has_error(function()
      wire.encode({ print })
    end, "a function is not plain data")
  end)

  it("is at most 16 tables deep, and so has no cycle", function()
    assert.same(nested(16), wire.decode(body_of(nested(16))))
    local cycle = {}
    cycle.self = cycle
    for _, message in ipairs({ nested(17), cycle }) do
      assert.has_error(function()
        wire.encode(message)
      end, "tables are nested too deeply")
    end
    assert.is_false((pcall(wire.decode, ("{t"):rep(100000))))
  end)

  it("is refused when it is cut short anywhere", function()
    local body = body_of({ "text", 1, 0.5, { true } })
    for size = 0, #body - 1 do
      assert.is_false((pcall(wire.decode, body:sub(1, size))))
    end
  end)
end)
