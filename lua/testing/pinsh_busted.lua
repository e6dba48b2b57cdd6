-- For a deployer's busted specs: judges a check against a table of answers, in the real engine and its sandbox.
-- It runs on busted's own Lua, from 5.1 up, and needs only libraries that busted brings.
local json = require("dkjson")
local path = require("pl.path")
local utils = require("pl.utils")

local pinsh_busted = {}

---A question and its answer, such as `{ "env", "HOME", gives = "/home/bo" }`.
---@class pinsh.WrittenAnswer
---@field [integer] any the member, and then its arguments
---@field gives? any
---@field problem? string the second value, for a member that fails with `nil, "ENOENT"`

---@class pinsh.JudgeSettings
---@field platform? "windows"|"linux" "windows" unless given
---@field sandboxMode? string "danger-full-access" unless given
---@field workspace? string
---@field lang? "en"|"zh"
---@field failure? string a failed command's output; the result's `confirmed` then says whether the check explains it
---@field options? table the check's own
---@field config? table the `doctor` section, for what the check needs to be allowed

---The pinsh that this file was installed with, or else the one on PATH.
---@return string
local function executable()
  local root = debug.getinfo(1, "S").source:match("^@(.*)share[/\\]pinsh[/\\]testing[/\\][^/\\]*$")
  return root and path.normpath(root .. "bin/pinsh") or "pinsh"
end

---A JSON object with the fields of all the tables; a later one wins.
---@param ... table
---@return table
local function merged(...)
  local object = {}
  for _, fields in ipairs({ ... }) do
    for key, value in pairs(fields) do
      object[key] = value
    end
  end
  return setmetatable(object, { __jsontype = "object" })
end

---@param answers pinsh.WrittenAnswer[]
---@param settings pinsh.JudgeSettings
---@return table
local function recording(answers, settings)
  local observations = {}
  for index, answer in ipairs(answers) do
    local args, value = {}, answer.gives
    for position = 2, #answer do
      args[position - 1] = answer[position]
    end
    if answer[1] == "read" then
      value = merged({ found = true, exitCode = 0, stdout = "", stderr = "" }, value or {})
    end
    observations[index] = { member = answer[1], args = args, value = value, problem = answer.problem }
  end
  local platform = settings.platform or "windows"
  return {
    format = "pinsh-doctor-recording",
    version = 1,
    probe = 2,
    origin = "written",
    platform = platform,
    sandboxMode = settings.sandboxMode or "danger-full-access",
    workspace = settings.workspace or platform == "windows" and [[C:\app]] or "/app",
    failure = settings.failure,
    observations = observations,
  }
end

---@param value table
---@return string file
local function save(value)
  local file = path.tmpname()
  assert(utils.writefile(file, json.encode(value)))
  return file
end

---Gives the function that judges the checks of one catalog. That raises if the check is broken, or asks a question
---that has no answer, so no spec passes for the wrong reason.
---@param folder string
---@param common? pinsh.JudgeSettings
---@return fun(id: string, answers: pinsh.WrittenAnswer[]|string, settings?: pinsh.JudgeSettings): table result
function pinsh_busted.catalog(folder, common)
  return function(id, answers, own)
    local settings = merged(common or {}, own or {})
    local doctor = merged(settings.config or {}, { lang = settings.lang or "en" })
    if settings.options then
      doctor.options = { [id] = merged(settings.options) }
    end
    local config = save({ doctor = doctor })
    local replay = type(answers) == "table" and save(recording(answers, settings)) or answers

    local argv = { executable(), "doctor", id, "--json", "--offline", "--catalog", folder }
    if settings.failure then
      table.insert(argv, 3, "explain")
    end
    local command = utils.quote_arg(argv) .. " " .. utils.quote_arg({ "--config", config, "--replay", replay })
    -- cmd.exe strips the first and the last quote of a line that starts with one.
    local _, _, stdout, stderr = utils.executeex(path.is_windows and "call " .. command or command)
    os.remove(config)
    if replay ~= answers then
      os.remove(replay --[[@as string]])
    end

    local report = json.decode(stdout) or error(stderr, 2)
    local result = report.results[1]
    result.confirmed = settings.failure and report.verdict ~= "undiagnosed"
    local is_late = result.detail:find("^Timed out: ") or result.detail:find("^已超时：")
    if stderr ~= "" or is_late or result.detail:find("the recording has no answer", 1, true) then
      error(("%s: %s"):format(id, result.detail), 2)
    end
    return result
  end
end

---Gives the function that judges commands by the shipped rules and those of one folder. That raises if a rule fails.
---@param folder string
---@return fun(command: string, settings?: pinsh.TrialSettings): pinsh.RuleTrial
function pinsh_busted.rules(folder)
  return require("pinsh_busted.rules").judge(executable(), folder)
end

return pinsh_busted
