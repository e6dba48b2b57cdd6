-- The tools as an MCP client is told of them.
local json = require("pinsh.json")

local listing = {}

-- Some clients list no tool until the model searches for it. Then this is all that the model knows of pinsh.
listing.INSTRUCTIONS = "Run shell commands with win_bash: a persistent bash that keeps its directory and variables, \z
  also through a timeout, and runs servers and prompts as jobs. When a tool fails and its error does not name the \z
  cause, call dsh_env_doctor."

local RUNS_ANYTHING = { readOnlyHint = false, destructiveHint = true, openWorldHint = true }
local ONLY_READS = { readOnlyHint = true, openWorldHint = false }
local ANNOTATIONS = {
  win_bash = RUNS_ANYTHING,
  job_input = RUNS_ANYTHING,
  job_output = ONLY_READS,
  job_list = ONLY_READS,
  job_kill = { readOnlyHint = false, destructiveHint = true, idempotentHint = true, openWorldHint = false },
  -- Its checks reach the network, `out` writes a file, and a fix replaces a setting.
  dsh_env_doctor = { readOnlyHint = false, destructiveHint = true, openWorldHint = true },
}

---A schema that lets a call with further arguments reach pinsh, which ignores some and explains the rest.
---@param rules pinsh.Schema
---@return pinsh.Schema
local function allowing_others(rules)
  return { type = rules.type, properties = rules.properties, required = rules.required }
end

---@param tools pinsh.Tool[]
---@param client pinsh.ClientHabits
---@return table[]
function listing.of(tools, client)
  local listed = json.array()
  for index, tool in ipairs(tools) do
    listed[index] = {
      name = tool.name,
      description = tool.description,
      inputSchema = client.checks_arguments and allowing_others(tool.inputSchema) or tool.inputSchema,
      outputSchema = not client.text_only and tool.outputSchema or nil,
      annotations = ANNOTATIONS[tool.name],
      _meta = client.tool_meta,
    }
  end
  return listed
end

return listing
