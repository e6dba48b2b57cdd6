local json = require("pinsh.json")

describe("JSON", function()
  it("comes back as it was written", function()
    local source =
      [==[{"a":[],"b":{},"c":[[],1,2.5,9007199254740991,0.30000000000000004,null,true],"d":"[] \"[]\\ /\u0000测"}]==]
    assert.equal(source, json.encode(json.decode(source)))
    assert.equal("integer", math.type(json.decode("1")))
  end)

  it("is indented on request", function()
    assert.equal('{\n  "a": [\n    1\n  ],\n  "b": []\n}', json.encode({ a = { 1 }, b = json.array() }, true))
  end)

  it("is always written as UTF-8, and read only as that", function()
    assert.equal('"a\u{FFFD}"', json.encode("a\255"))
    assert.same({ nil, "not UTF-8 at byte 3" }, { json.decode('"a\255"') })
    assert.same({ 1 }, json.decode("\u{FEFF}[1]\r\n"))
  end)

  it("writes every byte so that it reads back, at any length", function()
    local bytes = {}
    for byte = 0, 127 do
      bytes[byte + 1] = string.char(byte)
    end
    for _, times in ipairs({ 1, 7, 8, 5000 }) do
      local value = { [table.concat(bytes) .. "键"] = { (table.concat(bytes) .. "测"):rep(times) } }
      assert.same(value, json.decode(json.encode(value)))
      assert.is_nil(json.encode(value):find("%c"))
    end
  end)

  it("writes any key as a string, and refuses what is not plain data", function()
    assert.equal('{"2":true,"b":null}', json.encode({ [2] = true, b = json.null }))
    local cycle = {}
    cycle.self = cycle
    for _, value in ipairs({ cycle, { print }, { math.huge } }) do
      assert.is_false((pcall(json.encode, value)))
    end
  end)

  it("may nest 64 deep and no more", function()
    assert.is_table(json.decode(("["):rep(64) .. ("]"):rep(64)))
    assert.same({ nil, "nested over 64 deep" }, { json.decode(("["):rep(65) .. ("]"):rep(65)) })
  end)

  it("may have as many items as the reader allows, not counting what strings hold", function()
    local source = [==[{"a": [1, ",[{\\", "\",,"], "b": [
]}]==]
    assert.same({ a = { 1, ",[{\\", '",,' }, b = {} }, json.decode(source, 6))
    assert.same({ nil, "over 5 items" }, { json.decode(source, 5) })
  end)

  it("does not end at a NUL", function()
    assert.same({ nil, "it has a NUL byte" }, { json.decode("{}\0{}") })
  end)

  it("names the place of a mistake", function()
    assert.matches("at character 9", select(2, json.decode('{"a":[],}')))
  end)
end)
