local expect = require("spec.support.expect")
local fixture = require("spec.payload.fixture")
local fs = require("pinsh.fs")
local path = require("pinsh.path")
local system = require("pinsh.core.system")
local uv = require("luv")

describe("the packaged payload", function()
  local world
  before_each(function()
    world = fixture.open()
  end)

  local function expect_refusal(code, ...)
    local refusal = world:prepare()
    expect.refusal(refusal, code, "pinsh payload pin", ...)
    expect.lacks(refusal.message, "\n")
    assert.is_nil(fs.type(world.state))
  end

  it("is found by --payload as its folder, its parent or a folder of any name", function()
    local function found(given)
      return world:prepare({ root = world.work, payload = given }).source
    end
    assert.equal(world.source, found(world.source))
    assert.equal(world.source, found(path.parent(world.source)))
    assert(uv.fs_rename(world.source, world.top .. "/my-copy"))
    assert.equal(world.top .. "/my-copy", found(world.top .. "/my-copy"))
  end)

  it("is refused for one changed byte, even when a good copy is published", function()
    local good = world:prepare()
    world:write("usr/bin/library.dll", fixture.FILES["usr/bin/library.dll"]:sub(1, -2) .. "!")
    expect.refusal(world:prepare(), "checksum-mismatch", "usr/bin/library.dll in " .. world.source)
    assert.is_true(fixture.is_whole(good.root))
  end)

  it("is refused for a missing file", function()
    fs.remove(world.source .. "/" .. fixture.BASH)
    expect_refusal("missing-binary", fixture.BASH .. " is missing")
  end)

  for _, stray in ipairs({ "version.dll", "bash.exe.local/version.dll" }) do
    it("is refused for the unlisted usr/bin/" .. stray, function()
      world:write("usr/bin/" .. stray, "")
      expect_refusal("checksum-mismatch", "usr/bin/" .. stray:match("[^/]+"), "not in the manifest")
    end)
  end

  it("leaves an unlisted file outside usr/bin out of the copy", function()
    world:write("etc/profile", "")
    assert.same({ "名 字" }, fs.list(world:prepare().root .. "/etc"))
  end)

  it("is refused when there is none", function()
    fs.remove(world.options.root)
    expect_refusal("missing-binary", "There is no pinned bash", world.source)
  end)

  for name, code in pairs({
    ["darwin-x64"] = "unsupported-platform",
    [system.platform .. "-arm64"] = "unsupported-arch",
  }) do
    it("is refused when it is for " .. name, function()
      local other = path.parent(world.source) .. "/" .. name
      assert(uv.fs_rename(world.source, other))
      expect_refusal(code, other, fixture.TARGET)
      expect.refusal(world:prepare({ root = world.work, payload = other }), code, other)
    end)
  end

  describe("has a manifest that", function()
    local DIGEST = ("a"):rep(64)

    it("gives one key however it was saved, and another for other files", function()
      local key, text = world:prepare().key, table.concat(world.lines)
      for _, variant in ipairs({
        world.lines[3] .. world.lines[2] .. world.lines[1] .. world.lines[1],
        "\u{FEFF}" .. text:gsub("\n", "\r\n"),
        (text:gsub("(%x+)  ", function(digest)
          return digest:upper() .. " *./"
        end)),
        (text:gsub("\n", " \t\r")),
        "# a note\n\n" .. text:sub(1, -2),
      }) do
        world:write("checksums.sha256", variant)
        expect.fields({ key = key }, world:prepare())
      end
      world:write("checksums.sha256", (text:gsub("%x+  etc/[^\n]*", "")))
      assert.not_equal(key, assert(world:prepare().key))
    end)

    it("cannot name a file outside it", function()
      for _, name in ipairs({ "../x", "a/../../x", "/x", "C:/x", "C:x", "..\\x", ".. /x", "a//x", "a:ads", "a\0b" }) do
        world:write("checksums.sha256", table.concat(world.lines) .. DIGEST .. "  " .. name)
        expect_refusal("manifest-unreadable", "line 4 is not a plain path inside the payload")
      end
    end)

    for why, text in pairs({
      ["it lists no file"] = "\n",
      ["line 1 is not a SHA256 digest and a path"] = DIGEST:sub(2) .. "  a",
      ["in UTF-8"] = "\xff\xfe" .. (DIGEST .. "  a"):gsub(".", "%0\0"),
      ["line 2 gives a a second digest"] = DIGEST .. "  a\n" .. ("b"):rep(64) .. "  a",
      ["over 1048576 bytes"] = ("\n"):rep(2 << 20),
      ["no such file"] = false,
    }) do
      it("is refused with: " .. why, function()
        fs.remove(world.source .. "/checksums.sha256")
        if text then
          world:write("checksums.sha256", text)
        end
        expect_refusal("manifest-unreadable", "checksums.sha256", why)
      end)
    end

    it("must list this system's bash", function()
      world:write("checksums.sha256", DIGEST .. "  usr/bin/dash")
      expect_refusal("missing-binary", "does not list " .. fixture.BASH)
      world:write("checksums.sha256", DIGEST .. "  usr/bin/bash" .. (path.program_suffix == "" and ".exe" or ""))
      expect_refusal("unsupported-platform", "another system")
    end)
  end)
end)
