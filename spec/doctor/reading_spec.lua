local Patient = require("spec.support.patient")
local doctor = require("spec.support.doctor")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local scratch = require("spec.support.scratch")
local uv = require("luv")

describe("what a check reads", function()
  local patient

  before_each(function()
    patient = Patient.new()
  end)

  local function read(name, allowed)
    return patient:ask("read_file", { name }, { config = { allowFiles = allowed } })
  end

  local function glob(pattern, allowed)
    return patient:ask("glob", { pattern }, { config = { allowFiles = allowed } })
  end

  local function assert_refused(action, ...)
    local ok, problem = pcall(action, ...)
    assert.equal("E_READONLY_VIOLATION", not ok and problem.code, ("%s gave %s"):format(..., problem))
  end

  describe("on a network share #windows", function()
    local SHARE, OFFLINE = [[\\host.invalid\share\a b]], { config = { offline = true } }
    local looks

    before_each(function()
      looks = 0
      for _, name in ipairs({ "stat", "lstat", "real_path", "read_link", "volume" }) do
        scratch.replace(fs, name, function(real, file)
          if not file:find("host.invalid", 1, true) then
            return real(file)
          end
          looks = looks + 1
          return nil, "ENOENT", "ENOENT"
        end)
      end
    end)

    it("is nothing, while the doctor is offline", function()
      for _, member in ipairs({ "exists", "disk" }) do
        assert.equal("E_OFFLINE", select(2, pcall(patient.ask, patient, member, { SHARE }, OFFLINE)).code)
      end
      assert.equal(0, looks)
      assert.is_false(patient:ask("exists", { SHARE }, { config = { offline = false } }))
      assert.equal(1, looks)
    end)

    it("is not needed to tell that a path is outside the workspace", function()
      assert.is_false(patient:ask("workspace_holds", { SHARE }))
      local explained = patient:call({ mode = "explain", input = SHARE }, OFFLINE)
      assert.matches("is outside the workspace", explained.value.results[1].detail)
      assert.equal(0, looks)
    end)
  end)

  it("takes a file without an access list to be open to all #windows", function()
    patient:write({ key = "" })
    scratch.replace(require("pinsh.core.security"), "descriptor", function()
      return "O:BAD:NO_ACCESS_CONTROL"
    end)
    local info = patient:ask("stat", { "key" })
    assert.same({ true, true }, { info.othersRead, info.othersWrite })
  end)

  describe("read_file", function()
    it("gives the same text however the file was saved, with its line ends", function()
      patient:write({ plain = "é\r\n", bom = "\u{FEFF}é\r\n", utf16 = "\xFF\xFE\xE9\0\r\0\n\0" })
      for _, name in ipairs({ "plain", "bom", "utf16", patient.work .. "/plain", "sub/../plain" }) do
        assert.equal("é\r\n", read(name))
      end
    end)

    it("gives an expected failure as a value", function()
      patient:write({ ["sub/a"] = "", large = ("x"):rep((8 << 20) + 1), binary = "t\0o\0k\0" })
      local codes = { gone = "ENOENT", ["sub/a/b"] = "ENOENT", sub = "EISDIR", large = "EFBIG", binary = "EILSEQ" }
      for name, code in pairs(codes) do
        assert.same({ nil, code }, { read(name) })
      end
    end)

    it("does not wait on a pipe #linux", function()
      patient:paste("mkfifo pipe")
      assert.same({ nil, "EINVAL" }, { read("pipe") })
    end)

    it("stays in the workspace", function()
      patient:write({ note = "x" }, patient.home)
      patient:write({ note = "x" }, patient.work .. "2")
      for _, name in ipairs({ "../home/note", "~/note", patient.home .. "/note", "../work2/note", "../home/gone" }) do
        assert_refused(read, name)
      end
    end)

    it("follows a link only to what may be read #linux", function()
      patient:write({ note = "x", [".netrc"] = "x" }, patient.home)
      patient:write({ [".env"] = "x", real = "inside" })
      patient:paste("ln -s ../home/note out; ln -s ../home up; ln -s .env a; ln .env b; ln ../home/.netrc c")
      patient:paste("ln -s real in; ln real twin; ln -s loop loop")
      for _, name in ipairs({ "out", "up/note", "up/../home/note", "a", "b", "c" }) do
        assert.same({ nil, "EPERM" }, { read(name) }, name)
      end
      assert.same({ "inside", "inside" }, { read("in"), (read("twin")) })
      assert.same({ nil, "ELOOP" }, { read("loop") })
    end)

    it("reads the files, folders and patterns of allowFiles, and nothing beside them", function()
      patient:write({ one = "1", ["corp/a/two"] = "2", ["m2/x.xml"] = "3", ["m2/x.txt"] = "", one2 = "" }, patient.home)
      local allowed = { "~/one", patient.home .. "/corp/", "~/m2/*.xml" }
      assert.equal("123", read("~/one", allowed) .. read("~/corp/a/two", allowed) .. read("~/m2/x.xml", allowed))
      for _, name in ipairs({ "~/one2", "~/m2/x.txt", "~/corp/../one2" }) do
        assert_refused(read, name, allowed)
      end
      assert.same({ "~/m2/x.xml" }, glob("~/m2/*", allowed))
    end)

    it("never opens a secret, in any spelling, even where it is allowed", function()
      for name in
        ([[.env .env.local .envrc sub/.ENV prod.env .env. .env::$DATA ~/.netrc ~/_netrc ~/.git-credentials
        ~/.ssh/config ~\.ssh\work id_rsa id_ed25519_sk tls.key a.pfx ~/.gnupg/x ~/.local/share/keyrings/login
        ~/.aws/credentials ~/AppData/Roaming/Microsoft/Credentials/x /proc/self/environ]]):gmatch("%S+")
      do
        assert.same({ nil, "EPERM" }, { read(name, { "~", "/" }) }, name)
      end
      assert.same({ nil, "ENOENT" }, { read("environment.md") })
    end)

    it("does not look at a network share or a short name of a secret #windows", function()
      patient:write({ [".env.production"] = "x" })
      assert_refused(read, [[\\.\pipe\x]])
      assert.same({ nil, "EPERM" }, { read([[\\?\]] .. patient.work:gsub("/", "\\") .. [[\.env.production]]) })
      assert_refused(read, [[..\home\x]])
    end)

    it("redacts the rest, and keeps JSON whole", function()
      local manifest = '{"packageManager":"pnpm@9.1.0","a":"npm:b@1","jsonwebtoken":"^9.0.0","n":[1,2],'
      patient:write({
        [".npmrc"] = "//a/:_authToken=hunter2\n//b/:_authToken=${TOKEN}\n",
        notes = "a\n-----BEGIN OPENSSH PRIVATE KEY-----\nhunter2\n-----END OPENSSH PRIVATE KEY-----\nb",
        ["settings.xml"] = "<password>hunter2</password>",
        ["a.json"] = manifest .. '"secret":{"x":["hunter2",7]},"auth":"hunter\\"2","u":"https://u:hunter2@h/","z":1}',
      })
      assert.equal("//a/:_authToken=***\n//b/:_authToken=${TOKEN}\n", read(".npmrc"))
      assert.matches("^a\n.*KEY%-*\n%*%*%*\n%-*END.*b$", read("notes"))
      assert.equal("<password>***</password>", read("settings.xml"))
      assert.equal(manifest .. '"secret":{"x":["***","***"]},"auth":"***","u":"https://***@h/","z":1}', read("a.json"))
    end)
  end)

  describe("glob", function()
    it("matches names, alternatives and any depth", function()
      patient:write({ ["a.sh"] = "", ["b/c.sh"] = "", ["b/d/目.bash"] = "", ["[x].sh"] = "", [".git/e.sh"] = "" })
      patient:write({ ["node_modules/f/g.sh"] = "" })
      for pattern, expected in pairs({
        ["*.sh"] = { "[x].sh", "a.sh" },
        ["**/?.{sh,bash}"] = { "a.sh", "b/c.sh", "b/d/目.bash" },
        ["b/**"] = { "b/c.sh", "b/d", "b/d/目.bash" },
        ["{a.sh,b/*.sh}"] = { "a.sh", "b/c.sh" },
        ["node_modules/*/*"] = { "node_modules/f/g.sh" },
        ["[x].sh"] = { "[x].sh" },
        ["gone/*"] = {},
        ["*/../../home"] = {},
        [patient.work .. "/b/*.sh"] = { patient.work .. "/b/c.sh" },
      }) do
        assert.same(expected, glob(pattern), pattern)
      end
    end)

    it("does not backtrack, and says when it stops early", function()
      local files = { [("a"):rep(100)] = "" }
      for index = 1, 1001 do
        files[index .. ".txt"] = ""
      end
      patient:write(files)
      assert.same({}, glob(("*a"):rep(50) .. "*b"))
      local found, problem = glob("*.txt")
      assert.same({ 1000, "E2BIG" }, { #found, problem })
      assert.error_matches(function()
        error(tostring(select(2, pcall(glob, ("{a,b}"):rep(40)))))
      end, "64 alternatives")
    end)

    it("lists nothing outside the workspace #linux", function()
      patient:write({ note = "" }, patient.home)
      patient:paste("ln -s ../home up; ln -s ../home/note out; ln -s . self")
      assert.same({ "self" }, glob("**/*"))
      for _, pattern in ipairs({ "up/*", "../*", "~/*", "/*" }) do
        assert_refused(glob, pattern)
      end
    end)
  end)

  it("json gives plain data, or the reason", function()
    assert.same({ a = { 1, false }, c = "é" }, patient:ask("json", { '\u{FEFF}{"a":[1,null],"b":null,"c":"é"}' }))
    assert.matches("Expected", select(2, patient:ask("json", { "{" })))
    assert.matches("nested", select(2, patient:ask("json", { ("["):rep(13) .. ("]"):rep(13) })))
  end)

  it("reaches a check, and a replay, with its failures #linux", function()
    patient:write({ ["a.json"] = ("["):rep(12) .. "7" .. ("]"):rep(12) })
    local catalog = doctor.catalog({
      ["E.90"] = [[local name = probe.glob("*.json")[1]
        return { verdict = "ok", detail = { name, #probe.json(probe.read_file(name)), select(2, probe.read_file("x")),
          select(2, probe.registry("HKCU\\Environment", "x")), select(2, probe.port_owner(0)),
          select(2, probe.service("x")), tostring(probe.satisfies("1.2.3", "^1")) } }]],
    })
    local file = patient.temp .. "/recording.json"
    local recorded = patient:report("E.90", "--catalog", catalog, "--record", file).results[1]
    assert.equal("a.json 1 ENOENT ENOENT EINVAL ENOTSUP true", recorded.detail)
    assert.equal(2, json.decode(fs.read(file)).probe)
    assert(uv.fs_unlink(patient.work .. "/a.json"))
    assert.same(recorded, patient:report("E.90", "--catalog", catalog, "--replay", file).results[1])
  end)

  describe("registry", function()
    local function value(key, name, allowed)
      return patient:ask("registry", { key, name or "x" }, { config = { allowRegistry = allowed } })
    end

    it("is read only under the listed keys, which the config extends", function()
      for _, key in ipairs({
        [[HKLM\SAM]],
        "HKCU",
        [[HKCU\Environment2]],
        [[HKU\Environment]],
        "",
        [[HKLM\Environment]],
      }) do
        assert_refused(value, key)
      end
      assert_refused(value, [[HKCU\Software\Corporate]], "x", { [[HKCU\Software\Corp]] })
      assert.same(
        { nil, "ENOENT" },
        { value([[hkey_current_user\software\CORP\a]], "x", { [[HKCU:\Software\Corp\]] }) }
      )
    end)

    it("gives each type, hides a secret, and cannot be left by dots #windows", function()
      local user, key = require("spec.support.windows_user"), [[HKCU\Software\PinshSpec]]
      for kind, case in pairs({
        REG_SZ = { "目录", "目录" },
        REG_EXPAND_SZ = { "%OS%", "%OS%" },
        REG_DWORD = { 7, 7 },
        REG_QWORD = { 1 << 40, 1 << 40 },
        REG_BINARY = { "00ff", "00ff" },
        REG_MULTI_SZ = { [[a\0b]], { "a", "b" } },
      }) do
        user.add(key, kind, case[1], kind)
        assert.same({ type = kind, value = case[2] }, value(key, kind, { key }))
      end
      user.add(key, "GH_TOKEN_2", "abc")
      assert.equal("***", value(key, "GH_TOKEN_2", { key }).value)
      assert.is_nil((value([[HKCU\Environment\..\Software\PinshSpec]], "REG_SZ")))
    end)
  end)

  describe("of the machine", function()
    local loopback = require("spec.support.loopback")

    it("port_owner names the listener, offline too", function()
      local offline = { config = { offline = true } }
      local owner = patient:ask("port_owner", { patient.registry.port }, offline)
      assert.equal(uv.os_getpid(), owner.pid)
      assert.matches("^pinsh%-lua", owner.name)
      assert.same({ nil, "ENOENT" }, { patient:ask("port_owner", { loopback.closed().port }, offline) })
    end)

    it("listening counts only loopback as offline #linux", function()
      local offline = { config = { offline = true } }
      assert.is_true(patient:ask("listening", { "LocalHost", patient.registry.port }, offline))
      assert.is_false(patient:ask("listening", { "127.0.0.1", loopback.closed().port }, offline))
      scratch.replace(uv, "getaddrinfo", error)
      for _, host in ipairs({ "127.0.0.1.test", "localhost.test" }) do
        assert.equal("E_OFFLINE", select(2, pcall(patient.ask, patient, "listening", { host, 80 }, offline)).code)
      end
    end)

    it("a command that is marked as connecting does not run offline #linux", function()
      patient:script("corp", "echo $*")
      local config = { allowCommands = { { "corp", "*" } }, allowNetworkCommands = { { "corp", "ping" } } }
      assert.equal("ping\n", patient:ask("read", { { "corp", "ping" } }, { config = config }).stdout)
      config.offline = true
      assert.equal("status\n", patient:ask("read", { { "corp", "status" } }, { config = config }).stdout)
      local _, problem = pcall(patient.ask, patient, "read", { { "corp", "ping" } }, { config = config })
      assert.equal("E_OFFLINE", problem.code)
    end)

    it("service asks systemd #linux", function()
      -- Written, since no systemd runs in a container.
      patient:script(
        "systemctl",
        [[case $4 in up) echo "LoadState=loaded
ActiveState=active
UnitFileState=enabled" ;; *) echo LoadState=not-found ;; esac]]
      )
      assert.same({ state = "running", start = "automatic" }, patient:ask("service", { "up" }))
      for _, name in ipairs({ "gone", "--all", "u*" }) do
        assert.same({ nil, "ENOENT" }, { patient:ask("service", { name }) })
      end
    end)

    it("service asks Windows #windows", function()
      assert.same({ state = "running", start = "automatic" }, patient:ask("service", { "PlugPlay" }))
      assert.same({ state = "stopped", start = "manual" }, patient:ask("service", { "MSIServer" }))
      assert.same({ nil, "ENOENT" }, { patient:ask("service", { "没有" }) })
    end)

    it("a listing of git's config hides its secrets #linux", function()
      patient:write({ [".gitconfig"] = '[a]\ntoken = "one\\ntwo"\nb = c\n[http]\nextraHeader = X: one' }, patient.home)
      local argv = { "git", "config", "--null", "--show-origin", "--show-scope", "--get-regexp", "." }
      local listed = patient:ask("read", { argv }).stdout
      assert.matches("a.token\n%*%*%*%z.*a.b\nc%z.*extraheader\n%*%*%*%z$", listed)
    end)
  end)
end)
