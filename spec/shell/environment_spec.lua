local config = require("pinsh.config")
local environment = require("pinsh.shell.bash.environment")
local errors = require("pinsh.errors")
local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local path = require("pinsh.path")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local shell = require("spec.support.shell")

local NULL = json.null

describe("the environment", function()
  it("tells tools that an agent runs them, unless the host has", function()
    scratch.env({ AI_AGENT = false })
    assert.equal("pinsh\n", shell.open():stdout("echo $AI_AGENT"))
    scratch.env({ AI_AGENT = "other" })
    assert.equal("other", environment.build("", {}).AI_AGENT)
    assert.is_nil(environment.build("", {}, { changes = { AI_AGENT = NULL } }).AI_AGENT)
  end)

  it("lacks the variable that would start an Electron app as Node", function()
    scratch.env({ ELECTRON_RUN_AS_NODE = "1" })
    assert.is_nil(environment.build("", {}).ELECTRON_RUN_AS_NODE)
  end)
end)

describe("shell.env", function()
  it("sets and removes variables, in calls and in jobs", function()
    local bash = shell.open({
      env = { ADDED = "测 $HOME 'a'\nb", EMPTY = "", GONE = NULL, ["*_API_KEY"] = NULL, OWN_API_KEY = "mine" },
    })
    scratch.env({ GONE = "1", A_API_KEY = "secret", OWN_API_KEY = "theirs", A_API_KEYS = "kept" })
    local command = 'echo "$ADDED|${EMPTY-unset}|${GONE-unset}|${A_API_KEY-unset}|$OWN_API_KEY|$A_API_KEYS"'
    local expected = "测 $HOME 'a'\nb||unset|unset|mine|kept\n"
    assert.equal(expected, bash:stdout(command))
    local job = bash:run(command, { run_in_background = true }).jobId
    assert.equal(expected, bash:call("job_output", { job_id = job, wait = true }).stdout)
  end)

  it("beats pinsh's own settings by an exact name, and never by a pattern", function()
    local bash = shell.open({ env = { ["*"] = NULL, PAGER = "more", PYTHONUNBUFFERED = NULL } })
    scratch.env({ GIVEN = "1" })
    local shown = bash:stdout("echo $PAGER $GIT_PAGER ${PYTHONUNBUFFERED-unset} ${GIVEN-unset}; [[ -d $TMPDIR ]]")
    assert.equal("more cat unset unset\n", shown)
  end)

  it("leaves the pinned bash first on PATH", function()
    local function path_with(value)
      return environment.build("/pinned/bash", {}, { changes = { PATH = value } }).PATH
    end
    assert.equal("/pinned" .. path.list_separator .. "/mine", path_with("/mine"))
    assert.same({ "/pinned", "/pinned" }, { path_with(""), path_with(NULL) })
  end)

  for pattern, kept in pairs({
    ["ZZ*"] = "",
    ["*ZZ"] = "ZZ.A ZZ_A ZZ_A_B",
    ["ZZ*ZZ"] = "ZZ ZZ.A ZZ_A ZZ_A_B",
    ["Z*_*_**"] = "ZZ ZZ.A ZZ_A ZZ_ZZ",
    ["ZZ.*"] = "ZZ ZZ_A ZZ_A_B ZZ_ZZ",
    ["ZZ%*"] = "ZZ ZZ.A ZZ_A ZZ_A_B ZZ_ZZ",
  }) do
    it("reads only the * of " .. pattern .. " as a pattern", function()
      scratch.env({ ZZ = "1", ["ZZ.A"] = "1", ZZ_A = "1", ZZ_A_B = "1", ZZ_ZZ = "1" })
      local names = {}
      for name in pairs(environment.build("/pinned/bash", {}, { changes = { [pattern] = NULL } })) do
        if name:find("^ZZ") then
          table.insert(names, name)
        end
      end
      table.sort(names)
      assert.equal(kept, table.concat(names, " "))
    end)
  end

  local function refusal(text)
    return select(2, errors.try(config.parse, '{"shell":{"env":' .. text .. "}}", "my.json"))
  end

  for text, cause in pairs({
    ['["A=1"]'] = "shell.env must be an object",
    ['{"PORT":3000}'] = "shell.env.PORT must be a string or null, not 3000",
    ['{"A":false}'] = "shell.env.A must be a string or null, not false",
    ['{"":"1"}'] = 'shell.env: "" is not a variable\'s name',
    ['{"A=1":null}'] = '"A=1" is not a variable\'s name',
    ['{"A ":"1"}'] = '"A " is not a variable\'s name',
    ['{"*_KEY":""}'] = "a name with * can only be removed",
    ['{"A":"\\u0000"}'] = '"A" has a NUL',
  }) do
    it("refuses " .. text, function()
      expect.refusal(refusal(text), "INVALID_CONFIG", "my.json", cause)
    end)
  end

  it("tells letter case apart #linux", function()
    scratch.env({ a_key = "1" })
    expect.fields(
      { a_key = "1", A = "1", a = "2" },
      environment.build("", {}, { changes = { ["*_KEY"] = NULL, A = "1", a = "2" } })
    )
  end)

  it("ignores letter case #windows", function()
    local bash = shell.open({ env = { ["*_key"] = NULL, gone = NULL, Path = "C:\\mine" } })
    scratch.env({ A_Key = "1", GONE = "1" })
    assert.equal("unset unset /usr/bin:/c/mine\n", bash:stdout("echo ${A_Key-unset} ${GONE-unset} $PATH"))
    expect.refusal(refusal('{"Path":"a","PATH":"b"}'), "INVALID_CONFIG", "is the same name as")
  end)
end)

describe("a shell's environment", function()
  it("has the pinned bash as SHELL", function()
    local bash = shell.open()
    scratch.env({ SHELL = "/bin/zsh" })
    assert.equal("ran\n", bash:stdout('[[ $SHELL -ef $BASH ]] && "$SHELL" -c "echo ran"'))
  end)

  it("has nothing of the host's terminal", function()
    local bash = shell.open()
    scratch.env({ SSH_TTY = "a", TMUX = "b", STY = "c", COLUMNS = "211", LINES = "57", WT_SESSION = "d" })
    assert.equal("\n", bash:stdout("echo $SSH_TTY$TMUX$STY$COLUMNS$LINES$WT_SESSION"))
  end)

  it("leaves editors and prompts on for a terminal", function()
    scratch.env({ EDITOR = "nano", VISUAL = false, GIT_EDITOR = false, GIT_TERMINAL_PROMPT = false, PAGER = "less" })
    local variables = environment.build("/pinned/bash", {}, { terminal = true })
    expect.fields({ TERM = "xterm-256color", EDITOR = "nano", PAGER = "cat" }, variables)
    assert.same({}, { variables.VISUAL, variables.GIT_EDITOR, variables.GIT_TERMINAL_PROMPT })

    local changes = environment.terminal_changes({ VISUAL = "ed" })
    assert.same({ plain = "dumb", terminal = "xterm-256color" }, changes.TERM)
    assert.same({ plain = "0" }, changes.GIT_TERMINAL_PROMPT)
    assert.same({ "nano" }, { changes.EDITOR.terminal, changes.VISUAL })
  end)

  it("loses nothing that Python printed before it was stopped #linux", function()
    local bash = shell.open()
    local script = [[print("early"); print(file=open("interrupt-me", "w"), flush=True); import time; time.sleep(99)]]
    expect.contains(bash:interrupt(("/usr/bin/python3 -c '%s'"):format(script)).stdout, "early\n")
  end)

  -- `script` makes the host's terminal, and prints all that is drawn on it.
  for case, prelude in pairs({
    ["that GPG_TTY names"] = "export GPG_TTY=$(tty); gpgconf --launch gpg-agent",
    ["that gpg-agent remembers"] = "GPG_TTY=$(tty) gpg-connect-agent updatestartuptty /bye >/dev/null 2>&1",
  }) do
    it("keeps gpg off the terminal " .. case .. " #linux", function()
      local world = scratch.world()
      scratch.env({ GNUPGHOME = world.home, GPG_TTY = false, DISPLAY = false, TERM = "xterm", PINSH = program.pinsh })
      assert(fs.write(world.home .. "/gpg-agent.conf", "s2k-count 65536\npinentry-program /usr/bin/pinentry-curses\n"))
      local host = [[
        gpg --batch --passphrase secret --quick-gen-key spec ed25519 2>/dev/null && gpgconf --kill gpg-agent
        %s
        "$PINSH" exec --timeout-ms 30000 -c 'echo x | gpg --clearsign' </dev/null >/dev/null 2>stderr
        echo $? >status
        gpgconf --kill gpg-agent]]
      local drawn = program.run({ "script", "-qec", host:format(prelude), "/dev/null" }, { cwd = world.work }).stdout
      assert.same({ "", "2\n" }, { drawn, fs.read(world.work .. "/status") })
      expect.contains(fs.read(world.work .. "/stderr"), "signing failed")
    end)
  end
end)
