-- What E.9 finds wrong with a Python project's virtual environment, which holds absolute paths.
local commands = require("helpers.commands")
local paths = require("helpers.paths")
local project = require("helpers.project")

local venv_faults = {}

local CANNOT_START = { "bad interpreter", "required file not found", ": not found", "No such file or directory" }

---@param probe pinsh.Probe
---@param failure helpers.Failure
---@param venv string absolute
---@return string? program of this environment that could not start
local function failed_program(probe, failure, venv)
  for _, name in ipairs(failure:all({ "[ \n]([^%s:]*bin/[%w._-]+): " })) do
    local folder = probe.stat(name:match("^(.*)/"))
    if folder and folder.path == venv .. "/bin" and failure:has(table.unpack(CANNOT_START)) then
      return name
    end
  end
end

---@param venv string
---@param home string
---@return pinsh.Text
local function base_is_gone(venv, home)
  return {
    en = "{1} was made with the Python in {2}, which is gone.",
    zh = "{1} 是用 {2} 中的 Python 创建的，但它已不存在。",
    venv,
    home,
  }
end

---@param venv string
---@param old string
---@return pinsh.Text
local function was_moved(venv, old)
  return {
    en = "{1} was made as {2}, and its programs still name that place.",
    zh = "{1} 创建时位于 {2}，其中的程序仍然指向那里。",
    venv,
    old,
  }
end

local REINSTALL = {
  en = "If this Python has another minor version, install the project's packages again afterwards.",
  zh = "如果这个 Python 的次版本号不同，之后还需重新安装项目的软件包。",
}

---@param probe pinsh.Probe
---@param failure helpers.Failure
---@param venv string
---@param home string
---@return helpers.Fault?
local function judge_on_linux(probe, failure, venv, home)
  local program, bin = failed_program(probe, failure, venv), probe.quote(venv .. "/bin")
  if not probe.exists(venv .. "/bin/python") then
    return {
      detail = base_is_gone(venv, home),
      explains = program,
      command = ("find %s -type l -name 'python*' -delete && python3 -m venv %s"):format(bin, probe.quote(venv)),
      note = REINSTALL,
    }
  end
  local script = probe.read_file(venv .. "/bin/" .. (program and program:match("[^/]*$") or "pip")) or ""
  -- A path with spaces is on the second line, after `exec`.
  local old = script:match("^#!(/[^\n]*)/bin/python[%d.]*\n")
    or script:match("^[^\n]*\n'''exec' \"?(/[^\n\"]*)/bin/python")
  if old and not probe.exists(old .. "/bin/python") then
    return {
      detail = was_moved(venv, old),
      explains = program,
      command = ("grep -rlIFZ %s %s | xargs -0 %s"):format(probe.quote(old), bin, commands.sed(probe, old, venv)),
    }
  end
end

---The launchers are programs there, so only their own complaint shows that the folder was moved.
---@param probe pinsh.Probe
---@param failure helpers.Failure
---@param venv string
---@param home string
---@return helpers.Fault?
local function judge_on_windows(probe, failure, venv, home)
  -- The project chooses `home`, and a look at a network share would send the user's credentials to its host.
  if not home:find("^[/\\][/\\]") and not probe.exists(home .. "\\python.exe") then
    return {
      detail = base_is_gone(venv, home),
      explains = failure:has("No Python at", "did not find executable at") and failure:names(home),
      command = (probe.which("py") and "py" or "python") .. " -m venv --upgrade " .. probe.quote(venv),
      note = REINSTALL,
    }
  end
  local old = failure:match('Unable to create process using \'"([^"\n]+)\\Scripts\\python%.exe"')
  if old and failure:names(venv .. "\\Scripts") and not probe.stat(old) then
    local pip = ("& %s -m pip"):format(probe.quote(venv .. "\\Scripts\\python.exe"))
    return {
      detail = was_moved(venv, old),
      explains = old,
      command = ("%s install --force-reinstall --no-deps @(%s freeze --all --exclude-editable)"):format(pip, pip),
    }
  end
end

---@param probe pinsh.Probe
---@param failure helpers.Failure
---@return helpers.Fault?
function venv_faults.find(probe, failure)
  local file = project.find(probe, ".venv/pyvenv.cfg", "venv/pyvenv.cfg")
  local home = file and ("\n" .. (probe.read_file(file) or "")):match("\nhome *= *([^\r\n]+)")
  if file and home then
    local venv = probe.stat(paths.parent(file) --[[@as string]]).path
    return (probe.platform() == "windows" and judge_on_windows or judge_on_linux)(probe, failure, venv, home)
  end
end

return venv_faults
