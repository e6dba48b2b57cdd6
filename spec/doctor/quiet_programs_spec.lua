local Patient = require("spec.support.patient")
local fs = require("pinsh.fs")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local uv = require("luv")

local MODULES = program.checkout .. "/spec/support/managers/node_modules/"
local WRITES = 'require("fs").writeFileSync(process.env.HOME + "/ran", "")'

describe("a program that the doctor runs #linux", function()
  local patient

  before_each(function()
    patient = Patient.new()
    local url = patient.registry.url
    scratch.env({ npm_config_registry = url, pnpm_config_registry = url, COREPACK_NPM_REGISTRY = url })
  end)

  local function install(name, file)
    assert(fs.type(MODULES .. file), file .. " is not installed")
    assert(fs.chmod(MODULES .. file, tonumber("755", 8)))
    assert(uv.fs_symlink(MODULES .. file, patient.bin .. "/" .. name))
  end

  --- The result of a check, which must leave every file as it was and make no request.
  local function quietly(id)
    local before = patient:snapshot()
    local result = patient:check({ id }, { config = { offline = true } })[1]
    assert.same(before, patient:snapshot())
    assert.same({}, patient.registry.requests)
    return result
  end

  for version, file in pairs({ ["10"] = "pnpm10/bin/pnpm.cjs", ["12"] = "@pnpm/exe.linux-x64/pnpm" }) do
    it(("leaves nothing as pnpm %s, in a project that pins another"):format(version), function()
      install("pnpm", file)
      local app = scratch.folder({ ["resources/runtime/pnpm/package.json"] = '{"version":"9.1.0"}' })
      patient:script("dsh", "", app)
      scratch.env({ PATH = patient.bin .. ":" .. app })
      patient:write({
        ["package.json"] = '{"packageManager":"pnpm@9.1.0"}',
        ["pnpm-workspace.yaml"] = "configDependencies:\n  some: 1.0.0+sha512-AAAA\n",
        [".pnpmfile.cjs"] = WRITES,
      })
      assert.matches("^pnpm is " .. version, quietly("E.4").detail)
      assert.equal("pnpm 9.1.0 meets packageManager (9.1.0).", quietly("E.7").detail)
    end)
  end

  it("leaves nothing as yarn, and does not run the project's own", function()
    install("yarn", "yarn/bin/yarn.js")
    patient:write({
      ["package.json"] = '{"engines":{"yarn":"^1"}}',
      [".yarnrc"] = "yarn-path ./own.js",
      ["own.js"] = WRITES,
    })
    assert.equal("yarn 1.22.22 meets engines.", quietly("E.7").detail)
  end)

  it("is never one of Corepack's shims", function()
    install("yarn", "corepack/dist/yarn.js")
    install("other", "corepack/dist/pnpx.js")
    patient:write({ ["package.json"] = '{"packageManager":"yarn@4.1.0"}' })
    assert.equal("ok", quietly("E.7").verdict)
    local allowed = { config = { allowCommands = { { "other", "--version" } } } }
    local _, problem = pcall(patient.ask, patient, "read", { { "other", "--version" } }, allowed)
    assert.matches("is a Corepack shim", problem.message)
  end)

  it("is Volta's shim only where the project pins nothing", function()
    patient:script("volta-shim", "echo v20.0.0")
    fs.remove(patient.bin .. "/node")
    assert(uv.fs_symlink("volta-shim", patient.bin .. "/node"))
    assert.equal("ok", quietly("E.1").verdict)
    patient:write({ ["package.json"] = '{"volta":{"node":"18.0.0"}}' })
    assert.matches("is a Volta shim", quietly("E.1").detail)
  end)

  it("leaves no trace as git or Node, and starts no monitor", function()
    patient:write({ ["a.sh"] = "echo\n" })
    patient:script("monitor", ': >"$HOME/ran"')
    patient:paste("git init -q && git add a.sh && git config core.fsmonitor monitor")
    patient:paste('git config --global trace2.eventTarget "$HOME/events"')
    local trace = patient.temp .. "/trace"
    scratch.env({ GIT_TRACE = trace, GIT_TRACE_SETUP = trace, NODE_V8_COVERAGE = trace })
    for _, id in ipairs({ "C.3", "C.4", "C.5", "E.1", "E.6", "E.8" }) do
      assert.equal("ok", quietly(id).verdict, id)
    end
  end)
end)
