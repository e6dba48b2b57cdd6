local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local shell = require("spec.support.shell")

local function entries(file)
  local list = {}
  for line in assert(fs.read(file)):gmatch("([^\n]*)\n") do
    table.insert(list, (assert(json.decode(line))))
  end
  return list
end

describe("the call log", function()
  local file
  before_each(function()
    file = scratch.folder() .. "/logs/calls.jsonl"
  end)

  it("has a line for each call", function()
    local bash = shell.open({ log = file })
    assert(fs.make_folders(bash.work .. "/sub"))
    bash:run("cd sub\n(exit 3)")
    bash:run("sleep 0.2")
    local first, second = table.unpack(entries(file))
    expect.fields({ version = 1, session = "spec", tool = "win_bash", directory = bash.work }, first)
    expect.fields({ command = "cd sub\n(exit 3)", decision = "allow", exitCode = 3 }, first)
    assert.matches("^%d%d%d%d%-%d%d%-%d%dT%d%d:%d%d:%d%d%.%d%d%dZ$", first.time)
    expect.fields({ directory = bash.work .. "/sub", exitCode = 0 }, second)
    assert.is_true(second.durationMs >= 150)
  end)

  it("has no exit code for a call that was refused, or whose job still runs", function()
    local bash = shell.open({ log = file })
    bash:run(":", { workdir = "absent" })
    bash:run("sleep 99", { run_in_background = true })
    local refused, job = table.unpack(entries(file))
    expect.fields({ error = "WORKDIR_NOT_FOUND", exitCode = json.null }, refused)
    expect.fields({ jobId = "job-1", exitCode = json.null }, job)
  end)

  it("hides secrets even if the model may see them, and never has what was typed", function()
    scratch.env({ CORP_TOKEN = "Zq7Xw3Vk9Jm2Hd5Gf8Bn" })
    local bash = shell.open({ log = file, secrets = false })
    bash:run("read -r answer # Zq7Xw3Vk9Jm2Hd5Gf8Bn", { terminal = true })
    bash:call("job_input", { job_id = "job-1", text = "hunter2\n" })
    local started, typed = table.unpack(entries(file))
    assert.equal("read -r answer # [hidden value of CORP_TOKEN]", started.command)
    expect.fields({ tool = "job_input", jobId = "job-1" }, typed)
    assert.not_matches("hunter2", fs.read(file))
  end)

  it("is private, and starts again when it has been moved away #linux", function()
    local bash = shell.open({ log = file })
    bash:run(":")
    bash:run("mv '" .. file .. "'{,.1}")
    assert.same({ 1, 1 }, { #entries(file), #entries(file .. ".1") })
    assert.equal(fs.PRIVATE_FILE, fs.stat(file).mode & tonumber("777", 8))
  end)

  it("warns once when it cannot be written, and the calls go on", function()
    local warnings = {}
    local bash = shell.open({ log = scratch.folder() }, {
      log = function(line)
        table.insert(warnings, line:match("^shell%.log cannot be written"))
      end,
    })
    assert.same({ "1\n", "2\n" }, { bash:stdout("echo 1"), bash:stdout("echo 2") })
    assert.equal(1, #warnings)
  end)

  it("lies beside the config file that names it", function()
    local world, folder = scratch.world(), scratch.folder({ ["pinsh.json"] = '{"shell": {"log": "calls.jsonl"}}' })
    program.run({ "pinsh", "exec", "--config", folder .. "/pinsh.json", "-c", ":" }, { cwd = world.work })
    assert.equal(":", entries(folder .. "/calls.jsonl")[1].command)
  end)
end)
