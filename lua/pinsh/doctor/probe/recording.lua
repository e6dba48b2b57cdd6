-- Every answer that a run's checks got, so that the same verdicts can be reached on another machine.
local context = require("pinsh.doctor.context")
local document = require("pinsh.document")
local errors = require("pinsh.errors")
local json = require("pinsh.json")
local machine = require("pinsh.doctor.probe.machine")
local redact = require("pinsh.doctor.probe.redact")
local sandbox_modes = require("pinsh.sandbox_modes")
local strings = require("pinsh.strings")

local recording = {}

local FORMAT, VERSION = "pinsh-doctor-recording", 1
-- The field `probe`. It is written only for pinsh 0.1, which makes up missing answers in a recording without it.
local EDITION = 2
local STRING = { type = "string" }

local SCHEMA = {
  type = "object",
  required = { "format", "version", "origin", "platform", "sandboxMode", "workspace", "observations" },
  properties = {
    format = { const = FORMAT },
    version = { const = VERSION },
    probe = { type = "integer" },
    origin = { enum = { "recorded", "written" } },
    platform = { enum = { "windows", "linux" } },
    sandboxMode = { enum = sandbox_modes.ALL },
    workspace = STRING,
    failure = STRING,
    observations = {
      type = "array",
      items = {
        type = "object",
        required = { "member" },
        additionalProperties = false,
        properties = {
          member = STRING,
          args = { type = "array" },
          value = {},
          problem = STRING,
          error = {
            type = "object",
            required = { "code", "message" },
            properties = { code = STRING, message = STRING },
          },
        },
      },
    },
  },
}

---@class pinsh.Observation
---@field member? string
---@field args? any[]
---@field value? any
---@field problem? string the second value of the answer
---@field error? { code: string, message: string }

---@class pinsh.Recording
---@field origin "recorded"|"written"
---@field platform "windows"|"linux"
---@field sandboxMode string
---@field workspace string
---@field failure? string a written one may have an output for `explain ID` to give its check
---@field private observations table<string, pinsh.Observation>
local Recording = {}
Recording.__index = Recording

---An empty recording of the machine that `about` describes.
---@param about { platform: string, sandboxMode: string, workspace: string, origin: string? }
---@return pinsh.Recording
function recording.new(about)
  return setmetatable({
    origin = about.origin or "recorded",
    platform = about.platform,
    sandboxMode = about.sandboxMode,
    workspace = about.workspace,
    observations = {},
  }, Recording)
end

---@param member string
---@param args any[]
---@param ok boolean
---@param answer any the value, or else the error
---@param problem? string
function Recording:add(member, args, ok, answer, problem)
  args = redact.by_shape(args)
  local observation = { member = member, args = args[1] and args, problem = problem }
  if ok then
    observation.value = answer
  else
    observation.error = { code = answer.code, message = answer.message }
  end
  self.observations[machine.key(member, args)] = observation
end

---@param member string
---@param args any[]
---@return any value
---@return string? problem
function Recording:answer(member, args)
  local session = {
    platform = self.platform,
    sandbox_mode = self.sandboxMode,
    confined = context.is_confined(self.sandboxMode),
    workspace = self.workspace,
  }
  local observation = session[member] ~= nil and { value = session[member] }
    or self.observations[machine.key(member, redact.by_shape(args))]
  if not observation then
    errors.raise("E_NOT_RECORDED", "the recording has no answer for %s", machine.key(member, args))
  elseif observation.error then
    errors.raise(observation.error.code, observation.error.message)
  end
  return observation.value, observation.problem
end

---@return string
function Recording:encode()
  local observations = json.array()
  for index, key in ipairs(strings.sorted_keys(self.observations)) do
    observations[index] = self.observations[key]
  end
  return json.encode({
    format = FORMAT,
    version = VERSION,
    probe = EDITION,
    origin = self.origin,
    platform = self.platform,
    sandboxMode = self.sandboxMode,
    workspace = self.workspace,
    observations = observations,
  }, true) .. "\n"
end

local function without_nulls(value)
  if value == json.null then
    return nil
  elseif type(value) == "table" then
    for key, item in pairs(value) do
      value[key] = without_nulls(item)
    end
  end
  return value
end

---Raises E_BAD_RECORDING with the cause when the file is not a recording that this release can read.
---@param file string
---@return pinsh.Recording
function recording.load(file)
  local stored, problem = document.read(file, SCHEMA)
  stored = stored or errors.raise("E_BAD_RECORDING", "%s is not a usable recording: %s", file, problem)
  local loaded = recording.new(stored)
  loaded.failure = stored.failure
  for _, each in ipairs(stored.observations) do
    loaded:add(each.member, each.args or {}, not each.error, each.error or without_nulls(each.value), each.problem)
  end
  return loaded
end

return recording
