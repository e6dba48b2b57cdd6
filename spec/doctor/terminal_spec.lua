local Page = require("pinsh.doctor.report.page")
local Patient = require("spec.support.patient")
local pages = require("pinsh.doctor.report.terminal")
local program = require("spec.support.program")
local report = require("pinsh.doctor.report")
local scratch = require("spec.support.scratch")

describe("the doctor in a terminal", function()
  it("aligns and wraps Chinese by its width, and never breaks a command", function()
    local fix = { command = "mend --with a --very long --command line --indeed" }
    local run = report.new({ sandboxMode = "read-only" }, "check", {
      { id = "A.1", group = "A", title = "甲", verdict = "ok", level = "high", detail = "不显示" },
      { id = "C.1", group = "C", title = "乙", verdict = "undiagnosed", level = "low", detail = "无" },
      {
        id = "C.10",
        group = "C",
        title = "丙",
        verdict = "fail",
        level = "low",
        detail = "一二三四五六七八九十，npm ping 失败",
        fix = fix,
      },
    })
    local page = Page.new("zh", { width = 26, colour = false })
    pages.report(page, run, false)
    assert.equal(
      [[
C  网络与配置
  C.10  失败    预期：丙（低）
      一二三四五六七八九
      十，npm ping 失败
        mend --with a --very long --command line --indeed
  C.1   未诊断  预期：乙
      无

A  沙箱
  A.1   正常    甲

失败 1，警告 0，未诊断 1，正常 1  （沙箱：read-only）]],
      page:text()
    )
  end)

  it("offers the gated fix unless that is the command already", function()
    local function remarks(command)
      return #report.remarks({ id = "C.4", fix = { command = command, autoApplicable = true } })
    end
    assert.same({ 1, 0 }, { remarks("git config --edit"), remarks("pinsh doctor fix C.4") })
  end)

  it("shows progress and colour there, and obeys NO_COLOR", function()
    local script = program.find("script")
    local patient = Patient.new()
    local function on_terminal(no_colour)
      scratch.env({ TERM = "xterm", SHELL = "/bin/sh", NO_COLOR = no_colour, PINSH = program.pinsh })
      return program.run({ script, "-qc", '"$PINSH" doctor A', "/dev/null" }, { cwd = patient.work }).stdout
    end
    assert.matches("0/3  checking A.1.*\27%[32mok", on_terminal(false))
    assert.not_matches("\27%[[%d;]*m", on_terminal("1"))
  end)
end)
