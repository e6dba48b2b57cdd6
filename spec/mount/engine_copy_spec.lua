local fs = require("pinsh.fs")
local json = require("pinsh.json")
local path = require("pinsh.path")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local serve = require("spec.support.serve")
local uv = require("luv")

-- The tag stays in this comment, so that both the native lane and the #windows one run the file.
describe("the published engine", function()
  local PROGRAM = "/bin/pinsh" .. path.program_suffix
  local CHECK = "/share/pinsh/checks/A.1-workspace-writable.lua"
  local HELPER = "/share/pinsh/checks/helpers/writes.lua"
  local world, package

  local function publish()
    local payload = program.root .. "/share/pinsh/payload"
    return json.decode(program.run({ package .. PROGRAM, "serve", "--publish", package, "--payload", payload }).stdout)
  end

  before_each(function()
    world = scratch.world()
    local files = {}
    for _, name in ipairs(fs.list_files(program.root, "share/pinsh/checks")) do
      files["package/" .. name] = fs.read(program.root .. "/" .. name)
    end
    package = scratch.folder(files) .. "/package"
    assert(fs.make_folders(package .. "/bin"))
    assert(uv.fs_copyfile(program.pinsh, package .. PROGRAM))
  end)

  it("serves both tools and a job while its package is removed", function()
    local published = publish()
    assert.equal(world.state, published.argv[1]:sub(1, #world.state))
    local host = serve(published.argv)
    host:bash("kept=yes")
    assert.is_true(fs.remove(package))

    assert.equal("yes\n", host:bash("echo $kept").stdout)
    local job = host:bash({ command = "echo from a job", run_in_background = true }).jobId
    assert.matches("from a job", host:request("job/read", { job = job, waitPast = "0:0" }).text)
    local report = host:request("call", { tool = "dsh_env_doctor", arguments = { checks = "A.1" }, cwd = world.work })
    assert.equal("ok", report.value.verdict)
  end)

  it("has the checks' helpers", function()
    assert.equal(assert(fs.read(package .. HELPER)), fs.read(publish().argv[1]:sub(1, -#PROGRAM - 1) .. HELPER))
  end)

  it("is removed 30 days after its last use, but not while it serves", function()
    local serving = publish().argv
    serve(serving)
    assert(fs.write(package .. CHECK, "return {}"))
    local idle = publish().argv
    for _, name in ipairs(fs.list(world.state .. "/win-bash/used")) do
      assert(uv.fs_utime(world.state .. "/win-bash/used/" .. name, 1e9, 1e9))
    end
    assert(fs.write(package .. CHECK, "return { id = 1 }"))
    publish()
    assert.equal("file", fs.type(serving[1]))
    assert.is_nil(fs.type(idle[1]))
  end)

  it("is mended when damaged, and is another copy once the package has changed", function()
    local first = publish().argv[1]
    local check = first:sub(1, -#PROGRAM - 1) .. CHECK
    assert(fs.write(check, "damaged"))
    assert.equal(first, publish().argv[1])
    assert.equal(fs.read(package .. CHECK), fs.read(check))
    assert(fs.write(package .. CHECK, "return {}"))
    assert.not_equal(first, publish().argv[1])
  end)
end)
