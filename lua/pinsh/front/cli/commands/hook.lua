-- pinsh hook claude: Claude Code's PreToolUse hook for pinsh's tools. Claude Code tells a hook which subagent calls and
-- where it works, and tells an MCP server neither, so this adds both to the call's arguments. It approves nothing.
local async = require("pinsh.async")
local caller = require("pinsh.front.mcp.caller")
local env = require("pinsh.env")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local jsonrpc = require("pinsh.front.transport.jsonrpc")
local path = require("pinsh.path")
local system = require("pinsh.core.system")
local terminal = require("pinsh.front.cli.terminal")

local MAX_GIT_FILE_BYTES = 8192

---@async
---@return string
local function read_stdin()
  local blocks, size, ended = {}, 0, async.event()
  local reader = assert(system.read_input(function(block)
    size = size + #(block or "")
    if block and size <= jsonrpc.MAX_MESSAGE_BYTES then
      table.insert(blocks, block)
    else
      ended:fire()
    end
  end))
  ended:wait()
  reader:stop()
  if size > jsonrpc.MAX_MESSAGE_BYTES then
    errors.raise("INVALID_INPUT", "The hook's input is over the limit of %d MiB.", jsonrpc.MAX_MESSAGE_BYTES >> 20)
  end
  return table.concat(blocks)
end

---@param folder string absolute
---@param is_wanted fun(folder: string): boolean
---@return string? found the folder itself, or the nearest above it
local function nearest(folder, is_wanted)
  while not is_wanted(folder) do
    if path.parent(folder) == folder then
      return nil
    end
    folder = path.parent(folder)
  end
  return folder
end

---@param folder string
---@param top string
---@return boolean
local function is_within(folder, top)
  return nearest(folder, function(each)
    return fs.same_place(each, top)
  end) ~= nil
end

---A submodule has a `.git` file too, which leads to `modules/`.
---@param folder string
---@return boolean
local function is_linked_worktree(folder)
  return (fs.read(folder .. "/.git", MAX_GIT_FILE_BYTES) or ""):find("[/\\]worktrees[/\\][^/\\]+$") ~= nil
end

---The checkout in which the agent works, unless that is the project's. A `cd` in Claude Code's own shell changes its
---directory too, and must not move win_bash about within a checkout.
---@param cwd string
---@param project? string
---@return string?
local function other_checkout(cwd, project)
  local worktree = nearest(cwd, is_linked_worktree)
  local is_own = project and (worktree and is_within(project, worktree) or not worktree and is_within(cwd, project))
  return not is_own and (worktree or cwd) or nil
end

---@type pinsh.Command
return {
  declare = function(parser)
    parser:argument("client", "The client that runs the hook."):choices({ "claude" })
  end,

  ---@async
  run = function()
    local event, problem = json.decode(read_stdin())
    if json.type(event) ~= "object" or json.type(event.tool_input) ~= "object" or type(event.cwd) ~= "string" then
      errors.raise("INVALID_INPUT", "stdin must hold a PreToolUse event: %s.", problem or "it lacks tool_input or cwd")
    end
    local project = env.get("CLAUDE_PROJECT_DIR")
    local facts = {
      agent = type(event.agent_id) == "string" and event.agent_id or nil,
      worktree = other_checkout(path.resolve(event.cwd), project and path.resolve(project)),
    }
    local input = event.tool_input
    if next(facts) or input[caller.HOOK_ARGUMENT] ~= nil then
      input[caller.HOOK_ARGUMENT] = facts
      terminal.print(json.encode({ hookSpecificOutput = { hookEventName = "PreToolUse", updatedInput = input } }))
    end
  end,
}
