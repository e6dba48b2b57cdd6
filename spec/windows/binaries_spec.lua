local json = require("pinsh.json")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local uv = require("luv")

describe("the Windows build #windows", function()
  it("has a pinsh.exe that needs no file beside it", function()
    local alone = scratch.folder() .. "/测试 pinsh.exe"
    assert(uv.fs_copyfile(program.pinsh, alone))
    assert.matches("^pinsh %d", program.run({ alone, "--version" }).stdout)
    assert.matches("missing%-binary", program.run({ alone, "exec", "-c", ":" }).stderr)
  end)

  it("has a pinsh.exe with a date, a manifest and a version, which imports only what it uses", function()
    local image = assert(require("pinsh.fs").read(program.pinsh))
    assert.is_true(string.unpack("<I4", image, string.unpack("<I4", image, 0x3D) + 9) > 1.7e9)
    for _, part in ipairs({ "asInvoker", "supportedOS", "longPathAware", ">UTF-8</activeCodePage>" }) do
      assert.is_truthy(image:find(part, 1, true), part)
    end
    local script = ("(Get-Item '%s').VersionInfo.ProductVersion"):format(program.pinsh)
    local version = program.run({ "pwsh", "-NoProfile", "-Command", script }).stdout
    assert.equal(require("pinsh.core.system").version, version:match("%S+"))
    local imported = table.concat(assert(require("pinsh.payload.imports")(image)), " "):lower()
    for _, needless in ipairs({ "dbghelp", "libgcc", "winpthread" }) do
      assert.is_nil(imported:find(needless), needless)
    end
  end)

  it("names antivirus, policy and Smart App Control, and gives the number of any other error", function()
    for number, said in pairs({
      [2] = "^ENOENT: no such file",
      [225] = "^EBLOCKED: antivirus .*225",
      [1260] = "^EBLOCKED: .*AppLocker.*1260",
      [4551] = "^EBLOCKED: Smart App Control .*4551",
      [1455] = "^UNKNOWN: Windows error 1455",
    }) do
      assert.matches(said, program.run({ program.root .. "/bin/describe-error.exe", tostring(number) }).stdout)
    end
  end)

  it("has a library in which the example host runs a shell", function()
    scratch.world()
    local result = program.run({ program.root .. "/bin/example-host.exe", program.root })
    assert.equal("hello world\n", json.decode(result.stdout:match("^[^\n]+\n([^\n]+)\n$")).result.value.stdout)
    assert.same({ 0, "" }, { result.code, result.stderr })
  end)
end)
