local syntax = require("pinsh.shell.syntax")

local function names(text)
  local found = {}
  for _, command in ipairs(syntax.read(text).commands) do
    table.insert(found, command.program and not command.keyword and command.name or nil)
  end
  return table.concat(found, " ")
end

--- How many steps Lua takes to read a text. Unlike a time, it is the same on every run.
local function steps(text)
  local count = 0
  debug.sethook(function()
    count = count + 1
  end, "", 100)
  syntax.read(text)
  debug.sethook()
  return count
end

describe("the reader of commands", function()
  for text, found in pairs({
    ["a | b && c; d & e"] = "a b c d e",
    ['a "$(b `c`)" <(d)'] = "c b d a",
    ["cat <<END\n$(a)\nno\nEND\nb"] = "cat a b",
    ["cat <<'END'\n$(no)\nEND"] = "cat",
    ["cat <<END\nno\\\nEND\nno\nEND\na"] = "cat a",
    ["x=$(cat <<END\nno\nEND)\na"] = "cat a",
    ["((a); b)"] = "a b",
    ["x[1 << 2]=y\na"] = "a",
    ["echo \"${x:-'$(a)'}\" ${x:-'$(no)'}"] = "a echo",
    ["echo ${ a; }"] = "a echo",
    ["$'\\x72\\155' x; 'C:\\bin\\Git.EXE'"] = "rm git",
    ["a\nfi )\nb"] = "a b",
    ["time -p ! a; coproc N { b; }"] = "a b",
  }) do
    it("finds the programs of " .. text, function()
      assert.equal(found, names(text))
    end)
  end

  it("says where a command stands", function()
    local commands = syntax.read("a; (b); $(c); d & f() { e; }").commands
    assert.is_nil(commands[1].subshell)
    assert.is_true(commands[2].subshell)
    assert.is_true(commands[3].substituted)
    assert.is_true(commands[5].background)
    assert.equal("f", commands[6].defined_in)
  end)

  it("gives a word's text without its quotes, with its expansions marked", function()
    local word = syntax.read([[a ~/"$B"'$c'\ ${d%e}*]]).commands[1].arguments[1]
    assert.equal("\0HOME\0/\0B\0$c \0\0*", word.text)
    assert.same({ raw = "${d%e}", quoted = false }, word.expansions[3])
    assert.is_true(word.globs)
  end)

  it("reads all of a long command", function()
    assert.equal("cat last", names("cat <<END\n" .. ("text\n"):rep(200000) .. "END\nlast"))
  end)

  for _, opener in ipairs({ "$(", "( ", "{ ", '"${a:-', "if ", "f() { ", "a=(", "$((" }) do
    it("gives up on " .. opener .. " nested past its limit", function()
      local script = syntax.read(opener:rep(1000))
      assert.is_false(script.complete)
      assert.is_true(script.too_deep)
    end)
  end

  for _, unit in ipairs({
    "a | b; ",
    "a ",
    "<<E ",
    "((a #(((\n) ); ",
    "$((a) ) ",
    "a[ ",
    "`a` ",
    ") ",
    "case ",
    "[[ ",
    "$[",
  }) do
    it("takes steps in proportion to the repeats of " .. unit, function()
      assert.is_true(steps(unit:rep(2000)) <= 5 * steps(unit:rep(500)) + 10)
    end)
  end
end)
