describe("./dev package #package", function()
  local expect = require("spec.support.expect")
  local fs = require("pinsh.fs")
  local json = require("pinsh.json")
  local program = require("spec.support.program")
  local scratch = require("spec.support.scratch")
  local system = require("pinsh.core.system")
  local wine = require("spec.package.wine")

  local LINUX = ("pinsh-%s-linux-%s"):format(system.version, system.arch)
  local WINDOWS = ("pinsh-%s-win32-x64"):format(system.version)
  local NPM = "dsh-pinsh-" .. system.version

  local archives, out, place
  before_each(function()
    archives, out, place = require("spec.package.archives"), scratch.folder(), scratch.folder() .. "/测试 o'é"
    assert(fs.make_folders(place))
  end)

  local function succeed(argv, options)
    options = options or {}
    options.timeout_ms = 1800000
    local result = program.run(argv, options)
    assert.equal(0, result.code, result.stdout .. result.stderr)
    return result.stdout
  end

  local function make_packages(set, ...)
    local argv =
      { program.checkout .. "/dev", "package", "--out", out, "--pins", set.pins, "--archives", set.folder, ... }
    return program.run(argv, { timeout_ms = 1800000 })
  end

  local function expect_doctor(result)
    local report = assert(json.decode(result.stdout), result.stderr)
    assert.equal(28, #report.results)
    expect.fields({ id = "A.1", verdict = "ok" }, report.results[1])
  end

  --- What a new Linux user does, away from the checkout.
  local function expect_usable(pinsh)
    local here = { cwd = scratch.world().work }
    local unpinned = program.run({ pinsh, "exec", "-c", "true" }, here)
    expect.contains(unpinned.stderr, "pinsh payload pin /bin/bash")
    expect_doctor(program.run({ pinsh, "doctor", "--offline", "--json" }, here))
    succeed({ pinsh, "payload", "pin", "/bin/bash" }, here)
    assert.equal("42\n", succeed({ pinsh, "exec", "-c", "a=6", "-c", "echo $((a * 7))" }, here))
  end

  local function expect_licences(root, ...)
    for _, name in ipairs({ "lua-argparse.txt", "GPL-3.txt", "LGPL-3.txt", ... }) do
      assert.is_true(#assert(fs.read(root .. "/licenses/" .. name)) > 500, name)
    end
  end

  --- The stock runtime cannot fork under Wine, and the shell forks as it starts. This changes only the unpacked copy.
  local function let_fork_under_wine(payload)
    local script = 'cp "$TEST_PAYLOAD/$0" "$0"; sed -i "\\|$0|d" checksums.sha256; sha256sum "$0" >>checksums.sha256'
    succeed({ "bash", "-ec", script, "usr/bin/msys-2.0.dll" }, { cwd = payload })
  end

  local function sign_with_new_certificate()
    local folder = scratch.folder()
    local script = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=spec -addext extendedKeyUsage=codeSigning"
    succeed({ "bash", "-ec", script .. " -keyout key -out pem" }, { cwd = folder })
    local sign = 'osslsigncode sign -certs "$KEYS/pem" -key "$KEYS/key" -in "$1" -out "$1.new" && mv "$1.new" "$1"'
    scratch.env({ SIGNING_COMMAND = sign, KEYS = folder })
    return folder .. "/pem"
  end

  local function expect_releasable()
    local release = { "bash", ".ci/package/release.sh", out, "https://example.org/o/pinsh", "v0.0.0" }
    expect.contains(program.run(release).stderr, "The tag must be")
    release[5] = "v" .. system.version
    succeed(release)
    assert.equal(4, select(2, succeed({ "sha256sum", "--check", "SHA256SUMS" }, { cwd = out }):gsub(": OK", "")))
    local scoop = json.decode(fs.read(out .. "/pinsh.json"))
    assert.same({
      url = ("https://example.org/o/pinsh/releases/download/v%s/%s.zip"):format(system.version, WINDOWS),
      hash = fs.digest(("%s/%s.zip"):format(out, WINDOWS)),
      extract_dir = WINDOWS,
    }, scoop.architecture["64bit"])
    assert.equal("file", fs.type(("%s/%s/%s"):format(place, WINDOWS, scoop.bin:gsub("\\", "/"))))
  end

  it("makes a Linux archive, a Windows zip and an npm package that each work once installed", function()
    local set = archives.make()
    local certificate = sign_with_new_certificate()
    local result = make_packages({ pins = set.pins, folder = scratch.folder() }, "--url", "file://" .. set.folder)
    assert.equal(0, result.code, result.stderr)
    assert.same({ NPM .. ".tgz", LINUX .. ".tar.gz", WINDOWS .. ".zip" }, fs.list(out))

    succeed({ "unzip", "-q", ("%s/%s.zip"):format(out, WINDOWS), "-d", place })
    local windows = place .. "/" .. WINDOWS
    succeed({ "osslsigncode", "verify", "-CAfile", certificate, "-in", windows .. "/bin/pinsh.exe" })
    expect_releasable()
    expect_licences(
      windows,
      "lua/readme.html",
      "uv/LICENSE",
      "luv/LICENSE.txt",
      "cjson/LICENSE",
      "mingw-w64-common.txt"
    )
    expect.contains(wine(place, windows .. "/bin/pinsh.exe", "payload", "verify").stdout, "Verified 30 files")
    let_fork_under_wine(windows .. "/share/pinsh/payload/win32-x64")
    local command = "echo $a $MSYSTEM | awk '{ print $1 * 7, $2 }'"
    local ran = wine(place, windows .. "/bin/pinsh.exe", "exec", "-c", "a=6", "-c", command)
    assert.equal("42 MSYS\n", ran.stdout, ran.stderr)
    expect_doctor(
      wine(place, windows .. "/bin/pinsh.exe", "doctor", "--offline", "--json", "--workspace", "Z:" .. place)
    )

    succeed({ "tar", "-xf", ("%s/%s.tar.gz"):format(out, LINUX), "-C", place })
    local linux = place .. "/" .. LINUX
    assert.same(
      { "LICENSE", "PROVENANCE.md", "README.md", "bin", "docs", "include", "lib", "licenses", "share" },
      fs.list(linux)
    )
    assert.is_nil(fs.type(linux .. "/share/pinsh/payload"))
    expect_licences(
      linux,
      "liblua5.4-dev.txt",
      "libuv1-dev.txt",
      "lua-luv-dev.txt",
      "lua-cjson-dev.txt",
      "nettle-dev.txt"
    )
    local checkout_paths = ("@/core/\n@/lua/\n@/build"):gsub("@", { ["@"] = program.checkout })
    expect.fields({ code = 1, stdout = "" }, program.run({ "grep", "-rlF", checkout_paths, place }))
    expect_usable(linux .. "/bin/pinsh")

    local tarball = ("%s/%s.tgz"):format(out, NPM)
    succeed({ "npm", "install", "--global", "--offline", "--no-audit", "--prefix", place, tarball })
    local engines = place .. "/lib/node_modules/dsh-pinsh/engine/"
    succeed(
      { "sha256sum", "--check", "checksums.sha256" },
      { cwd = engines .. "win32-x64/share/pinsh/payload/win32-x64" }
    )
    assert.same({ "pinsh.exe" }, fs.list(engines .. "win32-x64/bin"))
    expect_licences(engines .. "win32-x64", "uv/LICENSE")
    expect_usable(place .. "/bin/pinsh")
    assert.equal(7, program.run({ place .. "/bin/pinsh", "exec", "-c", "exit 7" }).code)
    assert.is_nil(fs.type(("%slinux-%s/share/pinsh/payload"):format(engines, system.arch)))
  end)

  it("says that the archives are missing, and when asked makes packages that pin the user's Git", function()
    local set = { pins = archives.make().pins, folder = scratch.folder() }
    local refused = make_packages(set)
    assert.equal(1, refused.code)
    expect.contains(refused.stderr, "could not be downloaded")
    expect.contains(refused.stderr, "--without-payload")
    assert.same({ LINUX .. ".tar.gz" }, fs.list(out))

    assert.equal(0, make_packages(set, "--without-payload").code)
    assert.same({ NPM .. "-no-payload.tgz", LINUX .. ".tar.gz", WINDOWS .. "-no-payload.zip" }, fs.list(out))
    succeed({ "unzip", "-q", ("%s/%s-no-payload.zip"):format(out, WINDOWS), "-d", place })
    local pinsh = ("%s/%s/bin/pinsh.exe"):format(place, WINDOWS)
    expect.contains(wine(place, pinsh, "exec", "-c", "true").stderr, "missing-binary: There is no pinned bash")
    expect.contains(wine(place, pinsh, "doctor", "list").stdout, "F.2")

    local script = [[
      mkdir -p "$0/Git/cmd" "$0/work" && touch "$0/Git/cmd/git.exe"
      cp -r "$MSYS2_FILES/usr" "$0/Git" && cp "$TEST_PAYLOAD"/usr/bin/* "$0/Git/usr/bin"]]
    succeed({ "bash", "-ec", script, place })
    local tarball = ("%s/%s-no-payload.tgz"):format(place, NPM)
    assert(fs.copy(("%s/%s-no-payload.tgz"):format(out, NPM), tarball))
    local first_hour = "Z:" .. program.checkout .. "/spec/package/first_hour.mjs"
    local user = wine(place, "node", first_hour, "Z:" .. place, "Z:" .. pinsh, "Z:" .. tarball)
    assert.equal(0, user.code, user.stdout .. user.stderr)
    local seen = json.decode(user.stdout)
    assert.matches("^Pinned %d+ files in C:/users/.*/pinsh/win%-bash/payload/win32%-x64, from Z:.*/Git\n", seen.pinned)
    assert.equal("测\n", seen.session.afterCancel.structuredContent.stdout)
    expect.contains(seen.session.job.content[1].text, "from a job")
    expect.contains(seen.setup, "/Git")
    assert.matches("node_modules.dsh%-pinsh.engine.win32%-x64.bin.pinsh%.exe", (seen.codex:gsub("\\\\", "/")))
    expect.contains(seen.started, "started")
    assert.equal("b\n", seen.throughNpm)
    assert.equal("pinsh " .. system.version .. "\n", seen.onArm)
  end)

  it("builds for Linux alone, and says what it is doing", function()
    local result = program.run({ program.checkout .. "/dev", "package", "--out", out, "--linux-only" })
    assert.matches("building for Linux\n.*packing " .. LINUX:gsub("%p", "%%%0"), result.stderr)
    assert.not_matches("Windows", result.stderr)
    local tarball = ("%s-linux-%s.tgz"):format(NPM, system.arch)
    assert.same({ tarball, LINUX .. ".tar.gz" }, fs.list(out))
    succeed({ "npm", "install", "--global", "--offline", "--no-audit", "--prefix", place, out .. "/" .. tarball })
    expect_usable(place .. "/bin/pinsh")
    local testing = succeed({ place .. "/bin/pinsh", "paths", "testing" }):sub(1, -2)
    assert.equal("file", fs.type(testing .. "/pinsh_busted.lua"))
  end)

  it("packs no program that the signing command has left unsigned", function()
    scratch.env({ SIGNING_COMMAND = "true" })
    local result = make_packages({ pins = "", folder = "" }, "--without-payload")
    expect.contains(result.stderr, "SIGNING_COMMAND did not sign")
    assert.same({ 1, { LINUX .. ".tar.gz" } }, { result.code, fs.list(out) })
  end)

  it("refuses to pack the test-only runtime", function()
    local result = make_packages(archives.make({ change = 'cp "$TEST_PAYLOAD/usr/bin/msys-2.0.dll" minimal/usr/bin' }))
    assert.equal(1, result.code)
    expect.contains(result.stderr, "usr/bin/msys-2.0.dll: it is the test-only MSYS2 runtime")
    assert.same({ LINUX .. ".tar.gz" }, fs.list(out))
  end)

  it("makes a kit in which the specs run away from the build, as on a real Windows", function()
    local kit = scratch.folder()
    succeed({ "bash", ".ci/package/spec-kit.sh", kit })
    succeed({
      "bash",
      "-ec",
      'mkdir "$0/share/pinsh/payload"; cp -r "$TEST_PAYLOAD" "$0/share/pinsh/payload/win32-x64"',
      kit,
    })
    local only = "--filter=the Windows build"
    local run = wine(kit, kit .. "/bin/pinsh-lua.exe", "spec/windows/busted.lua", "--run", "real-windows", only)
    assert.matches("\n[1-9]%d* passed, 0 failed", run.stdout, 1, false, run.stderr)
  end)

  it("has no build command that is too long for Windows", function()
    for command in succeed({ "ninja", "-C", "build-windows", "-t", "commands" }):gmatch("[^\n]+") do
      assert.is_true(#command < 8191, command)
    end
  end)

  it("is not needed by a user who installs from a clone", function()
    local clone = scratch.folder()
    succeed({ "git", "clone", "--quiet", "file://" .. program.checkout, clone })
    succeed({ clone .. "/dev", "build" })
    succeed({ "cmake", "--install", clone .. "/build", "--prefix", place })
    assert.is_true(fs.remove(clone))
    expect_usable(place .. "/bin/pinsh")
  end)
end)
