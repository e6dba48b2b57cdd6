local fs = require("pinsh.fs")
local program = require("spec.support.program")
local shell = require("spec.support.shell")
local uv = require("luv")

describe("the sweep of session folders", function()
  local function sweep(...)
    local argv = { ... }
    table.move({ program.pinsh, "exec", "-c", ":" }, 1, 4, #argv + 1, argv)
    assert.equal(0, program.run(argv).code)
  end

  it("removes one that nobody holds, though its pid is in use, and leaves a live one", function()
    local bash = shell.open()
    bash:run(":")
    local live, abandoned = bash:folders(), ("%s/pinsh-%d-aaaaaa"):format(bash.temp, uv.os_getpid())
    assert(fs.make_folders(abandoned) and fs.write(abandoned .. "/lock", ""))
    sweep()
    assert.same(live, bash:folders())
  end)

  it("leaves that of a session in another PID namespace, also once it has been made again #linux", function()
    local bash = shell.open()
    for _, before in ipairs({ ":", 'rm -r "${TMPDIR%/*}"' }) do
      bash:run(before)
      bash:stdout('echo kept >"$TMPDIR/t"')
      sweep("unshare", "--map-root-user", "--pid", "--fork", "--mount-proc")
      assert.equal("kept\n", bash:stdout('cat "$TMPDIR/t"'))
    end
  end)
end)
