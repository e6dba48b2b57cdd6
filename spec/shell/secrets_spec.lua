local async = require("pinsh.async")
local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local secrets = require("pinsh.shell.safety.secrets")
local shell = require("spec.support.shell")

local TOKEN = "Zq7Xw3Vk9Jm2Hd5Gf8Bn4Tr6Yp1Lc0QsWe"
local MARK = "[hidden value of CORP_TOKEN]"

--- Fails if any four bytes in a row of the token are in the text.
local function assert_no_part(text)
  for first = 1, #TOKEN - 3 do
    assert(not text:find(TOKEN:sub(first, first + 3), 1, true), text:sub(1, 2000))
  end
end

local function hider(variables, listed)
  return secrets.new({ env = variables, secrets = listed })
end

describe("a secret", function()
  for name in ("GH_TOKEN TOKEN GH_TOKEN_2 PGPASSWORD KEY OPENAI_API_KEY npm_config__authToken DB_PASS"):gmatch("%S+") do
    it("is the value of " .. name, function()
      assert.equal(("a [hidden value of %s]."):format(name), hider({ [name] = TOKEN }):hide("a " .. TOKEN .. "."))
    end)
  end

  for name in ("SSH_AUTH_SOCK TOKEN_URL API_KEY_FILE GIT_CONFIG_KEY_0 KEYBOARD MONKEY TOKENIZER"):gmatch("%S+") do
    it("is not the value of " .. name, function()
      assert.equal(TOKEN, hider({ [name] = TOKEN }):hide(TOKEN))
    end)
  end

  it("has 16 characters or more, and is not the name of a file", function()
    local file = scratch.folder({ id_ed25519 = "" }) .. "/id_ed25519"
    local hidden = hider({ A_KEY = TOKEN:sub(1, 15), B_KEY = TOKEN:sub(-16), C_KEY = ("密"):rep(15), SSH_KEY = file })
    local text = table.concat({ TOKEN:sub(1, 15), ("密"):rep(15), file, "" }, " ")
    assert.equal(text .. "[hidden value of B_KEY]", hidden:hide(text .. TOKEN:sub(-16)))
  end)

  it("is also what the config names, from 8 characters on", function()
    local hidden = hider({ CORP_PIN = "48151623", CORP_MODE = "true", OTHER = TOKEN }, { "corp_*" })
    assert.equal("[hidden value of CORP_PIN] true " .. TOKEN, hidden:hide("48151623 true " .. TOKEN))
  end)

  it("is a long password in a URL, with or without its escapes", function()
    local hidden = hider({ DATABASE_URL = "postgres://app:p%40" .. TOKEN .. "@db/x", CACHE = "redis://u:short@h" })
    local mark = "[hidden password in DATABASE_URL]"
    assert.equal("postgres://app:" .. mark .. "@db/x", hidden:hide("postgres://app:p%40" .. TOKEN .. "@db/x"))
    assert.equal(mark .. " redis://u:short@h", hidden:hide("p@" .. TOKEN .. " redis://u:short@h"))
  end)

  it("is found wherever a line break splits it", function()
    local hidden = hider({ CORP_TOKEN = TOKEN })
    for at = 1, #TOKEN - 1 do
      assert.equal("a" .. MARK .. "b", hidden:hide("a" .. TOKEN:sub(1, at) .. "\n" .. TOKEN:sub(at + 1) .. "b"))
    end
  end)

  it("is each long line of a private key, but not its frame", function()
    local frame = "-----BEGIN OUR KEY-----\n%s\n%s\n-----END OUR KEY-----"
    local hidden = hider({ CORP_TOKEN = frame:format(TOKEN, TOKEN:reverse()) .. "\n" })
    assert.equal(MARK, hidden:hide(frame:format(TOKEN, TOKEN:reverse())))
    assert.equal(frame:format("other", MARK), hidden:hide(frame:format("other", TOKEN:reverse())))
  end)

  it("leaves alone the ordinary words that it is made of", function()
    local text = "postgres\ndevelopment\npostgres_password: x"
    assert.equal(text, hider({ DB_PASSWORD = "postgres_password_development" }):hide(text))
  end)
end)

describe("a secret in win_bash", function()
  local bash
  before_each(function()
    scratch.env({ CORP_TOKEN = TOKEN, ODD_PASSWORD = [[it's "$odd" \ and long enough]] })
    bash = shell.open()
  end)

  it("is a mark in the text, and exact for commands, files and the value", function()
    local result = bash:run('echo "$CORP_TOKEN" >file; echo "a $CORP_TOKEN"; echo "b $CORP_TOKEN" >&2')
    assert.equal(("a %s\n[stderr]\nb %s\n"):format(MARK, MARK), result.text)
    assert.equal("a " .. TOKEN .. "\n", result.stdout)
    assert.equal(TOKEN .. "\n", fs.read(bash.work .. "/file"))
  end)

  it("is hidden when a colour splits it, when a command shortens it, and when bash quotes it", function()
    assert.equal(MARK, bash:run([[printf '%s\e[1m%s\e[m' "${CORP_TOKEN::9}" "${CORP_TOKEN:9}"]]).text)
    assert.equal(MARK .. "\n-\n" .. MARK, bash:run('printf "%s\\n-\\n%s" "${CORP_TOKEN::20}" "${CORP_TOKEN:20}"').text)
    local text = bash:run('declare -p ODD_PASSWORD; set -x; : "$ODD_PASSWORD"').text
    assert.equal(2, select(2, text:gsub("%[hidden value of ODD_PASSWORD%]", "")), text)
  end)

  it("never shows in part where long output is cut", function()
    bash = shell.open({ maxTextBytes = 1024, maxStdoutBytes = 1024 })
    for shift = 0, 34, 6 do
      local one_line = ("printf '%%%ds'; printf \"$CORP_TOKEN %%.0s\" {1..400}"):format(shift)
      local lines = ('printf "%%%ds$CORP_TOKEN\\n" {1..400}'):format(shift + 1)
      for _, command in ipairs({ one_line, lines, one_line .. "; echo error: x; " .. lines }) do
        local result = async.run(bash.engine.call, bash.engine, "win_bash", {
          arguments = { command = command },
          session = "spec",
          cwd = bash.work,
          sandbox_mode = "danger-full-access",
        })
        expect.contains(result.text, MARK)
        assert_no_part(result.text .. "\n" .. result.plain.stdout)
        assert.is_true(#result.text <= 1024)
      end
    end
  end)

  for _, terminal in ipairs({ false, true }) do
    it("never shows in part when a read falls inside it, " .. (terminal and "on a terminal" or "in a job"), function()
      local command = [=[for part in "is ${CORP_TOKEN::2}" "${CORP_TOKEN:2:7}" "${CORP_TOKEN:9:15}" "${CORP_TOKEN:24}."
        do printf %s "$part"; echo >"wrote$((++n))"; until [[ -e go$n ]]; do sleep 0.02; done; done]=]
      local started = bash:run(command, { run_in_background = true, terminal = terminal })
      local text = ""
      for step = 1, 4 do
        bash:await("wrote" .. step)
        text = text .. bash:call("job_output", { job_id = started.jobId, timeout_ms = 50 }).text
        assert(fs.write(bash.work .. "/go" .. step, ""))
      end
      text = text .. bash:call("job_output", { job_id = started.jobId, wait = true }).text
      expect.contains(text, MARK .. ".")
      assert_no_part(text)
    end)
  end

  it("is hidden in progress, and in what is said of a cancelled call", function()
    local messages, cancel = {}, async.event()
    local command = [[printf "$CORP_TOKEN %.0s" {1..40}; printf %s "${CORP_TOKEN::7}"; while :; do sleep 1; done]]
    local finish = bash:start(command, nil, {
      cancel = cancel,
      progress = function(message)
        table.insert(messages, message)
      end,
    })
    program.eventually(function()
      return (messages[#messages] or ""):find(MARK, 1, true)
    end)
    cancel:fire()
    finish()
    local after = bash:run(":")
    expect.contains(after.text, MARK)
    assert_no_part(table.concat(messages, "\n") .. after.text .. table.concat(after.notices))
  end)

  it("is hidden in the end of what a background process writes between calls", function()
    bash:run([=[{ until [[ -e go ]]; do sleep 0.02; done; printf "$CORP_TOKEN%.0s" {1..99}; echo >wrote; } &]=])
    assert(fs.write(bash.work .. "/go", ""))
    bash:await("wrote")
    local text = bash:run(":").text
    expect.contains(text, MARK)
    assert_no_part(text)
  end)

  it("is hidden in what a pipeline's filter held back", function()
    local text = bash:run('{ printf "error: $CORP_TOKEN %.0s" {1..999}; echo; echo end; false; } | tail -n 1').text
    expect.contains(text, MARK)
    assert_no_part(text)
  end)

  it("is hidden in errors and in the list of jobs", function()
    assert_no_part(bash:run(":", { workdir = TOKEN }).message)
    bash:run(": " .. TOKEN, { run_in_background = true })
    expect.contains(bash:call("job_list", {}).text, MARK)
  end)

  it("is not overwritten with its mark", function()
    for _, arguments in ipairs({
      { command = "echo 'TOKEN=" .. MARK .. "' >.env" },
      { command = [[echo TOKEN=\[hidden value of CORP_TOKEN\] >.env]] },
      { command = "cat >.env", stdin = MARK },
    }) do
      expect.refusal(bash:call("win_bash", arguments), "INVALID_ARGS", MARK, "use $CORP_TOKEN")
    end
    assert.is_nil(fs.type(bash.work .. "/.env"))
    assert.equal(0, bash:run("echo '[hidden value of NOTHING]'").exitCode)
  end)

  it("lies in no file of the session, and is there for a restored shell and a job", function()
    scratch.env({ DB_LOGIN = "hunter2", PEM_KEY = "两\n'" .. TOKEN:reverse() })
    local show = [[printf '%s|' "$CORP_TOKEN" "$DB_LOGIN" "$PEM_KEY" "${PEM_KEY@a}"]]
    local expected = ("%s|hunter2|两\n'%s|x|"):format(TOKEN, TOKEN:reverse())
    for _, command in ipairs({ ': "$CORP_TOKEN"', "exit", "set -a; shopt -s nocasematch", "f() { exit; }; f" }) do
      bash:run(command)
      assert.equal(expected, bash:stdout(show))
      assert.equal(expected, bash:stdout(show, { run_in_background = true, yieldMs = 60000 }))
      for _, name in ipairs(fs.list_files(bash.temp)) do
        local content = fs.read(bash.temp .. "/" .. name) or ""
        assert.is_nil(content:find(TOKEN) or content:find("hunter2") or content:find(TOKEN:reverse()), name)
      end
    end
    assert.not_matches("_KEY", bash:interrupt("A=1").text)
    assert.not_matches("__pinsh", bash:stdout("declare -p; declare -F"))
  end)

  it("stays changed, unexported or unset in a restored shell", function()
    scratch.env({ A_TOKEN = TOKEN, B_TOKEN = TOKEN, PLAIN = "1" })
    for _, ending in ipairs({ "exit", "kill -9 $$" }) do
      bash:run(
        "shopt -s nocasematch; CORP_TOKEN=${CORP_TOKEN,,}; export -n A_TOKEN; unset B_TOKEN PLAIN",
        { reset = true }
      )
      bash:run(ending)
      local shown = bash:stdout('echo "$CORP_TOKEN $A_TOKEN ${A_TOKEN@a} ${B_TOKEN-unset} ${PLAIN-unset}"')
      assert.equal(("%s %s  unset unset\n"):format(TOKEN:lower(), TOKEN), shown)
    end
  end)

  it("is shown if shell.secrets is false", function()
    assert.equal(TOKEN .. MARK, shell.open({ secrets = false }):run('printf %s "$CORP_TOKEN' .. MARK .. '"').text)
  end)
end)
