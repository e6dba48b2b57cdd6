-- `explain` against real faults. The faults lane runs it, so its name keeps it out of the other lanes.
local async = require("pinsh.async")
local doctor = require("spec.support.doctor")
local expect = require("spec.support.expect")
local faults = require("spec.faults.faults")
local machine = require("spec.faults.machine")
local runner = require("pinsh.doctor.check.runner")
local strings = require("pinsh.strings")
local symptoms = require("pinsh.doctor.check.symptoms")

-- Failures that no fault of the machine causes.
local ORDINARY = {
  "git ls-remote https://git.test:9999/repo.git",
  "git checkout gone",
  "curl -fsS http://localhost:9999/",
  "npm run gone",
  "npm ping --registry http://other.test:9998/",
  "node -e 'require(\"./gone\")'",
  "node -e 'require(\"undeclared\")'",
  "node -e 'null.x'",
  "bash -c typo",
  "echo 'if' >bad.sh; sh bad.sh",
  "./not-executable",
  "python3 -c 'b\"\\xff\".decode()'",
  "touch /proc/x /gone/x",
  "cp package.json /dev/full",
}

local HEALTHY = {
  Node = { setup = 'rm "$M/bin/pnpm" "$M/bin/yarn"; npm install', command = "npm run lint" },
  Python = {
    setup = "echo checker >requirements.txt; python3 -m venv --without-pip .venv; pip --python .venv install checker",
    command = ".venv/bin/checker",
  },
  Rust = { setup = "cargo init --offline --name app", command = "cargo run --offline" },
  Java = { setup = "echo '<project/>' >pom.xml; echo 'class A {}' >A.java", command = "javac A.java && mvn --version" },
}
local WITHOUT_NODE = 'rm -r package.json node_modules; (cd "$M/bin"; rm node npm npx pnpm yarn)\n'

local outputs = {}

local function fails(command)
  local code, output = machine.run(command)
  assert.not_equal(0, code, output)
  return output
end

describe("the doctor", function()
  setup(machine.open)
  teardown(machine.close)

  for _, fault in ipairs(faults) do
    it((fault.unknown and "says that it cannot tell: " or "finds and mends: ") .. fault.name, function()
      machine.make(fault)
      local output = fails(fault.command)
      if fault.silent then
        assert.equal("", output)
      else
        outputs[fault] = output
        local page, confirmed = machine.explain(output)
        assert.equal(not fault.unknown and fault.id or nil, confirmed, output .. "\n" .. page)
      end
      if fault.unknown then
        return
      end

      local cause
      for _, result in ipairs(machine.report(fault.silent and fault.id or "explain", output).results) do
        cause = result.id == fault.id and result or cause
      end
      expect.contains(cause.detail, fault.says)
      if fault.remedy then
        return expect.contains(cause.fix.command, fault.remedy)
      end
      local user = fault.user or {}
      local steps = { user.before or "", cause.fix.command, user.after or "", fault.command }
      local code, printed = machine.run(table.concat(steps, "\n"), user.answers)
      assert.equal(0, code, cause.fix.command .. "\n" .. printed)
    end)
  end

  describe("confirms nothing wrongly", function()
    local ordinary, matched, tried = {}, {}, 0

    setup(function()
      machine.make({})
      for index, command in ipairs(ORDINARY) do
        ordinary[index] = { name = command, command = command }
        outputs[ordinary[index]] = fails(command)
      end
      local checks = async.run(runner.describe, doctor.context({}))
      for source, output in pairs(outputs) do
        matched[source] = {}
        for _, match in ipairs(symptoms.match(checks, symptoms.plain(output))) do
          matched[source][match.id] = true
        end
      end
    end)

    teardown(function()
      print(("\n%d faults, and %d outputs explained on a machine without their fault"):format(#faults, tried))
    end)

    --- Two faults can break the same command, and then the other is indeed the cause.
    local function assert_not_confirmed(source)
      local page, confirmed = machine.explain(outputs[source])
      tried = tried + 1
      if confirmed then
        local code, own = machine.run(source.command)
        local is_right = source.id == confirmed and code ~= 0 and select(2, machine.explain(own)) == confirmed
        assert(is_right, ("%s:\n%s\n%s"):format(source.name, outputs[source], page))
      end
    end

    it("on a healthy machine", function()
      machine.make({})
      for source, output in pairs(outputs) do
        local page, confirmed = machine.explain(output)
        tried = tried + 1
        assert(not confirmed, source.name .. "\n" .. page)
      end
    end)

    -- Where an output runs none of the checks that see a fault, that machine is as the healthy one.
    for _, fault in ipairs(faults) do
      it("with " .. fault.name, function()
        machine.make(fault)
        for source in pairs(outputs) do
          local is_seen = false
          for id in pairs(strings.set(fault.id .. " " .. table.concat(fault.seen_by or {}, " "))) do
            is_seen = is_seen or matched[source][id]
          end
          if source ~= fault and is_seen then
            assert_not_confirmed(source)
          end
        end
      end)
    end
  end)

  for kind, project in pairs(HEALTHY) do
    it(("warns of nothing in a healthy %s project"):format(kind), function()
      machine.make({ setup = (kind == "Node" and "" or WITHOUT_NODE) .. project.setup })
      local code, output = machine.run(project.command)
      assert.equal(0, code, output)
      -- The free space of the system's disk is not the lane's to choose.
      machine.run([[echo '{ "doctor": { "options": { "F.2": { "leastFreeGib": 0 } } } }' >"$M/config.json"]])
      for _, result in ipairs(machine.report('--strict --config "$M/config.json"').results) do
        assert(result.verdict == "ok" or result.verdict == "undiagnosed", result.id .. ": " .. result.detail)
        assert.not_matches("%.lua", result.detail)
      end
    end)
  end
end)
