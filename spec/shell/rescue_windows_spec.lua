local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local git = require("pinsh.shell.safety.rescue.git")
local scratch = require("spec.support.scratch")
local shell = require("spec.support.shell")

describe("the rescue on Windows #windows", function()
  local bash
  before_each(function()
    bash = shell.open()
    for name, content in pairs({ [".git/HEAD"] = "", ["Src/需求.md"] = "new", other = "other" }) do
      assert(fs.replace(bash.work .. "/" .. name, content))
    end
  end)

  for _, command in ipairs({
    "rm src/需求.MD",
    'rm "$PWD/Src/需求.md"',
    'rm "$(pwd -W)/Src/需求.md"',
    'cd /; rm "$OLDPWD"/Src/需求.md',
    [[rm 'Src\需求.md']],
    "rm S*/*.md",
    [[cmd //c del //q 'Src\*.md']],
    "cmd //c rd //s //q Src",
    [[pwsh -NoProfile -Command 'Remove-Item -Recurse .\Src']],
  }) do
    -- Wine has no git, so this stands in for its answer.
    it("keeps what is lost to " .. command, function()
      scratch.replace(git, "new", function()
        return {
          uncommitted = function()
            return { modified = {}, untracked = { "Src/需求.md", "other" } }
          end,
        }
      end)
      local result = bash:run(command)
      local folder = assert(result.text:match("A copy is in (.*)%]"), result.text)
      assert.same({ "Src/需求.md" }, fs.list_files(folder))
      assert.equal("new", fs.read(folder .. "/Src/需求.md"))
    end)
  end

  it("says when there is no git to ask", function()
    scratch.env({ PATH = bash.work })
    scratch.replace(require("pinsh.saved_env"), "read", function()
      return {}, {}
    end)
    expect.contains(bash:run("rm other").text, "could be copied first: git is not on PATH.")
  end)
end)
