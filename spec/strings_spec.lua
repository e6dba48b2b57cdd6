local strings = require("pinsh.strings")

describe("strings", function()
  it("splits words at any run of spaces and line breaks", function()
    assert.same({ "a", "b-c", "d" }, strings.words("\n  a b-c\n\td "))
    assert.same({ a = true, ["["] = true }, strings.set(" a [ a"))
    assert.same({}, strings.words(" "))
  end)

  it("looks for any of several patterns, or plain texts", function()
    assert.is_true(strings.has_any("abc", { "^b", "c$" }))
    assert.is_false(strings.has_any("abc", { "a.c" }, true))
    assert.is_false(strings.has_any("abc", {}))
  end)

  it("quotes a word for sh", function()
    assert.equal([['it'\''s $a']], strings.sh_word("it's $a"))
  end)

  it("fills in the variables that have a value", function()
    local expanded = strings.expand_percent("%A%;%B%;5%", function(name)
      return name == "A" and "%1" or nil
    end)
    assert.equal("%1;%B%;5%", expanded)
  end)

  it("cuts between characters", function()
    for count, beginning in pairs({ [0] = "", "a", "a测", "a测é", "a测é", "a测é" }) do
      assert.equal(beginning, strings.first_characters("a测é", count))
    end
  end)
end)
