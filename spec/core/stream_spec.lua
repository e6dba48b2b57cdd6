local capture = require("pinsh.core.capture")
local fs = require("pinsh.fs")
local scratch = require("spec.support.scratch")
local text = require("pinsh.core.text")
local uv = require("luv")

local MARKER = "\30)nonce"

local function random_text(pieces, count)
  local chosen = {}
  for index = 1, count do
    chosen[index] = pieces[math.random(#pieces)]
  end
  return table.concat(chosen)
end

local function feed_in_chunks(stream, bytes, largest, after_each)
  local from = 1
  while from <= #bytes do
    local size = math.random(largest)
    stream:feed(bytes:sub(from, from + size - 1))
    from = from + size
    if after_each then
      after_each()
    end
  end
end

describe("a capture", function()
  local OUTPUT =
    { "a", "测", "😀", "\n", "\0", "\30", "\30)non", "\27[31m", "\27]0;title\7", "\27Pdata\27\\", "\27(B" }

  it("gives the same frame, tail and spill for any chunking", function()
    math.randomseed(1)
    local file = scratch.folder() .. "/spill"
    for _ = 1, 100 do
      local output, expected = random_text(OUTPUT, math.random(0, 200)), nil
      for _, largest in ipairs({ 100000, 1, 7, 150 }) do
        local spill = assert(uv.fs_open(file, "w", fs.PRIVATE_FILE))
        local stream, seen = capture.new(64), {}
        stream:spill(spill, math.maxinteger)
        stream:expect(MARKER, function(trailer)
          seen = { trailer, stream:take():read() }
        end)
        feed_in_chunks(stream, output .. MARKER .. "0 /tmp\0late" .. MARKER, largest)
        uv.fs_close(spill)
        expected = expected or seen
        assert.same(expected, seen)
        assert.same({ "0 /tmp", output:sub(seen[3] + 1) }, { seen[1], seen[2] })
        assert.same({ output, "late" .. MARKER }, { fs.read(file), (stream:read()) })
      end
    end
  end)

  it("cuts its tail so that it renders as the end of the whole", function()
    math.randomseed(2)
    for _ = 1, 500 do
      local output, stream = random_text(OUTPUT, 100), capture.new(math.random(80))
      feed_in_chunks(stream, output, 90)
      local shown = text.render((stream:read()))
      assert.equal(shown, shown == "" and "" or text.render(output):sub(-#shown))
      assert.is_truthy(utf8.len(shown))
    end
  end)

  it("can be read while it is written, in pieces that render as the whole", function()
    math.randomseed(3)
    for _ = 1, 200 do
      local output, stream, shown, cursor = random_text(OUTPUT, 60), capture.new(10000), "", 0
      feed_in_chunks(stream, output, 5, function()
        local bytes, offset = stream:read(cursor, nil, nil, true)
        shown, cursor = shown .. text.render((text.decode(bytes))), offset + #bytes
      end)
      assert.equal(text.render(output), shown)
    end
  end)

  for encoding, character in pairs({ gbk = "\xb2\xe2", shift_jis = "\x95\x5c", ["utf-16le"] = "\x3d\xd8\x00\xde" }) do
    it("cuts no " .. encoding .. " character in half", function()
      for limit = 9, 12 do
        local stream = capture.new(limit)
        stream:feed(character:rep(20))
        assert.equal(character:rep(limit // #character), (stream:read(0, nil, encoding)))
      end
    end)
  end

  it("gives up the start of a marker when the stream ends without one", function()
    local stream = capture.new(64)
    stream:expect(MARKER, error)
    stream:feed("a\30)no")
    assert.equal("a", (stream:read()))
    stream:abandon()
    assert.equal("a\30)no", (stream:read()))
  end)
end)

describe("decoding", function()
  it("turns whatever is not text into U+FFFD, and says so", function()
    assert.same({ "a\0测", false }, { text.decode("a\0测") })
    for _, bad in ipairs({ "\255", "\xe6\xb5", "\xc0\x80", "\u{D800}", "\u{110000}", "\u{200000}" }) do
      local decoded, lossy = text.decode("a" .. bad .. "z")
      assert.same({ "az", true }, { decoded:gsub("\u{FFFD}", ""), lossy })
    end
  end)

  it("takes for UTF-8 exactly what Lua does, and marks each other byte", function()
    math.randomseed(4)
    local edges =
      { 0, 0x41, 0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC1, 0xC2, 0xDF, 0xE0, 0xED, 0xEF, 0xF0, 0xF4, 0xF5 }
    for _ = 1, 5000 do
      local bytes, expected, at = "", "", 1
      for _ = 1, math.random(12) do
        bytes = bytes .. string.char(edges[math.random(#edges)])
      end
      while at <= #bytes do
        local valid, point = pcall(utf8.codepoint, bytes, at)
        expected = expected .. utf8.char(valid and point or 0xFFFD)
        at = at + (valid and #utf8.char(point) or 1)
      end
      assert.same({ expected, not utf8.len(bytes) }, { text.decode(bytes) })
    end
  end)
end)
