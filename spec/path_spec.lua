local path = require("pinsh.path")
local uv = require("luv")

local function it_gives(action, cases)
  it(action, function()
    for _, case in ipairs(cases) do
      assert.equal(case[2], path[action](case[1], case.base), case[1])
    end
  end)
end

describe("a path", function()
  it("starts at the current folder", function()
    assert.equal(path.slashed(uv.cwd()) .. "/a/b", path.resolve("b", "a"))
  end)

  describe("on Linux #linux", function()
    it_gives("slashed", { { "a\\b", "a\\b" } })
    it_gives("is_absolute", { { "/a", true }, { "a", false }, { "C:/a", false }, { "", false } })
    it_gives("resolve", {
      { "/a/./b//c/", "/a/b/c" },
      { "/a/b/../../..", "/" },
      { "../c", "/a/c", base = "/a/b" },
      { "/x", "/x", base = "/a" },
      { "", "/a", base = "/a/" },
      { "a", "/a", base = "/" },
      { "..a/b..", "/r/..a/b..", base = "/r" },
    })
    it_gives("literal", { { "a/../b", "a/../b" } })
    it_gives("parent", { { "/a/b", "/a" }, { "/a", "/" }, { "/", "/" } })
    it_gives("name", { { "/a/b.c", "b.c" }, { "b\\c", "b\\c" }, { "/", "" } })
  end)

  describe("on Windows #windows", function()
    it_gives(
      "slashed",
      { { [[C:\a\b]], "C:/a/b" }, { [[\\?\C:\a]], "C:/a" }, { [[\\?\UNC\host\share]], "//host/share" } }
    )
    it_gives("is_absolute", { { [[c:\a]], true }, { [[\\host\share]], true }, { "/a", false }, { "C:a", false } })
    it_gives("resolve", {
      { [[C:\a\.\b\..\c\]], "C:/a/c" },
      { "C:/..", "C:/" },
      { [[..\c]], "D:/a/c", base = [[D:\a\b]] },
      { "/x", "D:/x", base = "D:/a" },
      { [[\\host\share\a\..\b]], "//host/share/b" },
      { "../../b", "//host/share/b", base = "//host/share/a" },
      { "/x", "//host/share/x", base = "//host/share/a" },
    })
    it_gives("literal", { { "C:/a/../nul", [[\\?\C:\nul]] }, { "//host/share/a", [[\\?\UNC\host\share\a]] } })
    it_gives(
      "parent",
      { { "C:/a/b", "C:/a" }, { "C:/a", "C:/" }, { "C:/", "C:/" }, { "//host/share/a", "//host/share" } }
    )
    it_gives("name", { { [[C:\a\b.exe]], "b.exe" } })
  end)
end)
