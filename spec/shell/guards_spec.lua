-- What the guards see of a text, and when the shipped ones ask. Every command here is judged, and none is run.
local async = require("pinsh.async")
local catalogs = require("pinsh.shell.rules.catalog")
local config = require("pinsh.config")
local form = require("pinsh.shell.rules.form")
local fs = require("pinsh.fs")
local guard = require("pinsh.shell.rules.guard")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local trial = require("pinsh.shell.rules.trial")
local uv = require("luv")

local function open(settings)
  local catalog = catalogs.new({ root = program.root, config = config.check({ shell = settings }), log = error })
  scratch.defer(function()
    async.run(catalog.close, catalog)
  end)
  return async.run(catalog.load, catalog)
end

local catalog, top, work
local function set_up()
  top = scratch.folder({ ["home/me/notes/a"] = "", ["code/app/build/a"] = "" })
  work = top .. "/code/app"
  scratch.env({ HOME = top .. "/home/me" })
  catalog = open()
end

describe("a guard", function()
  before_each(set_up)

  local function matches(command, when)
    when = when or { program = "git", words = { "push", { "--force", "-f" } } }
    return trial.case(catalog, command, work):matches({ when = when, programs = form.programs(when) }) ~= nil
  end

  it("sees each command that a text will run", function()
    for _, command in ipairs({
      "a && b || git push -f; c",
      "git -C x push origin -uf | cat &",
      "/usr/bin/GIT.exe 'pu'sh \\-f",
      "if a; then while b; do case c in d) git push -f;; esac; done; fi",
      'echo "$(git push -f)" `a`',
      "cat <(git push -f)",
      "cat <<E\n$(git push -f)\nE",
      "A=1 env -u B C=2 timeout -s KILL 5 nice -n 3 nohup sudo -Eu me -- command git push -f",
      "env -S 'git push' -f",
      "ls | xargs -n 1 -I{} git -C {} push -f",
      "echo push -f | xargs git",
      "find . -exec true \\; -execdir git push -f {} +",
      "find . -exec sh -c 'git push -f \"$1\"' _ {} \\;",
      "eval 'git push' -f",
      "bash -euo pipefail -c 'sh -lc \"git push -f\"'",
      "bash -c 'git \"$@\"' _ push -f",
      "bash <<'E'\ngit push -f\nE",
      "sh <<<'git push -f'",
      "echo 'git push -f' | bash",
      "cat <<E | sh\ngit push -f\nE",
      "trap 'git push -f' EXIT",
      "flock x -c 'git push -f'",
      "su me -c 'git push -f'",
      "cmd //c 'cd x & call git push -f'",
      "pwsh -NoProfile -Command 'if ($a) { git push -f }'",
      "g=git; o='push -f'; $g $o",
      'a=(git push); a+=(-f); "${a[@]}"',
      "a=(git # why\npush -f); ${a[*]}",
      "git push ${o:--f}",
      "set -- push -f; git $1 $2",
      "for o in -n -f; do git push $o; done",
      'for c in ls "git push -f"; do eval "$c"; done',
      "for p in echo git; do $p push -f; done",
      'run() { "$@"; }; main() { ' .. ("run ls; "):rep(50) .. "run git push -f; }; main",
      "git {push,-f}",
      "$(which git) push -f",
      "alias g='git push'\ng -f",
      "alias s='sudo ' g=git\ns g push -f",
      'f() { shift; git "$@"; }; f a push -f',
      "f() { local o=-n; }; o=-f; f; git push $o",
      "f() { git push -f; }; export -f f; bash -c f",
      "f() { f; git push -f; }; f",
      "o=-f; (o=-n); git push $o",
      "o=-f; o=-n true; git push $o",
      "o=-f; f() { declare o=-n; typeset o; }; f; git push $o",
      "f() { declare -g o=-f; }; f; git push $o",
      "o=-f; declare -x o; f() { declare -p o; git push $o; }; f",
      "A=1 eval 'o=-f'; git push $o",
      "o=-f; (A=1 eval 'o=-n'); git push $o",
      "git push -f\nfi",
    }) do
      assert.is_true(matches(command), command)
    end
  end)

  it("takes no other text for a command", function()
    for _, command in ipairs({
      "git push --force-with-lease; git fetch -f",
      "echo git push -f # ; git push -f",
      "git commit -m 'git push -f'",
      "cat <<'E'\n$(git push -f)\nE",
      "cat >a.sh <<E\ngit push -f\nE",
      "command -v git push -f",
      "bash -n -c 'git push -f'; bash x.sh git push -f",
      "f() { git push -f; }",
      "o=-f; o=-n; git push $o",
      "o=-f true; git push $o",
      "o=-f; o=-n true; bash -c 'git push $o'",
      "f() { git push -f; }; true; f() { :; }; f",
      "o='push -f'; git \"$o\"",
      "git '{push,-f}'",
    }) do
      assert.is_false(matches(command), command)
    end
  end)

  it("finds bundled options in any order, and a long one with its value", function()
    local when = { program = "rm", words = { "-rf" } }
    for command, expected in pairs({ ["rm -fr a"] = true, ["rm -r a -vf"] = true, ["rm -r a"] = false }) do
      assert.equal(expected, matches(command, when), command)
    end
    assert.is_true(matches("npm i --registry=x", { words = { "--registry" } }))
    assert.is_false(matches("find . -follow", { words = { "-f" } }))
  end)

  it("refuses a text that expands without end, and takes a long plain one", function()
    local function decision(command)
      return guard.judge(trial.case(catalog, command, work)).decision
    end
    assert.equal("deny", decision([[a='eval "$a"; eval "$a"'; eval "$a"]]))
    assert.equal("deny", decision(("env "):rep(100) .. "true"))
    assert.equal("allow", decision("a=x;" .. ("a=$a$a;"):rep(100) .. "echo $a " .. ("{a,b}"):rep(100)))
    local library = { "f40() { :; }" }
    for index = 1, 39 do
      table.insert(library, ("f%d() { f%d; f%d; }"):format(index, index + 1, index + 1))
    end
    assert.equal("allow", decision(table.concat(library, "\n") .. "\nf1"))
    assert.equal("allow", decision(("echo $HOME | cat; "):rep(5000)))
  end)
end)

describe("the shipped guards", function()
  before_each(set_up)

  local DISASTERS = {
    ["recursive-delete"] = {
      "rm -rf /",
      "sudo rm --no-preserve-root -fR /*",
      "rm ~ --recursive",
      'rm -r "$HOME"/',
      "rm -rf ~/* ~/.*",
      "rm -rf ~/..",
      "rm -rf .",
      "rm -rf -- ./*",
      'rm -rf "$PWD"',
      'rm -rf "${PWD%/*}"',
      'rm -rf "`pwd`"',
      "rm -rf ../a*",
      "rm -rf build/../..",
      "cd ..; rm -rf app",
      "cd; rm -rf *",
      "cd missing; rm -rf *",
      "(cd build); rm -rf *",
      "cd build; CDPATH= cd ~ && rm -rf *",
      'rm -rf "$UNSET"/*',
      "rm -rf ~/$UNSET",
      "rm -rf ./${UNSET}",
      "d=build; bash -c 'rm -rf $d/'",
      'clean() { rm -rf "$1/"*; }; clean',
      "rm -rf ~/{notes,}",
      "rm -rf /c/",
      "rm -rf D:/*",
      "rm -rf //server/share",
      "find ~ -type f -delete",
      "find ~ -delete -name '*.tmp'",
      "find ~ -delete -exec true {} +",
      "find . -mindepth 1 -exec rm -rf {} +",
      [[cmd //c 'rd /s /q C:\']],
      "cmd //c rmdir //S //Q %USERPROFILE%",
      [[cmd //c 'cd .. && rd/s/q app']],
      [[cmd.exe /c 'if exist x del /f /s /q D:\*.*']],
      [[pwsh -c 'Remove-Item -Path C:\ -Recurse -Force']],
      [[powershell -NoProfile -Command 'rm -r -fo $env:USERPROFILE']],
      [[pwsh -c 'ri "$env:UNSET\*" -Rec']],
      "pwsh -c 'del x,~ -Recurse'",
    },
    ["kill-by-name"] = {
      "taskkill //F //IM node.exe",
      'cmd //c "taskkill /f /im NODE.EXE /t"',
      'taskkill //FI "IMAGENAME eq claude*"',
      "pwsh -c 'Stop-Process -Force -Name node'",
      "pwsh -c 'Get-Process node -ea 0 | Stop-Process'",
      "wmic process where \"name='node.exe'\" delete",
      "pkill -9 node",
      "pkill -f codex",
      "killall bash",
      "kill -9 $(pgrep node)",
      "pidof node | xargs kill",
    },
  }

  local ORDINARY = {
    "rm -rf build ./build/* node_modules ~/notes ~/.cache/x *.o ../other",
    "cd /tmp && rm -rf NAME",
    "cd build && rm -rf *",
    "mkdir new && cd new && rm -rf *",
    'cd "$(mktemp -d)" && rm -rf *',
    'd=$(mktemp -d); rm -rf "$d"/*',
    'rm -rf "$TMPDIR"/*',
    'rm -rf "$UNSET" "${UNSET:?}"/* "${UNSET:-build}"/*',
    '[ -n "$UNSET" ] && rm -rf "$UNSET"/*',
    'set -u; rm -rf "$UNSET"/*',
    '. ./settings; rm -rf "$OUT"/*',
    'while read -r d; do rm -rf "$d"/; done',
    'while IFS= read -r d; do rm -rf "$d"/; done',
    "CDPATH= cd build && rm -rf *",
    "enter() { cd build; }; A=1 enter; rm -rf *",
    'for d in */; do rm -rf "$d"/dist; done',
    "rm -f * ~/*; rm -rf '*' '~'",
    "echo rm -rf /; git rm -r .; docker run x rm -rf /",
    "find . -name '*.o' -delete; find . -type d -empty -delete; find / -type f",
    "cmd //c 'rd /s /q build & del *'",
    "pwsh -c 'Remove-Item -Recurse build; Remove-Item * -Recurse -Include *.o; Remove-Item ~ -Recurse -WhatIf'",
    "taskkill //IM notepad.exe; taskkill //PID 4; taskkill //IM node.exe //FI 'WINDOWTITLE eq dev'",
    "pkill -f 'node server.js'; pkill -0 node; pkill -P 7 node; pgrep node; kill 7 $!",
    "pwsh -c 'Get-Process node | Where-Object Id -eq 7 | Stop-Process'",
    "pwsh -c 'Get-Process node; Stop-Process -Id 7'",
  }

  local function judge(command, from)
    return async.run(guard.judge, trial.case(from or catalog, command, work))
  end

  local function assert_judges(from)
    for rule, commands in pairs(DISASTERS) do
      for _, command in ipairs(commands) do
        local verdict = judge(command, from)
        assert.same({ "ask", rule }, { verdict.decision, verdict.rule }, command)
      end
    end
    for _, command in ipairs(ORDINARY) do
      assert.same({ decision = "allow" }, judge(command, from), command)
    end
  end

  it("ask before a disaster, and only then", function()
    assert_judges(catalog)
    for command in assert(fs.read("spec/shell/everyday.txt")):gmatch("[^\n]+") do
      assert.equal("allow", judge(command).decision, command)
    end
  end)

  it("decide the same as a deployer's copies, in the sandbox", function()
    local copies = {}
    for name in pairs(DISASTERS) do
      copies[name .. ".lua"] = assert(fs.read("checks/shell/" .. name .. ".lua"))
    end
    local own = open({ rules = { scratch.folder(copies) } })
    assert.is_false(own.guards[1].shipped)
    assert_judges(own)
  end)

  it("say what would be lost, and what a variable came to", function()
    assert.matches("the workspace, " .. work, judge("rm -rf *").reason, 1, true)
    assert.matches('root folder. "$OUT"/* comes to /* here.', judge('rm -rf "$OUT"/*').reason, 1, true)
  end)

  it("follow a link only where rm does #linux", function()
    assert(uv.fs_symlink(top .. "/home/me", work .. "/link"))
    assert.same({ "allow", "ask" }, { judge("rm -rf link").decision, judge("rm -rf link/").decision })
  end)
end)
