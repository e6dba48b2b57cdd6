-- The parsers that are written in Lua, or reached through it. Each has `samples` of good input, `words` that mean
-- something to it, and `start`, which gives a function that raises if one input breaks a promise.
-- A slow one has a `cost`.
local checkpoint = require("pinsh.shell.state.checkpoint")
local config = require("pinsh.config")
local displays = require("pinsh.shell.jobs.display")
local document = require("pinsh.document")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local git = require("pinsh.doctor.facts.git")
local glob = require("pinsh.glob")
local imports = require("pinsh.payload.imports")
local json = require("pinsh.json")
local jsonrpc = require("pinsh.front.transport.jsonrpc")
local manifest = require("pinsh.payload.manifest")
local npm = require("pinsh.doctor.facts.npm")
local recording = require("pinsh.doctor.probe.recording")
local redact = require("pinsh.doctor.probe.redact")
local render = require("pinsh.shell.output.result")
local restore = require("pinsh.shell.state.restore")
local same = require("luassert").same
local scratch = require("spec.support.scratch")
local semver = require("pinsh.doctor.facts.semver")
local spills = require("pinsh.shell.output.spills")
local stream = require("pinsh.shell.output.stream")
local syntax = require("pinsh.shell.syntax")
local wire = require("pinsh.script.wire")
local words = require("pinsh.strings").words
local written_call = require("spec.support.written_call")

local parsers = {}

--- A `start` for a check that needs nothing set up.
local function always(check)
  return function()
    return check
  end
end

--- What `action` gives, or nil if it refuses with `code`. Any other error is a bug.
local function unless_refused(code, action, ...)
  local ok, result = errors.try(action, ...)
  assert(ok or result.code == code, not ok and result.message)
  return ok and result or nil
end

local function halves(input)
  local first, second = input:match("^([^\n]*)\n(.*)$")
  return first or input, second or ""
end

local JSON_WORDS = words([[{ } [ ] [] {} , : " \" \\ \u0000 \ud800 \u00e9 null true 1e999 -0 0.1 9007199254740993 //]])

parsers["JSON"] = {
  samples = { '{"a":[1,2.5,-3e2,[],{}],"b":"x\\n[]\\"","c":{"d":null,"e":[[ ]],"测":true}}', "[[],[[]],0]", '"a/b"' },
  words = JSON_WORDS,
  start = always(function(input)
    local value, problem = document.json(input)
    assert((value == nil) ~= (problem == nil))
    local written, encoded = pcall(json.encode, value)
    assert(written or encoded:find("infinity"), encoded)
    if value ~= nil and written then
      same(value, (json.decode(encoded)))
      assert(json.encode(json.decode(json.encode(value, true))) == encoded)
    end
  end),
}

parsers["JSON-RPC lines"] = {
  samples = {
    '{"jsonrpc":"2.0","id":1,"method":"echo","params":{"a":[]}}',
    '{"method":"echo","params":null,"id":"x"}',
    '[{"id":9007199254740993,"method":"none"},{"method":"echo"},7]',
    '{"id":3,"result":{}}',
  },
  words = JSON_WORDS,
  start = always(function(input)
    local sent = {}
    local function echo()
      return { ok = true }
    end
    local peer = jsonrpc.new({ echo = echo }, function(line)
      table.insert(sent, line)
    end)
    peer.takes_batches = true
    peer:receive(input)
    local message = json.decode(input)
    local needs_answer = message == nil or json.type(message) == "object" and message.method and message.id ~= nil
    assert(#sent == 1 or #sent == 0 and not needs_answer, "it was not answered exactly once")
    assert(not sent[1] or json.decode(sent[1]) and not sent[1]:find("\n") and not sent[1]:find('"code":"INTERNAL"'))
  end),
}

parsers["a config"] = {
  samples = {
    '{"shell":{"timeoutMs":5000,"env":{"A":"b","SECRET_*":null}},"doctor":{"lang":"zh","mirrors":["https://m.test"]}}',
    '{"doctor":{"catalog":"c","allowCommands":[["a","*","--b=*"]],"options":{"E.90":{"x":1}}}}',
  },
  words = JSON_WORDS,
  start = always(function(input)
    unless_refused("INVALID_CONFIG", config.parse, input, "fuzz")
  end),
}

parsers["a recording"] = {
  samples = {
    '{"format":"pinsh-doctor-recording","version":1,"origin":"written","platform":"windows",'
      .. '"sandboxMode":"read-only","workspace":"C:\\\\a",'
      .. '"observations":[{"member":"env","args":["A"],"value":[null]}]}',
  },
  words = JSON_WORDS,
  cost = 2,
  start = function()
    local file = scratch.folder() .. "/recording.json"
    return function(input)
      assert(fs.write(file, input))
      local ok, problem = errors.try(recording.load, file)
      assert(ok or problem.code ~= "INTERNAL", not ok and problem.message)
    end
  end,
}

parsers["the check wire"] = {
  samples = { wire.encode({ "a", 1, 0.5, { x = { true, false } } }):sub(wire.HEADER + 1) },
  words = words("{ } s i d t f"),
  start = always(function(input)
    local ok, message = pcall(wire.decode, input)
    if ok and type(message) == "table" then
      local again = wire.encode(message)
      assert(#again <= wire.HEADER + #input and #wire.encode(wire.decode(again:sub(wire.HEADER + 1))) == #again)
    end
  end),
}

parsers["a manifest"] = {
  samples = { ("%s  usr/bin/bash\n# note\n%s *./a b/c.dll\r\n"):format(("a1"):rep(32), ("B2"):rep(32)) },
  words = words([[.. ../ ./ / \ C: * #]]),
  cost = 2,
  start = function()
    local folder = scratch.folder()
    return function(input)
      assert(fs.write(folder .. "/" .. manifest.FILE, input))
      local listed, refusal = manifest.read(folder)
      if not listed then
        return same("manifest-unreadable", refusal.code)
      end
      for _, name in ipairs(listed.names) do
        assert(not ("/" .. name .. "/"):find("/%.?%.?/") and not name:find("[\\:]"), "a name leaves the payload")
      end
      assert(fs.write(folder .. "/" .. manifest.FILE, listed.text))
      same(listed, (manifest.read(folder)))
    end
  end,
}

--- The sections of shell/bash/save.bash, between two stamps.
local function saved_state(version)
  local variables = 'declare -x A="a\\"b"\ndeclare -a B=([0]=$\'x\\r\')\ndeclare -r C="1\n2"\ndeclare -- D\n'
  local functions = "f () \n{ \n    echo\n}\ndeclare -fx f\n"
  local settings = { "/work\n", version, "braceexpand", "extglob", "hB", "3 4", "-- 'a b'", "/work\n/old\n", "0022\n" }
  local definitions = { "trap -- 'x' EXIT\n", variables, functions, "alias l='ls'\n" }
  return ("s1\0%s\0%s\0s1\0"):format(table.concat(settings, "\0"), table.concat(definitions, "\0"))
end

parsers["a checkpoint"] = {
  samples = { saved_state("5.2.15"), saved_state("4.4.23") },
  words = { "declare -x ", " () \n{ \n", "trap -- ", "$'", "=(", ")", "99999999999999999999" },
  cost = 2,
  start = function()
    local function exported(saved, name)
      return require("pinsh.shell.state.view")
        .new(function()
          return saved
        end)
        :exported(name)
    end
    local folder = { path = scratch.folder() }
    assert(fs.write(folder.path .. "/state.1", saved_state("5.2.15")))
    same('a"b', exported(checkpoint.read(folder, "s1"), "A"))
    return function(input)
      assert(fs.write(folder.path .. "/state.1", input))
      local saved = checkpoint.read(folder, "s1")
      if saved then
        same(saved.cwd, checkpoint.read_cwd(folder, "s1"))
        assert(not restore.script(saved, { HOME = "/h" }, { status = 0 }):find("\0"))
        exported(saved, "A")
      end
    end
  end,
}

local function small_program()
  local headers = "MZ" .. ("\0"):rep(58) .. string.pack("<I4c4xxI2c12I2xx", 64, "PE", 1, "", 128)
  local optional = string.pack("<I2c118I4xxxx", 0x20B, "", 4096)
  local section = string.pack("<c12I4I4I4c16", "", 4096, 99, 256, "")
  return headers .. optional .. section .. string.pack("<c12I4c24z", "", 4096 + 40, "", "a.dll")
end

parsers["a Windows program's imports"] = {
  samples = { small_program() },
  words = { "\0\0\0\0", "\255\255\255\255", "\0\16\0\0" },
  start = function()
    same({ "a.dll" }, imports(small_program()))
    return function(input)
      for _, name in ipairs(imports(input) or {}) do
        assert(input:find(name .. "\0", 1, true))
      end
    end
  end,
}

parsers["a git helper's command, and the URLs it serves"] = {
  samples = {
    "store --file ~/x\nhttps://*.a.test/p/",
    "!'/c/Program Files/gh' auth\nu@a.test",
    '!git "credential-x"\n',
  },
  words = words([[! ' " \ $ ` ~/ ; git C: * :// @ / . [ ( %]]),
  start = always(function(input)
    local value, url = halves(input)
    for _, windows in ipairs({ true, false }) do
      local command = git.parse_helper(value, "/home/u", windows)
      assert(not command or command.program ~= "")
    end
    assert(git.covers({ url = url }, { url = url }) or url:find("*", 1, true), "a URL does not cover itself")
    git.covers({ url = url }, { url = value })
  end),
}

parsers["an .npmrc"] = {
  samples = { 'registry = "https://r.test/" ; note\n@s:registry=${A}/x\n//r.test/:_authToken=${B?}\n# c\nfund\n' },
  words = words([[= ${ } ${HOME} ? ; # " ' [s] proxy=]]),
  start = always(function(input)
    local last = 0
    for _, setting in ipairs(npm.parse_npmrc(input)) do
      assert(setting.line > last and utf8.len(setting.value or "") and utf8.len(setting.key or ""))
      last = setting.line
    end
  end),
}

parsers["npm's ranges"] = {
  samples = { "1.2.3\n^1.2.0 || >=2 <3.x", "v2.0.0-rc.1\n1.0 - 2.0.0-rc.2", "0.0.3+b\n~>0.0 *" },
  words = words("|| ^ ~ >= <= < = - x * . 0 -0 + 99999999999999999999"),
  start = always(function(input)
    local version, range = halves(input)
    local met, problem = semver.members.satisfies.observe(nil, version, range)
    assert(type(met) == "boolean" or type(problem) == "string")
    assert(met == nil or semver.members.satisfies.observe(nil, version, version), "a version is not its own range")
  end),
}

parsers["globs"] = {
  samples = { "src/**/*.{js,t?}\nsrc/a/b.ts", "a*b*c\naxxbyyc", "{a,{b,c}}/./?\nc/测" },
  words = words("* ** / ? { } , . [ ] ( ^ $"),
  start = always(function(input)
    local pattern, name = halves(input)
    unless_refused("INVALID_ARGS", glob.matches, pattern, name)
    if #name < 4096 and not (name:find("[{*?]") or ("/" .. name .. "/"):find("/%./")) then
      assert(glob.matches(name, name), "a plain name does not match itself")
    end
  end),
}

parsers["redaction"] = {
  samples = {
    'url https://me:hunter2@h.test/x token=abc "password": "p w" Authorization: Bearer x',
    '{"a_key":["x"]}',
  },
  words = words([[:// @ : = " ' \ token= _authToken ghp_ --password -----BEGIN { } [ ,]]),
  start = always(function(input)
    assert(utf8.len(redact.by_shape(input)) or not utf8.len(input), "it split a character")
  end),
}

parsers["bash, as the rules read it"] = {
  samples = {
    "cd C:\\x && FOO=/a:/b cmd /c dir \"$HOME/${X:-y}\" $'a\\'b' >nul 2>&1 | tee /tmp/x\nbash: cmd: command not found",
    'cat <<-E >f; a=(1 2) env -i docker run -v $(pwd):/w `x` $((1 << 2)) # c\n\tbody\nE\npowershell -c "$_ $env:A"',
    "export PATH=C:/a:$PATH MSYS_NO_PATHCONV=1; taskkill //IM node.exe; find /i x; git log -- /a/b\nNo such file",
  },
  words = words([[$ $( ${ ( ) } ` ' " \ << <<- < > | & ; # ~ = / // : unset export]]),
  start = always(function(input)
    local commands = syntax.read(input).commands
    for _, command in ipairs(commands) do
      for _, word in ipairs(syntax.words(command)) do
        assert(command.substituted or input:find(word.raw, 1, true), "a word is not in the command")
      end
    end
    local output = select(2, halves(input))
    written_call.decision(input)
    written_call.hints(input, { stdout = output, stderr = output, exit_code = #input % 2 * 127 })
  end),
}

local ENTRY, COMMAND = { "servers", "pinsh" }, { "servers", "pinsh", "command" }

--- A client's settings are refused, or else edited with nothing lost. `read` gives a text's values and its comments.
local function edits_safely(format, read)
  local function others(settings)
    local values, comments = read(settings.text)
    values = values or {}
    if type(values.servers) == "table" then
      values.servers.pinsh = nil
      values.servers = next(values.servers) and values.servers or nil
    end
    table.sort(comments)
    return { values, comments }
  end
  return always(function(input)
    local settings = unless_refused("BAD_SYNTAX", format.open, input)
    local edited = settings and unless_refused("SETUP_UNSURE", settings.set, settings, COMMAND, "new")
    if edited then
      same("new", edited:get(COMMAND))
      same(others(settings), others(edited))
      local removed = unless_refused("SETUP_UNSURE", edited.remove, edited, ENTRY)
      if removed then
        same({ nil, others(settings) }, { removed:get(ENTRY), others(removed) })
      end
    end
  end)
end

local function read_jsonc(text)
  local jsonc = require("pinsh.formats.jsonc")
  return jsonc.decode(text, jsonc.parse(text)), jsonc.comments(text, 1, #text)
end

-- The samples' comments are a letter or a word after "# ".
local function read_toml(text)
  local toml, comments = require("pinsh.formats.toml"), {}
  for comment in text:gsub('"[^"\n]*"', ""):gsub("'[^'\n]*'", ""):gmatch("# %a+") do
    table.insert(comments, comment)
  end
  return toml.decode(toml.parse(text)), comments
end

parsers["a client's JSON settings"] = {
  samples = {
    '// top\n{\n  "a": [1, "x",], /* b */\n  "servers": {\n    "other": {"command": "o"} // c\n  }\n}\n',
    '{"servers":{"pinsh":{"command":"old", /* d */ "args":[]},"z":{}}}',
  },
  words = words([[{ } [ ] , : " // /* */ "servers": "pinsh": null]]),
  start = edits_safely(require("pinsh.front.cli.setup.jsonc"), read_jsonc),
}

parsers["a client's TOML settings"] = {
  samples = {
    '# top\na.b = """x\n[y]"""\n[servers.other]\nargs = [ # c\n  "a", \'b\' ]\nwhen = 2020-01-01 10:00:00\n',
    '[servers."pinsh"] # d\ncommand = "old"\n[servers.pinsh.env]\nA = "b"\n[[z]]\nt = { k = 1 }',
  },
  words = words([=[[ ] [[ ]] { } , = . " ' """ # [servers.pinsh] servers pinsh]=]),
  start = edits_safely(require("pinsh.front.cli.setup.toml"), read_toml),
}

local OUTPUT_WORDS = { "error: ", "\r", "\27[2A", "\27[H", "\27[2J", "\27[7m", "\27[?1049h", "\27[?1049l", "\27[?25l" }
local OUTPUTS = {
  "a.c:1:2: error: x\r\n  1 | y\r\n\27[31mFAIL\27[m\r\n10%\r100%\r\n> ",
  ("same\r\n"):rep(300) .. ("w"):rep(3000) .. "\r\nPick\r\n  a\r\n  \27[36mb\27[m\r\n\27[2A",
}

local function small_limits()
  local folder = { path = scratch.folder() }
  local shell = config.check({ shell = { maxStdoutBytes = 1024, maxTextBytes = 4096 } }).shell
  return shell, spills.new(1 << 20, function()
    return folder
  end)
end

local function assert_readable(text)
  assert(#text <= 4096 and utf8.len(text) and not text:find("[\0-\8\11-\31\127]"), "the text is long or not plain")
end

parsers["a call's output"] = {
  samples = OUTPUTS,
  words = OUTPUT_WORDS,
  cost = 4,
  start = function()
    local shell, files = small_limits()
    return function(input)
      local output
      local capture = stream.capture(shell, "stdout", function()
        output:save()
      end)
      output = stream.new("stdout", capture, files)
      capture:feed(input)
      output:finish()
      assert_readable(render.result({ config = shell, streams = { output }, notices = {} }).text)
    end
  end,
}

parsers["a terminal's output, read as it comes"] = {
  samples = OUTPUTS,
  words = OUTPUT_WORDS,
  cost = 8,
  start = function()
    local shell, files = small_limits()
    return function(input)
      local display = displays.new(shell, files, { reply = function() end, on_output = function() end })
      local cursor, step = { stdout = 0, stderr = 0 }, #input // 4 + 1
      for first = 1, #input + step, step do
        local _ <close> = display:watch("error", cursor, function() end)
        display.sink(input:sub(first, first + step - 1))
        if first > #input then
          display:finish()
        end
        local result, moved = display:read(cursor, { config = shell, notices = {} })
        assert_readable(result.text)
        assert(moved.stdout >= cursor.stdout and moved.stderr >= cursor.stderr, "the cursor went back")
        assert((moved.stderr == cursor.stderr) == (result.value.stdout == ""), "the cursor does not tell of news")
        local again, unmoved = display:read(moved, { config = shell, notices = {} })
        same({ "", moved }, { again.value.stdout, unmoved })
        cursor = moved
      end
    end
  end,
}

return parsers
