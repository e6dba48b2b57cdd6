local Patient = require("spec.support.patient")
local allowlist = require("pinsh.doctor.probe.allowlist")
local async = require("pinsh.async")
local doctor = require("spec.support.doctor")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local system = require("pinsh.core.system")

local function unconfined(argv)
  return argv
end

describe("checking", function()
  local patient, before

  before_each(function()
    patient = Patient.new()
    program.run({ "git", "init", "--quiet", patient.work })
    program.run({ "git", "config", "--global", "credential.helper", "!: >ran; echo" })
    before = patient:snapshot()
  end)

  after_each(function()
    assert.same(before, patient:snapshot())
  end)

  it("starts only allowlisted programs, and creates only its two probe files", function()
    local log = scratch.folder() .. "/log"
    local calls = "trace=execve,openat,mkdir,rename,unlink,symlink,link,chmod,truncate"
    scratch.env({ ASAN_OPTIONS = "detect_leaks=0" }) -- the leak checker cannot run under a tracer
    program.run({ "strace", "-fqqz", "-s999", "-e", calls, "-o", log, program.pinsh, "doctor" }, { cwd = patient.work })

    local started, changes = {}, {}
    for call, arguments in fs.read(log):gmatch("%d+ +(%w+)%(([^\n]*)") do
      local file = arguments:match('"(.-)"')
      if call == "execve" and file ~= program.pinsh and not arguments:find('^".-/node", %["node", ') then
        local argv = {}
        for word in arguments:match("%[(.*)%], 0x"):gsub('"%-c", "core.fsmonitor=false"', ""):gmatch('"(.-)"') do
          if word:find("^%-%-cache=") or word == "--force" or word == "--max-time" then
            break -- the engine's own additions, which keep npm and curl quiet
          end
          argv[#argv + 1] = word:gsub("\\\\", "\\")
        end
        assert.truthy(allowlist.permit(argv))
        started[allowlist.name(file)] = true
      elseif call ~= "execve" and (call ~= "openat" or arguments:find("O_CREAT") or arguments:find("O_WRONLY")) then
        changes[#changes + 1] = file ~= "/dev/null" and call .. " " .. file or nil
      end
    end
    assert.same({ curl = true, git = true, node = true, npm = true }, started)
    table.sort(changes)
    local home, work = patient.home .. "/.dsh-doctor-probe", patient.work .. "/.dsh-doctor-probe"
    assert.same({ "openat " .. home, "openat " .. work, "unlink " .. home, "unlink " .. work }, changes)
  end)

  it("asks for no approval", function()
    assert.equal(28, #patient:call({}).value.results)
  end)

  it("leaves a file of the probe's name alone", function()
    assert(fs.write(patient.work .. "/.dsh-doctor-probe", "mine"))
    before = patient:snapshot()
    assert.equal("undiagnosed", patient:check({ "A.1" })[1].verdict)
  end)

  for _, mode in ipairs({ "danger-full-access", "workspace-write" }) do
    it("leaves no file and no process when it is cancelled under " .. mode, function()
      local marker, cancel = scratch.folder() .. "/pid", async.event()
      patient:script("python", ("echo $$ >%s; sleep 1000"):format(marker))
      local _ <close> = async.after(5, function()
        return tonumber(fs.read(marker) or "") and cancel:fire()
      end, 5)
      local _, problem = pcall(patient.call, patient, {}, { cancel = cancel, mode = mode, confine = unconfined })
      assert.equal("CANCELLED", problem.code)
      program.eventually(function()
        return not system.process_exists(tonumber(fs.read(marker)))
      end)
    end)
  end

  describe("in a host's sandbox", function()
    local function bubblewrap(writable)
      return function(argv)
        local bind = writable and "--bind" or "--ro-bind"
        local wrapper =
          { program.find("bwrap"), "--ro-bind", "/", "/", "--dev", "/dev", bind, patient.work, patient.work }
        return table.move(argv, 1, #argv, #wrapper + 1, wrapper)
      end
    end

    local function writes(mode, confine)
      local results = patient:call({ checks = "A.1,A.2" }, { mode = mode, confine = confine }).value.results
      return ("%s %s"):format(results[1].verdict, results[2].verdict), results
    end

    it("sees the denials that the agent sees", function()
      local verdicts, results = writes("read-only", bubblewrap(false))
      assert.equal("ok ok", verdicts)
      assert.matches("^EROFS", results[1].evidence)
      assert.equal("ok ok", (writes("workspace-write", bubblewrap(true))))
      assert.equal("fail ok", (writes("workspace-write", bubblewrap(false))))
    end)

    it("finds a sandbox that leaks, and does not confine full access", function()
      assert.equal("ok warn", (writes("workspace-write", unconfined)))
      assert.equal("ok ok", (writes("danger-full-access", error)))
    end)

    it("runs every check there, with the engine's config and host", function()
      local catalog =
        doctor.catalog({ ["F.90"] = 'return { verdict = "ok", detail = { en = "", zh = probe.host() } }' })
      local options = { mode = "read-only", confine = bubblewrap(false), host = "dsh" }
      options.config = { catalog = catalog, lang = "zh" }
      local results = patient:call({}, options).value.results
      assert.same({ "C.1", "ok" }, { results[7].id, results[7].verdict })
      assert.same({ "F.90", "dsh" }, { results[29].id, results[29].detail })
    end)

    it("never runs unconfined instead", function()
      local verdicts, results = writes("workspace-write", function()
        errors.raise("SANDBOX_UNAVAILABLE", "no launcher")
      end)
      assert.equal("undiagnosed undiagnosed", verdicts)
      assert.matches("no launcher", results[1].detail)
      verdicts, results = writes("read-only", function()
        return { "/bin/sh", "-c", "echo refused >&2; exit 3" }
      end)
      assert.equal("undiagnosed undiagnosed", verdicts)
      assert.matches("exit code 3: refused", results[1].detail)
    end)
  end)
end)
