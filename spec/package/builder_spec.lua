describe("runtime/payload.cmake #package", function()
  local fs = require("pinsh.fs")
  local program = require("spec.support.program")
  local scratch = require("spec.support.scratch")
  local sha256 = require("pinsh.core.sha256")
  local wine = require("spec.package.wine")
  local archives, out, payload

  before_each(function()
    archives = require("spec.package.archives")
    out = scratch.folder() .. "/测试 o'é [1]"
    payload = out .. "/win32-x64"
  end)

  local function builder(set, ...)
    local argv = { "cmake", "-DOUT=" .. out, "-DARCHIVES=" .. set.folder, "-DPINS=" .. set.pins, ... }
    table.move({ "-P", "runtime/payload.cmake" }, 1, 2, #argv + 1, argv)
    local result = program.run(argv)
    return result.code, (result.stdout .. result.stderr):gsub("%s+", " ")
  end

  local function build(set, ...)
    local code, output = builder(set, ...)
    assert.equal(0, code, output)
    return output
  end

  local function refusal(set, ...)
    local code, output = builder(set, ...)
    assert.equal(1, code, output)
    return output
  end

  it("keeps the programs, their exact DLL closure and the licences, and no ssh", function()
    assert.matches("Left out zcat", build(archives.make()))
    local check = program.run({ "sha256sum", "--check", "--strict", "checksums.sha256" }, { cwd = payload })
    assert.equal(0, check.code, check.stderr)
    local listed = {}
    for name in check.stdout:gmatch("([^\n]+): OK\n") do
      listed[#listed + 1] = name
    end
    assert.same({
      "LICENSE.txt",
      "etc/fstab",
      "etc/nsswitch.conf",
      "etc/package-versions.txt",
      "mingw64/share/licenses/zlib/LICENSE",
      "usr/bin/awk.exe",
      "usr/bin/bash.exe",
      "usr/bin/cygpath.exe",
      "usr/bin/egrep",
      "usr/bin/gawk.exe",
      "usr/bin/kill.exe",
      "usr/bin/liblzma-5.dll",
      "usr/bin/msys-2.0.dll",
      "usr/bin/msys-gcc_s-seh-1.dll",
      "usr/bin/msys-gmp-10.dll",
      "usr/bin/msys-iconv-2.dll",
      "usr/bin/msys-intl-8.dll",
      "usr/bin/msys-mpfr-6.dll",
      "usr/bin/msys-ncursesw6.dll",
      "usr/bin/msys-readline8.dll",
      "usr/bin/ps.exe",
      "usr/bin/sh.exe",
      "usr/bin/start",
      "usr/bin/xz.exe",
      "usr/lib/gawk/inplace.dll",
      "usr/libexec/getprocaddr32.exe",
      "usr/libexec/getprocaddr64.exe",
      "usr/share/awk/inplace.awk",
      "usr/share/licenses/gcc-libs/RUNTIME.LIBRARY.EXCEPTION",
      "usr/share/licenses/ncurses/license.txt",
    }, listed)
    assert.equal(#listed + 1, #program.run({ "find", payload, "-type", "f", "-printf", "." }).stdout)
    assert.same({ "win32-x64" }, fs.list(out))
    assert.equal("bash 5.2\ntar 1.35\n", fs.read(payload .. "/etc/package-versions.txt"))
  end)

  it("gives a bash that starts, and an awk that finds all of its libraries", function()
    build(archives.make())
    local result =
      wine(out, payload .. "/usr/bin/bash.exe", "-c", "echo $OSTYPE; exec /usr/bin/awk -M BEGIN{print\\(2^70\\)}")
    assert.matches("^%l+\n1180591620717411303424\n$", result.stdout, 1, false, result.stderr)
  end)

  it("gives an awk that edits in place, and a native xz that finds its library", function()
    build(archives.make())
    assert(fs.write(out .. "/file", "a b\n"))
    local edit = wine(out, payload .. "/usr/bin/awk.exe", "-i", "inplace", "{ print $2 }", "Z:" .. out .. "/file")
    assert.equal("b\n", fs.read(out .. "/file"), edit.stderr)
    assert.equal(5, wine(out, payload .. "/usr/bin/xz.exe").code)
  end)

  it("takes MinGit's file where both have one, and its sh as bash", function()
    local change = "for name in bash.exe awk.exe msys-2.0.dll; do echo other >>full/usr/bin/$name; done"
    build(archives.make({ change = change, programs = "bash awk" }))
    for _, name in ipairs({ "bash.exe", "awk.exe", "msys-2.0.dll" }) do
      assert.equal(sha256.file(archives.msys2 .. "/usr/bin/" .. name), sha256.file(payload .. "/usr/bin/" .. name))
    end
  end)

  it("verifies what it built, and names a changed, a missing and an extra file", function()
    local set = archives.make({ programs = "bash ps" })
    assert.matches("There is no payload to verify", refusal(set, "-DMODE=verify"))
    build(set)
    assert.matches("is exactly what the pinned archives give", build(set, "-DMODE=verify"))

    local bash = payload .. "/usr/bin/bash.exe"
    local changed = fs.read(bash):sub(1, -2) .. "!"
    assert(fs.write(bash, changed))
    assert.matches("Build it again%. changed: usr/bin/bash%.exe $", refusal(set, "-DMODE=verify"))
    assert.is_true(changed == fs.read(bash))

    assert(fs.remove(payload .. "/usr/bin/ps.exe") and fs.write(payload .. "/usr/bin/stray.dll", ""))
    assert.matches("missing: usr/bin/ps.exe extra: usr/bin/stray.dll", refusal(set, "-DMODE=verify"))
  end)

  it("downloads the archives once, and keeps no download that fails its digest", function()
    local set = archives.make({ programs = "bash" })
    local release = set.folder
    set.folder = scratch.folder()
    assert.matches("could not be downloaded.* Put minimal.zip and full.tar.bz2 in ", refusal(set))

    local wrong = scratch.folder({ ["minimal.zip"] = "<html>sign in</html>" })
    assert.matches("not the pinned", refusal(set, "-DURL=file://" .. wrong))
    assert.same({}, fs.list(set.folder))

    assert.matches("Downloading", build(set, "-DURL=file://" .. release))
    assert.not_matches("Downloading", build(set))
  end)

  it("refuses a damaged archive, and leaves the last payload alone", function()
    local set = archives.make({ programs = "bash" })
    build(set)
    local manifest = fs.read(payload .. "/checksums.sha256")
    assert(fs.write(set.folder .. "/full.tar.bz2", fs.read(set.folder .. "/full.tar.bz2"):sub(1, 1000)))
    assert.matches("damaged or different archive%. Delete it.*/full%.tar%.bz2 pinned: %x+ found: %x+", refusal(set))
    assert.equal(manifest, fs.read(payload .. "/checksums.sha256"))
  end)

  it("refuses archives that lack a library or a required program", function()
    assert.matches("imports msys%-gmp%-10%.dll", refusal(archives.make({ change = "rm full/usr/bin/msys-gmp-10.dll" })))
    assert.matches("required program usr/bin/tee", refusal(archives.make({ programs = "bash tee" })))
    assert.is_nil(fs.type(payload))
  end)

  it("has the pins that PROVENANCE.md states", function()
    local provenance, count = fs.read("PROVENANCE.md"), 0
    local inventory = require("pinsh.payload.rules").INVENTORY
    local values = { table.concat(inventory.required, " "), table.concat(inventory.optional, " ") }
    for value in fs.read("runtime/payload/pins.cmake"):gmatch("\nset%(%S+%s+([^)]+)%)") do
      table.insert(values, value)
    end
    for _, value in ipairs(values) do
      for word in value:gmatch('[^%s"]+') do
        assert.matches("[` ]" .. word:gsub("%p", "%%%0") .. "[` ]", provenance)
        count = count + 1
      end
    end
    assert.is_true(count > 50)
  end)
end)
