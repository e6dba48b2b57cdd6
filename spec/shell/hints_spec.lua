-- The rules alone, on written output. spec/windows/hints_spec.lua tries each hint's advice in MSYS bash.
local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local written_call = require("spec.support.written_call")

local find = written_call.hints

local function assert_hint(part, found)
  assert.equal(1, #found, table.concat(found, "\n"))
  expect.contains(found[1], part)
end

describe("hints", function()
  for _, row in ipairs({
    { "cmd //c", "cmd /c dir" },
    { "CMD.exe //C", "cd x && CMD.exe /C ver" },
    { "reg //v", "if ! A=1 reg query HKCU /v x; then :; fi" },
    { "cmd.exe //c", "/c/Windows/System32/cmd.exe /c ver" },
    { "taskkill //PID", 'out="$(taskkill /PID 1 //F)"' },
    { "findstr //c", 'findstr /c:"a b" file' },
    { "cmd //c", "MSYS_NO_PATHCONV=1; cmd /c dir" },
    { "cmd //c", "unset MSYS_NO_PATHCONV; cmd /c dir", variables = { MSYS_NO_PATHCONV = "1" } },
    { "Write cmd /c", "cmd //c dir", variables = { MSYS2_ARG_CONV_EXCL = "*" } },

    { "MSYS2_ARG_CONV_EXCL='/api/users;--base=/app/' node", "node /c/x.js /api/users --base=/app/" },
    { "MSYS2_ARG_CONV_EXCL=/api/ gh", 'timeout 5 gh api "/api/$id"' },
    { "rewrites $route", "route=/api; node x.js $route" },
    { "rewrites $route", "for route in /api /app; do node x.js $route; done" },
    { "rewrites $ROUTE", "node x.js $ROUTE", variables = { ROUTE = "/api" } },
    { "=--base=/ vite", "vite --base=/" },
    { "='@/lib' rg", "rg @/lib" },
    { "=origin/main:.gitignore git", "git show origin/main:.gitignore" },
    { "=/c/work:/app docker", 'docker run -v "$(pwd):/app" image' },
    { "=/usr/bin/bash docker", "docker run image /usr/bin/bash" },
    { "=/p:A=1 dotnet", "dotnet build /p:A=1" },
    { "MSYS2_ENV_CONV_EXCL=BASE BASE=/api ...", "BASE=/api node x.js" },
    { "export MSYS2_ENV_CONV_EXCL='A;B'", "export A=/api B=/ C=/c/x" },
    { "rewrote /api/users", "./run.sh", stdout = [["C:\\payload\\api\\users"]] },

    { [[C:\work\out]], [[mkdir C:\work\out]] },
    { [[D:\a]], "cat <<EOF\nit's\nEOF\necho 'x' >D:\\a" },
    { [[src\main.js lost]], [[node src\main.js]] },
    { [[$HOME\x lost]], [[cd $HOME\x]] },
    { [[\\server\share lost]], [[ls \\server\share]] },
    { [[app\.env lost]], [[cat app\.env]], stderr = "cat: app.env: No such file or directory" },
    { [[.\b.bat lost]], [[.\b.bat]], stderr = "bash: line 1: .b.bat: command not found" },
    { [[reads \" as "]], [[cp "C:\a\" "C:\b\"]] },
    { [[reads \" as "]], [[ls "src\"]], stderr = [[bash: unexpected EOF while looking for matching `"']] },
    { [[reads \$ as $]], [[cat "C:\logs\$name"]] },
    { [[reads \\ as \]], [[ls "\\server\share"]] },
    { "Write /c/tools", 'export PATH="C:/tools:$PATH"' },
    { "Write '/d/my tools'", [[PATH=$PATH:'D:\my tools' make]] },
    { [[$'\r']], "cat >a.bat <<END\necho\r\nEND" },

    { "expanded $_", 'pwsh -Command "1..3 | % { $_ * 2 }"' },
    { "expanded $env", 'powershell.exe -c "echo $env:PATH"' },
    { "expanded $n", 'pwsh -c "$n = 1; echo $n"' },
    { "expanded $f", 'pwsh -c "foreach ($f in 1,2) { $f }"' },

    { "$TMPDIR", [[node -e 'fs.openSync("./tmp/a")']], stderr = [[ENOENT: no such file, open 'C:\tmp\a']] },
    { "$TMPDIR", [[python -c "open('/tmp/a')"]], stderr = "[Errno 2] No such file or directory: '/tmp/a'" },
    { ">&2", "./build.sh", stderr = "./build.sh: line 3: /dev/stderr: No such file or directory" },
    { "powershell -NoProfile", "Get-Item | cat", stderr = "bash: line 1: Get-Item: command not found", exit_code = 0 },
    { "cmd //c del", "del x", stderr = "bash: line 1: del: command not found" },
    { "E.2", "yq . a.json 2>&1 | head", stdout = "bash: line 1: yq: command not found" },
    { "winget install jqlang.jq", "jq . a.json", stderr = "bash: line 1: jq: command not found" },
    { "took the ^", "./gradlew.bat add 'pkg@^1.2.0'" },
    { "took the >", "TOOL.CMD 'pkg>=2'" },
    { '"$HOME"', "ls %HOME%/x" },
    { "Write $Path", 'echo "$Env:Path"' },
    { "export NODE_ENV=", "set NODE_ENV=test && npm test" },
    { "`id -g`", "podman run --user 1000:`id -g` image" },
    { "`$UID`", "docker run -u $UID image" },
    { "export A", "pnpm test", stdout = "\n> x@1 test C:\\x\n> export A=1 && node x\n" },
    { "/dev/null", "yarn test", stdout = "yarn run v1.22.22\n$ node x 2>/dev/null\n" },
    { "E.5", "python3 x.py", exit_code = 49 },
    { "B.1", "ls", stderr = "bash: fork: retry: Resource temporarily unavailable" },
  }) do
    it(("say %s after %q"):format(row[1], row[2]), function()
      assert_hint(row[1], find(row[2], row))
    end)
  end

  for _, row in ipairs({
    { "export MSYS_NO_PATHCONV=1; cmd /c dir" },
    { "MSYS2_ARG_CONV_EXCL='/api;--base' node /api/users --base=/app/" },
    { "cmd /c echo hi; node /api", variables = { MSYS_NO_PATHCONV = "1" } },
    { "BASE=/api node", variables = { MSYS2_ENV_CONV_EXCL = "BASE" } },
    { "node /usr/bin/bash $(folder)/x /$(drive)/x" },
    { "where /c/tools/x; robocopy src /tmp //e" },
    { "echo 'cmd /c dir' # or; cmd /c ver" },
    { [[cd 'C:\work' && cd "C:\work\"x" && cd C:\\work && printf $'it\'s C:\n']] },
    { "cat >a.bat <<-'END'\n\tcmd /c dir C:\\work\n\tEND" },
    { 'git commit -m "$(cat <<\'END\'\nDon\'t "fix" a\\b)\nnode /api\nEND\n)" && git push \\\n  origin' },
    { 'env=prod; pwsh -c "./deploy.ps1 $env"' },
    { "taskkill //IM notepad.exe; pkill -f 'node server.js'" },
    { "cat /tmp/a", stderr = "cat: /tmp/a: No such file or directory" },
    { "find /data", stderr = "find: '/data': No such file or directory" },
    { "tar -xf a.tar", stderr = "tar: This does not look like a tar archive" },
    { "cat ci.log", stdout = "bash: line 1: jq: command not found\nbash: fork: retry" },
    { "ssh host jq", stderr = "bash: line 1: jq: command not found" },
    { "cygpath -w /opt", stdout = [[C:\payload\opt]] },
    { "python x.py", stderr = "Traceback (most recent call last):" },
    { "exit 49", exit_code = 49 },
    { "date +%Y%m%d%HOURS%; git log --format=%an%x09%s; grep '%HOME%' a.bat" },
    { "./build.cmd --name=a 'b & c' >log" },
    { "docker run image sh -c 'echo $(id -u) $UID'" },
    { "npm test", stdout = "\n> x@1 test\n> cross-env A=1 node x\n" },
    { "npm test", stdout = '\n> x@1 test\n> node --a=1 -e "x = $y"\n' },
    { "npm test --script-shell=bash", stdout = "\n> x@1 test\n> A=1 node x\n" },
  }) do
    it(("are silent after %q"):format(row[1]), function()
      assert.same({}, find(row[1], row))
    end)
  end

  it("are silent after a hundred everyday commands, whether they work or fail", function()
    local count = 0
    for command in assert(fs.read("spec/shell/everyday.txt")):gmatch("[^\n]+") do
      assert.same({}, find(command, {}), command)
      assert.same({}, find(command, { stderr = "error: it failed" }), command)
      count = count + 1
    end
    assert.is_true(count >= 100)
  end)

  for _, locale in ipairs({ "C", "C.UTF-8" }) do
    it("know the complaints of the real GNU tools in the locale " .. locale .. " #linux", function()
      local folder = scratch.folder({ ["x.zip"] = "PK\3\4" .. ("z"):rep(2000) })
      scratch.env({ LC_ALL = locale })
      for _, line in ipairs({ "timeout /t 5", 'find /i "x"', "sort /r", "date /t", "tar -xf x.zip" }) do
        local stderr = program.run({ "sh", "-c", line }, { cwd = folder }).stderr
        assert_hint("GNU " .. line:match("%a+"), find("./build.bat", { stderr = stderr }))
      end
    end)
  end

  it("are short, valid text after any command", function()
    local pieces = { "node ", "pwsh ", "cmd ", "export ", "A=", "/", "//", "\\", "'", '"', "$", "$(", "${", ")", "(" }
    table.move({ "<<", "\n", ";", "`", ":", "测", "C:", "$_", "-", " ", ("é"):rep(50) }, 1, 11, #pieces + 1, pieces)
    math.randomseed(13)
    for _ = 1, 3000 do
      local parts = {}
      for index = 1, math.random(14) do
        parts[index] = pieces[math.random(#pieces)]
      end
      for _, hint in ipairs(find(table.concat(parts), {})) do
        assert(utf8.len(hint) and not hint:find("%c") and #hint < 600, table.concat(parts) .. " gave " .. hint)
      end
    end
    for _, piece in ipairs(pieces) do
      assert.is_true(#find("node " .. piece:rep(20000), {}) <= 2)
    end
  end)
end)
