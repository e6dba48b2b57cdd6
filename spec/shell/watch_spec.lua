local async = require("pinsh.async")
local config = require("pinsh.config")
local scratch = require("spec.support.scratch")
local spills = require("pinsh.shell.output.spills")
local stream = require("pinsh.shell.output.stream")

local function open(settings)
  local shell, folder = config.check({ shell = settings }).shell, { path = scratch.folder() }
  local output
  local capture = stream.capture(shell, "stdout", function()
    output:save()
  end)
  output = stream.new(
    "stdout",
    capture,
    spills.new(shell.maxSpillBytes, function()
      return folder
    end)
  )
  scratch.defer(function()
    output:finish()
    async.run(async.sleep, 0)
  end)
  return output
end

local function ignore() end

describe("a watch on a stream", function()
  for _, case in ipairs({
    { "in a prompt", "Name: ", "hello\nName: " },
    { "across colours", "ready in 5", "\27[32mready\27[0m \27]0;title\7in \27[1m5" },
    { "across lines that end in CRLF", "a\nb", "a\r\nb" },
    { "after a false start", "a a b", "a a a b" },
    { "on a repainted line", "[ok] db", "[..] db\r[ok" },
    { "in a display of several lines", "a: done", "a: ....\nb\n\27[2Aa: done" },
    { "of several bytes", "就绪", "已就绪" },
    { "in GBK", "目录", "\xc4\xbf\xc2\xbc", "gbk" },
    { "in UTF-16", "h😀", "h\0\x3d\xd8\x00\xde", "utf-16le" },
  }) do
    it("sees text " .. case[1] .. " with its last byte", function()
      local output, wanted, bytes = open(), case[2], case[3]
      local whole = open()
      whole.capture:feed(bytes)
      assert.is_true(whole:watch(wanted, 0, case[4], ignore).seen)
      local watch = output:watch(wanted, 0, case[4], ignore)
      for at = 1, #bytes do
        assert.is_false(watch.seen)
        output.capture:feed(bytes:sub(at, at))
      end
      assert.is_true(watch.seen)
    end)
  end

  it("takes the text as plain, and sees nothing inside an escape or before its offset", function()
    local output = open()
    output.capture:feed("ready\n\27]0;title\7abc")
    for _, wanted in ipairs({ "ready", "title", "a.c", "ABC" }) do
      assert.is_false(output:watch(wanted, 6, nil, ignore).seen)
    end
  end)

  for _, case in ipairs({
    { "ready in", "address already in use\n", false },
    { "ready in", "al\27[1mready in", false },
    { "200", "HTTP 1200", false },
    { "ready in", "already in use, but now ready in 5", true },
    { "ready", "already\nready", true },
    { "ready", "[ready]", true },
    { "ready", "服务ready", true },
    { "listen", "listening", true },
    { ":3000", "localhost:3000", true },
    { "就绪", "ok就绪", true },
  }) do
    it(("%s %q in %q"):format(case[3] and "sees" or "does not see", case[1], case[2]), function()
      local whole, by_bytes = open(), open()
      local watch = by_bytes:watch(case[1], 0, nil, ignore)
      whole.capture:feed(case[2])
      for byte in case[2]:gmatch(".") do
        by_bytes.capture:feed(byte)
      end
      assert.same({ case[3], case[3] }, { whole:watch(case[1], 0, nil, ignore).seen, watch.seen })
    end)
  end

  it("sees text that a flood has long pushed out of memory, before or after it began", function()
    local output, flood = open(), ("x"):rep(1000000)
    local early = output:watch("ready", 0, nil, ignore)
    output.capture:feed(flood .. " ready" .. flood)
    output:finish()
    assert.is_true(early.seen and output:watch("ready", 0, nil, ignore).seen)
    assert.is_false(output:watch("ready", 1000002, nil, ignore).seen)
  end)

  it("needs no spill file for what comes after it began", function()
    local output, flood = open({ maxSpillBytes = 0 }), ("line\n"):rep(100000)
    output.capture:feed(flood)
    local watch = output:watch("ready", 0, nil, ignore)
    output.capture:feed(flood .. " ready" .. flood)
    assert.is_true(watch.seen)
  end)

  it("calls back once, outside the delivery, unless it was stopped", function()
    local output, calls = open(), {}
    local function watch(wanted, name)
      return output:watch(wanted, 0, nil, function()
        table.insert(calls, name)
      end)
    end
    watch("a", "seen")
    watch("a", "stopped before")()
    local late = watch("b", "stopped after")
    output.capture:feed("a b")
    output.capture:feed("a b")
    late()
    watch("a", "at once")
    output:finish()
    assert.same({ "at once" }, calls)
    async.run(async.sleep, 0)
    assert.same({ "at once", "seen" }, calls)
  end)

  it("ends with its stream, and sees nothing of the next one in that pipe", function()
    local output = open()
    local pipe, watch = output.capture, output:watch("ready", 0, nil, ignore)
    output:finish()
    pipe:feed("ready")
    assert.is_false(watch.seen)
  end)
end)
