local expect = require("spec.support.expect")
local json = require("pinsh.json")
local peer = require("spec.support.peer")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local serve = require("spec.support.serve")

local CHECK = 'return { id = "E.90", level = "low", title = "", symptoms = { "the VPN is down" }, run = error }'
local FAILS, SUCCEEDS = "echo the VPN is down >&2; false", "echo the VPN is down >&2"
local NOTICE = 'dsh_env_doctor {"checks":"E.90"}'

describe("a win_bash call that fails with a deployer's symptom", function()
  local world, config

  before_each(function()
    world = scratch.world()
    local catalog = scratch.folder({ ["vpn.lua"] = CHECK })
    config = scratch.folder({ file = json.encode({ doctor = { catalog = catalog, offline = true } }) }) .. "/file"
  end)

  local function text_of(host, command)
    return assert(host:answer(host:start(command))).text
  end

  it("gets one notice over MCP, before any tool has been listed", function()
    local client = peer({ program.pinsh, "mcp", "--config", config }, world.work)
    local function bash(command)
      return client:request("tools/call", { name = "win_bash", arguments = { command = command } }).content[1].text
    end
    local text = bash(FAILS)
    expect.contains(text, NOTICE)
    assert.equal(1, select(2, text:gsub("dsh_env_doctor", "")))
    expect.lacks(bash(SUCCEEDS), "dsh_env_doctor")
    expect.lacks(bash("echo 3 tests failed; false"), "dsh_env_doctor")
  end)

  it("gets the cause instead, when a quick check confirms it", function()
    local client = peer({ program.pinsh, "mcp", "--config", config }, world.work)
    local command = "mkdir -p web; cd web; export NODE_OPTIONS=--no-such-option"
    client:request("tools/call", { name = "win_bash", arguments = { command = command } })
    -- On a loaded machine a quick check may run out of time, and is then only named.
    program.eventually(function()
      local result = client:request("tools/call", { name = "win_bash", arguments = { command = "node -e 0" } })
      return result.content[1].text:find("Cause confirmed by dsh_env_doctor E.1: .*Command: unset NODE_OPTIONS")
    end, "the confirmed cause")
  end)

  it("gets it from a host's engine once the doctor is mounted", function()
    local host = serve("--config", config)
    expect.lacks(text_of(host, FAILS), "dsh_env_doctor")
    assert(host:request("mount", { tool = "dsh_env_doctor" }))
    expect.contains(text_of(host, FAILS), NOTICE)
  end)

  it("gets it from another engine through the host, which is asked nothing after a success", function()
    local notice = serve("--config", config):request("diagnose", { output = "The VPN is down." }).notice
    local host = serve()
    assert(host:request("initialize", { protocol = 1, offers = { "diagnose" } }))
    text_of(host, SUCCEEDS)
    assert.same({}, host.asked)
    for _, case in ipairs({
      { { result = { notice = notice } }, expect.contains },
      { { result = { notice = 7 } }, expect.lacks },
      { { error = { code = 1, message = "The doctor is gone." } }, expect.lacks },
    }) do
      function host.replies.diagnose()
        return case[1]
      end
      case[2](text_of(host, FAILS), NOTICE)
    end
    expect.contains(host.asked[1].params.output, "the VPN is down")
  end)
end)
