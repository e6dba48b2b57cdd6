local text = require("pinsh.core.text")

describe("the width of text", function()
  for name, case in pairs({
    ["ASCII and Latin letters"] = { "aé\u{AD}", 3 },
    ["East Asian characters"] = { "目録한Ａ", 8 },
    ["wide symbols"] = { "⚽⌚🀄😀", 8 },
    ["narrow symbols"] = { "✓●→", 3 },
    ["combining marks of any script"] = { "e\u{301}\u{5B4}\u{E31}\u{94D}\u{3099}\u{E0100}", 1 },
    ["a Hangul syllable in parts"] = { "\u{1112}\u{1161}\u{11AB}", 2 },
  }) do
    it("is right for " .. name, function()
      assert.equal(case[2], text.width(case[1]))
    end)
  end
end)
