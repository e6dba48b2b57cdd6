local Failure = require("helpers.failure")
local npm = require("helpers.npm")

---@type pinsh.Check
return {
  id = "E.4",
  level = "low",
  title = { en = "No pnpm conflicts with DSH's own", zh = "没有与 DSH 自带版本冲突的 pnpm" },
  about = {
    en = "Compares the major version of the pnpm on PATH with DSH's own. \z
      Two majors use different stores and reject each other's installs.",
    zh = "比较 PATH 中的 pnpm 与 DSH 自带 pnpm 的主版本。不同主版本使用不同的存储，会拒绝对方装好的依赖。",
  },
  symptoms = {
    "ERR_PNPM_UNEXPECTED_STORE",
  },
  run = function(probe)
    local bundled = probe.bundled_pnpm()
    if not bundled then
      return {
        verdict = "ok",
        detail = {
          en = "No pnpm bundled with DSH was found, so none can differ.",
          zh = "没有找到 DSH 自带的 pnpm，无需比较。",
        },
      }
    end
    local pnpm = probe.read({ "pnpm", "--version" })
    if not pnpm.found then
      return {
        verdict = "ok",
        detail = { en = "DSH's pnpm {1} is the only one.", zh = "只有 DSH 自带的 pnpm {1}。", bundled.version },
      }
    end

    local version = pnpm.exitCode == 0 and pnpm.stdout:match("%d+%.%d+%.%d+")
    local wanted = bundled.version:match("%d+")
    if not version then
      return {
        verdict = "undiagnosed",
        detail = { en = "pnpm does not report a version.", zh = "pnpm 没有报告版本。" },
        evidence = pnpm.stderr,
        fix = { command = "pnpm --version" },
      }
    end
    local detail = {
      en = "pnpm is {1} on PATH and {2} in DSH.",
      zh = "PATH 中的 pnpm 是 {1}，DSH 自带的是 {2}。",
      version,
      bundled.version,
    }
    if version:match("%d+") == wanted then
      return { verdict = "ok", detail = detail }
    end
    return {
      verdict = "warn",
      detail = detail,
      evidence = bundled.path,
      explains = Failure.read(probe):has("ERR_PNPM_UNEXPECTED_STORE"),
      fix = { command = npm.install_globally(probe, "pnpm@" .. wanted) },
    }
  end,
}
