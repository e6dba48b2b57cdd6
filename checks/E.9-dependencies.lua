local Failure = require("helpers.failure")
local faults = require("helpers.faults")
local node_faults = require("helpers.node_faults")
local venv_faults = require("helpers.venv_faults")

---@type pinsh.Check
return {
  id = "E.9",
  level = "medium",
  title = { en = "The project's dependencies are installed and usable", zh = "项目的依赖已安装且可用" },
  about = {
    en = "Reads package.json and looks for node_modules, and sees whether .venv or venv still has its Python. For a \z
      failure, it also looks for the package that is named, and for a mirror in the lock file.",
    zh = "读取 package.json 并查找 node_modules，查看 .venv 或 venv 的 Python 是否还在。解释故障时还会查找其中提到的软件包，以及锁文件中的镜像。",
  },
  quick = true,
  symptoms = { "code EJSONPARSE", "ERR_PNPM_JSON_PARSE", "Fatal error in launcher", "No Python at" },
  clues = {
    "Cannot find module",
    "Cannot find package",
    "Can't resolve",
    "Failed to resolve import",
    "ERR_INVALID_PACKAGE_CONFIG",
    "Error parsing",
    "did not find executable at",
    "bad interpreter",
    "required file not found",
    "bin/python: No such file",
    "bin/python3: No such file",
    ".tgz failed",
    ".tgz: ",
    table.unpack(Failure.NOT_FOUND_CLUES),
  },
  run = function(probe)
    local failure, found = Failure.read(probe), {}
    for _, judge in ipairs({ node_faults.lock_file, node_faults.dependencies, venv_faults.find }) do
      found[#found + 1] = judge(probe, failure)
    end
    local fine = {
      en = "No node_modules is missing, and no virtual environment is broken.",
      zh = "没有缺失的 node_modules，也没有损坏的虚拟环境。",
    }
    return faults.finding(found) or { verdict = "ok", detail = fine }
  end,
}
