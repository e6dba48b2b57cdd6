-- Each trap for real, and then the command that its hint gives.
local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local scratch = require("spec.support.scratch")
local shell = require("spec.support.shell")
local user = require("spec.support.windows_user")
local uv = require("luv")

local conversion = assert(loadfile("checks/shell/windows/helpers/conversion.lua", "t", {
  require = function()
    return dofile("checks/shell/helpers/lists.lua")
  end,
}))()

local ECHO = "node -p 'process.argv.slice(1).join()' --"

describe("a hint on Windows #windows", function()
  local bash
  before_each(function()
    bash = shell.open()
  end)

  local function only_hint(command)
    local result = bash:run(command)
    assert.equal(1, #result.notices, result.text)
    return result.notices[1]
  end

  local function assert_works(command, stdout)
    local result = bash:run(command)
    assert.same({ stdout, {} }, { result.stdout:match("[^\r\n]*"), result.notices }, result.text)
  end

  local function add_to_path(files)
    local folder = scratch.folder(files):gsub("/", "\\")
    scratch.env({ PATH = uv.os_getenv("PATH", 32768) .. ";" .. folder })
  end

  for _, row in ipairs({
    { "cmd /c echo hi", "cmd //c", "cmd //c echo hi" },
    { "MSYS_NO_PATHCONV=1 cmd //c echo hi", "Write cmd /c", "MSYS_NO_PATHCONV=1 cmd /c echo hi" },
    { [[mkdir C:\nowhere\out]], "single quotes", [[: 'C:\nowhere\out'; echo hi]] },
    { [[ls "C:\windows\"]], "single quotes", [[cd 'C:\windows\' && echo hi]] },
    {
      [[echo hi >/tmp/a; node -p "'' + fs.readFileSync('/tmp/a')"]],
      "$TMPDIR",
      [[echo hi >$TMPDIR/a; node -p "'' + fs.readFileSync('$TMPDIR/a')"]],
    },
    { "Write-Output hi", "pwsh -NoProfile -Command 'Write-Output", "pwsh -NoProfile -Command 'Write-Output hi'" },
    { [[pwsh -c "'hi' | % { $_ }"]], "single quotes", [[pwsh -c '"hi" | % { $_ }']] },
  }) do
    it("mends " .. row[1], function()
      expect.contains(only_hint(row[1]), row[2])
      assert_works(row[3], "hi")
    end)
  end

  it("gets each rewritten argument through, and leaves real paths to be converted", function()
    for _, argument in ipairs({ "/api/users", "--base=/app/", "/", "-S/a/b", "@/lib", "/p:A=1", "a/b:.c", "/ a b" }) do
      local command = ("%s /c/windows '%s'"):format(ECHO, argument)
      local setting = only_hint(command):match("MSYS2_ARG_CONV_EXCL=.*%f[ ]", 1):gsub(" node$", "")
      local real = argument == "/" and "/c/windows" or "C:/windows"
      assert_works(setting .. " " .. command, real .. "," .. argument)
    end
  end)

  it("gets a rewritten variable through", function()
    local command = "BASE=/api node -p process.env.BASE"
    assert_works(only_hint(command):match("MSYS2_ENV_CONV_EXCL=%S+ ") .. command, "/api")
    assert_works(only_hint("export BASE=/app"):match("export .*") .. "; node -p process.env.BASE", "/app")
  end)

  it("follows an argument through npm's launcher, and through any script by what it prints", function()
    expect.contains(bash:run("npm --version --base=/app").text, "MSYS2_ARG_CONV_EXCL=--base=/app npm")
    assert(fs.write(bash.work .. "/run.sh", "#!/bin/sh\n" .. ECHO .. " /api/users"))
    expect.contains(only_hint("./run.sh"), "rewrote /api/users")
    assert_works("MSYS_NO_PATHCONV=1 ./run.sh", "/api/users")
  end)

  it("is silent on real paths, and on what only bash reads", function()
    assert(fs.write(bash.work .. "/x.js", "console.log('ran')"))
    assert(fs.write(bash.work .. "/x.sh", '#!/bin/sh\necho "$@"'))
    assert_works('node "/c' .. bash.work:sub(3) .. '/x.js" "$PWD" ~/a /tmp/a /bin/sh /dev/null --x=$TMPDIR/a', "ran")
    assert_works("f() { ./x.sh /api; }; f /api; awk /api/ x.js", "/api")
  end)

  it("knows which arguments MSYS rewrites", function()
    local pieces = { "/", "/", "/", "ab", "c", "-", "--", "=", ":", ".", ",", ";", " ", "@", "~", "?", "^" }
    local arguments = {}
    math.randomseed(13)
    while #arguments < 600 do
      local parts = {}
      for index = 1, math.random(6) do
        parts[index] = pieces[math.random(#pieces)]
      end
      -- Doubled slashes are how a switch or a share is written, and MSYS would look for the share.
      if not table.concat(parts):find("//") then
        table.insert(arguments, table.concat(parts))
      end
    end
    local command = "node -p 'JSON.stringify(process.argv.slice(1))' -- x '" .. table.concat(arguments, "' '") .. "'"
    local received, wrong = json.decode(bash:stdout(command)), {}
    for index, argument in ipairs(arguments) do
      if (received[index + 1] ~= argument) ~= (conversion.rewritten(argument) ~= nil) then
        wrong[argument] = received[index + 1]
      end
    end
    assert.same({}, wrong)
  end)

  it("names a command's ending, and the current folder", function()
    add_to_path({ ["mytool.cmd"] = "@echo hi", ["mytool.ps1"] = "", ["a b/x"] = "", ["script.ps1"] = "'hi'" })
    assert(fs.write(bash.work .. "/b.bat", "@echo hi"))
    for command, spelling in pairs({ mytool = "mytool.cmd", b = "./b.bat", ["b.bat"] = "./b.bat", script = "-File" }) do
      local advice = only_hint(command):match(" as: (.*)")
      expect.contains(advice, spelling)
      assert_works(advice, "hi")
    end
  end)

  it("names the PowerShell that is there", function()
    scratch.env({ PATH = "C:\\windows\\system32" })
    expect.contains(only_hint("Get-Date"), "powershell -NoProfile")
    bash:stdout("command -v powershell")
  end)

  it("puts Windows' find before GNU's", function()
    scratch.env({ PATH = scratch.folder({ find = "#!/bin/sh" }):gsub("/", "\\") .. ";C:\\windows\\system32" })
    local advice = only_hint([[echo "find: '/i': No such file or directory" >&2]]):match("Put (.*) before")
    assert_works(advice .. " type -P find", "/c/windows/system32/find")
  end)

  it("comes as a question before node is ended by name", function()
    local refusal = bash:run("taskkill() { :; }; taskkill //F //IM node.exe")
    assert.equal("COMMAND_DENIED", refusal.code)
    expect.contains(refusal.message, "job_kill")
  end)

  it("gives the line that adds a tool which was installed after the shell started", function()
    bash:run(":")
    local folder = scratch.folder({ ["new tools/it's/fresh"] = "#!/bin/sh\necho hi" }) .. "/new tools/it's"
    assert(fs.copy("C:/windows/system32/hostname.exe", folder .. "/newtool.exe"))
    user.set_path(user.SZ, (folder:gsub("/", "\\")))
    assert_works(only_hint("newtool"):match("export .*") .. "; newtool >/dev/null && fresh", "hi")
  end)
end)
